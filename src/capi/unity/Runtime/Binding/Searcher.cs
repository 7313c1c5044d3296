using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Voxwing
{
    [Flags]
    public enum PathOptions
    {
        None = 0,
        /// <summary>The flight curve, sampled as a polyline, in place of the taut path.</summary>
        Smooth = 1,
        /// <summary>If the goal cannot be reached, the path to the nearest point that can.</summary>
        Partial = 2,
        /// <summary>Sooner, with a path that may be a few percent longer.</summary>
        Quickest = 4,
        /// <summary>Plain A* over the octree's links, to learn from and to test against. It is slow.</summary>
        Links = 8,
    }

    /// <summary>A result to use again and again, as a NavMeshPath is, so that no garbage is made.</summary>
    public sealed class FlightPath
    {
        /// <summary>From the start to the goal; empty if there is no path.</summary>
        public List<Vector3> Points { get; } = new List<Vector3>();
        public float Length { get; internal set; }
        /// <summary>The length, with each metre in a cost zone counted as that zone says.</summary>
        public float Cost { get; internal set; }
        public bool IsPartial { get; internal set; }
    }

    /// <summary>The scratch memory of path queries. Keep one for each thread.</summary>
    public sealed class Searcher : Handle
    {
        static readonly uint QuerySize = Native.SizeOf<Native.Query>(), PathSize = Native.SizeOf<Native.Path>();
        double[] coordinates = new double[0];
        // An array of one stands for a pointer that may be null.
        readonly Native.Vec3[] startSlot = new Native.Vec3[1], goalSlot = new Native.Vec3[1];

        Searcher() { }

        public static Searcher Create()
        {
            Searcher searcher;
            Native.Check(Native.voxwing_searcher_new(out searcher));
            return searcher;
        }

        /// <summary>
        /// Fills path, or says why there is none. An end that is not free may move by snap. With a budget
        /// of cells, the search may pause with Status.BudgetSpent; see Resume. A hint is where that end
        /// last was in free space, and tells snapping which side of a thin wall it is on. A heading is the
        /// direction in which a craft flies at that end. Limits and a taste take the place of the agent's.
        /// </summary>
        public Status FindPath(Navigation navigation, Vector3 from, Vector3 to, FlightPath path,
            int agent = 0, PathOptions options = PathOptions.None, float snap = 0, uint budget = 0,
            Vector3? fromHint = null, Vector3? toHint = null,
            Vector3? fromHeading = null, Vector3? toHeading = null, Limits? limits = null, Taste? taste = null)
        {
            using (Pinned leaving = new Pinned((Native.Vec3?)fromHeading), arriving = new Pinned((Native.Vec3?)toHeading),
                ownLimits = new Pinned(limits?.ToNative()), ownTaste = new Pinned(taste?.ToNative()))
            {
                var query = new Native.Query
                {
                    size = QuerySize, agent = agent, flags = options, budget = budget, from = from, to = to, snap = snap,
                    fromHeading = leaving.Pointer, toHeading = arriving.Pointer, limits = ownLimits.Pointer, taste = ownTaste.Pointer,
                };
                var found = new Native.Path { size = PathSize };
                var status = Native.voxwing_find_path_hinted(
                    this, navigation, ref query, Put(fromHint, startSlot), Put(toHint, goalSlot), ref found);
                return Take(status, ref found, path);
            }
        }

        /// <summary>Goes on after Status.BudgetSpent or Status.Waiting for budget more cells, or to the end if that is 0.</summary>
        public Status Resume(FlightPath path, uint budget = 0)
        {
            var found = new Native.Path { size = PathSize };
            return Take(Native.voxwing_resume_path(this, budget, ref found), ref found, path);
        }

        protected override bool ReleaseHandle()
        {
            Native.voxwing_searcher_free(handle);
            return true;
        }

        static Native.Vec3[] Put(Vector3? point, Native.Vec3[] slot)
        {
            if (!point.HasValue) return null;
            slot[0] = point.Value;
            return slot;
        }

        Status Take(Status status, ref Native.Path found, FlightPath path)
        {
            if (path == null) throw new ArgumentNullException(nameof(path));
            int count = 3 * (int)found.count;
            if (coordinates.Length < count) coordinates = new double[2 * count];
            if (count > 0) Marshal.Copy(found.points, coordinates, 0, count);
            path.Points.Clear();
            for (int i = 0; i < count; i += 3)
                path.Points.Add(new Vector3((float)coordinates[i], (float)coordinates[i + 1], (float)coordinates[i + 2]));
            path.Length = (float)found.length;
            path.Cost = count > 0 ? (float)Native.voxwing_path_cost(this) : 0;
            path.IsPartial = found.isPartial != 0;
            GC.KeepAlive(this);
            return Native.Check(status);
        }
    }
}
