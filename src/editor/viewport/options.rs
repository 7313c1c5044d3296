//! The viewport's display switches and the controls of its section plane.

use eframe::egui::Ui;
use eframe::egui::containers::menu::MenuConfig;
use serde::{Deserialize, Serialize};
use voxwing_authoring::document::Document;
use voxwing_authoring::view::Section;

use super::{PlaneCard, View, Viewport};
use crate::editor::widgets::bar_menu;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub grid: bool,
    /// Off by default: a room seen from outside then loses its roof and its near walls.
    pub back_faces: bool,
    /// Outlines the creases of objects.
    pub edges: bool,
    pub shadows: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { grid: true, back_faces: false, edges: true, shadows: true }
    }
}

impl Viewport {
    /// Turns the section plane on or off. It returns to where it was, if that is within the level.
    pub fn toggle_section(&mut self, document: &Document) {
        self.section.toggle(&document.bounds());
    }

    /// The display menu and the section's switch, for a horizontal bar.
    pub fn options_ui(&mut self, ui: &mut Ui, document: &Document) {
        bar_menu(ui, "Display", MenuConfig::new(), |ui| {
            ui.checkbox(&mut self.options.grid, "Grid");
            ui.checkbox(&mut self.options.edges, "Edges");
            ui.checkbox(&mut self.options.shadows, "Shadows");
            ui.checkbox(&mut self.options.back_faces, "Back faces")
                .on_hover_text("The bake uses both sides of a wall, whichever are shown");
        });
        let switch = ui.selectable_label(self.section.enabled, "Section");
        if switch.on_hover_text("Cut the level open along a plane").clicked() {
            self.toggle_section(document);
        }
    }

    pub(super) fn section_card(&mut self, view: &View) {
        let Section { axis, position, flipped, .. } = &mut self.section;
        let card = PlaneCard { title: "Section", row: 0, axis, position };
        card.show(view, &self.camera.scene, |ui| {
            ui.toggle_value(flipped, "Flip").on_hover_text("Cut away the other side");
        });
    }
}
