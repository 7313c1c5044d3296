//! Finds which faces on one plane overlap, eight at a time.
//!
//! A face's edges are counted from a chunk's corner, so each fits in seven bits. Eight of them share
//! a word, and one subtraction compares all eight: the top bit of each byte is set beforehand, and
//! is still set afterwards just where nothing had to be borrowed.

use super::CellBox;
use crate::svo::{Chunk, set_bits};

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const TOP_BITS: u64 = 0x80 * EACH_BYTE;

/// The rectangle that a cell shows across one axis.
#[derive(Clone, Copy)]
pub(super) struct Face {
    min: [u8; 2],
    max: [u8; 2],
}

impl Face {
    /// The part of a cell's face that is within a chunk's width of `corner`.
    #[inline]
    pub fn of(cell: &CellBox, axis: usize, corner: [u16; 3]) -> Self {
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let edge = |at: [u16; 3], axis: usize| {
            at[axis].saturating_sub(corner[axis]).min(Chunk::SIDE as u16) as u8
        };
        Self {
            min: [edge(cell.min, u), edge(cell.min, v)],
            max: [edge(cell.max, u), edge(cell.max, v)],
        }
    }
}

/// Up to eight faces, each with its cell. An unused place has no size, so it overlaps nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Eight {
    min: [[u8; 8]; 2],
    max: [[u8; 8]; 2],
    cells: [u32; 8],
}

/// Puts a face at one of the places of some eights.
#[inline]
pub(super) fn put(eights: &mut [Eight], place: usize, face: Face, cell: u32) {
    let (eight, byte) = (&mut eights[place / 8], place % 8);
    for axis in 0..2 {
        (eight.min[axis][byte], eight.max[axis][byte]) = (face.min[axis], face.max[axis]);
    }
    eight.cells[byte] = cell;
}

/// Visits the cell of each face in `eights` that overlaps `face` by more than an edge.
#[inline]
pub(super) fn for_each_overlap(eights: &[Eight], face: Face, mut visit: impl FnMut(u32)) {
    let in_each_byte = |edge: u8| u64::from(edge) * EACH_BYTE;
    let (min, max) = (face.min.map(in_each_byte), face.max.map(in_each_byte));
    let is_less = |low: u64, high: u64| (high | TOP_BITS) - EACH_BYTE - low;
    for eight in eights {
        let overlap_on = |axis: usize| {
            is_less(u64::from_le_bytes(eight.min[axis]), max[axis])
                & is_less(min[axis], u64::from_le_bytes(eight.max[axis]))
        };
        for bit in set_bits(overlap_on(0) & overlap_on(1) & TOP_BITS) {
            visit(eight.cells[bit as usize / 8]);
        }
    }
}
