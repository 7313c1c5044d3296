//! The command line, one file for each command.
//!
//! Results go to standard output, for people or as JSON; progress and warnings go to standard
//! error. The exit status is 0 when done, 1 for a negative answer and 2 for bad input or usage.

mod advise;
mod bake;
mod baked;
mod check;
mod contacts;
mod craft;
mod diff;
mod explain;
mod export_gltf;
mod fly;
mod info;
mod input;
mod jams;
mod leaks;
mod manuals;
mod output;
mod path;
mod progress;
mod query;
#[cfg(feature = "gui")]
mod render;
mod rules;
mod simulate;
mod slips;
mod subject;
mod summary;
mod values;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use output::Output;

/// A level editor for games in which things fly.
#[derive(Parser)]
#[command(
    name = "voxwing",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "With no command, opens the editor. No command needs a display.\n\
                  Exit status: 0 done, 1 a negative answer, 2 bad input or usage."
)]
struct Arguments {
    /// A level, a model, a map or a .svo to open in the editor
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Describe a level, a model or a .svo
    Info(info::Arguments),
    /// Bake a level or a model into a .svo
    Bake(bake::Arguments),
    /// Find flight paths in a .svo
    Path(path::Arguments),
    /// Ask a .svo what a game would: nearest free point, raycast, reachable, random point
    Query(query::Arguments),
    /// Trace where a level's interior leaks into the void round it
    Leaks(leaks::Arguments),
    /// Fly a level's routes, for their time, speed and clearance
    Fly(fly::Arguments),
    /// Fly a crowd through a level, as a game would
    Simulate(simulate::Arguments),
    /// List the objects of a level that touch or overlap
    Contacts(contacts::Arguments),
    /// Test a level's routes, and explain each that fails
    Check(check::Arguments),
    /// Say why there is no path, or why a voxel is blocked
    Explain(explain::Arguments),
    /// Show what each layer count costs, and recommend one
    Advise(advise::Arguments),
    /// Say what changed between two .svo files
    Diff(diff::Arguments),
    /// Draw a level, a model or a .svo to a PNG, with routes and overlays
    #[cfg(feature = "gui")]
    Render(Box<render::Arguments>),
    /// Write a level's objects, or a .svo's voxels and routes, as glTF
    ExportGltf(export_gltf::Arguments),
    /// Print a shell's script for completing these commands
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Write the manual pages into a folder, for packagers
    #[command(hide = true)]
    Manual { folder: PathBuf },
}

/// How a command ended, when its input was good.
#[derive(Clone, Copy)]
enum Answer {
    Done,
    Negative,
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let outcome = match Arguments::try_parse() {
        Ok(Arguments { command: Some(command), .. }) => run(command),
        Ok(Arguments { file, .. }) => match slips::explain() {
            Some(slip) => Err(anyhow::Error::msg(slip)),
            None => edit(file).map(|()| Answer::Done),
        },
        Err(error) => match slips::explain().filter(|_| error.use_stderr()) {
            Some(slip) => Err(anyhow::Error::msg(slip)),
            None => error.exit(),
        },
    };
    match outcome {
        Ok(Answer::Done) => ExitCode::SUCCESS,
        Ok(Answer::Negative) => ExitCode::from(1),
        Err(error) => {
            output::error(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> anyhow::Result<Answer> {
    let out = &mut Output::new(io::stdout());
    let answer = match command {
        Command::Info(arguments) => info::run(&arguments, out),
        Command::Bake(arguments) => bake::run(&arguments, out),
        Command::Path(arguments) => path::run(&arguments, out),
        Command::Query(arguments) => query::run(&arguments, out),
        Command::Leaks(arguments) => leaks::run(&arguments, out),
        Command::Fly(arguments) => fly::run(&arguments, out),
        Command::Simulate(arguments) => simulate::run(&arguments, out),
        Command::Contacts(arguments) => contacts::run(&arguments, out),
        Command::Check(arguments) => check::run(&arguments, out),
        Command::Explain(arguments) => explain::run(&arguments, out),
        Command::Advise(arguments) => advise::run(&arguments, out),
        Command::Diff(arguments) => diff::run(&arguments, out),
        #[cfg(feature = "gui")]
        Command::Render(arguments) => render::run(&arguments, out),
        Command::ExportGltf(arguments) => export_gltf::run(&arguments, out),
        Command::Completions { shell } => manuals::completions(shell, out),
        Command::Manual { folder } => manuals::manual(&folder),
    }?;
    out.flush()?;
    Ok(answer)
}

#[cfg(feature = "gui")]
fn edit(file: Option<PathBuf>) -> anyhow::Result<()> {
    if let Some(file) = file.as_deref().filter(|file| !file.exists()) {
        let error = voxwing_authoring::FileError::reading(file, &io::ErrorKind::NotFound.into());
        return Err(error.into());
    }
    crate::editor::run(file)
}

#[cfg(not(feature = "gui"))]
fn edit(_: Option<PathBuf>) -> anyhow::Result<()> {
    anyhow::bail!(
        "this build has no editor. Give a command (`voxwing --help` lists them), \
         or build with the feature `gui`."
    )
}

/// Makes all parallel work use `threads` threads. Call it before any such work.
fn use_threads(threads: u16) -> anyhow::Result<()> {
    use anyhow::Context;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
    pool.build_global()
        .with_context(|| format!("{threads} threads cannot be started; ask for fewer"))
}
