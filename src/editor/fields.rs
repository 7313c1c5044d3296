//! Fields for numbers, vectors, names and choices. None lets through a value that a level file
//! could not hold, and none changes what is typed in silence: it keeps its value and says why.

use std::cell::Cell;
use std::ops::RangeInclusive;

use eframe::egui::{
    Align2, Area, Button, ComboBox, Context, CornerRadius, Direction, DragValue, Id, Key, Label,
    Layout, Order, Rect, Response, RichText, Sense, TextEdit, Ui, UiBuilder, vec2,
};
use glam::DVec3;
use voxwing_authoring::document::editing::{MIN_SCALE, MIN_SIZE, arithmetic};
use voxwing_authoring::level::{COSTS, MAX_MAGNITUDE};

use crate::editor::theme::{Palette, RADIUS, ROW_HEIGHT};
use crate::editor::widgets::{self, short_number};

const GAP: f32 = 3.0;
const REFUSAL: &str = "refusal";
const REFUSAL_SECONDS: f64 = 5.0;
const REFUSAL_WIDTH: f32 = 250.0;

/// What a number measures.
pub struct Quantity {
    range: RangeInclusive<f64>,
    /// The change for each point that the mouse moves.
    speed: f64,
    unit: &'static str,
    /// How near to 0 it may come, from either side.
    least_size: f64,
    /// Why the range is what it is, where another field decides that.
    reason: Option<&'static str>,
}

const ANY: RangeInclusive<f64> = -MAX_MAGNITUDE..=MAX_MAGNITUDE;
pub const PLACE: Quantity = Quantity::new(ANY, 0.05, " m");
pub const SIZE: Quantity = Quantity::new(MIN_SIZE..=MAX_MAGNITUDE, 0.05, " m");
pub const DISTANCE: Quantity = Quantity::new(0.0..=MAX_MAGNITUDE, 0.01, " m");
pub const VOXEL: Quantity = Quantity::new(1e-4..=MAX_MAGNITUDE, 0.002, " m");
/// Not dragged, since each value means rebuilding a mesh.
pub const TYPED_LENGTH: Quantity = Quantity::new(1e-6..=1e7, 0.0, " m");
pub const ANGLE: Quantity = Quantity::new(ANY, 0.5, "°");
pub const COST: Quantity = Quantity::new(COSTS, 0.02, " ×");
pub const SPEED: Quantity = Quantity::new(0.01..=1e6, 0.05, " m/s");
pub const ACCELERATION: Quantity = Quantity::new(0.01..=1e6, 0.05, " m/s²");
pub const TURN_RATE: Quantity = Quantity::new(0.1..=1e6, 0.5, "°/s");
/// Below 0 it mirrors, and at 0 it has no inverse.
pub const SCALE: Quantity = Quantity { least_size: MIN_SCALE, ..Quantity::new(ANY, 0.01, "") };

impl Quantity {
    pub const fn new(range: RangeInclusive<f64>, speed: f64, unit: &'static str) -> Self {
        Self { range, speed, unit, least_size: 0.0, reason: None }
    }

    pub fn because(self, reason: &'static str) -> Self {
        Self { reason: Some(reason), ..self }
    }

    /// The same, for a field whose drag should suit the size of the level.
    pub fn at_speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// The value of what was typed, or why it will not do.
    fn read(&self, typed: &str) -> Result<f64, String> {
        let (least, most, unit) = (self.range.start(), self.range.end(), self.unit);
        let reason = self.reason.map_or(String::new(), |reason| format!(" {reason}"));
        match arithmetic(typed) {
            None => Err(format!("\"{typed}\" is not a number.")),
            Some(value) if value < *least => {
                Err(format!("{typed} is too small: the least is {least}{unit}.{reason}"))
            }
            Some(value) if value > *most => {
                Err(format!("{typed} is too large: the most is {most}{unit}.{reason}"))
            }
            Some(value) if value.abs() < self.least_size => {
                Err(format!("{typed} is too near 0: the least either way is {}.", self.least_size))
            }
            Some(value) => Ok(value),
        }
    }
}

/// Why a field kept its value. It outlives the field, which the click that ended the typing may
/// have taken off the screen.
#[derive(Clone)]
struct Refusal {
    text: String,
    field: Rect,
    until: f64,
}

/// Says, beside a field, why it has not taken what was typed.
fn refuse(field: &Response, text: String) {
    let until = field.ctx.input(|input| input.time) + REFUSAL_SECONDS;
    let refusal = Refusal { text, field: field.rect, until };
    field.ctx.data_mut(|data| _ = data.insert_temp(Id::unique(REFUSAL), refusal));
}

/// Call it once a frame, after all fields.
pub fn show_refusal(context: &Context) {
    let (id, now) = (Id::unique(REFUSAL), context.input(|input| input.time));
    let refusal = context.data(|data| data.get_temp::<Refusal>(id));
    let Some(Refusal { text, field, until }) = refusal.filter(|it| now < it.until) else { return };
    context.request_repaint_after_secs((until - now) as f32);
    let palette = Palette::of(context);
    let area = Area::new(id).order(Order::Tooltip).interactable(false).pivot(Align2::RIGHT_TOP);
    area.fixed_pos(field.right_bottom() + vec2(0.0, 3.0)).show(context, |ui| {
        ui.set_max_width(REFUSAL_WIDTH);
        let card = palette.card().inner_margin(vec2(8.0, 5.0)).stroke((1.0, palette.error));
        card.show(ui, |ui| ui.label(text));
    });
}

/// A number to drag or to type, `width` points wide. Sums such as `8 - 0.25` are worked out.
pub fn bare(ui: &mut Ui, value: &mut f64, quantity: &Quantity, width: f32) -> Response {
    drag(ui, value, quantity, width, quantity.unit)
}

/// The same for a whole number.
pub fn whole(ui: &mut Ui, value: &mut u32, quantity: &Quantity, width: f32) -> Response {
    let mut number = f64::from(*value);
    let field = bare(ui, &mut number, quantity, width);
    *value = number.round() as u32;
    field
}

fn drag(ui: &mut Ui, value: &mut f64, quantity: &Quantity, width: f32, unit: &str) -> Response {
    let (shown, fault) = (*value, Cell::new(None));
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
        .custom_parser(|typed| {
            // Tabbing through a field must not round its value to the digits that are shown.
            let typed = Some(typed).filter(|&typed| typed != text(shown))?;
            quantity.read(typed).map_err(|why| fault.set(Some(why))).ok()
        });
    // A long number is cut off, not allowed to push its neighbours out of the panel.
    let (rect, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
    let layout = Layout::centered_and_justified(Direction::LeftToRight);
    let mut inside = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    inside.shrink_clip_rect(rect.expand(1.0));
    inside.spacing_mut().button_padding.x = 2.0;
    let field = inside.add(field);
    if let Some(why) = fault.take() {
        refuse(&field, format!("{why} It stays {}{}.", text(shown), quantity.unit));
    } else if *value != shown {
        // The arrow keys step without regard for the range.
        *value = value.clamp(*quantity.range.start(), *quantity.range.end());
        if value.abs() < quantity.least_size {
            *value = shown;
        }
    }
    field
}

pub fn number(ui: &mut Ui, label: &str, value: &mut f64, quantity: &Quantity) -> Response {
    widgets::row(ui, label, |ui| {
        bare(ui, value, quantity, ui.available_width()).accessible_name(label)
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

/// A drop-down list of named values that shows `current`. Returns the one clicked.
pub fn list<'a, T>(
    ui: &mut Ui,
    label: &str,
    current: &str,
    options: impl IntoIterator<Item = (&'a str, T)>,
) -> Option<T> {
    widgets::row(ui, label, |ui| {
        let list = ComboBox::from_id_salt(label).width(ui.available_width()).truncate();
        let shown = list.selected_text(current).show_ui(ui, |ui| {
            let mut clicked = None;
            for (name, value) in options {
                if ui.selectable_label(name == current, name).clicked() {
                    clicked = Some(value);
                }
            }
            clicked
        });
        shown.response.accessible_name(label);
        shown.inner.flatten()
    })
}

/// One of the level's `agents`, by name. `None` is the first.
pub fn agent(ui: &mut Ui, agent: &mut Option<String>, agents: &[String]) {
    let current = agent.as_ref().or(agents.first()).map_or("default", String::as_str);
    if let Some(other) = list(ui, "Agent", current, agents.iter().map(|name| (&**name, name))) {
        *agent = Some(other.clone());
    }
}

/// A value that can only be read.
pub fn fact(ui: &mut Ui, label: &str, value: impl Into<String>) {
    widgets::row(ui, label, |ui| ui.add(Label::new(value.into()).truncate()));
}

/// A quiet line of explanation.
pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(12.0).weak());
}
