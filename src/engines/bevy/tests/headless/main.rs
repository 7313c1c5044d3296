//! The plug-in in a real Bevy app with no window.

mod baking;
mod files;
mod flying;
mod game;
