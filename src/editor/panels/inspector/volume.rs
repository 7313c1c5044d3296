//! A volume's box, and how finely it is cut into voxels.

use eframe::egui::{Slider, Ui};
use voxwing_authoring::document::VolumeId;
use voxwing_authoring::level::{MAX_LAYERS, Resolution};
use voxwing_runtime::svo::Grid;

use super::Form;
use super::fields::{self, ANGLE, PLACE, Quantity, SIZE, VOXEL};
use crate::editor::actions::Action;
use crate::editor::theme::Palette;
use crate::editor::widgets::{self, grouped};

const LAYERS: Quantity = Quantity::new(0.0..=MAX_LAYERS as f64, 0.0, "");

pub fn show(ui: &mut Ui, form: &mut Form, id: VolumeId) {
    widgets::section(ui, "Octree");
    resolution(ui, form, id);
    form.estimate.show(ui, form.document);
    widgets::section(ui, "Box");
    form.fields("Move", id, |it| fields::vector(ui, "Centre", &mut it.center, &PLACE));
    form.fields("Resize", id, |it| fields::vector(ui, "Size", &mut it.size, &SIZE));
    form.fields("Rotate", id, |it| fields::vector(ui, "Rotation", &mut it.rotation, &ANGLE));
    widgets::row(ui, "", |ui| {
        form.menus.button_labelled(ui, Action::FitVolume, "Fit to the level")
    });
}

/// The layer count and the voxel size. Whichever was set last is kept, and the other follows.
pub fn resolution(ui: &mut Ui, form: &mut Form, id: VolumeId) {
    form.fields("Set resolution", id, |volume| {
        let grid = Grid::new(&volume.to_runtime());
        let (mut layers, mut voxel) = match (&grid, volume.resolution) {
            (Ok(grid), _) => (grid.layers(), grid.voxel_size()),
            (Err(_), Resolution::VoxelSize(voxel)) => (MAX_LAYERS, voxel),
            (Err(_), Resolution::Layers(layers)) => (layers, 0.0),
        };
        let (before, mut typed) = (layers, layers.into());
        widgets::row(ui, "Layers", |ui| {
            ui.spacing_mut().slider_width = ui.available_width() - 44.0;
            let slider = ui.add(Slider::new(&mut layers, 0..=MAX_LAYERS).show_value(false));
            let field = fields::whole(ui, &mut typed, &LAYERS, ui.available_width());
            (slider | field.accessible_name("Layer count"))
                .on_hover_text("Each layer more halves the voxel");
        });
        if let Some(layers) = [layers, typed as u8].into_iter().find(|&it| it != before) {
            volume.resolution = Resolution::Layers(layers);
        }
        if fields::number(ui, "Voxel size", &mut voxel, &VOXEL).changed() {
            volume.resolution = Resolution::VoxelSize(voxel);
        }
        match grid {
            Ok(grid) => {
                let [x, y, z] = grid.dimensions().to_array().map(|side| grouped(side as usize));
                widgets::row(ui, "", |ui| fields::note(ui, format!("{x} × {y} × {z} voxels")));
            }
            Err(error) => drop(ui.colored_label(Palette::of(ui.ctx()).error, error.to_string())),
        }
    });
}
