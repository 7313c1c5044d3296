//! The polygon test on a pair's outlines.

use eframe::egui::{Align2, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};
use glam::DVec2;
use voxwing_authoring::lab::pair::{COLORS, Flat, Projection};

use super::{GAP, OVERLAP};
use crate::editor::collision::paint::{SMALL, arrow, ink, length_text, well};
use crate::editor::theme::Palette;

/// Room round the outlines for the shadows, in points.
const MARGIN: f32 = 22.0;

pub fn show(ui: &mut Ui, flat: &Flat, projection: &mut Projection) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 4.0;
        ui.weak("2D ").on_hover_text(
            "The polygon test on the two outlines. Best looks square across the deciding axis",
        );
        for choice in Projection::ALL {
            ui.selectable_value(projection, choice, choice.name());
        }
    });
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Outlines"));
    let (painter, palette) = (well(ui, rect), Palette::of(ui.ctx()));
    let paper = Paper::fitting(flat, rect.with_max_y(rect.bottom() - 14.0).shrink(MARGIN));
    for (outline, color) in flat.outlines.iter().zip(COLORS) {
        let corners = outline.iter().rev().map(|corner| paper.place(*corner)).collect();
        let color = ink(ui, color);
        // A triangle that is seen edge-on.
        if let [from, to] = outline[..] {
            painter.line_segment([paper.place(from), paper.place(to)], Stroke::new(2.5, color));
            continue;
        }
        painter.add(Shape::convex_polygon(
            corners,
            color.gamma_multiply(0.2),
            Stroke::new(1.5, color),
        ));
    }
    let Some(axis) = flat.decisive.map(|index| &flat.axes[index]) else {
        return;
    };

    // The shadows lie on a line beside the outlines.
    let (start, aside) = flat.baseline(axis);
    let at = |along: f64, points: f64| {
        paper.place(start + axis.direction * along + aside * points / paper.scale)
    };
    for (side, shadow) in [axis.a, axis.b].into_iter().enumerate() {
        let (color, offset) = (ink(ui, COLORS[side]), 10.0 + 5.0 * side as f64);
        painter.line_segment(
            [at(shadow.min, offset), at(shadow.max, offset)],
            Stroke::new(4.0, color),
        );
    }
    let across = |along: f64| [at(along, 20.0), at(along, -f64::from(rect.size().length()))];
    let (summary, color) = match &flat.contact {
        Some(contact) => {
            for end in [axis.a.max, axis.b.min] {
                painter.line_segment(
                    across(end),
                    Stroke::new(1.0, palette.text_weak.gamma_multiply(0.4)),
                );
            }
            for point in &contact.points {
                let half = contact.normal * contact.depth * 0.5;
                arrow(
                    &painter,
                    paper.place(point - half),
                    paper.place(point + half),
                    1.6,
                    palette.text_strong,
                );
                painter.circle_filled(paper.place(*point), 2.5, ink(ui, OVERLAP));
            }
            match contact.depth > 0.0 {
                true => (format!("overlap by {}", length_text(contact.depth)), OVERLAP),
                false => ("touch".to_owned(), super::TOUCH),
            }
        }
        None => {
            painter.line_segment(
                across(axis.a.max.midpoint(axis.b.min)),
                Stroke::new(1.2, ink(ui, GAP)),
            );
            (format!("are {} apart", length_text(-axis.overlap())), GAP)
        }
    };
    let foot = rect.with_min_y(rect.bottom() - 20.0);
    painter.rect_filled(foot, 4.0, palette.sunken);
    let text = format!("Outlines {summary}");
    painter.text(foot.center(), Align2::CENTER_CENTER, text, SMALL, ink(ui, color));
}

/// From metres to the screen.
struct Paper {
    middle: Pos2,
    center: DVec2,
    /// Points to a metre.
    scale: f64,
}

impl Paper {
    fn fitting(flat: &Flat, rect: Rect) -> Self {
        let (min, max) = flat.window();
        let room = DVec2::new(rect.width().into(), rect.height().into()).max(DVec2::ONE);
        let scale = (room / (max - min).max(DVec2::splat(1e-6))).min_element();
        Self { middle: rect.center(), center: min.midpoint(max), scale }
    }

    fn place(&self, point: DVec2) -> Pos2 {
        let offset = ((point - self.center) * self.scale).as_vec2();
        self.middle + vec2(offset.x, -offset.y)
    }
}
