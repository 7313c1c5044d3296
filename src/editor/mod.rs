//! The editor's window.

pub mod actions;
pub mod icons;
pub mod navigation;
pub mod notices;
pub mod theme;
pub mod viewport;
pub mod widgets;
