//! glTF 2.0, as `.gltf` or `.glb`: the default scene at rest, with each node a part.

mod accessor;
mod buffers;
mod meshopt;
mod primitive;
mod scene;
mod schema;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde_json::Value;

use super::builder::DAMAGED;
use super::{Fetch, Model, Result};
use crate::error::quoted;
use crate::{FileError, limits, text};

pub(super) fn read(bytes: &[u8], path: &Path, fetch: Fetch) -> Result<Model> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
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
    const HARMLESS: [&str; 14] = [
        "material",
        "texture",
        "image",
        "technique",
        "light",
        "animation",
        "audio",
        "physics",
        "collider",
        "xmp",
        "visibility",
        "metadata",
        "lod",
        "single_root",
    ];
    READ.contains(&extension) || HARMLESS.iter().any(|topic| extension.contains(topic))
}

/// The JSON and the binary chunk of a `.glb`.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    const HEADER_BYTES: usize = 12;
    /// A chunk's type and body, and the bytes after it.
    fn chunk(bytes: &[u8]) -> Option<([u8; 4], &[u8], &[u8])> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (kind, rest) = rest.split_first_chunk()?;
        let (body, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some((*kind, body, rest))
    }
    if bytes.get(4) == Some(&1) {
        return Err(FileError::new("this is glTF 1.0", "Export it again as glTF 2.0"));
    }
    let (_, json, rest) = bytes
        .get(HEADER_BYTES..)
        .and_then(chunk)
        .ok_or_else(|| damaged("its JSON chunk is incomplete"))?;
    Ok((json, chunk(rest).filter(|(kind, ..)| kind == b"BIN\0").map(|(_, body, _)| body)))
}

fn damaged(cause: impl Into<String>) -> FileError {
    FileError::new(cause, DAMAGED)
}

/// The element of one of the file's lists that another refers to.
fn lookup<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| damaged(format!("it refers to {kind} {index}, and has only {}", list.len())))
}
