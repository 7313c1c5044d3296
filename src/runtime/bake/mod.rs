//! From shapes to voxels.
//!
//! Everything is baked as a surface of triangles, thickened by the agent's radius:
//!
//! 1. [`gather`] finds the obstacles of a region in the AABB tree and turns them into triangles in
//!    voxel space, spheres and capsules by way of [`round`];
//! 2. [`descent`] walks down the octree, handing each octant the triangles that reach it, so that
//!    work follows the surface and never the volume;
//! 3. [`raster`] draws those that reach a chunk into its bits.
//!
//! Once its surface is drawn, each free region is wholly inside a solid or wholly outside, so one
//! point decides it. There is no scan-line parity to go wrong on a shared edge.

mod baker;
mod descent;
mod error;
mod forecast;
mod gather;
mod interior;
mod obstacles;
mod progress;
mod raster;
mod round;
mod rounded;

pub use baker::Baker;
pub use error::BakeError;
pub use forecast::Estimate;
pub use obstacles::Obstacle;
pub use progress::Progress;
