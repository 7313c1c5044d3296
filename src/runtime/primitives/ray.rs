//! Rays, and what they hit.

use glam::{DAffine3, DVec3};

use super::Aabb;

/// A half-line. Distances along it count in lengths of `direction`: metres, if that is a unit vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where the ray starts.
    pub origin: DVec3,
    /// Where it points.
    pub direction: DVec3,
}

/// A place where a ray crosses a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// How far along the ray, in lengths of its direction.
    pub distance: f64,
    /// The point that was hit.
    pub point: DVec3,
    /// The unit normal of the surface's front, whichever side the ray came from.
    pub normal: DVec3,
    /// Whether the ray met the surface from behind, as it does on leaving a solid.
    pub back_face: bool,
    /// The triangle that was hit, on shapes that are tested triangle by triangle.
    pub triangle: Option<u32>,
}

impl Ray {
    /// The ray from `origin` along `direction`.
    pub const fn new(origin: DVec3, direction: DVec3) -> Self {
        Self { origin, direction }
    }

    /// The point at a distance along the ray.
    #[inline]
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The distance at which the ray enters a box (0 from inside), if that is within `max_distance`.
    #[inline]
    pub fn enters(&self, bounds: &Aabb, max_distance: f64) -> Option<f64> {
        let (mut entry, mut exit) = (0.0_f64, max_distance);
        for axis in 0..3 {
            let low = bounds.min[axis] - self.origin[axis];
            let high = bounds.max[axis] - self.origin[axis];
            let speed = self.direction[axis];
            if speed == 0.0 {
                // Dividing would give NaN for a ray that runs exactly along a face.
                if low > 0.0 || high < 0.0 {
                    return None;
                }
                continue;
            }
            let (near, far) = if speed > 0.0 { (low, high) } else { (high, low) };
            entry = entry.max(near / speed);
            exit = exit.min(far / speed);
        }
        // Rounding must not lose a ray that grazes an edge or crosses a flat box.
        (entry <= exit * (1.0 + 8.0 * f64::EPSILON)).then_some(entry)
    }

    /// The ray in another space. Distances keep their meaning, as the direction is scaled too.
    pub(crate) fn transformed(&self, transform: &DAffine3) -> Self {
        Self::new(
            transform.transform_point3(self.origin),
            transform.transform_vector3(self.direction),
        )
    }

    pub(crate) fn hit(&self, distance: f64, normal: DVec3, triangle: Option<u32>) -> RayHit {
        RayHit {
            distance,
            point: self.at(distance),
            normal: normal.normalize_or_zero(),
            back_face: normal.dot(self.direction) > 0.0,
            triangle,
        }
    }
}
