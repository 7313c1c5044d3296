//! From a brush's planes to its surface.
//!
//! Each face starts as a huge square in its plane, and every other plane cuts away what lies in
//! front of it. What is left is that face's polygon.

use std::collections::HashMap;

use glam::DVec3;

use super::syntax::Face;

/// Half the side of the starting square, in map units: far beyond any engine's world.
const REACH: f64 = 4_194_304.0;
/// A point this near to a plane is on it, in map units.
const ON_PLANE: f64 = 1e-4;
/// Corners are rounded to this, in map units, so that faces which share one agree on it exactly.
const GRID: f64 = 1.0 / 1024.0;

#[derive(Clone, Copy)]
struct Plane {
    /// Of unit length, pointing out of the brush.
    normal: DVec3,
    distance: f64,
}

impl Plane {
    fn of(face: &Face) -> Option<Self> {
        let [a, b, c] = face.points;
        let normal = (c - a).cross(b - a).try_normalize()?;
        Some(Self { normal, distance: normal.dot(a) })
    }

    fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    /// Anticlockwise, seen from outside.
    fn huge_square(&self) -> Vec<DVec3> {
        let u = self.normal.any_orthonormal_vector() * REACH;
        let v = self.normal.cross(u);
        [u + v, v - u, -u - v, u - v].map(|corner| self.normal * self.distance + corner).into()
    }

    /// The part of a convex polygon behind this plane.
    fn cut(&self, polygon: Vec<DVec3>) -> Vec<DVec3> {
        if polygon.iter().all(|&corner| self.height(corner) <= ON_PLANE) {
            return polygon;
        }
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (self.height(from), self.height(to));
            if start <= ON_PLANE {
                kept.push(from);
            }
            if start.min(end) < -ON_PLANE && start.max(end) > ON_PLANE {
                kept.push(from.lerp(to, start / (start - end)));
            }
        }
        kept
    }
}

/// The vertices and outward triangles of a brush, or `None` if its planes leave a side open.
/// Planes that enclose nothing give no triangles.
pub fn surface(faces: &[Face]) -> Option<(Vec<DVec3>, Vec<[u32; 3]>)> {
    let planes = distinct_planes(faces);
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    let mut index_at = HashMap::new();
    for plane in &planes {
        let polygon = planes.iter().fold(plane.huge_square(), |polygon, other| other.cut(polygon));
        if polygon.iter().any(|corner| corner.length() > REACH / 2.0) {
            return None;
        }
        let weld = |corner: &DVec3| {
            let rounded = (*corner / GRID).round() * GRID + 0.0;
            *index_at.entry(rounded.to_array().map(f64::to_bits)).or_insert_with(|| {
                vertices.push(rounded);
                vertices.len() as u32 - 1
            })
        };
        let corners: Vec<u32> = polygon.iter().map(weld).collect();
        let fan = (2..corners.len()).map(|i| [corners[0], corners[i - 1], corners[i]]);
        triangles.extend(fan.filter(|[a, b, c]| a != b && b != c && c != a));
    }
    Some((vertices, triangles))
}

/// Old editors leave faces that repeat a plane or have no plane; compilers skip those too.
fn distinct_planes(faces: &[Face]) -> Vec<Plane> {
    let mut planes: Vec<Plane> = Vec::new();
    for plane in faces.iter().filter_map(Plane::of) {
        let is_same = |other: &Plane| {
            other.normal.abs_diff_eq(plane.normal, 1e-9)
                && (other.distance - plane.distance).abs() <= ON_PLANE
        };
        if !planes.iter().any(is_same) {
            planes.push(plane);
        }
    }
    planes
}
