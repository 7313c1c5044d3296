namespace Voxwing
{
    /// <summary>How an agent may move. A field left at 0 has its usual value: that of a drone, which hovers and turns on the spot.</summary>
    public struct Limits
    {
        public float Speed, Acceleration, MinSpeed, TurnRadius;
        /// <summary>Degrees a second, and degrees.</summary>
        public float TurnRate, MaxClimb;
        /// <summary>It can neither climb nor dive.</summary>
        public bool IsLevelFlight;

        internal Native.Limits ToNative() => new Native.Limits
        {
            size = Native.SizeOf<Native.Limits>(), flags = IsLevelFlight ? 1u : 0u, speed = Speed, acceleration = Acceleration,
            turnRate = TurnRate, minSpeed = MinSpeed, turnRadius = TurnRadius, maxClimb = MaxClimb,
        };

        internal static Limits From(Native.Limits it) => new Limits
        {
            IsLevelFlight = (it.flags & 1) != 0, Speed = (float)it.speed, Acceleration = (float)it.acceleration,
            TurnRate = (float)it.turnRate, MinSpeed = (float)it.minSpeed, TurnRadius = (float)it.turnRadius, MaxClimb = (float)it.maxClimb,
        };
    }

    /// <summary>What an agent prefers. No path is refused for it.</summary>
    public struct Taste
    {
        /// <summary>The band of height above what is straight below. Both 0: any height.</summary>
        public float LeastHeight, MostHeight;
        /// <summary>The room that it likes between its own surface and the walls.</summary>
        public float Clearance;
        /// <summary>How far it would fly level to save climbing by one unit.</summary>
        public float ClimbCost;

        internal Native.Taste ToNative() => new Native.Taste
        {
            size = Native.SizeOf<Native.Taste>(), leastHeight = LeastHeight, mostHeight = MostHeight, clearance = Clearance, climbCost = ClimbCost,
        };

        internal static Taste From(Native.Taste it) => new Taste
        {
            LeastHeight = (float)it.leastHeight, MostHeight = (float)it.mostHeight, Clearance = (float)it.clearance, ClimbCost = (float)it.climbCost,
        };
    }
}
