//! The Flight tab while an encounter plays: its timeline, its squads, and where it jams.

use eframe::egui::{Color32, CursorIcon, Rect, RichText, ScrollArea, Ui, pos2, vec2};
use egui_plot::{AxisHints, VLine};
use voxwing_authoring::analysis::traffic::{Bottleneck, Obstruction, Standing, Verdict};
use voxwing_authoring::picture::Color;
use voxwing_authoring::play::{Census, Moment};

use super::plots::washed;
use crate::editor::collision::paint::ink;
use crate::editor::icons::Icon;
use crate::editor::plot;
use crate::editor::theme::Palette;
use crate::editor::widgets::{list_row, paint_icon, paint_note, paint_text, pane, short_number};

/// The timeline shows at least this many seconds, so that it does not race at the start.
const LEAST_SECONDS: f64 = 20.0;
const GAP: f32 = 14.0;

pub(super) enum Request {
    Scrub(f64),
    /// To look at the first flier of the squad of this index.
    Squad(usize),
    Visit(Bottleneck),
}

/// Fills the rest of `ui`.
pub(super) fn show(ui: &mut Ui, moment: &Moment) -> Option<Request> {
    let (left, rest) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.26);
    let (middle, right) = rest.split_left_right_at_fraction(0.42);
    let inset = |rect: Rect| rect.with_min_x(rect.left() + GAP);
    let scrub = timeline(&mut pane(ui, "timeline", left), moment).map(Request::Scrub);
    let squad = squads(&mut pane(ui, "squads", inset(middle)), moment);
    scrub.or(squad).or(bottlenecks(&mut pane(ui, "jams", inset(right)), &moment.jams.bottlenecks))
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
    let shown = plot::titled(ui, "Time", &figure, palette.text_strong)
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
            let verdict = moment.jams.verdicts.iter().find(|it| it.name == squad.name);
            let outcome = verdict.and_then(|it| outcome(it, palette));
            let state = outcome.as_ref().map_or(&squad.state, |(words, ..)| words);
            let mut row = list_row(ui, &format!("{}: {state}", squad.name), chosen == Some(index));
            let dot = row.rect.left_center() + vec2(9.0, 0.0);
            ui.painter().circle_filled(dot, 4.0, ink(ui, squad.color));
            let mut end = paint_note(ui, row.rect, state);
            if let Some(&(_, icon, color)) = outcome.as_ref() {
                paint_icon(ui, pos2(end - 11.0, dot.y), icon, color);
                end -= 20.0;
            }
            let name = row.rect.with_min_x(row.rect.left() + 20.0).with_max_x(end - 6.0);
            paint_text(ui, name, &squad.name, palette.text);
            if let Some(verdict) = verdict {
                row = row.on_hover_text(
                    [vec![verdict.summary()], verdict.details()].concat().join("\n"),
                );
            }
            if row.clicked() {
                request = Some(Request::Squad(index));
            }
        }
    });
    request
}

/// Whether a squad has met its expectation, once that is known.
fn outcome(verdict: &Verdict, palette: &Palette) -> Option<(String, Icon, Color32)> {
    let allowed = short_number(verdict.deadline?, 1);
    match (verdict.standing, verdict.last_arrival()) {
        (Standing::Late, _) => {
            let words = format!("{} not there in {allowed} s", verdict.late.len());
            Some((words, Icon::Error, palette.error))
        }
        (Standing::Arrived, Some(last)) => {
            Some((format!("all there in {last:.1} of {allowed} s"), Icon::Check, palette.good))
        }
        _ => None,
    }
}

fn bottlenecks(ui: &mut Ui, all: &[Bottleneck]) -> Option<Request> {
    let (palette, mut request) = (Palette::of(ui.ctx()), None);
    list(ui, "Bottlenecks", |ui| {
        if all.is_empty() {
            ui.add_space(3.0);
            ui.weak("None so far");
        }
        for it in all {
            let subject = it.subject();
            let subject = subject.strip_prefix("the ").unwrap_or(&subject);
            let has_flow = it.flow > 0.0 && it.obstruction != Obstruction::Crowding;
            let flow = has_flow.then(|| format!("{:.1} a second  ·  ", it.flow));
            let figures = format!("{}{:.0} s lost", flow.unwrap_or_default(), it.waited);
            let row = list_row(ui, subject, false);
            let end = paint_note(ui, row.rect, &figures);
            let words = row.rect.with_min_x(row.rect.left() + 4.0).with_max_x(end - 8.0);
            paint_text(ui, words, subject, palette.text);
            if row.on_hover_text(format!("{}\n{}", it.summary(), it.advice())).clicked() {
                request = Some(Request::Visit(it.clone()));
            }
        }
    });
    request
}

fn list(ui: &mut Ui, title: &str, rows: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.label(RichText::new(title).small().weak());
    ScrollArea::vertical().auto_shrink(false).show(ui, rows);
}
