//! The look that all plots share. `egui_plot` draws them.

use eframe::egui::{Align, Color32, FontId, Label, Layout, RichText, Ui, Vec2, vec2};
use egui_plot::{AxisHints, GridInput, GridMark, Plot, uniform_grid_spacer};

use super::theme::Palette;
use super::widgets::short_number;

/// In points.
const LINE_HEIGHT: f32 = 15.0;

/// A line with the plot's name and its latest figure, and a plot for the rest of `ui`. It has no
/// axes, and does not pan or zoom: its owner sets the bounds.
pub fn titled<'a>(ui: &mut Ui, name: &str, figure: &str, color: Color32) -> Plot<'a> {
    let palette = Palette::of(ui.ctx());
    ui.spacing_mut().item_spacing.y = 1.0;
    let size = vec2(ui.available_width(), LINE_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.add(Label::new(RichText::new(name).small().weak()));
        ui.add(Label::new(RichText::new(figure).size(12.5).color(color)).truncate());
    });
    Plot::new(name)
        .min_size(Vec2::splat(16.0))
        .set_margin_fraction(Vec2::ZERO)
        .show_axes(false)
        .show_grid(false)
        .grid_spacing(LINE_HEIGHT..=8.0 * LINE_HEIGHT)
        .grid_color(palette.hovered)
        .show_x(false)
        .show_y(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
}

/// Marks at 1, 2 or 5 times a power of ten, at least `lines` lines of text apart. Plain powers of ten
/// would leave a low plot with no number at all.
pub fn round_steps(lines: f64) -> impl Fn(GridInput) -> Vec<GridMark> {
    uniform_grid_spacer(move |input| {
        let least = lines * input.base_step_size;
        let decade = 10f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|it| it * decade >= least).unwrap_or(10.0);
        [1.0, 10.0, 100.0].map(|times| times * step * decade)
    })
}

/// Gives an axis small, quiet numbers with a unit. Its ends have none: there they would be cut.
pub fn numbered<'a>(ui: &Ui, axis: AxisHints<'a>, unit: &'a str) -> AxisHints<'a> {
    axis.formatter(move |mark, range| {
        let share = (mark.value - range.start()) / (range.end() - range.start());
        if (0.01..0.94).contains(&share) {
            short_number(mark.value, 3) + unit
        } else {
            String::new()
        }
    })
    .label_spacing(0.0..=1.0)
    .tick_label_font(FontId::proportional(11.0))
    .tick_label_color(Palette::of(ui.ctx()).text_weak)
}
