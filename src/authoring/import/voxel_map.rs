//! The Moving AI benchmark's `.3dmap`: the line `voxel X Y Z`, then `x y z` for each blocked voxel.

use std::sync::Arc;

use glam::UVec3;
use voxwing_runtime::geometry::VoxelMap;

use super::{Format, Model, Result};
use crate::FileError;
use crate::files::error::quoted;
use crate::files::{limits, text};

pub(super) fn read(bytes: &[u8]) -> Result<Model> {
    let text = text::decode_leniently(bytes);
    limits::ROWS.check_bytes(&text, b'\n')?;
    let mut rows = text::numbered_lines(&text).filter(|(_, line)| words(line).next().is_some());
    let (number, header) = rows.next().unwrap_or((1, ""));
    let size = size(header).map_err(|error| error.at_line(number))?;
    let blocked = rows.map(|(number, row)| voxel(row, size).map_err(|error| error.at_line(number)));
    let voxels = VoxelMap::new(size, blocked.collect::<Result<_>>()?);
    Ok(Model { voxels: Some(Arc::new(voxels)), ..Model::empty(Format::VoxelMap) })
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let before_comment = line.split('#').next().unwrap_or("");
    let separates = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
    before_comment.split(separates).filter(|word| !word.is_empty())
}

fn three_whole_numbers<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<UVec3> {
    let mut next = || words.next()?.parse().ok();
    Some(UVec3::new(next()?, next()?, next()?)).filter(|_| words.next().is_none())
}

fn size(header: &str) -> Result<UVec3> {
    let mut words = words(header);
    let is_voxel_map = words.next().is_some_and(|word| word.eq_ignore_ascii_case("voxel"));
    let size = three_whole_numbers(words).filter(|size| is_voxel_map && size.min_element() > 0);
    let size = size.ok_or_else(|| {
        FileError::new(
            format!("a voxel map starts with its size, and this starts with {}", quoted(header)),
            "Begin with a line like `voxel 100 50 100`",
        )
    })?;
    limits::VOXELS_A_SIDE.check(size.max_element() as usize)?;
    Ok(size)
}

fn voxel(row: &str, size: UVec3) -> Result<UVec3> {
    let voxel = three_whole_numbers(words(row)).ok_or_else(|| {
        FileError::new(
            format!("{} is not a voxel", quoted(row)),
            "Give three whole numbers, from 0",
        )
    })?;
    if voxel.cmpge(size).any() {
        return Err(FileError::new(
            format!("voxel {voxel} lies outside the map's size, {size}"),
            "Correct it, or enlarge the size on the first line",
        ));
    }
    Ok(voxel)
}
