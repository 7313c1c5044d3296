using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Voxwing
{
    public enum EventKind { Arrived = 1, Unreachable, Waiting, Replanned, PushedOut, Struck }

    /// <summary>Something that happened to a flier in the last step.</summary>
    public struct CrowdEvent { public ulong Flier; public EventKind Kind; }

    /// <summary>A flier as it now is. Its rotation is Quaternion.LookRotation(Forward, Up).</summary>
    public struct Flier { public Vector3 Position, Velocity, Forward, Up; }

    /// <summary>Fliers that touch neither the level nor each other, for one thread at a time.</summary>
    public sealed class Crowd : Handle
    {
        enum Body { Flier, Physics, Avoided }
        enum Kind { Hold, GoTo, Follow, Patrol, Chase, Flee, Wander, Formation }
        const int EventSize = 16;
        static readonly uint SpawnSize = Native.SizeOf<Native.Spawn>(), OrderSize = Native.SizeOf<Native.Order>(),
            FlierSize = Native.SizeOf<Native.Flier>();

        Crowd() { }

        /// <summary>An empty crowd, or one that goes on from the bytes of Save.</summary>
        public static Crowd Create(Navigation navigation, byte[] saved = null)
        {
            Crowd crowd;
            Native.Check(Native.voxwing_crowd_new(navigation, saved, (UIntPtr)(saved?.Length ?? 0), out crowd));
            return crowd;
        }

        public byte[] Save()
        {
            UIntPtr size;
            Native.Check(Native.voxwing_crowd_save(this, null, UIntPtr.Zero, out size));
            var bytes = new byte[(int)size];
            Native.Check(Native.voxwing_crowd_save(this, bytes, size, out size));
            return bytes;
        }

        /// <summary>Call it after a gate, a rebake or a join.</summary>
        public void SetNavigation(Navigation navigation) => Native.Check(Native.voxwing_crowd_set_navigation(this, navigation));

        public ulong AddFlier(Vector3 position, int agent = 0) => Add(Body.Flier, position, agent, 0);
        /// <summary>Place it before each step; its velocity afterwards is the one wanted.</summary>
        public ulong AddPhysicsBody(Vector3 position, int agent = 0) => Add(Body.Physics, position, agent, 0);
        /// <summary>A ball that takes no orders, such as the player.</summary>
        public ulong AddAvoided(Vector3 position, float radius) => Add(Body.Avoided, position, 0, radius);
        public void Remove(ulong flier) => Native.Check(Native.voxwing_crowd_remove(this, flier));

        public void Hold(ulong flier) => Give(flier, Kind.Hold, new Native.Order());
        public void GoTo(ulong flier, Vector3 goal) => Give(flier, Kind.GoTo, new Native.Order { point = goal });
        public void Follow(ulong flier, Vector3[] points) => Give(flier, Kind.Follow, points);
        public void Patrol(ulong flier, Vector3[] points) => Give(flier, Kind.Patrol, points);
        public void Chase(ulong flier, ulong target, float distance) =>
            Give(flier, Kind.Chase, new Native.Order { target = target, distance = distance });
        public void Flee(ulong flier, ulong threat, float distance) =>
            Give(flier, Kind.Flee, new Native.Order { target = threat, distance = distance });
        public void Wander(ulong flier, Vector3 center, float radius) =>
            Give(flier, Kind.Wander, new Native.Order { point = center, distance = radius });
        /// <summary>The offset is to the leader's right, above it, and behind it.</summary>
        public void KeepFormation(ulong flier, ulong leader, Vector3 offset) =>
            Give(flier, Kind.Formation, new Native.Order { target = leader, point = offset });

        /// <summary>Says where a body really is: after physics, a push or a teleport.</summary>
        public void Place(ulong flier, Vector3 position, Vector3 velocity)
        {
            Native.Vec3 at = position, moving = velocity;
            Native.Check(Native.voxwing_crowd_place(this, flier, ref at, ref moving));
        }

        /// <summary>Moves every flier on, and fills events with what happened.</summary>
        public void Step(double seconds, List<CrowdEvent> events = null)
        {
            IntPtr first;
            UIntPtr count;
            Native.Check(Native.voxwing_crowd_step(this, seconds, out first, out count));
            events?.Clear();
            for (int at = 0; events != null && at < (int)count * EventSize; at += EventSize)
                events.Add(new CrowdEvent { Flier = (ulong)Marshal.ReadInt64(first, at), Kind = (EventKind)Marshal.ReadInt32(first, at + 8) });
            GC.KeepAlive(this);
        }

        public Flier GetFlier(ulong flier)
        {
            var state = new Native.Flier { size = FlierSize };
            Native.Check(Native.voxwing_crowd_flier(this, flier, ref state));
            return new Flier { Position = state.position, Velocity = state.velocity, Forward = state.forward, Up = state.up };
        }

        protected override bool ReleaseHandle()
        {
            Native.voxwing_crowd_free(handle);
            return true;
        }

        ulong Add(Body body, Vector3 position, int agent, float radius)
        {
            var spawn = new Native.Spawn { size = SpawnSize, body = (uint)body, agent = agent, position = position, radius = radius };
            ulong flier;
            Native.Check(Native.voxwing_crowd_add(this, ref spawn, out flier));
            return flier;
        }

        void Give(ulong flier, Kind kind, Native.Order order)
        {
            order.size = OrderSize;
            order.kind = (uint)kind;
            Native.Check(Native.voxwing_crowd_order(this, flier, ref order));
        }

        void Give(ulong flier, Kind kind, Vector3[] points)
        {
            var pinned = GCHandle.Alloc(Array.ConvertAll(points, point => (Native.Vec3)point), GCHandleType.Pinned);
            try { Give(flier, kind, new Native.Order { points = pinned.AddrOfPinnedObject(), count = (UIntPtr)points.Length }); }
            finally { pinned.Free(); }
        }
    }
}
