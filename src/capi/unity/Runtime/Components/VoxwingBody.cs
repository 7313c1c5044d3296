using UnityEngine;

namespace Voxwing
{
    /// <summary>A ball in the crowd.</summary>
    public abstract class VoxwingBody : AirspacePart
    {
        /// <summary>Its number in Airspace.Crowd; 0 while it is in none.</summary>
        public ulong Id { get; private set; }

        /// <summary>Where the crowd takes it to be.</summary>
        internal Vector3 Known;

        internal void Enrol(ulong id)
        {
            Id = id;
            Known = transform.position;
            Airspace.Bodies[id] = this;
        }

        /// <summary>Tells the crowd how the game has moved it.</summary>
        internal override void BeforeStep(float seconds)
        {
            Airspace.Crowd.Place(Id, transform.position, (transform.position - Known) / seconds);
            Known = transform.position;
        }

        internal override void Leave()
        {
            if (Airspace.Bodies.Remove(Id)) Airspace.Crowd.Remove(Id);
            Id = 0;
        }
    }
}
