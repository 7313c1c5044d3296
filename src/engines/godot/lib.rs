//! The Godot add-on.
