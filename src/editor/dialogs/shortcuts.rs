//! The sheet of every key, made from the list of actions, and of what the mouse does.

use eframe::egui::{self, ScrollArea, Sense, Ui, vec2};

use crate::editor::actions::{Action, Category};
use crate::editor::theme::Palette;
use crate::editor::widgets;

const MOUSE: [(&str, &str); 10] = [
    ("Look and fly", "Right + WASD, Q, E"),
    ("Orbit", "Middle, or Alt+Left"),
    ("Pan", "Shift+Middle"),
    ("Zoom to the pointer", "Wheel"),
    ("Select", "Click, or drag a box"),
    ("Add to selection", "Shift+Click"),
    ("Move a copy", "Shift+Drag"),
    ("Switch snapping", concat!(command_key!(), "+Drag")),
    ("Menu", "Right click"),
    ("Cancel, deselect", "Escape"),
];

/// The categories in each column. The mouse heads the first.
const COLUMNS: [&[Category]; 4] = [
    &[Category::File, Category::Help],
    &[Category::Edit, Category::Navigation],
    &[Category::Add, Category::Tools],
    &[Category::Arrange, Category::View],
];

/// Returns whether it stays open.
pub fn shortcut_sheet(context: &egui::Context) -> bool {
    let modal = super::modal(context, "Keyboard and mouse", 1080.0, |ui| {
        super::title(ui, "Keyboard and mouse");
        let height = context.content_rect().height() - 160.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(20.0, 0.0);
            ui.columns(COLUMNS.len(), |columns| {
                heading(&mut columns[0], "Mouse");
                MOUSE.iter().for_each(|(what, how)| line(&mut columns[0], what, how));
                for (ui, categories) in columns.iter_mut().zip(COLUMNS) {
                    categories.iter().for_each(|&category| list(ui, category));
                }
            });
        });
        widgets::button_row(ui, |ui| widgets::primary_button(ui, "Close").clicked())
    });
    !modal.inner && !modal.should_close()
}

fn heading(ui: &mut Ui, title: &str) {
    ui.vertical(|ui| {
        ui.add_space(4.0);
        widgets::section(ui, title);
        ui.add_space(4.0);
    });
}

fn list(ui: &mut Ui, category: Category) {
    use Action::*;
    heading(ui, category.label());
    for &action in Action::ALL.iter().filter(|action| action.category() == category) {
        let keys = action.shortcut_text(ui.ctx());
        match action {
            GoToBookmark1 => line(ui, "Go to bookmark", &format!("{keys} to 4")),
            SetBookmark1 => line(ui, "Set bookmark", &format!("{keys} to 4")),
            GoToBookmark2 | GoToBookmark3 | GoToBookmark4 => {}
            SetBookmark2 | SetBookmark3 | SetBookmark4 => {}
            _ if keys.is_empty() => {}
            _ => line(ui, action.label().trim_end_matches('…'), &keys),
        }
    }
}

fn line(ui: &mut Ui, what: &str, how: &str) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 21.0), Sense::hover());
    let end = widgets::paint_note(ui, rect.with_max_x(rect.right() + 8.0), how);
    widgets::paint_text(ui, rect.with_max_x(end - 6.0), what, Palette::of(ui.ctx()).text);
}
