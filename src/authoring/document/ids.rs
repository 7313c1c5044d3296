//! Stable identities for the things in a level.
//!
//! An id is a slot in its table. Slots are never reused, so an id names the same thing through
//! renames, deletion and undo, and ordering by id is the order of the file.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use crate::level::{Agent, Object, Player, Route, Seed, Squad, Volume, Zone};

/// Names one `T` for as long as its document is open.
pub struct Id<T>(u32, PhantomData<fn() -> T>);

pub type AgentId = Id<Agent>;
pub type VolumeId = Id<Volume>;
pub type ObjectId = Id<Object>;
pub type ZoneId = Id<Zone>;
pub type SeedId = Id<Seed>;
pub type RouteId = Id<Route>;
pub type SquadId = Id<Squad>;
pub type PlayerId = Id<Player>;

impl<T> Id<T> {
    /// The slot number. The collision world and the baker know objects by it.
    pub const fn index(self) -> u32 {
        self.0
    }

    pub const fn from_index(index: u32) -> Self {
        Self(index, PhantomData)
    }
}

// Written out because deriving would demand each trait of `T` as well.
impl<T> Copy for Id<T> {}
impl<T> Eq for Id<T> {}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{}", self.0)
    }
}

/// Anything that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ItemId {
    Agent(AgentId),
    Volume(VolumeId),
    Object(ObjectId),
    Zone(ZoneId),
    Seed(SeedId),
    Route(RouteId),
    Squad(SquadId),
    Player(PlayerId),
}

impl<T: super::Item> From<Id<T>> for ItemId {
    fn from(id: Id<T>) -> Self {
        T::item_id(id)
    }
}
