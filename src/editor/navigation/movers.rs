//! Moving objects in the viewport: their tracks and sweeps, and the knobs that shape them.

use voxwing_authoring::analysis::routes::{End, Stop};
use voxwing_authoring::document::{Document, ObjectId, Revision};
use voxwing_authoring::picture::Figure;
use voxwing_authoring::picture::overlay::movers::{self, MOVER_COLOR};

use super::knobs::{Knob, Knobs};
use crate::editor::viewport::{View, Viewport};

/// With more motions than this selected, their knobs would hide the level.
const MOST_WITH_KNOBS: usize = 4;

#[derive(Default)]
pub(super) struct Movers {
    pub knobs: Knobs<(ObjectId, movers::Knob)>,
    /// The revisions of the document and the selection that `figure` shows.
    drawn_from: (Revision, u64),
    figure: Figure,
}

impl Movers {
    /// Returns whether it took the pointer.
    pub fn interact(&mut self, view: &View, document: &mut Document) -> bool {
        self.knobs.interact(view, document, "Set motion", |document, (id, knob), to| {
            movers::move_knob(document, id, knob, to);
        })
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, document: &Document) {
        let source = (document.revision(), document.selection().revision());
        if std::mem::replace(&mut self.drawn_from, source) != source {
            self.figure = movers::figure(document);
        }
        viewport.show(view, &self.figure);
        let drivers =
            Some(movers::selected_drivers(document)).filter(|it| it.len() <= MOST_WITH_KNOBS);
        let knobs = drivers.into_iter().flatten().flat_map(|id| {
            movers::knobs(document, id).into_iter().map(move |(knob, point)| {
                let shape = match knob {
                    movers::Knob::Pivot => Stop::End(End::Start),
                    movers::Knob::Point(index) => Stop::Via(index),
                };
                Knob { key: (id, knob), point, shape, color: MOVER_COLOR }
            })
        });
        self.knobs.draw(viewport, view, knobs.collect());
    }
}
