//! Dragging things by their bodies: a crate over the surfaces under the pointer, a door over the
//! walls.

use eframe::egui::{CursorIcon, Vec2};
use glam::DVec3;
use voxwing_authoring::document::editing::{
    self, DoorDrag, Gizmo, GizmoDrag, Grab, Motion, Pull, Slide,
};
use voxwing_authoring::document::{Document, ObjectId, OrientedBox};

use super::chain::{Answer, Controller, Easel, Gesture, Stage};
use super::{Aim, Tool, paint};
use crate::editor::widgets::short_number;

/// A loose object that fills less than this share of the viewport's height can be dragged without
/// being selected first. On larger ones, such as floors, a drag selects by a box.
const PROP_SHARE: f64 = 0.4;

/// What a press would take hold of.
fn held_at(stage: &Stage, document: &Document, aim: &Aim) -> Option<ObjectId> {
    let (selection, modifiers) = (document.selection(), stage.modifiers());
    let is_small = |id: ObjectId| {
        OrientedBox::of(document, id).is_some_and(|own| {
            let points = own.size.max_element() / stage.view.metres_per_point(own.center);
            points < PROP_SHARE * f64::from(stage.view.rect.height())
        })
    };
    let is_prop = |id: ObjectId| {
        let is_loose = document.get(id).is_some_and(|object| object.group.is_empty());
        (document.is_opening(id) || is_loose && is_small(id))
            && !modifiers.shift
            && !modifiers.command
    };
    let object = aim.object.filter(|&id| stage.tool == Tool::Move && document.is_pickable(id));
    let is_selected = |id: &ObjectId| selection.contains(*id);
    let selected = aim.opening.filter(is_selected).or(object.filter(is_selected));
    // A door is in front of the selected room that is seen through it.
    aim.opening.filter(|&id| is_prop(id)).or(selected).or(object.filter(|&id| is_prop(id)))
}

pub struct Carrier;

impl Controller for Carrier {
    fn serves(&self, tool: Tool) -> bool {
        matches!(tool, Tool::Move | Tool::Door)
    }

    fn hover(&self, stage: &Stage, document: &Document, aim: &Aim) -> Option<&'static str> {
        Some(match document.is_opening(held_at(stage, document, aim)?) {
            true => "Drag the opening over the walls  ·  Click: select it  ·  T: resize it",
            false => "Drag: move over surfaces  ·  Shift+drag: move a copy of the selection",
        })
    }

    /// The doorway tool has no use for a second door behind the first.
    fn click(&self, stage: &Stage, document: &mut Document, aim: &Aim) -> Answer {
        let opening = aim.opening.filter(|_| stage.tool == Tool::Door);
        opening.map(|id| document.select(id)).map_or(Answer::Pass, |()| Answer::Done)
    }

    fn drag(&self, stage: &Stage, document: &mut Document, aim: &Aim) -> Answer {
        let Some(id) = held_at(stage, document, aim) else { return Answer::Pass };
        let selection = document.selection();
        let is_with_its_wall =
            || document.cut_by(id).into_iter().any(|wall| selection.contains(wall));
        if !selection.contains(id) || document.is_opening(id) && is_with_its_wall() {
            document.select(id);
        }
        document.begin("Move");
        if stage.modifiers().shift {
            editing::duplicate(document);
        }
        let shows = |hit: &_| stage.view.visibility.shows(hit);
        let lone =
            document.selection().objects().next().filter(|_| document.selection().len() == 1);
        let door = lone.filter(|&id| document.is_opening(id));
        if let Some(drag) = door.and_then(|id| DoorDrag::new(document, id, &aim.ray, &shows)) {
            return Answer::begin(CarryingDoor(drag));
        }
        let Some(body) = OrientedBox::of_selection(document) else {
            document.cancel();
            return Answer::Done;
        };
        let view = stage.view;
        let slide = Slide::new(document, body, |point| Some(view.ray(view.to_screen(point)?)));
        let grip = if aim.object == Some(id) { aim.surface.point } else { body.center };
        let gizmo = Gizmo { pivot: body.center, axes: body.rotation, reach: 1.0 };
        Answer::begin(Carrying {
            lead: view.to_screen(slide.foot()).map(|foot| foot - aim.position),
            level: gizmo.grip_body(grip, &aim.ray),
            grab: Grab::selection(document),
            pull: Pull::default(),
            body,
            slide,
        })
    }

    fn paint(&self, easel: Easel) {
        let Easel { stage, document, aim, viewport } = easel;
        let Some(id) = aim.and_then(|aim| held_at(stage, document, aim)) else { return };
        stage.view.response.ctx.set_cursor_icon(CursorIcon::Grab);
        if let Some(own) = OrientedBox::of(document, id).filter(|_| document.is_opening(id)) {
            paint::ghost(viewport, &own);
        }
    }
}

struct Carrying {
    /// The selection's box when the drag began.
    body: OrientedBox,
    slide: Slide,
    /// From the pointer to the body's foot, on the screen.
    lead: Option<Vec2>,
    /// The same drag at one height.
    level: Option<GizmoDrag>,
    grab: Grab,
    pull: Pull,
}

impl Gesture for Carrying {
    fn hint(&self) -> &'static str {
        match self.slide.is_resting() {
            true => concat!(
                "Alt: stay at this height  ·  ",
                command_key!(),
                ": switch snapping  ·  Esc: cancel"
            ),
            false => concat!(
                "Alt: rest on surfaces  ·  ",
                command_key!(),
                ": switch snapping  ·  Esc: cancel"
            ),
        }
    }

    fn edits(&self) -> bool {
        true
    }

    fn follow(&mut self, stage: &Stage, document: &mut Document, aim: &Aim) {
        let (view, snap) = (stage.view, stage.held_snap(aim));
        // A view from the side is for measuring, and shows no floor to point at.
        let sees_floors = view.camera.side().is_none_or(|side| side.normal() == DVec3::Y);
        let over_surfaces = sees_floors && self.slide.is_resting() != stage.modifiers().alt;
        let pull = match self.lead.filter(|_| over_surfaces) {
            Some(lead) => {
                let shows = |hit: &_| view.visibility.shows(hit);
                self.slide.follow(document, &view.ray(aim.position + lead), &snap, &shows)
            }
            None => self.level.and_then(|level| level.pull(document, &self.body, &aim.ray, &snap)),
        };
        if let Some(pull) = pull.filter(|pull| *pull != self.pull) {
            self.grab.apply(document, &Motion::Move(pull.offset));
            self.pull = pull;
        }
    }

    fn paint(&self, easel: Easel) -> Option<String> {
        let Easel { stage, document, viewport, .. } = easel;
        stage.view.response.ctx.set_cursor_icon(CursorIcon::Grabbing);
        let caught = paint::catches(viewport, stage, document, &self.pull.catches);
        Some(paint::components(self.pull.offset) + &caught)
    }
}

struct CarryingDoor(DoorDrag);

impl Gesture for CarryingDoor {
    fn hint(&self) -> &'static str {
        concat!("Point at any wall  ·  ", command_key!(), ": switch snapping  ·  Esc: cancel")
    }

    fn edits(&self) -> bool {
        true
    }

    fn follow(&mut self, stage: &Stage, document: &mut Document, aim: &Aim) {
        let shows = |hit: &_| stage.view.visibility.shows(hit);
        self.0.drag(document, &aim.ray, &stage.held_snap(aim), &shows);
    }

    fn paint(&self, easel: Easel) -> Option<String> {
        let Easel { stage, document, .. } = easel;
        stage.view.response.ctx.set_cursor_icon(CursorIcon::Grabbing);
        let (wall, sides) = self.0.whereabouts(document)?;
        let [left, right] = sides.map(|metres| short_number(metres, 2));
        Some(format!(
            "In {}\n{left} m to its left, {right} m to its right",
            document.name_of(wall)?
        ))
    }
}
