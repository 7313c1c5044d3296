//! One triangle: its size, its nearest point, and where a ray crosses it.

use glam::{DAffine3, DVec3};

use super::{Aabb, Ray, RayHit};

/// Three corners, anticlockwise when seen from the front. They may be in one line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle(pub [DVec3; 3]);

/// Where a ray crosses the plane of a triangle.
pub(crate) struct Crossing {
    pub distance: f64,
    /// The least barycentric coordinate: positive inside, 0 on an edge, negative outside.
    pub inset: f64,
}

impl Triangle {
    /// A ray this near to an edge, in barycentric coordinates, may be rounded to either side of it.
    pub(crate) const EDGE_WIDTH: f64 = 1e-9;

    /// The least box around the triangle.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let [a, b, c] = self.0;
        Aabb::new(a.min(b).min(c), a.max(b).max(c))
    }

    /// The area in square metres.
    pub fn area(&self) -> f64 {
        self.scaled_normal().length() * 0.5
    }

    /// The unit normal of the front, or zero if the triangle has no area.
    pub fn normal(&self) -> DVec3 {
        self.scaled_normal().normalize_or_zero()
    }

    /// The triangle with each corner transformed.
    #[inline]
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        let [a, b, c] = self.0;
        Self([
            transform.transform_point3(a),
            transform.transform_point3(b),
            transform.transform_point3(c),
        ])
    }

    /// The point of the triangle that is nearest to `point`.
    pub fn closest_point(&self, point: DVec3) -> DVec3 {
        let [a, b, c] = self.0;
        let edges = [(a, b), (b, c), (c, a)];
        let normal = self.scaled_normal();
        let squared = normal.length_squared();
        // The normal of a sliver is rounding noise, and its edges are all there is of it.
        let has_face = squared > 1e-22 * a.distance_squared(b) * a.distance_squared(c);
        let is_within =
            |&(from, to): &(DVec3, DVec3)| (to - from).cross(point - from).dot(normal) >= 0.0;
        if has_face && edges.iter().all(is_within) {
            return point - normal * (normal.dot(point - a) / squared);
        }
        let [first, second, third] = edges.map(|(from, to)| closest_on_segment(from, to, point));
        let nearer = |p: DVec3, q: DVec3| {
            if p.distance_squared(point) <= q.distance_squared(point) { p } else { q }
        };
        nearer(nearer(first, second), third)
    }

    /// The normal, twice as long as the area.
    #[inline]
    pub(crate) fn scaled_normal(&self) -> DVec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    /// The hit within `max_distance`, on either side. `index` is the triangle's number in its shape.
    pub(crate) fn raycast(&self, ray: &Ray, max_distance: f64, index: u32) -> Option<RayHit> {
        let Crossing { distance, inset } = self.crossing(ray)?;
        (inset >= -Self::EDGE_WIDTH && (0.0..=max_distance).contains(&distance))
            .then(|| ray.hit(distance, self.scaled_normal(), Some(index)))
    }

    /// Solves `origin + distance * direction = a + u * (b - a) + v * (c - a)` by Cramer's rule.
    pub(crate) fn crossing(&self, ray: &Ray) -> Option<Crossing> {
        let [a, b, c] = self.0;
        let normal = self.scaled_normal();
        let determinant = -normal.dot(ray.direction);
        if determinant == 0.0 {
            return None;
        }
        let offset = ray.origin - a;
        let moment = offset.cross(ray.direction);
        let u = (c - a).dot(moment) / determinant;
        let v = -(b - a).dot(moment) / determinant;
        Some(Crossing {
            distance: offset.dot(normal) / determinant,
            inset: u.min(v).min(1.0 - u - v),
        })
    }
}

fn closest_on_segment(from: DVec3, to: DVec3, point: DVec3) -> DVec3 {
    let along = to - from;
    let squared = along.length_squared();
    if squared == 0.0 {
        return from;
    }
    from + along * ((point - from).dot(along) / squared).clamp(0.0, 1.0)
}
