//! The viewport's display switches and the controls of its section plane.

use eframe::egui::{Slider, SliderClamping, Ui};
use serde::{Deserialize, Serialize};
use voxwing_authoring::document::Document;

use super::Viewport;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub grid: bool,
    /// Off by default: a room seen from outside then loses its roof and its near walls.
    pub back_faces: bool,
    /// Outlines the creases of objects.
    pub edges: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { grid: true, back_faces: false, edges: true }
    }
}

impl Viewport {
    /// Turns the section plane on or off. It returns to where it was, if that is within the level.
    pub fn toggle_section(&mut self, document: &Document) {
        self.section.toggle(&document.bounds());
    }

    /// The display menu and the section's controls, for a horizontal bar.
    pub fn options_ui(&mut self, ui: &mut Ui, document: &Document) {
        ui.menu_button("Display", |ui| {
            ui.checkbox(&mut self.options.grid, "Grid");
            ui.checkbox(&mut self.options.edges, "Edges");
            ui.checkbox(&mut self.options.back_faces, "Back faces")
                .on_hover_text("The bake uses both sides of a wall, whichever are shown");
        });
        let switch = ui.selectable_label(self.section.enabled, "Section");
        if switch.on_hover_text("Cut the level open along a plane").clicked() {
            self.toggle_section(document);
        }
        if self.section.enabled {
            self.section_ui(ui);
        }
    }

    fn section_ui(&mut self, ui: &mut Ui) {
        let (section, bounds) = (&mut self.section, self.camera.scene);
        for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            if ui.selectable_value(&mut section.axis, axis, name).changed() {
                section.position = bounds.center()[axis];
            }
        }
        let range = bounds.min[section.axis]..=bounds.max[section.axis];
        let slider = Slider::new(&mut section.position, range).suffix(" m").max_decimals(2);
        ui.add(slider.clamping(SliderClamping::Never).smart_aim(false).text("Cut"));
        ui.toggle_value(&mut section.flipped, "Flip").on_hover_text("Cut away the other side");
    }
}
