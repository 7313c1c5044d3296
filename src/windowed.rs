//! The `voxwing-editor` program: the editor alone, for a double click on Windows.
//!
//! A Windows program is marked either as a console program, which a shell waits for and which gets
//! a console window, or as a windowed one, which cannot print. So there is one of each.

#![windows_subsystem = "windows"]

fn main() -> anyhow::Result<()> {
    voxwing::editor::run(std::env::args_os().nth(1).map(Into::into))
}
