//! The tabs under the viewport.

use eframe::egui::{
    Align, Align2, Color32, FontId, Frame, Layout, Margin, Panel, Response, Role, Sense, Ui,
    WidgetInfo, pos2, vec2,
};
use serde::{Deserialize, Serialize};

use super::problems;
use crate::editor::App;
use crate::editor::actions::Action;
use crate::editor::icons::Icon;
use crate::editor::theme::{PADDING, Palette};
use crate::editor::widgets;

const TAB_HEIGHT: f32 = 28.0;
const TAB_PADDING: f32 = 11.0;
/// One for all tabs, so that they stay under the pointer. It holds the 15 axes of two boxes.
const FIRST_HEIGHT: f32 = 216.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tab {
    Routes,
    Flight,
    NoPath,
    Problems,
    Layers,
    Changes,
    Voxel,
    Probe,
    Leaks,
    Octree,
    Contacts,
    Tree,
}

impl Tab {
    const ALL: [Self; 12] = [
        Self::Routes,
        Self::Flight,
        Self::NoPath,
        Self::Problems,
        Self::Layers,
        Self::Changes,
        Self::Voxel,
        Self::Probe,
        Self::Leaks,
        Self::Octree,
        Self::Contacts,
        Self::Tree,
    ];

    fn label(self) -> &'static str {
        match self {
            Self::Routes => "Routes",
            Self::Flight => "Flight",
            Self::Problems => "Problems",
            Self::NoPath => "No path",
            Self::Layers => "Layers",
            Self::Changes => "Changes",
            Self::Voxel => "Voxel",
            Self::Probe => "Probe",
            Self::Leaks => "Leaks",
            Self::Octree => "Octree",
            Self::Contacts => "Contacts",
            Self::Tree => "AABB tree",
        }
    }

    fn contents(self, ui: &mut Ui, app: &mut App) {
        match self {
            Self::Routes => {
                if app.navigation.routes_tab(ui, &mut app.document, &mut app.viewport) {
                    app.menus.choose(Action::ExplainRoute);
                }
            }
            Self::Flight => {
                app.flight.tab(ui, &mut app.document, &mut app.viewport, &mut app.navigation)
            }
            Self::Problems => problems::show(ui, app),
            Self::NoPath | Self::Layers | Self::Changes | Self::Voxel => app.explain_tab(ui, self),
            Self::Probe => app.navigation.probe_tab(ui, &app.document),
            Self::Leaks => app.navigation.leaks_tab(ui, &app.document, &mut app.viewport),
            Self::Contacts => app.collision.contacts_tab(ui, &mut app.document, &mut app.viewport),
            Self::Tree => app.collision.tree_tab(ui, &mut app.document, &mut app.viewport),
            Self::Octree => app.navigation.octree_tab(ui, &mut app.viewport),
        }
    }

    /// How many things in it need attention, and how badly.
    fn badge(self, app: &App, palette: &Palette) -> (usize, Color32) {
        match self {
            Self::Routes => (app.navigation.failed_routes(&app.document), palette.error),
            Self::Problems => {
                let list = app.problems.list();
                let has_error = list.first().is_some_and(|problem| problem.kind.is_error());
                (list.len(), if has_error { palette.error } else { palette.warning })
            }
            Self::Leaks => (app.navigation.leaving_routes(&app.document), palette.warning),
            _ => (0, palette.text),
        }
    }
}

/// Closed, it keeps its row of tabs, so that their badges stay in sight.
pub fn dock(ui: &mut Ui, app: &mut App) {
    let frame = Frame::new().fill(Palette::of(ui.ctx()).panel);
    if !app.settings.show_dock {
        Panel::bottom("closed dock").frame(frame).show(ui, |ui| tabs(ui, app));
        return;
    }
    let tallest = (ui.available_height() * 0.7).max(110.0);
    let panel = Panel::bottom("dock")
        .resizable(true)
        .default_size(FIRST_HEIGHT)
        .size_range(110.0..=tallest);
    panel.frame(frame).show(ui, |ui| {
        ui.take_available_space();
        tabs(ui, app);
        Frame::new().inner_margin(Margin::symmetric(PADDING, 2)).show(ui, |ui| {
            let tab = app.settings.tab;
            ui.push_id(tab, |ui| tab.contents(ui, app));
        });
    });
}

/// In a narrow window they run on to a second row.
fn tabs(ui: &mut Ui, app: &mut App) {
    let palette = Palette::of(ui.ctx());
    Frame::new().fill(palette.chrome).show(ui, |ui| {
        let first_row = vec2(ui.available_width(), TAB_HEIGHT);
        ui.allocate_ui_with_layout(first_row, Layout::right_to_left(Align::Min), |ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
            let (icon, name) = match app.settings.show_dock {
                true => (Icon::ChevronDown, "Close the bottom panel"),
                false => (Icon::ChevronUp, "Open the bottom panel"),
            };
            ui.add_space(4.0);
            let button = widgets::icon_button(ui, icon, name, false).on_hover_text(name);
            app.settings.show_dock ^= button.clicked();
            ui.with_layout(Layout::left_to_right(Align::Min).with_main_wrap(true), |ui| {
                for tab in Tab::ALL {
                    let in_front = app.settings.show_dock && app.settings.tab == tab;
                    if tab_button(ui, tab.label(), in_front, tab.badge(app, palette)).clicked() {
                        app.show_tab(tab);
                    }
                }
            });
        });
    });
}

fn tab_button(ui: &mut Ui, label: &str, in_front: bool, badge: (usize, Color32)) -> Response {
    let (palette, painter) = (Palette::of(ui.ctx()), ui.painter().clone());
    let text =
        painter.layout_no_wrap(label.into(), FontId::proportional(13.5), Color32::PLACEHOLDER);
    let count =
        painter.layout_no_wrap(widgets::grouped(badge.0), FontId::proportional(11.5), badge.1);
    let pill = vec2(count.size().x + 11.0, 16.0);
    let width = text.size().x + 2.0 * TAB_PADDING + if badge.0 > 0 { pill.x + 4.0 } else { 0.0 };
    let (rect, response) = ui.allocate_exact_size(vec2(width, TAB_HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, in_front, label));
    if in_front {
        painter.rect_filled(rect, 0, palette.panel);
        painter.rect_filled(rect.with_max_y(rect.top() + 2.0), 0, palette.accent);
    }
    let colour =
        if in_front || response.hovered() { palette.text_strong } else { palette.text_weak };
    painter.galley(
        pos2(rect.left() + TAB_PADDING, rect.center().y - text.size().y / 2.0),
        text,
        colour,
    );
    if badge.0 > 0 {
        let pill = Align2::RIGHT_CENTER
            .anchor_size(rect.right_center() - vec2(TAB_PADDING - 3.0, 0.0), pill);
        painter.rect_filled(pill, 8, badge.1.gamma_multiply(0.2));
        painter.galley(pill.center() - count.size() / 2.0, count, badge.1);
    }
    response
}
