//! The Flight tab while an encounter plays: its timeline, its squads, and where it jams.

use eframe::egui::{CursorIcon, Rect, ScrollArea, Ui, vec2};
use egui_plot::{AxisHints, VLine};
use voxwing_authoring::picture::Color;
use voxwing_authoring::play::{Census, Moment};

use super::plots::washed;
use crate::editor::collision::paint::ink;
use crate::editor::plot;
use crate::editor::theme::Palette;
use crate::editor::widgets::{list_row, paint_note, paint_text, pane};

/// The timeline shows at least this many seconds, so that it does not race at the start.
const LEAST_SECONDS: f64 = 20.0;
const GAP: f32 = 14.0;

pub(super) enum Request {
    Scrub(f64),
    /// To look at the first flier of the squad of this index.
    Squad(usize),
}

/// Fills the rest of `ui`.
pub(super) fn show(ui: &mut Ui, moment: &Moment) -> Option<Request> {
    let (left, rest) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.3);
    let (middle, _right) = rest.split_left_right_at_fraction(0.46);
    let inset = |rect: Rect| rect.with_min_x(rect.left() + GAP);
    let scrub = timeline(&mut pane(ui, "timeline", left), moment).map(Request::Scrub);
    scrub.or(squads(&mut pane(ui, "squads", inset(middle)), moment))
}

/// How many fly and how many are held up, over time. Returns the second that was dragged to.
fn timeline(ui: &mut Ui, moment: &Moment) -> Option<f64> {
    let (palette, [first, last]) = (Palette::of(ui.ctx()), moment.span);
    let next = moment.censuses.partition_point(|census| census.time <= moment.time);
    let now = moment.censuses.get(next.saturating_sub(1)).copied().unwrap_or_default();
    let figure = format!("{:.2} s  ·  {} fly, {} held up", moment.time, now.flying, now.held_up);
    let line = |count: fn(&Census) -> usize, color| {
        washed(moment.censuses.iter().map(|it| [it.time, count(it) as f64]).collect(), color)
    };
    let lines = [line(|it| it.flying, ink(ui, Color::GREEN)), line(|it| it.held_up, palette.error)];
    let shown = plot::titled(ui, "Timeline", &figure, palette.text_strong)
        .custom_x_axes(vec![plot::numbered(ui, AxisHints::new_x(), " s")])
        .x_grid_spacer(plot::round_steps(3.0))
        .show_axes([true, false])
        .show_grid([true, false])
        .show(ui, |plot| {
            plot.set_plot_bounds_x(first..=last.max(first + LEAST_SECONDS));
            plot.set_plot_bounds_y(0.0..=1.08 * moment.fliers.len() as f64);
            lines.into_iter().for_each(|line| plot.line(line));
            plot.vline(VLine::new("", moment.time).color(palette.text_strong));
        });
    let held = shown.response.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos();
    held.map(|at| shown.transform.value_from_position(at).x.clamp(first, last))
}

fn squads(ui: &mut Ui, moment: &Moment) -> Option<Request> {
    let (palette, mut request) = (Palette::of(ui.ctx()), None);
    let chosen = moment.focus.as_ref().and_then(|focus| Some(focus.flier.member?.0));
    list(ui, "Squads", |ui| {
        for (index, squad) in moment.squads.iter().enumerate() {
            let row =
                list_row(ui, &format!("{}: {}", squad.name, squad.state), chosen == Some(index));
            ui.painter().circle_filled(
                row.rect.left_center() + vec2(9.0, 0.0),
                4.0,
                ink(ui, squad.color),
            );
            let end = paint_note(ui, row.rect, &squad.state);
            let name = row.rect.with_min_x(row.rect.left() + 20.0).with_max_x(end - 6.0);
            paint_text(ui, name, &squad.name, palette.text);
            if row.clicked() {
                request = Some(Request::Squad(index));
            }
        }
    });
    request
}

fn list(ui: &mut Ui, title: &str, rows: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.label(eframe::egui::RichText::new(title).small().weak());
    ScrollArea::vertical().auto_shrink(false).show(ui, rows);
}
