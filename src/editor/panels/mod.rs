//! The panels round the viewport. They read the document and change it only through its own edits,
//! or by choosing an action.

mod inspector;
mod outliner;
pub mod problems;
mod tool_strip;

pub use inspector::Inspector;
pub use outliner::Outliner;
pub use tool_strip::{tool_strip, tool_strip_width};
