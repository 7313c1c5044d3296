//! Runtime.

pub mod collision;
pub mod geometry;
