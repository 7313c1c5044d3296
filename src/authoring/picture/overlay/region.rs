//! The linked nodes of the part of an octree that is being looked at.

use glam::{DAffine3, DVec3};
use voxwing_runtime::svo::{Grid, Layers, Link, Octree, VoxelBox};

use crate::picture::unit_cube_onto;

/// The nodes round a box of voxels, from the root down to a layer.
pub(super) struct Region<'a> {
    pub grid: &'a Grid,
    pub layers: Layers,
}

impl<'a> Region<'a> {
    /// All within `nodes` nodes of layer `finest` from a point in voxel space.
    pub fn around(octree: &'a Octree, point: DVec3, nodes: u32, finest: u8) -> Self {
        let reach = f64::from(nodes) * f64::from(side_of(finest));
        // The casts stop at 0.
        let voxels =
            VoxelBox { min: (point - reach).as_uvec3(), max: (point + reach).ceil().as_uvec3() };
        Self { grid: octree.grid(), layers: octree.layers_down_to(&voxels, finest) }
    }

    pub fn center(&self, link: Link) -> DVec3 {
        self.grid.to_world(self.layers.bounds(link).to_aabb().center())
    }

    /// Carries the cube from -0.5 to 0.5 onto a node's part of the volume.
    pub fn cube(&self, link: Link) -> DAffine3 {
        cube_of(self.grid, &self.layers.bounds(link))
    }
}

/// In voxels.
pub(super) fn side_of(layer: u8) -> u32 {
    4 << layer
}

/// The way that a link leads, by its place among a node's six.
pub(super) fn direction_of(slot: usize) -> DVec3 {
    DVec3::AXES[slot / 2] * if slot.is_multiple_of(2) { 1.0 } else { -1.0 }
}

pub(super) fn cube_of(grid: &Grid, voxels: &VoxelBox) -> DAffine3 {
    let (scale, corner) = (DVec3::splat(grid.voxel_size()), grid.to_world(DVec3::ZERO));
    DAffine3::from_scale_rotation_translation(scale, grid.rotation(), corner)
        * unit_cube_onto(&voxels.to_aabb())
}
