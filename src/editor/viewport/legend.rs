//! The key to the overlays' colours, in the viewport's lower left corner.

use eframe::egui::{Color32, FontId, Pos2, Rect, Shape, Vec2, pos2, vec2};
use voxwing_authoring::overlay::Color;

use super::View;

const MARGIN: f32 = 10.0;
const PADDING: f32 = 7.0;
const ROW_HEIGHT: f32 = 17.0;
const SWATCH: f32 = 9.0;
const WRAP_WIDTH: f32 = 300.0;

pub fn to_color32(Color([red, green, blue, alpha]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

#[derive(Default)]
pub(super) struct Legend {
    groups: Vec<(String, Vec<(Color, String)>)>,
}

impl Legend {
    pub fn add(&mut self, title: String, entries: Vec<(Color, String)>) {
        self.groups.push((title, entries));
    }

    /// What it would cover with the groups added so far.
    pub fn rect(&self, view: &View) -> Option<Rect> {
        let size = (!self.groups.is_empty()).then(|| self.lay_out(view).1)?;
        Some(Rect::from_min_size(corner(view, size), size).expand(PADDING))
    }

    /// Only paints, so that clicks pass through to the level.
    pub fn paint(self, view: &View) {
        if self.groups.is_empty() {
            return;
        }
        let (mut shapes, size) = self.lay_out(view);
        let corner = corner(view, size);
        let fill = view.painter.ctx().global_style().visuals.panel_fill.gamma_multiply(0.86);
        view.painter.rect_filled(Rect::from_min_size(corner, size).expand(PADDING), 6.0, fill);
        shapes.iter_mut().for_each(|shape| shape.translate(corner.to_vec2()));
        view.painter.extend(shapes);
    }

    /// Each title with its entries flowing after it, from the origin.
    fn lay_out(&self, view: &View) -> (Vec<Shape>, Vec2) {
        let style = view.painter.ctx().global_style();
        let (strong, plain) = (style.visuals.strong_text_color(), style.visuals.text_color());
        let mut shapes = Vec::new();
        let (mut cursor, mut width) = (Pos2::ZERO, 0.0_f32);
        for (title, entries) in self.groups.iter().cloned() {
            let title = view.painter.layout_no_wrap(title, FontId::proportional(12.0), strong);
            width = width.max(title.size().x);
            let title_width = title.size().x;
            shapes.push(Shape::galley(cursor, title, strong));
            cursor.x += title_width + 10.0;
            for (color, label) in entries {
                let label = view.painter.layout_no_wrap(label, FontId::proportional(11.5), plain);
                let entry_width = SWATCH + 5.0 + label.size().x;
                if cursor.x + entry_width > WRAP_WIDTH {
                    cursor = pos2(0.0, cursor.y + ROW_HEIGHT);
                }
                let swatch = Rect::from_center_size(
                    cursor + vec2(SWATCH, label.size().y) / 2.0,
                    Vec2::splat(SWATCH),
                );
                shapes.push(Shape::rect_filled(swatch, 2.0, to_color32(color.alpha(1.0))));
                shapes.push(Shape::galley(cursor + vec2(SWATCH + 5.0, 0.0), label, plain));
                width = width.max(cursor.x + entry_width);
                cursor.x += entry_width + 11.0;
            }
            cursor = pos2(0.0, cursor.y + ROW_HEIGHT + 2.0);
        }
        (shapes, vec2(width, cursor.y - 5.0))
    }
}

fn corner(view: &View, size: Vec2) -> Pos2 {
    view.rect.left_bottom() + vec2(MARGIN + PADDING, -MARGIN - PADDING - size.y)
}
