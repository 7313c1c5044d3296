//! What the inspector shows of a `.svo` file: the numbers that it was baked with, to be read only.

use eframe::egui::Ui;
use voxwing_authoring::document::{Document, ItemId};
use voxwing_authoring::level::Effect;
use voxwing_runtime::svo::Grid;

use super::{Form, fields, zone};
use crate::editor::widgets::{self, short_number, size_text};

/// Shows the selected items, or with none, all. Routes have their usual fields instead.
pub fn show(ui: &mut Ui, form: &mut Form) {
    ui.strong("Baked file");
    fields::note(ui, "Routes and gates can be tried out here. To change the rest, open its level.");
    let selection = form.document.selection().clone();
    let is_shown = |id: ItemId| selection.is_empty() || selection.contains(id);
    volumes_and_agents(ui, form.document, &is_shown);
    let zones: Vec<_> = form.document.zones().ids().filter(|&id| is_shown(id.into())).collect();
    for id in zones {
        form.fields("Change gate", id, |it| {
            widgets::section(ui, "Zone");
            fields::fact(ui, "Name", &it.name);
            fields::fact(ui, "Size", size_text(it.size));
            match &mut it.effect {
                Effect::Gate { open } => zone::gate(ui, "Gate", open),
                Effect::Cost(factor) => fields::fact(ui, "Cost", short_number(*factor, 2)),
                _ => fields::fact(ui, "Effect", "No-fly"),
            }
        });
    }
}

fn volumes_and_agents(ui: &mut Ui, document: &Document, is_shown: &dyn Fn(ItemId) -> bool) {
    for (_, volume) in document.volumes().iter().filter(|&(id, _)| is_shown(id.into())) {
        widgets::section(ui, "Volume");
        fields::fact(ui, "Name", &volume.name);
        fields::fact(ui, "Size", size_text(volume.size));
        if let Ok(grid) = Grid::new(&volume.to_runtime()) {
            fields::fact(ui, "Layers", grid.layers().to_string());
            fields::fact(ui, "Voxel size", format!("{} m", short_number(grid.voxel_size(), 4)));
        }
    }
    for (_, agent) in document.agents().iter().filter(|&(id, _)| is_shown(id.into())) {
        widgets::section(ui, "Agent");
        fields::fact(ui, "Name", &agent.name);
        fields::fact(ui, "Radius", format!("{} m", short_number(agent.radius, 3)));
    }
}
