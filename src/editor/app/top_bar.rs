//! The menus, undo and redo, the level's name, Generate and Export.

use eframe::egui::{Align, Button, FontId, Label, Layout, MenuBar, Rect, RichText, Ui, vec2};

use super::App;
use super::view_bar;
use crate::editor::actions::{Action, Category};
use crate::editor::icons::Icon;
use crate::editor::menus::submenu;
use crate::editor::navigation::GENERATE_WIDTH;
use crate::editor::theme::Palette;
use crate::editor::widgets;
use crate::samples::SAMPLES;

const EXPORT_STATE_WIDTH: f32 = 220.0;

pub fn top_bar(ui: &mut Ui, app: &mut App) {
    let size = vec2(ui.available_width(), 26.0);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let export = widgets::secondary_button(ui, "Export…").on_hover_text(Action::Export.help());
        if export.clicked() {
            app.menus.choose(Action::Export);
        }
        ui.separator();
        let layout = Layout::left_to_right(Align::Center);
        ui.allocate_ui_with_layout(vec2(GENERATE_WIDTH, size.y), layout, |ui| {
            ui.set_min_width(GENERATE_WIDTH);
            app.navigation.generate_ui(ui, &app.document);
        });
        export_state(ui, app);
        ui.with_layout(layout, |ui| {
            ui.spacing_mut().interact_size.y = size.y;
            MenuBar::new().ui(ui, |ui| menus_and_name(ui, app));
        });
    });
}

/// Whether the last export still matches the level. If not, a click writes it again.
fn export_state(ui: &mut Ui, app: &mut App) {
    let Some((name, is_current)) = app.files.last_export() else { return };
    ui.allocate_ui(vec2(EXPORT_STATE_WIDTH, 26.0), |ui| {
        let text = |text: String| RichText::new(text).size(12.5);
        if is_current {
            ui.add(Label::new(text(format!("Exported to {name}")).weak()).truncate());
            return;
        }
        let text = text(format!("{name} is out of date")).color(Palette::of(ui.ctx()).warning);
        let help = format!("Export again ({})", Action::ExportAgain.shortcut_text(ui.ctx()));
        if ui.add(Button::new(text).truncate()).on_hover_text(help).clicked() {
            app.menus.choose(Action::ExportAgain);
        }
    });
}

fn menus_and_name(ui: &mut Ui, app: &mut App) {
    ui.spacing_mut().button_padding.x = 8.0;
    ui.spacing_mut().item_spacing.x = 0.0;
    for category in Category::ALL {
        ui.menu_button(category.label(), |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.set_min_width(230.0);
            match category {
                Category::File => file_menu(ui, app),
                Category::Edit => edit_menu(ui, app),
                _ => app.menus.category(ui, category),
            }
        });
    }
    ui.add_space(10.0);
    app.menus.icon_button(ui, Action::Undo, Icon::Undo);
    app.menus.icon_button(ui, Action::Redo, Icon::Redo);
    if view_bar::top_bar_has_room(ui) {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.add_space(4.0);
        ui.separator();
        view_bar::snapping(ui, app);
    }
    level_name(ui, ui.available_rect_before_wrap().shrink2(vec2(16.0, 0.0)), app);
}

/// In the middle of `room`, with a dot while there are unsaved changes.
fn level_name(ui: &Ui, room: Rect, app: &App) {
    let (palette, name) = (Palette::of(ui.ctx()), app.files.name());
    let font = FontId::proportional(13.5);
    let width = ui.painter().layout_no_wrap(name.to_owned(), font, palette.text).size().x;
    let left = room.center().x - width / 2.0;
    let rect = room.with_min_x(left.max(room.left()));
    let end = rect.left() + widgets::paint_text(ui, rect, name, palette.text_weak);
    if app.document.is_modified() {
        ui.painter().circle_filled([end + 8.0, rect.center().y + 1.0].into(), 3.0, palette.warning);
    }
}

fn file_menu(ui: &mut Ui, app: &mut App) {
    app.menus.items(ui, &[Action::New, Action::Open]);
    ui.add_enabled_ui(!app.settings.recent_files.is_empty(), |ui| {
        submenu(ui, "Open recent", |ui| recent_files(ui, app));
    });
    submenu(ui, "Open sample", |ui| {
        for (index, sample) in SAMPLES.iter().enumerate() {
            if ui.add(Button::new(sample.name).shortcut_text(sample.description)).clicked() {
                app.open_sample(index);
            }
        }
    });
    app.menus.later_runs(ui, Category::File);
}

fn recent_files(ui: &mut Ui, app: &mut App) {
    for path in app.settings.recent_files.clone() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let folder = path.parent().and_then(|it| it.file_name()).unwrap_or_default();
        let button = Button::new(name.as_ref()).shortcut_text(folder.to_string_lossy().as_ref());
        if ui.add(button).on_hover_text(path.display().to_string()).clicked() {
            app.open(path);
        }
    }
    ui.separator();
    if ui.button("Clear the list").clicked() {
        app.settings.recent_files.clear();
    }
}

fn edit_menu(ui: &mut Ui, app: &mut App) {
    let steps =
        [(Action::Undo, app.document.undo_label()), (Action::Redo, app.document.redo_label())];
    for (action, step) in steps {
        let label = format!("{} {}", action.label(), step.unwrap_or_default().to_lowercase());
        app.menus.item_labelled(ui, action, label.trim_end());
    }
    app.menus.later_runs(ui, Category::Edit);
}
