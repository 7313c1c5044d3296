//! The `voxwing` program, run as scripts and people run it.

mod bake;
mod contacts;
mod export;
mod files;
mod info;
mod path;
mod program;
mod real_levels;
#[cfg(feature = "gui")]
mod render;
mod samples;
mod solids;
mod usage;
