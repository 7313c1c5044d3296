//! What a circuit may ask of a craft. It is a little less than the craft can do, and the rest is kept
//! for holding the line.

use std::f64::consts::TAU;

use crate::crowd::flier::LEAST_SIZE;
use crate::navigation::Limits;

/// Pieces in a circle.
pub(super) const RING: usize = 36;
/// The shares of its acceleration that go to turning, and to changing speed.
const TURNING: f64 = 0.8;
const SPEEDING: f64 = 0.4;
/// The share of its other limits that a circuit may use, and that a path may use of a circuit's.
const RESERVE: f64 = 0.93;
/// In degrees. A steeper line has no clear left and right.
const STEEPEST: f64 = 60.0;

/// Lengths are in metres, and angles in radians.
#[derive(Clone, Copy)]
pub(in crate::crowd) struct Airframe {
    pub(super) limits: Limits,
    /// That of its circle, and its speed round it.
    pub radius: f64,
    pub(super) circling_speed: f64,
    pub(super) steepest: f64,
}

impl Airframe {
    pub fn new(limits: Limits, own_radius: f64) -> Self {
        let sideways = TURNING * limits.acceleration;
        let radius = (limits.turn_radius / RESERVE).max(2.0 * own_radius.max(LEAST_SIZE));
        let circling_speed = (sideways * radius).sqrt().max(limits.min_speed).min(limits.speed);
        let radius = radius.max(circling_speed * circling_speed / sideways);
        let steepest = (RESERVE * limits.max_climb).min(STEEPEST).to_radians();
        Self { limits, radius, circling_speed, steepest }
    }

    /// Those of a path that it can follow.
    pub fn limits_for_paths(&self) -> Limits {
        let max_climb = RESERVE * self.steepest.to_degrees();
        Limits { turn_radius: self.radius / RESERVE, max_climb, ..self.limits }
    }

    /// The length of one piece of a circuit.
    pub(super) fn piece(&self) -> f64 {
        self.radius * TAU / RING as f64
    }

    /// The most that one piece may turn at a speed.
    pub(super) fn turn_at(&self, speed: f64) -> f64 {
        self.piece() / self.radius.max(speed * speed / (TURNING * self.limits.acceleration))
    }

    /// The most at which it can fly a bend that is some way ahead.
    pub(super) fn speed_before(&self, distance: f64, bend_radius: f64) -> f64 {
        let squared =
            self.limits.acceleration * (0.8 * TURNING * bend_radius + 2.0 * SPEEDING * distance);
        squared.sqrt().max(self.circling_speed).min(self.limits.speed)
    }

    /// The speed nearest a wanted one that it can have a piece further on.
    pub(super) fn speed_toward(&self, speed: f64, wanted: f64) -> f64 {
        let change = 2.0 * SPEEDING * self.limits.acceleration * self.piece();
        wanted.min((speed * speed + change).sqrt()).max((speed * speed - change).max(0.0).sqrt())
    }

    /// How far it needs to slow from its top speed for a circle.
    pub(super) fn slowing_distance(&self) -> f64 {
        let squares = self.limits.speed.powi(2) - self.circling_speed.powi(2);
        squares / (2.0 * SPEEDING * self.limits.acceleration)
    }

    /// Seconds for one circle.
    pub(super) fn lap(&self) -> f64 {
        TAU * self.radius / self.circling_speed
    }

    /// How far it may be from the straight pieces of its circuit, in steps of up to `dt` seconds.
    ///
    /// A piece's arc bulges by `radius / 263`. A step of length `s` is a chord, and so leaves the craft
    /// `s / 2r` off the tangent; with the reserve, it makes that good within `2s² / r` of the line.
    pub fn margin(&self, dt: f64) -> f64 {
        let sharpest = (self.limits.speed.powi(2) / self.radius).min(self.limits.acceleration);
        self.radius / 200.0 + 2.0 * sharpest * dt.max(1.0 / 30.0).powi(2)
    }
}
