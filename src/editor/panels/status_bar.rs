//! The state of the bake, what is being read or written, and what the mouse does just now.

use eframe::egui::{Align, Label, Layout, RichText, Ui};

use crate::editor::App;
use crate::editor::actions::Action;
use crate::editor::theme::Palette;

pub fn status_bar(ui: &mut Ui, app: &mut App) {
    ui.style_mut().override_font_id = Some(eframe::egui::FontId::proportional(12.5));
    ui.horizontal(|ui| {
        app.navigation.status_ui(ui);
        export_state(ui, app);
        if let Some(activity) = app.files.activity() {
            ui.separator();
            ui.colored_label(Palette::of(ui.ctx()).accent, activity);
            if app.files.is_reading() && ui.small_button("Stop").clicked() {
                app.files.stop_reading();
            }
        }
        let of_a_tool =
            app.navigation.hint().or(app.collision.hint()).or(app.tools.hint(&app.document));
        let hint = of_a_tool.filter(|_| !app.viewport.is_flying()).unwrap_or(app.viewport.hint());
        ui.add_space(16.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(hint).weak()).truncate());
        });
    });
}

fn export_state(ui: &mut Ui, app: &mut App) {
    let Some((name, is_current)) = app.files.last_export() else { return };
    ui.separator();
    if is_current {
        ui.weak(format!("Exported to {name}"));
        return;
    }
    ui.colored_label(Palette::of(ui.ctx()).warning, format!("{name} is out of date"));
    let label = format!("Export again ({})", Action::ExportAgain.shortcut_text(ui.ctx()));
    if ui.small_button(label).clicked() {
        app.menus.choose(Action::ExportAgain);
    }
}
