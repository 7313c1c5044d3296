//! Trims the corners of a thickened triangle.
//!
//! A voxel within `reach` of a triangle has its centre within `reach` plus half its diagonal. The
//! points that near are those over the face and those in a capsule around each edge, and a row
//! crosses a capsule between the roots of a quadratic.

use glam::DVec3;

use crate::geometry::Triangle;
use crate::svo::{Band, Interval};

/// Half a voxel's diagonal, and a little more to cover the cases left out below.
pub(super) const HALF_DIAGONAL: f64 = 0.875;

/// A triangle thinner than this, in voxels, is covered by its edges.
pub(super) const SLIVER: f64 = 1e-3;

struct Edge {
    start: DVec3,
    direction: DVec3,
    /// Where a point is beside the edge, and not past either end.
    beside: Band,
    /// The squared sine of the angle to a row.
    slant: f64,
}

/// The centres of the voxels that may be within reach of a triangle.
pub(super) struct Rounded {
    radius_squared: f64,
    edges: [Edge; 3],
    over_face: Option<[Band; 3]>,
}

impl Rounded {
    pub fn new(triangle: &Triangle, reach: f64) -> Self {
        let corners = triangle.0;
        let sides = [0, 1, 2]
            .map(|first| (corners[first], corners[(first + 1) % 3], corners[(first + 2) % 3]));
        let between = |axis: DVec3, a: DVec3, b: DVec3| {
            Band::new(axis, Interval { low: axis.dot(a), high: axis.dot(b) })
        };
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let longest = sides.iter().map(|&(start, end, _)| start.distance(end)).fold(0.0, f64::max);
        Self {
            radius_squared: (reach + HALF_DIAGONAL).powi(2),
            edges: sides.map(|(start, end, _)| {
                let direction = (end - start).normalize_or_zero();
                let slant = direction.y * direction.y + direction.z * direction.z;
                Edge { start, direction, beside: between(direction, start, end), slant }
            }),
            over_face: (normal.length() > SLIVER * longest).then(|| {
                sides.map(|(start, end, opposite)| {
                    between(normal.cross(end - start).normalize_or_zero(), start, opposite)
                })
            }),
        }
    }

    /// The part of the row through `(0, y, z)` that is near enough. `near_plane` is a part of it
    /// that is known to be near enough to the triangle's plane, and outside which nothing matters.
    #[inline]
    pub fn on_row(&self, near_plane: Interval, y: f64, z: f64) -> Interval {
        let mut reached = Interval::EMPTY;
        if let Some(sides) = &self.over_face {
            reached = reached
                .hull(sides.iter().fold(near_plane, |part, side| part.and(side.on_row(y, z))));
            if reached == near_plane {
                return reached;
            }
        }
        for edge in &self.edges {
            let (dy, dz) = (y - edge.start.y, z - edge.start.z);
            // The row's distance from the edge's line, times the sine between them.
            let miss = dy * edge.direction.z - dz * edge.direction.y;
            let cylinder = edge.slant * self.radius_squared - miss * miss;
            // An edge along the rows is covered by the hull of the balls at its ends.
            if cylinder > 0.0 && edge.slant > 1e-16 {
                let nearest = edge.direction.x * (dy * edge.direction.y + dz * edge.direction.z);
                let crossing = Interval::around(
                    edge.start.x + nearest / edge.slant,
                    cylinder.sqrt() / edge.slant,
                );
                reached = reached.hull(crossing.and(edge.beside.on_row(y, z)));
            }
            let ball = self.radius_squared - dy * dy - dz * dz;
            if ball > 0.0 {
                reached = reached.hull(Interval::around(edge.start.x, ball.sqrt()));
            }
        }
        reached
    }
}
