//! Which things touch, and how deeply.
//!
//! The *broad phase*, [`AabbTree`], finds the few pairs whose boxes overlap. The *narrow phase*
//! tests the shapes of each such pair. [`World`] joins the two.

pub mod tree;
mod world;

pub use tree::{AabbTree, Proxy};
pub use world::World;
