//! One query's way to voxels and cells, which in a streamed file may not have come yet.
//!
//! A read that cannot be answered gives `None` and leaves a note of why. The query takes that space
//! as blocked, which is always safe, and looks at the note before it answers. The reader holds every
//! chunk that it has asked for, so a query that is run again gets further each time, however small
//! the cache is.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::cells::TileCells;
use super::tile::Tile;
use crate::cache::{Cache, lock};
use crate::limits::Budget;
use crate::svo::{Chunk, Delivery, StoredChunk, Subtree, TileError};

/// Why a read was not answered.
#[derive(Clone, Debug)]
pub(crate) enum Trouble {
    Waiting,
    Failed(TileError),
}

#[derive(Debug, Default)]
pub(crate) struct Reader {
    /// Where the chunks are held; `None` for a query that is never run again.
    held: Option<Mutex<Vec<Arc<Delivery>>>>,
    is_waiting: AtomicBool,
    failure: Mutex<Option<TileError>>,
}

impl Reader {
    pub fn holding() -> Self {
        Self { held: Some(Mutex::default()), ..Self::default() }
    }

    /// Lets go of the chunks.
    pub fn release(&self) {
        self.held.iter().for_each(|held| lock(held).clear());
    }

    /// Whether a tile that it has asked for has not come.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting.load(Relaxed)
    }

    /// Hands over the chunks that it holds, if there are any.
    pub fn take_held(&self) -> Vec<Arc<Delivery>> {
        let held = self.held.as_ref().map(lock).filter(|held| !held.is_empty());
        held.map_or_else(Vec::new, |mut held| std::mem::take(&mut *held))
    }

    /// What has gone wrong since the last call. Waiting comes first: it may yet change the outcome.
    pub fn take_trouble(&self) -> Option<Trouble> {
        let failure = lock(&self.failure).take().map(Trouble::Failed);
        if !self.is_waiting.swap(false, Relaxed) {
            return failure;
        }
        for mut held in self.held.iter().map(lock) {
            held.sort_unstable_by_key(Arc::as_ptr);
            held.dedup_by_key(|delivery| Arc::as_ptr(delivery));
        }
        Some(Trouble::Waiting)
    }

    /// Reads one end of an octree. `read` is given its chunk, or `None` if it is free. The answer is
    /// `None` if it is blocked, or cannot be had.
    #[inline(always)]
    pub fn voxels<T>(&self, end: &Subtree, read: impl FnOnce(Option<&Chunk>) -> T) -> Option<T> {
        let delivery;
        let chunk = match end {
            Subtree::Free => None,
            Subtree::Chunk(chunk) => Some(&**chunk),
            Subtree::Stored(stored) => {
                delivery = self.fetch(stored);
                Some(self.open(&delivery)?)
            }
            _ => return None,
        };
        Some(read(chunk))
    }

    /// A tile's cells, made again if they were dropped.
    #[inline]
    pub fn cells(&self, tile: &Arc<Tile>, cache: &Cache) -> Option<Arc<TileCells>> {
        tile.cells.get().or_else(|| self.make_cells(tile, cache))
    }

    #[cold]
    fn make_cells(&self, tile: &Arc<Tile>, cache: &Cache) -> Option<Arc<TileCells>> {
        let recipe = &tile.recipe;
        let made = self.voxels(&recipe.voxels, |chunk| recipe.cells(chunk, &Budget::default()))?;
        // The tile's regions may have been read from a file's index.
        let agrees = |(cells, regions): &(TileCells, Vec<_>)| {
            (cells.boxes.len(), regions.len()) == (tile.cell_count as usize, tile.regions.len())
        };
        let cells = made.ok().filter(agrees).map(|(cells, _)| tile.keep(cells, cache));
        cells.or_else(|| self.fail(&TileError::Mismatch))
    }

    fn fetch(&self, stored: &Arc<StoredChunk>) -> Arc<Delivery> {
        let delivery = stored.fetch();
        self.held.iter().for_each(|held| lock(held).push(delivery.clone()));
        delivery
    }

    fn open<'a>(&self, delivery: &'a Delivery) -> Option<&'a Chunk> {
        match delivery.outcome() {
            Some(Ok(chunk)) => Some(chunk),
            Some(Err(error)) => self.fail(error),
            None => {
                self.is_waiting.store(true, Relaxed);
                None
            }
        }
    }

    fn fail<T>(&self, error: &TileError) -> Option<T> {
        lock(&self.failure).get_or_insert_with(|| error.clone());
        None
    }
}
