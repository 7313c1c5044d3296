//! A few boxes that together hold a shape. One box round a whole fan would leave no gap to fly
//! through, so each separate piece of a mesh gets its own, turned to fit.

use std::collections::{BTreeMap, HashMap};

use glam::{DMat3, DQuat, DVec3};
use voxwing_runtime::geometry::{Aabb, Shape, Transform, Triangle, TriangleMesh};

/// A shape with more pieces or triangles than these gets one box.
const MOST_PIECES: usize = 32;
const MOST_TRIANGLES: usize = 20_000;
/// A box is tried along the edges of this many of a piece's triangles, the largest.
const TRIALS: usize = 6;

/// Each carries the unit cube onto a box, in the shape's own space once that is scaled.
pub(super) fn round(shape: &Shape, scale: DVec3) -> Vec<Transform> {
    let bounds = shape.local_bounds();
    let (position, size) = (bounds.center() * scale, (bounds.size() * scale).abs());
    let whole = Transform { position, rotation: DQuat::IDENTITY, scale: size };
    let triangles: usize = shape.meshes().map(|(mesh, _)| mesh.indices().len()).sum();
    if !(1..=MOST_TRIANGLES).contains(&triangles) {
        return vec![whole];
    }
    let mut pieces = Vec::new();
    for (mesh, place) in shape.meshes() {
        let placed = |index: u32| {
            Triangle(mesh.triangle(index).0.map(|corner| place.transform_point3(corner) * scale))
        };
        let own = pieces_of(mesh).into_iter();
        pieces.extend(own.map(|piece| Vec::from_iter(piece.into_iter().map(placed))));
    }
    if pieces.len() > MOST_PIECES { vec![whole] } else { pieces.into_iter().map(fit).collect() }
}

/// The triangles that hang together. Closed pieces, such as a map's brushes, stay apart even where
/// they touch; any other mesh may have been split at its hard edges, and is joined by position.
fn pieces_of(mesh: &TriangleMesh) -> Vec<Vec<u32>> {
    let mut edges = HashMap::new();
    for [a, b, c] in mesh.indices() {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_insert(false) ^= true;
        }
    }
    let mut parents = Vec::from_iter(0..mesh.vertices().len());
    if edges.into_values().any(|is_open| is_open) {
        let mut first_at = HashMap::new();
        for (index, vertex) in mesh.vertices().iter().enumerate() {
            parents[index] = *first_at.entry(vertex.to_array().map(f64::to_bits)).or_insert(index);
        }
    }
    for corners in mesh.indices() {
        let [first, second, third] = corners.map(|corner| root(&mut parents, corner as usize));
        (parents[second], parents[third]) = (first, first);
    }
    let mut pieces: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
    for (index, corners) in (0..).zip(mesh.indices()) {
        pieces.entry(root(&mut parents, corners[0] as usize)).or_default().push(index);
    }
    pieces.into_values().collect()
}

/// Union-find, with path halving.
fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

/// Of the boxes tried, that with the least surface.
fn fit(mut piece: Vec<Triangle>) -> Transform {
    piece.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let frames = piece.iter().take(TRIALS).flat_map(|&Triangle([a, b, c])| {
        [b - a, c - b, a - c].map(|edge| {
            let (along, normal) = (edge.try_normalize()?, (b - a).cross(c - a).try_normalize()?);
            let axes = DMat3::from_cols(along, normal.cross(along), normal);
            Some(DQuat::from_mat3(&axes).normalize())
        })
    });
    let boxed = |rotation: DQuat| {
        let corners = piece.iter().flat_map(|triangle| triangle.0);
        let bounds = Aabb::from_points(corners.map(|corner| rotation.conjugate() * corner));
        Transform { position: rotation * bounds.center(), rotation, scale: bounds.size() }
    };
    let surface = |Transform { scale, .. }: &Transform| {
        scale.x * scale.y + scale.y * scale.z + scale.z * scale.x
    };
    let tighter = |best, other| if surface(&other) < 0.99 * surface(&best) { other } else { best };
    frames.flatten().map(boxed).fold(boxed(DQuat::IDENTITY), tighter)
}
