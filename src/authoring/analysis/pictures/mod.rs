//! What analysis has found, as lines and triangles.

pub mod changes;
pub mod handling;
pub mod reasons;
pub mod route;
