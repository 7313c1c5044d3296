//! The numbers and switches of the selection; with nothing selected, those of the level.

mod agent;
mod baked;
mod form;
mod level;
mod motion;
mod object;
mod route;
mod several;
mod squad;
mod volume;
mod zone;

use eframe::egui::{ScrollArea, Ui};
use voxwing_authoring::document::{Document, ItemId, editing};

use crate::editor::explain::Estimate;
use crate::editor::icons::icon_of;
use crate::editor::import::MeshesUi;
use crate::editor::menus::Menus;
use crate::editor::settings::Settings;
use crate::editor::theme::Palette;
use crate::editor::{fields, widgets};
use form::Form;
use several::Summary;

#[derive(Default)]
pub struct Inspector {
    /// Whether a field that is being dragged has opened a transaction.
    is_dragging: bool,
    summary: Summary,
    estimate: Estimate,
}

impl Inspector {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        menus: &mut Menus,
        meshes: &mut MeshesUi,
        settings: &mut Settings,
    ) {
        let is_held = ui.input(|input| input.pointer.primary_down());
        let selection = document.selection().clone();
        let mut form = Form {
            document,
            menus,
            meshes,
            is_held,
            is_dragging: &mut self.is_dragging,
            estimate: &mut self.estimate,
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            // What is half typed belongs to one selection, and must not pass to the next.
            ui.push_id((selection.primary(), selection.len()), |ui| match selection.single() {
                Some(id @ ItemId::Route(_)) => item(ui, &mut form, id),
                _ if form.document.is_stand_in() => baked::show(ui, &mut form),
                Some(id) => item(ui, &mut form, id),
                None if selection.is_empty() => level::show(ui, &mut form, settings),
                None => several::show(ui, &mut form, &mut self.summary),
            });
        });
        if !is_held && std::mem::take(&mut self.is_dragging) {
            document.commit();
        }
    }
}

fn item(ui: &mut Ui, form: &mut Form, id: ItemId) {
    ui.horizontal(|ui| {
        widgets::icon(ui, icon_of(form.document, id), Palette::of(ui.ctx()).accent);
        if let Some(name) =
            fields::text(ui, "Name", form.document.name_of(id).unwrap_or_default(), "")
        {
            editing::rename(form.document, id, &name);
        }
    });
    match id {
        ItemId::Object(id) => object::show(ui, form, id),
        ItemId::Volume(id) => volume::show(ui, form, id),
        ItemId::Zone(id) => zone::show(ui, form, id),
        ItemId::Seed(id) => zone::seed(ui, form, id),
        ItemId::Route(id) => route::show(ui, form, id),
        ItemId::Squad(id) => squad::show(ui, form, id),
        ItemId::Player(id) => squad::player(ui, form, id),
        ItemId::Agent(id) => agent::show(ui, form, id),
    }
}
