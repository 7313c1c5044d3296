using UnityEngine;

namespace Voxwing
{
    /// <summary>Moves a model as the level's mover of one name moves. Put it where that stands at time 0.</summary>
    [AddComponentMenu("Voxwing/Mover")]
    public sealed class VoxwingMover : AirspacePart
    {
        public string moverName = "";

        int index;
        Vector3 restPosition;
        Quaternion restRotation;

        internal override void Join()
        {
            restPosition = transform.position;
            restRotation = transform.rotation;
            index = Airspace.Crowd.FindMover(moverName);
        }

        internal override void AfterStep()
        {
            MoverState mover = Airspace.Crowd.GetMover(index);
            transform.SetPositionAndRotation(mover.Turn * restPosition + mover.Shift, mover.Turn * restRotation);
        }

        internal override void Leave() => transform.SetPositionAndRotation(restPosition, restRotation);
    }
}
