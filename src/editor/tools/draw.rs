//! Making shapes: put down at their usual size, or drawn as a footprint and then a height.

use voxwing_authoring::document::editing::{self, BoxDraft, Primitive};
use voxwing_authoring::document::{Document, OrientedBox};

use super::chain::{Answer, Controller, Easel, Gesture, Stage};
use super::{Aim, Tool, paint};
use crate::editor::settings::Settings;

pub fn add_at(aim: &Aim, primitive: Primitive, document: &mut Document, settings: &Settings) {
    let space = space_at(aim, primitive, document);
    editing::add_primitive(document, primitive, &space, settings.wall_metres);
}

fn space_at(aim: &Aim, primitive: Primitive, document: &Document) -> OrientedBox {
    primitive.space_on(document, &aim.surface, &aim.snap, aim.ahead)
}

fn draft_at(aim: &Aim, primitive: Primitive, document: &Document) -> Answer {
    let draft = BoxDraft::new(document, primitive, &aim.surface, &aim.snap);
    Answer::begin(Drafting { draft, has_footprint: false })
}

pub struct Drawer;

impl Controller for Drawer {
    fn serves(&self, tool: Tool) -> bool {
        tool == Tool::Draw
    }

    fn hint(&self, _: Tool) -> Option<&'static str> {
        Some("Drag a footprint on the ground or on any surface  ·  Esc: leave the tool")
    }

    fn hover(&self, stage: &Stage, _: &Document, _: &Aim) -> Option<&'static str> {
        self.hint(stage.tool)
    }

    fn drag(&self, _: &Stage, document: &mut Document, aim: &Aim) -> Answer {
        draft_at(aim, Primitive::Box, document)
    }

    fn paint(&self, easel: Easel) {
        let Easel { stage, document, aim, .. } = easel;
        if let Some(aim) = aim {
            paint::dot(stage.view, aim.point(document));
        }
    }
}

/// A shape has been chosen, and waits for its place.
pub struct Placing(pub Primitive);

impl Gesture for Placing {
    fn hint(&self) -> &'static str {
        "Click where it should go, or drag out its footprint  ·  Esc: cancel"
    }

    fn waits_for_click(&self) -> bool {
        true
    }

    fn follow(&mut self, _: &Stage, _: &mut Document, _: &Aim) {}

    fn drag(&self, _: &Stage, document: &mut Document, aim: &Aim) -> Answer {
        if self.0.is_point() { Answer::Pass } else { draft_at(aim, self.0, document) }
    }

    fn end(self: Box<Self>, stage: &Stage, document: &mut Document, aim: Option<&Aim>) -> Answer {
        if let Some(aim) = aim {
            add_at(aim, self.0, document, stage.settings);
        }
        Answer::Done
    }

    fn paint(&self, easel: Easel) -> Option<String> {
        let Easel { stage, document, aim, viewport } = easel;
        paint::dot(stage.view, aim?.point(document));
        Some(paint::ghost_of(viewport, self.0, &space_at(aim?, self.0, document)))
    }
}

struct Drafting {
    draft: BoxDraft,
    has_footprint: bool,
}

impl Gesture for Drafting {
    fn hint(&self) -> &'static str {
        match self.has_footprint {
            false => "Release to set the footprint  ·  Esc: cancel",
            true => "Move out from the surface or into it, then click  ·  Esc: cancel",
        }
    }

    fn waits_for_click(&self) -> bool {
        self.has_footprint
    }

    fn follow(&mut self, _: &Stage, document: &mut Document, aim: &Aim) {
        match self.has_footprint {
            false => self.draft.drag_footprint(document, &aim.ray, &aim.snap),
            true => self.draft.drag_height(document, &aim.ray, &aim.snap),
        }
    }

    fn end(self: Box<Self>, stage: &Stage, document: &mut Document, _: Option<&Aim>) -> Answer {
        let Self { draft, has_footprint } = *self;
        if has_footprint {
            editing::add_primitive(
                document,
                draft.primitive,
                &draft.space(),
                stage.settings.wall_metres,
            );
        } else if draft.has_footprint() {
            return Answer::begin(Self { draft, has_footprint: true });
        }
        Answer::Done
    }

    fn paint(&self, easel: Easel) -> Option<String> {
        let Easel { viewport, .. } = easel;
        Some(paint::ghost_of(viewport, self.draft.primitive, &self.draft.space()))
    }
}
