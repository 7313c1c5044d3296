//! `voxwing export-gltf`: the blocked voxels and the routes of a `.svo`, for Blender.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use voxwing_authoring::document::open::{self, Kind};
use voxwing_authoring::export;

use super::output::{self, Output};
use super::{Answer, progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// A baked file
    #[arg(value_name = "FILE.svo")]
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "OUT.glb")]
    output: PathBuf,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let (file, target) = (arguments.file.display(), arguments.output.display());
    if matches!(Kind::of(&arguments.file), Some(Kind::Level | Kind::Model(_))) {
        bail!(
            "{file}: voxels come from a baked file. Make one with `voxwing bake {file} -o OUT.svo`."
        );
    }
    if !arguments.output.extension().is_some_and(|it| it.eq_ignore_ascii_case("glb")) {
        bail!("{target}: the export is binary glTF. Give -o a name ending in .glb.");
    }
    let written = progress::with_spinner("Exporting", || {
        export::write_gltf(&open::load_baked(&arguments.file)?, &arguments.output)
    })?;
    if arguments.json {
        out.json(&written)?;
    } else {
        let triangles = output::count(written.triangles, "triangle");
        let routes = output::count(written.routes, "route");
        let size = indicatif::DecimalBytes(written.bytes as u64);
        writeln!(out, "{target}: {triangles} and {routes} in {size}")?;
    }
    Ok(Answer::Done)
}
