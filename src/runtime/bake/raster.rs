//! Draws a thickened triangle into a chunk, a whole row of voxels at a time.
//!
//! By the separating axis theorem, a voxel touches a triangle unless their shadows are apart on one
//! of 13 axes: the voxel's three, the triangle's normal, and each edge crossed with each of the
//! voxel's. On any one axis, the centres of the voxels that pass lie in a [`Band`]. A row crosses
//! each band in an interval, so the blocked voxels of a row are where 13 intervals meet, and no
//! voxel is ever tested by itself.
//!
//! For an agent with a radius, each band is widened by it. That is exact over the triangle's face
//! and too much past its edges and corners, which [`Rounded`] trims.

use glam::{DVec3, Vec3Swizzles};

use super::rounded::Rounded;
use super::speck;
use crate::geometry::Triangle;
use crate::svo::{Band, Interval, Rows};
use crate::tolerances::ROUNDING;

/// Up to this reach, the bands alone block no voxel whose centre is more than one voxel from the
/// triangle: √3 × (0.5 + 0.07) < 1.
pub(super) const NEEDS_ROUNDING: f64 = 0.07;

/// A cross product shorter than this is rounding. As an axis it would be sound, but a level that is
/// moved or turned as a whole would not bake alike.
pub(super) const NOISE: f64 = 1e-6;

/// Blocks the voxels within `reach` of a triangle, whose coordinates are counted from the centre of
/// the chunk's first voxel. Returns [`rows_crossed`], or 0 for a small triangle.
#[inline]
pub(super) fn draw(rows: &mut Rows, triangle: &Triangle, reach: f64) -> u32 {
    let thick = reach + ROUNDING;
    if triangle.bounds().size().max_element() + 2.0 * thick <= speck::WIDEST {
        speck::draw(rows, triangle, thick, &extents(triangle, thick));
        return 0;
    }
    draw_rows(rows, triangle, thick);
    rows_crossed(triangle, reach)
}

pub(super) fn draw_rows(rows: &mut Rows, triangle: &Triangle, reach: f64) {
    if reach <= NEEDS_ROUNDING {
        return for_each_row(rows, triangle, reach, |row, interval, _, _| *row |= interval.bits());
    }
    let rounded = Rounded::new(triangle, reach);
    for_each_row(rows, triangle, reach, |row, interval, y, z| {
        // Thick triangles overlap their neighbours, so most rows have nothing left to add.
        if interval.bits() & !*row != 0 {
            *row |= interval.and(rounded.on_row(interval, y, z)).bits();
        }
    });
}

/// How many of the chunk's rows pass through a thickened triangle's bounds.
#[inline]
pub(super) fn rows_crossed(triangle: &Triangle, reach: f64) -> u32 {
    let [_, y_extent, z_extent] = extents(triangle, reach + ROUNDING);
    (y_extent.voxels().len() * z_extent.voxels().len()) as u32
}

/// On each of the grid's axes, where the centres of the voxels that it may block lie.
#[inline]
fn extents(triangle: &Triangle, reach: f64) -> [Interval; 3] {
    let bounds = triangle.bounds().grown(reach + 0.5);
    let on = |axis: usize| Interval { low: bounds.min[axis], high: bounds.max[axis] };
    [on(0), on(1), on(2)]
}

/// Visits the rows that may cross all 13 bands, each with the interval in which it does, and its
/// `y` and `z`.
#[inline(always)]
fn for_each_row(
    rows: &mut Rows,
    triangle: &Triangle,
    reach: f64,
    mut visit: impl FnMut(&mut u64, Interval, f64, f64),
) {
    let [x_extent, y_extent, z_extent] = extents(triangle, reach);
    let [a, b, c] = triangle.0;
    let edges = [b - a, c - b, a - c];
    let centres_on = |axis: DVec3| {
        let axis = if axis.length() > NOISE { axis.normalize() } else { DVec3::ZERO };
        let slack = reach + 0.5 * axis.abs().element_sum();
        let shadow = DVec3::new(axis.dot(a), axis.dot(b), axis.dot(c));
        (axis, Interval { low: shadow.min_element() - slack, high: shadow.max_element() + slack })
    };
    let band = |(axis, extent)| Band::new(axis, extent);
    let face = band(centres_on(edges[0].cross(edges[1])));
    // An edge crossed with a voxel's axis ignores that coordinate, so it is solved only once for
    // each y or each z. Those that ignore x choose the rows; they are solved for y.
    let x_by_y = edges.map(|edge| band(centres_on(edge.cross(DVec3::Z))));
    let x_by_z = edges.map(|edge| band(centres_on(edge.cross(DVec3::Y))));
    let y_by_z = edges
        .map(|edge| centres_on(edge.cross(DVec3::X)))
        .map(|(axis, extent)| Band::new(axis.yxz(), extent));
    let within = |bands: &[Band; 3], limit: Interval, y: u32, z: u32| {
        bands.iter().fold(limit, |interval, band| interval.and(band.on_row(y.into(), z.into())))
    };
    let mut x_at_y = [Interval::EMPTY; 64];
    for y in y_extent.voxels() {
        x_at_y[y as usize] = within(&x_by_y, x_extent, y, 0);
    }

    for z in z_extent.voxels() {
        let x_at_z = within(&x_by_z, x_extent, 0, z);
        for y in within(&y_by_z, y_extent, 0, z).voxels() {
            let interval = x_at_z.and(x_at_y[y as usize]).and(face.on_row(y.into(), z.into()));
            visit(&mut rows.0[z as usize][y as usize], interval, y.into(), z.into());
        }
    }
}
