//! Pulls a clear path taut, with nothing but line-of-sight tests.

use glam::DVec3;

use crate::svo::Octree;

/// Shortens a clear polyline in place, and keeps it clear.
pub(super) fn pull(octree: &Octree, path: &mut Vec<DVec3>) {
    drop_needless_corners(octree, path);
}

/// Removes each corner whose neighbours see each other.
fn drop_needless_corners(octree: &Octree, path: &mut Vec<DVec3>) {
    let mut kept = 1;
    for next in 1..path.len() {
        let point = path[next];
        while kept >= 2 && octree.is_clear(point, path[kept - 2]) {
            kept -= 1;
        }
        path[kept] = point;
        kept += 1;
    }
    path.truncate(kept);
}
