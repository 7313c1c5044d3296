//! Four small plots of the tree's health, one point for each frame in which something moved.

use eframe::egui::{Rect, Ui, vec2};
use egui_plot::{Bar, BarChart, Line};
use voxwing_authoring::lab::tree::{Health, Sample};
use voxwing_authoring::picture::Color;

use crate::editor::collision::paint::ink;
use crate::editor::plot;
use crate::editor::widgets::{pane, short_number};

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

pub fn show(ui: &mut Ui, rect: Rect, health: &Health) {
    let size = (rect.size() - vec2(GAP, GAP)) / 2.0;
    for (index, plot) in PLOTS.iter().enumerate() {
        let place = vec2((index % 2) as f32, (index / 2) as f32) * (size + vec2(GAP, GAP));
        let values: Vec<f64> = health.samples().iter().map(plot.value).collect();
        plot.show(&mut pane(ui, plot.title, Rect::from_min_size(rect.min + place, size)), &values);
    }
}

impl Plot {
    fn show(&self, ui: &mut Ui, values: &[f64]) {
        let Some(&latest) = values.last() else { return };
        let least = values.iter().copied().fold(latest, f64::min);
        let most = values.iter().copied().fold(latest, f64::max);
        let range = if self.is_count { 0.0..=most.max(4.0) } else { least - 1.0..=most + 0.5 };
        // The newest frame is at 0, and the older ones run off to the left.
        let points = (0..).zip(values.iter().rev()).map(|(age, &value)| [-f64::from(age), value]);
        let color = ink(ui, self.color);
        let shown =
            plot::titled(ui, self.title, &short_number(latest, 1), color).show(ui, |plot| {
                plot.set_plot_bounds_x(-(Health::FRAMES as f64)..=1.0);
                plot.set_plot_bounds_y(range.clone());
                if self.is_count {
                    let bars = points.map(|[frame, count]| Bar::new(frame, count)).collect();
                    plot.bar_chart(BarChart::new("", bars).width(1.0).color(color));
                } else {
                    let line = Line::new("", points.collect::<Vec<_>>()).color(color).width(1.3);
                    plot.line(line.allow_band(false).fill(*range.start() as f32).fill_alpha(0.16));
                }
            });
        let [least, most] = [least, most].map(|value| short_number(value, 1));
        shown
            .response
            .on_hover_text(format!("{}. From {least} to {most} in this plot.", self.help));
    }
}
