//! What is drawn over a level, as plain lines and triangles that need no graphics library.

mod blocked;
mod builder;
pub mod changes;
mod color;
mod drawing;
mod faces;
mod focus;
mod inspect;
mod islands;
mod joins;
mod nodes;
mod picking;
mod pyramid;
pub mod reasons;
pub mod route;
mod skin;
mod slice;
mod stand_in;
mod switches;
#[cfg(test)]
pub(crate) mod testing;
pub mod zones;

pub use builder::{Builder, Overlay, Overlays};
pub use color::Color;
pub use drawing::{Depth, Drawing, Style, Vertices, unit_cube_onto};
pub use focus::Focus;
pub use inspect::{NodeAddress, NodeReport, Relative};
pub use picking::{VoxelHit, first_blocked_voxel, pick_node, pick_voxel};
pub use pyramid::BLOCKED_COLOR;
pub(crate) use skin::skin;
pub use stand_in::level_of;
pub use switches::{Detail, Slice, SliceColoring, Switches};
