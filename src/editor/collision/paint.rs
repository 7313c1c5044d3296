//! Small marks that the collision panels and overlays share.

use eframe::egui::{Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Ui};
use voxwing_authoring::picture::Color;
pub use voxwing_authoring::picture::length_text;

use crate::editor::theme::{Palette, RADIUS};
use crate::editor::viewport::to_color32;
pub use crate::editor::widgets::pane;

pub const SMALL: FontId = FontId::proportional(11.5);

/// An overlay's colour for use on a panel.
pub fn ink(ui: &Ui, color: Color) -> Color32 {
    Palette::of(ui.ctx()).ink(to_color32(color))
}

/// Sinks `rect` into the panel, and returns a painter that keeps within it.
pub fn well(ui: &Ui, rect: Rect) -> Painter {
    ui.painter().rect_filled(rect, RADIUS, Palette::of(ui.ctx()).sunken);
    ui.painter_at(rect)
}

/// Takes what is left of a tab, and returns it less a margin at the foot.
pub fn take_rest(ui: &mut Ui) -> Rect {
    let (_, rect) = ui.allocate_space(ui.available_size());
    rect.with_max_y(rect.bottom() - 5.0)
}

pub fn arrow(painter: &Painter, from: Pos2, to: Pos2, width: f32, color: Color32) {
    let head = (4.0 * width).min(from.distance(to));
    let along = (to - from).normalized() * head;
    let (base, side) = (to - along, along.rot90() * 0.5);
    painter.line_segment([from, base], Stroke::new(width, color));
    painter.add(Shape::convex_polygon(vec![to, base - side, base + side], color, Stroke::NONE));
}
