//! Estimates an octree's size by baking a sample of its chunks.
//!
//! This is Knuth's estimate of a search tree. The samples are dealt out among a node's occupied
//! octants; where there are fewer samples than octants, those followed stand for the rest.

use std::time::Instant;

use rayon::prelude::*;

use super::descent::Nearby;
use super::obstacles::Obstacles;
use crate::Agent;
use crate::cells::TileCells;
use crate::svo::{Chunk, Cube, Grid, NodeCounts, Resolution, Subtree, Volume, VoxelBox};

/// Up to this layer count, even a volume full of noise has few enough nodes to be linked.
pub(super) const ALWAYS_FITS: u8 = 7;
/// Chunks baked to decide whether a volume fits. The error is then a few percent.
const CAREFUL: usize = 512;
/// Chunks baked for an estimate that a designer waits for.
const QUICK: usize = 96;
/// Seams between tiles, which a chunk alone does not show, add about this much to time and memory.
const WITH_SEAMS: f64 = 1.3;

/// What a bake would take, to within a factor of two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// On the threads of rayon's current pool, as busy as they now are.
    pub seconds: f64,
    /// Loaded.
    pub memory_bytes: u64,
    /// As a `.svo` file.
    pub file_bytes: u64,
    /// Whether links can index every layer.
    pub fits: bool,
}

/// A chunk that stands for `weight` of them.
struct Sample {
    tree: Subtree,
    region: VoxelBox,
    weight: f64,
    seconds: f64,
}

/// The fullest layer's share of what a link can index.
pub(super) fn fullness(grid: &Grid, nearby: &Nearby) -> f64 {
    fullness_of(&sample(grid, Cube::top(grid), nearby, CAREFUL, 1.0))
}

/// The highest layer count below `refused` that is safely forecast to fit for every agent.
pub(super) fn fitting_layers(
    obstacles: &Obstacles,
    volume: &Volume,
    refused: u8,
    agents: &[Agent],
) -> u8 {
    let fits_for = |grid: &Grid, agent: &Agent| {
        fullness(grid, &Nearby::all(&obstacles.gather(grid, grid.bounds(), agent.radius))) < 0.85
    };
    let fits = |&layers: &u8| {
        Grid::new(&Volume { resolution: Resolution::Layers(layers), ..volume.clone() })
            .is_ok_and(|grid| agents.iter().all(|agent| fits_for(&grid, agent)))
    };
    (ALWAYS_FITS + 1..refused).rev().find(fits).unwrap_or(ALWAYS_FITS)
}

pub(super) fn estimate(obstacles: &Obstacles, grid: &Grid, radius: f64) -> Estimate {
    let start = Instant::now();
    let gathered = obstacles.gather(grid, grid.bounds(), radius);
    let gathering = start.elapsed().as_secs_f64();
    let samples = sample(grid, Cube::top(grid), &Nearby::all(&gathered), QUICK, 1.0);
    // A bake spreads over the cores about as well as its sample has just done.
    let busy: f64 = samples.iter().map(|sample| sample.seconds).sum();
    let cores = (busy / (start.elapsed().as_secs_f64() - gathering)).max(1.0);
    let (mut seconds, mut memory, mut packed, mut sampled_packed) = (0.0, 0.0, 0.0, 0.0);
    for Sample { tree, region, weight, seconds: rasterising } in &samples {
        let start = Instant::now();
        let cells = match tree {
            Subtree::Chunk(chunk) => TileCells::from_rows(chunk.rows(), *region).memory_bytes(),
            _ => 0,
        };
        seconds += weight * (rasterising + start.elapsed().as_secs_f64());
        memory += weight * (tree.memory_bytes() + cells) as f64;
        packed += weight * tree.memory_bytes() as f64;
        sampled_packed += tree.memory_bytes() as f64;
    }
    let stored = crate::format::stored_bytes(samples.iter().map(|sample| &sample.tree)) as f64;
    Estimate {
        seconds: gathering + seconds * WITH_SEAMS / cores,
        memory_bytes: 1024 + (memory * WITH_SEAMS) as u64,
        file_bytes: 300 + (stored * packed / sampled_packed.max(1.0)) as u64,
        fits: fullness_of(&samples) <= 1.0 && !gathered.is_overfull(),
    }
}

/// The layers above the chunks are never the fullest, so they are not counted.
fn fullness_of(samples: &[Sample]) -> f64 {
    let mut counts = NodeCounts::default();
    for Sample { tree, weight, .. } in samples {
        let mixed = tree.node_counts(Chunk::LAYER).mixed;
        counts += NodeCounts { mixed: mixed.map(|count| (count as f64 * weight).round() as u64) };
    }
    counts.fullness()
}

fn sample(grid: &Grid, cube: Cube, nearby: &Nearby, samples: usize, weight: f64) -> Vec<Sample> {
    if let Some(region) = cube.clipped(grid).filter(|_| cube.is_chunk()) {
        let start = Instant::now();
        let tree = nearby.chunk(grid, &region);
        return vec![Sample { tree, region, weight, seconds: start.elapsed().as_secs_f64() }];
    }
    let mut occupied: Vec<(Cube, Nearby)> = (0..8)
        .filter_map(|octant| {
            let region = cube.child(octant).clipped(grid)?;
            let nearby = nearby.within(&region);
            nearby.uniform(grid, &region).is_none().then_some((cube.child(octant), nearby))
        })
        .collect();
    occupied.sort_by_key(|(child, _)| scramble(*child));
    let followed = occupied.len().min(samples);
    let weight = weight * occupied.len() as f64 / followed as f64;
    (occupied[..followed].par_iter().enumerate())
        .flat_map_iter(|(rank, (child, nearby))| {
            sample(grid, *child, nearby, (samples + rank) / followed, weight)
        })
        .collect()
}

/// An order that has nothing to do with a level's shape, and is the same on every run.
fn scramble(cube: Cube) -> u64 {
    cube.corner.to_array().into_iter().fold(u64::from(cube.layer), |hash, at| {
        let mixed = (hash ^ u64::from(at)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        mixed ^ mixed >> 32
    })
}
