//! The whole editor, driven by keys and the mouse, with no display.

mod collision;
mod driver;
mod editing;
mod explain;
mod files;
mod flight;
#[cfg(unix)]
mod full_disk;
mod game;
mod import;
mod layout;
mod monkey;
mod motion;
mod navigation;
mod panels;
mod placing;
mod play;
mod recovery;
mod squads;
mod views;
