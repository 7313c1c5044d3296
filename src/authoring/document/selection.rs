//! What is selected.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::changes::unique_number;
use super::{Document, ItemId, ObjectId, PlayerId, RouteId, SeedId, SquadId, VolumeId, ZoneId};

/// A set of items, one of them the primary. Cheap to clone, since each undo step holds one.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    items: Arc<BTreeSet<ItemId>>,
    primary: Option<ItemId>,
    revision: u64,
}

impl Selection {
    pub fn contains(&self, id: impl Into<ItemId>) -> bool {
        self.items.contains(&id.into())
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The item chosen last: the inspector shows it, and local axes are its own.
    pub fn primary(&self) -> Option<ItemId> {
        self.primary
    }

    /// The selected item, if there is exactly one.
    pub fn single(&self) -> Option<ItemId> {
        self.primary.filter(|_| self.len() == 1)
    }

    /// Equal numbers mean equal selections, even between documents.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn iter(&self) -> impl Iterator<Item = ItemId> {
        self.items.iter().copied()
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.iter().filter_map(|id| match id {
            ItemId::Object(id) => Some(id),
            _ => None,
        })
    }

    pub fn volumes(&self) -> impl Iterator<Item = VolumeId> {
        self.iter().filter_map(|id| match id {
            ItemId::Volume(id) => Some(id),
            _ => None,
        })
    }

    pub fn zones(&self) -> impl Iterator<Item = ZoneId> {
        self.iter().filter_map(|id| match id {
            ItemId::Zone(id) => Some(id),
            _ => None,
        })
    }

    pub fn seeds(&self) -> impl Iterator<Item = SeedId> {
        self.iter().filter_map(|id| match id {
            ItemId::Seed(id) => Some(id),
            _ => None,
        })
    }

    pub fn routes(&self) -> impl Iterator<Item = RouteId> {
        self.iter().filter_map(|id| match id {
            ItemId::Route(id) => Some(id),
            _ => None,
        })
    }

    pub fn squads(&self) -> impl Iterator<Item = SquadId> {
        self.iter().filter_map(|id| match id {
            ItemId::Squad(id) => Some(id),
            _ => None,
        })
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.iter().filter_map(|id| match id {
            ItemId::Player(id) => Some(id),
            _ => None,
        })
    }

    fn insert(&mut self, id: ItemId) {
        Arc::make_mut(&mut self.items).insert(id);
        self.primary = Some(id);
        self.revision = unique_number();
    }

    pub(super) fn remove(&mut self, id: ItemId) {
        if !self.contains(id) {
            return;
        }
        Arc::make_mut(&mut self.items).remove(&id);
        if self.primary == Some(id) {
            self.primary = self.items.last().copied();
        }
        self.revision = unique_number();
    }
}

impl Document {
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Selects this item alone.
    pub fn select(&mut self, id: impl Into<ItemId>) {
        self.select_many([id]);
    }

    /// Selects these items alone; the last is the primary.
    pub fn select_many(&mut self, ids: impl IntoIterator<Item = impl Into<ItemId>>) {
        self.clear_selection();
        self.extend_selection(ids);
    }

    pub fn extend_selection(&mut self, ids: impl IntoIterator<Item = impl Into<ItemId>>) {
        for id in ids.into_iter().map(Into::into) {
            if self.name_of(id).is_some() {
                self.selection.insert(id);
            }
        }
    }

    pub fn deselect(&mut self, id: impl Into<ItemId>) {
        self.selection.remove(id.into());
    }

    pub fn toggle_selected(&mut self, id: impl Into<ItemId>) {
        let id = id.into();
        if self.selection.contains(id) {
            self.deselect(id);
        } else {
            self.extend_selection([id]);
        }
    }

    pub fn clear_selection(&mut self) {
        self.selection = Selection::default();
    }
}
