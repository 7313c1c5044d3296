//! Builds a [`Subtree`] from the top down, on all cores.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::UVec3;
use rayon::prelude::*;

use super::gather::{Face, Gathered, Solid};
use super::{Progress, raster};
use crate::cells::TileCells;
use crate::geometry::Triangle;
use crate::svo::{Cube, Grid, Link, Rows, Subtree, VoxelBox};

/// The share of the gathered geometry that may reach one node.
pub(super) struct Nearby<'a> {
    faces: Vec<&'a Face>,
    solids: Vec<&'a Solid<'a>>,
    voxels: Vec<UVec3>,
}

impl<'a> Nearby<'a> {
    pub fn all(gathered: &'a Gathered<'a>) -> Self {
        Self {
            faces: gathered.faces.iter().collect(),
            solids: gathered.solids.iter().collect(),
            voxels: gathered.voxels.clone(),
        }
    }

    pub fn within(&self, region: &VoxelBox) -> Self {
        Self {
            faces: self.faces.iter().copied().filter(|face| face.may_reach(region)).collect(),
            solids: self
                .solids
                .iter()
                .copied()
                .filter(|solid| solid.bounds.overlaps(region))
                .collect(),
            voxels: self.voxels.iter().copied().filter(|&voxel| region.contains(voxel)).collect(),
        }
    }

    pub fn has_surface(&self) -> bool {
        !(self.faces.is_empty() && self.voxels.is_empty())
    }

    /// What `region` holds, where that is plain without rasterising.
    pub fn uniform(&self, grid: &Grid, region: &VoxelBox) -> Option<Subtree> {
        if !self.has_surface() {
            return Some(if self.is_in_solid(grid, region.min) {
                Subtree::Blocked
            } else {
                Subtree::Free
            });
        }
        self.faces.iter().any(|face| face.swallows(region)).then_some(Subtree::Blocked)
    }

    /// Rasterises the chunk at `region`.
    pub fn chunk(&self, grid: &Grid, region: &VoxelBox) -> Subtree {
        let mut rows = Rows::free();
        let first_centre = region.min.as_dvec3() + 0.5;
        for face in &self.faces {
            raster::draw(
                &mut rows,
                &Triangle(face.triangle.0.map(|corner| corner - first_centre)),
                face.reach,
            );
        }
        for voxel in self.voxels.iter().map(|voxel| voxel - region.min) {
            rows.0[voxel.z as usize][voxel.y as usize] |= 1 << voxel.x;
        }
        if !self.solids.is_empty() {
            self.fill_solids(grid, &mut rows, region);
        }
        Subtree::from_rows(&rows, region.size())
    }

    /// Blocks each free region that is inside a solid. No surface passes through a region, so one
    /// voxel speaks for all of it.
    fn fill_solids(&self, grid: &Grid, rows: &mut Rows, region: &VoxelBox) {
        let cells = TileCells::from_rows(rows.clone(), *region);
        let mut inside = vec![None; cells.regions.len()];
        for (cell, &part) in cells.boxes.iter().map(|cell| cell.voxels()).zip(&cells.region_of) {
            if *inside[part as usize].get_or_insert_with(|| self.is_in_solid(grid, cell.min)) {
                rows.block(cell.min - region.min, cell.max - region.min);
            }
        }
    }

    fn is_in_solid(&self, grid: &Grid, voxel: UVec3) -> bool {
        let centre = grid.to_world(voxel.as_dvec3() + 0.5);
        self.solids.iter().any(|Solid { obstacle, bounds }| {
            bounds.contains(voxel) && obstacle.collider.is_solid_at(centre, obstacle.solid)
        })
    }
}

/// Why a descent was given up.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    Cancelled,
    TooManyNodes,
    TooManyFaces,
}

/// One run down one octree.
pub(super) struct Descent<'a> {
    grid: &'a Grid,
    progress: &'a Progress,
    /// Layer-0 nodes made so far, to stop before the memory is spent.
    finest_nodes: AtomicU64,
}

impl<'a> Descent<'a> {
    pub fn new(grid: &'a Grid, progress: &'a Progress) -> Self {
        Self { grid, progress, finest_nodes: AtomicU64::new(0) }
    }

    /// `previous` with the `stale` regions, which are whole chunks, baked anew. A full bake is the
    /// case in which everything is stale, so the two cannot disagree. `share` is this cube's part
    /// of the progress bar.
    pub fn rebuild(
        &self,
        cube: Cube,
        previous: &Subtree,
        stale: &[VoxelBox],
        nearby: &Nearby,
        share: f64,
    ) -> Result<Subtree, Stop> {
        if self.progress.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let done = |tree| {
            self.progress.advance(share);
            Ok(tree)
        };
        let Some(region) = cube.clipped(self.grid) else {
            return done(Subtree::Outside);
        };
        let stale: Vec<VoxelBox> =
            stale.iter().copied().filter(|part| part.overlaps(&region)).collect();
        if stale.is_empty() {
            return done(previous.clone());
        }
        // Only the stale parts' geometry was gathered, so a cube that is partly stale must split.
        let nearby = nearby.within(&region);
        if stale.iter().any(|part| part.encloses(&region))
            && let Some(uniform) = nearby.uniform(self.grid, &region)
        {
            return done(uniform);
        }
        if cube.is_chunk() {
            let tree = nearby.chunk(self.grid, &region);
            // An unchanged chunk keeps its identity, and with it everything derived from it.
            return done(if tree == *previous { previous.clone() } else { self.counted(tree)? });
        }
        let inside =
            (0..8).filter(|&octant| cube.child(octant).clipped(self.grid).is_some()).count();
        let children: Vec<Subtree> = (0..8)
            .into_par_iter()
            .map(|octant| match cube.child(octant).clipped(self.grid) {
                Some(_) => self.rebuild(
                    cube.child(octant),
                    previous.child(octant),
                    &stale,
                    &nearby,
                    share / inside as f64,
                ),
                None => Ok(Subtree::Outside),
            })
            .collect::<Result<_, _>>()?;
        Ok(Subtree::from_children(std::array::from_fn(|octant| children[octant].clone())))
    }

    fn counted(&self, chunk: Subtree) -> Result<Subtree, Stop> {
        let nodes = 8 * chunk.node_counts(crate::svo::Chunk::LAYER).mixed[1];
        let total = self.finest_nodes.fetch_add(nodes, Relaxed) + nodes;
        if total > u64::from(Link::MAX_NODES) { Err(Stop::TooManyNodes) } else { Ok(chunk) }
    }
}
