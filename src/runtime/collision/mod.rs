//! Which things touch, and how deeply.
//!
//! The *broad phase*, [`AabbTree`], finds the few pairs whose boxes overlap. The *narrow phase*,
//! [`contact`], tests the shapes of each such pair. [`World`] joins the two phases.

mod convex;
mod gjk;
mod mesh;
mod narrow;
pub mod sat;
mod world;

pub use crate::tree::{AabbTree, Proxy};
pub use narrow::{Contact, contact};
pub use world::World;

/// The working of both phases, for the editor's inspectors. Like all that is hidden from the
/// documentation, it may change in any release.
#[doc(hidden)]
pub mod inspect {
    pub use super::narrow::{Explanation, explain};
    pub use super::sat::axis::{Axis, Interval, Source};
    pub use super::sat::polygons::polygon_axes;
    pub use super::world::InspectWorld;
    pub use crate::tree::{Activity, InspectTree, NodeId, NodeView};
}

/// Shapes this near, in metres, are touching. It is well above the rounding of a position 100 km
/// from the origin, and far below anything that a level could mean.
const TOUCH: f64 = 1e-9;

#[cfg(test)]
pub(crate) mod tests;
