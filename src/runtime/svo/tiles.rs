//! The ends of a [`Subtree`], numbered, with a way to find them by position.

use std::sync::Arc;

use glam::UVec3;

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
    pub(crate) index: u32,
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

    /// Whether this has the same voxels as a tile of an earlier bake. A shared chunk is not read.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.bounds == other.bounds && self.content == other.content
    }
}

#[derive(Clone, Copy, Debug)]
enum Slot {
    Outside,
    Tile(u32),
    Branch(u32),
}

/// Every tile of an octree, in Morton order.
#[derive(Debug)]
pub(crate) struct Tiles {
    pub list: Vec<Tile>,
    branches: Vec<[Slot; 8]>,
    top: Cube,
    root: Slot,
}

impl Tiles {
    /// A free node that is larger than a chunk becomes several tiles if `must_split` says so.
    pub fn new(grid: &Grid, tree: &Subtree, must_split: &mut dyn FnMut(&VoxelBox) -> bool) -> Self {
        let top = Cube::top(grid);
        let mut tiles = Self { list: Vec::new(), branches: Vec::new(), top, root: Slot::Outside };
        tiles.root = tiles.add(grid, tree, top, must_split);
        tiles
    }

    fn add(
        &mut self,
        grid: &Grid,
        tree: &Subtree,
        cube: Cube,
        must_split: &mut dyn FnMut(&VoxelBox) -> bool,
    ) -> Slot {
        let Some(bounds) = cube.clipped(grid) else {
            return Slot::Outside;
        };
        let content = match tree {
            Subtree::Free if cube.is_chunk() || !must_split(&bounds) => Content::Free,
            Subtree::Blocked | Subtree::Outside => Content::Blocked,
            Subtree::Chunk(chunk) => Content::Mixed(chunk.clone()),
            Subtree::Split(_) | Subtree::Free => {
                let slots = std::array::from_fn(|octant| {
                    self.add(grid, tree.child(octant), cube.child(octant), must_split)
                });
                self.branches.push(slots);
                return Slot::Branch(self.branches.len() as u32 - 1);
            }
        };
        let index = self.list.len() as u32;
        self.list.push(Tile { bounds, content, index });
        Slot::Tile(index)
    }

    /// The tile that holds a voxel of the volume.
    #[inline]
    pub fn at(&self, voxel: UVec3) -> &Tile {
        let (mut slot, mut layer) = (self.root, self.top.layer);
        loop {
            match slot {
                Slot::Branch(branch) => {
                    slot = self.branches[branch as usize][Cube::octant(layer, voxel)]
                }
                Slot::Tile(tile) => return &self.list[tile as usize],
                Slot::Outside => unreachable!("{voxel} is outside the volume"),
            }
            layer -= 1;
        }
    }

    /// Visits, in Morton order, the tiles that have a voxel in `region`.
    pub fn for_each_in<'a>(&'a self, region: &VoxelBox, visit: &mut impl FnMut(&'a Tile)) {
        self.descend(self.root, self.top, region, visit);
    }

    fn descend<'a>(
        &'a self,
        slot: Slot,
        cube: Cube,
        region: &VoxelBox,
        visit: &mut impl FnMut(&'a Tile),
    ) {
        match slot {
            Slot::Tile(tile) if self.list[tile as usize].bounds.overlaps(region) => {
                visit(&self.list[tile as usize])
            }
            Slot::Branch(branch)
                if region
                    .overlaps(&VoxelBox { min: cube.corner, max: cube.corner + cube.side() }) =>
            {
                for (octant, &child) in self.branches[branch as usize].iter().enumerate() {
                    self.descend(child, cube.child(octant), region, visit);
                }
            }
            _ => {}
        }
    }

    /// Without the chunks, which the tree owns.
    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.list) + size_of_val(&*self.branches)
    }
}
