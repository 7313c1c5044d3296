//! How moving objects move: their spin, its pivot, and their track.

use eframe::egui::{Button, Ui};
use glam::DVec3;
use voxwing_authoring::document::{ObjectId, editing};
use voxwing_authoring::level::{MAX_MAGNITUDE, Object, Role, Track};

use super::Form;
use super::fields::{self, ANGLE, PLACE, Quantity, SPEED};
use crate::editor::widgets::{self, short_number};

const SECONDS: Quantity = Quantity::new(0.0..=MAX_MAGNITUDE, 0.05, " s");

/// For a selection in which every object moves.
pub fn show(ui: &mut Ui, form: &mut Form) {
    widgets::section(ui, "Motion");
    let ids = Vec::from_iter(form.document.selection().objects());
    let role_of = |id: &ObjectId| form.document.get(*id).map(|object| object.navigation);
    let role =
        ids.first().and_then(role_of).filter(|&it| ids.iter().all(|id| role_of(id) == Some(it)));
    let ways = [
        (Role::Moving, "Time it", "It is absent from the bake. Fliers wait for a gap, and cross"),
        (Role::Swept, "Keep out", "All that it sweeps is blocked in the bake, so paths go round"),
    ];
    if let Some(role) = fields::choice(ui, "Fliers", role, &ways) {
        form.edit("Set navigation", |document| {
            ids.iter().for_each(|&id| document.update(id, |object| object.navigation = role));
        });
    }
    match (&ids[..], editing::common_driver(form.document)) {
        (&[id], driver) => {
            let leader = driver.filter(|&it| it != id).and_then(|it| form.document.get(it));
            if let Some(Object { name, .. }) = leader.filter(|it| it.has_motion()) {
                let text = format!(
                    "It moves with \"{name}\" in its group, unless it is given a motion here."
                );
                fields::note(ui, text);
            }
            motion(ui, form, id);
        }
        (_, Some(driver)) => {
            let name = form.document.name_of(driver).unwrap_or_default();
            fields::note(ui, format!("They move as one. Offsets are from \"{name}\"."));
            motion(ui, form, driver);
        }
        (_, None) => {
            let help = "Group them, to turn about one pivot and run along one track";
            if widgets::row(ui, "", |ui| ui.button("Move as one")).on_hover_text(help).clicked() {
                editing::move_as_one(form.document);
            }
        }
    }
}

fn motion(ui: &mut Ui, form: &mut Form, id: ObjectId) {
    form.fields("Set motion", id, |object| {
        fields::vector(ui, "Spin, °/s", &mut object.spin, &ANGLE);
        if object.spin != DVec3::ZERO {
            fields::vector(ui, "Pivot offset", &mut object.pivot, &PLACE);
        }
        widgets::row(ui, "Track", |ui| {
            let points = object.track.as_ref().map_or(0, |track| track.points.len());
            if ui.add_enabled(points < Track::MOST_POINTS, Button::new("Add point")).clicked() {
                editing::extend_track(object);
            }
            if ui.add_enabled(object.track.is_some(), Button::new("Remove")).clicked() {
                editing::shorten_track(object);
            }
        });
        if let Some(it) = &mut object.track {
            track(ui, it);
        }
    });
}

fn track(ui: &mut Ui, track: &mut Track) {
    let ends = [
        (false, "Turns back", "It runs there and back"),
        (true, "Loops", "It goes straight on to its start"),
    ];
    track.looped =
        fields::choice(ui, "At the end", Some(track.looped), &ends).unwrap_or(track.looped);
    fields::number(ui, "Speed", &mut track.speed, &SPEED);
    fields::number(ui, "Head start", &mut track.head_start, &SECONDS)
        .on_hover_text("How long it has already run when play begins");
    for stop in 0..=track.points.len() {
        let mut label = "Wait at start".to_owned();
        if stop > 0 {
            fields::vector(ui, &format!("Point {stop}"), &mut track.points[stop - 1], &PLACE);
            label = format!("Wait at {stop}");
        }
        let mut wait = track.wait_at(stop);
        fields::number(ui, &label, &mut wait, &SECONDS);
        track.set_wait(stop, wait);
    }
    let round = short_number(track.to_runtime().period(), 1);
    fields::note(ui, format!("Points are offsets from the start. One round takes {round} s."));
}
