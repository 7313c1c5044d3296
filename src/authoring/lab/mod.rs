//! Watching collision at work: the broad phase in [`tree`], the narrow phase in [`pair`].

mod contacts;
mod crowding;
pub mod pair;
mod push;
pub mod tree;
mod wire;

pub use contacts::Contacts;
pub use crowding::Crowding;
pub use push::{Plan, Push, Pushed};

use voxwing_runtime::geometry::Collider;

use crate::document::ObjectId;

/// Two objects, called A and B. A contact's normal is the way in which B comes free.
pub type Pair = [ObjectId; 2];

/// Whether it is tested triangle by triangle, which may take longer than a frame.
fn is_mesh(collider: &Collider) -> bool {
    !collider.shape.is_convex()
}

#[cfg(test)]
mod tests;
