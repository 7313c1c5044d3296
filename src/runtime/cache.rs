//! Keeps what can be made or read again, up to a budget of bytes.
//!
//! A value lives in a [`Slot`] of its owner, and the [`Cache`] only remembers the owners. When it is
//! over its budget, it empties slots by the clock algorithm (Corbató, 1968): oldest first, with a
//! second chance for one that was used since the hand last passed. A value that someone still holds
//! is never dropped, so a running query loses nothing, whatever the budget.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// A place for a value that the cache may take away.
#[derive(Debug)]
pub(crate) struct Slot<T>(Mutex<Kept<T>>);

#[derive(Debug)]
struct Kept<T> {
    value: Option<Arc<T>>,
    is_used: bool,
}

impl<T> Slot<T> {
    pub fn empty() -> Self {
        Self(Mutex::new(Kept { value: None, is_used: false }))
    }

    #[inline]
    pub fn get(&self) -> Option<Arc<T>> {
        let mut kept = lock(&self.0);
        kept.is_used = true;
        kept.value.clone()
    }

    /// Puts a value in, unless one is there that is not stale. Returns the one that is there now,
    /// and whether it is new.
    pub fn fill(
        &self,
        is_stale: impl FnOnce(&Arc<T>) -> bool,
        make: impl FnOnce() -> T,
    ) -> (Arc<T>, bool) {
        let mut kept = lock(&self.0);
        kept.value.take_if(|value| is_stale(value));
        let is_new = kept.value.is_none();
        kept.is_used = !is_new;
        (kept.value.get_or_insert_with(|| Arc::new(make())).clone(), is_new)
    }

    /// Empties it, unless it was used lately or is in use. Says whether it is empty.
    pub fn evict(&self) -> bool {
        let mut kept = lock(&self.0);
        let is_used = std::mem::take(&mut kept.is_used);
        kept.value.take_if(|value| !is_used && Arc::strong_count(value) == 1);
        kept.value.is_none()
    }
}

/// The owner of a [`Slot`].
pub(crate) trait Owner: Send + Sync {
    /// See [`Slot::evict`].
    fn evict(&self) -> bool;
}

#[derive(Debug)]
pub(crate) struct Cache(Mutex<Clock>);

#[derive(Debug)]
struct Clock {
    budget: usize,
    bytes: usize,
    /// After laps that could not reach the budget, no more are made until this many bytes are held.
    next_try: usize,
    /// Each owner with the bytes of its value. The hand is at the front.
    owners: VecDeque<(Weak<dyn Owner>, usize)>,
}

impl Cache {
    pub fn new(budget: usize) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Clock { budget, bytes: 0, next_try: 0, owners: VecDeque::new() })))
    }

    pub fn set_budget(&self, budget: usize) {
        lock(&self.0).budget = budget;
    }

    pub fn bytes(&self) -> usize {
        lock(&self.0).bytes
    }

    /// Counts a value that has just been put in its owner's slot.
    pub fn admit(&self, owner: &Arc<impl Owner + 'static>, bytes: usize) {
        let mut clock = lock(&self.0);
        clock.bytes += bytes;
        clock.owners.push_back((Arc::downgrade(owner) as Weak<dyn Owner>, bytes));
        if clock.bytes > clock.next_try {
            clock.trim();
        }
    }

    /// Comes back within the budget, once values are no longer held.
    pub fn trim(&self) {
        lock(&self.0).trim();
    }

    /// Stops counting the values whose owners are gone, as tiles are after a rebake.
    pub fn forget_the_dead(&self) {
        let mut clock = lock(&self.0);
        clock.owners.retain(|(owner, _)| owner.strong_count() > 0);
        clock.bytes = clock.owners.iter().map(|(_, bytes)| bytes).sum();
    }
}

impl Clock {
    fn trim(&mut self) {
        // After two laps, all that is left is in use.
        let mut turns = 2 * self.owners.len();
        while self.bytes > self.budget
            && turns > 0
            && let Some((owner, bytes)) = self.owners.pop_front()
        {
            turns -= 1;
            if owner.upgrade().is_none_or(|owner| owner.evict()) {
                self.bytes -= bytes;
            } else {
                self.owners.push_back((owner, bytes));
            }
        }
        self.next_try = if self.bytes > self.budget { self.bytes + self.bytes / 8 } else { 0 };
    }
}

/// Locks data that is whole after every statement, so that another thread's panic need not spread.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
