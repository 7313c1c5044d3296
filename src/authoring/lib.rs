//! All that the Voxwing editor does, without a window: levels, importers, editing and analysis.
//!
//! This crate is internal to Voxwing and may change in any release. Games link `voxwing-runtime`.

pub mod analysis;
pub mod assets;
pub mod atomic;
pub mod baking;
pub mod cutting;
pub mod document;
pub mod editing;
pub mod error;
pub mod export;
pub mod flight;
pub mod folders;
#[cfg(test)]
mod fuzz;
pub mod import;
pub mod jobs;
pub mod lab;
pub mod level;
pub mod limits;
pub mod meshes;
pub mod open;
pub mod outline;
pub mod overlay;
pub mod paths;
pub mod queries;
pub mod streaming;
pub mod text;
pub mod view;
pub mod wrap;

pub use error::FileError;
