//! Estimates what an octree would take, from a sample of its chunks.
//!
//! This is Knuth's estimate of a search tree ("Estimating the Efficiency of Backtrack Programs", 1975).
//! The samples are dealt out among a node's occupied octants; where there are fewer samples than
//! octants, those followed stand for the rest.

use std::sync::atomic::AtomicU64;

use glam::UVec3;
use rayon::prelude::*;

use super::gather::{Canvas, Scene};
use super::obstacles::Obstacles;
use super::paint::{self, MOST_OVERDRAW, Overdraw};
use super::{Progress, raster, survey};
use crate::geometry::Triangle;
use crate::limits::{Budget, CELL_CACHE_BYTES, MOST_CHUNKS, MOST_VOXEL_BYTES};
use crate::navigation::Agent;
use crate::space::TileCells;
use crate::svo::{Cube, Grid, Resolution, Subtree, Volume, VoxelBox};

/// Up to this layer count, even a volume full of noise fits in memory.
pub(super) const ALWAYS_FITS: u8 = 8;
/// Chunks baked to decide whether a volume fits. The error is then a few percent.
const CAREFUL: usize = 256;
/// Chunks baked for an estimate that a designer waits for.
const QUICK: usize = 96;
/// Portals, which a chunk alone does not show, add about this much to the time.
const WITH_PORTALS: f64 = 1.2;
/// What a chunk, with the free tiles beside it, adds to the index in memory and in a file.
const INDEX_BYTES: [f64; 2] = [1200.0, 60.0];

/// What a bake would take, to within a factor of two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// On the threads of rayon's current pool, as busy as they now are.
    pub seconds: f64,
    /// Loaded.
    pub memory_bytes: u64,
    /// As a `.svo` file.
    pub file_bytes: u64,
    /// Whether it is within the limits.
    pub fits: bool,
}

/// A chunk that stands for `weight` of them.
struct Sample {
    region: VoxelBox,
    weight: f64,
}

/// The share of the limits on size that an octree would take.
pub(super) fn fullness(scene: &Scene, progress: &Progress) -> f64 {
    let (samples, overdraw) =
        (sample(scene, Cube::top(scene.grid), CAREFUL, 1.0), AtomicU64::new(0));
    let baked = samples.par_iter().map(|Sample { region, weight }| {
        let chunk = paint::chunk(scene, region, &overdraw, progress);
        (*weight, chunk.map_or(0, |chunk| chunk.memory_bytes()))
    });
    fullness_of(baked.collect::<Vec<_>>().into_iter())
}

/// From each sample's weight and bytes.
fn fullness_of(chunks: impl Iterator<Item = (f64, usize)>) -> f64 {
    let (mut count, mut total) = (0.0, 0.0);
    for (weight, bytes) in chunks.filter(|&(_, bytes)| bytes > 0) {
        (count, total) = (count + weight, total + weight * bytes as f64);
    }
    f64::max(count / MOST_CHUNKS as f64, total / MOST_VOXEL_BYTES as f64)
}

/// The share of the limit on overdraw that an octree would take if no triangle were skipped.
fn overdraw(scene: &Scene) -> f64 {
    let of_one = |Sample { region, weight }: &Sample| {
        let mut meter = Meter { region: *region, overdraw: Overdraw::default() };
        scene.show(region, &mut meter);
        weight * meter.overdraw.rows() as f64 / MOST_OVERDRAW as f64
    };
    let shares: Vec<f64> =
        sample(scene, Cube::top(scene.grid), QUICK, 1.0).par_iter().map(of_one).collect();
    shares.into_iter().sum()
}

/// Counts what would be drawn.
struct Meter {
    region: VoxelBox,
    overdraw: Overdraw,
}

impl Canvas for Meter {
    fn wants(&mut self, _: &VoxelBox) -> bool {
        true
    }

    fn face(&mut self, triangle: &Triangle, reach: f64) {
        let corners = triangle.0.map(|corner| corner - self.region.min.as_dvec3() - 0.5);
        self.overdraw.add(raster::rows_crossed(&Triangle(corners), reach));
    }

    fn voxel(&mut self, _: UVec3) {}

    fn is_done(&self) -> bool {
        self.overdraw.rows() > MOST_OVERDRAW
    }
}

/// The highest layer count below `refused` that is safely forecast to fit for every agent.
pub(super) fn fitting_layers(
    obstacles: &Obstacles,
    volume: &Volume,
    refused: u8,
    agents: &[Agent],
) -> u8 {
    let fits_for = |grid: &Grid, agent: &Agent| {
        let scene = Scene::new(obstacles, grid, agent.radius);
        overdraw(&scene) < 0.5
            && (grid.layers() <= ALWAYS_FITS || fullness(&scene, &Progress::default()) < 0.85)
    };
    let fits = |&layers: &u8| {
        Grid::new(&Volume { resolution: Resolution::Layers(layers), ..volume.clone() })
            .is_ok_and(|grid| agents.iter().all(|agent| fits_for(&grid, agent)))
    };
    (0..refused).rev().find(fits).unwrap_or(0)
}

/// `now` is a clock, in seconds.
pub(super) fn estimate(scene: &Scene, now: &(dyn Fn() -> f64 + Sync)) -> Estimate {
    /// One sample: its weight, its seconds, and its bytes as voxels, as cells and in a file.
    type Cost = (f64, f64, [usize; 3]);
    let samples = sample(scene, Cube::top(scene.grid), QUICK, 1.0);
    let (start, overdraw) = (now(), AtomicU64::new(0));
    let bake = |&Sample { region, weight }: &Sample| -> Option<Cost> {
        let start = now();
        let tree = paint::chunk(scene, &region, &overdraw, &Progress::default()).ok()?;
        let Subtree::Chunk(chunk) = tree else { return Some((weight, now() - start, [0; 3])) };
        let (cells, _) = TileCells::new(chunk.rows(), region, &[], &Budget::default()).ok()?;
        Some((
            weight,
            now() - start,
            [chunk.memory_bytes(), cells.memory_bytes(), chunk.to_bytes().len()],
        ))
    };
    let Some(costs) = samples.par_iter().map(bake).collect::<Option<Vec<Cost>>>() else {
        return Estimate { seconds: 0.0, memory_bytes: 0, file_bytes: 0, fits: false };
    };
    // A bake spreads over the cores about as well as its sample has just done.
    let cores = (costs.iter().map(|cost| cost.1).sum::<f64>() / (now() - start)).max(1.0);
    let total = |of: &dyn Fn(&Cost) -> f64| costs.iter().map(|cost| cost.0 * of(cost)).sum::<f64>();
    let [voxels, cells, file] = [0, 1, 2].map(|kind| total(&|cost| cost.2[kind] as f64));
    let chunks = total(&|cost| cost.2[0].min(1) as f64);
    let weight = total(&|_| 1.0) / costs.len().max(1) as f64;
    Estimate {
        seconds: total(&|cost| cost.1) * WITH_PORTALS / cores,
        memory_bytes: 640
            + (voxels + cells.min(CELL_CACHE_BYTES as f64) + chunks * INDEX_BYTES[0]) as u64,
        file_bytes: 400 + (file + chunks * INDEX_BYTES[1]) as u64,
        fits: fullness_of(costs.iter().map(|cost| (cost.0, cost.2[0]))) <= 1.0
            && weight * overdraw.into_inner() as f64 <= MOST_OVERDRAW as f64,
    }
}

fn sample(scene: &Scene, cube: Cube, samples: usize, weight: f64) -> Vec<Sample> {
    if let Some(region) = cube.clipped(scene.grid).filter(|_| cube.is_chunk()) {
        return vec![Sample { region, weight }];
    }
    let is_occupied = |child: &Cube| {
        child.clipped(scene.grid).is_some_and(|it| survey::uniform(scene, &it).is_none())
    };
    let mut occupied: Vec<Cube> =
        (0..8).map(|octant| cube.child(octant)).filter(is_occupied).collect();
    occupied.sort_by_key(|&child| scramble(child));
    let followed = occupied.len().min(samples);
    let weight = weight * occupied.len() as f64 / followed as f64;
    (occupied[..followed].par_iter().enumerate())
        .flat_map_iter(|(rank, &child)| sample(scene, child, (samples + rank) / followed, weight))
        .collect()
}

/// An order that has nothing to do with a level's shape, and is the same on every run.
fn scramble(cube: Cube) -> u64 {
    cube.corner.to_array().into_iter().fold(u64::from(cube.layer), |hash, at| {
        let mixed = (hash ^ u64::from(at)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        mixed ^ mixed >> 32
    })
}
