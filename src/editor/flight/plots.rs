//! The scrubber, and under it speed and clearance on the same axis of time.

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Mesh, Pos2, Rangef, Rect, Sense, Shape, Slider, Stroke,
    Ui, pos2, remap_clamp, vec2,
};
use voxwing_authoring::document::Document;
use voxwing_authoring::flight::{Clearances, pictures};
use voxwing_authoring::overlay::Color;

use super::flights::Flown;
use crate::editor::collision::paint::{SMALL, ink, pane, well};
use crate::editor::theme::Palette;
use crate::editor::widgets::{paint_text, short_number};

/// The column of names and figures, left of the plots.
const FIGURES_WIDTH: f32 = 92.0;
const SCRUBBER_HEIGHT: f32 = 20.0;
const AXIS_HEIGHT: f32 = 12.0;
const GAP: f32 = 3.0;
/// Lets the scrubber's knob stand over the plots' cursor.
const INSET: f32 = 8.0;

struct Axis {
    x: Rangef,
    duration: f64,
}

impl Axis {
    fn x_of(&self, time: f64) -> f32 {
        self.x.min + self.x.span() * (time / self.duration) as f32
    }
}

/// One plot's place, and the value at its top.
struct Chart<'a> {
    ui: &'a Ui,
    axis: &'a Axis,
    rect: Rect,
    top: f64,
}

/// Returns the moment that the designer has dragged to.
pub(super) fn show(
    ui: &mut Ui,
    rect: Rect,
    flown: &Flown,
    time: f64,
    document: &Document,
) -> Option<f64> {
    let flight = &flown.trajectory;
    let field = rect.with_min_x(rect.left() + FIGURES_WIDTH);
    let axis = Axis { x: field.x_range().shrink(INSET), duration: flight.duration().max(1e-9) };
    let (strip, plots) = field.split_top_bottom_at_y(field.top() + SCRUBBER_HEIGHT);
    let plots = plots.with_max_y(plots.bottom() - AXIS_HEIGHT);

    let mut scrubber = pane(ui, "scrubber", strip);
    scrubber.spacing_mut().slider_width = strip.width();
    let mut moment = time;
    let slider = Slider::new(&mut moment, 0.0..=axis.duration).show_value(false).smart_aim(false);
    let slid = scrubber.name_inputs("Flight time", |ui| ui.add(slider.trailing_fill(true)));
    let area = ui.interact(plots, ui.scope_id().with("plots"), Sense::CLICK | Sense::DRAG);
    let held = area.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos();
    let held = held.map(|at| f64::from(remap_clamp(at.x, axis.x, 0.0..=1.0)) * axis.duration);

    let palette = Palette::of(ui.ctx());
    let clock = format!("{time:.1} / {:.1} s", flight.duration());
    paint_text(ui, strip.with_min_x(rect.left()).with_max_x(field.left()), &clock, palette.text);
    let (upper, lower) = plots.split_top_bottom_at_fraction(0.5);
    let [upper, lower] = [upper, lower].map(|half| half.with_min_y(half.top() + GAP));
    speed(Chart { ui, axis: &axis, rect: upper, top: 1.1 * flight.limits().speed }, flown, time);
    clearance(Chart { ui, axis: &axis, rect: lower, top: 1.0 }, flown, time, document);
    ticks(ui, &axis, plots, flown);
    let cursor = plots.with_min_y(plots.top() + GAP).y_range();
    ui.painter().vline(axis.x_of(time), cursor, Stroke::new(1.0, palette.text_strong));
    held.or(slid.changed().then_some(moment))
}

fn speed(chart: Chart, flown: &Flown, time: f64) {
    let (flight, limit) = (&flown.trajectory, flown.trajectory.limits().speed);
    let color = |speed: f64| pictures::speed_color(speed / limit);
    let agents = flight.every(chart.axis.duration / f64::from(chart.rect.width().max(2.0) / 2.0));
    well(chart.ui, chart.rect);
    chart.level(limit, Palette::of(chart.ui.ctx()).text_weak);
    chart.area(agents.map(|agent| [agent.time, agent.speed]), color);
    let now = flight.at(time).speed;
    chart.dot([time, now], color(now));
    chart.figures("Speed", &format!("{now:.1} m/s"));
}

fn clearance(mut chart: Chart, flown: &Flown, time: f64, document: &Document) {
    let (ui, palette) = (chart.ui, Palette::of(chart.ui.ctx()));
    let painter = well(ui, chart.rect);
    let Some((pinch, series)) = flown.clearance(document) else {
        let text = "There are no objects to measure from";
        painter.text(chart.rect.center(), Align2::CENTER_CENTER, text, SMALL, palette.text_weak);
        return chart.figures("Clearance", "");
    };
    // The tight places matter, so open air runs off the top.
    let (least, most) = (pinch.touch.distance, series.iter().map(|it| it[1]).fold(0.0, f64::max));
    chart.top = 1.1 * most.min((8.0 * least).max(3.0)).max(flown.radius).max(1e-3);
    chart.area(series.iter().copied(), |_| Color::SKY);
    chart.level(flown.radius, palette.error);
    let tightest = chart.point([pinch.time, least]);
    painter.circle_stroke(tightest, 4.0, Stroke::new(1.5, palette.warning));
    let now = Clearances::of(document).at(flown.trajectory.at(time).position);
    let now = now.map_or(least, |touch| touch.distance);
    chart.dot([time, now], Color::SKY);
    chart.figures("Clearance", &format!("{now:.2} m"));
}

/// Round times under the plots, and a numbered line at each waypoint.
fn ticks(ui: &Ui, axis: &Axis, plots: Rect, flown: &Flown) {
    let (painter, palette) = (ui.painter(), Palette::of(ui.ctx()));
    let least = axis.duration * 60.0 / f64::from(axis.x.span().max(60.0));
    let decade = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|it| it * decade >= least).unwrap_or(10.0) * decade;
    for time in (0..=(flown.trajectory.duration() / step) as u32).map(|it| f64::from(it) * step) {
        let (at, text) = (pos2(axis.x_of(time), plots.bottom() + 2.0), short_number(time, 3));
        painter.text(at, Align2::CENTER_TOP, format!("{text} s"), SMALL, palette.text_weak);
    }
    let is_loop = flown.trajectory.is_loop();
    let passed = flown.arrivals.split_last().map_or(&[][..], |(_, passed)| passed);
    for (index, &time) in passed.iter().enumerate() {
        let (x, color) = (axis.x_of(time), palette.text_weak);
        let line = [pos2(x, plots.top() + GAP), pos2(x, plots.bottom())];
        painter.extend(Shape::dashed_line(&line, Stroke::new(1.0, color), 2.0, 3.0));
        let is_goal = is_loop && index + 1 == passed.len();
        let name = if is_goal { "goal".to_owned() } else { (index + 1).to_string() };
        painter.text(
            pos2(x + 4.0, plots.center().y),
            Align2::LEFT_BOTTOM,
            name,
            SMALL,
            palette.text,
        );
    }
}

impl Chart<'_> {
    fn point(&self, [time, value]: [f64; 2]) -> Pos2 {
        let share = (value / self.top).min(1.0) as f32;
        pos2(self.axis.x_of(time), self.rect.bottom() - 1.0 - share * (self.rect.height() - 3.0))
    }

    /// A line, with a wash of its colour below.
    fn area(&self, series: impl Iterator<Item = [f64; 2]>, color: impl Fn(f64) -> Color) {
        let knots: Vec<_> = series.map(|it| (self.point(it), ink(self.ui, color(it[1])))).collect();
        let mut wash = Mesh::default();
        for (index, &(point, color)) in (0..).zip(&knots) {
            wash.colored_vertex(point, color.gamma_multiply(0.3));
            wash.colored_vertex(pos2(point.x, self.rect.bottom()), color.gamma_multiply(0.04));
            if index > 0 {
                wash.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
                wash.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
            }
        }
        self.ui.painter().add(wash);
        for &[(from, color), (to, _)] in knots.array_windows() {
            self.ui.painter().line_segment([from, to], Stroke::new(1.6, color));
        }
    }

    fn level(&self, value: f64, color: Color32) {
        let line = [0.0, self.axis.duration].map(|time| self.point([time, value]));
        self.ui.painter().extend(Shape::dashed_line(&line, Stroke::new(1.0, color), 4.0, 4.0));
    }

    fn dot(&self, at: [f64; 2], color: Color) {
        self.ui.painter().circle_filled(self.point(at), 3.5, ink(self.ui, color));
    }

    fn figures(&self, name: &str, figure: &str) {
        let palette = Palette::of(self.ui.ctx());
        let column = self.rect.translate(vec2(-FIGURES_WIDTH, 0.0));
        let painter = self.ui.painter_at(column);
        let rows = [
            (name, SMALL, palette.text_weak),
            (figure, FontId::proportional(16.0), palette.text_strong),
        ];
        let mut corner = column.left_top() + vec2(0.0, 2.0);
        for (text, font, color) in rows {
            corner = painter.text(corner, Align2::LEFT_TOP, text, font, color).left_bottom();
        }
    }
}
