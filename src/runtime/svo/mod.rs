//! The sparse voxel octree, after Daniel Brewer, "3D Flight Navigation Using Sparse Voxel Octrees"
//! (Game AI Pro 3, chapter 21). It is read-only here; flying needs none of it.
//!
//! A bake has an [`Octree`] for each volume and agent. Its [`Layers`] are one array of [`Node`]s for
//! each size of cube, sorted by [`morton`] code:
//!
//! ```text
//! layer 2   [ root                          ]   16 voxels a side
//! layer 1   [ free          | mixed         ]    8    only a mixed node has children
//! layer 0                   [ free  | mixed ]    4    a mixed one has a leaf: 64 voxels in a u64
//! ```
//!
//! Each node has six [`Link`]s to its neighbours, so a search moves sideways without climbing the
//! tree. A link leads to the node of the same layer, or to a coarser one where there is none:
//!
//! ```text
//! +---------------+-------+-------+
//! |               |       |       |
//! |               <-- b <---> c   |     b and c link to each other, and b to the coarser a.
//! |       a     --->      |       |     a links to the parent of b and c, its own size,
//! |               +-------+-------+     and a search goes down from there.
//! |               |       |       |
//! +---------------+-------+-------+
//! ```
//!
//! `examples/walk_octree.rs` walks one, and [`Search::Links`](crate::Search::Links) flies by it.
//!
//! One new node shifts every later index, so these arrays are derived on demand. What is baked,
//! stored and shared between bakes is the same octree in tiles: large uniform nodes, and packed
//! chunks of 64³ voxels. An edit replaces a few chunks and keeps the rest.
//!
//! Positions here are in *voxel space*, where voxel `v` is the cube from `v` to `v + 1`. A [`Grid`]
//! converts to and from the world.

mod band;
pub(crate) mod chunk;
mod combine;
mod grid;
mod layers;
mod link;
pub mod morton;
mod node;
pub(crate) mod octree;
pub(crate) mod rows;
pub(crate) mod stored;
mod subtree;
pub(crate) mod tiles;
mod voxel_box;

pub use grid::{Grid, GridError, Resolution, Volume};
pub use layers::Layers;
pub use link::Link;
pub use node::{Node, NodeState};
pub use octree::{Octree, Stats};
pub use voxel_box::VoxelBox;

pub(crate) use band::{Band, Interval};
pub(crate) use chunk::{Chunk, Masks, set_bits};
pub(crate) use combine::Cover;
pub(crate) use grid::{is_valid_box, span_within};
pub(crate) use octree::Voxels;
pub(crate) use rows::Rows;
pub(crate) use stored::{Delivery, Request, Source, StoredChunk, TileError};
pub(crate) use subtree::{Cube, NodeCounts, Subtree};
