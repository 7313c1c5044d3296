//! Keeping a cut mesh watertight.
//!
//! ```text
//!   a-------m-------b     The upper triangle was split at m. Left as it is, the lower one would
//!    \      :      /      meet it in a T-junction: a crack, through which the mesh has no inside.
//!       \   :   /         So every split is noted, and each polygon gets the points on its edges
//!           c             before it becomes triangles.
//! ```

use std::collections::HashMap;

use glam::DVec3;
use voxwing_runtime::geometry::{Aabb, Triangle, TriangleMesh};

pub(super) type Edge = [DVec3; 2];
/// Convex, with its corners in order. Several may lie in one line.
pub(super) type Polygon = Vec<DVec3>;
/// A point by its bits. Points in one place are one vertex, whatever their indices were.
pub(super) type Key = [u64; 3];

pub(super) fn key(point: DVec3) -> Key {
    // Adding zero gives -0 the bits of 0.
    (point + 0.0).to_array().map(f64::to_bits)
}

/// An edge in the one direction by which it is known, and whether that reversed it.
pub(super) fn ordered([from, to]: Edge) -> (Edge, bool) {
    if key(from) <= key(to) { ([from, to], false) } else { ([to, from], true) }
}

pub(super) fn edges_of(polygon: &[DVec3]) -> impl Iterator<Item = Edge> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

pub(super) struct Seams {
    /// The points between the ends of each [`ordered`] edge.
    splits: HashMap<[Key; 2], Vec<DVec3>>,
    bounds: Aabb,
}

impl Default for Seams {
    fn default() -> Self {
        Self { splits: HashMap::new(), bounds: Aabb::EMPTY }
    }
}

impl Seams {
    /// An edge is split by at most six planes and two caps. Only one that is as short as a rounding
    /// error could seem to be split for ever.
    const DEEPEST: u32 = 12;

    /// Notes points on an edge, in order from its start.
    pub fn split(&mut self, edge: Edge, points: impl IntoIterator<Item = DVec3>) {
        let mut points: Vec<_> = points.into_iter().filter(|it| !edge.contains(it)).collect();
        let (edge, is_reversed) = ordered(edge);
        if is_reversed {
            points.reverse();
        }
        if !points.is_empty() {
            self.bounds = self.bounds.union(&Aabb::from_points(points.iter().copied()));
            self.splits.entry(edge.map(key)).or_insert(points);
        }
    }

    /// The edge's start and every point on it, without its end.
    pub fn points_along(&self, edge: Edge) -> Vec<DVec3> {
        let mut points = Vec::new();
        self.follow(edge, 0, &mut points);
        points
    }

    fn follow(&self, edge: Edge, depth: u32, points: &mut Vec<DVec3>) {
        let (known, is_reversed) = ordered(edge);
        let Some(between) = self.splits.get(&known.map(key)).filter(|_| depth < Self::DEEPEST)
        else {
            return points.push(edge[0]);
        };
        let mut chain = [&known[..1], between, &known[1..]].concat();
        if is_reversed {
            chain.reverse();
        }
        chain.array_windows().for_each(|&part| self.follow(part, depth + 1, points));
    }
}

/// The cut mesh: the old vertices, and after them those of the new polygons.
pub(super) struct Builder<'a> {
    seams: &'a Seams,
    vertices: Vec<DVec3>,
    indices: Vec<[u32; 3]>,
    added: HashMap<Key, u32>,
}

impl<'a> Builder<'a> {
    pub fn new(vertices: &[DVec3], seams: &'a Seams) -> Self {
        Self { seams, vertices: vertices.to_vec(), indices: Vec::new(), added: HashMap::new() }
    }

    /// Adds a triangle of the old mesh. Only one beside the cut can have a split edge.
    pub fn keep(&mut self, corners: [u32; 3]) {
        let triangle = Triangle(corners.map(|index| self.vertices[index as usize]));
        let is_split = |edge: Edge| self.seams.splits.contains_key(&ordered(edge).0.map(key));
        if triangle.bounds().overlaps(&self.seams.bounds) && edges_of(&triangle.0).any(is_split) {
            self.add(&triangle.0);
        } else {
            self.indices.push(corners);
        }
    }

    pub fn add(&mut self, polygon: &[DVec3]) {
        let edges = edges_of(polygon).filter(|[from, to]| from != to);
        let ring: Polygon = edges.flat_map(|edge| self.seams.points_along(edge)).collect();
        if ring.len() < 3 {
            return;
        }
        // A fan from a corner would have triangles with no area along a straight run of points.
        let is_straight = |(a, b): (Edge, Edge)| {
            let (a, b) = (a[1] - a[0], b[1] - b[0]);
            a.cross(b).length() <= 1e-7 * a.length() * b.length()
        };
        let following = edges_of(&ring).skip(1).chain(edges_of(&ring));
        let hub = match ring.len() > 3 && edges_of(&ring).zip(following).any(is_straight) {
            true => ring.iter().sum::<DVec3>() / ring.len() as f64,
            false => ring[0],
        };
        for [from, to] in edges_of(&ring).filter(|edge| !edge.contains(&hub)) {
            let corners = [hub, from, to].map(|point| self.index_of(point));
            self.indices.push(corners);
        }
    }

    fn index_of(&mut self, point: DVec3) -> u32 {
        *self.added.entry(key(point)).or_insert_with(|| {
            self.vertices.push(point);
            self.vertices.len() as u32 - 1
        })
    }

    /// `None` if the numbers overflowed.
    pub fn finish(self) -> Option<TriangleMesh> {
        TriangleMesh::new(self.vertices, self.indices).ok()
    }
}
