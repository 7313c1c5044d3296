//! The words that go with routes, in the viewport and in the Routes tab.

use std::time::Duration;

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{Align2, Color32, FontId, Rect, Stroke, StrokeKind, Vec2, vec2};
use voxwing_authoring::analysis::routes::Verdict;
use voxwing_authoring::document::Document;

use super::routes::{Routes, Status};
use crate::editor::theme::{DARK, Palette};
use crate::editor::viewport::{View, to_color32};
use crate::editor::widgets::short_number;

/// With more routes than this, only those that are selected or wrong are labelled.
const CROWD: usize = 8;
const PADDING: Vec2 = vec2(7.0, 3.0);

/// "38 µs", "4.2 ms", "1.3 s".
pub(super) fn duration_text(duration: Duration) -> String {
    let (amount, unit) = match duration.as_secs_f64() {
        seconds @ ..0.000_999_5 => (seconds * 1e6, "µs"),
        seconds @ ..0.999_5 => (seconds * 1e3, "ms"),
        seconds => (seconds, "s"),
    };
    format!("{} {unit}", short_number(amount, usize::from(amount < 10.0)))
}

pub(super) fn length_text(metres: f64) -> String {
    format!("{} m", short_number(metres, 2))
}

/// The outcome in a few words: the length and the query's time, or why there is no path.
fn summary(status: &Status) -> String {
    let Some(answer) = status.answer else {
        return String::new();
    };
    match (status.verdict, &answer.outcome) {
        (None, _) => "out of date".to_owned(),
        (Some(Verdict::StaysShut), _) => "unreachable, as expected".to_owned(),
        (Some(Verdict::ShouldBeShut), _) => "should be unreachable".to_owned(),
        (Some(Verdict::TooLong), Ok(flight)) => {
            format!("{}, too long", length_text(flight.length()))
        }
        (_, Ok(flight)) if status.exit.is_some() => {
            format!("{}, leaves the interior", length_text(flight.length()))
        }
        (_, Ok(flight)) => {
            format!("{} · {}", length_text(flight.length()), duration_text(answer.duration))
        }
        (_, Err(failure)) => failure.summary().to_owned(),
    }
}

pub(super) fn paint_routes(
    view: &View,
    document: &Document,
    routes: &Routes,
    occupied: impl Iterator<Item = Rect>,
) {
    let is_crowded = document.routes().len() > CROWD;
    let labelled = routes.of(document).filter(|it| !is_crowded || it.is_selected || it.is_wrong());
    let labelled: Vec<_> = labelled.take(3 * CROWD).collect();
    let ends = labelled.iter().flat_map(|status| status.route.points());
    let handle = |center| Rect::from_center_size(center, Vec2::splat(20.0));
    let mut taken: Vec<_> =
        ends.filter_map(|end| view.to_screen(end)).map(handle).chain(occupied).collect();
    for status in labelled {
        let format = |color| TextFormat::simple(FontId::proportional(12.0), color);
        let mut job = LayoutJob::single_section(status.route.name.clone(), format(DARK.text));
        let summary = summary(&status);
        let gap = if summary.is_empty() { 0.0 } else { 8.0 };
        job.append(&summary, gap, format(to_color32(status.color())));
        let galley = view.painter.layout_job(job);
        let size = galley.size() + 2.0 * PADDING;
        let places = places(view, &status, size);
        let mut places = places.filter(|rect| view.rect.contains_rect(*rect));
        if let Some(rect) = places.find(|rect| !taken.iter().any(|other| other.intersects(*rect))) {
            // Dark in either theme, because the routes' colours are light.
            view.painter.rect_filled(rect, 5.0, DARK.chrome.gamma_multiply(0.88));
            view.painter.galley(rect.min + PADDING, galley, Color32::WHITE);
            taken.push(rect);
        }
    }
}

/// Where a label may go, best first: beside an end and away from the line, so that it hides little.
fn places(view: &View, status: &Status, size: Vec2) -> impl Iterator<Item = Rect> {
    let at = move |share: f64| {
        view.to_screen(match status.flight() {
            Some(flight) => flight.position_at(share * flight.length()),
            None => status.route.from.lerp(status.route.to, share),
        })
    };
    let spots = [(0.0, 0.15), (1.0, 0.85), (0.5, 0.5), (0.25, 0.25), (0.75, 0.75)];
    spots.into_iter().filter_map(move |(share, next)| at(share).zip(at(next))).flat_map(
        move |(spot, next)| {
            let sides = [(Align2::CENTER_TOP, 16.0), (Align2::CENTER_BOTTOM, -16.0)];
            // Above a selected end is its height handle.
            let is_above_first = next.y > spot.y + 16.0 && !status.is_selected;
            let order = if is_above_first { [sides[1], sides[0]] } else { sides };
            order.map(|(align, gap)| align.anchor_size(spot + vec2(0.0, gap), size))
        },
    )
}

/// A warning at the foot of the viewport.
pub(super) fn paint_banner(view: &View, text: &str) {
    let palette = Palette::of(&view.response.ctx);
    let font = FontId::proportional(12.0);
    let galley = view.painter.layout_no_wrap(text.to_owned(), font, palette.warning);
    let corner = view.rect.center_bottom() - vec2(0.0, 10.0);
    let rect = Align2::CENTER_BOTTOM.anchor_size(corner, galley.size() + 2.0 * PADDING);
    let border = Stroke::new(1.0, palette.warning.gamma_multiply(0.5));
    view.painter.rect(rect, 5.0, palette.panel, border, StrokeKind::Inside);
    view.painter.galley(rect.min + PADDING, galley, palette.warning);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_takes_the_unit_that_suits_it() {
        let texts = [38, 1000, 4240, 999_900, 61_000_000].map(Duration::from_micros);
        assert_eq!(texts.map(duration_text), ["38 µs", "1 ms", "4.2 ms", "1 s", "61 s"]);
    }
}
