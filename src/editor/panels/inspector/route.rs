//! A route's ends, its agent, and what is expected of it.

use eframe::egui::{Button, Ui};
use glam::DVec3;
use voxwing_authoring::document::RouteId;
use voxwing_authoring::document::editing::tidy;
use voxwing_authoring::level::{Expect, Search};

use super::Form;
use super::fields::{self, ANGLE, PLACE, Quantity, SIZE};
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
                let reversed = |heading: Option<DVec3>| heading.map(|it| DVec3::ZERO - it);
                (route.from_heading, route.to_heading) =
                    (reversed(route.to_heading), reversed(route.from_heading));
            });
        }
    });

    let route = form.document.get(id);
    let is_craft =
        route.and_then(|it| form.document.agent_of(it)).is_some_and(|it| it.limits().is_craft());
    form.fields("Set heading", id, |route| {
        if is_craft || route.from_heading.or(route.to_heading).is_some() {
            widgets::section(ui, "Headings");
            let straight = (route.to - route.from).with_y(0.0).normalize_or(DVec3::X);
            heading(ui, "At the start", &mut route.from_heading, straight);
            heading(ui, "At the goal", &mut route.to_heading, straight);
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

/// As two angles, which cannot make the zero vector.
fn heading(ui: &mut Ui, label: &str, heading: &mut Option<DVec3>, usual: DVec3) {
    const PITCH: Quantity = Quantity::new(-90.0..=90.0, 0.25, "°");
    let choices = [(false, "Any", "It may face any way"), (true, "Fixed", "It must face one way")];
    if let Some(is_fixed) = fields::choice(ui, label, Some(heading.is_some()), &choices) {
        *heading = is_fixed.then_some(heading.unwrap_or(usual.map(tidy)));
    }
    let Some(heading) = heading else { return };
    let before = [heading.x.atan2(-heading.z), heading.y.atan2(heading.x.hypot(heading.z))];
    let [mut bearing, mut pitch] = before.map(f64::to_degrees);
    ui.push_id(label, |ui| {
        fields::number(ui, "Bearing", &mut bearing, &ANGLE)
            .on_hover_text("0° is -Z, and 90° is +X");
        fields::number(ui, "Pitch", &mut pitch, &PITCH);
    });
    if [bearing, pitch] != before.map(f64::to_degrees) {
        let [(east, north), (rise, run)] = [bearing, pitch].map(|it| it.to_radians().sin_cos());
        *heading = DVec3::new(east * run, rise, -north * run).map(tidy);
    }
}
