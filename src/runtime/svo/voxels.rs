//! A volume's voxels, each free or blocked, ready to be looked up.

use glam::{DVec3, UVec3};

use super::{Content, Grid, Subtree, Tiles, VoxelBox};
use crate::geometry::Aabb;

/// A [`Subtree`] on its grid.
#[derive(Debug)]
pub(crate) struct Voxels {
    pub grid: Grid,
    pub tree: Subtree,
    pub tiles: Tiles,
}

impl Voxels {
    pub fn new(grid: Grid, tree: Subtree) -> Self {
        Self { tiles: Tiles::new(&grid, &tree, &mut |_| false), grid, tree }
    }

    /// Whether a voxel of the volume is blocked.
    pub fn is_blocked(&self, voxel: UVec3) -> bool {
        match self.tiles.at(voxel).content() {
            Content::Free => false,
            Content::Blocked => true,
            Content::Mixed(chunk) => chunk.free_side(voxel).is_none(),
        }
    }

    /// The blocked voxels that a small box in voxel space touches.
    pub fn blocked_touching(&self, space: &Aabb) -> impl Iterator<Item = UVec3> {
        let near = VoxelBox::touched_by(space, self.grid.dimensions());
        near.into_iter().flat_map(VoxelBox::voxels).filter(|&voxel| self.is_blocked(voxel))
    }

    /// Whether a blocked voxel lies within `margin` of a point in voxel space.
    pub fn touches_blocked(&self, point: DVec3, margin: f64) -> bool {
        self.blocked_touching(&Aabb::new(point - margin, point + margin)).any(|_| true)
    }

    /// Whether any voxel of a region, however large, is blocked.
    pub fn any_blocked_in(&self, region: &VoxelBox) -> bool {
        let mut found = false;
        self.tiles.for_each_in(region, &mut |tile| {
            found = found
                || match tile.content() {
                    Content::Free => false,
                    Content::Blocked => true,
                    Content::Mixed(chunk) => chunk.any_blocked_in(tile.bounds().within(region)),
                };
        });
        found
    }

    pub fn blocked_count(&self) -> u64 {
        let counts = self.tiles.list.iter().map(|tile| match tile.content() {
            Content::Free => 0,
            Content::Blocked => tile.bounds().voxel_count(),
            Content::Mixed(chunk) => chunk.blocked_count(),
        });
        counts.sum()
    }

    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>() + self.tiles.memory_bytes() + self.tree.memory_bytes()
    }
}
