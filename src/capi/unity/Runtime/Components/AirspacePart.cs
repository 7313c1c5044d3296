using System.Collections.Generic;
using UnityEngine;

namespace Voxwing
{
    /// <summary>
    /// A component that the VoxwingAirspace drives, so the order in which objects wake does not matter.
    /// One that the library refuses logs why, and disables itself.
    /// </summary>
    public abstract class AirspacePart : MonoBehaviour
    {
        internal static readonly List<AirspacePart> Enabled = new List<AirspacePart>();

        /// <summary>Null until it has joined one.</summary>
        public VoxwingAirspace Airspace { get; internal set; }

        internal virtual void Join() { }
        internal virtual void BeforeStep(float seconds) { }
        internal virtual void AfterStep() { }
        internal virtual void Leave() { }

        protected void OnEnable() => Enabled.Add(this);

        protected void OnDisable()
        {
            Enabled.Remove(this);
            Part();
        }

        internal void Part()
        {
            if (ReferenceEquals(Airspace, null)) return;
            Leave();
            Airspace = null;
        }
    }
}
