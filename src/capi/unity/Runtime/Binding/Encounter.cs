using System;
using UnityEngine;

namespace Voxwing
{
    /// <summary>One of the level's squads. StartedAt is null while it waits to start.</summary>
    public struct Squad { public string Name; public int MemberCount; public double? StartedAt; }

    /// <summary>A box that spins, runs along a track, or both, by the crowd's clock.</summary>
    public struct Mover
    {
        public string Name;
        /// <summary>The box at rest.</summary>
        public Vector3 Center, Size;
        public Quaternion Rotation;
        /// <summary>Spin is an axis through Pivot, times the degrees a second, as Quaternion.AngleAxis turns.</summary>
        public Vector3 Pivot, Spin;
        /// <summary>It is shifted by each point's offset from the first: there and back, unless it is looped. May be null.</summary>
        public Vector3[] Track;
        /// <summary>The seconds for which it stands at each point. May be null.</summary>
        public double[] Waits;
        public bool IsLooped;
        /// <summary>Ahead is how many seconds it has already run at time 0.</summary>
        public float Speed, Ahead;
    }

    /// <summary>A mover's box as it now is. A point of its model that rests at p is now at Turn * p + Shift.</summary>
    public struct MoverState { public Vector3 Center, Size, Shift; public Quaternion Rotation, Turn; }

    public sealed partial class Crowd
    {
        static readonly uint MoverStateSize = Native.SizeOf<Native.MoverState>();

        /// <summary>The body that the squads take for the player, or 0.</summary>
        public ulong Player => Info().player;
        public int SquadCount => Info().squads;
        public int MoverCount => Info().movers;

        /// <summary>
        /// Spawns the level's squads. With no player, the level's own is added. False while streamed tiles have
        /// yet to come: answer the requests, and call again.
        /// </summary>
        public bool SpawnSquads(ulong player = 0) => Native.IsOk(Native.voxwing_crowd_spawn_squads(this, player));

        /// <summary>Starts the squads of this name now, unless they have started.</summary>
        public void Trigger(string squad)
        {
            using (var name = new Utf8(squad)) Native.Check(Native.voxwing_crowd_trigger(this, name.Pointer));
        }

        public Squad GetSquad(int index)
        {
            var it = new Native.Squad { size = Native.SizeOf<Native.Squad>() };
            Native.Check(Native.voxwing_crowd_get_squad(this, index, ref it));
            return new Squad { Name = ReadName(it.name), MemberCount = it.members, StartedAt = it.startedAt < 0 ? (double?)null : it.startedAt };
        }

        /// <summary>It has the next index. The level's movers come first.</summary>
        public void AddMover(Mover mover)
        {
            int count = mover.Track?.Length ?? 0;
            if (mover.Waits != null && mover.Waits.Length != count) throw new ArgumentException("Give one wait for each point of the track.", nameof(mover));
            using (var name = new Utf8(mover.Name))
            using (Pinned track = new Pinned(Native.Points(mover.Track)), waits = new Pinned(mover.Waits))
            {
                var it = new Native.Mover
                {
                    size = Native.SizeOf<Native.Mover>(), flags = mover.IsLooped ? 1u : 0u, name = name.Pointer,
                    center = mover.Center, sides = mover.Size, rotation = mover.Rotation, pivot = mover.Pivot, spin = mover.Spin,
                    track = track.Pointer, waits = waits.Pointer, count = (UIntPtr)count, speed = mover.Speed, ahead = mover.Ahead,
                };
                Native.Check(Native.voxwing_crowd_add_mover(this, ref it));
            }
        }

        /// <summary>Those after it move down by one.</summary>
        public void RemoveMover(int index) => Native.Check(Native.voxwing_crowd_remove_mover(this, index));

        /// <summary>The index of the first mover with this name.</summary>
        public int FindMover(string name)
        {
            for (int index = 0, count = MoverCount; index < count; index++)
                if (ReadName(ReadMover(index).name) == name) return index;
            throw new VoxwingException(Status.ErrorName, $"there is no mover called \"{name}\"");
        }

        public MoverState GetMover(int index)
        {
            Native.MoverState it = ReadMover(index);
            return new MoverState { Center = it.center, Size = it.sides, Rotation = it.rotation, Turn = it.turn, Shift = it.shift };
        }

        Native.MoverState ReadMover(int index)
        {
            var state = new Native.MoverState { size = MoverStateSize };
            Native.Check(Native.voxwing_crowd_get_mover(this, index, ref state));
            return state;
        }

        string ReadName(IntPtr name)
        {
            using (new Held(this)) return Utf8.Read(name);
        }
    }
}
