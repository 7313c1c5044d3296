//! The pictures of a route: its curve, its ends and the agent that flies it.

use std::sync::Arc;

use glam::{DMat3, DVec3};
use voxwing_runtime::Place;

use super::{Color, Drawing, Style};
use crate::analysis::routes::{Answer, End, Verdict, point_below};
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
        let radius = document.agent_of(route).map_or(0.0, |agent| agent.radius);
        for end in End::BOTH {
            drop_line(&mut self.guides, document, end.of(route), radius, color);
        }
    }

    /// Each line lies on a wider dark one, which sets it off from a level of any colour.
    pub fn into_drawings(self) -> Vec<(Arc<Drawing>, Style)> {
        let parts = [(self.guides, 1.5), (self.curves, 3.0), (self.selected_curves, 4.5)];
        let cased = parts.into_iter().flat_map(|(drawing, width)| {
            let mut casing = Drawing::default();
            drawing.lines().for_each(|([from, to], _)| casing.line(from, to, CASING));
            [(casing, width * 1.4 + 0.8), (drawing, width)]
        });
        cased.map(|(drawing, width)| (Arc::new(drawing), Style::X_RAY.width(width))).collect()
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

/// A dart whose tips reach `size` metres from its centre.
pub fn flyer(drawing: &mut Drawing, center: DVec3, heading: DVec3, size: f64) {
    let right = heading.cross(DVec3::Y).normalize_or(DVec3::X);
    let axes = DMat3::from_cols(right, right.cross(heading), heading) * size;
    let at = |x: f64, y: f64, z: f64| center + axes * DVec3::new(x, y, z);
    let (nose, tail) = (at(0.0, 0.0, 1.0), at(0.0, 0.0, -0.35));
    let (back, keel) = (at(0.0, 0.26, -0.45), at(0.0, -0.2, -0.4));
    for (side, color) in [(1.0, Color::WHITE), (-1.0, Color::rgb(214, 226, 240))] {
        let wing = at(0.72 * side, 0.0, -0.69);
        drawing.triangle([nose, wing, back], color);
        drawing.triangle([nose, wing, keel], color.darkened(0.6));
        drawing.triangle([tail, wing, back], Color::ORANGE);
        drawing.triangle([tail, wing, keel], Color::ORANGE.darkened(0.7));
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
