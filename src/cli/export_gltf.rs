//! `voxwing export-gltf`: a level's objects for an engine, or a bake's voxels and routes for Blender.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use voxwing_authoring::document::Document;
use voxwing_authoring::document::assets::Assets;
use voxwing_authoring::document::open::Opened;
use voxwing_authoring::export;

use super::output::{self, Output};
use super::{Answer, input, progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// A level, for its objects; or a .svo, for its blocked voxels and its routes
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
    if !arguments.output.extension().is_some_and(|it| it.eq_ignore_ascii_case("glb")) {
        bail!("{target}: the export is binary glTF. Give -o a name ending in .glb.");
    }
    let assets = Assets::default();
    let (written, things) = match input::open(&arguments.file, Default::default(), &assets)? {
        Opened::Level(level) => {
            input::colliders(&arguments.file, &level.objects, &assets)?;
            let written = progress::with_spinner("Exporting", || {
                export::write_level(&Document::new(level, None, assets), &arguments.output)
            })?;
            (written, output::count(written.objects, "object"))
        }
        Opened::Baked(navigation) => {
            let written = progress::with_spinner("Exporting", || {
                export::write_voxels(&navigation, &arguments.output)
            })?;
            (written, output::count(written.routes, "route"))
        }
        Opened::Model(_) => bail!(
            "{file}: this is a model. Give a level, or a bake from `voxwing bake {file} -o OUT.svo`."
        ),
    };
    if arguments.json {
        out.json(&written)?;
    } else {
        let triangles = output::count(written.triangles, "triangle");
        let size = indicatif::DecimalBytes(written.bytes as u64);
        writeln!(out, "{target}: {triangles} and {things} in {size}")?;
    }
    Ok(Answer::Done)
}
