//! The `voxwing` program: the editor, or one of the commands.

fn main() -> std::process::ExitCode {
    voxwing::cli::main()
}
