//! The bookkeeping of A*, kept from one query to the next so that none allocates.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What is to be looked at next, least rank first.
#[derive(Default)]
pub(super) struct OpenList(BinaryHeap<Reverse<u64>>);

impl OpenList {
    #[inline]
    pub fn push(&mut self, rank: f32, item: u32) {
        // Positive floats sort as their bits do, so one integer compares the pair.
        self.0.push(Reverse(u64::from(rank.to_bits()) << 32 | u64::from(item)));
    }

    #[inline]
    pub fn peek(&self) -> Option<(f32, u32)> {
        self.0.peek().map(|&Reverse(entry)| (f32::from_bits((entry >> 32) as u32), entry as u32))
    }

    #[inline]
    pub fn pop(&mut self) {
        self.0.pop();
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// A map from small numbers that is emptied in no time (Briggs and Torczon, "An Efficient
/// Representation for Sparse Sets", 1993). An index left by an earlier query is told apart by looking
/// at the key that it points to.
pub(super) struct SparseMap<T> {
    index_of: Vec<u32>,
    keys: Vec<u32>,
    /// In the order in which they were added.
    pub values: Vec<T>,
}

impl<T> Default for SparseMap<T> {
    fn default() -> Self {
        Self { index_of: Vec::new(), keys: Vec::new(), values: Vec::new() }
    }
}

impl<T> SparseMap<T> {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.values.clear();
    }

    /// Makes room for keys below `count`.
    pub fn reserve(&mut self, count: u32) {
        if self.index_of.len() < count as usize {
            self.index_of.resize(count as usize, 0);
        }
    }

    #[inline]
    pub fn find(&self, key: u32) -> Option<u32> {
        let index = self.index_of[key as usize];
        (self.keys.get(index as usize) == Some(&key)).then_some(index)
    }

    /// Adds a value that no key leads to, and returns its index.
    pub fn add_unlisted(&mut self, value: T) -> u32 {
        self.keys.push(u32::MAX);
        self.values.push(value);
        self.keys.len() as u32 - 1
    }

    /// Adds a key that it does not have, and returns its index.
    #[inline]
    pub fn add(&mut self, key: u32, value: T) -> u32 {
        self.index_of[key as usize] = self.keys.len() as u32;
        self.keys.push(key);
        self.values.push(value);
        self.index_of[key as usize]
    }
}

impl<T> std::ops::Index<u32> for SparseMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.values[index as usize]
    }
}

impl<T> std::ops::IndexMut<u32> for SparseMap<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.values[index as usize]
    }
}
