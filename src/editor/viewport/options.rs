//! The viewport's display switches and the controls of its section plane.

use serde::{Deserialize, Serialize};
use voxwing_authoring::document::Document;
use voxwing_authoring::picture::Section;

use super::{PlaneCard, View, Viewport};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub grid: bool,
    /// Off by default: a room seen from outside then loses its roof and its near walls.
    pub back_faces: bool,
    /// Outlines the creases of objects.
    pub edges: bool,
    pub shadows: bool,
    /// Turns all but the selection to glass, so that routes and overlays are seen through it.
    pub x_ray: bool,
    pub legend: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            grid: true,
            back_faces: false,
            edges: true,
            shadows: true,
            x_ray: false,
            legend: true,
        }
    }
}

impl Viewport {
    /// Turns the section plane on or off. It returns to where it was, if that is within the level.
    pub fn toggle_section(&mut self, document: &Document) {
        self.section.toggle(&document.bounds());
    }

    pub(super) fn section_card(&mut self, view: &View) {
        let Section { enabled, mut axis, mut position, mut flipped } = self.section;
        let card = PlaneCard { title: "Section", axis: &mut axis, position: &mut position };
        card.show(self, view, &view.camera.scene, |ui| {
            ui.toggle_value(&mut flipped, "Flip").on_hover_text("Cut away the other side");
        });
        self.section = Section { enabled, axis, position, flipped };
    }
}
