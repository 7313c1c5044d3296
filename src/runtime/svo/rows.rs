//! One chunk's voxels, unpacked: the form in which they are rasterised and divided into cells.

use glam::UVec3;

use super::Chunk;

const SIDE: usize = Chunk::SIDE as usize;

/// 64³ voxels as 64 × 64 words, each a row along X. A set bit is a blocked voxel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rows(pub(crate) Box<[[u64; SIDE]; SIDE]>);

impl Rows {
    /// The row at `y` and `z`, each below 64. Bit `x` is set where that voxel is blocked.
    pub fn row(&self, y: u32, z: u32) -> u64 {
        self.0[z as usize][y as usize]
    }

    pub(crate) fn free() -> Self {
        Self(Box::new([[0; SIDE]; SIDE]))
    }

    /// The bits from `first` up to, and not including, `end`; both at most 64.
    pub(crate) fn span(first: u32, end: u32) -> u64 {
        let below = |bit: u32| ((1u128 << bit) - 1) as u64;
        below(end) & !below(first)
    }

    /// Blocks the voxels from `min` up to, and not including, `max`.
    pub(crate) fn block(&mut self, min: UVec3, max: UVec3) {
        let span = Self::span(min.x, max.x);
        for plane in &mut self.0[min.z as usize..max.z as usize] {
            for row in &mut plane[min.y as usize..max.y as usize] {
                *row |= span;
            }
        }
    }

    /// Blocks everything beyond `size`: the padding where a chunk sticks out of its volume.
    pub(crate) fn block_padding(&mut self, size: UVec3) {
        for (axis, inside) in UVec3::AXES.into_iter().zip(size.to_array()) {
            if inside < Chunk::SIDE {
                self.block(axis * inside, UVec3::splat(Chunk::SIDE));
            }
        }
    }
}
