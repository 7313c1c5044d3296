//! What the baker has been told, and how the document differs from that.
//!
//! Comparing values, not revisions, means that renaming an object, moving a route, shutting a
//! gate or undoing an edit leaves a bake up to date.

use std::collections::{BTreeSet, HashMap};

use voxwing_runtime::{Baker, Obstacle};

use crate::baking::{Settings, obstacle_of};
use crate::document::{Document, ObjectId, Revision};

/// Obstacles to set. `None` removes one.
pub(super) type Differences = Vec<(ObjectId, Option<Obstacle>)>;

#[derive(Default)]
pub(super) struct Inputs {
    revision: Revision,
    settings: Settings,
    told_settings: Settings,
    told_obstacles: HashMap<ObjectId, Obstacle>,
    differing: BTreeSet<ObjectId>,
    /// Whether an opening has yet to be cut, so that the obstacles are not those of the level.
    is_cutting: bool,
}

impl Inputs {
    pub fn follow(&mut self, document: &Document) {
        let changes = document.changes_since(self.revision);
        (self.revision, self.is_cutting) = (document.revision(), document.is_cutting());
        if changes.settings() {
            self.settings = Settings::of(document).with_gates_open();
        }
        let mut changed = changes.objects;
        if changes.everything {
            changed.extend(document.objects().ids().chain(self.told_obstacles.keys().copied()));
            self.differing.clear();
        }
        self.compare(document, changed);
    }

    fn compare(&mut self, document: &Document, ids: impl IntoIterator<Item = ObjectId>) {
        for id in ids {
            let parts = |obstacle: &Obstacle| (obstacle.collider.clone(), obstacle.solid);
            if obstacle_of(document, id).as_ref().map(parts)
                == self.told_obstacles.get(&id).map(parts)
            {
                self.differing.remove(&id);
            } else {
                self.differing.insert(id);
            }
        }
    }

    pub fn settings_differ(&self) -> bool {
        self.settings != self.told_settings
    }

    pub fn has_new_obstacles(&self) -> bool {
        !self.differing.is_empty()
    }

    pub fn differ(&self) -> bool {
        self.settings_differ() || !self.differing.is_empty() || self.is_cutting
    }

    /// The differences, which from now on count as told.
    pub fn tell(&mut self, document: &Document) -> (Settings, Differences) {
        let differing = std::mem::take(&mut self.differing).into_iter();
        let obstacles: Vec<_> = differing.map(|id| (id, obstacle_of(document, id))).collect();
        self.record(self.settings.clone(), obstacles.iter().cloned());
        (Settings::of(document), obstacles)
    }

    /// Counts as told all that `other` has been told, given the objects for which that may be news.
    pub fn catch_up(&mut self, other: &Self, news: BTreeSet<ObjectId>, document: &Document) {
        let told = news.iter().map(|id| (*id, other.told_obstacles.get(id).cloned()));
        self.record(other.told_settings.clone(), told);
        self.compare(document, news);
    }

    fn record(
        &mut self,
        settings: Settings,
        obstacles: impl Iterator<Item = (ObjectId, Option<Obstacle>)>,
    ) {
        self.told_settings = settings;
        for (id, obstacle) in obstacles {
            match obstacle {
                Some(obstacle) => self.told_obstacles.insert(id, obstacle),
                None => self.told_obstacles.remove(&id),
            };
        }
    }
}

pub(super) fn inform(baker: &mut Baker, differences: Differences) {
    for (id, obstacle) in differences {
        match obstacle {
            Some(obstacle) => baker.set_obstacle(id.index(), obstacle),
            None => baker.remove_obstacle(id.index()),
        }
    }
}
