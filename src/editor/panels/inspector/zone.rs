//! A zone's effect and its box, and a seed's place.

use eframe::egui::Ui;
use voxwing_authoring::document::editing::FIRST_COST;
use voxwing_authoring::document::{SeedId, ZoneId};
use voxwing_authoring::level::Effect;

use super::Form;
use super::fields::{self, ANGLE, COST, PLACE, SIZE};
use crate::editor::widgets;

pub fn show(ui: &mut Ui, form: &mut Form, id: ZoneId) {
    let agents: Vec<_> = form.document.agents().iter().map(|(_, it)| it.name.clone()).collect();
    widgets::section(ui, "Zone");
    form.fields("Change zone", id, |zone| {
        // The kind that it has keeps its value.
        let own_or = |other| {
            let same = std::mem::discriminant(&zone.effect) == std::mem::discriminant(&other);
            if same { zone.effect } else { other }
        };
        let kinds = [
            (Effect::NoFly, "No-fly", "No part of an agent may enter"),
            (own_or(Effect::Cost(FIRST_COST)), "Cost", "Paths avoid it, or prefer it"),
            (own_or(Effect::Gate { open: true }), "Gate", "The game opens and shuts it"),
        ];
        zone.effect =
            fields::choice(ui, "Effect", Some(zone.effect), &kinds).unwrap_or(zone.effect);
        match &mut zone.effect {
            Effect::Cost(factor) => {
                fields::number(ui, "Cost", factor, &COST);
                fields::note(ui, "A metre in here counts as this many. Below 1 it draws paths in.");
            }
            Effect::Gate { open } => gate(ui, "State", open),
            _ => {}
        }
        applies_to(ui, &mut zone.agents, &agents);
    });
    widgets::section(ui, "Box");
    form.fields("Move", id, |it| fields::vector(ui, "Centre", &mut it.center, &PLACE));
    form.fields("Resize", id, |it| fields::vector(ui, "Size", &mut it.size, &SIZE));
    form.fields("Rotate", id, |it| fields::vector(ui, "Rotation", &mut it.rotation, &ANGLE));
}

fn applies_to(ui: &mut Ui, listed: &mut Option<Vec<String>>, agents: &[String]) {
    if agents.len() < 2 && listed.is_none() {
        return;
    }
    let choices = [
        (true, "All agents", "Those that are added later too"),
        (false, "Some", "The others fly as if it were not there"),
    ];
    if let Some(all) = fields::choice(ui, "Applies to", Some(listed.is_none()), &choices) {
        *listed = (!all).then(|| listed.take().unwrap_or_else(|| agents.to_vec()));
    }
    let Some(listed) = listed else { return };
    for name in agents {
        let mut applies = listed.contains(name);
        if widgets::row(ui, "", |ui| ui.checkbox(&mut applies, name)).changed() {
            listed.retain(|other| other != name);
            listed.extend(applies.then(|| name.clone()));
        }
    }
    if listed.is_empty() {
        fields::note(ui, "It applies to no agent, and so has no effect.");
    }
}

pub fn gate(ui: &mut Ui, label: &str, open: &mut bool) {
    let states = [
        (true, "Open", "Agents may pass. Routes follow at once, with no new bake"),
        (false, "Shut", "No agent may enter. Routes follow at once, with no new bake"),
    ];
    *open = fields::choice(ui, label, Some(*open), &states).unwrap_or(*open);
}

pub fn seed(ui: &mut Ui, form: &mut Form, id: SeedId) {
    widgets::section(ui, "Seed");
    form.fields("Move", id, |it| fields::vector(ui, "Position", &mut it.position, &PLACE));
    fields::note(
        ui,
        "Only the space that can be reached from a seed, with every gate open, is kept.",
    );
}
