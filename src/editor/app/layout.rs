//! Where the bars and panels go. Until their edges are dragged, the viewport has half of the window.

use eframe::egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::{App, dock, status_bar, top_bar, view_bar};
use crate::editor::panels;
use crate::editor::theme::{PADDING, Palette};

/// In points.
const INSPECTOR_WIDTH: f32 = 276.0;
const OUTLINER_WIDTH: f32 = 220.0;
/// In a narrower window the outliner has no column of its own, and stands above the inspector.
const TWO_COLUMNS_FROM: f32 = 1800.0;

impl App {
    pub(super) fn lay_out(&mut self, ui: &mut Ui) {
        let palette = Palette::of(ui.ctx());
        let bar = |fill, height| Frame::new().fill(fill).inner_margin(Margin::symmetric(8, height));
        Panel::top("top bar")
            .frame(bar(palette.chrome, 2))
            .show(ui, |ui| top_bar::top_bar(ui, self));
        Panel::bottom("status bar")
            .frame(bar(palette.chrome, 0))
            .show(ui, |ui| status_bar::status_bar(ui, self));
        self.side_columns(ui);
        dock::dock(ui, self);
        Panel::top("view bar")
            .frame(bar(palette.panel, 2))
            .show(ui, |ui| view_bar::view_bar(ui, self));
        let width = panels::tool_strip_width(ui.available_height());
        let tools = Panel::left("tools").resizable(false).exact_size(width);
        let frame = Frame::new().fill(palette.panel).inner_margin(4);
        tools.frame(frame).show(ui, |ui| panels::tool_strip(ui, &mut self.menus));
        CentralPanel::no_frame().show(ui, |ui| self.show_viewport(ui));
    }

    /// The inspector comes before all that can change the selection, so that a value being typed
    /// reaches the item that it was meant for.
    fn side_columns(&mut self, ui: &mut Ui) {
        let fill = Frame::new().fill(Palette::of(ui.ctx()).panel);
        let padded = fill.inner_margin(Margin::symmetric(PADDING, 6));
        let widest = (ui.available_width() * 0.35).max(INSPECTOR_WIDTH);
        let (has_outliner, has_inspector) =
            (self.settings.show_outliner, self.settings.show_inspector);
        let is_stacked = has_outliner && has_inspector && ui.available_width() < TWO_COLUMNS_FROM;

        let right = Panel::right("right column").default_size(INSPECTOR_WIDTH);
        let right = right.size_range(INSPECTOR_WIDTH..=widest);
        if is_stacked {
            right.frame(fill).show(ui, |ui| {
                let height = ui.available_height();
                let lower = Panel::bottom("under the outliner").resizable(true);
                let lower =
                    lower.default_size(0.52 * height).size_range(0.2 * height..=0.8 * height);
                lower.frame(padded).show(ui, |ui| self.show_inspector(ui));
                CentralPanel::no_frame().frame(padded).show(ui, |ui| self.show_outliner(ui));
            });
            return;
        }
        if has_inspector {
            right.frame(padded).show(ui, |ui| self.show_inspector(ui));
        }
        if has_outliner {
            let left = Panel::left("outliner").default_size(OUTLINER_WIDTH);
            left.size_range(160.0..=widest).frame(padded).show(ui, |ui| self.show_outliner(ui));
        }
    }

    fn show_inspector(&mut self, ui: &mut Ui) {
        let Self { inspector, document, menus, meshes, settings, .. } = self;
        inspector.show(ui, document, menus, meshes, settings);
    }

    fn show_outliner(&mut self, ui: &mut Ui) {
        self.outliner.show(ui, &mut self.document, &mut self.menus, &mut self.meshes);
    }
}
