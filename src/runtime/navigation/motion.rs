//! How a level's agents may fly.

use glam::DVec3;

/// The largest length, speed or time that a crowd takes.
pub(crate) const LARGEST: f64 = 1e12;

/// How an agent may move. Start from [`Limits::new`] or the default.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The most, in metres a second.
    pub speed: f64,
    /// The most, in metres a second squared and in any direction.
    pub acceleration: f64,
    /// How fast its nose may swing, in degrees a second. It does not limit where it flies.
    pub turn_rate: f64,
}

impl Limits {
    /// With the usual turn rate.
    pub fn new(speed: f64, acceleration: f64) -> Self {
        Self { speed, acceleration, turn_rate: 180.0 }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let all = [self.speed, self.acceleration, self.turn_rate];
        all.iter().all(|limit| (1.0 / LARGEST..=LARGEST).contains(limit))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new(8.0, 10.0)
    }
}

/// False for a NaN too.
pub(crate) fn is_in_range(vector: DVec3) -> bool {
    vector.abs().cmple(DVec3::splat(LARGEST)).all()
}
