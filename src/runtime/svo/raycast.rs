//! Line of sight through the voxels.
//!
//! The walk asks for the largest free block around its position (a tile, a brick, a leaf or one
//! voxel) and jumps to where the segment leaves it. A plain voxel walk would slip between two
//! blocked voxels that meet at an edge, so wherever a crossing is near a voxel's edge, the voxels
//! around that edge are looked at too.

use glam::{DVec3, UVec3};

use super::{Content, Voxels};
use crate::tolerances::MARGIN;

impl Voxels {
    /// How far along a segment in voxel space, from 0 to 1, it first touches a blocked voxel. Both
    /// ends must be in the volume.
    pub fn first_touch(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let step = to - from;
        let forward = step.cmpge(DVec3::ZERO);
        // An axis that does not move has its next crossing far beyond the end, and never a NaN.
        let per_voxel = DVec3::select(
            step.abs().cmplt(DVec3::splat(1e-30)),
            DVec3::splat(1e30),
            step.abs().recip(),
        );
        let last = self.grid.dimensions() - 1;

        let (mut along, mut here, mut voxel) = (0.0, from, self.grid.voxel_at(from));
        let mut tile = self.tiles.at(voxel);
        let mut near_face = nearness(from) > 0;
        loop {
            if near_face && self.touches_blocked(here, MARGIN) {
                return Some(along);
            }
            let (mut min, mut max) = match tile.content() {
                Content::Free => (tile.bounds().min, tile.bounds().max),
                Content::Blocked => return Some(along),
                Content::Mixed(chunk) => match chunk.free_side(voxel) {
                    Some(side) => (voxel & !(side - 1), (voxel | (side - 1)) + 1),
                    None => return Some(along),
                },
            };
            // The segment ends in the volume, so it leaves by no face of that, whatever rounding says.
            let exits = |min: UVec3, max: UVec3| {
                let ahead =
                    DVec3::select(forward, max.as_dvec3() - from + 1e-12, from - min.as_dvec3());
                let is_border = forward & max.cmpgt(last) | !forward & min.cmpeq(UVec3::ZERO);
                DVec3::select(is_border, DVec3::INFINITY, ahead * per_voxel)
            };
            let mut leave = exits(min, max);
            // Along a block's face, the voxels just beyond it matter: pass them one by one.
            if skims(here, from + step * leave.min_element().min(1.0), min, max) {
                (min, max) = (voxel, voxel + 1);
                leave = exits(min, max);
            }
            let axis = leave.min_position();
            along = leave[axis].max(along);
            if along >= 1.0 {
                return (nearness(to) > 0 && self.touches_blocked(to, MARGIN)).then_some(1.0);
            }
            here = from + step * along;
            near_face = nearness(here) > 1;
            // No axis may step back, or rounding at a corner could make the walk go in circles.
            let reached = here.as_uvec3().clamp(min, (max - 1).min(last));
            voxel = UVec3::select(forward, reached.max(voxel), reached.min(voxel));
            voxel[axis] = if forward.test(axis) { max[axis] } else { min[axis] - 1 };
            if !tile.bounds().contains(voxel) {
                tile = self.tiles.at(voxel);
            }
        }
    }
}

/// On how many axes a point is within the margin of a plane between voxels.
fn nearness(point: DVec3) -> u32 {
    let shifted = point + MARGIN;
    (shifted - shifted.as_ivec3().as_dvec3())
        .cmple(DVec3::splat(2.0 * MARGIN))
        .bitmask()
        .count_ones()
}

/// Whether both ends of a segment are within the margin of the same face of a block.
fn skims(a: DVec3, b: DVec3, min: UVec3, max: UVec3) -> bool {
    (a.max(b).cmple(min.as_dvec3() + MARGIN) | a.min(b).cmpge(max.as_dvec3() - MARGIN)).any()
}
