//! A throwaway copy of a document, for a worker to read, or to move objects in with no effect on
//! the level.

use glam::DVec3;
use voxwing_runtime::geometry::{Collider, Transform};

use super::{ChangeLog, Document, History, ObjectId};

impl Document {
    /// A copy with the same ids and the same tree, but no file and no history.
    pub fn fork(&self) -> Self {
        Self {
            tables: self.tables.clone(),
            inside_only: self.inside_only,
            bookmarks: Vec::new(),
            comments: Default::default(),
            path: None,
            is_stand_in: self.is_stand_in,
            scene: self.scene.fork(),
            selection: self.selection.clone(),
            history: History::new(),
            log: ChangeLog::new(),
        }
    }

    /// Moves an object's collider and nothing else. `displacement` is its next step.
    pub(crate) fn pose(&mut self, id: ObjectId, transform: Transform, displacement: DVec3) {
        if let Some(shape) = self.collider(id).map(|collider| collider.shape.clone()) {
            self.scene.world.set_moving(id.index(), Collider { shape, transform }, displacement);
            self.log.record(id.into());
        }
    }

    /// Whether this id has ever been given out.
    pub(crate) fn has_slot(&self, id: ObjectId) -> bool {
        self.tables.objects.has_slot(id)
    }

    /// Makes these objects, which it has slots for, what they are in the document that it came from.
    pub(crate) fn copy_objects(&mut self, source: &Self, ids: &[ObjectId]) {
        for &id in ids {
            self.tables.objects.replace(id, source.tables.objects.shared(id).cloned());
            match source.collider(id) {
                Some(collider) => self.scene.world.set(id.index(), collider.clone()),
                None => drop(self.scene.world.remove(id.index())),
            }
            self.log.record(id.into());
        }
        self.scene.missing.clone_from(&source.scene.missing);
    }

    pub(crate) fn share_selection_of(&mut self, other: &Self) {
        self.selection = other.selection.clone();
    }
}
