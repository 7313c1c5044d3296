//! The pictures of a route: its curve, its ends and the agent that flies it.

use std::sync::Arc;

use glam::DVec3;
use voxwing_runtime::Place;

use super::{Color, Drawing, Style};
use crate::analysis::routes::{Answer, Stop, Verdict, point_below};
use crate::document::Document;
use crate::level::Route;

const CASING: Color = Color::rgb(8, 16, 24).alpha(0.55);

/// The lines of any number of routes.
#[derive(Default)]
pub struct RouteLines {
    curves: Drawing,
    selected_curves: Drawing,
    /// Drop lines, and the dashes between ends that no path joins.
    guides: Drawing,
}

impl RouteLines {
    /// Only the drop lines, for a route whose curve is drawn by another.
    pub fn add_stops(&mut self, document: &Document, route: &Route, color: Color) {
        let radius = document.agent_of(route).map_or(0.0, |agent| agent.radius);
        for (_, point) in Stop::all(route) {
            drop_line(&mut self.guides, document, point, radius, color);
        }
    }

    pub fn add(
        &mut self,
        document: &Document,
        route: &Route,
        answer: Option<&Answer>,
        color: Color,
        is_selected: bool,
    ) {
        match answer.and_then(Answer::flight) {
            Some(flight) if is_selected => self.selected_curves.polyline(flight.points(), color),
            Some(flight) => self.curves.polyline(flight.points(), color),
            None => {
                for leg in route.points().windows(2) {
                    self.guides.dashed_line(leg[0], leg[1], 24, color);
                }
            }
        }
        self.add_stops(document, route, color);
    }

    pub fn into_drawings(self) -> Vec<(Arc<Drawing>, Style)> {
        let parts = [(self.guides, 1.5), (self.curves, 3.0), (self.selected_curves, 4.5)];
        parts.into_iter().flat_map(|(lines, width)| cased(lines, width)).collect()
    }
}

/// Lays each line on a wider dark one, which sets it off from a level of any colour.
pub fn cased(lines: Drawing, width: f32) -> [(Arc<Drawing>, Style); 2] {
    let mut casing = Drawing::default();
    lines.lines().for_each(|([from, to], _)| casing.line(from, to, CASING));
    [(casing, width * 1.4 + 0.8), (lines, width)]
        .map(|(drawing, width)| (Arc::new(drawing), Style::X_RAY.width(width)))
}

/// `None` is a route that has no answer, or one that is out of date.
pub fn verdict_color(verdict: Option<Verdict>) -> Color {
    match verdict {
        Some(Verdict::Flies) => Color::rgb(46, 230, 170),
        Some(Verdict::TooLong | Verdict::ShouldBeShut) => Color::ORANGE,
        Some(Verdict::Fails) => Color::rgb(255, 88, 72),
        Some(Verdict::StaysShut) | None => Color::rgb(160, 170, 190),
    }
}

pub fn place_color(place: Place) -> Color {
    match place {
        Place::Free => verdict_color(Some(Verdict::Flies)),
        Place::Blocked => verdict_color(Some(Verdict::Fails)),
        _ => Color::ORANGE,
    }
}

/// A line from an end down to the floor, with a ring there, which shows how high the end is.
pub fn drop_line(
    drawing: &mut Drawing,
    document: &Document,
    end: DVec3,
    radius: f64,
    color: Color,
) {
    if let Some(floor) = point_below(document, end) {
        drawing.line(end, floor, color);
        drawing.circle(floor, DVec3::Y, radius.max(0.25), color);
    }
}

/// A diamond that marks an end in a picture with no handles.
pub fn end_marker(drawing: &mut Drawing, center: DVec3, radius: f64, color: Color) {
    for octant in 0..8 {
        let sign = |axis: usize| if octant >> axis & 1 == 0 { radius } else { -radius };
        drawing
            .shaded_triangle([0, 1, 2].map(|axis| center + DVec3::AXES[axis] * sign(axis)), color);
    }
}
