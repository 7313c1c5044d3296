//! The free point nearest to a given one.

use glam::DVec3;

use super::roomy_part;
use crate::geometry::Aabb;
use crate::svo::{Octree, VoxelBox};

/// The nearest point of any cell that is within `max_distance` and is accepted. All in metres.
pub(crate) fn nearest_free(
    octree: &Octree,
    point: DVec3,
    max_distance: f64,
    accept: impl Fn(DVec3) -> bool,
) -> Option<DVec3> {
    let grid = octree.grid();
    let local = grid.to_local(point);
    let mut reach = max_distance / grid.voxel_size();
    let around = VoxelBox::touched_by(&Aabb::new(local - reach, local + reach), grid.dimensions())?;
    let nearest_in = |space: Aabb| local.max(space.min).min(space.max);
    let mut best = None;
    octree.tiles.for_each_in(&around, &mut |tile| {
        if nearest_in(tile.bounds().to_aabb()).distance(local) > reach {
            return;
        }
        for (cell, _) in octree.cells(tile) {
            let candidate = nearest_in(roomy_part(&cell, grid));
            if candidate.distance(local) <= reach && accept(grid.to_world(candidate)) {
                (reach, best) = (candidate.distance(local), Some(grid.to_world(candidate)));
            }
        }
    });
    best
}
