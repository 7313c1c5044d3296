//! `voxwing bake`: from a level or a model to a `.svo`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use voxwing_authoring::assets::Assets;
use voxwing_authoring::baking::bake_now;
use voxwing_authoring::document::Document;
use voxwing_authoring::error::quoted;
use voxwing_authoring::level::{Agent, Level, MAX_LAYERS, MeshSpec, Object, Resolution, Role};
use voxwing_authoring::open::{Kind, Opened};
use voxwing_authoring::wrap::{self, Fit};
use voxwing_authoring::{atomic, paths};
use voxwing_runtime::Progress;
use voxwing_runtime::geometry::{Collider, Shape};

use super::input::{self, ImportFlags};
use super::output::{self, Output};
use super::summary::Summary;
use super::{Answer, progress, values};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// A level, or a model to wrap in a volume
    input: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "OUT.svo")]
    output: PathBuf,
    /// Layers of every volume; its longest side gets 2^(N+2) voxels
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_LAYERS)))]
    layers: Option<u8>,
    /// The side of a voxel in every volume, met exactly
    #[arg(long, value_name = "METRES", conflicts_with = "layers", value_parser = values::positive_length)]
    voxel_size: Option<f64>,
    /// Bake for one agent of this radius, in place of the level's
    #[arg(long, value_name = "METRES", value_parser = values::length)]
    radius: Option<f64>,
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::threads())]
    threads: Option<u16>,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    import: ImportFlags,
    /// Block the inside of the model, if it is closed
    #[arg(long)]
    solid: bool,
    /// Fit the volume to the bulk of the triangles, without a vast ground plane
    #[arg(long)]
    fit_bulk: bool,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    if let Some(threads) = arguments.threads {
        super::use_threads(threads)?;
    }
    let assets = Assets::default();
    let level = level_to_bake(arguments, &assets)?;
    check_output(&arguments.output, &assets, &arguments.input)?;
    let objects = level.objects.iter().filter(|object| object.navigation != Role::Ignore);
    for (object, collider) in input::colliders(&arguments.input, objects, &assets)? {
        warn_if_open(object, &collider);
    }
    let document = Document::new(level, None, assets);

    let started = Instant::now();
    let progress = Progress::default();
    let bake = || bake_now(&document, &progress);
    let navigation = progress::with_bar("Baking", || progress.fraction(), bake)
        .map_err(|error| anyhow!("{}: {error}", arguments.input.display()))?;
    let millis = started.elapsed().as_secs_f64() * 1e3;

    let bytes = progress::with_spinner("Writing", || navigation.to_bytes());
    atomic::write(&arguments.output, &bytes)?;
    let mut summary = Summary::of(&navigation, bytes.len() as u64);
    summary.millis = Some(millis);
    summary.print(&arguments.output, arguments.json, out)?;
    Ok(Answer::Done)
}

/// The input as a level, with the flags applied.
fn level_to_bake(arguments: &Arguments, assets: &Assets) -> Result<Level> {
    let name = arguments.input.display();
    let mut level = match input::open(&arguments.input, arguments.import.options(), assets)? {
        Opened::Level(_) if arguments.solid || arguments.fit_bulk => bail!(
            "{name}: --solid and --fit-bulk are for a bare model. \
             A level has its own volumes, and marks a mesh with `navigation: Solid`."
        ),
        Opened::Level(level) => level,
        Opened::Model(mesh) => wrap_model(arguments, &mesh, assets)?,
        Opened::Baked(_) => {
            bail!("{name}: this is already a bake. Give the level or model that it came from.")
        }
    };
    if let Some(radius) = arguments.radius {
        level.agents = vec![Agent { radius, ..Agent::default() }];
    }
    let resolution = arguments
        .layers
        .map(Resolution::Layers)
        .or(arguments.voxel_size.map(Resolution::VoxelSize));
    for volume in &mut level.volumes {
        volume.resolution = resolution.unwrap_or(volume.resolution);
    }
    Ok(level)
}

fn wrap_model(arguments: &Arguments, mesh: &MeshSpec, assets: &Assets) -> Result<Level> {
    /// A volume this many times as long as the bulk of its model wastes most of its layers.
    const WASTEFUL: f64 = 4.0;
    let fit = if arguments.fit_bulk { Fit::Bulk } else { Fit::Bounds };
    let mut level = wrap::level_around(mesh, assets, fit, arguments.radius.unwrap_or(0.0))?;
    for object in level
        .objects
        .iter_mut()
        .filter(|object| arguments.solid && object.navigation == Role::Shell)
    {
        object.navigation = Role::Solid;
    }
    if let (Fit::Bounds, [object]) = (fit, &level.objects[..]) {
        let collider = assets.collider(object)?;
        let (all, bulk) = (collider.bounds().size(), wrap::bulk_bounds(&[collider]).size());
        if all.max_element() > WASTEFUL * bulk.max_element() {
            let (all, bulk) = (output::size(all), output::size(bulk));
            output::warning(format_args!(
                "the model spans {all}, but nearly all its triangles lie within {bulk}. \
                 Add --fit-bulk to spend the layers there."
            ));
        }
    }
    Ok(level)
}

/// A slip of the shell's completion must not cost a level or a model.
fn check_output(output: &Path, assets: &Assets, input: &Path) -> Result<()> {
    let is_source = matches!(Kind::of(output), Some(Kind::Level | Kind::Model(_)));
    if paths::same_file(output, input)
        || assets.files().iter().any(|file| paths::same_file(output, file))
    {
        bail!(
            "{}: the output would overwrite an input. Give -o another name, ending in .svo.",
            output.display()
        );
    }
    if is_source {
        bail!(
            "{}: that is the name of a level or a model. Give -o a name ending in .svo.",
            output.display()
        );
    }
    Ok(())
}

fn warn_if_open(object: &Object, collider: &Collider) {
    if object.navigation == Role::Solid
        && matches!(&collider.shape, Shape::Mesh(mesh) if !mesh.is_closed())
    {
        output::warning(format_args!(
            "{} is marked solid, but its mesh is not closed, so it is baked as a shell. \
             Close its holes, or mark it as a shell.",
            quoted(&object.name)
        ));
    }
}
