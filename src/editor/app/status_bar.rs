//! The bottom row: the tabs, the state of the bake, what is being read or written, and what the
//! mouse does just now.

use eframe::egui::{
    Align, Align2, Color32, FontId, Label, Layout, RichText, Role, Sense, Ui, WidgetInfo, pos2,
    vec2,
};

use super::App;
use crate::editor::tabs::Tab;
use crate::editor::theme::Palette;
use crate::editor::widgets;

/// In points.
const HEIGHT: f32 = 26.0;
const TAB_MARGIN: f32 = 10.0;

pub fn status_bar(ui: &mut Ui, app: &mut App) {
    ui.style_mut().override_font_id = Some(FontId::proportional(12.5));
    let size = vec2(ui.available_width(), HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            Tab::ALL.into_iter().for_each(|tab| tab_button(ui, app, tab));
        });
        ui.add_space(10.0);
        app.navigation.status_ui(ui);
        if let Some(activity) = app.files.activity() {
            ui.separator();
            ui.colored_label(Palette::of(ui.ctx()).accent, activity);
            if app.files.is_reading() && ui.small_button("Stop").clicked() {
                app.files.stop_reading();
            }
        }
        let of_a_tool = app.navigation.hint().or(app.collision.hint()).or(app.tools.hint());
        let of_a_tool = of_a_tool.filter(|_| !app.flight.is_piloting()).or(app.flight.hint());
        let hint = of_a_tool.filter(|_| !app.viewport.is_flying()).unwrap_or(app.viewport.hint());
        ui.add_space(16.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(hint).weak()).truncate());
        });
    });
}

/// How many things in a tab need attention, and how badly.
fn badge(app: &App, tab: Tab, palette: &Palette) -> (usize, Color32) {
    let document = &app.document;
    // A level with nothing in it lacks a volume too, but that is nobody's mistake yet.
    let is_blank = document.objects().is_empty()
        && document.routes().is_empty()
        && document.volumes().is_empty();
    match tab {
        Tab::Routes => (app.navigation.failed_routes(document), palette.error),
        Tab::Problems if !is_blank => {
            let list = app.problems.list();
            let has_error = list.first().is_some_and(|problem| problem.kind.is_error());
            let count = list.len() + app.navigation.leak_count(document);
            (count, if has_error { palette.error } else { palette.warning })
        }
        _ => (0, palette.text),
    }
}

fn tab_button(ui: &mut Ui, app: &mut App, tab: Tab) {
    let (palette, painter) = (Palette::of(ui.ctx()), ui.painter().clone());
    let in_front = tab.pages().any(|page| app.is_in_front(page));
    let (count, tint) = badge(app, tab, palette);
    let font = FontId::proportional(13.5);
    let text = painter.layout_no_wrap(tab.label().into(), font, Color32::PLACEHOLDER);
    let number = painter.layout_no_wrap(widgets::grouped(count), FontId::proportional(11.5), tint);
    let pill = vec2(number.size().x + 11.0, 16.0);
    let width = text.size().x + 2.0 * TAB_MARGIN + if count > 0 { pill.x + 4.0 } else { 0.0 };
    let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, in_front, tab.label()));
    if in_front {
        painter.rect_filled(rect, 0, palette.panel);
        painter.rect_filled(rect.with_min_y(rect.bottom() - 2.0), 0, palette.accent);
    }
    let colour = if in_front || response.hovered() { palette.text_strong } else { palette.text };
    let corner = pos2(rect.left() + TAB_MARGIN, rect.center().y - text.size().y / 2.0);
    painter.galley(corner, text, colour);
    if count > 0 {
        let pill = Align2::RIGHT_CENTER.anchor_size(rect.right_center() - vec2(8.0, 0.0), pill);
        painter.rect_filled(pill, 8, tint.gamma_multiply(0.2));
        painter.galley(pill.center() - number.size() / 2.0, number, tint);
    }
    if response.on_hover_text(tab.question()).clicked() {
        app.toggle_tab(tab);
    }
}
