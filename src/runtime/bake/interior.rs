//! "Inside only": tells a level's rooms from the void around them.
//!
//! Walls have a front, which faces the player. So a point in a room sees mostly fronts, and a point
//! behind the scenes sees backs or nothing. Each roomy cell casts rays to find out which it is, and
//! the small cells along the walls follow the nearest cell that did.

use std::collections::VecDeque;

use glam::DVec3;

use super::Progress;
use super::obstacles::Obstacles;
use crate::geometry::Ray;
use crate::limits::Budget;
use crate::space::TileCells;
use crate::svo::{Cube, Grid, Subtree, VoxelBox};

const RAYS: u32 = 29;
/// The vote ends early when one side leads by this.
const DECISIVE: i32 = 6;
/// Fewer fronts than this are a glimpse through a gap, from outside.
const FEWEST_FRONTS: i32 = 4;
/// A cell of this many voxels casts its own rays.
const ROOMY: u64 = 512;

/// Whether a point sees mostly the fronts of faces.
pub(super) fn is_inside(obstacles: &Obstacles, point: DVec3) -> bool {
    let [fronts, backs] = faces_seen(obstacles, point);
    fronts > backs && fronts >= FEWEST_FRONTS
}

/// Whether a point sees mostly the backs of faces. Under an open sky, it is neither.
pub(super) fn is_behind(obstacles: &Obstacles, point: DVec3) -> bool {
    let [fronts, backs] = faces_seen(obstacles, point);
    backs > fronts && backs >= FEWEST_FRONTS
}

/// How many rays meet a front, and how many a back.
fn faces_seen(obstacles: &Obstacles, point: DVec3) -> [i32; 2] {
    let (mut fronts, mut backs) = (0_i32, 0);
    for ray in 0..RAYS {
        match obstacles.raycast(&Ray::new(point, direction(ray))) {
            Some(hit) if hit.back_face => backs += 1,
            Some(_) => fronts += 1,
            None => {}
        }
        if (fronts - backs).abs() >= DECISIVE {
            break;
        }
    }
    [fronts, backs]
}

/// Points of a Fibonacci spiral on the sphere, in an order that keeps the first few spread out.
fn direction(ray: u32) -> DVec3 {
    let place = f64::from(ray * 12 % RAYS) + 0.5;
    let height = 1.0 - 2.0 * place / f64::from(RAYS);
    let (sine, cosine) = libm::sincos(place * std::f64::consts::PI * (3.0 - 5_f64.sqrt()));
    // Rounded, since sines differ in their last bit from one system to another.
    let ring = (1.0 - height * height).sqrt();
    (DVec3::new(ring * cosine, height, ring * sine) * 4096.0).round() / 4096.0
}

/// `geometry` with the free space that is not inside blocked too. After a cancel, the result is void.
pub(super) fn keep_inside(
    obstacles: &Obstacles,
    grid: &Grid,
    geometry: &Subtree,
    progress: &Progress,
) -> Subtree {
    let is_inside =
        |voxels: &VoxelBox| is_inside(obstacles, grid.to_world(grid.clip(voxels).center()));
    geometry.map_tiles(grid, Cube::top(grid), &|tile, region| match tile {
        _ if progress.is_cancelled() => Subtree::Blocked,
        Subtree::Chunk(chunk) => {
            let mut rows = chunk.rows();
            let Ok((cells, _)) = TileCells::new(rows.clone(), region, &[], &Budget::default())
            else {
                return tile.clone();
            };
            for (cell, _) in
                cells.boxes.iter().zip(vote(&cells, is_inside)).filter(|(_, kept)| !kept)
            {
                rows.block(cell.voxels().min - region.min, cell.voxels().max - region.min);
            }
            Subtree::from_rows(&rows, region.size())
        }
        Subtree::Free if is_inside(&region) => Subtree::Free,
        _ => Subtree::Blocked,
    })
}

/// Whether each cell is inside. The first cell of a region, its roomiest, always votes.
fn vote(cells: &TileCells, is_inside: impl Fn(&VoxelBox) -> bool) -> impl Iterator<Item = bool> {
    let mut has_voted = vec![false; cells.boxes.len()];
    let (mut verdicts, mut waiting) = (vec![None; cells.boxes.len()], VecDeque::new());
    for (index, cell) in cells.boxes.iter().map(|cell| cell.voxels()).enumerate() {
        let is_first = !std::mem::replace(&mut has_voted[cells.region_of[index] as usize], true);
        if is_first || cell.voxel_count() >= ROOMY {
            verdicts[index] = Some(is_inside(&cell));
            waiting.push_back(index);
        }
    }
    while let Some(cell) = waiting.pop_front() {
        for next in cells.neighbours(cell as u32).iter().map(|&next| next as usize) {
            if verdicts[next].is_none() {
                verdicts[next] = verdicts[cell];
                waiting.push_back(next);
            }
        }
    }
    verdicts.into_iter().map(|verdict| verdict == Some(true))
}
