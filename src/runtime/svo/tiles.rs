//! The ends of a [`Subtree`] as a flat list, for tools that draw the voxels.

use std::sync::Arc;

use super::{Chunk, Cube, Grid, Subtree, VoxelBox};

/// What a [`Tile`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// No voxel is blocked.
    Free,
    /// Every voxel is blocked.
    Blocked,
    /// Some of each. A local rebake keeps the same `Arc` for every chunk that it did not change.
    Mixed(Arc<Chunk>),
}

/// A chunk, or a uniform node of a chunk's size or more. Tiles fill the volume without overlap.
#[derive(Clone, Debug)]
pub struct Tile {
    bounds: VoxelBox,
    content: Content,
}

impl Tile {
    /// The tile's voxels, clipped to the volume.
    pub fn bounds(&self) -> VoxelBox {
        self.bounds
    }

    /// What it holds.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Every tile of a tree, in Morton order.
    pub(super) fn all(grid: &Grid, tree: &Subtree) -> Vec<Self> {
        let mut tiles = Vec::new();
        tree.for_each_end(grid, Cube::top(grid), &mut |end, bounds| {
            let content = match end {
                Subtree::Free => Content::Free,
                Subtree::Chunk(chunk) => Content::Mixed(chunk.clone()),
                _ => Content::Blocked,
            };
            tiles.push(Self { bounds, content });
        });
        tiles
    }
}
