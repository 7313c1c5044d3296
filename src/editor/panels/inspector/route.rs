//! A route's ends, its agent, and what is expected of it.

use eframe::egui::{Button, Ui};
use voxwing_authoring::document::RouteId;
use voxwing_authoring::level::{Expect, Search};

use super::Form;
use super::fields::{self, PLACE, SIZE};
use crate::editor::actions::Action;
use crate::editor::widgets;

pub fn show(ui: &mut Ui, form: &mut Form, id: RouteId) {
    let agents: Vec<_> = form.document.agents().iter().map(|(_, it)| it.name.clone()).collect();
    widgets::section(ui, "Flight");
    form.fields("Change route", id, |route| {
        fields::vector(ui, "Start", &mut route.from, &PLACE);
        for (number, point) in (1..).zip(&mut route.via) {
            fields::vector(ui, &format!("Waypoint {number}"), point, &PLACE);
        }
        fields::vector(ui, "Goal", &mut route.to, &PLACE);
        widgets::row(ui, "Waypoints", |ui| {
            if ui.button("Add").on_hover_text("Halfway along the leg to the goal").clicked() {
                route.via.push(route.via.last().unwrap_or(&route.from).midpoint(route.to));
            }
            if ui.add_enabled(!route.via.is_empty(), Button::new("Remove")).clicked() {
                route.via.pop();
            }
            ui.checkbox(&mut route.looped, "Loop")
                .on_hover_text("Fly on from the goal to the start");
        });
        fields::agent(ui, &mut route.agent, &agents);
        let searches = [
            (Search::Fast, "Fast", "Through boxes of free voxels, as a game does by default"),
            (Search::Links, "By links", "Plain A* over the octree's neighbour links: far slower"),
        ];
        route.search =
            fields::choice(ui, "Search", Some(route.search), &searches).unwrap_or(route.search);
    });
    widgets::row(ui, "", |ui| {
        form.menus.button(ui, Action::PlayRoute);
        if ui.button("Swap ends").clicked() {
            form.fields("Swap ends", id, |route| {
                std::mem::swap(&mut route.from, &mut route.to);
                route.via.reverse();
            });
        }
    });

    form.meshes.spawn_rows(ui, form.document, id);

    widgets::section(ui, "Expectation");
    form.fields("Change route", id, |route| {
        let outcomes = [
            (Expect::Reachable, "Reachable", "There should be a path"),
            (Expect::Unreachable, "Unreachable", "There should be none, as into a sealed vault"),
        ];
        route.expect =
            fields::choice(ui, "Should be", Some(route.expect), &outcomes).unwrap_or(route.expect);
        let mut is_limited = route.max_length.is_some();
        if widgets::row(ui, "", |ui| ui.checkbox(&mut is_limited, "Limit the length")).changed() {
            route.max_length =
                is_limited.then(|| (route.from.distance(route.to) * 2.0).ceil().clamp(1.0, 1e9));
        }
        if let Some(limit) = &mut route.max_length {
            fields::number(ui, "At most", limit, &SIZE);
        }
    });
}
