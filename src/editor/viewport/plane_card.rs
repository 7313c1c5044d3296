//! The controls of a movable plane, floating in the viewport's upper left corner, and its handle.

use eframe::egui::{Area, DragValue, Frame, Id, Margin, Order, Slider, SliderClamping, Ui, vec2};
use voxwing_authoring::view::Plane;
use voxwing_runtime::geometry::Aabb;

use super::{View, plane_handle};
use crate::editor::theme::{Palette, ROW_HEIGHT};
use crate::editor::widgets::paint_text;

pub struct PlaneCard<'a> {
    pub title: &'static str,
    /// How many cards are above this one.
    pub row: u8,
    /// The axis that the plane lies across, and where it meets it.
    pub axis: &'a mut usize,
    pub position: &'a mut f64,
}

impl PlaneCard<'_> {
    /// The slider runs through `bounds`, and `more` adds controls after it.
    pub fn show(self, view: &View, bounds: &Aabb, more: impl FnOnce(&mut Ui)) {
        let context = &view.response.ctx;
        let plane = Plane { axis: *self.axis, position: *self.position, bounds: *bounds };
        if let Some(position) = plane_handle::show(view, self.title, &plane) {
            *self.position = position;
        }
        let palette = Palette::of(context);
        let corner = view.rect.left_top() + vec2(10.0, 10.0 + 36.0 * f32::from(self.row));
        let frame = Frame::new()
            .fill(palette.panel.gamma_multiply(0.92))
            .corner_radius(6)
            .inner_margin(Margin::symmetric(9, 4));
        let area = Area::new(Id::unique(self.title)).order(Order::Middle).fixed_pos(corner);
        area.fade_in(false).show(context, |ui| {
            ui.set_clip_rect(view.rect);
            frame.show(ui, |ui| {
                ui.horizontal(|ui| {
                    self.controls(ui, bounds, (view.rect.width() - 560.0).clamp(60.0, 200.0));
                    more(ui);
                })
            });
        });
    }

    fn controls(self, ui: &mut Ui, bounds: &Aabb, slider_width: f32) {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().slider_width = slider_width;
        let (_, title) = ui.allocate_space(vec2(50.0, ROW_HEIGHT));
        paint_text(ui, title, self.title, Palette::of(ui.ctx()).text_strong);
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
            let field = DragValue::new(self.position).speed((high - low) / 400.0);
            ui.add_sized([66.0, ROW_HEIGHT], field.suffix(" m").max_decimals(2));
        });
    }
}
