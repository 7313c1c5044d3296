//! Finds which boxes of a chunk share a face.
//!
//! The boxes' low faces are sorted by the plane that they lie on. A box's high face is then
//! compared only with those on its own plane.

use glam::UVec3;

use super::CellBox;
use super::faces::{self, Eight, Face};
use super::lists::Lists;
use crate::svo::Chunk;

const PLANES: usize = Chunk::SIDE as usize + 1;

/// For each of some disjoint boxes in the chunk at `corner`, those with which it shares a face.
pub(super) fn neighbours(boxes: &[CellBox], corner: UVec3) -> Lists<u32> {
    let corner = CellBox::new(corner, corner).min;
    let (mut eights, mut pairs) = (Vec::new(), Vec::with_capacity(4 * boxes.len()));
    add_pairs::<0>(boxes, corner, &mut eights, &mut pairs);
    add_pairs::<1>(boxes, corner, &mut eights, &mut pairs);
    add_pairs::<2>(boxes, corner, &mut eights, &mut pairs);
    let mirrored = pairs.iter().map(|&(low, high)| (high, low));
    Lists::from_pairs(boxes.len(), pairs.iter().copied().chain(mirrored))
}

fn add_pairs<const AXIS: usize>(
    boxes: &[CellBox],
    corner: [u16; 3],
    eights: &mut Vec<Eight>,
    pairs: &mut Vec<(u32, u32)>,
) {
    let plane = |at: [u16; 3]| usize::from(at[AXIS] - corner[AXIS]);
    let mut counts = [0_usize; PLANES];
    boxes.iter().for_each(|cell| counts[plane(cell.min)] += 1);
    let mut first_eight = [0; PLANES + 1];
    for (plane, count) in counts.iter_mut().enumerate() {
        first_eight[plane + 1] = first_eight[plane] + std::mem::take(count).div_ceil(8);
    }
    eights.clear();
    eights.resize(first_eight[PLANES], Eight::default());
    for (index, cell) in (0..).zip(boxes) {
        let plane = plane(cell.min);
        faces::put(
            eights,
            8 * first_eight[plane] + counts[plane],
            Face::of(cell, AXIS, corner),
            index,
        );
        counts[plane] += 1;
    }
    for (index, cell) in (0..).zip(boxes) {
        let beyond = &eights[first_eight[plane(cell.max)]..first_eight[plane(cell.max) + 1]];
        faces::for_each_overlap(beyond, Face::of(cell, AXIS, corner), |other| {
            pairs.push((index, other))
        });
    }
}
