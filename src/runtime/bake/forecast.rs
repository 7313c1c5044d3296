//! Estimates an octree's size by baking a sample of its chunks.
//!
//! This is Knuth's estimate of a search tree. The samples are dealt out among a node's occupied
//! octants; where there are fewer samples than octants, those followed stand for the rest.

use rayon::prelude::*;

use super::descent::Nearby;
use crate::svo::{Cube, Grid, NodeCounts};

/// Chunks baked for one estimate. The error is then a few percent.
const SAMPLES: usize = 512;

/// About how many mixed nodes a bake would have in each layer.
pub(super) fn node_counts(grid: &Grid, nearby: &Nearby) -> NodeCounts {
    sample(grid, Cube::top(grid), nearby, SAMPLES, 1.0)
}

fn sample(grid: &Grid, cube: Cube, nearby: &Nearby, samples: usize, weight: f64) -> NodeCounts {
    let mut counts = NodeCounts::default();
    if cube.is_chunk() {
        if let Some(region) = cube.clipped(grid) {
            let mixed = nearby.chunk(grid, &region).node_counts(cube.layer).mixed;
            counts.mixed = mixed.map(|count| (count as f64 * weight).round() as u64);
        }
        return counts;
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
    counts.mixed[usize::from(cube.layer)] = if followed > 0 { weight.round() as u64 } else { 0 };
    let weight = weight * occupied.len() as f64 / followed as f64;
    let below: Vec<NodeCounts> = (occupied[..followed].par_iter().enumerate())
        .map(|(rank, (child, nearby))| {
            sample(grid, *child, nearby, (samples + rank) / followed, weight)
        })
        .collect();
    below.into_iter().for_each(|more| counts += more);
    counts
}

/// An order that has nothing to do with a level's shape, and is the same on every run.
fn scramble(cube: Cube) -> u64 {
    cube.corner.to_array().into_iter().fold(u64::from(cube.layer), |hash, at| {
        let mixed = (hash ^ u64::from(at)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        mixed ^ mixed >> 32
    })
}
