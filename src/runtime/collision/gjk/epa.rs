//! The expanding polytope algorithm: the nearest way out of a set that holds the origin.
//!
//! A polytope inside the set is pushed outward, always at its face nearest to the origin, until
//! that face is part of the set's own surface.

use glam::DVec3;

use super::simplex::{Simplex, Vertex};
use super::{Difference, PRECISION};

/// Only curved shapes use them all. The answer then is a true way out, slightly longer than the best.
const MAX_STEPS: usize = 160;
/// A step adds two faces. On a needle, rounding can tear the polytope, and then they multiply.
const MAX_FACES: usize = 4 * MAX_STEPS;

struct Face {
    corners: [usize; 3],
    normal: DVec3,
    distance: f64,
}

/// The unit direction of the nearest way out, and the point of the surface there.
pub(super) fn way_out(set: &Difference<'_>, mut simplex: Simplex, size: f64) -> (DVec3, Vertex) {
    let tolerance = size.max(1e-3) * PRECISION;
    if let Err(normal) = inflate(set, &mut simplex, tolerance) {
        return (normal, simplex.reduce());
    }
    let mut vertices = simplex.vertices().to_vec();
    let [a, b, c, d] = [0, 1, 2, 3].map(|index| vertices[index].point);
    if (b - a).cross(c - a).dot(d - a) > 0.0 {
        vertices.swap(1, 2);
    }
    let sides = [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]];
    let mut faces = Vec::from(sides.map(|corners| Face::new(corners, &vertices)));

    let mut best = (DVec3::Y, f64::INFINITY);
    for _ in 0..MAX_STEPS {
        let Some(nearest) = faces.iter().min_by(|a, b| a.distance.total_cmp(&b.distance)) else {
            break;
        };
        let vertex = set.support(nearest.normal);
        let reach = vertex.point.dot(nearest.normal);
        if reach < best.1 {
            best = (nearest.normal, reach);
        }
        if best.1 - nearest.distance <= tolerance || faces.len() > MAX_FACES {
            break;
        }
        vertices.push(vertex);
        expand(&mut faces, &vertices, tolerance * 0.5);
    }

    let exit = best.0 * best.1;
    let nearest_to_exit = |face: &Face| {
        let shifted =
            |index: usize| Vertex { point: vertices[index].point - exit, ..vertices[index] };
        Simplex::triangle(face.corners.map(shifted)).reduce()
    };
    let by_distance = |a: &Vertex, b: &Vertex| a.point.length().total_cmp(&b.point.length());
    let found = faces.iter().map(nearest_to_exit).min_by(by_distance).unwrap_or_default();
    (best.0, Vertex { point: found.point + exit, ..found })
}

/// Grows a simplex through the origin into a tetrahedron. If the set has no depth in some
/// direction, the origin is on its surface, and that direction is the way out.
fn inflate(set: &Difference<'_>, simplex: &mut Simplex, tolerance: f64) -> Result<(), DVec3> {
    loop {
        let direction = match simplex.vertices() {
            [_] => DVec3::Y,
            [a, b] => (b.point - a.point).normalize_or(DVec3::X).any_orthonormal_vector(),
            [a, b, c] => (b.point - a.point).cross(c.point - a.point).normalize_or(DVec3::Y),
            _ => return Ok(()),
        };
        let vertex = set.support(direction);
        let depth = (vertex.point - simplex.vertices()[0].point).dot(direction);
        if depth <= tolerance || !simplex.add(vertex) {
            return Err(direction);
        }
    }
}

/// Replaces the faces that the last vertex can see by a fan from their rim to that vertex.
fn expand(faces: &mut Vec<Face>, vertices: &[Vertex], tolerance: f64) {
    let apex = vertices.len() - 1;
    let is_seen =
        |face: &mut Face| face.normal.dot(vertices[apex].point) > face.distance + tolerance;
    let mut rim: Vec<[usize; 2]> = Vec::new();
    for Face { corners: [a, b, c], .. } in faces.extract_if(.., is_seen) {
        for [from, to] in [[a, b], [b, c], [c, a]] {
            match rim.iter().position(|&edge| edge == [to, from]) {
                Some(shared) => _ = rim.swap_remove(shared),
                None => rim.push([from, to]),
            }
        }
    }
    faces.extend(rim.into_iter().map(|[from, to]| Face::new([from, to, apex], vertices)));
}

impl Face {
    fn new(corners: [usize; 3], vertices: &[Vertex]) -> Self {
        let [a, b, c] = corners.map(|index| vertices[index].point);
        match (b - a).cross(c - a).try_normalize() {
            Some(normal) => Self { corners, normal, distance: normal.dot(a) },
            None => Self { corners, normal: DVec3::Y, distance: f64::INFINITY },
        }
    }
}
