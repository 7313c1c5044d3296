//! Runtime.

pub mod collision;
pub mod geometry;
mod inputs;

pub use inputs::{Agent, Obstacle, Resolution, Volume};
