//! The octree above its chunks, as an immutable tree that one bake shares with the next.

use std::ops::AddAssign;
use std::sync::Arc;

use glam::UVec3;

use super::{Chunk, Grid, NodeState, Rows, StoredChunk, VoxelBox};
use crate::limits::ALLOCATION_BYTES;

/// The place of a node: a cube of `4 << layer` voxels a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cube {
    pub corner: UVec3,
    pub layer: u8,
}

impl Cube {
    /// The place of a grid's [`Subtree`]. A volume smaller than a chunk still gets a whole one.
    pub fn top(grid: &Grid) -> Self {
        Self { corner: UVec3::ZERO, layer: grid.layers().max(Chunk::LAYER) }
    }

    pub fn side(self) -> u32 {
        4 << self.layer
    }

    pub fn is_chunk(self) -> bool {
        self.layer == Chunk::LAYER
    }

    /// Octants are in Morton order: bit 0 is X, bit 1 is Y and bit 2 is Z.
    pub fn child(self, octant: usize) -> Self {
        let step = UVec3::new(octant as u32 & 1, octant as u32 >> 1 & 1, octant as u32 >> 2);
        Self { corner: self.corner + step * (self.side() / 2), layer: self.layer - 1 }
    }

    /// The octant that holds `voxel` in a node of `layer`.
    pub fn octant(layer: u8, voxel: UVec3) -> usize {
        let half = voxel >> (layer + 1) & 1;
        (half.x | half.y << 1 | half.z << 2) as usize
    }

    pub fn voxels(self) -> VoxelBox {
        VoxelBox { min: self.corner, max: self.corner + self.side() }
    }

    /// The cube's voxels that are in the volume, if any.
    pub fn clipped(self, grid: &Grid) -> Option<VoxelBox> {
        let max = (self.corner + self.side()).min(grid.dimensions());
        self.corner.cmplt(max).all().then_some(VoxelBox { min: self.corner, max })
    }
}

/// What a [`Cube`] of layer 4 or above holds. Only voxels inside the volume count, and a uniform
/// cube is never split, so a set of voxels has exactly one tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Subtree {
    Outside,
    Free,
    Blocked,
    Chunk(Arc<Chunk>),
    /// A chunk that is still in its file. Whatever cannot wait for it takes it as blocked.
    Stored(Arc<StoredChunk>),
    Split(Arc<[Subtree; 8]>),
}

impl Subtree {
    pub fn from_rows(rows: &Rows, size: UVec3) -> Self {
        match Chunk::pack(rows, size) {
            Ok(chunk) => Self::Chunk(Arc::new(chunk)),
            Err(NodeState::Blocked) => Self::Blocked,
            Err(_) => Self::Free,
        }
    }

    /// The parent of eight children, which it does without if they are all alike.
    pub fn from_children(children: [Self; 8]) -> Self {
        // The first child is inside the volume whenever its parent is.
        let first = &children[0];
        let uniform = matches!(first, Self::Free | Self::Blocked)
            && children.iter().all(|child| child == first || *child == Self::Outside);
        if uniform { first.clone() } else { Self::Split(Arc::new(children)) }
    }

    /// What one octant holds. For a uniform tree, that is the same again.
    pub fn child(&self, octant: usize) -> &Self {
        match self {
            Self::Split(children) => &children[octant],
            whole => whole,
        }
    }

    /// The chunk or uniform node that holds a voxel of the volume, and the side of its cube.
    #[inline]
    pub fn end_at(&self, grid: &Grid, voxel: UVec3) -> (&Self, u32) {
        let (mut tree, mut layer) = (self, Cube::top(grid).layer);
        while let Self::Split(children) = tree {
            (tree, layer) = (&children[Cube::octant(layer, voxel)], layer - 1);
        }
        (tree, 4 << layer)
    }

    /// Visits each chunk and uniform node with its voxels, in Morton order.
    pub fn for_each_end(&self, grid: &Grid, cube: Cube, visit: &mut impl FnMut(&Self, VoxelBox)) {
        match (self, cube.clipped(grid)) {
            (_, None) => {}
            (Self::Split(children), _) => (children.iter().enumerate())
                .for_each(|(octant, child)| child.for_each_end(grid, cube.child(octant), visit)),
            (end, Some(bounds)) => visit(end, bounds),
        }
    }

    /// Whether any of it is still in a file.
    pub fn is_streamed(&self) -> bool {
        match self {
            Self::Split(children) => children.iter().any(Self::is_streamed),
            end => matches!(end, Self::Stored(_)),
        }
    }

    pub fn memory_bytes(&self) -> usize {
        match self {
            Self::Chunk(chunk) => chunk.memory_bytes(),
            Self::Stored(_) => size_of::<StoredChunk>() + ALLOCATION_BYTES,
            Self::Split(children) => {
                size_of::<[Self; 8]>() + children.iter().map(Self::memory_bytes).sum::<usize>()
            }
            _ => 0,
        }
    }

    pub fn node_counts(&self, layer: u8) -> NodeCounts {
        let mut counts = NodeCounts::default();
        match self {
            Self::Chunk(chunk) => counts += chunk.node_counts(),
            Self::Split(children) => {
                counts.mixed[usize::from(layer)] = 1;
                children.iter().for_each(|child| counts += child.node_counts(layer - 1));
            }
            _ => {}
        }
        counts
    }
}

/// How many mixed nodes each layer has. Every other count follows: a mixed node has eight children,
/// or in layer 0 a leaf.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NodeCounts {
    pub mixed: [u64; Grid::MAX_LAYERS as usize + 1],
}

impl NodeCounts {
    /// The nodes of `layer` in an octree whose root is in layer `root`.
    pub fn nodes(&self, layer: u8, root: u8) -> u64 {
        if layer == root { 1 } else { 8 * self.mixed[usize::from(layer) + 1] }
    }
}

impl AddAssign for NodeCounts {
    fn add_assign(&mut self, other: Self) {
        self.mixed.iter_mut().zip(other.mixed).for_each(|(sum, more)| *sum += more);
    }
}
