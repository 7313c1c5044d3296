//! The box of one cell, or of the face between two.

use glam::{DVec3, Vec3A};

use crate::geometry::Aabb;
use crate::svo::{Grid, VoxelBox};
use crate::tolerances::STANDOFF;

/// A box in voxel space, in the form that the search computes with. Whole voxels are exact in it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CellBox {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl From<VoxelBox> for CellBox {
    fn from(voxels: VoxelBox) -> Self {
        Self { min: voxels.min.as_vec3a(), max: voxels.max.as_vec3a() }
    }
}

impl CellBox {
    pub fn point(point: Vec3A) -> Self {
        Self { min: point, max: point }
    }

    pub fn voxels(&self) -> VoxelBox {
        VoxelBox { min: self.min.as_uvec3(), max: self.max.as_uvec3() }
    }

    /// The part in which a path may have a corner.
    pub fn room(&self, grid: &Grid) -> Aabb {
        // The volume may end just inside its last voxel. All cells must then stand off less there,
        // or one that is only that sliver would have no room in common with its neighbours.
        let last = (grid.dimensions() - 1).as_dvec3();
        let in_last = ((grid.extent() - last) / 4.0).min(DVec3::splat(STANDOFF));
        let standoff = |is_last| DVec3::select(is_last, in_last, DVec3::splat(STANDOFF));
        let (min, max) = (self.min.as_dvec3(), self.max.as_dvec3().min(grid.extent()));
        Aabb::new(min + standoff(min.cmpge(last)), max - standoff(max.cmpgt(last)))
    }

    /// What it has in common with another: for two cells side by side, their shared face.
    #[inline]
    pub fn shared_with(&self, other: &Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether it is more than an edge.
    #[inline]
    pub fn has_area(&self) -> bool {
        self.min.cmple(self.max).all() && self.min.cmplt(self.max).bitmask().count_ones() >= 2
    }

    #[inline]
    pub fn closest_point(&self, point: Vec3A) -> Vec3A {
        point.max(self.min).min(self.max)
    }

    /// As [`Aabb::crossing`].
    #[inline]
    pub fn crossing(&self, from: Vec3A, to: Vec3A) -> Vec3A {
        let before = from.distance(self.closest_point(from));
        let after = to.distance(self.closest_point(to));
        self.closest_point(from.lerp(to, before / (before + after + 1e-6)))
    }
}
