using System;
using UnityEngine;

namespace Voxwing
{
    /// <summary>How two shapes overlap. B comes free soonest by moving Depth along Normal.</summary>
    public struct Contact { public int A, B; public Vector3 Normal; public float Depth; public Vector3[] Points; }

    public struct RayHit { public int Id; public Vector3 Point, Normal; public float Distance; }

    /// <summary>Shapes in a dynamic AABB tree, in any axes, for one thread at a time.</summary>
    public sealed class World : Handle
    {
        static readonly uint HitSize = Native.SizeOf<Native.RayHit>();

        World() { }

        public static World Create()
        {
            World world;
            Native.Check(Native.voxwing_world_new(out world));
            return world;
        }

        /// <summary>Adds or moves the shape with this id.</summary>
        public void Set(int id, Shape shape, Vector3 position, Quaternion rotation, Vector3 scale)
        {
            if (shape == null) throw new ArgumentNullException(nameof(shape));
            if (Shape.IsHidden(scale)) Remove(id);
            else using (var held = new Held(shape))
            {
                Native.Obstacle it = Shape.Placed(held, position, rotation, scale, false);
                Native.Check(Native.voxwing_world_set(this, id, ref it));
            }
        }

        public void Remove(int id) => Native.Check(Native.voxwing_world_remove(this, id));

        /// <summary>Every contact, or only those of one id, which is then A.</summary>
        public Contact[] GetContacts(int? only = null)
        {
            IntPtr first;
            UIntPtr count;
            Native.Check(Native.voxwing_world_contacts(this, only.HasValue ? new[] { only.Value } : null, out first, out count));
            Contact[] contacts = Native.ReadList(first, count, (Native.Contact it) =>
                new Contact { A = it.a, B = it.b, Normal = it.normal, Depth = (float)it.depth, Points = Native.ReadPoints(it.points, it.count) });
            GC.KeepAlive(this);
            return contacts;
        }

        /// <summary>True if a surface lies between two points.</summary>
        public bool Raycast(Vector3 from, Vector3 to, out RayHit hit)
        {
            var it = new Native.RayHit { size = HitSize };
            bool isClear = Native.IsOk(Native.voxwing_world_raycast(this, from, to, ref it));
            hit = new RayHit { Id = it.id, Point = it.point, Normal = it.normal, Distance = (float)it.distance };
            return !isClear;
        }

        protected override bool ReleaseHandle()
        {
            Native.voxwing_world_free(handle);
            return true;
        }
    }
}
