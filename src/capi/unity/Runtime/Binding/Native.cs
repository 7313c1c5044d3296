// voxwing.h in C#. Its comments are the reference.

using System;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Voxwing
{
    internal static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "voxwing_capi";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        public static Status Check(Status status)
        {
            if (status == Status.Cancelled) throw new OperationCanceledException(Utf8.Read(voxwing_last_error()));
            if (status < 0) throw new VoxwingException(status, Utf8.Read(voxwing_last_error()));
            return status;
        }

        public static bool IsOk(Status status) => Check(status) == Status.Ok;

        public static uint SizeOf<T>() => (uint)Marshal.SizeOf<T>();

        public static Vec3[] Points(Vector3[] points) => points == null ? null : Array.ConvertAll(points, point => (Vec3)point);

        public static Vector3[] ReadPoints(IntPtr first, UIntPtr count) => ReadList<Vec3, Vector3>(first, count, point => point);

        public static TOurs[] ReadList<T, TOurs>(IntPtr first, UIntPtr count, Func<T, TOurs> convert)
        {
            var items = new TOurs[(int)count];
            for (int index = 0; index < items.Length; index++)
                items[index] = convert(Marshal.PtrToStructure<T>(first + index * Marshal.SizeOf<T>()));
            return items;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Vec3
        {
            public double x, y, z;

            public static implicit operator Vec3(Vector3 v) => new Vec3 { x = v.x, y = v.y, z = v.z };
            public static implicit operator Vector3(Vec3 v) => new Vector3((float)v.x, (float)v.y, (float)v.z);
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Quat
        {
            public double x, y, z, w;

            public static implicit operator Quat(Quaternion q) => new Quat { x = q.x, y = q.y, z = q.z, w = q.w };
            public static implicit operator Quaternion(Quat q) => new Quaternion((float)q.x, (float)q.y, (float)q.z, (float)q.w);
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Space { public Vec3 x, y, z; }

        [StructLayout(LayoutKind.Sequential)]
        public struct LoadOptions { public uint size, threads; public IntPtr space, volume, agent; }

        [UnmanagedFunctionPointer(C)]
        public delegate void Read(IntPtr user, IntPtr request, ulong offset, UIntPtr size);
        [UnmanagedFunctionPointer(C)]
        public delegate void Release(IntPtr user);

        [StructLayout(LayoutKind.Sequential)]
        public struct StreamOptions { public uint size, threads; public IntPtr space; public UIntPtr budget; public IntPtr read, release, user; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Info { public uint size, agents, volumes, zones, routes, reserved; public ulong memory; public Space source; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Agent { public uint size; public IntPtr name; public double radius; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Volume { public uint size; public IntPtr name; public Vec3 center, sides; public Quat rotation; public double voxelSize; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Zone { public uint size; public ZoneKind kind; public IntPtr name; public Vec3 center, sides; public Quat rotation; public double cost; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Route { public uint size, agent, points, expectReachable; public IntPtr name; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Query { public uint size; public int agent; public PathOptions flags; public uint budget; public Vec3 from, to; public double snap; public IntPtr fromHeading, toHeading, limits, taste; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Path { public uint size, isPartial; public IntPtr points; public UIntPtr count; public double length; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Obstacle { public uint size, flags; public IntPtr shape; public Vec3 position; public Quat rotation; public Vec3 scale; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Limits { public uint size, flags; public double speed, acceleration, turnRate, minSpeed, turnRadius, maxClimb; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Taste { public uint size, flags; public double leastHeight, mostHeight, clearance, climbCost; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Contact { public int a, b; public Vec3 normal; public double depth; public IntPtr points; public UIntPtr count; }

        [StructLayout(LayoutKind.Sequential)]
        public struct RayHit { public uint size; public int id; public Vec3 point, normal; public double distance; }

        [StructLayout(LayoutKind.Sequential)]
        public struct CrowdInfo { public uint size; public int fliers, squads, movers; public ulong player; public double time; public ulong searches; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Spawn { public uint size, body; public int agent; public uint flags; public IntPtr limits; public Vec3 position; public double radius; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Order { public uint size, kind; public ulong target; public Vec3 point; public double distance; public IntPtr points; public UIntPtr count; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Flier { public uint size, flags; public int agent, squad; public Vec3 position, velocity, forward, up; public double radius; public long pointsPassed; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Squad { public uint size; public int members; public IntPtr name; public double startedAt; }

        [StructLayout(LayoutKind.Sequential)]
        public struct Mover { public uint size, flags; public IntPtr name; public Vec3 center, sides; public Quat rotation; public Vec3 pivot, spin; public IntPtr track, waits; public UIntPtr count; public double speed, ahead; }

        [StructLayout(LayoutKind.Sequential)]
        public struct MoverState { public uint size; public IntPtr name; public Vec3 center, sides; public Quat rotation, turn; public Vec3 shift; }

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr voxwing_last_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_preset_space(uint preset, out Space space);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_navigation_load(byte[] bytes, UIntPtr size, ref LoadOptions options, out Navigation navigation);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_head_size(byte[] prefix, UIntPtr size, out ulong headSize);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_navigation_stream(byte[] head, UIntPtr size, ref StreamOptions options, out Navigation navigation);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_request_supply(IntPtr request, byte[] bytes, UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_request_fail(IntPtr request, IntPtr reason);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_navigation_join(IntPtr[] parts, UIntPtr count, int threads, out Navigation joined);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_navigation_clone(Navigation navigation, out Navigation clone);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_navigation_save(Navigation navigation, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern void voxwing_navigation_free(IntPtr navigation);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_set_gate(Navigation navigation, IntPtr name, int open);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_set_zone_cost(Navigation navigation, IntPtr name, double cost);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_zone_applies(Navigation navigation, int zone, int agent, out uint applies);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_get_craft(Navigation navigation, uint agent, ref Limits limits, ref Taste taste);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_get_route_headings(Navigation navigation, uint route, out Vec3 fromHeading, out Vec3 toHeading);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_get_info(Navigation navigation, ref Info info);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_find_agent(Navigation navigation, IntPtr name, out int index);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_get_agent(Navigation navigation, uint index, ref Agent agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_get_volume(Navigation navigation, uint index, ref Volume volume);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_get_zone(Navigation navigation, uint index, ref Zone zone);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_get_route(Navigation navigation, uint index, ref Route route);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_get_route_point(Navigation navigation, uint route, uint index, out Vec3 point);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_locate(Navigation navigation, int agent, Vec3 point, out Place place);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_island_at(Navigation navigation, int agent, Vec3 point, out int island);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_check_reachable(Navigation navigation, int agent, Vec3 from, Vec3 to);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_nearest_free(Navigation navigation, int agent, Vec3 point, double maxDistance, ref Vec3 nearest);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_random_reachable_within(Navigation navigation, int agent, Vec3 from, double radius, ulong seed, ref Vec3 point);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_nearest_wall(Navigation navigation, Vec3 point, double maxDistance, ref double distance, ref Vec3 direction);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_first_wall(Navigation navigation, Vec3 from, Vec3 to, out Vec3 stop);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_raycast(Navigation navigation, int agent, Vec3 from, Vec3 to, out Vec3 stop);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_random_reachable(Navigation navigation, int agent, Vec3 from, ulong seed, ref Vec3 point);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_searcher_new(out Searcher searcher);
        [DllImport(Library, CallingConvention = C)]
        public static extern void voxwing_searcher_free(IntPtr searcher);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_find_path_hinted(Searcher searcher, Navigation navigation, ref Query query, [In] Vec3[] fromHint, [In] Vec3[] toHint, ref Path path);
        [DllImport(Library, CallingConvention = C)]
        public static extern double voxwing_path_cost(Searcher searcher);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_resume_path(Searcher searcher, uint budget, ref Path path);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_shape_box(Vec3 size, out Shape shape);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_shape_capsule(double radius, double height, out Shape shape);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_shape_hull(Vector3[] vertices, UIntPtr vertexCount, out Shape shape);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_shape_mesh(Vector3[] vertices, UIntPtr vertexCount, int[] indices, UIntPtr triangleCount, out Shape shape);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_shape_heightfield(float[,] heights, int columns, int rows, double sizeX, double sizeZ, out Shape shape);
        [DllImport(Library, CallingConvention = C)]
        public static extern void voxwing_shape_free(IntPtr shape);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_world_new(out World world);
        [DllImport(Library, CallingConvention = C)]
        public static extern void voxwing_world_free(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_world_set(World world, int id, ref Obstacle obstacle);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_world_remove(World world, int id);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_world_contacts(World world, int[] only, out IntPtr contacts, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_world_raycast(World world, Vec3 from, Vec3 to, ref RayHit hit);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_new(Navigation navigation, byte[] saved, UIntPtr size, out Crowd crowd);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_clone(Crowd crowd, out Crowd clone);
        [DllImport(Library, CallingConvention = C)]
        public static extern void voxwing_crowd_free(IntPtr crowd);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_save(Crowd crowd, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_set_navigation(Crowd crowd, Navigation navigation);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_set_search_budget(Crowd crowd, uint cells);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_set_threads(Crowd crowd, int threads);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_get_info(Crowd crowd, ref CrowdInfo info);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_add(Crowd crowd, ref Spawn spawn, out ulong flier);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_remove(Crowd crowd, ulong flier);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_order(Crowd crowd, ulong flier, ref Order order);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_set_limits(Crowd crowd, ulong flier, ref Limits limits);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_place(Crowd crowd, ulong flier, ref Vec3 position, ref Vec3 velocity);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_step(Crowd crowd, double seconds, out IntPtr events, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_spawn_squads(Crowd crowd, ulong player);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_trigger(Crowd crowd, IntPtr name);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_get_squad(Crowd crowd, int index, ref Squad squad);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_add_mover(Crowd crowd, ref Mover mover);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_remove_mover(Crowd crowd, int index);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_get_mover(Crowd crowd, int index, ref MoverState state);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_fliers(Crowd crowd, out IntPtr fliers, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_corridor(Crowd crowd, ulong flier, out IntPtr points, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_waits_for(Crowd crowd, ulong flier, out WaitKind kind, out ulong other);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_crowd_flier(Crowd crowd, ulong flier, ref Flier state);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_progress_new(out BakeProgress progress);
        [DllImport(Library, CallingConvention = C)]
        public static extern void voxwing_progress_free(IntPtr progress);
        [DllImport(Library, CallingConvention = C)]
        public static extern double voxwing_progress_fraction(BakeProgress progress);
        [DllImport(Library, CallingConvention = C)]
        public static extern void voxwing_progress_cancel(BakeProgress progress);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_new(ref Space space, out Baker baker);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_over(Navigation navigation, out Baker baker);
        [DllImport(Library, CallingConvention = C)]
        public static extern void voxwing_baker_free(IntPtr baker);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_add_volume(Baker baker, ref Volume volume);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_add_agent(Baker baker, ref Agent agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_add_zone(Baker baker, ref Zone zone);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_set_craft(Baker baker, int agent, ref Limits limits, ref Taste taste);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_set_zone_agents(Baker baker, IntPtr zone, int[] agents, UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_set_seeds(Baker baker, [In] Vec3[] seeds, UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_set_inside_only(Baker baker, int insideOnly);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_set_obstacle(Baker baker, int id, ref Obstacle obstacle);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_remove_obstacle(Baker baker, int id);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_bake_watched(Baker baker, int threads, IntPtr progress, out Navigation navigation);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status voxwing_baker_update_watched(Baker baker, int threads, IntPtr progress, Navigation navigation);
    }
}
