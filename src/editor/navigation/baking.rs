//! The Generate button with its progress, the Live switch, and the bake's line in the status bar.

use std::time::Duration;

use eframe::egui::{Align, Button, Color32, Layout, ProgressBar, RichText, Sense, Ui, vec2};
use voxwing_authoring::document::Document;
use voxwing_authoring::jobs::{Bake, BakeState};

use super::NavigationUi;
use super::labels::duration_text;
use crate::editor::actions::Action;
use crate::editor::icons::Icon;
use crate::editor::theme::{Palette, RADIUS};
use crate::editor::widgets::{counted, icon_button, primary_button};

/// The width of [`NavigationUi::generate_ui`], whatever the state, so that nothing beside it jumps.
pub const GENERATE_WIDTH: f32 = BUTTON_WIDTH + 6.0 + LIVE_WIDTH;
const BUTTON_WIDTH: f32 = 104.0;
const LIVE_WIDTH: f32 = 48.0;
/// A bake shorter than this shows no progress, or Live would flicker.
const NOTICEABLE: Duration = Duration::from_millis(250);

impl NavigationUi {
    pub fn generate_ui(&mut self, ui: &mut Ui, document: &Document) {
        let size = vec2(BUTTON_WIDTH, 26.0);
        let layout = Layout::left_to_right(Align::Center);
        ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_min_size(size);
            if let Some(fraction) = self.progress() {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.visuals_mut().extreme_bg_color = Palette::of(ui.ctx()).raised;
                let bar = ProgressBar::new(fraction).corner_radius(RADIUS).show_percentage();
                ui.add(bar.desired_width(BUTTON_WIDTH - 30.0).desired_height(22.0));
                let cancel = icon_button(ui, Icon::Close, "Cancel", false);
                if cancel.on_hover_text(tooltip(ui, Action::CancelGenerate)).clicked() {
                    self.cancel();
                }
            } else {
                ui.spacing_mut().button_padding.x = 24.0;
                let button = primary_button(ui, "Generate");
                if button.on_hover_text(tooltip(ui, Action::Generate)).clicked() {
                    self.generate(document);
                }
            }
        });
        let live = Button::new("Live").selected(self.is_live()).min_size(vec2(LIVE_WIDTH, 26.0));
        if ui.add(live).on_hover_text(tooltip(ui, Action::ToggleLive)).clicked() {
            self.toggle_live();
        }
    }

    /// The share done of a bake that is taking a while.
    fn progress(&self) -> Option<f32> {
        let BakeState::Baking { fraction, elapsed } = self.state() else {
            return None;
        };
        self.context.request_repaint_after(NOTICEABLE.saturating_sub(elapsed).max(NOTICEABLE / 3));
        (elapsed >= NOTICEABLE).then_some(fraction)
    }

    pub fn status_ui(&self, ui: &mut Ui) {
        let palette = Palette::of(ui.ctx());
        let bake = self.job.bake();
        let took = bake.and_then(|bake| bake.duration).map(duration_text);
        let (color, text) = match (self.state(), self.progress(), took) {
            (_, Some(fraction), _) => (palette.accent, format!("Baking, {:.0}%", fraction * 100.0)),
            (BakeState::UpToDate | BakeState::Baking { .. }, _, Some(took)) if self.is_live() => {
                (palette.good, format!("Live, baked in {took}"))
            }
            (BakeState::UpToDate, _, Some(took)) => {
                (palette.good, format!("Up to date, baked in {took}"))
            }
            (BakeState::Baking { .. }, ..) => (palette.accent, "Baking".to_owned()),
            (BakeState::NeverBaked, ..) => (palette.text_weak, "Not generated".to_owned()),
            (BakeState::FromFile, ..) => (palette.accent, "Baked file".to_owned()),
            (BakeState::Failed(cause), ..) => {
                light(ui, palette.error);
                ui.colored_label(palette.error, "Cannot be baked").on_hover_text(cause);
                return;
            }
            _ => (palette.warning, "Out of date".to_owned()),
        };
        light(ui, color);
        let label = ui.label(RichText::new(text).size(12.5));
        if let Some(bake) = bake {
            label.on_hover_ui(|ui| _ = ui.label(node_count(bake)));
        }
    }
}

fn node_count(bake: &Bake) -> String {
    let nodes: u64 = bake.navigation.octrees().iter().map(|octree| octree.stats().nodes).sum();
    counted(nodes as usize, "node")
}

fn light(ui: &mut Ui, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(8.0, 16.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 4.0, color);
}

/// An action's help, with its keys.
pub(super) fn tooltip(ui: &Ui, action: Action) -> String {
    format!("{}  ({})", action.help(), action.shortcut_text(ui.ctx()))
}
