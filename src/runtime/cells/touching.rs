//! Finds which boxes of a chunk share a face with a given box, 64 boxes at a time.
//!
//! For every plane along every axis, a word holds the boxes that begin before it and another those
//! that end after it. The boxes that overlap an interval are then the AND of two words.

use glam::UVec3;

use super::CellBox;
use crate::svo::{Chunk, set_bits};

/// Planes from one before the chunk to one after it.
const PLANES: usize = Chunk::SIDE as usize + 3;

/// Up to 64 boxes.
struct Group {
    begin_before: [[u64; PLANES]; 3],
    end_after: [[u64; PLANES]; 3],
}

/// An index of disjoint boxes within one chunk.
pub(super) struct Touching {
    corner: UVec3,
    groups: Vec<Group>,
}

impl Touching {
    pub fn new(boxes: &[CellBox], corner: UVec3) -> Self {
        let mut index = Self { corner, groups: Vec::with_capacity(boxes.len().div_ceil(64)) };
        for members in boxes.chunks(64) {
            let mut group = Group { begin_before: [[0; PLANES]; 3], end_after: [[0; PLANES]; 3] };
            for (bit, member) in members.iter().enumerate() {
                for (axis, (low, high)) in index.planes(member).into_iter().enumerate() {
                    group.begin_before[axis][low + 1] |= 1 << bit;
                    group.end_after[axis][high - 1] |= 1 << bit;
                }
            }
            for plane in 1..PLANES {
                for axis in 0..3 {
                    group.begin_before[axis][plane] |= group.begin_before[axis][plane - 1];
                    group.end_after[axis][PLANES - 1 - plane] |=
                        group.end_after[axis][PLANES - plane];
                }
            }
            index.groups.push(group);
        }
        index
    }

    /// A box's low and high plane on each axis, clamped to the chunk.
    #[inline]
    fn planes(&self, cell: &CellBox) -> [(usize, usize); 3] {
        std::array::from_fn(|axis| {
            let plane = |at: u16| {
                u32::from(at).saturating_sub(self.corner[axis]).min(Chunk::SIDE) as usize + 1
            };
            (plane(cell.min[axis]), plane(cell.max[axis]))
        })
    }

    /// Visits the index of each box that shares a face with `cell`, which must be in the chunk or
    /// against it. Sharing a face is touching on one axis and overlapping on the other two.
    #[inline]
    pub fn for_each(&self, cell: &CellBox, mut visit: impl FnMut(u32)) {
        let planes = self.planes(cell);
        for (first, group) in (0..).step_by(64).zip(&self.groups) {
            let within = |axis: usize, slack: usize| {
                let (low, high) = planes[axis];
                group.begin_before[axis][high + slack] & group.end_after[axis][low - slack]
            };
            let meeting = within(0, 1) & within(1, 1) & within(2, 1);
            if meeting != 0 {
                let [x, y, z] = [0, 1, 2].map(|axis| within(axis, 0));
                let on_two_axes = (x & y | y & z | z & x) & !(x & y & z);
                set_bits(meeting & on_two_axes).for_each(|bit| visit(first + bit));
            }
        }
    }
}
