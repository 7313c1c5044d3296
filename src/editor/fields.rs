//! Fields for numbers, vectors, names and choices. None lets through a value that a level file
//! could not hold.

use std::ops::RangeInclusive;

use eframe::egui::{
    Button, CornerRadius, Direction, DragValue, Key, Label, Layout, Response, RichText, Sense,
    TextEdit, Ui, UiBuilder, vec2,
};
use glam::DVec3;
use voxwing_authoring::editing::{MIN_SIZE, arithmetic};
use voxwing_authoring::level::{COSTS, MAX_MAGNITUDE};

use crate::editor::theme::{Palette, RADIUS, ROW_HEIGHT};
use crate::editor::widgets::{self, short_number};

const GAP: f32 = 3.0;

/// What a number measures.
pub struct Quantity {
    range: RangeInclusive<f64>,
    /// The change for each point that the mouse moves.
    speed: f64,
    unit: &'static str,
}

const ANY: RangeInclusive<f64> = -MAX_MAGNITUDE..=MAX_MAGNITUDE;
pub const PLACE: Quantity = Quantity { range: ANY, speed: 0.05, unit: " m" };
pub const SIZE: Quantity = Quantity { range: MIN_SIZE..=MAX_MAGNITUDE, speed: 0.05, unit: " m" };
pub const DISTANCE: Quantity = Quantity { range: 0.0..=MAX_MAGNITUDE, speed: 0.01, unit: " m" };
pub const VOXEL: Quantity = Quantity { range: 1e-4..=MAX_MAGNITUDE, speed: 0.002, unit: " m" };
/// Not dragged, since each value means rebuilding a mesh.
pub const TYPED_LENGTH: Quantity = Quantity { range: 1e-6..=1e7, speed: 0.0, unit: " m" };
pub const ANGLE: Quantity = Quantity { range: ANY, speed: 0.5, unit: "°" };
pub const COST: Quantity = Quantity { range: COSTS, speed: 0.02, unit: " ×" };
pub const SPEED: Quantity = Quantity { range: 0.01..=1e6, speed: 0.05, unit: " m/s" };
pub const ACCELERATION: Quantity = Quantity { range: 0.01..=1e6, speed: 0.05, unit: " m/s²" };
pub const TURN_RATE: Quantity = Quantity { range: 0.1..=1e6, speed: 0.5, unit: "°/s" };
pub const FACTOR: Quantity = Quantity { range: ANY, speed: 0.01, unit: "" };

/// A number to drag or to type. Sums such as `8 - 0.25` are worked out.
fn drag(ui: &mut Ui, value: &mut f64, quantity: &Quantity, width: f32, unit: &str) -> Response {
    let shown = *value;
    let text = move |value: f64| short_number(value, if value.abs() < 0.1 { 4 } else { 3 });
    let field = DragValue::new(value)
        .range(quantity.range.clone())
        .clamp_existing_to_range(false)
        .speed(quantity.speed)
        .suffix(unit)
        .update_while_editing(false)
        .clip_text(true)
        .min_size(vec2(width, ROW_HEIGHT))
        .custom_formatter(move |value, _| text(value))
        // Tabbing through a field must not round its value to the digits that are shown.
        .custom_parser(move |typed| arithmetic(typed).filter(|_| typed != text(shown)));
    // A long number is cut off, not allowed to push its neighbours out of the panel.
    let (rect, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
    let layout = Layout::centered_and_justified(Direction::LeftToRight);
    let mut inside = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    inside.shrink_clip_rect(rect.expand(1.0));
    inside.spacing_mut().button_padding.x = 2.0;
    inside.add(field)
}

pub fn number(ui: &mut Ui, label: &str, value: &mut f64, quantity: &Quantity) -> Response {
    widgets::row(ui, label, |ui| {
        drag(ui, value, quantity, ui.available_width(), quantity.unit).accessible_name(label)
    })
}

/// Three numbers, each edged with the colour of its axis.
pub fn vector(ui: &mut Ui, label: &str, value: &mut DVec3, quantity: &Quantity) {
    widgets::row(ui, label, |ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        let width = ((ui.available_width() - 2.0 * GAP) / 3.0).floor();
        for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
            let unit = if quantity.unit == "°" { "°" } else { "" };
            let field = drag(ui, &mut value[axis], quantity, width, unit);
            let edge = field.rect.with_max_x(field.rect.left() + 2.5);
            let corners = CornerRadius { nw: RADIUS, sw: RADIUS, ne: 0, se: 0 };
            ui.painter().rect_filled(edge, corners, Palette::of(ui.ctx()).axis[axis]);
            field.accessible_name(format!("{label} {letter}"));
        }
    });
}

/// Returns the new text once the field is left. Escape leaves it as it was.
pub fn text(ui: &mut Ui, name: &str, current: &str, hint: &'static str) -> Option<String> {
    let id = ui.make_persistent_id(name);
    let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| current.to_owned());
    let field = TextEdit::singleline(&mut text).id(id).hint_text(hint).margin(vec2(6.0, 3.0));
    let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name(name);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    (text != current && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
}

/// A row of buttons, each a value with its name and its help. Returns the one clicked.
pub fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    current: Option<T>,
    options: &[(T, &str, &str)],
) -> Option<T> {
    widgets::row(ui, label, |ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.spacing_mut().button_padding.x = 2.0;
        let width = ((ui.available_width() + GAP) / options.len() as f32 - GAP).floor();
        let mut clicked = None;
        for &(value, name, help) in options {
            let button = Button::new(name).selected(current == Some(value));
            if ui.add_sized([width, ROW_HEIGHT], button).on_hover_text(help).clicked() {
                clicked = Some(value);
            }
        }
        clicked
    })
}

/// A value that can only be read.
pub fn fact(ui: &mut Ui, label: &str, value: impl Into<String>) {
    widgets::row(ui, label, |ui| ui.add(Label::new(value.into()).truncate()));
}

/// A quiet line of explanation.
pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(12.0).weak());
}
