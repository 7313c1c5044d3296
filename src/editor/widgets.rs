//! The small widgets that give every panel the same look.

use std::time::Duration;

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{
    self, Align, Align2, AtomExt, Color32, FontId, Layout, Rect, Response, RichText, Role, Sense,
    TextStyle, Ui, UiBuilder, Vec2, WidgetInfo, pos2, text::LayoutJob, text::TextWrapping, vec2,
};
pub use voxwing_authoring::analysis::wording::short_number;

use super::icons::Icon;
use super::theme::{ICON_SIZE, LABEL_WIDTH, Palette, RADIUS, ROW_HEIGHT};

/// A heading, with a rule, over a run of rows.
pub fn section(ui: &mut Ui, title: &str) {
    let palette = Palette::of(ui.ctx());
    ui.add_space(6.0);
    let title = RichText::new(title.to_uppercase())
        .size(11.0)
        .extra_letter_spacing(0.8)
        .color(palette.text_weak);
    let label = ui.label(title).rect;
    let rule = label.right() + 8.0..=ui.max_rect().right();
    ui.painter().hline(rule, label.center().y, palette.hairline());
}

/// A label, and beside it the controls that it names.
pub fn row<R>(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(LABEL_WIDTH, ROW_HEIGHT), Sense::hover());
        paint_text(ui, rect, label, Palette::of(ui.ctx()).text_weak);
        ui.name_inputs(label, controls)
    })
    .inner
}

/// Paints one line at the left of `rect`, cut short with an ellipsis. Returns the width used.
pub fn paint_text(ui: &Ui, rect: Rect, text: &str, colour: Color32) -> f32 {
    let font = TextStyle::Body.resolve(ui.style());
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let size = galley.size();
    let corner = pos2(rect.left(), rect.center().y - size.y / 2.0);
    ui.painter().galley(corner, galley, colour);
    size.x
}

/// Paints an icon of the usual size about `center`.
pub fn paint_icon(ui: &Ui, center: egui::Pos2, icon: Icon, colour: Color32) {
    let rect = Rect::from_center_size(center, Vec2::splat(ICON_SIZE));
    icon.paint(ui.painter(), rect, colour);
}

/// An icon that takes its place in a row.
pub fn icon(ui: &mut Ui, icon: Icon, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(ICON_SIZE, ROW_HEIGHT), Sense::hover());
    paint_icon(ui, rect.center(), icon, colour);
}

/// A square button with an icon. `name` is for screen readers; add a tooltip to the response.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, on: bool) -> Response {
    let palette = Palette::of(ui.ctx());
    let (rect, response) = ui.allocate_exact_size(vec2(28.0, 26.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), on, name));
    let (fill, colour) = match (on, response.hovered() || response.has_focus()) {
        (true, _) => (palette.accent_soft, palette.accent),
        (false, true) => (palette.hovered, palette.text_strong),
        (false, false) => (Color32::TRANSPARENT, palette.text),
    };
    ui.painter().rect_filled(rect, RADIUS, fill);
    paint_icon(ui, rect.center(), icon, colour);
    response
}

/// The one button that a dialog or a bar is about.
pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let palette = Palette::of(ui.ctx());
    ui.scope(|ui| {
        let widgets = &mut ui.visuals_mut().widgets;
        let lit = palette.accent.lerp_to_gamma(Color32::WHITE, 0.2);
        widgets.inactive.weak_bg_fill = palette.accent;
        widgets.hovered.weak_bg_fill = lit;
        widgets.active.weak_bg_fill = lit;
        let text = RichText::new(text).color(palette.on_accent);
        ui.add(egui::Button::new(text).min_size(vec2(84.0, 26.0)))
    })
    .inner
}

/// A button of the same size as [`primary_button`], for the other choices.
pub fn secondary_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(egui::Button::new(text).min_size(vec2(84.0, 26.0)))
}

/// A dialog's buttons, at its lower right. They are added from right to left.
pub fn button_row<R>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(10.0);
    let size = vec2(ui.available_width(), 26.0);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), buttons).inner
}

/// What a panel shows when it has nothing to list: why not, and what to do.
pub fn empty_state(ui: &mut Ui, text: &str) {
    ui.add_space((ui.available_height() / 2.0 - 20.0).clamp(4.0, 48.0));
    ui.vertical_centered(|ui| ui.weak(text));
}

/// A part of a panel whose contents cannot push the panel's edges.
pub fn pane(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let mut pane = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
    pane.shrink_clip_rect(rect.expand(1.0));
    pane
}

/// A row of a list that fills the width. The caller paints on it.
pub fn list_row(ui: &mut Ui, name: &str, selected: bool) -> Response {
    let palette = Palette::of(ui.ctx());
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    // Rows take no keyboard focus: the arrow keys belong to the level, and Tab to the fields.
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name));
    if selected {
        ui.painter().rect_filled(rect, RADIUS, palette.accent_soft);
    } else if is_pointed_at(&response) {
        ui.painter().rect_filled(rect, RADIUS, palette.raised);
    }
    response
}

/// Of rows that touch, this holds for one at a time, even on the line between them.
pub fn is_pointed_at(row: &Response) -> bool {
    let within = |at: egui::Pos2| (row.rect.top()..row.rect.bottom()).contains(&at.y);
    row.contains_pointer() && row.ctx.pointer_hover_pos().is_some_and(within)
}

/// Opens a menu from a bar of switches. It has no frame at rest, which would look switched on.
pub fn bar_menu(
    ui: &mut Ui,
    name: &str,
    config: MenuConfig,
    contents: impl FnOnce(&mut Ui),
) -> Response {
    let room = egui::Atom::default().atom_size(vec2(6.0, 1.0));
    let button = egui::Button::new((name, room)).frame_when_inactive(false);
    let (response, _) = MenuButton::from_button(button).config(config).ui(ui, contents);
    let arrow =
        Rect::from_center_size(response.rect.right_center() - vec2(11.0, 0.0), Vec2::splat(12.0));
    Icon::ChevronDown.paint(ui.painter(), arrow, Palette::of(ui.ctx()).text_weak);
    response
}

/// Paints small, quiet text at the right of `rect`. Returns where it begins.
pub fn paint_note(ui: &Ui, rect: Rect, text: &str) -> f32 {
    let colour = Palette::of(ui.ctx()).text_weak;
    let anchor = rect.right_center() - vec2(8.0, 0.0);
    let font = FontId::proportional(12.0);
    let painter = ui.painter();
    painter.text(anchor, Align2::RIGHT_CENTER, text, font, colour).left()
}

/// Selects all of a text field's `text`, so that typing replaces it.
pub fn select_all(field: &Response, text: &str) {
    let mut state = egui::TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all_str(text)));
    state.store(&field.ctx, field.id);
}

/// "4 × 2.5 × 0.2 m".
pub fn size_text(size: glam::DVec3) -> String {
    let decimals = if size.max_element() < 100.0 { 3 } else { 1 };
    let [x, y, z] = size.to_array().map(|side| short_number(side, decimals));
    format!("{x} × {y} × {z} m")
}

/// "38 µs", "4.2 ms", "1.3 s".
pub fn duration_text(duration: Duration) -> String {
    let (amount, unit) = match duration.as_secs_f64() {
        seconds @ ..0.000_999_5 => (seconds * 1e6, "µs"),
        seconds @ ..0.999_5 => (seconds * 1e3, "ms"),
        seconds => (seconds, "s"),
    };
    format!("{} {unit}", short_number(amount, usize::from(amount < 10.0)))
}

/// "41,208".
pub fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "1 object", "41,208 objects".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_takes_the_unit_that_suits_it() {
        let texts = [38, 1000, 4240, 999_900, 61_000_000].map(Duration::from_micros);
        assert_eq!(texts.map(duration_text), ["38 µs", "1 ms", "4.2 ms", "1 s", "61 s"]);
    }

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!(short_number(100.0, 3), "100");
        assert_eq!(short_number(100.0, 0), "100");
        assert_eq!(short_number(0.1 + 0.2, 3), "0.3");
        assert_eq!(short_number(-0.0001, 3), "0");
        assert_eq!(counted(1, "object"), "1 object");
        assert_eq!(counted(1_002_030, "node"), "1,002,030 nodes");
    }
}
