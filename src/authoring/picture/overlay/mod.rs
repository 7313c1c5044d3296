//! What is drawn over a level, as plain lines and triangles that need no graphics library.

mod blocked;
mod builder;
mod faces;
mod family;
mod focus;
mod inspect;
mod islands;
mod joins;
pub mod marks;
pub mod movers;
mod nodes;
mod picking;
mod pyramid;
mod reach;
mod region;
mod skin;
mod slice;
pub mod squads;
mod stand_in;
mod switches;
#[cfg(test)]
pub(crate) mod testing;
mod wrapping;
pub mod zones;

pub use builder::{Builder, Overlays};
pub use family::DIRECTIONS;
pub use focus::Focus;
pub use inspect::{NodeAddress, NodeReport, Relative};
pub use picking::{VoxelHit, first_blocked_voxel, pick_node, pick_voxel};
pub(crate) use pyramid::rectangle;
pub use reach::Reach;
pub(crate) use skin::skin;
pub use stand_in::level_of;
pub use switches::{Detail, Slice, SliceColoring, Switches};
pub(crate) use wrapping::wrap_boxes;
