//! What the commands that bake share: the level that an input and its flags make.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use voxwing_authoring::baking::bake_now;
use voxwing_authoring::document::assets::Assets;
use voxwing_authoring::document::open::{Kind, Opened};
use voxwing_authoring::document::wrap::{self, Fit};
use voxwing_authoring::document::{Document, meshes};
use voxwing_authoring::files::error::quoted;
use voxwing_authoring::level::{Agent, Level, MAX_LAYERS, MeshSpec, Object, Resolution, Role};
use voxwing_authoring::picture::overlay::level_of;
use voxwing_runtime::geometry::Collider;
use voxwing_runtime::{Navigation, Progress};

use super::input::{self, ImportFlags};
use super::{output, progress, values};

#[derive(clap::Args)]
pub struct Subject {
    /// A level, or a model to wrap in a volume
    #[arg(value_name = "INPUT")]
    pub file: PathBuf,
    /// Layers of every volume; its longest side gets 2^(N+2) voxels
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_LAYERS)))]
    layers: Option<u8>,
    /// The side of a voxel in every volume, met exactly
    #[arg(long, value_name = "METRES", conflicts_with = "layers", value_parser = values::positive_length)]
    voxel_size: Option<f64>,
    /// Bake for one agent of this radius, in place of the level's
    #[arg(long, value_name = "METRES", value_parser = values::length)]
    radius: Option<f64>,
    #[command(flatten)]
    import: ImportFlags,
    /// Block the inside of the model, if it is closed
    #[arg(long)]
    solid: bool,
    /// Fit the volume to the bulk of the triangles, without a vast ground plane
    #[arg(long)]
    fit_bulk: bool,
}

impl Subject {
    /// The input with the flags applied. Every obstacle has its shape.
    pub fn open(&self) -> Result<Document> {
        let assets = Assets::default();
        let level = level_to_bake(self, &assets)?;
        let objects = level.objects.iter().filter(|object| object.navigation != Role::Ignore);
        for (object, collider) in input::colliders(&self.file, objects, &assets)? {
            warn_if_open(object, &collider);
        }
        let document = Document::new(level, None, assets);
        for (_, warning) in meshes::warnings(&document, document.objects().ids()) {
            output::warning(warning);
        }
        for (id, fault) in document.opening_faults() {
            let name = quoted(document.name_of(id).unwrap_or_default());
            output::warning(format_args!("{name}: {fault}"));
        }
        Ok(document)
    }

    /// The input and its bake. For one that is a bake already, a level without objects stands in.
    pub fn baked(&self) -> Result<(Document, Navigation)> {
        if Kind::of(&self.file) != Some(Kind::Baked) {
            let document = self.open()?;
            return self.bake(&document).map(|navigation| (document, navigation));
        }
        let has_flags = self.layers.is_some() || self.voxel_size.or(self.radius).is_some();
        match input::open(&self.file, self.import.options(), &Assets::default())? {
            Opened::Baked(navigation) if !(has_flags || self.solid || self.fit_bulk) => {
                Ok((Document::stand_in(level_of(&navigation)), navigation))
            }
            _ => bail!(in_file(&self.file, "it is baked already. Leave out the flags for baking.")),
        }
    }

    pub fn bake(&self, document: &Document) -> Result<Navigation> {
        let progress = Progress::default();
        progress::with_bar("Baking", || progress.fraction(), || bake_now(document, &progress))
            .map_err(|cause| in_file(&self.file, &cause))
    }
}

pub fn in_file(file: &Path, cause: &str) -> anyhow::Error {
    anyhow!("{}: {cause}", file.display())
}

/// The input as a level, with the flags applied.
fn level_to_bake(arguments: &Subject, assets: &Assets) -> Result<Level> {
    let name = arguments.file.display();
    let mut level = match input::open(&arguments.file, arguments.import.options(), assets)? {
        Opened::Level(_) if arguments.solid || arguments.fit_bulk => bail!(
            "{name}: --solid and --fit-bulk are for a bare model. \
             A level has its own volumes, and marks a mesh with `navigation: Solid`."
        ),
        Opened::Level(level) => level,
        Opened::Model(mesh) => wrap_model(arguments, &mesh, assets)?,
        Opened::Baked(_) => {
            bail!(
                "{name}: this is already a bake, which does not hold the objects that it came from. Give its level or model."
            )
        }
    };
    if let Some(radius) = arguments.radius {
        level.agents = vec![Agent { radius, ..Agent::default() }];
        level.routes.iter_mut().for_each(|route| route.agent = None);
        level.squads.iter_mut().for_each(|squad| squad.agent = None);
        // It stands for them all, so it heeds any zone that one of them did.
        level.zones.iter_mut().for_each(|zone| _ = zone.agents.take_if(|it| !it.is_empty()));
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

fn wrap_model(arguments: &Subject, mesh: &MeshSpec, assets: &Assets) -> Result<Level> {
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

fn warn_if_open(object: &Object, collider: &Collider) {
    if object.navigation == Role::Solid && !collider.shape.is_closed() {
        output::warning(format_args!(
            "{} is marked solid, but its mesh is not closed, so it is baked as a shell. \
             Close its holes, or mark it as a shell.",
            quoted(&object.name)
        ));
    }
}
