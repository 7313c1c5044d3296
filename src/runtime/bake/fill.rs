//! Blocks the insides of solids, once their surfaces are drawn.
//!
//! No surface passes through a connected part of the free voxels, so one voxel speaks for all of it.
//! The parts are found by run-based labelling (He, Chao and Suzuki, 2008): each run of free voxels
//! along a row is joined to the runs that it overlaps in the row below and the row behind.

use glam::UVec3;

use crate::space::DisjointSets;
use crate::svo::Rows;

/// Blocks each part of a chunk's free voxels whose first voxel `is_inside`. `size` is how much of
/// the chunk is in its volume.
pub(super) fn fill(rows: &mut Rows, size: UVec3, is_inside: impl Fn(UVec3) -> bool) {
    let (height, within) = (size.y as usize, Rows::span(0, size.x));
    let places = || (0..size.z as usize).flat_map(|z| (0..height).map(move |y| (y, z)));
    // Each run as its bits, and for each row the index of its first.
    let (mut runs, mut firsts) = (Vec::with_capacity(8192), Vec::with_capacity(4097));
    for (y, z) in places() {
        firsts.push(runs.len());
        let mut free = !rows.0[z][y] & within;
        while free != 0 {
            // Adding the lowest bit carries through the lowest run, and clears it.
            let rest = free & free.wrapping_add(free & free.wrapping_neg());
            runs.push(std::mem::replace(&mut free, rest) ^ rest);
        }
    }
    firsts.push(runs.len());

    let (mut parts, runs_of) =
        (DisjointSets::new(runs.len()), |row: usize| firsts[row]..firsts[row + 1]);
    for (row, (y, z)) in places().enumerate() {
        for earlier in
            [(y > 0).then(|| row - 1), (z > 0).then(|| row - height)].into_iter().flatten()
        {
            for run in runs_of(row) {
                for other in runs_of(earlier).filter(|&other| runs[run] & runs[other] != 0) {
                    parts.join(run as u32, other as u32);
                }
            }
        }
    }
    let (part_of, count) = parts.numbered();
    let mut verdicts = vec![None; count];
    for (row, (y, z)) in places().enumerate() {
        for run in runs_of(row) {
            let first_voxel = || UVec3::new(runs[run].trailing_zeros(), y as u32, z as u32);
            if *verdicts[part_of[run] as usize].get_or_insert_with(|| is_inside(first_voxel())) {
                rows.0[z][y] |= runs[run];
            }
        }
    }
}
