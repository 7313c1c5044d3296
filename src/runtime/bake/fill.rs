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
    // Each run as its bits and its label, and for each row the index of its first.
    let (mut runs, mut firsts) = (Vec::<(u64, u32)>::with_capacity(8192), Vec::with_capacity(4097));
    let (mut labels, mut first_voxels) = (DisjointSets::new(0), Vec::new());
    for (y, z) in places() {
        let row = firsts.len();
        firsts.push(runs.len());
        let below = if y > 0 { firsts[row - 1]..firsts[row] } else { 0..0 };
        let behind = if z > 0 { firsts[row - height]..firsts[row - height + 1] } else { 0..0 };
        let mut free = !rows.0[z][y] & within;
        while free != 0 {
            // Adding the lowest bit carries through the lowest run, and clears it.
            let rest = free & free.wrapping_add(free & free.wrapping_neg());
            let (run, mut label) = (std::mem::replace(&mut free, rest) ^ rest, None);
            for earlier in [&runs[below.clone()], &runs[behind.clone()]] {
                for &(_, other) in earlier.iter().filter(|(bits, _)| bits & run != 0) {
                    let own = *label.get_or_insert(other);
                    if own != other {
                        labels.join(own, other);
                    }
                }
            }
            let label = label.unwrap_or_else(|| {
                first_voxels.push(UVec3::new(run.trailing_zeros(), y as u32, z as u32));
                labels.add()
            });
            runs.push((run, label));
        }
    }
    firsts.push(runs.len());

    let (part_of, count) = labels.numbered();
    let mut verdicts = vec![None; count];
    let is_filled: Vec<bool> = (part_of.into_iter().zip(first_voxels))
        .map(|(part, voxel)| *verdicts[part as usize].get_or_insert_with(|| is_inside(voxel)))
        .collect();
    for ((y, z), ends) in places().zip(firsts.windows(2)) {
        for &(run, label) in &runs[ends[0]..ends[1]] {
            rows.0[z][y] |= if is_filled[label as usize] { run } else { 0 };
        }
    }
}
