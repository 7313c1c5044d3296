//! One volume, baked for one agent.

use std::sync::OnceLock;

use glam::UVec3;

use super::tiles::Tile;
use super::{Cube, Grid, Layers, Subtree, VoxelBox};

/// Counts for one octree, all taken inside its volume.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// What a bake makes of one volume for one agent, and a file stores.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Voxels {
    pub name: String,
    pub agent: usize,
    pub grid: Grid,
    /// Blocked by geometry, and by nothing else.
    pub geometry: Subtree,
    /// The same, unless "inside only" has also blocked the void round the level.
    pub interior: Subtree,
}

/// The voxels of one volume for one agent.
///
/// In a [streamed](crate::Navigation::stream) file, the tiles that have both free and blocked
/// voxels are not here, and read as blocked.
#[derive(Debug)]
pub struct Octree {
    pub(crate) voxels: Voxels,
    islands: u32,
    cells: u64,
    stats: OnceLock<Stats>,
    tiles: OnceLock<Vec<Tile>>,
    layers: OnceLock<Layers>,
}

impl Octree {
    pub(crate) fn new(voxels: Voxels, islands: u32, cells: u64) -> Self {
        let (stats, tiles, layers) = Default::default();
        Self { voxels, islands, cells, stats, tiles, layers }
    }

    /// The volume's name.
    pub fn name(&self) -> &str {
        &self.voxels.name
    }

    /// The index of the agent that this was baked for.
    pub fn agent(&self) -> usize {
        self.voxels.agent
    }

    /// Where the voxels lie.
    pub fn grid(&self) -> &Grid {
        &self.voxels.grid
    }

    /// How much of everything there is. The first call counts.
    pub fn stats(&self) -> Stats {
        *self.stats.get_or_init(|| {
            let (Voxels { grid, geometry, .. }, top) = (&self.voxels, Cube::top(self.grid()));
            let (counts, mut blocked_voxels) = (geometry.node_counts(top.layer), 0);
            geometry.for_each_end(grid, top, &mut |end, bounds| {
                blocked_voxels += match end {
                    Subtree::Free => 0,
                    Subtree::Chunk(chunk) => chunk.blocked_count(),
                    _ => bounds.voxel_count(),
                }
            });
            Stats {
                nodes: (0..=grid.layers()).map(|layer| counts.nodes(layer, grid.layers())).sum(),
                leaves: counts.mixed[0],
                blocked_voxels,
                islands: self.islands,
                cells: self.cells,
            }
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
        Layers::new(self.grid(), &self.voxels.geometry, region)
    }

    /// As [`layers_in`](Self::layers_in), with every node of layer `finest` left closed. A wide
    /// region is then cheap, since the nodes that make most of the cost are the finest.
    pub fn layers_down_to(&self, region: &VoxelBox, finest: u8) -> Layers {
        Layers::down_to(self.grid(), &self.voxels.geometry, region, finest)
    }

    /// Whether geometry blocks a voxel. One outside the volume counts as blocked.
    pub fn is_blocked(&self, voxel: UVec3) -> bool {
        !self.grid().bounds().contains(voxel)
            || match self.voxels.geometry.end_at(self.grid(), voxel).0 {
                Subtree::Free => false,
                Subtree::Chunk(chunk) => chunk.free_side(voxel).is_none(),
                _ => true,
            }
    }

    /// Whether "inside only" has dropped any of its space.
    pub fn has_void(&self) -> bool {
        self.voxels.geometry != self.voxels.interior
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let layers = self.layers.get().map_or(0, Layers::memory_bytes);
        let tiles = self.tiles.get().map_or(0, |tiles| size_of_val(&**tiles));
        let interior = if self.has_void() { self.voxels.interior.memory_bytes() } else { 0 };
        size_of::<Self>() + self.voxels.geometry.memory_bytes() + interior + layers + tiles
    }
}

/// The packed form of an [`Octree`], which the editor draws from.
pub trait InspectOctree {
    /// The chunks and large uniform nodes that fill the volume, in Morton order.
    fn tiles(&self) -> &[Tile];
}

impl InspectOctree for Octree {
    fn tiles(&self) -> &[Tile] {
        self.tiles.get_or_init(|| Tile::all(self.grid(), &self.voxels.geometry))
    }
}
