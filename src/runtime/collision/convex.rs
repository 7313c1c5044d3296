//! Convex shapes in the form that the narrow phase works on.

use glam::{DAffine3, DVec3};

use super::sat::{Axis, Interval, Polytope, Source};
use super::{Contact, TOUCH, gjk};
use crate::geometry::{Aabb, ConvexHull, Transform, Triangle};

/// SAT tries every pair of edges. Past this many on one hull, the search of GJK is far quicker.
const MANY_EDGES: usize = 400;

/// A convex solid or a triangle, already placed.
pub(super) enum Convex {
    /// Flat faces, and few enough of them for SAT.
    Polytope(Polytope),
    /// The hull of these vertices.
    Cloud(Vec<DVec3>),
    /// All points within `radius` of a segment: a sphere or a capsule.
    Round { ends: [DVec3; 2], radius: f64 },
    /// A sphere or a capsule that is scaled unevenly.
    Stretched { affine: DAffine3, half_length: f64, radius: f64 },
}

impl Convex {
    pub fn hull(hull: &ConvexHull, transform: &Transform) -> Self {
        if hull.edges.len() <= MANY_EDGES {
            return Self::Polytope(Polytope::hull(hull, transform));
        }
        let (affine, vertices) = (transform.affine(), hull.surface().vertices());
        Self::Cloud(vertices.iter().map(|vertex| affine.transform_point3(*vertex)).collect())
    }

    pub fn capsule(radius: f64, half_length: f64, transform: &Transform) -> Self {
        let (affine, scale) = (transform.affine(), transform.scale.abs());
        if scale.min_element() < scale.max_element() {
            return Self::Stretched { affine, half_length, radius };
        }
        let ends = [-half_length, half_length].map(|y| affine.transform_point3(DVec3::Y * y));
        Self::Round { ends, radius: radius * scale.x }
    }

    pub fn triangle(triangle: Triangle) -> Self {
        Self::Polytope(Polytope::triangle(triangle))
    }

    /// The shape is its *core*, grown by this much. Searching between cores and adding the radii
    /// afterwards is exact, where searching a curved surface only comes close.
    pub fn radius(&self) -> f64 {
        match self {
            Self::Round { radius, .. } => *radius,
            _ => 0.0,
        }
    }

    /// The point of the core that is farthest in a direction.
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let farthest = |points: &[DVec3]| {
            let by_reach = |a: &DVec3, b: &DVec3| a.dot(direction).total_cmp(&b.dot(direction));
            points.iter().copied().max_by(by_reach).unwrap_or_default()
        };
        match self {
            Self::Polytope(polytope) => farthest(polytope.vertices()),
            Self::Cloud(vertices) => farthest(vertices),
            Self::Round { ends, .. } => farthest(ends),
            Self::Stretched { affine, half_length, radius } => {
                let local = affine.matrix3.transpose() * direction;
                let cap = DVec3::Y * half_length.copysign(local.y);
                affine.transform_point3(cap + local.normalize_or_zero() * *radius)
            }
        }
    }

    /// The shape's shadow on a unit direction.
    pub fn project(&self, direction: DVec3) -> Interval {
        Interval {
            min: self.support(-direction).dot(direction) - self.radius(),
            max: self.support(direction).dot(direction) + self.radius(),
        }
    }

    pub fn bounds(&self) -> Aabb {
        let [x, y, z] = DVec3::AXES.map(|axis| self.project(axis));
        Aabb::new(DVec3::new(x.min, y.min, z.min), DVec3::new(x.max, y.max, z.max))
    }

    pub fn contact(&self, other: &Self) -> Option<Contact> {
        if let (Self::Polytope(a), Self::Polytope(b)) = (self, other) {
            return a.contact(b);
        }
        let found = gjk::approach(self, other, TOUCH).filter(|found| found.overlap >= -TOUCH)?;
        let mut points = vec![found.point];
        // A capsule that lies along a surface rests on both of its ends.
        let ends = (self.end_balls().map(|ball| gjk::approach(&ball, other, TOUCH)))
            .chain(other.end_balls().map(|ball| gjk::approach(self, &ball, TOUCH)));
        for end in ends.flatten() {
            let is_new = points.iter().all(|point| point.distance(end.point) > 1e-6);
            if is_new && end.overlap >= -TOUCH && end.normal.dot(found.normal) > 1.0 - 1e-9 {
                points.push(end.point);
            }
        }
        Some(Contact::new(found.normal, found.overlap, points))
    }

    fn end_balls(&self) -> impl Iterator<Item = Self> {
        let balls = match *self {
            Self::Round { ends, radius } if ends[0] != ends[1] => {
                Some(ends.map(|end| Self::Round { ends: [end; 2], radius }))
            }
            _ => None,
        };
        balls.into_iter().flatten()
    }

    pub fn axes(&self, other: &Self) -> Vec<Axis> {
        if let (Self::Polytope(a), Self::Polytope(b)) = (self, other) {
            return a.axes(b).collect();
        }
        Vec::from_iter(gjk::approach(self, other, f64::INFINITY).map(|found| Axis {
            source: Source::Search,
            direction: found.normal,
            a: self.project(found.normal),
            b: other.project(found.normal),
        }))
    }
}
