//! Four small plots of the tree's health, one point for each frame in which something moved.

use eframe::egui::{Align2, FontId, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use voxwing_authoring::lab::tree::{Health, Sample};
use voxwing_authoring::overlay::Color;

use crate::editor::collision::paint::{SMALL, ink, well};
use crate::editor::theme::Palette;
use crate::editor::widgets::short_number;

pub const GAP: f32 = 6.0;

struct Plot {
    title: &'static str,
    help: &'static str,
    color: Color,
    value: fn(&Sample) -> f64,
    /// Counts of events are bars from zero; measures are lines.
    is_count: bool,
}

const PLOTS: [Plot; 4] = [
    Plot {
        title: "Height",
        help: "The steps from the root to the deepest leaf",
        color: Color::SKY,
        value: |sample| sample.height.into(),
        is_count: false,
    },
    Plot {
        title: "Area cost",
        help: "The surface area of all branches over that of the root: about how many a ray opens",
        color: Color::GREEN,
        value: |sample| sample.cost,
        is_count: false,
    },
    Plot {
        title: "Reinsertions",
        help: "Objects that left their fattened box in each frame",
        color: Color::ORANGE,
        value: |sample| sample.reinsertions as f64,
        is_count: true,
    },
    Plot {
        title: "Rotations",
        help: "Swaps of nodes in each frame, made to lower the cost or the height",
        color: Color::PURPLE,
        value: |sample| sample.rotations as f64,
        is_count: true,
    },
];

/// The plots' share of a tab.
pub fn width(tab: Rect) -> f32 {
    (tab.width() * 0.3).min(380.0)
}

pub fn show(ui: &Ui, rect: Rect, health: &Health) {
    let size = (rect.size() - vec2(GAP, GAP)) / 2.0;
    for (index, plot) in PLOTS.iter().enumerate() {
        let place = vec2((index % 2) as f32, (index / 2) as f32) * (size + vec2(GAP, GAP));
        let values: Vec<f64> = health.samples().iter().map(plot.value).collect();
        plot.show(ui, Rect::from_min_size(rect.min + place, size), &values);
    }
}

impl Plot {
    fn show(&self, ui: &Ui, rect: Rect, values: &[f64]) {
        let (painter, palette, color) =
            (well(ui, rect), Palette::of(ui.ctx()), ink(ui, self.color));
        let Some(&latest) = values.last() else {
            return;
        };
        let inner = rect.shrink2(vec2(8.0, 5.0));
        painter.text(
            inner.left_top() + vec2(0.0, 2.0),
            Align2::LEFT_TOP,
            self.title,
            SMALL,
            palette.text_weak,
        );
        let figure = FontId::proportional(15.0);
        painter.text(inner.right_top(), Align2::RIGHT_TOP, short_number(latest, 1), figure, color);

        let least = values.iter().copied().fold(latest, f64::min);
        let most = values.iter().copied().fold(latest, f64::max);
        let range = if self.is_count { (0.0, most.max(4.0)) } else { (least - 1.0, most + 0.5) };
        let chart = inner.with_min_y(inner.top() + 20.0);
        let step = chart.width() / (Health::FRAMES - 1) as f32;
        let points = values.iter().rev().enumerate().map(|(age, value)| {
            let share = ((value - range.0) / (range.1 - range.0)) as f32;
            pos2(chart.right() - age as f32 * step, chart.bottom() - share * chart.height())
        });
        let points: Vec<_> = points.collect();
        painter.hline(chart.x_range(), chart.bottom(), palette.hairline());
        let fill = if self.is_count { color } else { color.gamma_multiply(0.16) };
        let mut bars = eframe::egui::Mesh::default();
        for point in &points {
            let foot = pos2(point.x - step, chart.bottom());
            bars.add_colored_rect(Rect::from_two_pos(*point, foot), fill);
        }
        painter.add(bars);
        if !self.is_count {
            painter.circle_filled(points[0], 2.0, color);
            painter.add(Shape::line(points, Stroke::new(1.3, color)));
        }
        let [least, most] = [least, most].map(|value| short_number(value, 1));
        ui.interact(rect, ui.scope_id().with(self.title), Sense::hover())
            .on_hover_text(format!("{}. From {least} to {most} in this plot.", self.help));
    }
}
