//! Draws a triangle that is only a few voxels across, voxel by voxel.
//!
//! It blocks what [`raster`](super::raster) would, by the same 13 axes and the same rounding. But
//! solving those for whole rows pays only on a large triangle. A small one has few voxels near its
//! plane, its neighbours have blocked most of those, and each of the rest is tested by itself, against
//! all three edges at once in the lanes of a vector.

use glam::{DVec3, Vec3A, Vec4};

use super::raster::{NEEDS_ROUNDING, NOISE};
use super::rounded::{HALF_DIAGONAL, SLIVER};
use crate::geometry::Triangle;
use crate::svo::{Interval, Rows, set_bits};

/// The most that a thickened triangle may span on any axis, in voxels. It then reaches at most eight
/// voxels of a row, and `f32` is a hundred times finer than the rasteriser's tolerance.
pub(super) const WIDEST: f64 = 6.9;

/// One coordinate of three things, such as a triangle's corners.
type Three = Vec3A;

/// `extents` are where the centres of the voxels that it may block lie, on each axis.
pub(super) fn draw(rows: &mut Rows, triangle: &Triangle, reach: f64, extents: &[Interval; 3]) {
    let (xs, ys, zs) = (extents[0].voxels(), extents[1].voxels(), extents[2].voxels());
    let within = Rows::span(xs.start, xs.end);
    if within == 0 {
        return;
    }
    // From here on, places are counted from the first of those voxels.
    let origin = DVec3::new(xs.start.into(), ys.start.into(), zs.start.into());
    let corner = |index: usize| (triangle.0[index] - origin).as_vec3a();
    let (corners, reach) = ([corner(0), corner(1), corner(2)], reach as f32);
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[1]);
    let axis = if normal.length() > NOISE as f32 { normal } else { Vec3A::ZERO };
    let shadow = Three::new(axis.dot(corners[0]), axis.dot(corners[1]), axis.dot(corners[2]));
    let slack = reach * axis.length() + 0.5 * axis.abs().element_sum();
    let (low, high) = (shadow.min_element() - slack, shadow.max_element() + slack);
    let along_row = Vec4::new(0.0, 1.0, 2.0, 3.0) * axis.x;

    let mut edges = None;
    for (z, plane) in (0_u8..).zip(&mut rows.0[zs.start as usize..zs.end.max(zs.start) as usize]) {
        for (y, row) in (0_u8..).zip(&mut plane[ys.start as usize..ys.end.max(ys.start) as usize]) {
            let (y, z) = (f32::from(y), f32::from(z));
            let near_plane = |heights: Vec4| {
                u64::from(
                    (heights.cmpge(Vec4::splat(low)) & heights.cmple(Vec4::splat(high))).bitmask(),
                )
            };
            let heights = along_row + (axis.y * y + axis.z * z);
            let near = near_plane(heights) | near_plane(heights + 4.0 * axis.x) << 4;
            for x in set_bits(near & (within & !*row) >> xs.start) {
                let edges = edges.get_or_insert_with(|| Edges::new(&corners, normal, reach));
                *row |= u64::from(edges.reach(x as f32, y, z)) << (xs.start + x);
            }
        }
    }
}

/// A triangle's three edges, side by side.
struct Edges {
    /// X, Y and Z of where each starts, and of how it runs.
    starts: [Three; 3],
    runs: [Three; 3],
    /// For each axis of the grid crossed with each edge: the middle of the band of voxel centres that
    /// pass on that axis, and half its width.
    bands: [[Three; 2]; 3],
    rounding: Option<Rounding>,
}

/// See [`rounded`](super::rounded).
struct Rounding {
    radius_squared: f32,
    per_length_squared: Three,
    /// In the triangle's plane, square to each edge; `None` for a sliver.
    toward_face: Option<[Three; 3]>,
}

impl Edges {
    #[inline]
    fn new([a, b, c]: &[Vec3A; 3], normal: Vec3A, reach: f32) -> Self {
        let lanes = |a: &Vec3A, b: &Vec3A, c: &Vec3A| {
            [Three::new(a.x, b.x, c.x), Three::new(a.y, b.y, c.y), Three::new(a.z, b.z, c.z)]
        };
        let (starts, ends, opposites) = (lanes(a, b, c), lanes(b, c, a), lanes(c, a, b));
        let runs = [ends[0] - starts[0], ends[1] - starts[1], ends[2] - starts[2]];
        let band = |u: usize, v: usize| {
            let shadow = |points: &[Three; 3]| runs[u] * points[v] - runs[v] * points[u];
            let (own, other) = (shadow(&starts), shadow(&opposites));
            let length = (runs[u] * runs[u] + runs[v] * runs[v]).sqrt();
            let half =
                (own - other).abs() * 0.5 + length * reach + (runs[u].abs() + runs[v].abs()) * 0.5;
            let is_axis = length.cmpgt(Three::splat(NOISE as f32));
            [own.midpoint(other), Three::select(is_axis, half, Three::INFINITY)]
        };
        let rounding = (reach > NEEDS_ROUNDING as f32).then(|| {
            let squared = dot(&runs, &runs);
            let cross = |u: usize, v: usize| runs[v] * normal[u] - runs[u] * normal[v];
            let has_face =
                normal.length_squared() > (SLIVER * SLIVER) as f32 * squared.max_element();
            Rounding {
                radius_squared: (reach + HALF_DIAGONAL as f32) * (reach + HALF_DIAGONAL as f32),
                per_length_squared: squared.max(Three::splat(1e-20)).recip(),
                toward_face: has_face.then(|| [cross(1, 2), cross(2, 0), cross(0, 1)]),
            }
        });
        Self { starts, runs, bands: [band(1, 2), band(2, 0), band(0, 1)], rounding }
    }

    /// Whether it blocks a voxel that is within its bounds and near its plane.
    #[inline]
    fn reach(&self, x: f32, y: f32, z: f32) -> bool {
        let Self { starts, runs, bands, .. } = self;
        let passes =
            |[middle, half]: [Three; 2], shadow: Three| (shadow - middle).abs().cmple(half);
        let on_every_axis = passes(bands[0], runs[1] * z - runs[2] * y)
            & passes(bands[1], runs[2] * x - runs[0] * z)
            & passes(bands[2], runs[0] * y - runs[1] * x);
        let is_near = |rounding: &Rounding| {
            let offsets = [x - starts[0], y - starts[1], z - starts[2]];
            let along = (dot(&offsets, runs) * rounding.per_length_squared)
                .max(Three::ZERO)
                .min(Three::ONE);
            let gap = |axis: usize| offsets[axis] - runs[axis] * along;
            let gaps = [gap(0), gap(1), gap(2)];
            let is_over_face = |inward: &[Three; 3]| dot(&offsets, inward).cmpge(Three::ZERO).all();
            dot(&gaps, &gaps).cmple(Three::splat(rounding.radius_squared)).any()
                | rounding.toward_face.as_ref().is_some_and(is_over_face)
        };
        on_every_axis.all() & self.rounding.as_ref().is_none_or(is_near)
    }
}

#[inline]
fn dot(a: &[Three; 3], b: &[Three; 3]) -> Three {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[cfg(test)]
mod tests {
    use super::super::raster::{draw, draw_rows};
    use super::*;

    #[test]
    fn a_small_triangle_blocks_what_the_row_rasteriser_does() {
        let (mut random, mut blocked) = (fastrand::Rng::with_seed(1), 0);
        for round in 0..4000 {
            let mut point = |size: f64| DVec3::from([(); 3].map(|()| (random.f64() - 0.5) * size));
            let (centre, reach) = (point(70.0) + 32.0, [0.0, 0.05, 0.5, 1.3][round % 4]);
            let mut corners = [(); 3].map(|()| centre + point([4.0, 1.0, 0.01][round % 3]));
            if round % 7 == 0 {
                corners[2] = corners[round % 2];
            }
            let (mut found, mut least, mut most) = (Rows::free(), Rows::free(), Rows::free());
            draw(&mut found, &Triangle(corners), reach);
            draw_rows(&mut least, &Triangle(corners), reach + 0.5e-4);
            draw_rows(&mut most, &Triangle(corners), reach + 2e-4);
            for (y, z) in (0..64 * 64).map(|row| (row % 64, row / 64)) {
                let [found, least, most] = [&found, &least, &most].map(|rows| rows.row(y, z));
                assert!(least & !found == 0 && found & !most == 0, "round {round}");
                blocked += found.count_ones();
            }
        }
        assert!(blocked > 50_000, "{blocked} blocked");
    }
}
