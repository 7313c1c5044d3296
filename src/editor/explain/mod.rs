//! The tabs that answer questions: No path, Voxel, Layers and Changes.
//!
//! Each works, on a thread of its own, only while its tab is in front, and draws its overlay only
//! then. The answers come from `voxwing_authoring::analysis`.

mod changes;
mod estimate;
mod inquiry;
mod layers;
mod no_path;
mod voxel;

use std::sync::Arc;

use eframe::egui::{Color32, Label, RichText, Ui};
use voxwing_authoring::document::Document;
use voxwing_authoring::jobs::{Bake, BakeState};
use voxwing_authoring::overlay::reasons::Picture;

use super::App;
use super::navigation::NavigationUi;
use super::panels::Tab;
use super::theme::Palette;
use super::viewport::{View, Viewport};
use super::widgets::{empty_state, secondary_button};
pub use estimate::Estimate;

#[derive(Default)]
pub struct ExplainUi {
    pub(super) no_path: no_path::NoPathTab,
    pub(super) voxel: voxel::VoxelTab,
    pub(super) layers: layers::LayersTab,
    pub(super) changes: changes::ChangesTab,
    /// The tab that has been shown in this frame.
    front: Option<Tab>,
}

impl App {
    pub(super) fn explain_tab(&mut self, ui: &mut Ui, tab: Tab) {
        let Self { explain, document, navigation, viewport, menus, .. } = self;
        explain.front = Some(tab);
        if navigation.state() == BakeState::FromFile && tab != Tab::Changes {
            return empty_state(
                ui,
                "A .svo file does not hold the objects that it came from. Open its level.",
            );
        }
        match tab {
            Tab::NoPath => explain.no_path.show(ui, document, navigation, viewport),
            Tab::Voxel => explain.voxel.show(ui, document, navigation, viewport),
            Tab::Layers => explain.layers.show(ui, document, navigation),
            _ => explain.changes.show(ui, document, navigation, viewport, menus),
        }
    }
}

impl ExplainUi {
    /// Returns whether a click chose a voxel.
    pub fn interact(
        &mut self,
        view: &View,
        document: &Document,
        navigation: &NavigationUi,
    ) -> bool {
        self.front == Some(Tab::Voxel) && self.voxel.pick(view, document, navigation)
    }

    pub fn draw(&mut self, viewport: &mut Viewport) {
        match self.front.take() {
            Some(Tab::NoPath) => self.no_path.draw(viewport),
            Some(Tab::Voxel) => self.voxel.draw(viewport),
            Some(Tab::Changes) => self.changes.draw(viewport),
            _ => {}
        }
    }
}

/// The bake, if it is up to date. Otherwise the panel says what is missing.
fn require_bake(
    ui: &mut Ui,
    document: &Document,
    navigation: &mut NavigationUi,
) -> Option<Arc<Bake>> {
    let bake = navigation.current().cloned();
    if bake.is_none() && navigation.is_baking() {
        empty_state(ui, "Baking…");
    } else if bake.is_none() {
        empty_state(ui, "This needs a bake of the level as it is now.");
        if ui.vertical_centered(|ui| secondary_button(ui, "Generate now")).inner.clicked() {
            navigation.generate(document);
        }
    }
    bake
}

fn draw_picture(viewport: &mut Viewport, picture: &Picture) {
    picture.iter().for_each(|(drawing, style)| viewport.draw(drawing, *style));
}

fn headline(ui: &mut Ui, text: String, color: Color32) {
    ui.add(Label::new(RichText::new(text).size(15.0).color(color)).truncate());
}

fn failure(ui: &mut Ui, cause: &str) {
    ui.add(Label::new(RichText::new(cause).color(Palette::of(ui.ctx()).error)).wrap());
}
