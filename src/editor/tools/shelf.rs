//! A mesh dragged in from the outliner's shelf. It is in the level as soon as it is over it.

use voxwing_authoring::document::editing::{self, Grab, Motion, Pull, Slide};
use voxwing_authoring::document::{Document, ObjectId, OrientedBox};

use super::chain::{Answer, Easel, Gesture, Stage};
use super::{Aim, paint};
use crate::editor::viewport::View;

/// What a row of the shelf hands to egui's drag and drop: an object that uses the mesh.
pub struct FromShelf(pub ObjectId);

pub fn arrival(view: &View, document: &mut Document) -> Option<Box<dyn Gesture>> {
    let level = editing::another(document, view.response.dnd_hover_payload::<FromShelf>()?.0)?;
    document.begin("Add mesh");
    editing::paste(document, level);
    let Some(body) = OrientedBox::of_selection(document) else {
        document.cancel();
        return None;
    };
    let (slide, grab) = (Slide::loose(body), Grab::selection(document));
    Some(Box::new(Arriving { slide, grab, pull: Pull::default() }))
}

struct Arriving {
    slide: Slide,
    grab: Grab,
    pull: Pull,
}

impl Gesture for Arriving {
    fn hint(&self) -> &'static str {
        concat!("Release to put it here  ·  ", command_key!(), ": switch snapping  ·  Esc: cancel")
    }

    fn edits(&self) -> bool {
        true
    }

    fn follow(&mut self, stage: &Stage, document: &mut Document, aim: &Aim) {
        let shows = |hit: &_| stage.view.visibility.shows(hit);
        if let Some(pull) = self.slide.follow(document, &aim.ray, &aim.snap, &shows) {
            self.grab.apply(document, &Motion::Move(pull.offset));
            self.pull = pull;
        }
    }

    fn end(self: Box<Self>, stage: &Stage, document: &mut Document, aim: Option<&Aim>) -> Answer {
        match aim.filter(|aim| stage.view.rect.contains(aim.position)) {
            Some(_) => document.commit(),
            None => document.cancel(),
        }
        Answer::Done
    }

    fn paint(&self, easel: Easel) -> Option<String> {
        let Easel { stage, document, viewport, .. } = easel;
        let name = document.name_of(document.selection().primary()?)?.to_owned();
        Some(name + &paint::catches(viewport, stage, document, &self.pull.catches))
    }
}
