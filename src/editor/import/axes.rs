//! The rows that say how a file is read, shared by the import page and the inspector.

use eframe::egui::{Checkbox, ComboBox, Ui};
use voxwing_authoring::import::{ImportOptions, Model, Preset, UpAxis};

use crate::editor::fields::{self, TYPED_LENGTH};
use crate::editor::theme::Palette;
use crate::editor::widgets::row;

const AXES: [(UpAxis, &str, &str); 2] = [
    (UpAxis::Y, "Y", "The file's Y axis points up"),
    (UpAxis::Z, "Z", "The file's Z axis points up"),
];

const UNITS: [(f64, &str, &str); 5] = [
    (1.0, "m", "The file is in metres"),
    (0.01, "cm", "The file is in centimetres"),
    (0.001, "mm", "The file is in millimetres"),
    (0.3048, "ft", "The file is in feet"),
    (0.0254, "in", "The file is in inches"),
];

/// The preset, the up axis and the unit, with a way back if they do not suit the file.
pub fn axes_rows(ui: &mut Ui, options: &mut ImportOptions, model: &Model) {
    let format = model.format();
    row(ui, "Preset", |ui| {
        let current = options.preset_for(format);
        let menu = ComboBox::from_id_salt("preset").width(ui.available_width()).truncate();
        menu.selected_text(current.label()).show_ui(ui, |ui| {
            for preset in Preset::ALL {
                if ui.selectable_label(preset == current, preset.label()).clicked() {
                    options.set_preset(format, preset);
                }
            }
        });
    });
    if let Some(axis) = fields::choice(ui, "Up", Some(options.up_for(format)), &AXES) {
        options.set_up(format, axis);
    }
    let mut unit = options.unit_for(format);
    fields::number(ui, "Unit", &mut unit, &TYPED_LENGTH)
        .on_hover_text("The length of one unit of the file");
    unit = fields::choice(ui, "", Some(unit), &UNITS).unwrap_or(unit);
    if unit != options.unit_for(format) {
        options.set_unit(format, unit);
    }
    if let Some(misalignment) = model.misalignment(options) {
        let warning = Palette::of(ui.ctx()).warning;
        ui.colored_label(warning, format!("Out of line: {}.", misalignment.cause));
        if ui.button("Line it up").on_hover_text(misalignment.remedy).clicked() {
            let ImportOptions { preset, up, unit, .. } = model.proposed_options();
            (options.preset, options.up, options.unit) = (preset, up, unit);
        }
    }
}

/// Shown only for a file that has collision meshes.
pub fn collision_row(ui: &mut Ui, options: &mut ImportOptions, model: &Model) {
    if !model.has_collision_parts() && !options.collision_only {
        return;
    }
    row(ui, "Parts", |ui| {
        let switch = ui.add(Checkbox::new(&mut options.collision_only, "Collision meshes only"));
        if switch.on_hover_text("Those named like UCX_Wall or Wall-colonly").changed() {
            options.only.clear();
        }
    });
}
