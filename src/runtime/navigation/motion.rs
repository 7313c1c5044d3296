//! What a level says of things that move: how its agents may fly, and the obstacles that are not baked.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3};

use crate::geometry::{Collider, Transform};
use crate::primitives::rotation_by;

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

/// An obstacle whose motion is known for all time. Fliers take it as a box.
#[derive(Clone, Debug, PartialEq)]
pub struct Mover {
    pub(crate) name: String,
    /// These three give its box at time 0.
    pub(crate) center: DVec3,
    pub(crate) size: DVec3,
    pub(crate) rotation: DQuat,
    pub(crate) pivot: DVec3,
    /// Degrees a second about the world's axes.
    pub(crate) spin: DVec3,
    pub(crate) travel: DVec3,
    /// Seconds to travel there and back.
    pub(crate) period: f64,
}

impl Mover {
    /// The box round a collider, in the collider's own axes, standing still.
    pub fn new(name: impl Into<String>, collider: &Collider) -> Self {
        let (bounds, transform) = (collider.shape.local_bounds(), collider.transform);
        Self {
            name: name.into(),
            center: transform.affine().transform_point3(bounds.center()),
            size: (bounds.size() * transform.scale).abs(),
            rotation: transform.rotation,
            pivot: transform.position,
            spin: DVec3::ZERO,
            travel: DVec3::ZERO,
            period: 1.0,
        }
    }

    /// Turns about a pivot, at so many degrees a second about the world's axes by the right-hand rule.
    pub fn spinning(self, pivot: impl Into<[f64; 3]>, spin: impl Into<[f64; 3]>) -> Self {
        Self { pivot: pivot.into().into(), spin: spin.into().into(), ..self }
    }

    /// Eases out by `travel` metres and back again every `period` seconds, as a lift does.
    pub fn shuttling(self, travel: impl Into<[f64; 3]>, period: f64) -> Self {
        Self { travel: travel.into().into(), period, ..self }
    }

    /// What the designer calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Carries the unit cube about the origin onto its box, at a time in seconds.
    pub fn box_at(&self, time: f64) -> Transform {
        let turn = rotation_by(self.spin * time.to_radians());
        let shift = self.travel * (1.0 - libm::cos(TAU * time / self.period)) / 2.0;
        let position = self.pivot + turn * (self.center - self.pivot) + shift;
        Transform { position, rotation: turn * self.rotation, scale: self.size }
    }

    /// No point of it moves faster, in metres a second.
    pub(crate) fn top_speed(&self) -> f64 {
        let arm = self.center.distance(self.pivot) + self.size.length() / 2.0;
        self.spin.length().to_radians() * arm + PI * self.travel.length() / self.period
    }

    pub(crate) fn is_valid(&self) -> bool {
        [self.center, self.size, self.pivot, self.spin, self.travel].into_iter().all(is_in_range)
            && self.size.min_element() >= 0.0
            && self.rotation.is_normalized()
            && (1.0 / LARGEST..=LARGEST).contains(&self.period)
    }
}

/// False for a NaN too.
pub(crate) fn is_in_range(vector: DVec3) -> bool {
    vector.abs().cmple(DVec3::splat(LARGEST)).all()
}
