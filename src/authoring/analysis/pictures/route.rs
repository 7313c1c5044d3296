//! The pictures of a route: its curve and its ends.

use std::sync::Arc;

use voxwing_runtime::Place;

use crate::analysis::routes::{Answer, Stop, Verdict};
use crate::document::Document;
use crate::level::Route;
use crate::picture::overlay::marks::{cased, drop_line};
use crate::picture::{Color, Drawing, Style};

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
