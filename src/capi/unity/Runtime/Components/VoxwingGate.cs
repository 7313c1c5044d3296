using UnityEngine;

namespace Voxwing
{
    /// <summary>Opens or shuts the level's gates of one name. Nothing is baked.</summary>
    [AddComponentMenu("Voxwing/Gate")]
    public sealed class VoxwingGate : AirspacePart
    {
        public string gateName = "";
        public bool open = true;

        bool? wasOpen;

        internal override void Join() => wasOpen = null;

        internal override void BeforeStep(float seconds)
        {
            if (wasOpen == open) return;
            Airspace.Navigation.SetGate(gateName, open);
            Airspace.Crowd.SetNavigation(Airspace.Navigation);
            wasOpen = open;
        }
    }
}
