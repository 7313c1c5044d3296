//! The pages that explain a bake: why a route has no path, Voxel, Layers and Changes; and traps.
//!
//! Each works, on a thread of its own, only while it is in front, and draws its overlay only then.
//! The answers come from `voxwing_authoring::analysis`.

mod changes;
mod estimate;
mod layers;
mod no_path;
mod traps;
mod voxel;

use std::sync::Arc;

use eframe::egui::{Color32, Label, RichText, Ui};
use voxwing_authoring::analysis::pictures::reasons::Picture;
use voxwing_authoring::document::Document;
use voxwing_authoring::jobs::{Bake, BakeState};

use super::menus::Menus;
use super::navigation::NavigationUi;
use super::tabs::Page;
use super::theme::Palette;
use super::viewport::{View, Viewport};
use super::widgets::{empty_state, secondary_button};
pub use estimate::Estimate;

#[derive(Default)]
pub struct ExplainUi {
    pub(super) no_path: no_path::NoPathCard,
    voxel: voxel::VoxelTab,
    layers: layers::LayersTab,
    pub(super) changes: changes::ChangesTab,
    pub(super) traps: traps::TrapOverlay,
    /// The page that has been shown in this frame.
    front: Option<Page>,
}

impl ExplainUi {
    pub fn why_no_path(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        navigation: &mut NavigationUi,
        viewport: &mut Viewport,
    ) {
        self.front = Some(Page::Routes);
        self.no_path.show(ui, document, navigation, viewport);
    }

    pub fn voxel_page(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        navigation: &mut NavigationUi,
        viewport: &mut Viewport,
    ) {
        if require_objects(ui, navigation) {
            self.front = Some(Page::Voxel);
            self.voxel.show(ui, document, navigation, viewport);
        }
    }

    pub fn layers_page(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        navigation: &mut NavigationUi,
    ) {
        if require_objects(ui, navigation) {
            self.layers.show(ui, document, navigation);
        }
    }

    pub fn changes_page(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        navigation: &mut NavigationUi,
        viewport: &mut Viewport,
        menus: &mut Menus,
    ) {
        self.front = Some(Page::Changes);
        self.changes.show(ui, document, navigation, viewport, menus);
    }

    /// Returns whether a click chose a voxel.
    pub fn interact(
        &mut self,
        view: &View,
        document: &Document,
        navigation: &NavigationUi,
    ) -> bool {
        self.front == Some(Page::Voxel) && self.voxel.pick(view, document, navigation)
    }

    pub fn draw(&mut self, viewport: &mut Viewport) {
        match self.front.take() {
            Some(Page::Routes) => self.no_path.draw(viewport),
            Some(Page::Voxel) => self.voxel.draw(viewport),
            Some(Page::Changes) => self.changes.draw(viewport),
            _ => {}
        }
    }
}

/// Whether a level is open, and not just its `.svo` file. Otherwise the panel says so.
fn require_objects(ui: &mut Ui, navigation: &NavigationUi) -> bool {
    let is_from_file = navigation.state() == BakeState::FromFile;
    if is_from_file {
        empty_state(ui, "A .svo file does not hold the objects that it came from. Open its level.");
    }
    !is_from_file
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
