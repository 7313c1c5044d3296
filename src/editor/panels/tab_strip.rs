//! The row of tabs: the everyday ones, then those that explain, and far right the internals.
//! Groups that do not fit fold into a menu, the last first.

use eframe::egui::containers::menu::MenuConfig;
use eframe::egui::{
    Align, Align2, Color32, FontId, Layout, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2,
};

use super::Tab::{self, *};
use crate::editor::App;
use crate::editor::icons::Icon;
use crate::editor::theme::Palette;
use crate::editor::widgets;

const EVERYDAY: &[Tab] = &[Routes, Flight, Problems];
const EXPLAINING: &[Tab] = &[NoPath, Leaks, Layers, Changes];
const INTERNALS: &[Tab] = &[Voxel, Probe, Octree, Contacts, Tree];

/// In points.
const HEIGHT: f32 = 28.0;
const MARGIN: f32 = 11.0;
const DIVIDER: f32 = 9.0;
const MENU_WIDTH: f32 = 96.0;
/// For the button that closes the panel, and for badges, so that their coming folds nothing.
const RESERVED: f32 = 104.0;

pub fn tab_strip(ui: &mut Ui, app: &mut App) {
    let strip = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), HEIGHT));
    ui.painter().rect_filled(strip, 0, Palette::of(ui.ctx()).chrome);
    let [everyday, explaining, internals] =
        [EVERYDAY, EXPLAINING, INTERNALS].map(|group| width_of(ui, group));
    let room = strip.width() - RESERVED - everyday - explaining - DIVIDER;
    let (shows_explaining, shows_internals) = (room >= MENU_WIDTH, room >= internals + DIVIDER);

    ui.allocate_ui_with_layout(strip.size(), Layout::left_to_right(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        EVERYDAY.iter().for_each(|&tab| tab_button(ui, app, tab));
        if shows_explaining {
            divider(ui);
            EXPLAINING.iter().for_each(|&tab| tab_button(ui, app, tab));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add_space(4.0);
            closing_button(ui, app);
            if shows_internals {
                INTERNALS.iter().rev().for_each(|&tab| tab_button(ui, app, tab));
                divider(ui);
            } else if shows_explaining {
                folded(ui, app, "Internals", &[INTERNALS]);
            } else {
                folded(ui, app, "More", &[EXPLAINING, INTERNALS]);
            }
        });
    });
}

fn font() -> FontId {
    FontId::proportional(13.5)
}

fn width_of(ui: &Ui, group: &[Tab]) -> f32 {
    let text =
        |tab: &Tab| ui.painter().layout_no_wrap(tab.label().into(), font(), Color32::PLACEHOLDER);
    group.iter().map(|tab| text(tab).size().x + 2.0 * MARGIN).sum()
}

fn is_in_front(app: &App, tab: Tab) -> bool {
    app.settings.show_dock && app.settings.tab == tab
}

fn divider(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(DIVIDER, 14.0), Sense::hover());
    ui.painter().vline(rect.center().x, rect.y_range(), (1.0, Palette::of(ui.ctx()).hovered));
}

fn closing_button(ui: &mut Ui, app: &mut App) {
    let (icon, name) = match app.settings.show_dock {
        true => (Icon::ChevronDown, "Close the bottom panel"),
        false => (Icon::ChevronUp, "Open the bottom panel"),
    };
    let button = widgets::icon_button(ui, icon, name, false).on_hover_text(name);
    app.settings.show_dock ^= button.clicked();
}

/// A menu of tabs. While one of them is in front, the menu goes by its name.
fn folded(ui: &mut Ui, app: &mut App, name: &'static str, groups: &[&[Tab]]) {
    let front = groups.concat().into_iter().find(|&tab| is_in_front(app, tab));
    let menu = widgets::bar_menu(ui, front.map_or(name, Tab::label), MenuConfig::new(), |ui| {
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &tab in *group {
                let entry = ui.selectable_label(front == Some(tab), tab.label());
                if entry.on_hover_text(tab.help()).clicked() {
                    app.show_tab(tab);
                }
            }
        }
    });
    if front.is_some() {
        let top = menu.rect.center().y - HEIGHT / 2.0;
        let mark = Rect::from_x_y_ranges(menu.rect.x_range(), top..=top + 2.0);
        ui.painter().rect_filled(mark, 0, Palette::of(ui.ctx()).accent);
    }
}

fn tab_button(ui: &mut Ui, app: &mut App, tab: Tab) {
    let (palette, painter) = (Palette::of(ui.ctx()), ui.painter().clone());
    let (in_front, (count, tint)) = (is_in_front(app, tab), tab.badge(app, palette));
    let text = painter.layout_no_wrap(tab.label().into(), font(), Color32::PLACEHOLDER);
    let number = painter.layout_no_wrap(widgets::grouped(count), FontId::proportional(11.5), tint);
    let pill = vec2(number.size().x + 11.0, 16.0);
    let width = text.size().x + 2.0 * MARGIN + if count > 0 { pill.x + 4.0 } else { 0.0 };
    let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, in_front, tab.label()));
    if in_front {
        painter.rect_filled(rect, 0, palette.panel);
        painter.rect_filled(rect.with_max_y(rect.top() + 2.0), 0, palette.accent);
    }
    let at_rest = if EVERYDAY.contains(&tab) { palette.text } else { palette.text_weak };
    let colour = if in_front || response.hovered() { palette.text_strong } else { at_rest };
    painter.galley(pos2(rect.left() + MARGIN, rect.center().y - text.size().y / 2.0), text, colour);
    if count > 0 {
        let pill = Align2::RIGHT_CENTER.anchor_size(rect.right_center() - vec2(9.0, 0.0), pill);
        painter.rect_filled(pill, 8, tint.gamma_multiply(0.2));
        painter.galley(pill.center() - number.size() / 2.0, number, tint);
    }
    if response.on_hover_text(tab.help()).clicked() {
        app.show_tab(tab);
    }
}
