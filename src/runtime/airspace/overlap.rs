//! Where volumes overlap, the finer one has the say.
//!
//! The coarser one gives up two kinds of voxel: those wholly inside the finer volume, and those on
//! its border that overlap one of its blocked voxels. What is left is free in both, so a path
//! through the coarser volume's cells keeps its promise to the finer without looking at it.

use glam::DVec3;

use crate::geometry::Aabb;
use crate::limits::{Budget, Excess, STEPS_FOR_CHUNK};
use crate::svo::{Chunk, Cover, Cube, Grid, Subtree, VoxelBox, Voxels};

/// An overlap thinner than this, in the finer volume's voxels, is only a touch.
const SLIVER: f64 = 1e-3;

/// `tree` with what it must give up to `finer` blocked.
pub(crate) fn yield_to(
    finer: &Voxels,
    grid: &Grid,
    tree: &Subtree,
    budget: &Budget,
) -> Result<Subtree, Excess> {
    let whole = Aabb::new(DVec3::ZERO, finer.grid.extent());
    if whole.overlaps(&seen_from(&finer.grid, grid, &grid.bounds())) {
        // Each depth of the descent may look at every tile.
        budget.work(16 * finer.tiles.list.len())?;
    }
    let yielded = tree.blocking(grid, Cube::top(grid), &|voxels| {
        let may_be_repacked = voxels.size().max_element() == Chunk::SIDE;
        if budget.work(if may_be_repacked { STEPS_FOR_CHUNK / 4 } else { 16 }).is_err() {
            return Cover::None;
        }
        let there = seen_from(&finer.grid, grid, voxels);
        let shared = Aabb::new(there.min.max(whole.min), there.max.min(whole.max));
        if finer.grid.holds(&there) {
            return Cover::All;
        }
        let shared = Some(shared.grown(-SLIVER)).filter(|shared| !shared.is_empty());
        let shared = shared.and_then(|part| VoxelBox::touched_by(&part, finer.grid.dimensions()));
        match shared {
            Some(shared) if finer.any_blocked_in(&shared) => {
                if voxels.voxel_count() == 1 {
                    Cover::All
                } else {
                    Cover::Part
                }
            }
            _ => Cover::None,
        }
    });
    budget.check().map(|()| yielded)
}

/// The bounds, in the voxel space of `viewer`, of some voxels of `grid`.
pub(super) fn seen_from(viewer: &Grid, grid: &Grid, voxels: &VoxelBox) -> Aabb {
    grid.clip(voxels).transformed(&viewer.local_from_local(grid))
}
