//! The words that go with routes, in the viewport and in the Routes tab.

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{Align2, FontId, Rect, Vec2, vec2};
use voxwing_authoring::analysis::routes::Verdict;
use voxwing_authoring::document::Document;

use super::handles;
use super::routes::{Routes, Status};
use crate::editor::theme::DARK;
use crate::editor::viewport::{Plate, View, Viewport, to_color32};
pub(super) use crate::editor::widgets::duration_text;
use crate::editor::widgets::short_number;

/// With more routes than this, only those that are selected or wrong are labelled.
const CROWD: usize = 8;

pub(super) fn length_text(metres: f64) -> String {
    format!("{} m", short_number(metres, 2))
}

/// "11.4 s", "2 min 5 s".
pub(super) fn flight_time_text(seconds: f64) -> String {
    match seconds.round() as u64 {
        ..100 => format!("{seconds:.1} s"),
        whole => format!("{} min {} s", whole / 60, whole % 60),
    }
}

/// The outcome in a few words: the seconds of flight and the length, or why there is no path.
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
        (_, Ok(_)) if let Some(snag) = status.snag => format!("stuck: {}", snag.summary()),
        (_, Ok(flight)) => match status.seconds {
            Some(seconds) => {
                format!("{} · {}", flight_time_text(seconds), length_text(flight.length()))
            }
            None => length_text(flight.length()),
        },
        (_, Err(failure)) => failure.summary().to_owned(),
    }
}

pub(super) fn label_routes(
    viewport: &mut Viewport,
    view: &View,
    document: &Document,
    routes: &Routes,
) {
    let is_crowded = document.routes().len() > CROWD;
    let labelled = routes.of(document).filter(|it| !is_crowded || it.is_selected || it.is_wrong());
    for status in labelled.take(3 * CROWD) {
        for point in status.route.points() {
            handles::extent(view, point, status.is_selected).inspect(|it| viewport.keep_clear(*it));
        }
        let format = |color| TextFormat::simple(FontId::proportional(12.0), color);
        let mut job = LayoutJob::single_section(status.route.name.clone(), format(DARK.text));
        let summary = summary(&status);
        let gap = if summary.is_empty() { 0.0 } else { 8.0 };
        job.append(&summary, gap, format(to_color32(status.color())));
        let galley = view.painter.layout_job(job);
        viewport.label(Plate::new(galley, |size| places(view, &status, size).collect()));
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
            let is_above_first = next.y > spot.y + 16.0;
            let order = if is_above_first { [sides[1], sides[0]] } else { sides };
            order.map(|(align, gap)| align.anchor_size(spot + vec2(0.0, gap), size))
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_flight_is_in_minutes() {
        assert_eq!([11.44, 119.7].map(flight_time_text), ["11.4 s", "2 min 0 s"]);
    }
}
