//! The outlines of the level's openings, which have no surface to be seen by.

use std::collections::BTreeSet;
use std::sync::Arc;

use voxwing_authoring::document::{Document, ObjectId, OrientedBox, Revision};
use voxwing_authoring::picture::{Drawing, Style, palette};

use crate::editor::viewport::Viewport;

#[derive(Default)]
pub struct Outlines {
    seen: (Revision, u64),
    drawn: BTreeSet<ObjectId>,
    /// Of those that are not selected, and of those that are.
    drawings: [Arc<Drawing>; 2],
}

impl Outlines {
    pub fn draw(&mut self, viewport: &mut Viewport, document: &Document) {
        let now = (document.revision(), document.selection().revision());
        let (revision, selection) = std::mem::replace(&mut self.seen, now);
        let changes = document.changes_since(revision);
        let matters = |id: &ObjectId| self.drawn.contains(id) || document.is_opening(*id);
        if changes.everything || selection != now.1 || changes.objects.iter().any(matters) {
            self.redraw(document);
        }
        viewport.draw(&self.drawings[0], Style::DEPTH_TESTED);
        viewport.draw(&self.drawings[1], Style::X_RAY.width(2.0));
    }

    fn redraw(&mut self, document: &Document) {
        let ids = document.openings().iter().map(|(index, _)| ObjectId::from_index(index));
        self.drawn = ids.filter(|&id| document.is_visible(id)).collect();
        let (mut others, mut selected) = (Drawing::default(), Drawing::default());
        for &id in &self.drawn {
            let Some(own) = OrientedBox::of(document, id) else { continue };
            if document.selection().contains(id) {
                selected.oriented_box(&own.affine(), palette::SUBJECT);
            } else {
                others.oriented_box(&own.affine(), palette::OPENING);
            }
        }
        self.drawings = [others, selected].map(Arc::new);
    }
}
