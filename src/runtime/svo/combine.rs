//! New trees from old ones. What is not changed is shared.

use rayon::prelude::*;

use super::{Cube, Grid, Rows, Subtree, VoxelBox};

/// How much of a box of voxels is in some set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cover {
    None,
    /// Some, or not known. Never the answer for a single voxel.
    Part,
    All,
}

impl Subtree {
    /// Blocked wherever either tree is.
    pub fn union(&self, other: &Self, grid: &Grid, cube: Cube) -> Self {
        let Some(region) = cube.clipped(grid) else {
            return Self::Outside;
        };
        match (self, other) {
            (tree, Self::Free) | (Self::Free, tree) => tree.clone(),
            (Self::Blocked, _) | (_, Self::Blocked) => Self::Blocked,
            (Self::Chunk(ours), Self::Chunk(theirs)) => {
                let mut rows = ours.rows();
                rows.block_all(&theirs.rows());
                Self::from_rows(&rows, region.size())
            }
            _ => Self::from_children(std::array::from_fn(|octant| {
                self.child(octant).union(other.child(octant), grid, cube.child(octant))
            })),
        }
    }

    /// The tree with the voxels of a set blocked too.
    pub fn blocking(&self, grid: &Grid, cube: Cube, set: &impl Fn(&VoxelBox) -> Cover) -> Self {
        let Some(region) = cube.clipped(grid) else {
            return Self::Outside;
        };
        match (self, set(&region)) {
            (Self::Blocked, _) | (_, Cover::All) => Self::Blocked,
            (_, Cover::None) => self.clone(),
            _ if cube.is_chunk() => {
                let mut rows = self.rows();
                block_in_rows(&mut rows, &region, region, set);
                Self::from_rows(&rows, region.size())
            }
            _ => Self::from_children(std::array::from_fn(|octant| {
                self.child(octant).blocking(grid, cube.child(octant), set)
            })),
        }
    }

    /// The tree with some boxes blocked too.
    pub fn with_boxes(&self, grid: &Grid, cube: Cube, boxes: &[VoxelBox]) -> Self {
        let Some(region) = cube.clipped(grid) else {
            return Self::Outside;
        };
        let boxes: Vec<_> = boxes.iter().copied().filter(|part| part.overlaps(&region)).collect();
        if boxes.is_empty() {
            self.clone()
        } else if *self == Self::Blocked || boxes.iter().any(|part| part.encloses(&region)) {
            Self::Blocked
        } else if cube.is_chunk() {
            let mut rows = self.rows();
            for part in boxes.iter().map(|part| part.within(&region)) {
                rows.block(part.min - region.min, part.max - region.min);
            }
            Self::from_rows(&rows, region.size())
        } else {
            Self::from_each_octant(|octant| {
                self.child(octant).with_boxes(grid, cube.child(octant), &boxes)
            })
        }
    }

    /// The tree with each chunk, and each larger uniform node, replaced.
    pub fn map_tiles(
        &self,
        grid: &Grid,
        cube: Cube,
        replace: &(impl Fn(&Self, VoxelBox) -> Self + Sync),
    ) -> Self {
        match (self, cube.clipped(grid)) {
            (_, None) => Self::Outside,
            (Self::Split(children), _) => Self::from_each_octant(|octant| {
                children[octant].map_tiles(grid, cube.child(octant), replace)
            }),
            (tile, Some(region)) => replace(tile, region),
        }
    }

    fn from_each_octant(child: impl Fn(usize) -> Self + Sync + Send) -> Self {
        let children: Vec<Self> = (0..8).into_par_iter().map(child).collect();
        Self::from_children(std::array::from_fn(|octant| children[octant].clone()))
    }

    /// The voxels of a chunk, or of a free cube of a chunk's size.
    fn rows(&self) -> Rows {
        match self {
            Self::Chunk(chunk) => chunk.rows(),
            _ => Rows::free(),
        }
    }
}

fn block_in_rows(
    rows: &mut Rows,
    chunk: &VoxelBox,
    part: VoxelBox,
    set: &impl Fn(&VoxelBox) -> Cover,
) {
    match set(&part) {
        Cover::None => {}
        Cover::All => rows.block(part.min - chunk.min, part.max - chunk.min),
        Cover::Part => {
            part.halves().into_iter().for_each(|half| block_in_rows(rows, chunk, half, set));
        }
    }
}
