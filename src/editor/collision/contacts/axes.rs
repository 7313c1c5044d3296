//! A pair's verdict, and each of its axes with both shadows as bars.

use eframe::egui::{
    Align, Align2, Button, Label, Layout, Rect, RichText, Role, ScrollArea, Sense, Stroke,
    StrokeKind, Ui, WidgetInfo, vec2,
};
use voxwing_authoring::document::Document;
use voxwing_authoring::lab::pair::{COLORS, Study};
use voxwing_runtime::collision::inspect::{Axis, Interval};

use super::{GAP, OVERLAP, TOUCH};
use crate::editor::collision::paint::{SMALL, ink, length_text, well};
use crate::editor::theme::{Palette, RADIUS};
use crate::editor::widgets::{counted, short_number};

/// In points.
const SPACING: f32 = 3.0;
const NARROWEST_CELL: f32 = 150.0;
const LABEL_WIDTH: f32 = 56.0;
const FIGURE_WIDTH: f32 = 50.0;

/// Returns whether "Push apart" was pressed.
pub fn heading(ui: &mut Ui, stage: &Document, study: &Study, may_edit: bool) -> bool {
    let contact = study.explanation.contact.as_ref();
    let (verdict, color) = match (contact, study.decisive()) {
        (Some(contact), _) if contact.depth > 0.0 => {
            (format!("Overlap by {}", length_text(contact.depth)), OVERLAP)
        }
        (Some(_), _) => ("Touching".to_owned(), TOUCH),
        // The gap on one axis is a floor for the distance, not always the distance itself.
        (None, Some(axis)) => (format!("Apart, gap {}", length_text(-axis.overlap())), GAP),
        (None, None) => ("Apart".to_owned(), GAP),
    };
    let row = ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let can_push = may_edit && contact.is_some_and(|contact| contact.depth > 0.0);
            let push = ui.add_enabled(can_push, Button::new("Push apart"));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.label(RichText::new(verdict).color(ink(ui, color)).size(15.0));
                for ((letter, id), color) in ["A", "B"].into_iter().zip(study.pair).zip(COLORS) {
                    let name = format!("{letter}  {}", stage.name_of(id).unwrap_or_default());
                    ui.add_space(8.0);
                    ui.add(Label::new(RichText::new(name).color(ink(ui, color))).truncate());
                }
            });
            push.on_hover_text("Move B the shortest way out of A").clicked()
        })
    });
    let mut reason = study.reason();
    if let Some(contact) = contact {
        let [x, y, z] = contact.normal.to_array().map(|part| short_number(part, 2));
        reason +=
            &format!("  ·  normal ({x}, {y}, {z})  ·  {}", counted(contact.points.len(), "point"));
    }
    ui.add(Label::new(RichText::new(reason).small().weak()).truncate());
    row.inner.inner
}

/// Returns the index of the axis under the pointer.
pub fn show(ui: &mut Ui, study: &Study) -> Option<usize> {
    let axes = &study.explanation.axes;
    // Three to a row puts each group of a box's axes on a row of its own.
    let columns =
        ((ui.available_width() / NARROWEST_CELL) as usize).clamp(1, 3).min(axes.len().max(1));
    let rows = axes.len().div_ceil(columns);
    let height =
        ((ui.available_height() + SPACING) / rows as f32 - SPACING).floor().clamp(17.0, 36.0);
    // All axes share one scale, so that their overlaps can be compared by eye.
    let span = axes.iter().map(|axis| shown_part(axis).1).fold(f64::MIN_POSITIVE, f64::max);

    // A hull has too many to show at once, so there the deciding axes come first.
    let mut order: Vec<usize> = (0..axes.len()).collect();
    if axes.len() > 15 {
        let push = |index: usize| axes[index].a.max - axes[index].b.min;
        order.sort_by(|&a, &b| push(a).total_cmp(&push(b)));
    }
    let mut hovered = None;
    ui.spacing_mut().item_spacing = vec2(SPACING, SPACING);
    let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
    area.show_rows(ui, height, rows, |ui, visible| {
        let width = (ui.available_width() + SPACING) / columns as f32 - SPACING;
        for indices in order.chunks(columns).skip(visible.start).take(visible.len()) {
            let (row, _) =
                ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
            for (column, &index) in indices.iter().enumerate() {
                let corner = row.min + vec2(column as f32 * (width + SPACING), 0.0);
                if cell(ui, Rect::from_min_size(corner, vec2(width, height)), study, index, span) {
                    hovered = Some(index);
                }
            }
        }
    });
    hovered
}

/// The middle and the length of what is worth drawing: both shadows, but of a floor's only the part
/// near the crate's.
fn shown_part(axis: &Axis) -> (f64, f64) {
    let length = |shadow: &Interval| shadow.max - shadow.min;
    let [short, long] =
        if length(&axis.a) < length(&axis.b) { [axis.a, axis.b] } else { [axis.b, axis.a] };
    let near =
        |end: f64| end.max(short.min - 8.0 * length(&short)).min(short.max + 8.0 * length(&short));
    let meeting = [short.min.max(long.min).min(long.max), short.max.max(long.min).min(long.max)];
    let all = Interval::around([
        short.min,
        short.max,
        near(long.min),
        near(long.max),
        meeting[0],
        meeting[1],
    ]);
    (all.min.midpoint(all.max), length(&all))
}

/// Returns whether it is under the pointer.
fn cell(ui: &Ui, rect: Rect, study: &Study, index: usize, span: f64) -> bool {
    let (axis, palette, painter) =
        (&study.explanation.axes[index], Palette::of(ui.ctx()), well(ui, rect));
    let (label, is_decisive) = (study.label(axis), study.explanation.decisive == Some(index));
    let response = ui.interact(rect, ui.scope_id().with(index), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &label));
    let color = ink(ui, if axis.separates() { GAP } else { OVERLAP });
    if is_decisive {
        painter.rect(
            rect,
            RADIUS,
            color.gamma_multiply(0.12),
            Stroke::new(1.5, color),
            StrokeKind::Inside,
        );
    } else if response.hovered() {
        painter.rect_filled(rect, RADIUS, palette.raised);
    }
    let inner = rect.shrink2(vec2(7.0, 0.0));
    let text = if is_decisive { palette.text_strong } else { palette.text_weak };
    painter.text(inner.left_center(), Align2::LEFT_CENTER, label, SMALL, text);
    if axis.is_skipped() {
        let note = "parallel edges: no axis";
        painter.text(
            inner.right_center(),
            Align2::RIGHT_CENTER,
            note,
            SMALL,
            palette.text_weak.gamma_multiply(0.6),
        );
        return false;
    }
    let figure = length_text(if axis.overlap().abs() < 1e-9 { 0.0 } else { axis.overlap().abs() });
    let figure_color = if axis.separates() || is_decisive { color } else { palette.text_weak };
    painter.text(inner.right_center(), Align2::RIGHT_CENTER, figure, SMALL, figure_color);

    let track =
        inner.with_min_x(inner.left() + LABEL_WIDTH).with_max_x(inner.right() - FIGURE_WIDTH);
    let middle = shown_part(axis).0;
    let x = |distance: f64| {
        track.center().x + ((distance - middle) / span).clamp(-0.5, 0.5) as f32 * track.width()
    };
    let (y, thickness) = (track.center().y, (rect.height() * 0.2).clamp(3.5, 6.0));
    let bar = |from: f64, to: f64, rows| {
        let (left, right) = (x(from.min(to)), x(from.max(to)));
        Rect::from_x_y_ranges(left..=right.max(left + 1.5), rows)
    };
    let between = bar(
        axis.a.min.max(axis.b.min),
        axis.a.max.min(axis.b.max),
        y - thickness - 3.0..=y + thickness + 3.0,
    );
    painter.rect_filled(
        between,
        0.0,
        color.gamma_multiply(if axis.separates() { 0.9 } else { 0.3 }),
    );
    painter.rect_filled(
        bar(axis.a.min, axis.a.max, y - thickness - 0.5..=y - 0.5),
        1.0,
        ink(ui, COLORS[0]),
    );
    painter.rect_filled(
        bar(axis.b.min, axis.b.max, y + 0.5..=y + thickness + 0.5),
        1.0,
        ink(ui, COLORS[1]),
    );
    response.hovered()
}
