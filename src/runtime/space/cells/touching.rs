//! Finds which boxes of a chunk share a face.
//!
//! The boxes' low faces are sorted by the plane that they lie on. A box's high face is then
//! compared only with those on its own plane.

use super::boxes::Block;
use super::faces::{Face, Planes};
use crate::svo::Chunk;

/// Each two of some disjoint boxes that share a face, once.
pub(super) fn pairs(boxes: &[Block]) -> Vec<(u32, u32)> {
    let mut pairs = Vec::with_capacity(4 * boxes.len());
    add_pairs::<0>(boxes, &mut pairs);
    add_pairs::<1>(boxes, &mut pairs);
    add_pairs::<2>(boxes, &mut pairs);
    pairs
}

fn add_pairs<const AXIS: usize>(boxes: &[Block], pairs: &mut Vec<(u32, u32)>) {
    let faces =
        (0..).zip(boxes).map(|(index, it)| (it.min[AXIS].into(), Face::of(it, AXIS), index));
    let planes = Planes::new(Chunk::SIDE as usize + 1, faces);
    for (index, block) in (0..).zip(boxes) {
        let (plane, face) = (block.max[AXIS].into(), Face::of(block, AXIS));
        planes.for_each_overlap(plane, face, |_, other| pairs.push((index, other)));
    }
}
