//! From shapes to voxels.
//!
//! Everything is baked as a surface of triangles, thickened by the agent's radius:
//!
//! 1. [`descent`] walks down the octree, and stops at each node that a [`survey`] finds uniform, so
//!    that work follows the surface and never the volume;
//! 2. [`gather`] finds what reaches a node through the AABB trees, as triangles in voxel space,
//!    spheres and capsules by way of [`round`];
//! 3. [`paint`] has [`raster`] and [`speck`] draw those that reach a chunk into its bits;
//! 4. [`fill`] blocks the insides of solids. Once its surface is drawn, each free region is wholly
//!    inside a solid or wholly outside, so there is no scan-line parity to go wrong on a shared edge.

mod baker;
mod descent;
mod error;
mod fill;
mod forecast;
mod gather;
mod interior;
mod obstacles;
mod paint;
mod raster;
mod round;
mod rounded;
mod speck;
mod survey;

pub use baker::Baker;
pub use error::BakeError;
pub use forecast::Estimate;
pub use obstacles::Obstacle;

use crate::progress::Progress;
