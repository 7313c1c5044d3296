using System;
using UnityEngine;

namespace Voxwing
{
    /// <summary>What is at a point. Forbidden is clear of geometry, but in a shut zone or dropped space.
    /// Unknown is in a streamed tile that has not come.</summary>
    public enum Place { Outside, Blocked, Forbidden, Free, Unknown }

    public enum ZoneKind { NoFly, Cost, OpenGate, ShutGate }

    public struct Agent { public string Name; public float Radius; }

    public struct Volume { public string Name; public Vector3 Center, Size; public Quaternion Rotation; public float VoxelSize; }

    public struct Zone { public string Name; public ZoneKind Kind; public Vector3 Center, Size; public Quaternion Rotation; public float Cost; }

    /// <summary>A flight that the designer named: its start, any waypoints and its goal. A heading is null where any will do.</summary>
    public struct Route { public string Name; public int Agent; public bool ExpectReachable; public Vector3[] Points; public Vector3? FromHeading, ToHeading; }

    /// <summary>
    /// A baked level, in the axes that it was loaded with. Any number of threads may use one.
    /// </summary>
    public sealed partial class Navigation : Handle
    {
        Navigation() { }

        /// <summary>Loads a .svo file, or only one volume or agent of it. 0 threads is one for each core.</summary>
        public static Navigation Load(byte[] file, string volume = null, string agent = null, int threads = 0, Axes? axes = null)
        {
            if (file == null) throw new ArgumentNullException(nameof(file));
            using (var space = new Pinned((axes ?? Axes.Unity).Space))
            using (Utf8 volumeName = new Utf8(volume), agentName = new Utf8(agent))
            {
                var options = new Native.LoadOptions
                {
                    size = Native.SizeOf<Native.LoadOptions>(),
                    threads = (uint)threads,
                    space = space.Pointer,
                    volume = volumeName.Pointer,
                    agent = agentName.Pointer,
                };
                Navigation navigation;
                Native.Check(Native.voxwing_navigation_load(file, (UIntPtr)file.Length, ref options, out navigation));
                return navigation;
            }
        }

        /// <summary>Shares this one's data, but has gates and costs of its own.</summary>
        public Navigation Clone()
        {
            Navigation clone;
            Native.Check(Native.voxwing_navigation_clone(this, out clone));
            return clone;
        }

        /// <summary>The contents of a .svo file.</summary>
        public byte[] Save()
        {
            var file = new byte[0];
            UIntPtr size;
            Status status;
            // Another thread may put in a larger bake between two calls.
            while ((status = Native.voxwing_navigation_save(this, file, (UIntPtr)file.Length, out size)) == Status.ErrorBuffer)
                file = new byte[(int)size];
            Native.Check(status);
            Array.Resize(ref file, (int)size);
            return file;
        }

        /// <summary>Opens or shuts every gate with this name.</summary>
        public void SetGate(string name, bool open)
        {
            using (var text = new Utf8(name)) Native.Check(Native.voxwing_set_gate(this, text.Pointer, open ? 1 : 0));
        }

        /// <summary>Sets the cost of every cost zone with this name. For queries with costs of their own, set them in a clone.</summary>
        public void SetZoneCost(string name, float cost)
        {
            // Unrounded, 0.01f is just below the least cost.
            using (var text = new Utf8(name)) Native.Check(Native.voxwing_set_zone_cost(this, text.Pointer, Math.Round(cost, 7)));
        }

        /// <summary>Whether an agent must heed the zone of this index.</summary>
        public bool ZoneApplies(int zone, int agent)
        {
            uint applies;
            Native.Check(Native.voxwing_zone_applies(this, zone, agent, out applies));
            return applies != 0;
        }

        /// <summary>How an agent flies.</summary>
        public void GetCraft(int agent, out Limits limits, out Taste taste)
        {
            Native.Limits nativeLimits = default(Limits).ToNative();
            Native.Taste nativeTaste = default(Taste).ToNative();
            Native.Check(Native.voxwing_get_craft(this, (uint)agent, ref nativeLimits, ref nativeTaste));
            limits = Limits.From(nativeLimits);
            taste = Taste.From(nativeTaste);
        }

        /// <summary>The index by which queries name this agent.</summary>
        public int FindAgent(string name)
        {
            int index;
            using (var text = new Utf8(name)) Native.Check(Native.voxwing_find_agent(this, text.Pointer, out index));
            return index;
        }

        public Place Locate(Vector3 point, int agent = 0)
        {
            Place place;
            Native.Check(Native.voxwing_locate(this, agent, point, out place));
            return place;
        }

        /// <summary>A path joins two points just when they have the same island. Null if the point is not free.</summary>
        public int? IslandAt(Vector3 point, int agent = 0)
        {
            int island;
            return Native.IsOk(Native.voxwing_island_at(this, agent, point, out island)) ? island : (int?)null;
        }

        /// <summary>Whether a path joins two points. Nothing is searched.</summary>
        public bool IsReachable(Vector3 from, Vector3 to, int agent = 0) =>
            Native.IsOk(Native.voxwing_check_reachable(this, agent, from, to));

        /// <summary>Whether a free point is within maxDistance. It is the point itself if that is free.</summary>
        public bool NearestFree(Vector3 point, out Vector3 nearest, float maxDistance, int agent = 0)
        {
            Native.Vec3 found = point;
            Status status = Native.voxwing_nearest_free(this, agent, point, maxDistance, ref found);
            nearest = found;
            return Native.IsOk(status);
        }

        /// <summary>True if an agent that flies straight is stopped, as with NavMesh.Raycast.</summary>
        public bool Raycast(Vector3 from, Vector3 to, out Vector3 stop, int agent = 0)
        {
            Native.Vec3 end;
            bool isClear = Native.IsOk(Native.voxwing_raycast(this, agent, from, to, out end));
            stop = end;
            return !isClear;
        }

        /// <summary>Whether geometry or a shut gate is within maxDistance, whatever the agents' radii; and if so, how far and which way.</summary>
        public bool NearestWall(Vector3 point, float maxDistance, out float distance, out Vector3 direction)
        {
            double length = maxDistance;
            var toward = new Native.Vec3();
            Status status = Native.voxwing_nearest_wall(this, point, maxDistance, ref length, ref toward);
            distance = (float)length;
            direction = toward;
            return Native.IsOk(status);
        }

        /// <summary>True if a wall stops a line of sight, which no agent's radius fattens.</summary>
        public bool FirstWall(Vector3 from, Vector3 to, out Vector3 stop)
        {
            Native.Vec3 end;
            bool isClear = Native.IsOk(Native.voxwing_first_wall(this, from, to, out end));
            stop = end;
            return !isClear;
        }

        /// <summary>False if from is not free. The same seed gives the same point.</summary>
        public bool RandomReachable(Vector3 from, ulong seed, out Vector3 point, int agent = 0)
        {
            Native.Vec3 found = from;
            Status status = Native.voxwing_random_reachable(this, agent, from, seed, ref found);
            point = found;
            return Native.IsOk(status);
        }

        /// <summary>The same, within radius of from in a straight line.</summary>
        public bool RandomReachable(Vector3 from, float radius, ulong seed, out Vector3 point, int agent = 0)
        {
            Native.Vec3 found = from;
            Status status = Native.voxwing_random_reachable_within(this, agent, from, radius, seed, ref found);
            point = found;
            return Native.IsOk(status);
        }

        public Agent[] GetAgents() => Each(Info().agents, index =>
        {
            var it = new Native.Agent { size = Native.SizeOf<Native.Agent>() };
            Native.Check(Native.voxwing_get_agent(this, index, ref it));
            return new Agent { Name = Utf8.Read(it.name), Radius = (float)it.radius };
        });

        public Volume[] GetVolumes() => Each(Info().volumes, index =>
        {
            var it = new Native.Volume { size = Native.SizeOf<Native.Volume>() };
            Native.Check(Native.voxwing_get_volume(this, index, ref it));
            return new Volume { Name = Utf8.Read(it.name), Center = it.center, Size = it.sides, Rotation = it.rotation, VoxelSize = (float)it.voxelSize };
        });

        /// <summary>The zones, with each gate as it now stands.</summary>
        public Zone[] GetZones() => Each(Info().zones, index =>
        {
            var it = new Native.Zone { size = Native.SizeOf<Native.Zone>() };
            Native.Check(Native.voxwing_get_zone(this, index, ref it));
            return new Zone { Name = Utf8.Read(it.name), Kind = it.kind, Center = it.center, Size = it.sides, Rotation = it.rotation, Cost = (float)it.cost };
        });

        public Route[] GetRoutes() => Each(Info().routes, index =>
        {
            var it = new Native.Route { size = Native.SizeOf<Native.Route>() };
            Native.Check(Native.voxwing_get_route(this, index, ref it));
            Vector3[] points = Each<Vector3>(it.points, number =>
            {
                Native.Vec3 point;
                Native.Check(Native.voxwing_get_route_point(this, index, number, out point));
                return point;
            });
            Native.Vec3 leaving, arriving;
            Native.Check(Native.voxwing_get_route_headings(this, index, out leaving, out arriving));
            return new Route
            {
                Name = Utf8.Read(it.name), Agent = (int)it.agent, ExpectReachable = it.expectReachable != 0, Points = points,
                FromHeading = Heading(leaving), ToHeading = Heading(arriving),
            };
        });

        protected override bool ReleaseHandle()
        {
            Native.voxwing_navigation_free(handle);
            return true;
        }

        static Vector3? Heading(Native.Vec3 it) => it.x == 0 && it.y == 0 && it.z == 0 ? (Vector3?)null : (Vector3)it;

        Native.Info Info()
        {
            var info = new Native.Info { size = Native.SizeOf<Native.Info>() };
            Native.Check(Native.voxwing_get_info(this, ref info));
            return info;
        }

        T[] Each<T>(uint count, Func<uint, T> get)
        {
            var items = new T[count];
            for (uint index = 0; index < count; index++) items[index] = get(index);
            // The names that were read belong to the handle.
            GC.KeepAlive(this);
            return items;
        }
    }
}
