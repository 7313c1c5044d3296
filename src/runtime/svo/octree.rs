//! One volume, baked for one agent.

use std::sync::OnceLock;

use glam::{DVec3, UVec3};

use super::{Content, Cube, Grid, Layers, NodeCounts, Subtree, Tile, Tiles, VoxelBox};
use crate::cells::CellGraph;
use crate::geometry::Aabb;

/// Counts for one octree, all taken inside its volume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Nodes in all layers.
    pub nodes: u64,
    /// Nodes of layer 0 with both free and blocked voxels.
    pub leaves: u64,
    /// Voxels that the agent may not touch.
    pub blocked_voxels: u64,
    /// Parts of the free space with no way between them.
    pub islands: u32,
    /// Boxes into which the free space is divided for the search.
    pub cells: u64,
}

/// The voxels of one volume for one agent, and the cells in which paths are searched.
#[derive(Debug)]
pub struct Octree {
    name: String,
    agent: usize,
    grid: Grid,
    pub(crate) tree: Subtree,
    pub(crate) tiles: Tiles,
    pub(crate) graph: CellGraph,
    counts: NodeCounts,
    layers: OnceLock<Layers>,
}

impl Octree {
    /// Derives everything else from the voxels. Work on tiles that `previous`, a bake of the same
    /// grid, shares with `tree` is not repeated.
    pub(crate) fn new(
        name: String,
        agent: usize,
        grid: Grid,
        tree: Subtree,
        previous: Option<&Self>,
    ) -> Self {
        let tiles = Tiles::new(&grid, &tree);
        let graph = CellGraph::new(&tiles, previous.map(|octree| (&octree.tiles, &octree.graph)));
        let counts = tree.node_counts(Cube::top(&grid).layer);
        Self { name, agent, grid, tree, tiles, graph, counts, layers: OnceLock::new() }
    }

    /// The volume's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The index of the agent that this was baked for.
    pub fn agent(&self) -> usize {
        self.agent
    }

    /// Where the voxels lie.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// How much of everything there is.
    pub fn stats(&self) -> Stats {
        let root = self.grid.layers();
        Stats {
            nodes: (0..=root).map(|layer| self.counts.nodes(layer, root)).sum(),
            leaves: self.counts.mixed[0],
            blocked_voxels: self.grid.bounds().voxel_count() - self.graph.free_voxels(),
            islands: self.graph.island_count(),
            cells: self.graph.cell_count() as u64,
        }
    }

    /// The chunks and large uniform nodes that fill the volume, in Morton order.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles.list
    }

    /// The free space in one of this octree's tiles, as boxes, each with its island.
    pub fn cells<'a>(&'a self, tile: &Tile) -> impl Iterator<Item = (VoxelBox, u32)> + use<'a> {
        self.graph
            .cells_of(tile)
            .map(|cell| (self.graph.bounds(cell).voxels(), self.graph.island(cell)))
    }

    /// The linked nodes. The first call derives them, in time that grows with their number.
    pub fn layers(&self) -> &Layers {
        self.layers.get_or_init(|| Layers::new(&self.grid, &self.tree, &self.counts))
    }

    /// Whether a voxel is blocked. One outside the volume is.
    pub fn is_blocked(&self, voxel: UVec3) -> bool {
        !self.grid.bounds().contains(voxel)
            || match self.tiles.at(voxel).content() {
                Content::Free => false,
                Content::Blocked => true,
                Content::Mixed(chunk) => chunk.free_side(voxel).is_none(),
            }
    }

    /// The island of a free voxel. Islands are numbered by size, the largest first.
    pub fn island_at(&self, voxel: UVec3) -> Option<u32> {
        let tile = self.grid.bounds().contains(voxel).then(|| self.tiles.at(voxel))?;
        Some(self.graph.island(self.graph.cell_at(tile, voxel)?))
    }

    /// Whether a blocked voxel of the volume lies within `margin` of a point in voxel space.
    pub(crate) fn touches_blocked(&self, point: DVec3, margin: f64) -> bool {
        let near = VoxelBox::touched_by(
            &Aabb::new(point - margin, point + margin),
            self.grid.dimensions(),
        );
        near.is_some_and(|near| near.voxels().any(|voxel| self.is_blocked(voxel)))
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let layers = self.layers.get().map_or(0, Layers::memory_bytes);
        size_of::<Self>() + self.tiles.memory_bytes() + self.graph.memory_bytes() + layers
    }
}
