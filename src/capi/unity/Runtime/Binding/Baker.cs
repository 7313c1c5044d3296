using System;
using UnityEngine;

namespace Voxwing
{
    /// <summary>How far one bake has come, and a way to stop it, from any thread. Make a new one for each bake.</summary>
    public sealed class BakeProgress : Handle
    {
        BakeProgress() { }

        public static BakeProgress Create()
        {
            BakeProgress progress;
            Native.Check(Native.voxwing_progress_new(out progress));
            return progress;
        }

        /// <summary>From 0 to 1.</summary>
        public float Fraction => (float)Native.voxwing_progress_fraction(this);

        /// <summary>The bake soon throws OperationCanceledException, and leaves its baker as it was.</summary>
        public void Cancel() => Native.voxwing_progress_cancel(this);

        protected override bool ReleaseHandle()
        {
            Native.voxwing_progress_free(handle);
            return true;
        }
    }

    /// <summary>
    /// Turns obstacles into navigation, for one thread at a time. Keep it between bakes: only the space
    /// near what has changed is baked again.
    /// </summary>
    public sealed class Baker : Handle
    {
        Baker() { }

        /// <summary>An empty baker, which needs a volume.</summary>
        public static Baker Create(Axes? axes = null)
        {
            Native.Space space = (axes ?? Axes.Unity).Space;
            Baker baker;
            Native.Check(Native.voxwing_baker_new(ref space, out baker));
            return baker;
        }

        /// <summary>A baker whose obstacles lie over a loaded file. It takes only obstacles and seeds.</summary>
        public static Baker Over(Navigation navigation)
        {
            Baker baker;
            Native.Check(Native.voxwing_baker_over(navigation, out baker));
            return baker;
        }

        public void Add(Volume volume)
        {
            using (var name = new Utf8(volume.Name))
            {
                var it = new Native.Volume { size = Native.SizeOf<Native.Volume>(), name = name.Pointer, center = volume.Center, sides = volume.Size, rotation = volume.Rotation, voxelSize = volume.VoxelSize };
                Native.Check(Native.voxwing_baker_add_volume(this, ref it));
            }
        }

        public void Add(Agent agent)
        {
            using (var name = new Utf8(agent.Name))
            {
                var it = new Native.Agent { size = Native.SizeOf<Native.Agent>(), name = name.Pointer, radius = agent.Radius };
                Native.Check(Native.voxwing_baker_add_agent(this, ref it));
            }
        }

        /// <summary>Says how an agent that has been added flies.</summary>
        public void SetCraft(int agent, Limits limits, Taste taste = default(Taste))
        {
            Native.Limits nativeLimits = limits.ToNative();
            Native.Taste nativeTaste = taste.ToNative();
            Native.Check(Native.voxwing_baker_set_craft(this, agent, ref nativeLimits, ref nativeTaste));
        }

        public void Add(Zone zone)
        {
            using (var name = new Utf8(zone.Name))
            {
                var it = new Native.Zone { size = Native.SizeOf<Native.Zone>(), kind = zone.Kind, name = name.Pointer, center = zone.Center, sides = zone.Size, rotation = zone.Rotation, cost = zone.Cost };
                Native.Check(Native.voxwing_baker_add_zone(this, ref it));
            }
        }

        /// <summary>Lets the zones of one name hold for these agents only, or with null for all. Add both first.</summary>
        public void SetZoneAgents(string zone, int[] agents)
        {
            // An empty array may be passed as null, so it is padded.
            int[] padded = agents == null || agents.Length > 0 ? agents : new int[1];
            using (var name = new Utf8(zone))
                Native.Check(Native.voxwing_baker_set_zone_agents(this, name.Pointer, padded, (UIntPtr)(agents?.Length ?? 0)));
        }

        /// <summary>Keeps only the space that can be reached from these points. With none, all is kept.</summary>
        public void SetSeeds(params Vector3[] seeds) =>
            Native.Check(Native.voxwing_baker_set_seeds(this, Native.Points(seeds), (UIntPtr)(seeds?.Length ?? 0)));

        /// <summary>Drops the void round an interior: the space that sees mostly the backs of faces, or nothing.</summary>
        public void SetInsideOnly(bool insideOnly) => Native.Check(Native.voxwing_baker_set_inside_only(this, insideOnly ? 1 : 0));

        /// <summary>Adds or moves the obstacle with this id. With solid, a closed mesh is blocked inside too.</summary>
        public void SetObstacle(int id, Shape shape, Vector3 position, Quaternion rotation, Vector3 scale, bool solid = false)
        {
            if (shape == null) throw new ArgumentNullException(nameof(shape));
            if (Shape.IsHidden(scale)) RemoveObstacle(id);
            else using (var held = new Held(shape))
            {
                Native.Obstacle it = Shape.Placed(held, position, rotation, scale, solid);
                Native.Check(Native.voxwing_baker_set_obstacle(this, id, ref it));
            }
        }

        public void RemoveObstacle(int id) => Native.Check(Native.voxwing_baker_remove_obstacle(this, id));

        /// <summary>Bakes a new navigation. 0 threads is one for each core.</summary>
        public Navigation Bake(int threads = 0, BakeProgress progress = null)
        {
            Navigation navigation;
            using (var held = new Held(progress))
                Native.Check(Native.voxwing_baker_bake_watched(this, threads, held.Pointer, out navigation));
            return navigation;
        }

        /// <summary>Bakes into a navigation, which keeps its gates and may be queried all the while.</summary>
        public void Update(Navigation navigation, int threads = 0, BakeProgress progress = null)
        {
            using (var held = new Held(progress))
                Native.Check(Native.voxwing_baker_update_watched(this, threads, held.Pointer, navigation));
        }

        protected override bool ReleaseHandle()
        {
            Native.voxwing_baker_free(handle);
            return true;
        }
    }
}
