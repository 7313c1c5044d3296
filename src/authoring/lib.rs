//! All that the Voxwing editor does, without a window: levels, importers, editing and analysis.
//!
//! Each module uses only those before it: [`files`], [`import`], [`level`], [`document`],
//! [`baking`], [`picture`], [`analysis`], [`flight`], [`export`], [`jobs`], [`lab`].
//!
//! This crate is internal to Voxwing and may change in any release. Games link `voxwing-runtime`.

pub mod analysis;
pub mod baking;
pub mod document;
pub mod export;
pub mod files;
pub mod flight;
#[cfg(test)]
mod fuzz;
pub mod import;
pub mod jobs;
pub mod lab;
pub mod level;
pub mod picture;
pub mod play;

pub use files::error::FileError;
