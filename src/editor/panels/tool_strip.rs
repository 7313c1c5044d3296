//! The column of tools and shapes at the viewport's left edge.

use eframe::egui::{ScrollArea, Ui, scroll_area::ScrollBarVisibility, vec2};

use crate::editor::actions::Action::{self, *};
use crate::editor::menus::Menus;
use crate::editor::tools::Tool;

const MARKS: [Action; 3] = [AddVolume, AddRoute, AddSquad];
const SHAPES: [Action; 6] = [AddRoom, AddBox, AddCylinder, AddSphere, AddRamp, AddStairs];
/// In points: a button with its gap, and all else that the strip holds.
const BUTTON: [f32; 2] = [30.0, 27.0];
const AROUND: [f32; 2] = [7.0, 21.0];

/// One column, or two where `height` would cut off the last buttons.
pub fn tool_strip_width(height: f32) -> f32 {
    let buttons = (Tool::ALL.len() + MARKS.len() + SHAPES.len()) as f32;
    let columns = if height >= buttons * BUTTON[1] + AROUND[1] { 1.0 } else { 2.0 };
    columns * BUTTON[0] + AROUND[0]
}

pub fn tool_strip(ui: &mut Ui, menus: &mut Menus) {
    let tools = Tool::ALL.map(Tool::action);
    let columns = (ui.available_width() / BUTTON[0]).round().max(1.0) as usize;
    let area = ScrollArea::vertical().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
    area.show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 1.0);
        for (index, run) in [&tools[..], &MARKS, &SHAPES].into_iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for row in run.chunks(columns) {
                ui.horizontal(|ui| {
                    for (action, icon) in row.iter().filter_map(|&it| Some((it, it.icon()?))) {
                        menus.icon_button(ui, action, icon);
                    }
                });
            }
        }
    });
}
