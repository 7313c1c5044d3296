//! The sparse voxel octree, for tools that inspect or draw a bake. Flying needs none of this.
//!
//! The same octree is seen in two ways:
//!
//! - As [`Tile`]s: large uniform nodes and 64³ [`Chunk`]s. This is what is baked, stored, shared
//!   between bakes and queried. An edit replaces a few chunks and keeps the rest.
//! - As [`Layers`]: one Morton-ordered array of [`Node`]s for each layer, joined by 32-bit
//!   [`Link`]s, after Daniel Brewer, "3D Flight Navigation Using Sparse Voxel Octrees" (Game AI
//!   Pro 3). One new node shifts every later index, so these are derived from the tiles on demand.
//!
//! Positions here are in *voxel space*, where voxel `v` is the cube from `v` to `v + 1`. A [`Grid`]
//! converts to and from the world.

mod band;
mod chunk;
mod combine;
mod grid;
mod layers;
mod link;
mod morton;
mod node;
mod octree;
mod raycast;
mod rows;
mod subtree;
mod tiles;
mod voxel_box;
mod voxels;

pub use chunk::Chunk;
pub use grid::{Grid, GridError, Resolution, Volume};
pub use layers::Layers;
pub use link::Link;
pub use node::{Node, NodeState};
pub use octree::{Octree, Stats};
pub use rows::Rows;
pub use tiles::{Content, Tile};
pub use voxel_box::VoxelBox;

pub(crate) use band::{Band, Interval};
pub(crate) use chunk::{Masks, set_bits};
pub(crate) use combine::Cover;
pub(crate) use grid::{is_valid_box, span_within};
pub(crate) use subtree::{Cube, NodeCounts, Subtree};
pub(crate) use tiles::Tiles;
pub(crate) use voxels::Voxels;
