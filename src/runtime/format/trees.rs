//! A tree of voxels in a file: a code for each large node, and then its chunks.
//!
//! Version 2 lists where each chunk lies after the head, so that one can be read alone. Version 1
//! has all the chunks' masks in one stream and all their leaves in another.

use std::ops::Range;
use std::sync::Arc;

use glam::UVec3;

use super::FormatError;
use super::bytes::{Reader, Writer};
use crate::limits::{Allowance, Excess};
use crate::space;
use crate::svo::{Chunk, Cube, Grid, Source, StoredChunk, Subtree};

const FREE: u8 = 0;
const BLOCKED: u8 = 1;
const MIXED: u8 = 2;

/// A chunk is 33 KiB unpacked at most, and no honest compression doubles that.
const MOST_CHUNK_BYTES: u32 = 64 << 10;

/// Appends a tree's codes and index to `payload`, and its chunks to `body`. A streamed chunk that
/// cannot be had at once is written with no bytes, as one that is missing.
pub(super) fn write(tree: &Subtree, payload: &mut Vec<u8>, body: &mut Vec<u8>) {
    fn add(tree: &Subtree, codes: &mut Vec<u8>, chunk: &mut impl FnMut(&Subtree)) {
        match tree {
            Subtree::Outside => {}
            Subtree::Free => codes.push(FREE),
            Subtree::Blocked => codes.push(BLOCKED),
            Subtree::Split(children) => {
                codes.push(MIXED);
                children.iter().for_each(|child| add(child, codes, chunk));
            }
            Subtree::Chunk(_) | Subtree::Stored(_) => {
                codes.push(MIXED);
                chunk(tree);
            }
        }
    }
    let (mut codes, mut index, reader) = (Vec::new(), Vec::new(), space::Reader::default());
    payload.u64(body.len() as u64);
    add(tree, &mut codes, &mut |chunk| {
        let bytes =
            reader.voxels(chunk, |it| it.map(Chunk::to_bytes)).flatten().unwrap_or_default();
        index.u32(bytes.len());
        index.extend(crc32fast::hash(&bytes).to_le_bytes());
        body.extend(bytes);
    });
    payload.compressed(&codes);
    payload.counted(&index);
}

/// Takes from `allowance` just what reading `tree` back from a file would.
pub(super) fn charge(tree: &Subtree, allowance: &mut Allowance) -> Result<(), Excess> {
    match tree {
        Subtree::Outside => Ok(()),
        Subtree::Split(children) => {
            allowance.take(0, 1)?;
            children.iter().try_for_each(|child| charge(child, allowance))
        }
        Subtree::Chunk(chunk) => allowance.take(chunk.memory_bytes(), 1),
        _ => allowance.take(0, 1),
    }
}

/// Where a file's chunks are.
pub(super) enum Body<'a> {
    /// Version 1.
    InStreams,
    /// Version 2: the whole file, and where its head ends.
    Here(&'a [u8], u64),
    /// Version 2, streamed.
    Elsewhere(Arc<Source>, u64),
}

impl Body<'_> {
    fn chunk(&self, range: Range<u64>, checksum: u32, size: UVec3) -> Result<Subtree, FormatError> {
        let in_file = |head: u64| range.start.saturating_add(head)..range.end.saturating_add(head);
        match self {
            Self::Elsewhere(source, head) => {
                let chunk = StoredChunk::new(source.clone(), in_file(*head), checksum, size);
                Ok(Subtree::Stored(Arc::new(chunk)))
            }
            Self::Here(file, head) if in_file(*head).end <= file.len() as u64 => {
                let offset = in_file(*head).start as usize;
                let bytes = &file[offset..in_file(*head).end as usize];
                if crc32fast::hash(bytes) != checksum {
                    return Err(FormatError::Checksum { offset });
                }
                let chunk = Chunk::from_bytes(bytes, size);
                let chunk =
                    chunk.ok_or(FormatError::Invalid { offset, what: "a tile is not one" })?;
                Ok(Subtree::Chunk(Arc::new(chunk)))
            }
            _ => Err(FormatError::Invalid { offset: 0, what: "a tile lies past its end" }),
        }
    }
}

pub(super) fn read(
    reader: &mut Reader,
    grid: &Grid,
    body: &Body,
    allowance: &mut Allowance,
) -> Result<Subtree, FormatError> {
    let start = *reader;
    let malformed = || start.invalid("its voxels do not form an octree of its volume");
    if let Body::InStreams = body {
        let (codes, masks, leaves) =
            (reader.compressed()?, reader.compressed()?, reader.compressed()?);
        let (mut masks, mut leaves) = (&masks[..], &leaves[..]);
        let tree = from_codes(&codes, grid, allowance, &mut |size| {
            let chunk = Chunk::read(size, &mut masks, &mut leaves).ok_or_else(malformed)?;
            Ok(Subtree::Chunk(Arc::new(chunk)))
        })?;
        return tree.filter(|_| masks.is_empty() && leaves.is_empty()).ok_or_else(malformed);
    }
    let (mut next, codes) = (reader.u64()?, reader.compressed()?);
    let mut index = Reader { rest: reader.counted()?, offset: reader.offset };
    let tree = from_codes(&codes, grid, allowance, &mut |size| {
        let (length, checksum, first) = (index.u32()?, index.u32()?, next);
        next = first
            .checked_add(length.into())
            .filter(|_| length <= MOST_CHUNK_BYTES)
            .ok_or_else(malformed)?;
        body.chunk(first..next, checksum, size)
    })?;
    tree.filter(|_| index.rest.is_empty()).ok_or_else(malformed)
}

/// Gives the next chunk, of which so much is inside the volume.
type NextChunk<'a> = dyn FnMut(UVec3) -> Result<Subtree, FormatError> + 'a;

/// `None` if the codes are not those of one tree of the grid.
fn from_codes(
    mut codes: &[u8],
    grid: &Grid,
    allowance: &mut Allowance,
    next_chunk: &mut NextChunk,
) -> Result<Option<Subtree>, FormatError> {
    allowance.take(0, codes.len()).map_err(FormatError::too_large)?;
    let tree = subtree(&mut codes, grid, Cube::top(grid), &mut |size| {
        let chunk = next_chunk(size)?;
        let bytes = if let Subtree::Chunk(chunk) = &chunk { chunk.memory_bytes() } else { 0 };
        allowance.take(bytes, 0).map(|()| chunk).map_err(FormatError::too_large)
    })?;
    Ok(tree.filter(|_| codes.is_empty()))
}

fn subtree(
    codes: &mut &[u8],
    grid: &Grid,
    cube: Cube,
    next_chunk: &mut NextChunk,
) -> Result<Option<Subtree>, FormatError> {
    let Some(region) = cube.clipped(grid) else {
        return Ok(Some(Subtree::Outside));
    };
    Ok(match codes.split_off_first() {
        Some(&FREE) => Some(Subtree::Free),
        Some(&BLOCKED) => Some(Subtree::Blocked),
        Some(&MIXED) if cube.is_chunk() => Some(next_chunk(region.size())?),
        Some(&MIXED) => {
            let mut children = [const { Subtree::Outside }; 8];
            for (octant, child) in children.iter_mut().enumerate() {
                let Some(read) = subtree(codes, grid, cube.child(octant), next_chunk)? else {
                    return Ok(None);
                };
                *child = read;
            }
            Some(Subtree::from_children(children)).filter(|it| matches!(it, Subtree::Split(_)))
        }
        _ => None,
    })
}
