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
    public struct Flier
    {
        public Vector3 Position, Velocity, Forward, Up;
        public float Radius;
        /// <summary>Indices. Agent is -1 if it is only avoided, and Squad if it is in none.</summary>
        public int Agent, Squad;
        /// <summary>It is cut off if no path leads to its goal, and held up if fliers or a mover keep it from its way.</summary>
        public bool HasArrived, IsCutOff, IsHeldUp;
        /// <summary>How many points of its route it has flown by.</summary>
        public long PointsPassed;
    }

    /// <summary>What a flier waits for: its squad's start, a path, its turn at a narrow place, a mover or another body.</summary>
    public enum WaitKind { None, Start, Path, Turn, Mover, Flier }

    /// <summary>Fliers that touch neither the level nor each other, for one thread at a time.</summary>
    public sealed partial class Crowd : Handle
    {
        enum Body { Flier, Physics, Avoided }
        enum Kind { Hold, GoTo, Follow, Patrol, Chase, Flee, Wander, Formation }
        const int EventSize = 16;
        static readonly uint SpawnSize = Native.SizeOf<Native.Spawn>(), OrderSize = Native.SizeOf<Native.Order>(),
            FlierSize = Native.SizeOf<Native.Flier>(), InfoSize = Native.SizeOf<Native.CrowdInfo>();

        Crowd() { }

        /// <summary>An empty crowd, or one that goes on from the bytes of Save.</summary>
        public static Crowd Create(Navigation navigation, byte[] saved = null)
        {
            Crowd crowd;
            Native.Check(Native.voxwing_crowd_new(navigation, saved, (UIntPtr)(saved?.Length ?? 0), out crowd));
            return crowd;
        }

        /// <summary>A second crowd that goes on exactly as this would.</summary>
        public Crowd Clone()
        {
            Crowd clone;
            Native.Check(Native.voxwing_crowd_clone(this, out clone));
            return clone;
        }

        /// <summary>The sum of its steps, in seconds.</summary>
        public double Time => Info().time;
        /// <summary>How many searches it has begun.</summary>
        public long Searches => (long)Info().searches;

        /// <summary>Caps the cells that one step may expand in searching; at first 2,048.</summary>
        public void SetSearchBudget(uint cells) => Native.Check(Native.voxwing_crowd_set_search_budget(this, cells));
        /// <summary>Threads for its steps, which last until it is disposed. 0 is one for each core, and at first it has 1.</summary>
        public void SetThreads(int threads) => Native.Check(Native.voxwing_crowd_set_threads(this, threads));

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

        public ulong AddFlier(Vector3 position, int agent = 0, Limits? limits = null) => Add(Body.Flier, position, agent, 0, limits);
        /// <summary>Place it before each step; its velocity afterwards is the one wanted.</summary>
        public ulong AddPhysicsBody(Vector3 position, int agent = 0, Limits? limits = null) => Add(Body.Physics, position, agent, 0, limits);
        /// <summary>A ball that takes no orders, such as the player.</summary>
        public ulong AddAvoided(Vector3 position, float radius) => Add(Body.Avoided, position, 0, radius, null);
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

        /// <summary>Changes how a flier may move. One that is now too fast is slowed at once.</summary>
        public void SetLimits(ulong flier, Limits limits)
        {
            Native.Limits it = limits.ToNative();
            Native.Check(Native.voxwing_crowd_set_limits(this, flier, ref it));
        }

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
            return new Flier
            {
                Position = state.position, Velocity = state.velocity, Forward = state.forward, Up = state.up,
                Radius = (float)state.radius, Agent = state.agent, Squad = state.squad, PointsPassed = state.pointsPassed,
                HasArrived = (state.flags & 1) != 0, IsCutOff = (state.flags & 2) != 0, IsHeldUp = (state.flags & 4) != 0,
            };
        }

        /// <summary>Every body: in the order in which they were added, if none has been removed.</summary>
        public ulong[] GetFliers()
        {
            IntPtr first;
            UIntPtr count;
            Native.Check(Native.voxwing_crowd_fliers(this, out first, out count));
            using (new Held(this)) return Native.ReadList(first, count, (ulong flier) => flier);
        }

        /// <summary>The corners that a flier has yet to pass, and then its goal.</summary>
        public Vector3[] GetCorridor(ulong flier)
        {
            IntPtr first;
            UIntPtr count;
            Native.Check(Native.voxwing_crowd_corridor(this, flier, out first, out count));
            using (new Held(this)) return Native.ReadPoints(first, count);
        }

        /// <summary>other is the mover's index or the body's number. This may look at every body.</summary>
        public WaitKind WaitsFor(ulong flier, out ulong other)
        {
            WaitKind kind;
            Native.Check(Native.voxwing_crowd_waits_for(this, flier, out kind, out other));
            return kind;
        }

        protected override bool ReleaseHandle()
        {
            Native.voxwing_crowd_free(handle);
            return true;
        }

        Native.CrowdInfo Info()
        {
            var info = new Native.CrowdInfo { size = InfoSize };
            Native.Check(Native.voxwing_crowd_get_info(this, ref info));
            return info;
        }

        ulong Add(Body body, Vector3 position, int agent, float radius, Limits? limits)
        {
            using (var own = new Pinned(limits?.ToNative()))
            {
                var spawn = new Native.Spawn { size = SpawnSize, body = (uint)body, agent = agent, limits = own.Pointer, position = position, radius = radius };
                ulong flier;
                Native.Check(Native.voxwing_crowd_add(this, ref spawn, out flier));
                return flier;
            }
        }

        void Give(ulong flier, Kind kind, Native.Order order)
        {
            order.size = OrderSize;
            order.kind = (uint)kind;
            Native.Check(Native.voxwing_crowd_order(this, flier, ref order));
        }

        void Give(ulong flier, Kind kind, Vector3[] points)
        {
            using (var pinned = new Pinned(Native.Points(points)))
                Give(flier, kind, new Native.Order { points = pinned.Pointer, count = (UIntPtr)(points?.Length ?? 0) });
        }
    }
}
