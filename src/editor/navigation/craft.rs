//! How the selected agent or route handles, in the viewport: turning circles, the band of height,
//! and the knobs that aim a route's ends.

use std::sync::Arc;

use eframe::egui::Stroke;
use glam::DVec3;
use voxwing_authoring::analysis::pictures::handling::{self, HANDLING_COLOR};
use voxwing_authoring::analysis::routes::{End, Stop, to_millimetres};
use voxwing_authoring::document::{Document, ItemId, Revision, RouteId};
use voxwing_authoring::level::{Agent, Route};
use voxwing_authoring::picture::{Color, Figure};

use super::knobs::{Knob, Knobs};
use super::routes::Routes;
use crate::editor::viewport::{View, Viewport, to_color32};

/// From a route's end to the knob of its heading, in points.
const ARM: f64 = 64.0;
/// A selected agent is shown on this many of its routes.
const MOST_ROUTES: usize = 8;

#[derive(Default)]
pub(super) struct Craft {
    pub knobs: Knobs<(RouteId, End)>,
    drawn_from: Source,
    figure: Figure,
}

/// All that the figure depends on: the document, the selection, the routes' answers by address, and
/// the place of an agent that has no other.
type Source = (Revision, u64, Vec<Option<usize>>, Option<DVec3>);

impl Craft {
    /// Returns whether it took the pointer.
    pub fn interact(&mut self, view: &View, document: &mut Document) -> bool {
        self.knobs.interact(view, document, "Set heading", |document, (id, end), to| {
            document.update(id, |route| {
                let (from, heading) = match end {
                    End::Start => (route.from, &mut route.from_heading),
                    End::Goal => (route.to, &mut route.to_heading),
                };
                *heading = (to - from).try_normalize().map(to_millimetres).or(*heading);
            });
        })
    }

    pub fn draw(
        &mut self,
        viewport: &mut Viewport,
        view: &View,
        document: &Document,
        routes: &Routes,
    ) {
        let selected = document.selection().single();
        let (agent, shown): (_, Vec<_>) = match selected {
            Some(ItemId::Route(id)) => {
                let route = document.get(id);
                (
                    route.and_then(|it| document.agent_of(it)),
                    route.map(|it| (id, it)).into_iter().collect(),
                )
            }
            Some(ItemId::Agent(id)) => {
                let own = document
                    .routes()
                    .iter()
                    .filter(|it| document.agent_of(it.1) == document.get(id));
                (document.get(id), own.take(MOST_ROUTES).collect())
            }
            _ => (None, Vec::new()),
        };
        let Some(agent) = agent else { return self.knobs.draw(viewport, view, Vec::new()) };
        let flight =
            |id| routes.answer(id).and_then(|it| it.flight()).map_or(&[][..], |it| it.points());
        let is_aimed = matches!(selected, Some(ItemId::Route(_)));

        let answers = shown.iter().map(|it| routes.answer(it.0).map(|it| Arc::as_ptr(it).addr()));
        let perch = shown.is_empty().then(|| DVec3::from(viewport.pose().pivot));
        let source =
            (document.revision(), document.selection().revision(), answers.collect(), perch);
        if source != self.drawn_from {
            (self.drawn_from, self.figure) = (source, Figure::new(&agent.name));
            perch.inspect(|&at| handling::add_limits(&mut self.figure, agent, at, DVec3::X));
            for &(id, route) in &shown {
                let [(_, start, heading), _] = handling::ends(route, flight(id));
                if agent.limits().is_craft() || !is_aimed {
                    handling::add_limits(&mut self.figure, agent, start, heading);
                }
                handling::add_band(&mut self.figure, document, agent, flight(id));
            }
        }
        viewport.show(view, &self.figure);
        let aimed = shown.first().filter(|_| is_aimed);
        let knobs = aimed.map(|&(id, route)| heading_knobs(view, agent, id, route, flight(id)));
        self.knobs.draw(viewport, view, knobs.unwrap_or_default());
    }
}

/// Paints an arm from each end. One whose heading is free is grey until it is dragged.
fn heading_knobs(
    view: &View,
    agent: &Agent,
    id: RouteId,
    route: &Route,
    flight: &[DVec3],
) -> Vec<Knob<(RouteId, End)>> {
    let are_set = [route.from_heading, route.to_heading].map(|heading| heading.is_some());
    let wanted = handling::ends(route, flight).into_iter().zip(are_set);
    let knob = |((end, from, heading), is_set): ((End, DVec3, DVec3), bool)| {
        let point = from + heading * ARM * view.metres_per_point(from);
        let color = if is_set { HANDLING_COLOR } else { Color::GREY };
        if let Some(arm) = view.to_screen(from).zip(view.to_screen(point)) {
            view.painter.line_segment(arm.into(), Stroke::new(2.5, to_color32(color)));
        }
        Knob { key: (id, end), point, shape: Stop::End(End::Start), color }
    };
    wanted.filter(|&(_, is_set)| is_set || agent.limits().is_craft()).map(knob).collect()
}
