//! Builds a [`Subtree`] from the top down, on all cores.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::gather::Scene;
use super::paint::{self, Stop};
use super::{Progress, survey};
use crate::limits::{MOST_CHUNKS, MOST_VOXEL_BYTES};
use crate::svo::{Cube, Subtree, VoxelBox};

/// One run down one octree.
pub(super) struct Descent<'a> {
    scene: Scene<'a>,
    progress: &'a Progress,
    /// What has been made so far, to stop before the memory or the designer's patience is spent.
    chunks: AtomicUsize,
    bytes: AtomicUsize,
    overdraw: AtomicU64,
}

impl<'a> Descent<'a> {
    pub fn new(scene: Scene<'a>, progress: &'a Progress) -> Self {
        let (chunks, bytes, overdraw) = Default::default();
        Self { scene, progress, chunks, bytes, overdraw }
    }

    /// `previous` with the `stale` regions, which are whole chunks, baked anew. A full bake is the
    /// case in which everything is stale, so the two cannot disagree. `share` is this cube's part
    /// of the progress bar.
    pub fn rebuild(
        &self,
        cube: Cube,
        previous: &Subtree,
        stale: &[VoxelBox],
        share: f64,
    ) -> Result<Subtree, Stop> {
        if self.progress.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let done = |tree| {
            self.progress.advance(share);
            Ok(tree)
        };
        let grid = self.scene.grid;
        let Some(region) = cube.clipped(grid) else {
            return Ok(Subtree::Outside);
        };
        let stale: Vec<_> = stale.iter().copied().filter(|part| part.overlaps(&region)).collect();
        if stale.is_empty() {
            return done(previous.clone());
        }
        if let Some(uniform) = survey::uniform(&self.scene, &region) {
            return done(uniform);
        }
        if cube.is_chunk() {
            let tree = paint::chunk(&self.scene, &region, &self.overdraw, self.progress)?;
            // An unchanged chunk keeps its identity, and with it everything derived from it.
            return done(if tree == *previous { previous.clone() } else { self.counted(tree)? });
        }
        let inside = (0..8).filter(|&octant| cube.child(octant).clipped(grid).is_some()).count();
        let child = |octant| {
            self.rebuild(cube.child(octant), previous.child(octant), &stale, share / inside as f64)
        };
        let children: Vec<Subtree> = (0..8).into_par_iter().map(child).collect::<Result<_, _>>()?;
        Ok(Subtree::from_children(std::array::from_fn(|octant| children[octant].clone())))
    }

    fn counted(&self, chunk: Subtree) -> Result<Subtree, Stop> {
        let add = |total: &AtomicUsize, more: usize| total.fetch_add(more, Relaxed) + more;
        let bytes = chunk.memory_bytes();
        let fits = add(&self.chunks, bytes.min(1)) <= MOST_CHUNKS
            && add(&self.bytes, bytes) <= MOST_VOXEL_BYTES;
        if fits { Ok(chunk) } else { Err(Stop::TooManyNodes) }
    }
}
