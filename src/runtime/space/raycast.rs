//! Line of sight through the voxels. Places along a line are fractions of its length.
//!
//! The walk is Amanatides and Woo's ("A Fast Voxel Traversal Algorithm for Ray Tracing", 1987), in
//! larger steps: it asks for the largest free cube around its position (a node, a brick, a leaf or
//! one voxel) and jumps to where the line leaves it. A plain walk would slip between two blocked
//! voxels that meet at an edge, so wherever a crossing is near a voxel's edge, the voxels around
//! that edge are looked at too.

use glam::{BVec3, DVec3, UVec3};

use super::reader::Reader;
use crate::geometry::Aabb;
use crate::svo::{Chunk, Grid, Subtree, VoxelBox};
use crate::tolerances::MARGIN;

/// One tree of voxels, as one query reads it. What cannot be read counts as blocked.
#[derive(Clone, Copy)]
pub(super) struct Walls<'a> {
    pub grid: &'a Grid,
    pub tree: &'a Subtree,
    pub reader: &'a Reader,
}

/// A line in voxel space, and how far the walk along it has come.
struct Walk {
    from: DVec3,
    step: DVec3,
    forward: BVec3,
    /// The share of the line that crosses one voxel, on each axis.
    per_voxel: DVec3,
    along: f64,
    voxel: UVec3,
    /// Whether it is near the face of a voxel other than the one that it has just crossed.
    is_near_face: bool,
}

impl Walls<'_> {
    pub fn is_blocked(&self, voxel: UVec3) -> bool {
        let is_free = |chunk: Option<&Chunk>| chunk.is_none_or(|it| it.free_side(voxel).is_some());
        self.reader.voxels(self.tree.end_at(self.grid, voxel).0, is_free) != Some(true)
    }

    /// The blocked voxels that a small box in voxel space touches.
    pub fn blocked_touching(&self, space: &Aabb) -> impl Iterator<Item = UVec3> {
        let near = VoxelBox::touched_by(space, self.grid.dimensions());
        near.into_iter().flat_map(VoxelBox::voxels).filter(|&voxel| self.is_blocked(voxel))
    }

    /// Whether a blocked voxel lies within `margin` of a point in voxel space.
    pub fn touches(&self, point: DVec3, margin: f64) -> bool {
        self.blocked_touching(&Aabb::new(point - margin, point + margin)).any(|_| true)
    }

    /// Where a line in voxel space first touches a blocked voxel. Both ends must be in the volume.
    pub fn first_touch(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let step = to - from;
        // An axis that does not move has its next crossing far beyond the end, and never a NaN.
        let per_voxel = step.abs().max(DVec3::splat(1e-30)).recip();
        let (forward, voxel) = (step.cmpge(DVec3::ZERO), self.grid.voxel_at(from));
        let is_near_face = nearness(from) > 0;
        let mut walk = Walk { from, step, forward, per_voxel, along: 0.0, voxel, is_near_face };
        while walk.along < 1.0 {
            let (end, side) = self.tree.end_at(self.grid, walk.voxel);
            if self.reader.voxels(end, |chunk| self.cross(chunk, side, &mut walk)) != Some(true) {
                return Some(walk.along);
            }
        }
        (nearness(to) > 0 && self.touches(to, MARGIN)).then_some(1.0)
    }

    /// Walks through one chunk, or one free node of `side` voxels. False if it touches something.
    #[inline]
    fn cross(&self, chunk: Option<&Chunk>, side: u32, walk: &mut Walk) -> bool {
        let Walk { from, step, forward, per_voxel, .. } = *walk;
        let (last, corner) = (self.grid.dimensions() - 1, walk.voxel & !(side - 1));
        while walk.voxel & !(side - 1) == corner {
            let (here, voxel) = (from + step * walk.along, walk.voxel);
            if walk.is_near_face && self.touches(here, MARGIN) {
                return false;
            }
            let Some(free) = chunk.map_or(Some(side), |chunk| chunk.free_side(voxel)) else {
                return false;
            };
            let (mut min, mut max) = (voxel & !(free - 1), (voxel | (free - 1)) + 1);
            // The line ends in the volume, so it leaves by no face of that, whatever rounding says.
            let exits = |min: UVec3, max: UVec3| {
                let ahead =
                    DVec3::select(forward, max.as_dvec3() - from + 1e-12, from - min.as_dvec3());
                let is_border = forward & max.cmpgt(last) | !forward & min.cmpeq(UVec3::ZERO);
                DVec3::select(is_border, DVec3::INFINITY, ahead * per_voxel)
            };
            let mut leave = exits(min, max);
            // Along a cube's face, the voxels just beyond it matter: pass them one by one.
            if skims(here, from + step * leave.min_element().min(1.0), min, max) {
                (min, max) = (voxel, voxel + 1);
                leave = exits(min, max);
            }
            let axis = leave.min_position();
            walk.along = leave[axis].max(walk.along);
            if walk.along >= 1.0 {
                break;
            }
            let there = from + step * walk.along;
            walk.is_near_face = nearness(there) > 1;
            // No axis may step back, or rounding at a corner could make the walk go in circles.
            let reached = there.as_uvec3().clamp(min, (max - 1).min(last));
            walk.voxel = UVec3::select(forward, reached.max(voxel), reached.min(voxel));
            walk.voxel[axis] = if forward.test(axis) { max[axis] } else { min[axis] - 1 };
        }
        true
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

/// Whether both ends of a segment are within the margin of the same face of a cube.
fn skims(a: DVec3, b: DVec3, min: UVec3, max: UVec3) -> bool {
    (a.max(b).cmple(min.as_dvec3() + MARGIN) | a.min(b).cmpge(max.as_dvec3() - MARGIN)).any()
}
