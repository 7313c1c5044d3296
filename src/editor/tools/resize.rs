//! The resize tool. Its handles are the faces of the selection's box, and a dot on each.

use eframe::egui::{Color32, Pos2, Shape, Stroke};
use glam::DVec3;
use voxwing_authoring::document::editing::{Catch, Stretch};
use voxwing_authoring::document::{Document, Face, OrientedBox};

use super::chain::{Answer, Controller, Easel, Gesture, Stage};
use super::{Aim, Tool, paint};
use crate::editor::theme::Palette;
use crate::editor::viewport::View;
use crate::editor::widgets::size_text;

const GRIP_POINTS: f32 = 10.0;

pub struct Resizer;

impl Controller for Resizer {
    fn serves(&self, tool: Tool) -> bool {
        tool == Tool::Resize
    }

    fn hint(&self, _: Tool) -> Option<&'static str> {
        Some("Drag a face, or the dot of a hidden one  ·  Right click: menu")
    }

    fn hover(&self, stage: &Stage, _: &Document, aim: &Aim) -> Option<&'static str> {
        face_at(stage.view, &stage.around?, aim.position).and(self.hint(stage.tool))
    }

    fn drag(&self, stage: &Stage, document: &mut Document, aim: &Aim) -> Answer {
        let Some(around) = stage.around else { return Answer::Pass };
        let Some((face, grip)) = face_at(stage.view, &around, aim.position) else {
            return Answer::Pass;
        };
        document.begin("Resize");
        Answer::begin(Stretching {
            stretch: Stretch::new(document, &around, face, grip),
            catches: Vec::new(),
        })
    }

    fn paint(&self, easel: Easel) {
        let Easel { stage, aim, .. } = easel;
        if let Some(around) = &stage.around {
            let lit = aim.and_then(|aim| face_at(stage.view, around, aim.position));
            paint_handles(stage.view, around, lit.map(|(face, _)| face));
        }
    }
}

struct Stretching {
    stretch: Stretch,
    catches: Vec<Catch>,
}

impl Gesture for Stretching {
    fn hint(&self) -> &'static str {
        paint::SNAP_HINT
    }

    fn edits(&self) -> bool {
        true
    }

    fn follow(&mut self, stage: &Stage, document: &mut Document, aim: &Aim) {
        self.catches = self.stretch.drag(document, &aim.ray, &stage.held_snap(aim));
    }

    fn paint(&self, easel: Easel) -> Option<String> {
        let Easel { stage, document, viewport, .. } = easel;
        paint_handles(stage.view, &stage.around?, Some(self.stretch.face));
        Some(
            size_text(stage.around?.size)
                + &paint::catches(viewport, stage, document, &self.catches),
        )
    }
}

/// The dot of each face that is not seen too squarely to be dragged.
fn dots(view: &View, around: &OrientedBox) -> impl Iterator<Item = (Face, Pos2)> {
    Face::all().filter_map(move |face| {
        let dot = view.to_screen(around.face_center(face))?;
        let facing = view.ray(dot).direction.normalize().dot(around.normal(face));
        (facing.abs() < 0.995).then_some((face, dot))
    })
}

/// The face that a press at `position` takes hold of, and the point by which.
fn face_at(view: &View, around: &OrientedBox, position: Pos2) -> Option<(Face, DVec3)> {
    let near = dots(view, around).filter(|(_, dot)| dot.distance(position) < GRIP_POINTS);
    match near.min_by(|a, b| a.1.distance(position).total_cmp(&b.1.distance(position))) {
        Some((face, _)) => Some((face, around.face_center(face))),
        None if view.camera.side().is_some() => None,
        None => around.face_under(&view.ray(position)),
    }
}

fn paint_handles(view: &View, around: &OrientedBox, lit: Option<Face>) {
    let palette = Palette::of(&view.response.ctx);
    let outline =
        |face| around.face_corners(face).map(|it| view.to_screen(it)).into_iter().collect();
    if let Some(corners) = lit.and_then::<Vec<Pos2>, _>(outline) {
        // Drawn as a fill and a line apart: a face seen edge-on has corners too sharp to join.
        let mut fill = eframe::egui::Mesh::default();
        corners
            .iter()
            .for_each(|&corner| fill.colored_vertex(corner, palette.accent.gamma_multiply(0.22)));
        fill.indices = vec![0, 1, 2, 0, 2, 3];
        view.painter.add(Shape::mesh(fill));
        for index in 0..4 {
            view.painter
                .line_segment([corners[index], corners[(index + 1) % 4]], (2.0, palette.accent));
        }
    }
    for (face, dot) in dots(view, around) {
        let radius = if lit == Some(face) { 7.0 } else { 5.0 };
        view.painter.circle(dot, radius, palette.axis[face.axis], Stroke::new(1.5, Color32::WHITE));
    }
}
