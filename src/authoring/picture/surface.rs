//! A shape's triangles in the form that a graphics card takes, with its creases marked.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec3};
use voxwing_runtime::geometry::{Shape, Triangle, TriangleMesh};

/// Faces whose normals differ by more than about 25 degrees meet in a crease.
const CREASE_COSINE: f64 = 0.9;
/// Past this, finding creases would hold the window up, and they would be too small to see.
const MOST_TRIANGLES_WITH_CREASES: usize = 300_000;
const NO_CREASES: u8 = 0b0111;
const SMOOTH: u8 = 0b1111;
const GROUND: u8 = 0b1_1111;

/// Three vertices to a triangle, none shared.
#[derive(Debug, Default)]
pub struct Surface {
    /// The point of the shape from which `positions` are measured, so that they stay small.
    pub origin: DVec3,
    pub positions: Vec<[f32; 3]>,
    /// The normal, then a whole number: bit `i` is set unless the edge opposite corner `i` is a
    /// crease, bit 3 is set on a curved surface, and bit 4 on terrain.
    pub normals: Vec<[f32; 4]>,
}

impl Surface {
    pub fn of(shape: &Shape) -> Self {
        let mesh = shape.surface();
        let mut surface = Self { origin: mesh.bounds().center(), ..Self::default() };
        if let Shape::Sphere { radius } | Shape::Capsule { radius, .. } = shape {
            let reach = (shape.local_bounds().max.y - radius).max(0.0);
            for point in mesh.triangles().flat_map(|triangle| triangle.0) {
                surface.push(point, point - DVec3::Y * point.y.clamp(-reach, reach), SMOOTH);
            }
        } else {
            let normals: Vec<DVec3> = mesh.triangles().map(normal_of).collect();
            let flat_edges = flat_edges(&mesh, &normals);
            for ((triangle, normal), edges) in mesh.triangles().zip(normals).zip(flat_edges) {
                triangle.0.into_iter().for_each(|point| surface.push(point, normal, edges));
            }
        }
        surface
    }

    /// For a stand-in, whose edges are not the mesh's.
    pub(super) fn without_creases(mut self) -> Self {
        self.normals.iter_mut().for_each(|normal| normal[3] = NO_CREASES.into());
        self
    }

    pub(super) fn push_ground(&mut self, point: DVec3, normal: DVec3) {
        self.push(point, normal, GROUND);
    }

    fn push(&mut self, point: DVec3, normal: DVec3, edges: u8) {
        self.positions.push((point - self.origin).as_vec3().to_array());
        self.normals.push(normal.normalize_or(DVec3::Y).as_vec3().extend(edges.into()).to_array());
    }

    /// Adds another surface, its shape placed by `transform`.
    pub(super) fn append(&mut self, other: &Self, transform: &DAffine3) {
        let normal_matrix = transform.matrix3.inverse().transpose();
        for (position, &[x, y, z, edges]) in other.positions.iter().zip(&other.normals) {
            let point = transform.transform_point3(other.origin + Vec3::from(*position).as_dvec3());
            self.push(point, normal_matrix * Vec3::new(x, y, z).as_dvec3(), edges as u8);
        }
    }
}

/// Zero for a sliver, whose own normal is rounding noise.
fn normal_of(triangle: Triangle) -> DVec3 {
    let is_sliver = triangle.area() <= 1e-9 * triangle.bounds().size().length_squared();
    if is_sliver { DVec3::ZERO } else { triangle.normal() }
}

/// For each triangle, a bit for each edge that it shares with a triangle in nearly its own plane.
fn flat_edges(mesh: &TriangleMesh, normals: &[DVec3]) -> Vec<u8> {
    if normals.len() > MOST_TRIANGLES_WITH_CREASES {
        return vec![NO_CREASES; normals.len()];
    }
    // Files repeat a vertex wherever a texture has a seam, so join them by position first.
    let mut first_at = HashMap::with_capacity(mesh.vertices().len());
    let mut weld = |(index, point): (u32, &DVec3)| {
        *first_at.entry((*point + 0.0).to_array().map(f64::to_bits)).or_insert(index)
    };
    let welded: Vec<u32> = (0..).zip(mesh.vertices()).map(&mut weld).collect();

    let mut edges = Vec::with_capacity(normals.len() * 3);
    for (triangle, corners) in mesh.indices().iter().enumerate() {
        for opposite in 0..3 {
            let [a, b] =
                [1, 2].map(|step| u64::from(welded[corners[(opposite + step) % 3] as usize]));
            edges.push((a.min(b) << 32 | a.max(b), triangle, opposite));
        }
    }
    edges.sort_unstable_by_key(|edge| edge.0);

    let mut flat = vec![0; normals.len()];
    for sharers in edges.chunk_by(|a, b| a.0 == b.0) {
        for &(_, triangle, opposite) in sharers {
            let continues = |other: usize| {
                let [a, b] = [other, triangle].map(|index| normals[index]);
                other != triangle && (a == DVec3::ZERO || a.dot(b) > CREASE_COSINE)
            };
            // A broken file may hang thousands of triangles on one edge.
            if sharers.iter().take(8).any(|edge| continues(edge.1)) {
                flat[triangle] |= 1 << opposite;
            }
        }
    }
    flat
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn a_box_is_outlined_along_its_edges_and_not_across_its_faces_even_as_loose_triangles() {
        let cube = Shape::Box { size: DVec3::splat(2.0) };
        let loose = cube.surface().triangles().flat_map(|triangle| triangle.0).collect();
        let indices =
            (0..12).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
        for shape in [Shape::Mesh(Arc::new(TriangleMesh::new(loose, indices).unwrap())), cube] {
            let surface = Surface::of(&shape);
            assert_eq!(surface.positions.len(), 36);
            for (corners, normals) in surface.positions.chunks(3).zip(surface.normals.chunks(3)) {
                for opposite in 0..3 {
                    let [a, b] = [1, 2].map(|step| Vec3::from(corners[(opposite + step) % 3]));
                    let is_crease = normals[0][3] as u8 & 1 << opposite == 0;
                    assert_eq!(is_crease, a.distance(b) == 2.0);
                }
            }
        }
    }
}
