//! Finds which boxes of a chunk share a face, 64 pairs at a time.
//!
//! For every plane along every axis, one bit set holds the boxes that begin before it and another
//! those that end after it. The boxes that overlap an interval are then the AND of two sets.

use glam::UVec3;

use super::CellBox;
use super::lists::Lists;
use crate::svo::{Chunk, set_bits};

/// Planes from one before the chunk to one after it.
const PLANES: usize = Chunk::SIDE as usize + 3;

/// For each of some disjoint boxes in the chunk at `corner`, those with which it shares a face.
#[inline(always)]
pub(super) fn neighbours(boxes: &[CellBox], corner: UVec3) -> Lists<u32> {
    if boxes.is_empty() {
        return Lists::build(0, |_, _| {});
    }
    let plane = |at: [u16; 3], axis: usize| usize::from(at[axis]) - corner[axis] as usize + 1;
    let words = boxes.len().div_ceil(64);
    let set = |axis: usize, plane: usize| (axis * PLANES + plane) * words;
    let [mut begin_before, mut end_after] = [(); 2].map(|()| vec![0u64; 3 * PLANES * words]);
    for (index, cell) in boxes.iter().enumerate() {
        for axis in 0..3 {
            begin_before[set(axis, plane(cell.min, axis) + 1) + index / 64] |= 1 << (index % 64);
            end_after[set(axis, plane(cell.max, axis) - 1) + index / 64] |= 1 << (index % 64);
        }
    }
    for sets in begin_before.chunks_exact_mut(PLANES * words) {
        accumulate(sets.chunks_exact_mut(words));
    }
    for sets in end_after.chunks_exact_mut(PLANES * words) {
        accumulate(sets.rchunks_exact_mut(words));
    }

    let (mut sharing, mut occupied) = (vec![0u64; words], vec![0u32; words]);
    Lists::build(
        boxes.len(),
        #[inline(always)]
        |index, list| {
            // With a slack of one plane, boxes that only touch the interval count too.
            let within = |axis: usize, slack: usize| {
                let before =
                    &begin_before[set(axis, plane(boxes[index].max, axis) + slack)..][..words];
                let after = &end_after[set(axis, plane(boxes[index].min, axis) - slack)..][..words];
                move |word: usize| before[word] & after[word]
            };
            let (x, y, z) = (within(0, 0), within(1, 0), within(2, 0));
            let (near_x, near_y, near_z) = (within(0, 1), within(1, 1), within(2, 1));
            // To share a face is to overlap on two axes, and only to touch on the third.
            for (word, bits) in sharing[..words].iter_mut().enumerate() {
                let (x, y, z) = (x(word), y(word), z(word));
                *bits = (near_x(word) ^ x) & y & z
                    | x & (near_y(word) ^ y) & z
                    | x & y & (near_z(word) ^ z);
            }
            // Which words are empty is hard to predict, so they are dropped without a branch.
            let mut count = 0;
            for (word, &bits) in (0..).zip(&sharing) {
                occupied[count] = word;
                count += usize::from(bits != 0);
            }
            for &word in &occupied[..count] {
                set_bits(sharing[word as usize]).for_each(|bit| list.push(word * 64 + bit));
            }
        },
    )
}

/// Adds each set to all that follow it.
#[inline(always)]
fn accumulate<'a>(sets: impl Iterator<Item = &'a mut [u64]>) {
    sets.reduce(|earlier, later| {
        later.iter_mut().zip(earlier).for_each(|(word, bits)| *word |= *bits);
        later
    });
}
