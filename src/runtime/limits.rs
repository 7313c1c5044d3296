//! The most that one bake or one file may cost. `docs/limits.md` lists these for users.
//!
//! A few compressed bytes can describe a vast amount of noise, and the work on zones, joins and
//! seeds grows with the product of their numbers. So besides capping each count, a [`Budget`] caps
//! the sum. A bake and a load draw on it alike, so whatever is baked can be loaded.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The most octrees, one for each volume and agent.
pub(crate) const MOST_OCTREES: usize = 4096;
pub(crate) const MOST_SEEDS: usize = 4096;
/// The most chunks in one octree.
pub(crate) const MOST_CHUNKS: usize = 1 << 18;
pub(crate) const MOST_VOXEL_BYTES: usize = 1 << 30;
/// Nodes of a chunk's size or more. Each takes one byte in a file, but some hundreds once loaded.
const MOST_LARGE_NODES: usize = 1 << 21;
const MOST_INDEX_BYTES: u64 = 1 << 30;
/// About ten seconds of one core.
const MOST_STEPS: u64 = 1 << 30;

/// The cells that are kept when a game gives no budget. Past this, they are made again as needed.
pub(crate) const CELL_CACHE_BYTES: usize = 384 << 20;
/// What is cached under any budget. A question about a point or a line holds no tile from one try
/// to the next, so the few that it needs must fit together.
pub(crate) const LEAST_CACHE_BYTES: usize = 1 << 20;
/// What an allocation costs beyond its contents: the allocator's header, and any counts of an `Arc`.
pub(crate) const ALLOCATION_BYTES: usize = 24;

/// A step is about one test of a box. One pass over the rows of a chunk takes this many.
pub(crate) const STEPS_FOR_ROWS: usize = 200;
/// Drawing a zone into a chunk, dividing a chunk into cells, or packing it.
pub(crate) const STEPS_FOR_CHUNK: usize = 2000;

/// The limit that was passed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Excess {
    Seeds,
    Faces,
    VoxelBytes,
    LargeNodes,
    IndexBytes,
    Steps,
}

impl Excess {
    pub fn limit(self) -> &'static str {
        match self {
            Self::Seeds => "4,096 seeds",
            Self::Faces => "16,777,216 triangles near one tile",
            Self::VoxelBytes => "1 GiB of unpacked voxels",
            Self::LargeNodes => "2,097,152 nodes in layer 4 and above",
            Self::IndexBytes => "1 GiB of regions, portals and joins",
            Self::Steps => "2^30 steps of work on cells, zones, overlaps and seeds",
        }
    }
}

/// What the rest of a file's voxels may unpack to.
pub(crate) struct Allowance {
    pub bytes: usize,
    large_nodes: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { bytes: MOST_VOXEL_BYTES, large_nodes: MOST_LARGE_NODES }
    }
}

impl Allowance {
    pub fn take(&mut self, bytes: usize, large_nodes: usize) -> Result<(), Excess> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(Excess::VoxelBytes)?;
        self.large_nodes = self.large_nodes.checked_sub(large_nodes).ok_or(Excess::LargeNodes)?;
        Ok(())
    }
}

/// The memory that has gone into what always stays loaded, and the work that has gone into all.
///
/// It counts, and does not time. What a local rebake reuses is charged as if it were made again, so
/// the verdict depends on neither the machine, its threads, nor what was baked before.
#[derive(Default)]
pub(crate) struct Budget {
    bytes: AtomicU64,
    steps: AtomicU64,
}

impl Budget {
    pub fn keep(&self, bytes: usize) -> Result<(), Excess> {
        self.bytes.fetch_add(bytes as u64, Relaxed);
        self.check()
    }

    pub fn work(&self, steps: usize) -> Result<(), Excess> {
        self.steps.fetch_add(steps as u64, Relaxed);
        self.check()
    }

    pub fn check(&self) -> Result<(), Excess> {
        if self.bytes.load(Relaxed) > MOST_INDEX_BYTES {
            Err(Excess::IndexBytes)
        } else if self.steps.load(Relaxed) > MOST_STEPS {
            Err(Excess::Steps)
        } else {
            Ok(())
        }
    }

    /// The bytes and the steps so far.
    pub fn spent(&self) -> [usize; 2] {
        [&self.bytes, &self.steps].map(|total| total.load(Relaxed) as usize)
    }
}
