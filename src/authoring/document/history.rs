//! Transactions, undo and redo.
//!
//! A step holds the earlier contents of the slots that it touched. Undoing swaps those with the
//! present contents, which turns the step into its own redo. No edit needs an inverse written for
//! it, so none can have a wrong one.

use std::collections::HashSet;
use std::sync::Arc;

use super::changes::unique_number;
use super::{
    AgentId, Document, Id, Item, ItemId, ObjectId, PlayerId, RouteId, SeedId, Selection, SquadId,
    VolumeId, ZoneId,
};
use crate::level::{Agent, Bookmark, InRange, Object, Player, Route, Seed, Squad, Volume, Zone};

/// A slot, and what to put there. `None` empties it.
pub enum Swap {
    Agent(AgentId, Option<Arc<Agent>>),
    Volume(VolumeId, Option<Arc<Volume>>),
    Object(ObjectId, Option<Arc<Object>>),
    Zone(ZoneId, Option<Arc<Zone>>),
    Seed(SeedId, Option<Arc<Seed>>),
    Route(RouteId, Option<Arc<Route>>),
    Squad(SquadId, Option<Arc<Squad>>),
    Player(PlayerId, Option<Arc<Player>>),
    Bookmarks(Vec<Bookmark>),
    InsideOnly(bool),
}

/// Identifies a place in the history: undoing an edit returns to the state before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State(u64);

struct Step {
    label: String,
    swaps: Vec<Swap>,
    selection: Selection,
    state: State,
}

pub(super) struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// The transaction in progress, with the slots whose first contents it already holds.
    open: Option<(Step, HashSet<ItemId>)>,
    /// How many calls of [`Document::edit`] have yet to return.
    depth: u32,
    state: State,
    saved: Option<State>,
}

impl History {
    pub fn new() -> Self {
        let state = State(unique_number());
        Self { undo: Vec::new(), redo: Vec::new(), open: None, depth: 0, state, saved: Some(state) }
    }
}

impl Document {
    /// Runs `change` as one undo step, or as part of the open transaction if there is one.
    pub fn edit<R>(&mut self, label: &str, change: impl FnOnce(&mut Self) -> R) -> R {
        let is_whole_step = !self.in_transaction();
        if is_whole_step {
            self.begin(label);
        }
        self.history.depth += 1;
        let result = change(self);
        self.history.depth -= 1;
        // A room and its doors move one by one, and are cut only when all have arrived.
        if self.history.depth == 0 {
            self.settle();
        }
        if is_whole_step {
            self.commit();
        }
        result
    }

    /// Opens a transaction that may span frames, as a drag does. One already open is committed.
    pub fn begin(&mut self, label: &str) {
        self.commit();
        let step = Step {
            label: label.to_owned(),
            swaps: Vec::new(),
            selection: self.selection.clone(),
            state: self.history.state,
        };
        self.history.open = Some((step, HashSet::new()));
    }

    pub fn in_transaction(&self) -> bool {
        self.history.open.is_some()
    }

    /// Closes the open transaction. If it left all as it was, it leaves no undo step either.
    pub fn commit(&mut self) {
        let Some((mut step, _)) = self.history.open.take() else {
            return;
        };
        step.swaps.retain(|swap| match swap {
            Swap::Agent(id, old) => self.get(*id) != old.as_deref(),
            Swap::Volume(id, old) => self.get(*id) != old.as_deref(),
            Swap::Object(id, old) => self.get(*id) != old.as_deref(),
            Swap::Zone(id, old) => self.get(*id) != old.as_deref(),
            Swap::Seed(id, old) => self.get(*id) != old.as_deref(),
            Swap::Route(id, old) => self.get(*id) != old.as_deref(),
            Swap::Squad(id, old) => self.get(*id) != old.as_deref(),
            Swap::Player(id, old) => self.get(*id) != old.as_deref(),
            Swap::InsideOnly(old) => self.inside_only != *old,
            Swap::Bookmarks(old) => self.bookmarks != *old,
        });
        if step.swaps.is_empty() {
            self.history.state = step.state;
        } else {
            self.history.undo.push(step);
            self.history.redo.clear();
        }
    }

    /// Takes back all that the open transaction did.
    pub fn cancel(&mut self) {
        if let Some((step, _)) = self.history.open.take() {
            self.play(step);
        }
    }

    /// Returns whether there was a step to undo.
    pub fn undo(&mut self) -> bool {
        self.commit();
        let Some(step) = self.history.undo.pop() else {
            return false;
        };
        let step = self.play(step);
        self.history.redo.push(step);
        true
    }

    /// Returns whether there was a step to redo.
    pub fn redo(&mut self) -> bool {
        self.commit();
        let Some(step) = self.history.redo.pop() else {
            return false;
        };
        let step = self.play(step);
        self.history.undo.push(step);
        true
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.history.undo.last().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.history.redo.last().map(|step| step.label.as_str())
    }

    pub fn state(&self) -> State {
        self.history.state
    }

    /// Whether closing the document would lose work.
    pub fn is_modified(&self) -> bool {
        self.history.saved != Some(self.history.state)
    }

    /// Records which state the file holds. Saving takes time, so that may no longer be the
    /// present one. `None` says that no file holds any, as for recovered work.
    pub fn set_saved_state(&mut self, state: Option<State>) {
        self.history.saved = state;
    }

    /// Changes one slot, remembering its first contents in this transaction.
    pub(super) fn write<T: Item>(&mut self, id: Id<T>, content: Option<T>) {
        let content = content.map(Arc::new);
        if !self.allows(&T::swap(id, content.clone())) {
            return;
        }
        self.edit("Edit", |document| {
            let old = document.put(id, content);
            document.history.state = State(unique_number());
            if let Some((step, touched)) = &mut document.history.open
                && touched.insert(id.into())
            {
                step.swaps.push(old);
            }
        });
    }

    /// Adds a camera bookmark, or moves the one of that name.
    pub fn set_bookmark(&mut self, mut bookmark: Bookmark) {
        bookmark.keep_in_range();
        self.edit("Set bookmark", |document| {
            if let Some((step, _)) = &mut document.history.open
                && !step.swaps.iter().any(|swap| matches!(swap, Swap::Bookmarks(_)))
            {
                step.swaps.push(Swap::Bookmarks(document.bookmarks.clone()));
            }
            match document.bookmarks.iter_mut().find(|old| old.name == bookmark.name) {
                Some(old) => (old.eye, old.target) = (bookmark.eye, bookmark.target),
                None => document.bookmarks.push(bookmark),
            }
            document.history.state = State(unique_number());
        });
    }

    pub fn set_inside_only(&mut self, inside_only: bool) {
        if !self.allows(&Swap::InsideOnly(inside_only)) {
            return;
        }
        self.edit("Inside only", |document| {
            let old = document.put_inside_only(inside_only);
            if let Some((step, _)) = &mut document.history.open
                && !step.swaps.iter().any(|swap| matches!(swap, Swap::InsideOnly(_)))
            {
                step.swaps.push(old);
            }
            document.history.state = State(unique_number());
        });
    }

    fn put_inside_only(&mut self, inside_only: bool) -> Swap {
        self.log.record_inside_only();
        Swap::InsideOnly(std::mem::replace(&mut self.inside_only, inside_only))
    }

    /// Applies a step and returns the one that reverses it.
    fn play(&mut self, step: Step) -> Step {
        let selection = std::mem::take(&mut self.selection);
        let swaps = step.swaps.into_iter().map(|swap| match swap {
            Swap::Agent(id, content) => self.put(id, content),
            Swap::Volume(id, content) => self.put(id, content),
            Swap::Object(id, content) => self.put(id, content),
            Swap::Zone(id, content) => self.put(id, content),
            Swap::Seed(id, content) => self.put(id, content),
            Swap::Route(id, content) => self.put(id, content),
            Swap::Squad(id, content) => self.put(id, content),
            Swap::Player(id, content) => self.put(id, content),
            Swap::InsideOnly(value) => self.put_inside_only(value),
            Swap::Bookmarks(list) => Swap::Bookmarks(std::mem::replace(&mut self.bookmarks, list)),
        });
        let swaps = swaps.collect();
        self.settle();
        self.selection = step.selection;
        Step {
            label: step.label,
            swaps,
            selection,
            state: std::mem::replace(&mut self.history.state, step.state),
        }
    }
}
