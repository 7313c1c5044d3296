//! Paths through the free space.
//!
//! A query goes through these steps, and stops at the first that settles it:
//!
//! 1. The ends are located. If their islands differ there is no path, and nothing is searched.
//! 2. The straight line is tried.
//! 3. [`search`] finds a chain of cells from one end to the other.
//! 4. [`corridor`] finds the short way through that chain, and [`taut`] frees it from the chain
//!    and pulls it onto the edges that it bends round.
//! 5. [`curve`] rounds its corners for flight, if asked.
//!
//! The chain alone already keeps the promise never to touch a blocked voxel, since cells are
//! convex. Each later step changes only what it has checked to be clear.

mod corridor;
mod curve;
mod nearest;
mod query;
mod search;
mod searcher;
mod taut;

pub use query::{Path, PathError, Query};
pub use searcher::Searcher;

pub(crate) use nearest::nearest_free;

/// How far a path's corners keep from the faces of cells, in voxels, so that no rounding can make
/// it touch a blocked voxel.
const STANDOFF: f64 = 1.0 / 64.0;

/// The part of a box of free voxels in which a path may have a corner, in voxel space.
fn roomy_part(voxels: &crate::svo::VoxelBox, grid: &crate::svo::Grid) -> crate::geometry::Aabb {
    // The volume may end within its last voxel, even within the standoff.
    let (min, max) = (voxels.min.as_dvec3(), voxels.max.as_dvec3().min(grid.extent()));
    let standoff = ((max - min) / 2.0).min(glam::DVec3::splat(STANDOFF));
    crate::geometry::Aabb::new(min + standoff, (max - standoff).max(min + standoff))
}
