//! The Voxwing application: its command line and its editor.
//!
//! This library is internal to the `voxwing` program and may change in any release.

pub mod cli;
#[cfg(feature = "gui")]
pub mod editor;
pub mod samples;
