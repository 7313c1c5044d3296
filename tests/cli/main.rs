//! The `voxwing` program, run as scripts and people run it.

mod bake;
mod check;
mod contacts;
mod explain;
mod export;
mod files;
mod fly;
mod game;
mod imports;
mod info;
#[cfg(target_os = "linux")]
mod limits;
mod path;
mod program;
mod real_levels;
mod released;
#[cfg(feature = "gui")]
mod render;
mod samples;
mod simulate;
mod solids;
mod streaming;
mod terrain;
mod usage;
