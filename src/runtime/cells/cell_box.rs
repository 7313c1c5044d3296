//! The box of one cell.

use glam::{DVec3, UVec3, Vec3A};

use crate::geometry::Aabb;
use crate::svo::{Grid, VoxelBox};
use crate::tolerances::STANDOFF;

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

    /// The part in which a path may have a corner, in voxel space.
    pub fn roomy_part(&self, grid: &Grid) -> Aabb {
        // The volume may end just inside its last voxel. All cells must then stand off less there,
        // or one that is only that sliver would have no room in common with its neighbours.
        let last = (grid.dimensions() - 1).as_dvec3();
        let in_last = ((grid.extent() - last) / 4.0).min(DVec3::splat(STANDOFF));
        let standoff = |is_last| DVec3::select(is_last, in_last, DVec3::splat(STANDOFF));
        let Aabb { min, max } = grid.clip(&self.voxels());
        Aabb::new(min + standoff(min.cmpge(last)), max - standoff(max.cmpgt(last)))
    }

    /// The lowest and highest corners, for the search's arithmetic.
    #[inline]
    pub fn corners(&self) -> (Vec3A, Vec3A) {
        (self.min.map(f32::from).into(), self.max.map(f32::from).into())
    }
}
