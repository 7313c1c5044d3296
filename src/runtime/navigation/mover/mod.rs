//! Obstacles that move, and so are not baked: where each is at any time, and all that it ever covers.

mod sweep;
mod track;

use glam::{DQuat, DVec3};

use super::handling::{first_fault, is_in_range};
use crate::geometry::{Collider, Transform};
use crate::primitives::rotation_by;
pub(crate) use sweep::{Sweep, offset_to_box};
pub use track::Track;

/// An obstacle whose motion is known for all time. Fliers take it as a box.
///
/// It turns about its pivot, and the track carries both along. Movers with the same pivot, spin and
/// track move as one body, as the blades of a fan do.
///
/// ```
/// use voxwing_runtime::crowd::{Mover, Track};
/// use voxwing_runtime::geometry::{Collider, Shape, Transform};
///
/// let floor = Collider::new(Shape::Box { size: [3.0, 0.2, 3.0].into() }, Transform::IDENTITY);
/// let shaft = Track::new([[0.0, 0.0, 0.0], [0.0, 6.0, 0.0]], 2.0).waiting([1.0, 1.0]);
/// let lift = Mover::new("lift", &floor).along(shaft);
/// assert_eq!(lift.box_at(2.5).position.y, 3.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Mover {
    pub(crate) name: String,
    /// These three give its box at rest: unturned, and at the first point of its track.
    pub(crate) center: DVec3,
    pub(crate) size: DVec3,
    pub(crate) rotation: DQuat,
    pub(crate) pivot: DVec3,
    /// Degrees a second about the world's axes.
    pub(crate) spin: DVec3,
    pub(crate) track: Track,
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
            track: Track::new([DVec3::ZERO; 0], 1.0),
        }
    }

    /// Turns about a pivot, at so many degrees a second about the world's axes by the right-hand rule.
    pub fn spinning(self, pivot: impl Into<[f64; 3]>, spin: impl Into<[f64; 3]>) -> Self {
        Self { pivot: pivot.into().into(), spin: spin.into().into(), ..self }
    }

    /// Runs along a track, as a lift or a train does.
    pub fn along(self, track: Track) -> Self {
        Self { track, ..self }
    }

    /// The same under another name.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// What the designer calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Carries the unit cube about the origin onto its box, at a time in seconds.
    pub fn box_at(&self, time: f64) -> Transform {
        self.carry(self.box_at_rest(), time)
    }

    /// Where something that is fixed to it is at a time, given where that is at rest. This poses
    /// the model that a game draws for it.
    pub fn carry(&self, at_rest: Transform, time: f64) -> Transform {
        let turn = rotation_by(self.spin * time.to_radians());
        let position = self.pivot + turn * (at_rest.position - self.pivot);
        let position = position + self.track.shift_at(time);
        Transform { position, rotation: turn * at_rest.rotation, scale: at_rest.scale }
    }

    /// Its box unturned, and at the first point of its track.
    pub fn box_at_rest(&self) -> Transform {
        Transform { position: self.center, rotation: self.rotation, scale: self.size }
    }

    /// No point of it moves faster, in metres a second.
    pub(crate) fn top_speed(&self) -> f64 {
        let arm = self.center.distance(self.pivot) + self.size.length() / 2.0;
        let runs = if self.track.legs().is_empty() { 0.0 } else { self.track.speed };
        self.spin.length().to_radians() * arm + runs
    }

    /// Seconds in which it has both gone round its track and made a whole turn.
    pub(crate) fn cycle(&self) -> f64 {
        let turn = Some(360.0 / self.spin.length()).filter(|seconds| seconds.is_finite());
        self.track.period().max(turn.unwrap_or(0.0))
    }

    /// Says what it must have and has not, if a crowd would refuse it.
    pub fn check(&self) -> Result<(), &'static str> {
        let is_placed =
            [self.center, self.size, self.pivot, self.spin].into_iter().all(is_in_range);
        first_fault([
            (is_placed, "a place, a size, a pivot and a spin within 1e12 of 0"),
            (self.size.min_element() >= 0.0, "a size of 0 or more"),
            (self.rotation.is_normalized(), "a unit quaternion for its rotation"),
        ])?;
        self.track.check()
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.check().is_ok()
    }
}
