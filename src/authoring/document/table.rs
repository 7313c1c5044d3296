//! The storage behind a document: one table for each kind of item.

use std::collections::HashMap;
use std::sync::Arc;

use super::history::Swap;
use super::{Id, ItemId};
use crate::level::{Agent, InRange, Object, Player, Route, Seed, Squad, Volume, Zone};

/// The items of one kind, by id.
///
/// Items are shared, so undo steps and snapshots for saving hold pointers and copy nothing.
#[derive(Clone)]
pub struct Table<T> {
    slots: Vec<Option<Arc<T>>>,
    len: usize,
    /// How many items bear each name. More than one only in the middle of an undo.
    names: HashMap<String, u32>,
    /// For each stem, a number below which every "stem N" is taken. Without it, duplicating
    /// n objects would try n² names.
    first_free_number: HashMap<String, u64>,
}

impl<T: Item> Table<T> {
    pub(super) fn new(items: Vec<T>) -> Self {
        let mut names = HashMap::with_capacity(items.len());
        for item in &items {
            *names.entry(item.name().to_owned()).or_default() += 1;
        }
        Self {
            len: items.len(),
            slots: items.into_iter().map(Arc::new).map(Some).collect(),
            names,
            first_free_number: HashMap::new(),
        }
    }

    pub fn get(&self, id: Id<T>) -> Option<&T> {
        self.shared(id).map(Arc::as_ref)
    }

    /// Every item, in the order of the file.
    pub fn iter(&self) -> impl Iterator<Item = (Id<T>, &T)> {
        (0..)
            .zip(&self.slots)
            .filter_map(|(index, slot)| Some((Id::from_index(index), slot.as_deref()?)))
    }

    pub fn ids(&self) -> impl Iterator<Item = Id<T>> {
        self.iter().map(|(id, _)| id)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Looks through the whole table.
    pub fn find(&self, name: &str) -> Option<Id<T>> {
        self.iter().find_map(|(id, item)| (item.name() == name).then_some(id))
    }

    pub(super) fn shared(&self, id: Id<T>) -> Option<&Arc<T>> {
        self.slots.get(id.index() as usize)?.as_ref()
    }

    pub(super) fn share_all(&self) -> Vec<Arc<T>> {
        self.slots.iter().flatten().cloned().collect()
    }

    pub(super) fn has_slot(&self, id: Id<T>) -> bool {
        (id.index() as usize) < self.slots.len()
    }

    pub(super) fn reserve_id(&mut self) -> Id<T> {
        self.slots.push(None);
        Id::from_index(self.slots.len() as u32 - 1)
    }

    /// Puts `new` in the slot and returns what was there.
    pub(super) fn replace(&mut self, id: Id<T>, new: Option<Arc<T>>) -> Option<Arc<T>> {
        let old = std::mem::replace(&mut self.slots[id.index() as usize], new.clone());
        self.len = self.len + usize::from(new.is_some()) - usize::from(old.is_some());
        let (old_name, new_name) = (old.as_deref().map(T::name), new.as_deref().map(T::name));
        if old_name != new_name {
            if let Some(name) = old_name {
                self.release_name(name);
            }
            if let Some(name) = new_name {
                *self.names.entry(name.to_owned()).or_default() += 1;
            }
        }
        old
    }

    fn release_name(&mut self, name: &str) {
        match self.names.get_mut(name) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(self.names.remove(name)),
        }
        self.first_free_number.remove(stem_of(name));
    }

    /// `wanted` if it is free, else its stem with the lowest free number: "wall 2", "wall 3".
    pub(super) fn unique_name(&mut self, wanted: &str) -> String {
        let wanted = if wanted.trim().is_empty() { T::KIND } else { wanted };
        if !self.names.contains_key(wanted) {
            return wanted.to_owned();
        }
        let stem = stem_of(wanted);
        let number = self.first_free_number.entry(stem.to_owned()).or_insert(2);
        loop {
            let name = format!("{stem} {number}");
            if !self.names.contains_key(&name) {
                return name;
            }
            *number += 1;
        }
    }
}

/// A name without its trailing " 12".
pub(crate) fn stem_of(name: &str) -> &str {
    match name.rsplit_once(' ') {
        Some((stem, number)) if !stem.is_empty() && number.parse::<u32>().is_ok() => stem,
        _ => name,
    }
}

/// The tables of a level.
#[derive(Clone)]
pub struct Tables {
    pub(super) agents: Table<Agent>,
    pub(super) volumes: Table<Volume>,
    pub(super) objects: Table<Object>,
    pub(super) zones: Table<Zone>,
    pub(super) seeds: Table<Seed>,
    pub(super) routes: Table<Route>,
    pub(super) squads: Table<Squad>,
    pub(super) players: Table<Player>,
}

/// A kind of thing that a level lists. It lets one `insert`, `update` and `remove` serve them all.
pub trait Item: Clone + InRange + PartialEq + Sized {
    /// The word for one of them.
    const KIND: &'static str;
    fn name(&self) -> &str;
    fn set_name(&mut self, name: String);
    fn item_id(id: Id<Self>) -> ItemId;
    fn table(tables: &Tables) -> &Table<Self>;
    fn table_mut(tables: &mut Tables) -> &mut Table<Self>;
    fn swap(id: Id<Self>, content: Option<Arc<Self>>) -> Swap;
}

macro_rules! impl_item {
    ($kind:ident, $table:ident, $word:literal) => {
        impl Item for $kind {
            const KIND: &'static str = $word;
            fn name(&self) -> &str {
                &self.name
            }
            fn set_name(&mut self, name: String) {
                self.name = name;
            }
            fn item_id(id: Id<Self>) -> ItemId {
                ItemId::$kind(id)
            }
            fn table(tables: &Tables) -> &Table<Self> {
                &tables.$table
            }
            fn table_mut(tables: &mut Tables) -> &mut Table<Self> {
                &mut tables.$table
            }
            fn swap(id: Id<Self>, content: Option<Arc<Self>>) -> Swap {
                Swap::$kind(id, content)
            }
        }
    };
}

impl_item!(Agent, agents, "agent");
impl_item!(Volume, volumes, "volume");
impl_item!(Object, objects, "object");
impl_item!(Zone, zones, "zone");
impl_item!(Seed, seeds, "seed");
impl_item!(Route, routes, "route");
impl_item!(Squad, squads, "squad");
impl_item!(Player, players, "player");
