//! The highest speeds at which a track can be flown.
//!
//! Each bend caps the speed. A pass forward then lowers each speed to what can be reached from the
//! one before, and a pass backward to what can still be braked to the one after.

use super::track::Station;
use super::{Limits, angle_between};

/// The way from one station to the next. Speed changes evenly along it.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    /// 0 for a turn on the spot.
    length: f64,
    /// In radians.
    turn: f64,
}

impl Stretch {
    pub fn new([from, to]: &[Station; 2]) -> Self {
        Self { length: to.distance - from.distance, turn: angle_between(from.heading, to.heading) }
    }

    pub fn seconds(self, [from, to]: [f64; 2], limits: &Limits) -> f64 {
        let flying = if from + to > 0.0 { 2.0 * self.length / (from + to) } else { 0.0 };
        flying.max(self.turn / limits.turn_rate)
    }

    /// On a circle of radius r, speed v turns at v / r and takes an acceleration of v² / r.
    fn top_speed(self, limits: &Limits) -> f64 {
        let radius = if self.length > 0.0 { self.length / self.turn } else { 0.0 };
        limits.speed.min(limits.turn_rate * radius).min((limits.acceleration * radius).sqrt())
    }

    /// The highest speed at one end, given the speed at the other.
    ///
    /// With squared speeds u and w, the acceleration is (w - u) / 2l along the stretch and at most
    /// w × turn / l across it. Setting their sum of squares to the limit's gives a quadratic in w.
    fn reach(self, speed: f64, limits: &Limits) -> f64 {
        let (u, k) = (speed * speed, 4.0 * self.turn * self.turn);
        let gain = 2.0 * self.length * limits.acceleration;
        let root = (gain * gain * (1.0 + k) - k * u * u).max(0.0).sqrt();
        ((u + root) / (1.0 + k)).max(u).sqrt()
    }
}

/// One speed for each station. A loop ends at the speed at which it began, and all else at rest.
pub(super) fn speeds(stretches: &[Stretch], limits: &Limits, is_loop: bool) -> Vec<f64> {
    let last = stretches.len();
    let mut speeds = vec![limits.speed; last + 1];
    for (index, stretch) in stretches.iter().enumerate() {
        let top = stretch.top_speed(limits);
        speeds[index..=index + 1].iter_mut().for_each(|speed| *speed = speed.min(top));
    }
    let join_ends = |speeds: &mut [f64]| {
        let shared = if is_loop { speeds[0].min(speeds[last]) } else { 0.0 };
        (speeds[0], speeds[last]) = (shared, shared);
    };
    // A second lap carries each limit across the start.
    for _ in 0..=u32::from(is_loop) {
        join_ends(&mut speeds);
        for (index, stretch) in stretches.iter().enumerate() {
            speeds[index + 1] = speeds[index + 1].min(stretch.reach(speeds[index], limits));
        }
        join_ends(&mut speeds);
        for (index, stretch) in stretches.iter().enumerate().rev() {
            speeds[index] = speeds[index].min(stretch.reach(speeds[index + 1], limits));
        }
    }
    speeds
}
