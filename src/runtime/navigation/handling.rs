//! How an agent flies: the limits that it must obey, and the taste that it follows where it can.

use glam::DVec3;

/// The largest length, speed or time that a crowd takes.
pub(crate) const LARGEST: f64 = 1e12;

/// How an agent may move. Start from [`Limits::new`] or the default, which hovers and turns on the spot.
///
/// An agent with a turning radius, a climb limit or a least speed is a *craft*. Its paths are curves
/// that obey them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The most, in metres a second.
    pub speed: f64,
    /// The most, in metres a second squared and in any direction.
    pub acceleration: f64,
    /// How fast its nose may swing, in degrees a second. It does not limit where it flies.
    pub turn_rate: f64,
    /// The least, in metres a second; 0 if it can hover.
    pub min_speed: f64,
    /// That of its tightest turn, in any plane, in metres; 0 if it can turn on the spot.
    pub turn_radius: f64,
    /// Its steepest climb or dive, in degrees; 90 if it can fly straight up.
    pub max_climb: f64,
}

impl Limits {
    /// With the usual turn rate, and able to hover.
    pub fn new(speed: f64, acceleration: f64) -> Self {
        let (min_speed, turn_radius, max_climb) = (0.0, 0.0, 90.0);
        Self { speed, acceleration, turn_rate: 180.0, min_speed, turn_radius, max_climb }
    }

    /// The radius that its paths keep to: `turn_radius`, or more if its acceleration could not hold
    /// that turn at its least speed.
    pub fn tightest_turn(&self) -> f64 {
        self.turn_radius.max(self.min_speed * self.min_speed / self.acceleration)
    }

    /// Whether there are turns or climbs that it cannot fly.
    pub fn is_craft(&self) -> bool {
        self.tightest_turn() > 0.0 || self.max_climb < 90.0
    }

    /// Says which value is nonsense, and what it must be.
    pub fn check(&self) -> Result<(), &'static str> {
        let is_positive = |limit: f64| (1.0 / LARGEST..=LARGEST).contains(&limit);
        first_fault([
            (is_positive(self.speed), "the speed must be more than 0"),
            (is_positive(self.acceleration), "the acceleration must be more than 0"),
            (is_positive(self.turn_rate), "the turn rate must be more than 0"),
            (
                (0.0..=self.speed).contains(&self.min_speed),
                "the least speed must be from 0 to the top speed",
            ),
            (is_length(self.turn_radius), "the turning radius must be 0 or more"),
            (
                (0.0..=90.0).contains(&self.max_climb),
                "the steepest climb must be from 0 to 90 degrees",
            ),
        ])
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.check().is_ok()
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new(8.0, 10.0)
    }
}

/// What an agent prefers. No path is refused for it. The default prefers only a short way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Taste {
    /// The least and the most metres above what is straight below. A path leaves this band only
    /// where it must, as at a cliff or a door. Where nothing is below, the volumes' floor counts.
    pub height: Option<[f64; 2]>,
    /// The metres that it likes between its own surface and the walls. Where there is less room, it
    /// takes the middle.
    pub clearance: f64,
    /// How many metres of level flight it would add to save one metre of climbing; at most 1,000.
    pub climb_cost: f64,
}

impl Taste {
    /// Says which value is nonsense, and what it must be.
    pub fn check(&self) -> Result<(), &'static str> {
        let [low, high] = self.height.unwrap_or_default();
        first_fault([
            (is_length(low) && is_length(high), "a height above the ground must be 0 or more"),
            (low <= high, "the band of height is upside down: give the lower height first"),
            (is_length(self.clearance), "the clearance must be 0 or more"),
            (
                (0.0..=1e3).contains(&self.climb_cost),
                "the cost of climbing must be from 0 to 1,000",
            ),
        ])
    }
}

/// False for a NaN too.
pub(crate) fn is_in_range(vector: DVec3) -> bool {
    vector.abs().cmple(DVec3::splat(LARGEST)).all()
}

pub(super) fn is_length(metres: f64) -> bool {
    (0.0..=LARGEST).contains(&metres)
}

pub(super) fn first_fault<const N: usize>(
    rules: [(bool, &'static str); N],
) -> Result<(), &'static str> {
    rules.into_iter().try_for_each(|(holds, fault)| if holds { Ok(()) } else { Err(fault) })
}
