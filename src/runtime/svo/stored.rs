//! Chunks in a file: their bytes, and how a streamed one is asked of the game.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use glam::UVec3;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::{Chunk, Masks};
use crate::cache::{Cache, Owner, Slot};

/// Higher levels save little more, and take longer than the bake.
const DEFLATE_LEVEL: u8 = 2;
/// A chunk in which all 64 bricks and all 4,096 leaves are mixed.
const MOST_UNPACKED_BYTES: usize = 65 * 16 + 4096 * 8;

impl Chunk {
    /// As a file stores it: the masks and then the leaves, compressed.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let (masks, leaves) = self.parts();
        let words =
            masks.flat_map(|masks| [masks.mixed, masks.blocked]).chain(leaves.iter().copied());
        compress_to_vec(&words.flat_map(u64::to_le_bytes).collect::<Vec<_>>(), DEFLATE_LEVEL)
    }

    /// The inverse, for a chunk of which `size` is inside its volume.
    pub(crate) fn from_bytes(bytes: &[u8], size: UVec3) -> Option<Self> {
        let unpacked = decompress_to_vec_with_limit(bytes, MOST_UNPACKED_BYTES).ok()?;
        let mixed_bricks = u64::from_le_bytes(*unpacked.first_chunk()?).count_ones() as usize;
        let (mut masks, mut leaves) = unpacked.split_at_checked(16 * (1 + mixed_bricks))?;
        Self::read(size, &mut masks, &mut leaves).filter(|_| leaves.is_empty())
    }

    /// Takes a chunk from the fronts of a stream of masks and a stream of leaves.
    pub(crate) fn read(size: UVec3, masks: &mut &[u8], leaves: &mut &[u8]) -> Option<Self> {
        let next_masks = || Some(Masks { mixed: next_word(masks)?, blocked: next_word(masks)? });
        Self::from_parts(size, next_masks, || next_word(leaves))
    }
}

fn next_word(stream: &mut &[u8]) -> Option<u64> {
    let (word, rest) = stream.split_first_chunk()?;
    *stream = rest;
    Some(u64::from_le_bytes(*word))
}

/// Why a tile of a [streamed](crate::Navigation::stream) file cannot be had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TileError {
    /// Its bytes fail their checksum, or are not a tile.
    #[error("the tile at byte {offset} is damaged; copy or export the file again")]
    Damaged {
        /// Where it begins in the file.
        offset: u64,
    },
    /// The game failed or dropped its [`Request`].
    #[error("the tile at byte {offset} could not be read: {reason}; check that the file is whole")]
    Missing {
        /// Where it begins in the file.
        offset: u64,
        /// What the game said.
        reason: Arc<str>,
    },
    /// It is not the tile that the file's index describes.
    #[error("a tile does not agree with the file's index; export the file again")]
    Mismatch,
}

/// A file whose chunks the game supplies.
pub(crate) struct Source {
    pub read: Box<dyn Fn(Request) + Send + Sync>,
    pub cache: Arc<Cache>,
}

/// A chunk that stays in its file until it is needed.
pub(crate) struct StoredChunk {
    source: Arc<Source>,
    range: Range<u64>,
    checksum: u32,
    size: UVec3,
    slot: Slot<Delivery>,
}

/// The answer to a [`Request`], once there is one. It stays in memory for as long as it is held.
#[derive(Debug, Default)]
pub(crate) struct Delivery {
    outcome: OnceLock<Result<Chunk, TileError>>,
    /// Whether a query has been told of its failure.
    is_reported: AtomicBool,
}

impl Delivery {
    /// `None` while the game has yet to answer.
    #[inline]
    pub fn outcome(&self) -> Option<&Result<Chunk, TileError>> {
        self.outcome.get().inspect(|outcome| self.is_reported.store(outcome.is_err(), Relaxed))
    }
}

impl StoredChunk {
    pub fn new(source: Arc<Source>, range: Range<u64>, checksum: u32, size: UVec3) -> Self {
        Self { source, range, checksum, size, slot: Slot::empty() }
    }

    /// Asks the game for the chunk, unless it is here or on its way. A failure stands for as long
    /// as a query holds it; after that, the game is asked again.
    pub fn fetch(self: &Arc<Self>) -> Arc<Delivery> {
        let is_spent =
            |old: &Arc<Delivery>| old.is_reported.load(Relaxed) && Arc::strong_count(old) == 1;
        let (delivery, is_new) = self.slot.fill(is_spent, Delivery::default);
        if is_new {
            (self.source.read)(Request { chunk: self.clone(), delivery: delivery.clone() });
        }
        delivery
    }
}

impl Owner for StoredChunk {
    fn evict(&self) -> bool {
        self.slot.evict()
    }
}

impl PartialEq for StoredChunk {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for StoredChunk {}

impl fmt::Debug for StoredChunk {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "StoredChunk({:?})", self.range)
    }
}

/// Bytes of a [streamed](crate::Navigation::stream) file that a query needs. Answer it at once, or
/// later and from any thread. Dropping it unanswered fails it.
#[derive(Debug)]
pub struct Request {
    chunk: Arc<StoredChunk>,
    delivery: Arc<Delivery>,
}

impl Request {
    /// The bytes, counted from the start of the file. They are at most 64 KiB.
    pub fn range(&self) -> Range<u64> {
        self.chunk.range.clone()
    }

    /// Whether these are the bytes of its range, by their checksum. [`supply`](Self::supply) tests
    /// this too; it is for a game that would log a damaged tile, or try another copy.
    pub fn check(&self, bytes: &[u8]) -> Result<(), TileError> {
        let is_sound = crc32fast::hash(bytes) == self.chunk.checksum;
        is_sound.then_some(()).ok_or(TileError::Damaged { offset: self.chunk.range.start })
    }

    /// Gives it the bytes of its range. They are checked and unpacked on this thread.
    pub fn supply(self, bytes: &[u8]) {
        let StoredChunk { source, range, size, .. } = &*self.chunk;
        let chunk = self.check(bytes).ok().and_then(|()| Chunk::from_bytes(bytes, *size));
        let held = chunk.as_ref().map(|chunk| size_of::<Delivery>() + chunk.memory_bytes());
        self.answer(chunk.ok_or(TileError::Damaged { offset: range.start }));
        if let Some(held) = held {
            source.cache.admit(&self.chunk, held);
        }
    }

    /// Says why the bytes cannot be had. The queries that need them fail, and later ones ask again.
    pub fn fail(self, reason: impl fmt::Display) {
        self.answer(Err(self.missing(&reason.to_string())));
    }

    fn missing(&self, reason: &str) -> TileError {
        TileError::Missing { offset: self.chunk.range.start, reason: reason.into() }
    }

    fn answer(&self, outcome: Result<Chunk, TileError>) {
        self.delivery.outcome.get_or_init(|| outcome);
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        self.delivery.outcome.get_or_init(|| Err(self.missing("its request was dropped")));
    }
}
