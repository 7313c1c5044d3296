//! A convex hull: triangles to draw and bake, and whole faces and true edges for SAT.

use std::collections::HashMap;

use glam::DVec3;

use super::quickhull::{self, Facet};
use super::{Aabb, GeometryError, Triangle, TriangleMesh, require_finite};

/// Triangles within this fraction of the hull's size from one plane make one face.
const COPLANAR: f64 = 1e-9;

/// The least convex solid around some points.
#[derive(Clone, Debug)]
pub struct ConvexHull {
    surface: TriangleMesh,
    pub(crate) faces: Vec<Face>,
    pub(crate) edges: Vec<Edge>,
}

/// A flat side of a hull, with any number of corners.
#[derive(Clone, Debug)]
pub(crate) struct Face {
    /// Outward and of unit length.
    pub normal: DVec3,
    /// Indices of the surface's vertices, in order round the face.
    pub corners: Vec<u32>,
}

/// Where two faces meet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub ends: [u32; 2],
    pub faces: [u32; 2],
}

impl ConvexHull {
    /// The hull of the points. Those inside it, and repeats, are dropped.
    ///
    /// # Errors
    /// If a point is not finite, or all lie in one plane.
    pub fn new(points: &[DVec3]) -> Result<Self, GeometryError> {
        require_finite(points)?;
        let mut facets = quickhull::facets(points).ok_or(GeometryError::Flat)?;
        let vertices = keep_used(points, &mut facets);
        let (faces, edges) = merge_coplanar(&vertices, &facets);
        let indices = facets.iter().map(|facet| facet.corners).collect();
        let surface = TriangleMesh::from_valid(vertices, indices);
        Ok(Self { surface, faces, edges })
    }

    /// The closed surface, with its fronts outward.
    pub fn surface(&self) -> &TriangleMesh {
        &self.surface
    }

    /// Whether the point is inside or on the surface.
    pub(crate) fn contains(&self, point: DVec3) -> bool {
        let tolerance = self.surface.bounds().size().max_element() * COPLANAR;
        self.planes().all(|(normal, offset)| normal.dot(point) <= offset + tolerance)
    }

    /// Each face's outward unit normal, and its distance from the origin along that normal.
    pub(crate) fn planes(&self) -> impl Iterator<Item = (DVec3, f64)> + '_ {
        self.faces.iter().map(|face| {
            let corner = self.surface.vertices()[face.corners[0] as usize];
            (face.normal, face.normal.dot(corner))
        })
    }
}

/// The points that the facets use, to which the facets are renumbered.
fn keep_used(points: &[DVec3], facets: &mut [Facet]) -> Vec<DVec3> {
    let mut used: Vec<u32> = facets.iter().flat_map(|facet| facet.corners).collect();
    used.sort_unstable();
    used.dedup();
    for corner in facets.iter_mut().flat_map(|facet| &mut facet.corners) {
        *corner = used.partition_point(|index| index < corner) as u32;
    }
    used.iter().map(|&index| points[index as usize]).collect()
}

/// Floods outward from each facet over the neighbours in its plane. Large facets go first, so that
/// slivers join a real face instead of making their own.
fn merge_coplanar(vertices: &[DVec3], facets: &[Facet]) -> (Vec<Face>, Vec<Edge>) {
    let tolerance = Aabb::from_points(vertices.iter().copied()).size().max_element() * COPLANAR;
    let triangle = |facet: usize| Triangle(facets[facet].corners.map(|i| vertices[i as usize]));
    let edges_of = |facet: usize| quickhull::edges(facets[facet].corners);
    let facet_of_edge: HashMap<_, _> =
        (0..facets.len()).flat_map(|facet| edges_of(facet).map(|edge| (edge, facet))).collect();
    let mut order: Vec<usize> = (0..facets.len()).collect();
    order.sort_by(|&a, &b| triangle(b).area().total_cmp(&triangle(a).area()));

    let mut face_of = vec![None; facets.len()];
    let (mut faces, mut edges) = (Vec::new(), Vec::new());
    for seed in order {
        if face_of[seed].is_some() {
            continue;
        }
        let (face, normal) = (faces.len() as u32, facets[seed].normal);
        let in_plane = |point: &DVec3| normal.dot(*point - triangle(seed).0[0]).abs() <= tolerance;
        let (mut pending, mut corners) = (vec![seed], Vec::new());
        face_of[seed] = Some(face);
        while let Some(facet) = pending.pop() {
            for (from, to) in edges_of(facet) {
                let neighbour = facet_of_edge[&(to, from)];
                match face_of[neighbour] {
                    Some(other) if other == face => continue,
                    Some(other) => edges.push(Edge { ends: [from, to], faces: [face, other] }),
                    None if triangle(neighbour).0.iter().all(in_plane) => {
                        face_of[neighbour] = Some(face);
                        pending.push(neighbour);
                        continue;
                    }
                    None => {}
                }
                corners.push(from);
            }
        }
        if corners.is_empty() {
            // The hull is thinner than the tolerance, and the flood went all round it.
            corners.extend(facets[seed].corners);
        }
        sort_round(&mut corners, vertices, normal);
        faces.push(Face { normal, corners });
    }
    (faces, edges)
}

/// Puts the corners of a convex face in anticlockwise order about its normal.
fn sort_round(corners: &mut [u32], vertices: &[DVec3], normal: DVec3) {
    let position = |corner: &u32| vertices[*corner as usize];
    let center = corners.iter().map(position).sum::<DVec3>() / corners.len() as f64;
    let across = normal.any_orthonormal_vector();
    let angle = |corner: &u32| {
        let offset = position(corner) - center;
        libm::atan2(offset.dot(normal.cross(across)), offset.dot(across))
    };
    corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
}
