//! Small marks that the collision panels and overlays share.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Ui, vec2};
use voxwing_authoring::overlay::Color;

use crate::editor::theme::{DARK, Palette, RADIUS};
use crate::editor::viewport::to_color32;
pub use crate::editor::widgets::pane;
use crate::editor::widgets::short_number;

pub const SMALL: FontId = FontId::proportional(11.5);

/// An overlay's colour for use on a panel. They are all light, so a light theme darkens them.
pub fn ink(ui: &Ui, color: Color) -> Color32 {
    to_color32(if ui.visuals().dark_mode { color } else { color.darkened(0.72) })
}

/// "86 mm", "1.25 m".
pub fn length_text(metres: f64) -> String {
    match metres.abs() {
        0.0 => "0".to_owned(),
        ..0.000_01 => "<0.01 mm".to_owned(),
        ..0.01 => format!("{} mm", short_number(metres * 1e3, 2)),
        ..0.999_5 => format!("{} mm", short_number(metres * 1e3, 0)),
        _ => format!("{} m", short_number(metres, 2)),
    }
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

/// Words over the level, each kept clear of those before it.
#[derive(Default)]
pub struct Tags(Vec<Rect>);

impl Tags {
    /// Dark in either theme, because the overlays' colours are light.
    pub fn add(&mut self, painter: &Painter, at: Pos2, text: impl Into<String>, color: Color) {
        let padding = vec2(6.0, 2.0);
        let galley = painter.layout_no_wrap(text.into(), SMALL, to_color32(color));
        let corners =
            [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_TOP];
        let mut places = corners.into_iter().map(|corner| {
            corner.anchor_size(at - corner.to_sign() * 6.0, galley.size() + 2.0 * padding)
        });
        if let Some(rect) = places.find(|rect| !self.0.iter().any(|it| it.intersects(*rect))) {
            painter.rect_filled(rect, 4.0, DARK.chrome.gamma_multiply(0.88));
            painter.galley(rect.min + padding, galley, Color32::WHITE);
            self.0.push(rect);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_that_is_not_zero_never_reads_as_zero() {
        let texts = [0.0, 1e-7, 0.0004, 0.0858, 0.9999, 12.5].map(length_text);
        assert_eq!(texts, ["0", "<0.01 mm", "0.4 mm", "86 mm", "1 m", "12.5 m"]);
    }
}
