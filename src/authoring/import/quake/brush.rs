//! From a brush's planes to a convex solid.
//!
//! Each face starts as a huge square in its plane, and the other planes cut away what lies in
//! front of them. The corners that are left are only nearly shared between faces, and off the grid
//! no tolerance welds them rightly every time. So the faces are thrown away, and the solid is the
//! convex hull of the corners, which is closed whatever they are.

use glam::DVec3;
use voxwing_runtime::geometry::{Aabb, ConvexHull};

use super::syntax::Face;

/// Half the side of the starting square, in map units: far beyond any engine's world.
const REACH: f64 = 4_194_304.0;
/// Planes cut this far outside themselves, in map units, so none cuts its own face or its twin's.
const SLACK: f64 = 1e-6;
/// Corners are rounded to this, in map units, which removes the slack and most repeats.
const GRID: f64 = 1.0 / 1024.0;

/// What a brush's planes enclose.
pub enum Enclosed {
    Solid(ConvexHull),
    /// They leave a side open. The solid is the part within the box round the planes' own points.
    Unbounded(Option<ConvexHull>),
    Nothing,
}

pub fn enclosed_by(faces: &[Face]) -> Enclosed {
    // Old editors leave faces whose points are in one line; compilers skip those too.
    let mut planes: Vec<Plane> = faces.iter().filter_map(Plane::of).collect();
    let found = corners(&planes);
    if found.iter().all(|corner| corner.length() < REACH / 2.0) {
        return ConvexHull::new(&found).map_or(Enclosed::Nothing, Enclosed::Solid);
    }
    let Aabb { min, max } = Aabb::from_points(faces.iter().flat_map(|face| face.points));
    planes.extend(
        DVec3::AXES.iter().flat_map(|&axis| [Plane::new(axis, max), Plane::new(-axis, min)]),
    );
    Enclosed::Unbounded(ConvexHull::new(&corners(&planes)).ok())
}

fn corners(planes: &[Plane]) -> Vec<DVec3> {
    let face = |plane: &Plane| planes.iter().fold(plane.huge_square(), |left, it| it.cut(left));
    planes.iter().flat_map(face).map(|corner| (corner / GRID).round() * GRID + 0.0).collect()
}

#[derive(Clone, Copy)]
struct Plane {
    /// Of unit length, pointing out of the brush.
    normal: DVec3,
    distance: f64,
}

impl Plane {
    fn new(normal: DVec3, point: DVec3) -> Self {
        Self { normal, distance: normal.dot(point) }
    }

    fn of(face: &Face) -> Option<Self> {
        let [a, b, c] = face.points;
        Some(Self::new((c - a).cross(b - a).try_normalize()?, a))
    }

    fn huge_square(&self) -> Vec<DVec3> {
        let u = self.normal.any_orthonormal_vector() * REACH;
        let v = self.normal.cross(u);
        [u + v, v - u, -u - v, u - v].map(|corner| self.normal * self.distance + corner).into()
    }

    /// The part of a convex polygon behind this plane (Sutherland and Hodgman's clipping).
    fn cut(&self, polygon: Vec<DVec3>) -> Vec<DVec3> {
        let height = |point: DVec3| self.normal.dot(point) - self.distance - SLACK;
        // A repeated plane would otherwise cut its first edge again, wherever rounding said.
        if polygon.iter().all(|&corner| height(corner) <= SLACK) {
            return polygon;
        }
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (height(from), height(to));
            if start <= 0.0 {
                kept.push(from);
            }
            if (start <= 0.0) != (end <= 0.0) {
                kept.push(from.lerp(to, start / (start - end)));
            }
        }
        kept
    }
}
