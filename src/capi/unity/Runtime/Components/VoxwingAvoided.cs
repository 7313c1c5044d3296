using UnityEngine;

namespace Voxwing
{
    /// <summary>A ball that the game moves, such as the player. Fliers avoid it, and can chase or flee it.</summary>
    [AddComponentMenu("Voxwing/Avoided")]
    public sealed class VoxwingAvoided : VoxwingBody
    {
        [Min(0)] public float radius = 0.5f;

        internal override void Join() => Enrol(Airspace.Crowd.AddAvoided(transform.position, radius));
    }
}
