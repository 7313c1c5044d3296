//! glTF 2.0, as `.gltf` or `.glb`: the default scene at rest, with each node a part.
//!
//! The `gltf` crate splits the container and declares the accessors and skins. Its nodes hold
//! positions as `f32`, which is coarse 100 km out; its document fails with any one material or
//! extension; and its reader knows no compression or quantisation. So those parts are ours.

mod accessor;
mod buffers;
mod meshes;
mod meshopt;
mod physics;
mod primitive;
mod scene;
mod schema;
#[cfg(test)]
mod tests;

use std::path::Path;

use ::gltf::binary::{self, Glb};
use serde_json::Value;

use super::builder::DAMAGED;
use super::{Fetch, Model, Result};
use crate::FileError;
use crate::files::error::quoted;
use crate::files::{limits, text};

pub(super) fn read(bytes: &[u8], path: &Path, fetch: Fetch) -> Result<Model> {
    let glb = bytes.starts_with(b"glTF").then(|| container(bytes)).transpose()?;
    let (json, binary) = glb.as_ref().map_or((bytes, None), |glb| (&glb.json, glb.bin.as_deref()));
    let root = parse(text::decode_leniently(json).trim_end_matches('\0'))?;
    if let Some(extension) = root.extensions_required.iter().find(|name| !can_do_without(name)) {
        return Err(FileError::new(
            format!(
                "the file needs the extension {}, which may change its geometry",
                quoted(extension)
            ),
            "Export it without that extension",
        ));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    scene::read(&root, &mut buffers::Buffers::new(&root, binary, folder, fetch))
}

fn parse(json: &str) -> Result<schema::Root> {
    limits::BLOCKS.check_bytes(json, b'{')?;
    // glTF lets an index be written `3.0` or `3e0`. Few exporters do, so that is the second try.
    let with_whole_numbers = || {
        let mut value = serde_json::from_str(json).ok()?;
        make_whole(&mut value);
        serde_json::from_value(value).ok()
    };
    serde_json::from_str(json).or_else(|error| {
        error.is_data().then(with_whole_numbers).flatten().ok_or_else(|| {
            FileError::new(format!("this is not glTF 2.0: {error}"), "Export it again as glTF 2.0")
        })
    })
}

/// The recursion is no deeper than `serde_json` allows a value to be.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| number == number as u64 as f64) {
                *value = (number as u64).into();
            }
        }
    }
}

/// Whether a required extension is one that we read, or one that cannot move a triangle.
fn can_do_without(extension: &str) -> bool {
    const READ: [&str; 5] = [
        "KHR_mesh_quantization",
        "KHR_draco_mesh_compression",
        "EXT_meshopt_compression",
        "KHR_meshopt_compression",
        "EXT_mesh_gpu_instancing",
    ];
    const HARMLESS: [&str; 15] = [
        "material",
        "texture",
        "image",
        "technique",
        "light",
        "animation",
        "audio",
        "physics",
        "collider",
        "shapes",
        "xmp",
        "visibility",
        "metadata",
        "lod",
        "single_root",
    ];
    READ.contains(&extension) || HARMLESS.iter().any(|topic| extension.contains(topic))
}

fn container(bytes: &[u8]) -> Result<Glb<'_>> {
    const HEADER_BYTES: u32 = 12;
    // The crate subtracts the header from this length unchecked.
    let stated = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|it| u32::from_le_bytes(*it));
    if stated.is_none_or(|length| length < HEADER_BYTES) {
        return Err(damaged("its header is incomplete"));
    }
    Glb::from_slice(bytes).map_err(|error| match error {
        ::gltf::Error::Binary(binary::Error::Version(1)) => {
            FileError::new("this is glTF 1.0", "Export it again as glTF 2.0")
        }
        _ => damaged(format!("its chunks cannot be read: {error}")),
    })
}

fn damaged(cause: impl Into<String>) -> FileError {
    FileError::new(cause, DAMAGED)
}

/// The element of one of the file's lists that another refers to.
fn lookup<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| damaged(format!("it refers to {kind} {index}, and has only {}", list.len())))
}
