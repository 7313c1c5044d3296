//! The Routes tab: a row for each route, with its seconds of flight, or why it fails.

use eframe::egui::{Button, Color32, Rect, ScrollArea, Ui, vec2};
use voxwing_authoring::analysis::routes::{End, Failure, Placer, Verdict};
use voxwing_authoring::document::{Document, RouteId};
use voxwing_runtime::PathError;

use super::NavigationUi;
use super::baking::tooltip;
use super::labels::{duration_text, flight_time_text, length_text};
use super::routes::Status;
use crate::editor::actions::Action;
use crate::editor::icons::Icon;
use crate::editor::menus::Menus;
use crate::editor::theme::{Palette, ROW_HEIGHT};
use crate::editor::viewport::Viewport;
use crate::editor::widgets::{empty_state, list_row, paint_icon, paint_text};

/// In points.
const WHY_WIDTH: f32 = 56.0;
const NAME_ONLY_BELOW: f32 = 520.0;

impl NavigationUi {
    pub fn routes_tab(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        viewport: &Viewport,
        menus: &mut Menus,
    ) {
        ui.horizontal(|ui| self.route_buttons(ui, document, viewport));
        if document.routes().is_empty() {
            return empty_state(
                ui,
                "No routes yet. Press Add route, then click a start and a goal.",
            );
        }
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 1.0;
        let list = ScrollArea::vertical().auto_shrink(false);
        list.show_rows(ui, ROW_HEIGHT, document.routes().len(), |ui, rows| {
            for status in self.routes.of(document).skip(rows.start).take(rows.len()) {
                let response = list_row(ui, &status.route.name, status.is_selected);
                let has_failed = status.verdict == Some(Verdict::Fails);
                let corner = response.rect.right() - if has_failed { WHY_WIDTH } else { 0.0 };
                paint_row(ui, response.rect, corner, &status, document);
                if has_failed
                    && ui.place(response.rect.with_min_x(corner), Button::new("Why?")).clicked()
                {
                    clicked = Some(status.id);
                    menus.choose(Action::ExplainRoute);
                } else if response.double_clicked() {
                    clicked = Some(status.id);
                    menus.choose(Action::FrameSelection);
                } else if response.clicked() {
                    clicked = Some(status.id);
                }
            }
        });
        match clicked {
            Some(id) if ui.input(|input| input.modifiers.any()) => document.toggle_selected(id),
            Some(id) => document.select(id),
            None => {}
        }
    }

    fn route_buttons(&mut self, ui: &mut Ui, document: &mut Document, viewport: &Viewport) {
        let add = Button::new("Add route").selected(self.tool.is_placing());
        if ui.add(add).on_hover_text(tooltip(ui, Action::AddRoute)).clicked()
            && !self.tool.cancel(document)
        {
            self.start_route();
        }
        let selected = document.selection().routes().next();
        if let Some(id) = selected.filter(|_| document.selection().len() == 1) {
            ui.separator();
            for (end, label) in [(End::Start, "Start here"), (End::Goal, "Goal here")] {
                if ui.button(label).on_hover_text("Move this end to the camera").clicked() {
                    let eye = viewport.camera().eye();
                    document
                        .edit("Move route end", |it| it.update(id, |route| end.set(route, eye)));
                }
            }
            // The list is this narrow beside the card of a failure, which has the button too.
            if ui.max_rect().width() >= NAME_ONLY_BELOW {
                self.free_ends_button(ui, document, id);
            }
        }
    }

    /// Offered while an end or a waypoint is not in free air.
    pub fn free_ends_button(&self, ui: &mut Ui, document: &mut Document, id: RouteId) {
        let navigation = self.current().map(|bake| &bake.navigation);
        let freed =
            document.get(id).and_then(|it| Placer::new(document, navigation, it).freed_route(it));
        let help = "Move each blocked end to free air nearby, on its own side of the wall";
        if let Some(route) = freed
            && ui.button("Free ends").on_hover_text(help).clicked()
        {
            document.edit("Free route ends", |document| document.update(id, |old| *old = route));
        }
    }
}

fn paint_row(ui: &Ui, row: Rect, right: f32, status: &Status, document: &Document) {
    let palette = Palette::of(ui.ctx());
    let (icon, color, outcome) = describe(status, palette);
    paint_icon(ui, row.left_center() + vec2(14.0, 0.0), icon, color);
    let figures = if status.verdict.is_some() { palette.text } else { palette.text_weak };
    let agent = document.agent_of(status.route).map(|agent| agent.name.clone());
    let columns = [
        (Some(status.route.name.clone()), (row.width() * 0.24).min(220.0), palette.text),
        (agent, (row.width() * 0.12).min(110.0), palette.text_weak),
        (status.flight().and(status.seconds).map(flight_time_text), 88.0, figures),
        (status.flight().map(|flight| length_text(flight.length())), 88.0, figures),
        (Some(outcome), f32::INFINITY, color),
    ];
    let mut left = row.left() + 30.0;
    if row.width() < NAME_ONLY_BELOW {
        paint_text(ui, row.with_min_x(left).with_max_x(right), &status.route.name, palette.text);
        return;
    }
    for (text, width, color) in columns {
        let cell = Rect::from_x_y_ranges(left..=(left + width).min(right) - 8.0, row.y_range());
        paint_text(ui, cell, &text.unwrap_or_default(), color);
        left += width;
    }
}

fn describe(status: &Status, palette: &Palette) -> (Icon, Color32, String) {
    let Some(answer) = status.answer else {
        return (Icon::Route, palette.text_weak, "Press Generate to see the flight".to_owned());
    };
    match (status.verdict, &answer.outcome) {
        (None, _) => (Icon::Route, palette.text_weak, "Out of date: press Generate".to_owned()),
        (Some(Verdict::StaysShut), _) => {
            (Icon::Check, palette.text_weak, "Unreachable, as expected".to_owned())
        }
        (Some(Verdict::ShouldBeShut), _) => {
            (Icon::Warning, palette.warning, "Found, but should be unreachable".to_owned())
        }
        (Some(Verdict::TooLong), _) => {
            let limit = length_text(status.route.max_length.unwrap_or_default());
            (Icon::Warning, palette.warning, format!("Longer than its limit of {limit}"))
        }
        (_, Ok(_)) if status.exit.is_some() => (
            Icon::Warning,
            palette.warning,
            "Found, but it leaves the interior: see Problems".into(),
        ),
        (_, Ok(_)) if let Some(snag) = status.snag => {
            (Icon::Warning, palette.warning, format!("Found, but stuck: {}", snag.summary()))
        }
        (_, Err(failure)) if answer.question.points.len() > 2 => {
            let leg = answer.failed_leg + 1;
            (Icon::Error, palette.error, format!("No path on leg {leg}: {failure}"))
        }
        (_, Ok(_)) => {
            (Icon::Check, palette.good, format!("Found in {}", duration_text(answer.duration)))
        }
        (_, Err(Failure::Path(PathError::NotFlyable))) => {
            (Icon::Error, palette.error, "Not flyable within the craft's limits".to_owned())
        }
        (_, Err(failure)) => (Icon::Error, palette.error, format!("No path: {failure}")),
    }
}
