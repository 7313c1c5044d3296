//! Whether a mesh has an inside, and which points are in it.
//!
//! A ray from a point inside leaves the surface more often than it enters: the winding number is
//! not zero. That holds for pieces that overlap, but needs the triangles to agree on which side is
//! out. Where they do not, the ray crosses an odd number of times.
//!
//! Artists also make walls *two-sided*, by giving each face a reversed twin. Twins cancel in both
//! counts, so of a two-sided piece only the crossings that leave are counted.

use std::collections::HashMap;

use glam::DVec3;

use super::{Ray, Triangle, TriangleMesh};

/// Steps of a sequence that spreads directions evenly, none along an axis or a diagonal.
const SKEW: DVec3 = DVec3::new(0.819_172_513, 0.671_043_607, 0.549_700_478);
/// A piece is two-sided if its signed volume is less than this share of the terms that sum to it.
const NO_VOLUME: f64 = 1e-6;

/// How the triangles of a closed mesh enclose its inside. The default only counts crossings.
#[derive(Clone, Default)]
pub(super) struct Closure {
    /// As many triangles run along each edge one way as the other.
    is_oriented: bool,
    /// From each triangle of a closed, two-sided piece to the number of that piece.
    two_sided: HashMap<u32, u32>,
}

impl Closure {
    /// `None` if the mesh is open.
    pub fn of(mesh: &TriangleMesh) -> Option<Self> {
        let corners = welded(mesh);
        let edges = sorted_edges(corners.iter().copied());
        if !is_watertight(&edges) {
            return None;
        }
        let is_balanced =
            |run: &[Edge]| 2 * run.iter().filter(|it| it.forward).count() == run.len();
        let is_oriented = edges.chunk_by(|a, b| a.ends == b.ends).all(is_balanced);

        let (mut two_sided, mut has_inside) = (HashMap::new(), !is_oriented);
        for (number, piece) in (0..).zip(pieces(&corners, mesh.vertices().len())) {
            if has_volume(mesh, &piece) {
                has_inside = true;
                continue;
            }
            // Of two twins, exactly one faces any given way. A flag's one side is open.
            let one_side =
                piece.iter().filter(|&&i| mesh.triangle(i).scaled_normal().dot(SKEW) > 0.0);
            if is_watertight(&sorted_edges(one_side.map(|&index| corners[index as usize]))) {
                has_inside = true;
                two_sided.extend(piece.iter().map(|&index| (index, number)));
            }
        }
        has_inside.then_some(Self { is_oriented, two_sided })
    }

    pub fn contains(&self, mesh: &TriangleMesh, point: DVec3) -> bool {
        let directions = (1..=16).map(|attempt| (SKEW * f64::from(attempt)).fract() - 0.5);
        let mut verdicts =
            directions.filter_map(|way| self.starts_inside(mesh, &Ray::new(point, way)));
        mesh.bounds().contains_point(point) && verdicts.next().unwrap_or(true)
    }

    /// `None` if the ray grazes an edge, which it could count twice or not at all.
    fn starts_inside(&self, mesh: &TriangleMesh, ray: &Ray) -> Option<bool> {
        let (mut winding, mut grazed, mut pieces_left) = (0, false, Vec::new());
        mesh.tree().query_ray(ray, f64::INFINITY, |index| {
            let triangle = mesh.triangle(index);
            let crossing = triangle.crossing(ray).filter(|it| it.distance >= 0.0)?;
            grazed |= crossing.inset.abs() <= Triangle::EDGE_WIDTH;
            if crossing.inset > 0.0 {
                let leaves = triangle.scaled_normal().dot(ray.direction) > 0.0;
                winding += if leaves { 1 } else { -1 };
                pieces_left.extend(self.two_sided.get(&index).filter(|_| leaves));
            }
            None
        });
        pieces_left.sort_unstable();
        let in_two_sided = pieces_left.chunk_by(u32::eq).any(|run| run.len() % 2 == 1);
        (!grazed).then_some(in_two_sided || winding % 2 != 0 || (self.is_oriented && winding != 0))
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    /// The lower vertex first.
    ends: [u32; 2],
    /// Whether its triangle runs from the first end to the second.
    forward: bool,
}

/// Each triangle's corners, with the vertices at one position all given the first one's index.
fn welded(mesh: &TriangleMesh) -> Vec<[u32; 3]> {
    let mut first_at = HashMap::with_capacity(mesh.vertices().len());
    // Adding zero gives -0 the bits of 0.
    let mut weld = |(index, vertex): (u32, &DVec3)| {
        *first_at.entry((*vertex + 0.0).to_array().map(f64::to_bits)).or_insert(index)
    };
    let first: Vec<u32> = (0..).zip(mesh.vertices()).map(&mut weld).collect();
    mesh.indices().iter().map(|corners| corners.map(|index| first[index as usize])).collect()
}

fn sorted_edges(triangles: impl Iterator<Item = [u32; 3]>) -> Vec<Edge> {
    let mut edges: Vec<Edge> = triangles
        .flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)])
        .filter(|(from, to)| from != to)
        .map(|(from, to)| Edge { ends: [from.min(to), from.max(to)], forward: from < to })
        .collect();
    edges.sort_unstable();
    edges
}

fn is_watertight(edges: &[Edge]) -> bool {
    !edges.is_empty() && edges.chunk_by(|a, b| a.ends == b.ends).all(|run| run.len() % 2 == 0)
}

/// The triangles of each connected piece, by union-find on their corners.
fn pieces(corners: &[[u32; 3]], vertex_count: usize) -> impl Iterator<Item = Vec<u32>> {
    fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    let mut parents: Vec<u32> = (0..vertex_count as u32).collect();
    for triangle in corners {
        let [a, b, c] = triangle.map(|corner| root(&mut parents, corner));
        (parents[b as usize], parents[c as usize]) = (a, a);
    }
    let mut pieces: HashMap<u32, Vec<u32>> = HashMap::new();
    for (index, triangle) in (0..).zip(corners) {
        pieces.entry(root(&mut parents, triangle[0])).or_default().push(index);
    }
    pieces.into_values()
}

/// Sums the signed tetrahedra from one of the piece's corners to each of its triangles.
fn has_volume(mesh: &TriangleMesh, piece: &[u32]) -> bool {
    let apex = mesh.triangle(piece[0]).0[0];
    let (mut signed, mut unsigned) = (0.0, 0.0);
    for triangle in piece.iter().map(|&index| mesh.triangle(index)) {
        let (normal, height) = (triangle.scaled_normal(), triangle.0[0] - apex);
        signed += normal.dot(height);
        unsigned += normal.length() * height.length();
    }
    f64::abs(signed) > NO_VOLUME * unsigned
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Aabb;

    /// Boxes whose first `sides` each have a reversed twin, split along the other diagonal.
    fn two_sided(boxes: &[Aabb], sides: usize) -> TriangleMesh {
        let quads =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let twins = |first: u32| {
            let quads = quads.into_iter().take(sides).map(move |quad| quad.map(|i| first + i));
            quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d], [d, c, b], [d, b, a]])
        };
        let indices = (0..boxes.len() as u32).flat_map(|number| twins(8 * number)).collect();
        TriangleMesh::new(boxes.iter().flat_map(Aabb::corners).collect(), indices).unwrap()
    }

    #[test]
    fn two_sided_boxes_have_an_inside_whether_they_touch_or_overlap_unless_a_side_is_missing() {
        let boxes = [DVec3::ZERO, DVec3::X * 2.0, DVec3::splat(0.7)]
            .map(|center| Aabb::from_center_size(center, DVec3::splat(2.0)));
        let (mesh, mut random) = (two_sided(&boxes, 6), fastrand::Rng::with_seed(1));
        assert!(mesh.is_closed());
        for _ in 0..500 {
            let point = DVec3::from([0; 3].map(|_| random.f64() * 4.5 - 1.2));
            assert_eq!(mesh.contains(point), boxes.iter().any(|it| it.contains_point(point)));
        }
        assert!(!two_sided(&boxes[..1], 5).is_closed() && !two_sided(&boxes[..1], 1).is_closed());
    }
}
