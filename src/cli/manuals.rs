//! `voxwing completions` and `voxwing manual`, both made from the definition of the arguments.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;

use super::output::Output;
use super::{Answer, Arguments};

pub fn completions(shell: Shell, out: &mut Output) -> Result<Answer> {
    // The generator panics if it cannot write, so it is given memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "voxwing", &mut script);
    out.write_all(&script)?;
    Ok(Answer::Done)
}

pub fn manual(folder: &Path) -> Result<Answer> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Arguments::command(), folder))
        .with_context(|| format!("{}: the manual pages cannot be written", folder.display()))?;
    Ok(Answer::Done)
}
