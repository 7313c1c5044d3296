//! The editor's window. [`App`] runs a frame; `actions` lists all that it can be told to do.
//!
//! The modules depend one way, in the order that `tests/layers.rs` gives.

/// The name of the key that egui calls `command`, for `concat!`.
#[cfg(target_os = "macos")]
macro_rules! command_key {
    () => {
        "Cmd"
    };
}
#[cfg(not(target_os = "macos"))]
macro_rules! command_key {
    () => {
        "Ctrl"
    };
}

pub mod actions;
mod app;
pub mod collision;
#[cfg(windows)]
mod console;
mod dialogs;
mod explain;
mod fields;
pub mod flight;
pub mod icons;
mod import;
mod inquiry;
mod launch;
mod menus;
pub mod navigation;
pub mod notices;
pub mod panels;
mod plot;
pub mod settings;
pub mod tabs;
mod task;
pub mod theme;
pub mod tools;
pub mod viewport;
pub mod widgets;

pub use app::App;
pub use launch::run;
