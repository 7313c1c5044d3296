//! The doorway tool: a click on a wall makes a door or a window, and a drag draws its outline.

use voxwing_authoring::document::Document;
use voxwing_authoring::document::editing::Doorway;

use super::chain::{Answer, Controller, Easel, Gesture, Stage};
use super::{Aim, Tool, paint};

fn doorway_at(document: &Document, aim: &Aim) -> Option<Doorway> {
    Doorway::at(document, aim.object?, &aim.surface, &aim.snap)
}

pub struct Cutter;

impl Controller for Cutter {
    fn serves(&self, tool: Tool) -> bool {
        tool == Tool::Door
    }

    fn hint(&self, _: Tool) -> Option<&'static str> {
        Some(
            "Click a wall low for a door or high for a window, or drag an outline  ·  Esc: leave the tool",
        )
    }

    fn hover(&self, stage: &Stage, _: &Document, _: &Aim) -> Option<&'static str> {
        self.hint(stage.tool)
    }

    fn click(&self, _: &Stage, document: &mut Document, aim: &Aim) -> Answer {
        if let Some(doorway) = doorway_at(document, aim) {
            doorway.cut(document);
        }
        Answer::Done
    }

    fn drag(&self, _: &Stage, document: &mut Document, aim: &Aim) -> Answer {
        doorway_at(document, aim).map_or(Answer::Done, |doorway| Answer::begin(Outlining(doorway)))
    }

    fn paint(&self, easel: Easel) {
        let Easel { stage, document, aim, viewport } = easel;
        if let Some((aim, doorway)) = aim.and_then(|aim| Some((aim, doorway_at(document, aim)?))) {
            paint::readout(stage.view, aim, paint::ghost(viewport, &doorway.space(document)));
        }
    }
}

struct Outlining(Doorway);

impl Gesture for Outlining {
    fn hint(&self) -> &'static str {
        "Release to cut  ·  Esc: cancel"
    }

    fn follow(&mut self, _: &Stage, _: &mut Document, aim: &Aim) {
        self.0.drag(&aim.ray, &aim.snap);
    }

    fn end(self: Box<Self>, _: &Stage, document: &mut Document, _: Option<&Aim>) -> Answer {
        self.0.cut(document);
        Answer::Done
    }

    fn paint(&self, easel: Easel) -> Option<String> {
        let Easel { document, viewport, .. } = easel;
        Some(paint::ghost(viewport, &self.0.space(document)))
    }
}
