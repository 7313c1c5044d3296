//! Reading other programs' files as geometry, one file here for each format.
//!
//! An importer gives a [`Model`]: named parts in the file's own axes and units. [`ImportOptions`]
//! then choose parts and convert to metres with Y up, so changing them never reads the file again.
//! Textures and materials are never opened. What may block in the game and cannot be read is never
//! dropped in silence: it becomes one of the model's [warnings](Model::warnings).

mod assemble;
mod builder;
mod exporter;
mod fbx;
mod gltf;
mod heightmap;
mod model;
mod names;
mod numbers;
mod obj;
mod options;
mod quake;
mod stl;
#[cfg(test)]
mod tests;
mod voxel_map;

use std::path::Path;

pub use exporter::Exporter;
pub use heightmap::{Heightmap, Precision};
pub use model::{Model, Part, PartKind, PartMotion, Spawn};
pub(crate) use names::UniqueNames;
pub use options::{ImportOptions, Preset, UpAxis};

use crate::FileError;

type Result<T> = std::result::Result<T, FileError>;

/// Fetches a file's bytes. Importers read through this so that the caller learns of every file
/// that a model depends on.
pub(crate) type Fetch<'a> = &'a mut dyn FnMut(&Path) -> Result<Vec<u8>>;

/// The file name extensions that can be imported, for file dialogs.
pub const EXTENSIONS: &[&str] =
    &["glb", "gltf", "fbx", "obj", "stl", "map", "3dmap", "png", "r16", "exr"];

/// A kind of file that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Gltf,
    Fbx,
    Obj,
    Stl,
    /// Quake and TrenchBroom's `.map`.
    QuakeMap,
    /// The Moving AI benchmark's `.3dmap`.
    VoxelMap,
    Heightmap(Raster),
}

/// A kind of file that holds a heightmap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raster {
    Png,
    R16,
    Exr,
}

impl Format {
    /// The format that the file's extension names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "gltf" | "glb" => Self::Gltf,
            "fbx" => Self::Fbx,
            "obj" => Self::Obj,
            "stl" => Self::Stl,
            "map" => Self::QuakeMap,
            "3dmap" => Self::VoxelMap,
            "png" => Self::Heightmap(Raster::Png),
            "r16" => Self::Heightmap(Raster::R16),
            "exr" => Self::Heightmap(Raster::Exr),
            _ => return None,
        })
    }

    /// The name for people.
    pub fn label(self) -> &'static str {
        match self {
            Self::Gltf => "glTF",
            Self::Fbx => "FBX",
            Self::Obj => "OBJ",
            Self::Stl => "STL",
            Self::QuakeMap => "Quake map",
            Self::VoxelMap => "voxel map",
            Self::Heightmap(_) => "heightmap",
        }
    }
}

/// Imports `path`, getting it and any file that it refers to from `fetch`.
pub(crate) fn read_with(path: &Path, fetch: Fetch) -> Result<Model> {
    let mut read = || {
        let bytes = fetch(path)?;
        let format = Format::of(path).ok_or_else(unknown_format)?;
        if bytes.is_empty() {
            return Err(FileError::new("the file is empty", "Export it again"));
        }
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(FileError::new(
                "this is a Git LFS pointer, not the file itself",
                "Run `git lfs pull` to fetch it",
            ));
        }
        match format {
            Format::Gltf => gltf::read(&bytes, path, fetch),
            Format::Fbx => fbx::read(&bytes),
            Format::Obj => obj::read(&bytes),
            Format::Stl => stl::read(&bytes),
            Format::QuakeMap => quake::read(&bytes, path, fetch),
            Format::VoxelMap => voxel_map::read(&bytes),
            Format::Heightmap(raster) => heightmap::read(&bytes, raster),
        }
    };
    read().map_err(|error| error.in_file(path))
}

pub(crate) fn unknown_format() -> FileError {
    FileError::new(
        "Voxwing does not read this kind of file",
        "It opens .ron levels, .svo bakes, .png, .r16 and .exr heightmaps, \
         and .glb, .gltf, .fbx, .obj, .stl, .map and .3dmap models; most 3D programs can export .glb",
    )
}
