//! Divides a chunk's free voxels into boxes, the roomiest first.
//!
//! A box starts as an unclaimed cube and grows on all six sides in turn until each meets
//! something. Starting from large cubes lets a room become one box before its doorway or the steps
//! of a slope can cut it into slivers.

use glam::UVec3;

use crate::svo::{Chunk, Rows};

const SIDE: usize = Chunk::SIDE as usize;

/// A box of voxels, counted from its chunk's corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub min: [u8; 3],
    pub max: [u8; 3],
}

impl Block {
    pub fn size(&self) -> UVec3 {
        UVec3::from(self.max.map(u32::from)) - UVec3::from(self.min.map(u32::from))
    }
}

/// Appends boxes that cover each clear voxel of `taken` once.
pub(super) fn divide(mut taken: Rows, boxes: &mut Vec<Block>) {
    let narrow = |corner: UVec3| corner.to_array().map(|at| at as u8);
    let mut found = |min, max| boxes.push(Block { min: narrow(min), max: narrow(max) });
    claim_from_seeds::<16>(&mut taken, &mut found);
    claim_from_seeds::<8>(&mut taken, &mut found);
    claim_from_seeds::<4>(&mut taken, &mut found);
    claim_from_seeds::<2>(&mut taken, &mut found);
    claim_from_seeds::<1>(&mut taken, &mut found);
}

/// Grows a box from each aligned cube of side `SEED` that is still clear.
fn claim_from_seeds<const SEED: usize>(taken: &mut Rows, found: &mut impl FnMut(UVec3, UVec3)) {
    // A bit at every multiple of SEED.
    let aligned = u64::MAX / ((1 << SEED) - 1);
    for z in (0..SIDE).step_by(SEED) {
        if taken.0[z].iter().fold(u64::MAX, |all, row| all & row) == u64::MAX {
            continue;
        }
        for y in (0..SIDE).step_by(SEED) {
            let mut beside = union(taken, [y, y + SEED], [z, z + SEED]);
            loop {
                let spread =
                    (0..SEED.ilog2()).fold(beside, |bits, step| bits | bits >> (1 << step));
                let x = (!spread & aligned).trailing_zeros();
                if x == 64 {
                    break;
                }
                let (min, max) = grow(taken, UVec3::new(x, y as u32, z as u32), SEED, beside);
                taken.block(min, max);
                beside |= Rows::span(min.x, max.x);
                found(min, max);
            }
        }
    }
}

/// The bits set in any row within the two ranges.
#[inline]
fn union(taken: &Rows, y: [usize; 2], z: [usize; 2]) -> u64 {
    taken.0[z[0]..z[1]].iter().flat_map(|plane| &plane[y[0]..y[1]]).fold(0, |bits, row| bits | row)
}

/// Grows a clear cube one voxel at a time on every side that can still move. `beside` is the union
/// of the box's rows, which says at once how far it could reach along X.
fn grow(taken: &Rows, seed: UVec3, side: usize, mut beside: u64) -> (UVec3, UVec3) {
    let mut span = Rows::span(seed.x, seed.x + side as u32);
    let (mut y, mut z) =
        ([seed.y as usize, seed.y as usize + side], [seed.z as usize, seed.z as usize + side]);
    let mut moving = [true; 4];
    while moving != [false; 4] {
        span |= (span << 1 | span >> 1) & !beside;
        let mut accept = |slab: u64| {
            let clear = slab & span == 0;
            beside |= if clear { slab } else { 0 };
            clear
        };
        moving[0] = moving[0] && y[1] < SIDE && accept(union(taken, [y[1], y[1] + 1], z));
        y[1] += usize::from(moving[0]);
        moving[1] = moving[1] && y[0] > 0 && accept(union(taken, [y[0] - 1, y[0]], z));
        y[0] -= usize::from(moving[1]);
        moving[2] = moving[2] && z[1] < SIDE && accept(union(taken, y, [z[1], z[1] + 1]));
        z[1] += usize::from(moving[2]);
        moving[3] = moving[3] && z[0] > 0 && accept(union(taken, y, [z[0] - 1, z[0]]));
        z[0] -= usize::from(moving[3]);
    }
    // Only X is left, and it can go the whole way in one step.
    let first = 64 - (beside & Rows::span(0, seed.x)).leading_zeros();
    let end = (beside & Rows::span(seed.x, 64)).trailing_zeros();
    (UVec3::new(first, y[0] as u32, z[0] as u32), UVec3::new(end, y[1] as u32, z[1] as u32))
}
