//! The tiles of one volume, their regions, and the portals between those.
//!
//! [`build`] makes a graph from voxels, or from a file's index. [`areas`] then merges its regions.

mod areas;
mod build;

use std::sync::Arc;

pub(crate) use build::{Outline, Refusal};

use super::cells::{Region, TileCells};
use super::partition::Partition;
use super::portals::Portal;
use super::reader::Reader;
use super::tile::Tile;
use super::zones::Stencil;
use crate::cache::Cache;
use crate::limits::{ALLOCATION_BYTES, Budget, Excess};
use crate::svo::{Octree, VoxelBox, Voxels};
use areas::Areas;

/// A tile in its place. What is behind an `Arc` is shared with earlier and later bakes.
#[derive(Debug)]
pub(crate) struct Node {
    pub tile: Arc<Tile>,
    /// Sorted by the region that they leave.
    portals: Arc<[Portal]>,
    /// How many portals, and how many regions, the tiles before it have.
    first_portal: u32,
    pub first_region: u32,
    /// Whether it is a single cell, and so costs nothing to read.
    pub is_whole: bool,
}

#[derive(Debug)]
pub(crate) struct Graph {
    /// The zones that reach the volume, and the finer volumes that it cedes voxels to.
    pub stencils: Vec<Stencil>,
    pub partition: Partition,
    pub nodes: Vec<Node>,
    /// For each portal, the tile that it leads to.
    targets: Vec<u32>,
    pub areas: Areas,
    pub cache: Arc<Cache>,
    /// The bytes and the steps that it took from its [`Budget`].
    cost: [usize; 2],
}

impl Graph {
    /// The graph with the octree of the voxels that it was made from.
    pub fn with_octree(self, voxels: Voxels) -> (Arc<Octree>, Arc<Self>) {
        let cells = self.nodes.iter().map(|node| u64::from(node.tile.cell_count)).sum();
        (Arc::new(Octree::new(voxels, self.areas.island_count(), cells)), Arc::new(self))
    }

    /// Takes from `budget` what making this graph again would.
    pub fn charge_again(&self, budget: &Budget) -> Result<(), Excess> {
        budget.keep(self.cost[0]).and(budget.work(self.cost[1]))
    }

    #[inline]
    pub fn tile(&self, tile: u32) -> &Tile {
        &self.nodes[tile as usize].tile
    }

    #[inline]
    pub fn region(&self, tile: u32, region: u32) -> &Region {
        &self.tile(tile).regions[region as usize]
    }

    /// A region's number in the whole volume.
    #[inline]
    pub fn region_number(&self, tile: u32, region: u32) -> u32 {
        self.nodes[tile as usize].first_region + region
    }

    pub fn region_count(&self) -> usize {
        self.areas.of_region.len()
    }

    pub fn portal_count(&self) -> usize {
        self.targets.len()
    }

    #[inline]
    pub fn cells(&self, tile: u32, reader: &Reader) -> Option<Arc<TileCells>> {
        reader.cells(&self.nodes[tile as usize].tile, &self.cache)
    }

    /// Each portal of a tile, with the tile that it leads to.
    pub fn portals(&self, tile: u32) -> impl ExactSizeIterator<Item = (&Portal, u32)> {
        let node = &self.nodes[tile as usize];
        let targets = &self.targets[node.first_portal as usize..][..node.portals.len()];
        node.portals.iter().zip(targets.iter().copied())
    }

    /// Each portal out of one region: its number in the whole volume, itself, and its tile.
    #[inline]
    pub fn exits(&self, tile: u32, region: u32) -> impl Iterator<Item = (u32, &Portal, u32)> {
        let Node { portals, first_portal, .. } = &self.nodes[tile as usize];
        let skipped =
            if region == 0 { 0 } else { portals.partition_point(|it| it.regions[0] < region) };
        let numbered = (first_portal + skipped as u32..).zip(&portals[skipped..]);
        numbered
            .take_while(move |(_, portal)| portal.regions[0] == region)
            .map(|(number, portal)| (number, portal, self.targets[number as usize]))
    }

    /// The portal of a tile with this number, and the tile that it leads to.
    #[inline]
    pub fn portal(&self, tile: u32, number: u32) -> (&Portal, u32) {
        let node = &self.nodes[tile as usize];
        (&node.portals[(number - node.first_portal) as usize], self.targets[number as usize])
    }

    /// Visits each cell that has a voxel in a box, as its tile, that tile's cells and its index.
    pub fn for_each_cell_in(
        &self,
        voxels: &VoxelBox,
        reader: &Reader,
        mut visit: impl FnMut(u32, &TileCells, u32),
    ) {
        self.partition.for_each_in(voxels, |tile| {
            let Some(cells) = self.cells(tile, reader) else { return };
            for (cell, bounds) in (0..).zip(&cells.boxes) {
                if bounds.voxels().overlaps(voxels) {
                    visit(tile, &cells, cell);
                }
            }
        });
    }

    /// The steps that it takes to find the cells in a box.
    pub fn steps_to_search(&self, voxels: &VoxelBox) -> usize {
        let mut steps = 0;
        self.partition.for_each_in(voxels, |tile| steps += 4 + self.tile(tile).cell_count / 4);
        steps as usize
    }

    /// What always stays in memory.
    pub fn memory_bytes(&self) -> usize {
        let nodes: usize = self.nodes.iter().map(Node::memory_bytes).sum();
        nodes + self.partition.memory_bytes() + self.areas.memory_bytes()
    }
}

impl Node {
    fn memory_bytes(&self) -> usize {
        let portals = self.portals.len() * (size_of::<Portal>() + size_of::<u32>());
        size_of::<Self>() + self.tile.memory_bytes + portals + ALLOCATION_BYTES
    }
}
