//! Islands joined and split. Their numbers mean nothing from one bake to the next, so an old island
//! and a new one are matched by the space that they share.

use std::collections::BTreeMap;

use voxwing_runtime::geometry::Aabb;

use super::space::Share;

/// A pocket of fewer voxels than this comes and goes with every nudge of a crate.
const FEWEST_VOXELS: u64 = 64;

/// One island of one bake that is several in the other.
#[derive(Clone, Debug)]
pub struct Regrouping {
    pub parts: usize,
    /// The smallest part is the one that was cut off, or let in.
    pub smallest_volume: f64,
    pub smallest_bounds: Aabb,
}

/// `shared` is by old and new island. With `side` 0 this gives the splits, and with 1 the joins.
pub fn regroupings(shared: &BTreeMap<[u32; 2], Share>, side: usize) -> Vec<Regrouping> {
    let mut parts = BTreeMap::<u32, Vec<&Share>>::new();
    for (islands, share) in shared.iter().filter(|(_, share)| share.voxels >= FEWEST_VOXELS) {
        parts.entry(islands[side]).or_default().push(share);
    }
    let regroupings = parts.into_values().filter(|parts| parts.len() > 1).filter_map(|parts| {
        let smallest = parts.iter().min_by(|a, b| a.volume.total_cmp(&b.volume))?;
        Some(Regrouping {
            parts: parts.len(),
            smallest_volume: smallest.volume,
            smallest_bounds: smallest.bounds,
        })
    });
    regroupings.collect()
}
