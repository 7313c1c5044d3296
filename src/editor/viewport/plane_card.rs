//! The controls of a movable plane, floating in the viewport's upper left corner, and its handle.

use eframe::egui::{Slider, SliderClamping, Ui};
use voxwing_authoring::picture::Plane;
use voxwing_runtime::geometry::Aabb;

use super::{View, Viewport, plane_handle};
use crate::editor::fields::{self, PLACE};

pub struct PlaneCard<'a> {
    pub title: &'static str,
    /// The axis that the plane lies across, and where it meets it.
    pub axis: &'a mut usize,
    pub position: &'a mut f64,
}

impl PlaneCard<'_> {
    /// The slider runs through `bounds`, and `more` adds controls after it.
    pub fn show(
        self,
        viewport: &mut Viewport,
        view: &View,
        bounds: &Aabb,
        more: impl FnOnce(&mut Ui),
    ) {
        let plane = Plane { axis: *self.axis, position: *self.position, bounds: *bounds };
        if let Some(position) = plane_handle::show(viewport, view, self.title, &plane) {
            *self.position = position;
        }
        viewport.card(view, self.title, |ui| {
            self.controls(ui, bounds, (view.rect.width() - 560.0).clamp(60.0, 200.0));
            more(ui);
        });
    }

    fn controls(self, ui: &mut Ui, bounds: &Aabb, slider_width: f32) {
        ui.spacing_mut().slider_width = slider_width;
        for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            if ui.selectable_value(self.axis, axis, name).changed() {
                *self.position = bounds.center()[axis];
            }
        }
        ui.spacing_mut().item_spacing.x = 6.0;
        let (low, high) = (bounds.min[*self.axis], bounds.max[*self.axis]);
        ui.name_inputs(self.title, |ui| {
            let slider = Slider::new(self.position, low..=high).show_value(false);
            ui.add(slider.clamping(SliderClamping::Never).smart_aim(false));
            fields::bare(ui, self.position, &PLACE.at_speed((high - low) / 400.0), 72.0);
        });
    }
}
