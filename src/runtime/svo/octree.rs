//! One volume, baked for one agent.

use std::sync::{Arc, OnceLock};

use glam::UVec3;

use super::{Cube, Grid, Layers, NodeCounts, Tile, VoxelBox, Voxels};
use crate::cells::CellGraph;

/// Counts for one octree, all taken inside its volume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Nodes in all layers.
    pub nodes: u64,
    /// Nodes of layer 0 with both free and blocked voxels.
    pub leaves: u64,
    /// Voxels that geometry blocks.
    pub blocked_voxels: u64,
    /// Parts of this volume's searched space with no way between them, whatever the gates.
    pub islands: u32,
    /// Boxes into which that space is divided for the search.
    pub cells: u64,
}

/// The voxels of one volume for one agent, and the cells in which paths are searched.
#[derive(Debug)]
pub struct Octree {
    name: String,
    agent: usize,
    /// Blocked by geometry, and by nothing else.
    pub(crate) geometry: Arc<Voxels>,
    /// The same, unless "inside only" has also blocked the void round the level.
    pub(crate) interior: Arc<Voxels>,
    pub(crate) graph: CellGraph,
    counts: NodeCounts,
    layers: OnceLock<Layers>,
}

impl Octree {
    pub(crate) fn new(
        name: String,
        agent: usize,
        geometry: Arc<Voxels>,
        interior: Arc<Voxels>,
        graph: CellGraph,
    ) -> Self {
        let counts = geometry.tree.node_counts(Cube::top(&geometry.grid).layer);
        Self { name, agent, geometry, interior, graph, counts, layers: OnceLock::new() }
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
        &self.geometry.grid
    }

    /// How much of everything there is.
    pub fn stats(&self) -> Stats {
        let root = self.grid().layers();
        Stats {
            nodes: (0..=root).map(|layer| self.counts.nodes(layer, root)).sum(),
            leaves: self.counts.mixed[0],
            blocked_voxels: self.geometry.blocked_count(),
            islands: self.graph.island_count(),
            cells: self.graph.cell_count() as u64,
        }
    }

    /// The chunks and large uniform nodes that fill the volume, in Morton order.
    #[doc(hidden)]
    pub fn tiles(&self) -> &[Tile] {
        &self.geometry.tiles.list
    }

    /// The searched space in one of this octree's tiles, as boxes, each with its island in this
    /// volume alone. [`Navigation::cells`](crate::Navigation::cells) knows of gates and joins too.
    pub fn cells<'a>(&'a self, tile: &Tile) -> impl Iterator<Item = (VoxelBox, u32)> + use<'a> {
        let bounds = tile.bounds();
        (self.graph.cells_in(&bounds).into_iter()).map(move |cell| {
            (self.graph.bounds(cell).voxels().within(&bounds), self.graph.island(cell))
        })
    }

    /// The linked nodes of the whole volume. The first call derives them, in time and memory that
    /// grow with their number; in a large world, ask for [a region](Self::layers_in).
    pub fn layers(&self) -> &Layers {
        self.layers.get_or_init(|| self.layers_in(&self.grid().bounds()))
    }

    /// The linked nodes from the root down to the voxels of a region. A mixed node that lies wholly
    /// outside the region is left closed, with no children.
    pub fn layers_in(&self, region: &VoxelBox) -> Layers {
        Layers::new(self.grid(), &self.geometry.tree, region)
    }

    /// As [`layers_in`](Self::layers_in), with every node of layer `finest` left closed. A wide
    /// region is then cheap, since the nodes that make most of the cost are the finest.
    pub fn layers_down_to(&self, region: &VoxelBox, finest: u8) -> Layers {
        Layers::down_to(self.grid(), &self.geometry.tree, region, finest)
    }

    /// Whether geometry blocks a voxel. One outside the volume counts as blocked.
    pub fn is_blocked(&self, voxel: UVec3) -> bool {
        !self.grid().bounds().contains(voxel) || self.geometry.is_blocked(voxel)
    }

    /// The island of a searched voxel, in this volume alone. The largest island is the first.
    pub fn island_at(&self, voxel: UVec3) -> Option<u32> {
        let cell = self.grid().bounds().contains(voxel).then(|| self.graph.cell_at(voxel))?;
        Some(self.graph.island(cell?))
    }

    /// Whether "inside only" has dropped any of its space.
    pub fn has_void(&self) -> bool {
        !Arc::ptr_eq(&self.geometry, &self.interior)
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let layers = self.layers.get().map_or(0, Layers::memory_bytes);
        let interior = if self.has_void() { self.interior.memory_bytes() } else { 0 };
        let voxels = self.geometry.memory_bytes() + interior;
        size_of::<Self>() + voxels + self.graph.memory_bytes() + layers
    }
}
