//! How a field's new value reaches the document: one undo step for each value typed, and one for
//! each drag, however many frames that takes.

use voxwing_authoring::document::{Document, Id, Item};

use crate::editor::explain::Estimate;
use crate::editor::import::MeshesUi;
use crate::editor::menus::Menus;

pub struct Form<'a> {
    pub document: &'a mut Document,
    pub menus: &'a mut Menus,
    pub meshes: &'a mut MeshesUi,
    pub(super) estimate: &'a mut Estimate,
    /// Whether the mouse button is down, so that a change may be one of many.
    pub(super) is_held: bool,
    pub(super) is_dragging: &'a mut bool,
}

impl Form<'_> {
    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Document)) {
        if self.is_held && !std::mem::replace(self.is_dragging, true) {
            self.document.begin(label);
        }
        // Escape has cancelled a drag whose transaction is gone.
        if !*self.is_dragging || self.document.in_transaction() {
            self.document.edit(label, change);
        }
    }

    /// Lets `fields` work on a copy of an item, and keeps what they change.
    pub fn fields<T: Item>(&mut self, label: &str, id: Id<T>, fields: impl FnOnce(&mut T)) {
        let Some(mut item) = self.document.get(id).cloned() else { return };
        fields(&mut item);
        if self.document.get(id) != Some(&item) {
            self.edit(label, |document| document.update(id, |old| *old = item));
        }
    }
}
