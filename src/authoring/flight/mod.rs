//! One route, looked at closely: how its agent flies it, how near that comes to the level, and how
//! its path was found.
//!
//! Nothing here steers. A [`Trajectory`] is the record of one flier in the runtime's crowd, so what
//! is previewed is what a game gets.

mod cameras;
mod clearances;
pub mod pictures;
mod replay;
#[cfg(test)]
mod tests;
mod trajectory;
mod trial;

pub use cameras::{Rig, Shot};
pub use clearances::{Clearances, Pinch};
pub use replay::{Replay, Replays};
pub use trajectory::{Sample, Trajectory};
pub use trial::warn_of_snags;
