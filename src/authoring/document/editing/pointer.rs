//! From a ray under the pointer to a point in the level, and from there to a round number.

use glam::DVec3;
use voxwing_runtime::geometry::Ray;

use super::{Freedom, Magnet};
use crate::document::Document;

/// The steps that drags keep to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    pub metres: f64,
    pub degrees: f64,
    pub factor: f64,
    /// How near, in metres, the faces of other objects attract.
    pub reach: f64,
}

impl Snap {
    pub fn grid(metres: f64, degrees: f64) -> Self {
        Self { metres, degrees, factor: 0.25, reach: 0.0 }
    }

    /// Steps too fine to see when a pixel covers `metres_per_pixel`. They only keep the digits
    /// that the mouse cannot mean out of the file.
    pub fn free(metres_per_pixel: f64) -> Self {
        let metres = 10f64.powf(metres_per_pixel.max(1e-6).log10().floor());
        Self { metres, degrees: 0.1, factor: 0.01, reach: 0.0 }
    }

    pub fn length(&self, metres: f64) -> f64 {
        round_to(metres, self.metres)
    }

    pub fn point(&self, point: DVec3) -> DVec3 {
        point.map(|metres| self.length(metres))
    }
}

pub(super) fn round_to(value: f64, step: f64) -> f64 {
    tidy((value / step).round() * step)
}

/// Clears away rounding error, so that 0.1 + 0.2 is saved as 0.3, and -0 as 0.
pub fn tidy(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// The world axis, of either sign, that lies closest to `direction`.
pub fn nearest_axis(direction: DVec3) -> DVec3 {
    let axis = direction.abs().max_position();
    DVec3::AXES[axis] * direction[axis].signum()
}

/// A place on something that the pointer is over. The normal faces the viewer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub point: DVec3,
    pub normal: DVec3,
}

impl Surface {
    /// Where a thing placed here should go: on the grid along the surface, yet still on it.
    pub fn snapped(&self, snap: &Snap) -> DVec3 {
        let axis = self.normal.abs().max_position();
        let mut point = snap.point(self.point);
        point[axis] -= (point - self.point).dot(self.normal) / self.normal[axis];
        point.map(tidy)
    }

    /// As [`Self::snapped`], unless an edge or a corner is within reach.
    pub fn caught(&self, document: &Document, snap: &Snap) -> DVec3 {
        let magnet = Magnet { includes_selection: true, ..Magnet::new(document, snap.reach) };
        magnet.pull_point(self.point, self.snapped(snap), Freedom::across(self.normal)).map(tidy)
    }
}

/// What a dragged point is confined to. Directions and normals are unit vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guide {
    Line { origin: DVec3, direction: DVec3 },
    Plane { origin: DVec3, normal: DVec3 },
}

impl Guide {
    /// The point of the guide that `ray` points at. `None` near or beyond the horizon, where the
    /// least movement of the mouse would fling the point away.
    pub fn point_at(&self, ray: &Ray) -> Option<DVec3> {
        const GRAZING: f64 = 0.01;
        let ahead = ray.direction.normalize();
        let meet = |origin: DVec3, normal: DVec3| {
            let slope = normal.dot(ahead);
            let distance = normal.dot(origin - ray.origin) / slope;
            (slope.abs() > GRAZING && distance > 0.0).then(|| ray.origin + ahead * distance)
        };
        match *self {
            Self::Plane { origin, normal } => meet(origin, normal),
            Self::Line { origin, direction } => {
                // Of the planes through the line, take the one that most nearly faces the ray.
                let normal = ahead.reject_from_normalized(direction).try_normalize()?;
                Some(origin + (meet(origin, normal)? - origin).project_onto_normalized(direction))
            }
        }
    }
}
