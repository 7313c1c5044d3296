//! Boxes of whole voxels.

use glam::{IVec3, UVec3};

use crate::geometry::Aabb;

/// The voxels from `min` up to, and not including, `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VoxelBox {
    /// The first voxel inside.
    pub min: UVec3,
    /// One past the last voxel inside, on each axis.
    pub max: UVec3,
}

impl VoxelBox {
    /// Voxels along each axis.
    pub fn size(&self) -> UVec3 {
        self.max.saturating_sub(self.min)
    }

    /// How many voxels the box holds.
    pub fn voxel_count(&self) -> u64 {
        self.size().to_array().map(u64::from).iter().product()
    }

    /// Whether the voxel is one of the box's.
    pub fn contains(&self, voxel: UVec3) -> bool {
        self.min.cmple(voxel).all() && voxel.cmplt(self.max).all()
    }

    /// Whether the boxes have a voxel in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.max(other.min).cmplt(self.max.min(other.max)).all()
    }

    /// The space that the voxels fill, in voxel space.
    pub fn to_aabb(&self) -> Aabb {
        Aabb::new(self.min.as_dvec3(), self.max.as_dvec3())
    }

    /// The voxels that are also in `other`. Of two boxes that only touch, this is their shared face.
    pub fn within(&self, other: &Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The box cut in two across its longest side.
    pub fn halves(self) -> [Self; 2] {
        let (axis, [mut low, mut high]) = (self.size().max_position(), [self; 2]);
        low.max[axis] = self.min[axis].midpoint(self.max[axis]);
        high.min[axis] = low.max[axis];
        [low, high]
    }

    /// The sheet of voxels just beyond the face that looks along `side`, a unit vector on an axis.
    pub(crate) fn beyond(&self, side: IVec3) -> Self {
        let min =
            UVec3::select(side.cmpgt(IVec3::ZERO), self.max, self.min.saturating_add_signed(side));
        let max =
            UVec3::select(side.cmplt(IVec3::ZERO), self.min, self.max.saturating_add_signed(side));
        Self { min, max }
    }

    pub(crate) fn encloses(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    /// The voxels of a grid that `space` touches, if any.
    pub(crate) fn touched_by(space: &Aabb, dimensions: UVec3) -> Option<Self> {
        // The casts round toward zero and saturate. On a boundary, both sides are touched.
        let min = (space.min - 1e-9).as_uvec3();
        let max = (space.max + 1.0).as_uvec3().min(dimensions);
        min.cmplt(max).all().then_some(Self { min, max })
    }

    /// Every voxel, X fastest.
    pub(crate) fn voxels(self) -> impl Iterator<Item = UVec3> {
        let Self { min, max } = self;
        (min.z..max.z).flat_map(move |z| {
            (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| UVec3::new(x, y, z)))
        })
    }
}
