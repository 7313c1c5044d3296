//! The bar over the viewport: snapping, axes, and what is displayed.

use eframe::egui::containers::menu::MenuConfig;
use eframe::egui::{ComboBox, Ui};

use super::App;
use crate::editor::actions::Action::{self, *};
use crate::editor::icons::Icon;
use crate::editor::settings::{ANGLE_STEPS, GRID_STEPS};
use crate::editor::widgets::{bar_menu, short_number};

const DISPLAY: &[Action] = &[
    ToggleGrid,
    ToggleEdges,
    ToggleShadows,
    ToggleBackFaces,
    ToggleZones,
    ToggleJoins,
    ToggleLegend,
];
const OCTREE: &[Action] = &[ToggleSlice, ToggleVoxels, ToggleLeaves, ToggleNodes, ToggleLinks];
const COLLISION: &[Action] = &[ToggleTree, ToggleOverlaps];

pub fn view_bar(ui: &mut Ui, app: &mut App) {
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.horizontal_wrapped(|ui| {
        ui.set_row_height(24.0);
        if !top_bar_has_room(ui) {
            snapping(ui, app);
            ui.separator();
        }
        let menus = &mut app.menus;
        bar_menu(ui, "Display", MenuConfig::new(), |ui| menus.items(ui, DISPLAY));
        menus.switch_labelled(ui, ToggleSection, "Section");
        menus.switch_labelled(ui, ToggleFloorPlan, "Plan");
        menus.switch(ui, ToggleXRay);
        for group in [OCTREE, COLLISION] {
            ui.separator();
            group.iter().for_each(|&action| menus.switch(ui, action));
        }
        ui.separator();
        app.navigation.filters_ui(ui);
    });
}

/// Whether the controls of [`snapping`] fit in the top bar, which leaves this one to the overlays.
pub fn top_bar_has_room(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() >= 1120.0
}

pub fn snapping(ui: &mut Ui, app: &mut App) {
    let axes = if app.settings.local_axes { Icon::Local } else { Icon::World };
    app.menus.icon_button(ui, ToggleLocal, axes);
    app.menus.icon_button(ui, ToggleSnap, Icon::Magnet);
    let settings = &mut app.settings;
    steps(ui, "Grid step", &mut settings.grid_metres, &GRID_STEPS, " m");
    steps(ui, "Angle step", &mut settings.angle_degrees, &ANGLE_STEPS, "°");
}

fn steps(ui: &mut Ui, name: &str, value: &mut f64, offered: &[f64], unit: &str) {
    let text = |step| format!("{}{unit}", short_number(step, 3));
    let list = ComboBox::from_id_salt(name).width(20.0).height(400.0).selected_text(text(*value));
    let list = list.show_ui(ui, |ui| {
        for &step in offered {
            ui.selectable_value(value, step, text(step));
        }
    });
    list.response.accessible_name(name).on_hover_text(name);
}
