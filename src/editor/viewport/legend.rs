//! The key to what is drawn over the level, in the viewport's lower left corner.
//!
//! It is given a room that no control reaches into. Where it would outgrow that, it gives up its
//! captions, then the keys of its earliest groups, and then their titles.

use std::sync::Arc;

use eframe::egui::{
    Color32, FontId, Galley, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2,
};
use voxwing_authoring::picture::{Color, Key, Mark};

use crate::editor::theme::DARK;

const PADDING: f32 = 8.0;
const ROW_HEIGHT: f32 = 17.0;
const WIDEST: f32 = 350.0;
const SWATCH: f32 = 10.0;
const STROKE_LENGTH: f32 = 20.0;
/// The width of one colour of a scale, and of them all.
const STEP: f32 = 14.0;
const LONGEST_SCALE: f32 = 196.0;

pub fn to_color32(Color([red, green, blue, alpha]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

#[derive(Clone, Default)]
pub(super) struct Group {
    pub title: String,
    pub caption: String,
    pub keys: Vec<Key>,
    pub is_warning: bool,
}

/// A legend that has been laid out.
pub(super) struct Legend {
    pub rect: Rect,
    shapes: Vec<Shape>,
}

impl Legend {
    /// In the lower left corner of `room`. `None` if there is nothing to say, or no room to.
    pub fn fit(painter: &Painter, mut groups: Vec<Group>, room: Rect) -> Option<Self> {
        let width = (room.width() - 2.0 * PADDING).min(WIDEST);
        while !groups.is_empty() {
            let mut page = Page { painter, width, shapes: Vec::new(), cursor: Pos2::ZERO };
            groups.iter().for_each(|group| page.add(group));
            let mut shapes = page.shapes;
            let right = shapes.iter().map(|it| it.visual_bounding_rect().right());
            let size = vec2(right.fold(0.0, f32::max), page.cursor.y - 6.0);
            let size = size + Vec2::splat(2.0 * PADDING);
            let rect = Rect::from_min_size(room.left_bottom() - vec2(0.0, size.y), size);
            if room.expand(2.0).contains_rect(rect) {
                let corner = rect.min.to_vec2() + Vec2::splat(PADDING);
                shapes.iter_mut().for_each(|shape| shape.translate(corner));
                return Some(Self { rect, shapes });
            }
            if let Some(group) = groups.iter_mut().find(|group| !group.caption.is_empty()) {
                group.caption.clear();
            } else if let Some(group) = groups.iter_mut().find(|group| !group.keys.is_empty()) {
                group.keys.clear();
            } else {
                groups.remove(0);
            }
        }
        None
    }

    /// Only paints, so that clicks pass through to the level. It is dark in either theme, because
    /// the colours that it explains are light.
    pub fn paint(self, painter: &Painter) {
        painter.rect_filled(self.rect, 6.0, DARK.chrome.gamma_multiply(0.9));
        painter.extend(self.shapes);
    }
}

/// Groups flowing down from the origin.
struct Page<'a> {
    painter: &'a Painter,
    width: f32,
    shapes: Vec<Shape>,
    cursor: Pos2,
}

impl Page<'_> {
    fn add(&mut self, group: &Group) {
        let ink = if group.is_warning { DARK.warning } else { DARK.text_strong };
        let title = self.text(&group.title, 12.0, ink);
        let mut row_height = title.size().y;
        self.put(title, 10.0);
        if !group.caption.is_empty() {
            self.next_row(row_height);
            let caption = self.text(&group.caption, 11.5, DARK.text);
            row_height = caption.size().y;
            self.put(caption, self.width);
        }
        for key in &group.keys {
            let words = self.text(&key.words, 11.5, DARK.text);
            let mark = vec2(mark_width(&key.mark), SWATCH);
            if self.cursor.x + mark.x + 5.0 + words.size().x > self.width {
                self.next_row(std::mem::take(&mut row_height));
            }
            self.mark(&key.mark, Rect::from_min_size(self.cursor + vec2(0.0, 2.0), mark));
            self.cursor.x += mark.x + 5.0;
            self.put(words, 12.0);
        }
        self.next_row(row_height);
        self.cursor.y += 3.0;
    }

    fn text(&self, text: &str, size: f32, color: Color32) -> Arc<Galley> {
        self.painter.layout(text.to_owned(), FontId::proportional(size), color, self.width)
    }

    fn put(&mut self, galley: Arc<Galley>, gap: f32) {
        let width = galley.size().x;
        self.shapes.push(Shape::galley(self.cursor, galley, DARK.text));
        self.cursor.x += width + gap;
    }

    fn next_row(&mut self, height: f32) {
        self.cursor = pos2(0.0, self.cursor.y + (height + 3.0).max(ROW_HEIGHT));
    }

    fn mark(&mut self, mark: &Mark, rect: Rect) {
        let ink = |color: &Color| to_color32(color.alpha(1.0));
        let pen = |color| Stroke::new(2.0, ink(color));
        let ends = [rect.left_center(), rect.right_center()];
        let shaft = [ends[0], ends[1] - vec2(5.0, 0.0)];
        self.shapes.extend(match mark {
            Mark::Fill(color) => vec![Shape::rect_filled(rect, 2.0, ink(color))],
            Mark::Outline(color) => {
                vec![Shape::rect_stroke(rect, 1.0, (1.5, ink(color)), StrokeKind::Inside)]
            }
            Mark::Dot(color) => vec![Shape::circle_filled(rect.center(), 3.5, ink(color))],
            Mark::Line(color) => vec![Shape::line_segment(ends, pen(color))],
            Mark::Arrow(color) => vec![Shape::line_segment(shaft, pen(color))],
            Mark::Dashes(color) => Shape::dashed_line(&ends, pen(color), 4.0, 3.0),
            Mark::DashedArrow(color) => Shape::dashed_line(&shaft, pen(color), 4.0, 3.0),
            Mark::Scale(steps) => self.scale(steps, rect.expand2(vec2(0.0, 1.5))),
        });
        if let Mark::Arrow(color) | Mark::DashedArrow(color) = mark {
            let head = [vec2(0.0, 0.0), vec2(-7.0, 4.0), vec2(-7.0, -4.0)].map(|it| ends[1] + it);
            self.shapes.push(Shape::convex_polygon(head.into(), ink(color), Stroke::NONE));
        }
    }

    fn scale(&self, steps: &[(Color, u32)], rect: Rect) -> Vec<Shape> {
        let size = vec2(rect.width() / steps.len() as f32, rect.height());
        let every = (STEP / size.x).ceil() as usize;
        let (mut cells, mut numbers) = (Vec::new(), Vec::new());
        for (index, &(color, number)) in steps.iter().enumerate() {
            let cell = Rect::from_min_size(rect.min + vec2(size.x * index as f32, 0.0), size);
            cells.push(Shape::rect_filled(cell, 0.0, to_color32(color)));
            if index % every == 0 {
                let number = self.text(&number.to_string(), 10.5, Color32::BLACK);
                numbers.push(Shape::galley(cell.center() - number.size() / 2.0, number, DARK.text));
            }
        }
        [cells, numbers].concat()
    }
}

fn mark_width(mark: &Mark) -> f32 {
    match mark {
        Mark::Fill(_) | Mark::Outline(_) | Mark::Dot(_) => SWATCH,
        Mark::Scale(steps) => (STEP * steps.len() as f32).min(LONGEST_SCALE),
        _ => STROKE_LENGTH,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_legend_keeps_within_its_room_however_much_there_is_to_say() {
        let group = Group {
            title: "Nodes by layer, round the one under the pointer".to_owned(),
            caption: "A sentence that says how to read the picture. ".repeat(3),
            keys: vec![Key::from((Color::SKY, "a link to a coarser layer")); 6],
            is_warning: false,
        };
        let mut harness = egui_kittest::Harness::new_ui(|ui| {
            for (count, size) in [(1, [700.0, 400.0]), (9, [700.0, 200.0]), (9, [160.0, 90.0])] {
                let room = Rect::from_min_size(pos2(30.0, 50.0), size.into());
                let legend = Legend::fit(ui.painter(), vec![group.clone(); count], room).unwrap();
                let is_within = |it: &Shape| legend.rect.contains_rect(it.visual_bounding_rect());
                assert!(room.expand(2.0).contains_rect(legend.rect), "{:?}", legend.rect);
                assert!(legend.shapes.iter().all(is_within));
            }
        });
        harness.step();
    }
}
