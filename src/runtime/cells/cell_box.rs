//! The box of one cell.

use glam::{UVec3, Vec3A};

use crate::svo::VoxelBox;

/// A [`VoxelBox`] in half the memory. A volume has at most 16,384 voxels a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellBox {
    pub min: [u16; 3],
    pub max: [u16; 3],
}

impl CellBox {
    pub fn new(min: UVec3, max: UVec3) -> Self {
        let narrow = |corner: UVec3| corner.to_array().map(|at| at as u16);
        Self { min: narrow(min), max: narrow(max) }
    }

    pub fn voxels(&self) -> VoxelBox {
        VoxelBox { min: self.min.map(u32::from).into(), max: self.max.map(u32::from).into() }
    }

    /// The lowest and highest corners, for the search's arithmetic.
    #[inline]
    pub fn corners(&self) -> (Vec3A, Vec3A) {
        (self.min.map(f32::from).into(), self.max.map(f32::from).into())
    }
}
