//! What the commands share in reading a level or a model.

use std::path::Path;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::DVec3;
use voxwing_authoring::document::assets::Assets;
use voxwing_authoring::document::open::{self, Opened};
use voxwing_authoring::files::error::quoted;
use voxwing_authoring::import::{ImportOptions, Preset, UpAxis};
use voxwing_authoring::level::Object;
use voxwing_runtime::geometry::Collider;

use super::{progress, values};

/// How to read a model. A level states this for each of its meshes.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading a model")]
pub struct ImportFlags {
    /// The file's axes and units. Unity and Unreal mean raw coordinates, not their exports [default: quake for .map, else gltf]
    #[arg(long, ignore_case = true, value_parser = preset())]
    preset: Option<Preset>,
    /// The file's axis that points up, overriding the preset's
    #[arg(long, value_name = "AXIS", ignore_case = true, value_parser = up_axis())]
    up: Option<UpAxis>,
    /// Metres in one unit of the file, overriding the preset's
    #[arg(long, visible_alias = "scale", value_name = "METRES", value_parser = values::positive_length, allow_negative_numbers = true)]
    unit: Option<f64>,
    /// Use this part and no other; may be repeated (`info --parts` lists them)
    #[arg(long, value_name = "PART")]
    only: Vec<String>,
    /// Drop this part; may be repeated
    #[arg(long, value_name = "PART")]
    leave_out: Vec<String>,
    /// Use only parts named as collision meshes, like UCX_Wall or Wall-colonly
    #[arg(long, conflicts_with = "only")]
    collision_only: bool,
    /// A heightmap's width, full height and depth, in metres [default: a metre between samples]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::size)]
    terrain_size: Option<DVec3>,
}

fn preset() -> impl TypedValueParser<Value = Preset> {
    PossibleValuesParser::new(["gltf", "godot", "blender", "unity", "unreal", "quake", "funcgodot"])
        .map(|name| {
            // Godot's conventions are glTF's.
            let named =
                Preset::ALL.into_iter().find(|preset| preset.name().eq_ignore_ascii_case(&name));
            named.unwrap_or(Preset::Gltf)
        })
}

fn up_axis() -> impl TypedValueParser<Value = UpAxis> {
    PossibleValuesParser::new(["y", "z"])
        .map(|axis| if axis.eq_ignore_ascii_case("z") { UpAxis::Z } else { UpAxis::Y })
}

impl ImportFlags {
    pub fn options(&self) -> ImportOptions {
        ImportOptions {
            preset: self.preset,
            up: self.up,
            unit: self.unit,
            only: self.only.clone(),
            leave_out: self.leave_out.clone(),
            collision_only: self.collision_only,
            size: self.terrain_size,
        }
    }
}

/// Opens any file. Options that would have no effect on it are refused, not ignored.
pub fn open(path: &Path, options: ImportOptions, assets: &Assets) -> Result<Opened> {
    let mut opened = progress::with_spinner("Reading", || open::open(path, assets))?;
    if let Opened::Model(mesh) = &mut opened {
        let model = assets.model(&mesh.path)?;
        let has_model_flags = ImportOptions { size: None, ..options.clone() } != Default::default();
        match model.heightmap() {
            Some(_) if has_model_flags => bail!(
                "{}: a heightmap has no axes, units or parts to choose. Give --terrain-size X,Y,Z.",
                path.display()
            ),
            None if options.size.is_some() => bail!(
                "{}: --terrain-size is for a heightmap. Give a model's size by --unit.",
                path.display()
            ),
            _ => {}
        }
        model.check_part_names(&options.leave_out).map_err(|error| error.in_file(path))?;
        mesh.options = options;
    } else if options != ImportOptions::default() {
        bail!(
            "{}: the flags for reading a model do not apply to this file. \
             A level gives them for each mesh, as in `Mesh(path: \"keep.obj\", up: Z)`.",
            path.display()
        );
    }
    Ok(opened)
}

/// Each object's collider. Any failure is an error, because a result without that object would be
/// wrong about a wall.
pub fn colliders<'a>(
    level: &Path,
    objects: impl IntoIterator<Item = &'a Object>,
    assets: &Assets,
) -> Result<Vec<(&'a Object, Collider)>> {
    const LISTED: usize = 10;
    let (mut colliders, mut failures) = (Vec::new(), Vec::new());
    for object in objects {
        match assets.collider(object) {
            Ok(collider) => colliders.push((object, collider)),
            Err(error) => failures.push(format!("\n  {}: {error}", quoted(&object.name))),
        }
    }
    if !failures.is_empty() {
        let count = super::output::count(failures.len(), "object");
        failures.truncate(LISTED);
        bail!("{}: {count} cannot be loaded{}", level.display(), failures.concat());
    }
    Ok(colliders)
}
