//! Selecting in the viewport, by a click or by a box. It is the chain's last link, and takes all
//! that the others leave.

use eframe::egui::{Pos2, Rect, StrokeKind};
use voxwing_authoring::document::{
    Document, Face, ItemId, ObjectId, OrientedBox, VolumeId, editing,
};

use super::chain::{Answer, Controller, Easel, Gesture, Stage};
use super::{Aim, Tool};
use crate::editor::theme::Palette;
use crate::editor::viewport::{View, distance_to_line};

/// How near, in points, a click must be to a volume's edge.
const EDGE_REACH: f32 = 4.0;

pub struct Selector;

impl Controller for Selector {
    fn serves(&self, _: Tool) -> bool {
        true
    }

    /// Shift or Ctrl adds to the selection, or takes out of it.
    fn click(&self, stage: &Stage, document: &mut Document, aim: &Aim) -> Answer {
        let modifiers = stage.modifiers();
        let adds = modifiers.shift || modifiers.command;
        // A second click goes through an opening, to what is seen in it.
        let opening =
            aim.opening.filter(|&id| adds || document.selection().single() != Some(id.into()));
        let ids: Vec<ItemId> = match opening.or(object_at(stage.view, document, aim)) {
            Some(id) => editing::clicked(document, id).into_iter().map(Into::into).collect(),
            None => {
                volume_at(stage.view, document, aim.position).map(Into::into).into_iter().collect()
            }
        };
        if !adds {
            document.select_many(ids);
        } else if ids.iter().all(|&id| document.selection().contains(id)) {
            ids.into_iter().for_each(|id| document.deselect(id));
        } else {
            document.extend_selection(ids);
        }
        Answer::Done
    }

    fn drag(&self, _: &Stage, _: &mut Document, aim: &Aim) -> Answer {
        Answer::begin(Marquee([aim.position; 2]))
    }
}

/// Two corners on the screen.
struct Marquee([Pos2; 2]);

impl Gesture for Marquee {
    fn hint(&self) -> &'static str {
        concat!("Selects what is wholly inside  ·  Shift: add  ·  ", command_key!(), ": remove")
    }

    fn follow(&mut self, _: &Stage, _: &mut Document, aim: &Aim) {
        self.0[1] = aim.position;
    }

    fn end(self: Box<Self>, stage: &Stage, document: &mut Document, _: Option<&Aim>) -> Answer {
        let (view, modifiers) = (stage.view, stage.modifiers());
        let frustum = view.frustum(Rect::from_points(&self.0).expand(0.5));
        let mut ids = view.visibility.enclosed_by(document, &frustum);
        let is_enclosed =
            |own: OrientedBox| own.corners().iter().all(|&it| frustum.contains_point(it));
        document.openings().in_frustum(&frustum, |index| {
            let id = ObjectId::from_index(index);
            if document.is_pickable(id) && OrientedBox::of(document, id).is_some_and(is_enclosed) {
                // First, so that the gizmo takes its axes from a wall.
                ids.insert(0, id);
            }
        });
        if modifiers.command {
            ids.into_iter().for_each(|id| document.deselect(id));
        } else if modifiers.shift {
            document.extend_selection(ids);
        } else {
            document.select_many(ids);
        }
        Answer::Done
    }

    fn paint(&self, easel: Easel) -> Option<String> {
        let Easel { stage, .. } = easel;
        let accent = Palette::of(&stage.view.response.ctx).accent;
        let (rect, fill) = (Rect::from_points(&self.0), accent.gamma_multiply(0.12));
        stage.view.painter.rect(rect, 0, fill, (1.0, accent), StrokeKind::Inside);
        None
    }
}

/// The nearest object that is seen there and is not locked.
pub fn object_at(view: &View, document: &Document, aim: &Aim) -> Option<ObjectId> {
    view.visibility.selectable_along(document, &aim.ray)
}

/// A volume is empty air, so it is picked by its edges, where no object is in the way.
fn volume_at(view: &View, document: &Document, position: Pos2) -> Option<VolumeId> {
    let is_near = |own: OrientedBox| {
        Face::all().any(|face| {
            let corners = own.face_corners(face).map(|corner| view.to_screen(corner));
            (0..4).any(|index| match (corners[index], corners[(index + 1) % 4]) {
                (Some(a), Some(b)) => distance_to_line(position, &[a, b]) < EDGE_REACH,
                _ => false,
            })
        })
    };
    document.volumes().ids().find(|&id| OrientedBox::of(document, id).is_some_and(is_near))
}
