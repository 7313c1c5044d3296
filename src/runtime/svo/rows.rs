//! One chunk's voxels, unpacked: the form in which they are rasterised and divided into cells.

use glam::UVec3;

use super::Chunk;

const SIDE: usize = Chunk::SIDE as usize;

/// The bits below each index. A shift cannot make the last of them.
const BELOW: [u64; SIDE + 1] = {
    let (mut masks, mut bit) = ([0; SIDE + 1], 0);
    while bit < SIDE {
        masks[bit + 1] = masks[bit] << 1 | 1;
        bit += 1;
    }
    masks
};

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
    #[inline]
    pub(crate) fn span(first: u32, end: u32) -> u64 {
        BELOW[end as usize] & !BELOW[first as usize]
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

    /// Blocks the voxels that `other` does.
    pub(crate) fn block_all(&mut self, other: &Self) {
        let rows = self.0.as_flattened_mut().iter_mut();
        rows.zip(other.0.as_flattened()).for_each(|(row, more)| *row |= more);
    }

    /// Whether every voxel from `min` up to, and not including, `max` is blocked.
    #[inline]
    pub(crate) fn is_blocked(&self, min: UVec3, max: UVec3) -> bool {
        let span = Self::span(min.x, max.x);
        let mut planes = self.0[min.z as usize..max.z as usize].iter();
        planes.all(|plane| plane[min.y as usize..max.y as usize].iter().all(|row| span & !row == 0))
    }

    /// Takes away the free voxels that are set in `part`, if there are any, as rows of their own.
    pub(crate) fn split_off(&mut self, part: &Self) -> Option<Self> {
        let bits = part.0.as_flattened();
        self.0.as_flattened().iter().zip(bits).find(|&(row, part)| !row & part != 0)?;
        let mut taken = self.clone();
        taken.0.as_flattened_mut().iter_mut().zip(bits).for_each(|(row, part)| *row |= !part);
        self.block_all(part);
        Some(taken)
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
