//! App.

#[cfg(feature = "gui")]
pub mod editor;
