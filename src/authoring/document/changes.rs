//! Revisions, and the log that tells an observer what changed since the one it last saw.
//!
//! The renderer, the bake job and the panels each keep a [`Revision`] and ask for the difference,
//! so a frame costs as much as the edit, whatever the size of the level.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{ItemId, ObjectId};

/// A moment in the life of one document. The default is a moment that no document has had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revision {
    document: u64,
    changes: usize,
}

/// What differs between two revisions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// The revision was of another document, or too old: forget all and read the document anew.
    /// `objects` is then empty and the other flags are set.
    pub everything: bool,
    /// Objects that were added, changed or removed, each once and in order.
    pub objects: Vec<ObjectId>,
    pub volumes: bool,
    pub agents: bool,
    pub routes: bool,
    /// Squads, or the player's start.
    pub squads: bool,
    pub zones: bool,
    pub seeds: bool,
    pub inside_only: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether any of what a baker takes as settings has changed.
    pub fn settings(&self) -> bool {
        self.volumes || self.agents || self.zones || self.seeds || self.inside_only
    }
}

/// A number that no other call returns, and never zero.
pub(super) fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub(super) struct ChangeLog {
    document: u64,
    forgotten: usize,
    /// `None` stands for the "inside only" switch, which is no item.
    entries: Vec<Option<ItemId>>,
}

impl ChangeLog {
    /// An observer that is further behind than half of this does as well to start afresh.
    const CAPACITY: usize = 1 << 19;

    pub fn new() -> Self {
        Self { document: unique_number(), forgotten: 0, entries: Vec::new() }
    }

    pub fn revision(&self) -> Revision {
        Revision { document: self.document, changes: self.forgotten + self.entries.len() }
    }

    pub fn record(&mut self, id: ItemId) {
        self.push(Some(id));
    }

    pub fn record_inside_only(&mut self) {
        self.push(None);
    }

    fn push(&mut self, entry: Option<ItemId>) {
        if self.entries.len() == Self::CAPACITY {
            self.entries.drain(..Self::CAPACITY / 2);
            self.forgotten += Self::CAPACITY / 2;
        }
        self.entries.push(entry);
    }

    pub fn since(&self, revision: Revision) -> Changes {
        let everything = revision.document != self.document || revision.changes < self.forgotten;
        let mut changes = Changes {
            everything,
            objects: Vec::new(),
            volumes: everything,
            agents: everything,
            routes: everything,
            squads: everything,
            zones: everything,
            seeds: everything,
            inside_only: everything,
        };
        if everything {
            return changes;
        }
        for id in &self.entries[revision.changes - self.forgotten..] {
            match *id {
                Some(ItemId::Agent(_)) => changes.agents = true,
                Some(ItemId::Volume(_)) => changes.volumes = true,
                Some(ItemId::Object(id)) => changes.objects.push(id),
                Some(ItemId::Zone(_)) => changes.zones = true,
                Some(ItemId::Seed(_)) => changes.seeds = true,
                Some(ItemId::Route(_)) => changes.routes = true,
                Some(ItemId::Squad(_) | ItemId::Player(_)) => changes.squads = true,
                None => changes.inside_only = true,
            }
        }
        changes.objects.sort_unstable();
        changes.objects.dedup();
        changes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_observer_that_fell_behind_the_log_starts_afresh() {
        let mut log = ChangeLog::new();
        let object = ObjectId::from_index(7);
        let start = log.revision();
        for _ in 0..ChangeLog::CAPACITY {
            log.record(object.into());
        }
        let recent = log.revision();
        assert_eq!(log.since(start).objects, [object]);
        log.record(object.into());
        assert!(log.since(start).everything);
        assert_eq!(log.since(recent).objects, [object]);
        assert!(log.since(log.revision()).is_empty());
        assert!(log.since(Revision::default()).everything);
        assert!(log.since(ChangeLog::new().revision()).everything);
    }
}
