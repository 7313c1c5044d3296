//! The voxels of one grid that a zone overlaps, or that are wholly inside a finer volume.

use glam::{DMat3, DVec3};

use super::ZoneBox;
use crate::svo::{Band, Chunk, Cover, Grid, Interval, Rows, VoxelBox};
use crate::tolerances::ROUNDING;

/// A zone counts as at least twice this thick, in voxels, so that it always cuts the cells.
const THINNEST: f64 = 1e-3;
/// A voxel that overlaps a zone by less than this only touches it, and is left out.
const GRAZE: f64 = 1e-6;

/// The centres of those voxels lie within a distance of the zone's centre on each of six axes: the
/// zone's three and the grid's. Leaving out the nine edge axes of a full SAT adds a few voxels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stencil {
    /// The zone's index; `None` for a finer volume, to which the voxels are ceded.
    pub zone: Option<u16>,
    center: DVec3,
    slabs: [(DVec3, f64); 6],
}

impl Stencil {
    pub fn new(zone: u16, shape: &ZoneBox, grid: &Grid) -> Self {
        let turn = DMat3::from_quat(grid.rotation().conjugate() * shape.rotation);
        let half = (shape.half / grid.voxel_size()).max(DVec3::splat(THINNEST));
        let axes = [DVec3::X, DVec3::Y, DVec3::Z, turn.x_axis, turn.y_axis, turn.z_axis];
        let slab = |axis: DVec3| {
            let zone_reach = (turn.transpose() * axis).abs().dot(half);
            (axis, zone_reach + 0.5 * axis.abs().element_sum() - GRAZE)
        };
        Self { zone: Some(zone), center: grid.to_local(shape.center), slabs: axes.map(slab) }
    }

    /// The voxels of `grid` that are wholly inside a finer volume, if there can be any.
    pub fn ceded_to(finer: &Grid, grid: &Grid) -> Option<Self> {
        let turn = DMat3::from_quat(grid.rotation().conjugate() * finer.rotation());
        let half = (finer.size() / 2.0 + ROUNDING / 2.0 * finer.voxel_size()) / grid.voxel_size();
        let axes = [DVec3::X, DVec3::Y, DVec3::Z, turn.x_axis, turn.y_axis, turn.z_axis];
        let slabs = axes.map(|axis| {
            (axis, (turn.transpose() * axis).abs().dot(half) - 0.5 * axis.abs().element_sum())
        });
        let center = grid.to_local(finer.center());
        slabs.iter().all(|&(_, reach)| reach >= 0.0).then_some(Self { zone: None, center, slabs })
    }

    pub fn cover(&self, voxels: &VoxelBox) -> Cover {
        let centres = voxels.to_aabb().grown(-0.5);
        let (offset, half) = (centres.center() - self.center, centres.size() / 2.0);
        let mut cover = Cover::All;
        for (axis, reach) in self.slabs {
            let (distance, spread) = (axis.dot(offset).abs(), axis.abs().dot(half));
            if distance - spread > reach {
                return Cover::None;
            }
            if distance + spread > reach {
                cover = Cover::Part;
            }
        }
        cover
    }

    /// The chunk at `bounds`, with the stencil's voxels set.
    pub fn rows(&self, bounds: &VoxelBox) -> Rows {
        let center = self.center - (bounds.min.as_dvec3() + 0.5);
        let bands = self
            .slabs
            .map(|(axis, reach)| Band::new(axis, Interval::around(axis.dot(center), reach)));
        let whole_row = Interval { low: 0.0, high: Chunk::SIDE.into() };
        let mut rows = Rows::free();
        for (z, plane) in (0..bounds.size().z).zip(rows.0.iter_mut()) {
            for (y, row) in (0..bounds.size().y).zip(plane) {
                let parts = bands.iter().map(|band| band.on_row(y.into(), z.into()));
                *row = parts.fold(whole_row, Interval::and).bits();
            }
        }
        rows
    }
}
