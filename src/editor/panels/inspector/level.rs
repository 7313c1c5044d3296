//! What the inspector shows when nothing is selected: all that Generate depends on.

use eframe::egui::Ui;
use voxwing_authoring::document::AgentId;
use voxwing_authoring::level::Effect;

use super::fields::{self, DISTANCE, SIZE};
use super::{Form, volume, zone};
use crate::editor::actions::Action;
use crate::editor::icons::Icon;
use crate::editor::settings::Settings;
use crate::editor::theme::Palette;
use crate::editor::widgets::{self, counted};

/// The rest are a click away in the outliner.
const MOST_LISTED: usize = 6;

pub fn show(ui: &mut Ui, form: &mut Form, settings: &mut Settings) {
    let document = &*form.document;
    ui.horizontal(|ui| {
        widgets::icon(ui, Icon::World, Palette::of(ui.ctx()).accent);
        ui.strong("Level");
        let (objects, routes) = (document.objects().len(), document.routes().len());
        ui.weak(format!("{}, {}", counted(objects, "object"), counted(routes, "route")));
    });
    let volumes = document.volumes().iter().take(MOST_LISTED);
    let volumes: Vec<_> = volumes.map(|(id, it)| (id, it.name.clone())).collect();
    let agents = document.agents().iter().take(MOST_LISTED);
    let agents: Vec<_> = agents.map(|(id, it)| (id, it.name.clone())).collect();

    widgets::section(ui, "Octree");
    if volumes.is_empty() {
        fields::note(ui, "Only the space inside a volume is baked, and there is none yet.");
        form.menus.button(ui, Action::AddVolume);
    }
    for (id, name) in volumes {
        fields::fact(ui, "Volume", name);
        ui.push_id(id, |ui| volume::resolution(ui, form, id));
    }
    if !form.document.volumes().is_empty() {
        form.estimate.show(ui, form.document);
    }

    widgets::section(ui, "Agent radius");
    if agents.is_empty() {
        fields::note(ui, "With no agent, paths are found for a point.");
        form.menus.button(ui, Action::AddAgent);
    }
    for (id, name) in agents {
        agent_radius(ui, form, id, &name);
    }

    flyable_space(ui, form);

    widgets::section(ui, "New rooms");
    fields::number(ui, "Walls", &mut settings.wall_metres, &SIZE)
        .on_hover_text("The thickness that Add room and Hollow give to walls");
}

fn flyable_space(ui: &mut Ui, form: &mut Form) {
    widgets::section(ui, "Flyable space");
    let mut inside_only = form.document.inside_only();
    let switch = widgets::row(ui, "Keep", |ui| ui.checkbox(&mut inside_only, "Inside only"));
    if switch.on_hover_text(Action::ToggleInsideOnly.help()).changed() {
        form.document.set_inside_only(inside_only);
    }
    let gates = form.document.zones().iter().filter(|(_, zone)| zone.gate().is_some());
    let gates: Vec<_> = gates.take(MOST_LISTED).map(|(id, _)| id).collect();
    if !gates.is_empty() {
        widgets::section(ui, "Gates");
    }
    for id in gates {
        form.fields("Change gate", id, |gate| {
            if let Effect::Gate { open } = &mut gate.effect {
                zone::gate(ui, &gate.name, open);
            }
        });
    }
}

pub fn agent_radius(ui: &mut Ui, form: &mut Form, id: AgentId, label: &str) {
    form.fields("Set radius", id, |it| drop(fields::number(ui, label, &mut it.radius, &DISTANCE)));
}
