//! One tile of the free space. It never changes: a rebake that touches it makes a new one, so whoever
//! holds a tile can tell by its address whether it still stands.

use std::sync::Arc;

use super::cells::{Region, TileCells};
use super::zones::Stencil;
use crate::cache::{Cache, Owner, Slot};
use crate::limits::{ALLOCATION_BYTES, Budget, Excess};
use crate::svo::{Chunk, Cover, Rows, Subtree, VoxelBox};

/// All that a tile's cells are made from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub bounds: VoxelBox,
    /// Free, or a chunk.
    pub voxels: Subtree,
    /// Those that reach it. A tile that is larger than a chunk is wholly inside each.
    pub stencils: Box<[Stencil]>,
}

impl Recipe {
    /// Whether the tile is a single cell.
    pub fn is_whole(&self) -> bool {
        let is_inside = |it: &Stencil| it.zone.is_some() && it.cover(&self.bounds) == Cover::All;
        self.voxels == Subtree::Free && self.stencils.iter().all(is_inside)
    }

    /// `chunk` is its voxels, unless they are all free.
    pub fn cells(
        &self,
        chunk: Option<&Chunk>,
        budget: &Budget,
    ) -> Result<(TileCells, Vec<Region>), Excess> {
        if self.is_whole() {
            let zones = self.stencils.iter().filter_map(|stencil| stencil.zone);
            return Ok(TileCells::whole(self.bounds, zones.collect()));
        }
        TileCells::new(
            chunk.map_or_else(Rows::free, Chunk::rows),
            self.bounds,
            &self.stencils,
            budget,
        )
    }
}

#[derive(Debug)]
pub(crate) struct Tile {
    pub recipe: Recipe,
    pub regions: Box<[Region]>,
    pub cell_count: u32,
    /// What making it took from its [`Budget`].
    pub steps: usize,
    /// Without its voxels, which the octree owns, and its cells, which the cache counts.
    pub memory_bytes: usize,
    pub is_whole: bool,
    pub(super) cells: Slot<TileCells>,
}

impl Tile {
    pub fn new(recipe: Recipe, regions: Box<[Region]>, cell_count: u32, steps: usize) -> Arc<Self> {
        let region_bytes = |region: &Region| {
            let lists = size_of_val(&*region.zones) + region.detours.0.len();
            size_of::<Region>() + lists + lists.min(1) * ALLOCATION_BYTES
        };
        let lists =
            size_of_val(&*recipe.stencils) + regions.iter().map(region_bytes).sum::<usize>();
        let (memory_bytes, is_whole) =
            (size_of::<Self>() + 2 * ALLOCATION_BYTES + lists, recipe.is_whole());
        Arc::new(Self {
            recipe,
            regions,
            cell_count,
            steps,
            memory_bytes,
            is_whole,
            cells: Slot::empty(),
        })
    }

    /// Leaves its cells in the cache.
    pub fn keep(self: &Arc<Self>, cells: TileCells, cache: &Cache) -> Arc<TileCells> {
        // Another thread may have made them meanwhile.
        let (cells, is_new) = self.cells.fill(|_| false, || cells);
        if is_new {
            cache.admit(self, cells.memory_bytes());
        }
        cells
    }
}

impl Owner for Tile {
    fn evict(&self) -> bool {
        self.cells.evict()
    }
}
