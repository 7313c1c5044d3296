//! Imported files in an open level: trying one out, choosing its parts, and following it on disk.

mod draft;
mod options;
mod spawns;
#[cfg(test)]
mod tests;
mod warnings;
mod watch;

pub use draft::{Choices, Draft, FIGURE_HEIGHT};
pub use options::{Change, listed_parts, model_of};
pub use spawns::{spawn_near, spawns};
pub use warnings::{is_doubtful, warnings};
pub use watch::MeshWatch;
