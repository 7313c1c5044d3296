//! Lists of batches that are cheap to make again after an edit.
//!
//! The renderer knows a list by its address, so every edit needs a new one. A level of 100,000
//! objects has tens of thousands of batches. They stand on *shelves*, and the new list shares all
//! but the changed shelves with the old.

use std::sync::Arc;

use super::Batch;

/// The places on one shelf.
const WIDTH: usize = 128;

type Shelf = Arc<[Arc<Batch>]>;

/// A list of batches. It is replaced, never changed.
pub struct Batches(Vec<Shelf>);

impl Batches {
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Batch>> {
        self.0.iter().flat_map(|shelf| shelf.iter())
    }
}

/// Keeps the [`Batches`] of a row of places, each of which may hold one.
#[derive(Default)]
pub(super) struct Shelves {
    /// `None` where a place has changed.
    shelves: Vec<Option<Shelf>>,
    /// Batches that belong to no place.
    extra: Shelf,
    whole: Option<Arc<Batches>>,
}

impl Shelves {
    pub fn mark_changed(&mut self, place: usize) {
        self.whole = None;
        if let Some(shelf) = self.shelves.get_mut(place / WIDTH) {
            *shelf = None;
        }
    }

    pub fn set_extra(&mut self, batches: Vec<Arc<Batch>>) {
        if !self.extra.iter().map(Arc::as_ptr).eq(batches.iter().map(Arc::as_ptr)) {
            (self.extra, self.whole) = (batches.into(), None);
        }
    }

    /// The same `Arc` for as long as no place is marked.
    pub fn list<Place>(
        &mut self,
        places: &[Place],
        batch_at: impl Fn(&Place) -> Option<Arc<Batch>>,
    ) -> Arc<Batches> {
        self.shelves.resize(places.len().div_ceil(WIDTH), None);
        let stock = |(shelf, places): (&mut Option<Shelf>, &[Place])| {
            Arc::clone(shelf.get_or_insert_with(|| places.iter().filter_map(&batch_at).collect()))
        };
        let shelves = self.shelves.iter_mut().zip(places.chunks(WIDTH)).map(stock);
        let shelves = shelves.chain([self.extra.clone()]);
        Arc::clone(self.whole.get_or_insert_with(|| Arc::new(Batches(shelves.collect()))))
    }
}
