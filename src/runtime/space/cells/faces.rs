//! Finds which faces on one plane overlap, eight at a time.
//!
//! A face's edges are counted from a chunk's corner, so each fits in seven bits. Eight of them share
//! a word, and one subtraction compares all eight: the top bit of each byte is set beforehand, and
//! is still set afterwards just where nothing had to be borrowed.

use glam::Vec3A;

use super::CellBox;
use super::boxes::Block;
use crate::svo::{Chunk, set_bits};

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const TOP_BITS: u64 = 0x80 * EACH_BYTE;

/// The rectangle that a box shows across one axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    min: [u8; 2],
    max: [u8; 2],
}

impl Face {
    #[inline]
    pub(super) fn of(block: &Block, axis: usize) -> Self {
        let across = |corner: [u8; 3]| [corner[(axis + 1) % 3], corner[(axis + 2) % 3]];
        Self { min: across(block.min), max: across(block.max) }
    }

    /// The part of a box's face that is within a chunk's width of `corner`.
    #[inline]
    pub fn within(bounds: &CellBox, axis: usize, corner: Vec3A) -> Self {
        let narrow = |at: Vec3A| {
            (at - corner).min(Vec3A::splat(Chunk::SIDE as f32)).to_array().map(|at| at as u8)
        };
        Self::of(&Block { min: narrow(bounds.min), max: narrow(bounds.max) }, axis)
    }

    /// What it has in common with another, as a flat box on `plane`, in the chunk at `corner`.
    pub fn shared_with(self, other: Self, axis: usize, corner: Vec3A) -> CellBox {
        let mut shared = CellBox::point(corner);
        for (edge, across) in [(0, (axis + 1) % 3), (1, (axis + 2) % 3)] {
            shared.min[across] += f32::from(self.min[edge].max(other.min[edge]));
            shared.max[across] += f32::from(self.max[edge].min(other.max[edge]));
        }
        shared
    }

    pub(super) fn area(self) -> u32 {
        u32::from(self.max[0] - self.min[0]) * u32::from(self.max[1] - self.min[1])
    }
}

/// Up to eight faces. An unused place has no size, so it overlaps nothing.
#[derive(Clone, Copy, Debug, Default)]
struct Eight {
    min: [[u8; 8]; 2],
    max: [[u8; 8]; 2],
}

/// Faces sorted into planes, each with a value of the caller's.
#[derive(Debug)]
pub(super) struct Planes<T> {
    eights: Box<[Eight]>,
    values: Box<[T]>,
    /// For each plane, its first eight.
    firsts: Box<[u32]>,
}

impl<T: Copy + Default> Planes<T> {
    /// From faces that each come with their plane, below `count`, by a counting sort.
    #[inline]
    pub fn new(count: usize, faces: impl Iterator<Item = (usize, Face, T)> + Clone) -> Self {
        let (mut places, mut firsts) = (vec![0_u32; count], vec![0; count + 1]);
        faces.clone().for_each(|(plane, ..)| places[plane] += 1);
        for (plane, place) in places.iter_mut().enumerate() {
            firsts[plane + 1] = firsts[plane] + place.div_ceil(8);
            *place = 8 * firsts[plane];
        }
        let mut eights = vec![Eight::default(); firsts[count] as usize];
        let mut values = vec![T::default(); 8 * eights.len()];
        for (plane, face, value) in faces {
            let place = places[plane] as usize;
            let (eight, byte) = (&mut eights[place / 8], place % 8);
            for edge in 0..2 {
                (eight.min[edge][byte], eight.max[edge][byte]) = (face.min[edge], face.max[edge]);
            }
            values[place] = value;
            places[plane] += 1;
        }
        Self { eights: eights.into(), values: values.into(), firsts: firsts.into() }
    }

    /// Visits each face on a plane that overlaps `face` by more than an edge.
    #[inline]
    pub fn for_each_overlap(&self, plane: usize, face: Face, mut visit: impl FnMut(Face, T)) {
        let in_each_byte = |edge: u8| u64::from(edge) * EACH_BYTE;
        let both = |[u, v]: [u8; 2]| [in_each_byte(u), in_each_byte(v)];
        let (min, max) = (both(face.min), both(face.max));
        let is_less = |low: u64, high: u64| (high | TOP_BITS) - EACH_BYTE - low;
        let (first, end) = (self.firsts[plane] as usize, self.firsts[plane + 1] as usize);
        for (index, eight) in (first..).zip(&self.eights[first..end]) {
            let overlap_on = |edge: usize| {
                is_less(u64::from_le_bytes(eight.min[edge]), max[edge])
                    & is_less(min[edge], u64::from_le_bytes(eight.max[edge]))
            };
            for byte in set_bits(overlap_on(0) & overlap_on(1) & TOP_BITS).map(|it| it as usize / 8)
            {
                let edges = |[u, v]: &[[u8; 8]; 2]| [u[byte], v[byte]];
                visit(
                    Face { min: edges(&eight.min), max: edges(&eight.max) },
                    self.values[8 * index + byte],
                );
            }
        }
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.eights) + size_of_val(&*self.values) + size_of_val(&*self.firsts)
    }
}
