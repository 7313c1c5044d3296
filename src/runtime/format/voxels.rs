//! An octree's voxels as three compressed streams: node codes, masks and leaves. Like values
//! compress better when they stand together.

use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use super::FormatError;
use super::bytes::{Reader, Writer};
use crate::limits::{Allowance, Excess};
use crate::svo::{Chunk, Cube, Grid, Masks, Subtree};

const FREE: u8 = 0;
const BLOCKED: u8 = 1;
const MIXED: u8 = 2;

/// Higher levels save little more, and take longer than the bake.
const DEFLATE_LEVEL: u8 = 2;

#[derive(Default)]
struct Streams {
    codes: Vec<u8>,
    masks: Vec<u8>,
    leaves: Vec<u8>,
}

impl Streams {
    /// Depth first, leaving out the nodes that are outside the volume.
    fn add(&mut self, tree: &Subtree) {
        match tree {
            Subtree::Outside => {}
            Subtree::Free => self.codes.push(FREE),
            Subtree::Blocked => self.codes.push(BLOCKED),
            Subtree::Split(children) => {
                self.codes.push(MIXED);
                children.iter().for_each(|child| self.add(child));
            }
            Subtree::Chunk(chunk) => {
                self.codes.push(MIXED);
                let (masks, leaves) = chunk.parts();
                self.masks.extend(
                    masks.flat_map(|masks| [masks.mixed, masks.blocked]).flat_map(u64::to_le_bytes),
                );
                self.leaves.extend(leaves.iter().flat_map(|leaf| leaf.to_le_bytes()));
            }
        }
    }
}

/// Takes from `allowance` just what reading `tree` back from a file would.
pub(super) fn check_unpacked(tree: &Subtree, allowance: &mut Allowance) -> Result<(), Excess> {
    match tree {
        Subtree::Outside => Ok(()),
        Subtree::Free | Subtree::Blocked => allowance.take(1, 1),
        Subtree::Split(children) => {
            allowance.take(1, 1)?;
            children.iter().try_for_each(|child| check_unpacked(child, allowance))
        }
        Subtree::Chunk(chunk) => {
            let (masks, leaves) = chunk.parts();
            allowance.take(1 + masks.count() * size_of::<Masks>() + size_of_val(leaves), 1)
        }
    }
}

/// The room that some chunks take in a file.
pub(crate) fn stored_bytes<'a>(chunks: impl Iterator<Item = &'a Subtree>) -> usize {
    let mut payload = Vec::new();
    write(chunks, &mut payload);
    payload.len()
}

pub(super) fn write<'a>(trees: impl IntoIterator<Item = &'a Subtree>, payload: &mut Vec<u8>) {
    let mut streams = Streams::default();
    trees.into_iter().for_each(|tree| streams.add(tree));
    for stream in [streams.codes, streams.masks, streams.leaves] {
        payload.counted(&compress_to_vec(&stream, DEFLATE_LEVEL));
    }
}

pub(super) fn read(
    reader: &mut Reader,
    grid: &Grid,
    allowance: &mut Allowance,
) -> Result<Subtree, FormatError> {
    let start = *reader;
    let mut inflate = || {
        let stream =
            decompress_to_vec_with_limit(reader.counted()?, allowance.bytes).map_err(|error| {
                match error.status {
                    TINFLStatus::HasMoreOutput => FormatError::too_large(Excess::UnpackedBytes),
                    _ => start.invalid("its voxels cannot be decompressed"),
                }
            })?;
        allowance.take(stream.len(), 0).map_err(FormatError::too_large)?;
        Ok::<_, FormatError>(stream)
    };
    let (codes, masks, leaves) = (inflate()?, inflate()?, inflate()?);
    allowance.take(0, codes.len()).map_err(FormatError::too_large)?;
    let mut unread = Unread { codes: &codes, masks: &masks, leaves: &leaves };
    let top = Cube::top(grid);
    let tree = unread
        .subtree(grid, top)
        .filter(|_| [unread.codes, unread.masks, unread.leaves] == [&[]; 3]);
    tree.ok_or(start.invalid("its voxels do not form an octree of its volume"))
}

struct Unread<'a> {
    codes: &'a [u8],
    masks: &'a [u8],
    leaves: &'a [u8],
}

impl Unread<'_> {
    fn subtree(&mut self, grid: &Grid, cube: Cube) -> Option<Subtree> {
        let Some(region) = cube.clipped(grid) else {
            return Some(Subtree::Outside);
        };
        match *self.codes.split_off_first()? {
            FREE => Some(Subtree::Free),
            BLOCKED => Some(Subtree::Blocked),
            MIXED if cube.is_chunk() => {
                let next_masks = || {
                    Some(Masks {
                        mixed: next_word(&mut self.masks)?,
                        blocked: next_word(&mut self.masks)?,
                    })
                };
                let chunk =
                    Chunk::from_parts(region.size(), next_masks, || next_word(&mut self.leaves))?;
                Some(Subtree::Chunk(Arc::new(chunk)))
            }
            MIXED => {
                let mut children = [const { Subtree::Outside }; 8];
                for (octant, child) in children.iter_mut().enumerate() {
                    *child = self.subtree(grid, cube.child(octant))?;
                }
                Some(Subtree::from_children(children))
                    .filter(|tree| matches!(tree, Subtree::Split(_)))
            }
            _ => None,
        }
    }
}

fn next_word(stream: &mut &[u8]) -> Option<u64> {
    let (word, rest) = stream.split_first_chunk()?;
    *stream = rest;
    Some(u64::from_le_bytes(*word))
}
