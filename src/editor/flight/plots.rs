//! Speed and clearance over the time of a flight. A drag in either plot sets the clock.

use std::sync::Arc;

use eframe::egui::{Align2, Color32, CursorIcon, RichText, Ui};
use egui_plot::{AxisHints, HLine, Line, LineStyle, PlotPoint, PlotUi, Points, Text, VLine};
use voxwing_authoring::document::Document;
use voxwing_authoring::flight::{Clearances, pictures};
use voxwing_authoring::picture::Color;

use super::flights::{Clearance, Preview};
use crate::editor::collision::paint::ink;
use crate::editor::plot;
use crate::editor::theme::Palette;
use crate::editor::widgets::pane;

const SPEED_SAMPLES: f64 = 240.0;
/// In points. In a taller place the plots stand one above the other, on the same axis of time.
const STACKED_FROM: f32 = 170.0;
const GAP: f32 = 6.0;

/// Fills the rest of `ui`. Returns the moment that the designer has dragged to.
pub(super) fn show(
    ui: &mut Ui,
    flight: &Preview,
    measured: Option<&Clearance>,
    time: f64,
    document: &Document,
) -> Option<f64> {
    let rect = ui.available_rect_before_wrap();
    let (first, second) = match rect.height() >= STACKED_FROM {
        true => rect.split_top_bottom_at_fraction(0.5),
        false => {
            let (left, right) = rect.split_left_right_at_fraction(0.5);
            (left.with_max_x(left.right() - GAP), right.with_min_x(right.left() + GAP))
        }
    };
    let chart = Chart { flight, time, palette: Palette::of(ui.ctx()) };
    let in_speed = chart.speed(&mut pane(ui, "speed", first));
    in_speed.or(chart.clearance(&mut pane(ui, "clearance", second), measured, document))
}

struct Chart<'a> {
    flight: &'a Preview,
    time: f64,
    palette: &'a Palette,
}

impl Chart<'_> {
    fn speed(&self, ui: &mut Ui) -> Option<f64> {
        let trajectory = &self.flight.trajectory;
        let (limit, now) = (trajectory.speed_limit(), trajectory.at(self.time).speed);
        let samples = trajectory.every(trajectory.duration() / SPEED_SAMPLES);
        let series: Vec<_> = samples.map(|agent| [agent.time, agent.speed]).collect();
        // The colours of the curve in the viewport, in as many steps as the eye tells apart.
        let ramp: [_; 33] =
            std::array::from_fn(|step| ink(ui, pictures::speed_color(step as f64 / 32.0)));
        let color = move |speed: f64| ramp[((speed / limit * 32.0).round() as usize).min(32)];
        let figure = format!("{now:.1} m/s at {:.1} s", self.time);
        self.show(ui, ("Speed", &figure), 1.15 * limit, |plot| {
            plot.hline(level(limit, self.palette.text_weak));
            let gradient = Arc::new(move |point: PlotPoint| color(point.y));
            plot.line(washed(series, color(limit)).gradient_color(gradient, false));
            plot.points(dot([self.time, now], color(now)));
        })
    }

    fn clearance(
        &self,
        ui: &mut Ui,
        measured: Option<&Clearance>,
        document: &Document,
    ) -> Option<f64> {
        let Some((pinch, series)) = measured.and_then(|it| Some((it.pinch?, &it.series))) else {
            let why =
                if measured.is_some() { "no objects to measure from" } else { "measuring…" };
            return self.show(ui, ("Clearance", why), 1.0, |_| {});
        };
        // The tight places matter, so open air lies along the top.
        let (least, most) =
            (pinch.touch.distance, series.iter().map(|it| it[1]).fold(0.0, f64::max));
        let top = 1.1 * most.min((8.0 * least).max(3.0)).max(self.flight.radius).max(1e-3);
        let now = Clearances::of(document).at(self.flight.trajectory.at(self.time).position);
        let (now, color) = (now.map_or(least, |touch| touch.distance), ink(ui, Color::SKY));
        self.show(ui, ("Clearance", &format!("{now:.2} m")), top, |plot| {
            plot.line(washed(
                series.iter().map(|&[time, it]| [time, it.min(top)]).collect(),
                color,
            ));
            plot.hline(level(self.flight.radius, self.palette.error));
            plot.points(dot([pinch.time, least], self.palette.warning).filled(false).radius(4.5));
            plot.points(dot([self.time, now.min(top)], color));
        })
    }

    /// What both plots have: their axes up to `top`, the waypoints and the cursor.
    fn show(
        &self,
        ui: &mut Ui,
        (name, figure): (&str, &str),
        top: f64,
        contents: impl FnOnce(&mut PlotUi),
    ) -> Option<f64> {
        let duration = self.flight.trajectory.duration().max(1e-9);
        let plot = plot::titled(ui, name, figure, self.palette.text_strong)
            .custom_x_axes(vec![plot::numbered(ui, AxisHints::new_x(), " s")])
            .custom_y_axes(vec![plot::numbered(ui, AxisHints::new_y(), "").min_thickness(24.0)])
            .x_grid_spacer(plot::round_steps(3.0))
            .y_grid_spacer(plot::round_steps(1.0))
            .show_axes(true)
            .show_grid(true);
        let shown = plot.show(ui, |plot| {
            plot.set_plot_bounds_x(0.0..=duration);
            plot.set_plot_bounds_y(0.0..=top);
            contents(plot);
            self.waypoints(plot, top);
            plot.vline(VLine::new("", self.time).color(self.palette.text_strong));
        });
        let held =
            shown.response.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos();
        held.map(|at| shown.transform.value_from_position(at).x.clamp(0.0, duration))
    }

    /// A numbered line at each.
    fn waypoints(&self, plot: &mut PlotUi, top: f64) {
        let passed =
            self.flight.trajectory.arrivals().split_last().map_or(&[][..], |(_, passed)| passed);
        for (number, &time) in (1..).zip(passed) {
            let is_goal = self.flight.trajectory.is_loop() && number == passed.len();
            let name = if is_goal { " goal".to_owned() } else { format!(" {number}") };
            let line = VLine::new("", time).style(LineStyle::dotted_dense());
            plot.vline(line.color(self.palette.text_weak));
            let text = Text::new("", PlotPoint::new(time, top / 2.0), RichText::new(name).small());
            plot.text(text.anchor(Align2::LEFT_CENTER).color(self.palette.text));
        }
    }
}

pub(super) fn washed<'a>(series: Vec<[f64; 2]>, color: Color32) -> Line<'a> {
    Line::new("", series).color(color).width(1.6).allow_band(false).fill(0.0).fill_alpha(0.15)
}

fn level(value: f64, color: Color32) -> HLine {
    HLine::new("", value).color(color).style(LineStyle::dashed_dense())
}

fn dot<'a>(at: [f64; 2], color: Color32) -> Points<'a> {
    Points::new("", at).color(color).radius(3.5)
}
