//! The Leaks tab: the ways out of an interior, drawn in the viewport, each a click from the camera.

use std::sync::Arc;

use eframe::egui::{Align2, FontId, Label, RichText, ScrollArea, Ui, vec2};
use glam::DVec3;
use voxwing_authoring::analysis::leaks::{Leak, Search, Trace};
use voxwing_authoring::document::{Document, State};
use voxwing_authoring::jobs::BakeState;
use voxwing_authoring::overlay::{Color, Drawing, Style};

use super::NavigationUi;
use super::labels::length_text;
use crate::editor::icons::Icon;
use crate::editor::theme::{DARK, Palette};
use crate::editor::viewport::{Pose, View, Viewport, to_color32};
use crate::editor::widgets::{
    counted, empty_state, list_row, paint_icon, paint_text, short_number,
};

const COLOR: Color = Color::rgb(255, 96, 200);

#[derive(Default)]
pub(super) struct Leaks {
    /// The level as it was when the trace was asked for.
    traced_at: Option<State>,
    chosen: Option<usize>,
    /// Made when first needed.
    drawing: Option<Arc<Drawing>>,
}

impl NavigationUi {
    /// Looks for ways out for the agent that the overlays show, from `start` or a place of its own.
    pub fn trace_leaks(&mut self, document: &Document, start: Option<DVec3>) {
        if self.state() != BakeState::FromFile {
            let last = document.agents().len().saturating_sub(1);
            let search = Search::new(document, self.overlays.switches.agent.min(last), start);
            self.routes.leaks.ask(document, search);
            self.leaks = Leaks { traced_at: Some(document.state()), ..Leaks::default() };
            self.context.request_repaint();
        }
    }

    /// How many routes leave the interior.
    pub fn leaving_routes(&self, document: &Document) -> usize {
        self.routes.of(document).filter(|route| route.exit.is_some()).count()
    }

    pub fn leaks_tab(&mut self, ui: &mut Ui, document: &Document, viewport: &mut Viewport) {
        if self.state() == BakeState::FromFile {
            return empty_state(
                ui,
                "A .svo file has no walls to see. Open its level to trace leaks.",
            );
        }
        ui.horizontal(|ui| {
            ui.set_min_height(26.0);
            self.leak_buttons(ui, document, viewport);
        });
        let trace = self.routes.leaks.trace().cloned();
        let leaks = trace.iter().flat_map(|it| it.iter()).flat_map(|it| &it.leaks);
        let mut rows: Vec<_> = (1..).zip(leaks).map(|(n, it)| (format!("Leak {n}"), it)).collect();
        let leaving = self.routes.of(document).filter_map(|it| Some((&it.route.name, it.exit?)));
        rows.extend(leaving.map(|(name, exit)| (format!("Route \"{name}\" leaves"), exit)));
        if rows.is_empty() && trace.is_none() {
            let text = "A leak is a gap through which an agent can fly out behind the scenes.";
            return empty_state(ui, text);
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (index, (name, leak)) in rows.into_iter().enumerate() {
                if row(ui, &name, leak, self.leaks.chosen == Some(index)) {
                    self.leaks.chosen = Some(index);
                    viewport.set_pose(Pose::looking(leak.eye, leak.at));
                }
            }
        });
    }

    fn leak_buttons(&mut self, ui: &mut Ui, document: &Document, viewport: &Viewport) {
        let help = "Fly from a seed, a route's start or the roomiest place inside, out to the void";
        if ui.button("Trace leaks").on_hover_text(help).clicked() {
            self.trace_leaks(document, None);
        }
        if ui.button("From the camera").on_hover_text("Trace from where the camera is").clicked() {
            self.trace_leaks(document, Some(viewport.camera().eye()));
        }
        if self.routes.leaks.trace().is_some() && ui.button("Clear").clicked() {
            self.routes.leaks.clear_trace();
        }
        ui.separator();
        let palette = Palette::of(ui.ctx());
        let is_stale = self.leaks.traced_at != Some(document.state());
        let age = if is_stale { ", before the last edit" } else { "" };
        let (color, text) = match self.routes.leaks.trace().map(Arc::as_ref) {
            _ if self.routes.leaks.is_tracing() => (palette.accent, "Tracing…".to_owned()),
            None => return,
            Some(Err(cause)) => (palette.error, format!("No trace: {cause}")),
            Some(Ok(Trace { start, leaks })) if leaks.is_empty() => {
                (palette.good, format!("No void can be reached from {}{age}", point_text(*start)))
            }
            Some(Ok(Trace { start, leaks })) => {
                let count = counted(leaks.len(), "leak");
                (palette.warning, format!("{count} from {}{age}", point_text(*start)))
            }
        };
        ui.add(Label::new(RichText::new(text).color(color)).truncate());
    }

    pub(super) fn draw_leaks(&mut self, viewport: &mut Viewport, view: &View, document: &Document) {
        for exit in self.routes.of(document).filter_map(|route| route.exit) {
            paint_mark(view, exit.at, "!", Color::ORANGE);
        }
        let Some(Ok(trace)) = self.routes.leaks.trace().map(Arc::as_ref) else { return };
        let drawing = self.leaks.drawing.get_or_insert_with(|| {
            let mut drawing = Drawing::default();
            trace.leaks.iter().for_each(|leak| drawing.polyline(&leak.points, COLOR));
            Arc::new(drawing)
        });
        viewport.draw(drawing, Style::X_RAY.width(2.5));
        if !trace.leaks.is_empty() {
            viewport.legend("Leaks", [(COLOR, "a way out, ringed where inside ends")]);
        }
        for (number, leak) in (1..).zip(&trace.leaks) {
            paint_mark(view, leak.at, &format!("{number}"), COLOR);
        }
    }
}

fn point_text(point: DVec3) -> String {
    format!("({})", point.to_array().map(|value| short_number(value, 1)).join(", "))
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, name: &str, leak: &Leak, is_chosen: bool) -> bool {
    let palette = Palette::of(ui.ctx());
    let row = list_row(ui, name, is_chosen);
    paint_icon(ui, row.rect.left_center() + vec2(14.0, 0.0), Icon::Warning, palette.warning);
    let (left, middle) = (row.rect.left() + 30.0, row.rect.left() + 240.0);
    paint_text(ui, row.rect.with_min_x(left).with_max_x(middle - 8.0), name, palette.text);
    let place = format!("at {}, after {}", point_text(leak.at), length_text(leak.distance));
    paint_text(ui, row.rect.with_min_x(middle), &place, palette.text_weak);
    row.on_hover_text("Fly there").clicked()
}

fn paint_mark(view: &View, point: DVec3, text: &str, color: Color) {
    let Some(center) = view.to_screen(point) else { return };
    let color = to_color32(color);
    view.painter.circle(center, 10.0, DARK.chrome.gamma_multiply(0.88), (2.0, color));
    view.painter.text(center, Align2::CENTER_CENTER, text, FontId::proportional(12.0), color);
}
