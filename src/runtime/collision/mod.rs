//! Which things touch, and how deeply.
//!
//! The *broad phase*, [`AabbTree`], finds the few pairs whose boxes overlap. The *narrow phase*,
//! [`contact`], tests the shapes of each such pair, and [`explain`] shows its working. [`World`]
//! joins the two phases.

mod convex;
mod gjk;
mod mesh;
mod narrow;
pub mod sat;
pub mod tree;
mod world;

pub use narrow::{Contact, Explanation, contact, explain};
pub use tree::{AabbTree, Proxy};
pub use world::World;

/// Shapes this near, in metres, are touching. It is well above the rounding of a position 100 km
/// from the origin, and far below anything that a level could mean.
const TOUCH: f64 = 1e-9;

#[cfg(test)]
pub(crate) mod tests;
