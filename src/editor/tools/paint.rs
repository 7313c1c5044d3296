//! What several tools show: the shape about to be made, the faces that have caught a drag, and
//! readouts by the pointer.

use std::sync::Arc;

use eframe::egui::{Align2, Stroke, vec2};
use glam::DVec3;
use voxwing_authoring::document::editing::{Catch, Primitive};
use voxwing_authoring::document::{Document, Face, OrientedBox};
use voxwing_authoring::picture::{Color, Drawing, Style};

use super::Aim;
use super::chain::Stage;
use crate::editor::theme::Palette;
use crate::editor::viewport::{View, Viewport};
use crate::editor::widgets::{short_number, size_text};

/// What is not there, or not yet.
pub const GHOST: Color = Color::SKY;
const CAUGHT: Color = Color::YELLOW;

pub const SNAP_HINT: &str = concat!(command_key!(), ": switch snapping  ·  Esc: cancel");

pub fn readout(view: &View, aim: &Aim, text: String) {
    view.tag(aim.position + vec2(18.0, 22.0), Align2::LEFT_TOP, text);
}

/// "X 2 m   Z -0.5 m".
pub fn components(offset: DVec3) -> String {
    let parts = ["X", "Y", "Z"].into_iter().zip(offset.to_array());
    let parts = parts.filter(|(_, metres)| metres.abs() >= 0.0005);
    let parts: Vec<_> =
        parts.map(|(axis, metres)| format!("{axis} {} m", short_number(metres, 3))).collect();
    if parts.is_empty() { "0 m".to_owned() } else { parts.join("   ") }
}

/// Shows a box that is not yet in the level, and returns its size in words.
pub fn ghost(viewport: &mut Viewport, space: &OrientedBox) -> String {
    ghost_of(viewport, Primitive::Box, space)
}

/// As [`ghost`], with an arrow up a ramp or stairs. What is only a point is shown by its place.
pub fn ghost_of(viewport: &mut Viewport, primitive: Primitive, space: &OrientedBox) -> String {
    let mut drawing = Drawing::default();
    if primitive.is_point() {
        drawing.sphere(space.center, 0.5, GHOST);
        viewport.draw(&Arc::new(drawing), Style::X_RAY.width(2.0));
        return primitive.name().to_owned();
    }
    drawing.oriented_box(&space.affine(), GHOST);
    // A little larger, so that it does not flicker against the faces that it lies on.
    drawing
        .filled_box(&OrientedBox { size: space.size + 0.02, ..*space }.affine(), GHOST.alpha(0.15));
    if matches!(primitive, Primitive::Ramp | Primitive::Stairs) {
        let top = space.affine().transform_vector3(DVec3::new(0.5, 0.5, 0.0));
        drawing.arrow(space.center - top, space.center + top, GHOST);
    }
    viewport.draw(&Arc::new(drawing), Style::X_RAY.width(2.0));
    size_text(space.size)
}

/// Lights up each side of the selection that is caught, and returns a line for each.
pub fn catches(
    viewport: &mut Viewport,
    stage: &Stage,
    document: &Document,
    catches: &[Catch],
) -> String {
    let (mut drawing, mut text) = (Drawing::default(), String::new());
    for (catch, around) in catches.iter().filter_map(|catch| Some((catch, stage.around?))) {
        let facing = |face: &Face| around.normal(*face).dot(catch.toward);
        if let Some(face) = Face::all().max_by(|a, b| facing(a).total_cmp(&facing(b))) {
            let corners = around.face_corners(face);
            drawing.polyline(&[&corners[..], &corners[..1]].concat(), CAUGHT);
        }
        let relation = if catch.is_contact { "Against" } else { "Flush with" };
        text += &format!("\n{relation} {}", document.name_of(catch.id).unwrap_or_default());
    }
    viewport.draw(&Arc::new(drawing), Style::ON_TOP.width(3.0));
    text
}

pub fn dot(view: &View, point: DVec3) {
    let palette = Palette::of(&view.response.ctx);
    if let Some(at) = view.to_screen(point) {
        view.painter.circle(at, 4.0, palette.accent, Stroke::new(1.5, palette.chrome));
    }
}
