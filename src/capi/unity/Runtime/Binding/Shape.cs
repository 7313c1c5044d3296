using System;
using UnityEngine;

namespace Voxwing
{
    /// <summary>What an obstacle is made of, about its own origin. Any number of obstacles may share one.</summary>
    public sealed class Shape : Handle
    {
        static readonly uint ObstacleSize = Native.SizeOf<Native.Obstacle>();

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

        /// <summary>Terrain that is solid below, by [z, x] as TerrainData.GetHeights gives it, and centred on the origin.</summary>
        public static Shape Heightfield(float[,] heights, float sizeX, float sizeZ)
        {
            if (heights == null) throw new ArgumentNullException(nameof(heights));
            Shape shape;
            Native.Check(Native.voxwing_shape_heightfield(heights, heights.GetLength(1), heights.GetLength(0), sizeX, sizeZ, out shape));
            return shape;
        }

        /// <summary>To C a scale of zero means 1, but in Unity it hides an object.</summary>
        internal static bool IsHidden(Vector3 scale) => scale.x == 0 && scale.y == 0 && scale.z == 0;

        internal static Native.Obstacle Placed(Held shape, Vector3 position, Quaternion rotation, Vector3 scale, bool solid) =>
            new Native.Obstacle { size = ObstacleSize, flags = solid ? 1u : 0u, shape = shape.Pointer, position = position, rotation = rotation, scale = scale };

        protected override bool ReleaseHandle()
        {
            Native.voxwing_shape_free(handle);
            return true;
        }
    }
}
