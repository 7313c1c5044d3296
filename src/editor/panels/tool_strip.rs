//! The column of tools and shapes at the viewport's left edge.

use eframe::egui::{ScrollArea, Ui, scroll_area::ScrollBarVisibility};

use crate::editor::actions::Action;
use crate::editor::menus::Menus;
use crate::editor::tools::Tool;

pub fn tool_strip(ui: &mut Ui, menus: &mut Menus) {
    use Action::*;
    let tools = Tool::ALL.map(Tool::action);
    let shapes = [AddBox, AddSphere, AddCapsule, AddRamp, AddRoom];
    let area = ScrollArea::vertical().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
    area.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, run) in [&tools[..], &[AddVolume, AddRoute], &shapes].into_iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for (action, icon) in run.iter().filter_map(|&action| Some((action, action.icon()?))) {
                menus.icon_button(ui, action, icon);
            }
        }
    });
}
