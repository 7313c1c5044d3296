using System;
using UnityEngine;

namespace Voxwing
{
    /// <summary>What an obstacle is made of, about its own origin. Any number of obstacles may share one.</summary>
    public sealed class Shape : Handle
    {
        Shape() { }

        public static Shape Box(Vector3 size)
        {
            Shape shape;
            Native.Check(Native.voxwing_shape_box(size, out shape));
            return shape;
        }

        public static Shape Sphere(float radius) => Capsule(radius, 0);

        /// <summary>Along Y, with its height from tip to tip, as a CapsuleCollider is.</summary>
        public static Shape Capsule(float radius, float height)
        {
            Shape shape;
            Native.Check(Native.voxwing_shape_capsule(radius, height, out shape));
            return shape;
        }

        /// <summary>The least convex solid round some points.</summary>
        public static Shape Hull(Vector3[] points)
        {
            if (points == null) throw new ArgumentNullException(nameof(points));
            Shape shape;
            Native.Check(Native.voxwing_shape_hull(points, (UIntPtr)points.Length, out shape));
            return shape;
        }

        /// <summary>Takes Mesh.vertices and Mesh.triangles as they are.</summary>
        public static Shape Mesh(Vector3[] vertices, int[] triangles)
        {
            if (vertices == null) throw new ArgumentNullException(nameof(vertices));
            if (triangles == null) throw new ArgumentNullException(nameof(triangles));
            if (triangles.Length % 3 != 0) throw new ArgumentException("Each triangle takes three indices.", nameof(triangles));
            Shape shape;
            Native.Check(Native.voxwing_shape_mesh(vertices, (UIntPtr)vertices.Length, triangles, (UIntPtr)(triangles.Length / 3), out shape));
            return shape;
        }

        protected override bool ReleaseHandle()
        {
            Native.voxwing_shape_free(handle);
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
        public static Baker Create()
        {
            Native.Space space = Native.UnitySpace();
            Baker baker;
            Native.Check(Native.voxwing_baker_new(ref space, out baker));
            return baker;
        }

        /// <summary>A baker whose obstacles lie over a loaded file. It takes only obstacles.</summary>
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

        public void Add(Zone zone)
        {
            using (var name = new Utf8(zone.Name))
            {
                var it = new Native.Zone { size = Native.SizeOf<Native.Zone>(), kind = zone.Kind, name = name.Pointer, center = zone.Center, sides = zone.Size, rotation = zone.Rotation, cost = zone.Cost };
                Native.Check(Native.voxwing_baker_add_zone(this, ref it));
            }
        }

        /// <summary>Adds or moves the obstacle with this id. With solid, a closed mesh is blocked inside too.</summary>
        public void SetObstacle(int id, Shape shape, Vector3 position, Quaternion rotation, Vector3 scale, bool solid = false)
        {
            if (shape == null) throw new ArgumentNullException(nameof(shape));
            // To C a scale of zero means 1, but in Unity it hides an object.
            if (scale.x == 0 && scale.y == 0 && scale.z == 0)
            {
                RemoveObstacle(id);
                return;
            }
            bool isHeld = false;
            try
            {
                shape.DangerousAddRef(ref isHeld);
                var it = new Native.Obstacle { size = Native.SizeOf<Native.Obstacle>(), flags = solid ? 1u : 0u, shape = shape.DangerousGetHandle(), position = position, rotation = rotation, scale = scale };
                Native.Check(Native.voxwing_baker_set_obstacle(this, id, ref it));
            }
            finally
            {
                if (isHeld) shape.DangerousRelease();
            }
        }

        public void RemoveObstacle(int id) => Native.Check(Native.voxwing_baker_remove_obstacle(this, id));

        /// <summary>Bakes a new navigation. 0 threads is one for each core.</summary>
        public Navigation Bake(int threads = 0)
        {
            Navigation navigation;
            Native.Check(Native.voxwing_baker_bake(this, threads, out navigation));
            return navigation;
        }

        /// <summary>Bakes into a navigation, which keeps its gates and may be queried all the while.</summary>
        public void Update(Navigation navigation, int threads = 0) =>
            Native.Check(Native.voxwing_baker_update(this, threads, navigation));

        protected override bool ReleaseHandle()
        {
            Native.voxwing_baker_free(handle);
            return true;
        }
    }
}
