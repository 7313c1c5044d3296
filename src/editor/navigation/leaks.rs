//! The ways out of an interior: drawn in the viewport, and listed with the problems.

use std::sync::Arc;

use eframe::egui::{Align2, FontId, Label, RichText, Ui, vec2};
use glam::DVec3;
use voxwing_authoring::analysis::leaks::{Leak, Search, Trace};
use voxwing_authoring::document::{Document, State};
use voxwing_authoring::jobs::BakeState;
use voxwing_authoring::picture::{Color, Drawing, Style};

use super::NavigationUi;
use super::labels::length_text;
use crate::editor::icons::Icon;
use crate::editor::theme::{DARK, Palette};
use crate::editor::viewport::{Pose, View, Viewport, to_color32};
use crate::editor::widgets::{counted, list_row, paint_icon, paint_text, short_number};

const COLOR: Color = Color::rgb(255, 96, 200);
const WHAT_A_LEAK_IS: &str =
    "A leak is a gap through which an agent can fly out behind the scenes.";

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

    /// The leaks that were traced, then the routes that leave the interior, each with its name.
    fn named_leaks<'a>(
        &'a self,
        document: &'a Document,
    ) -> impl Iterator<Item = (String, &'a Leak)> {
        let trace = self.routes.leaks.trace().and_then(|trace| trace.as_ref().as_ref().ok());
        let traced = (1..).zip(trace.into_iter().flat_map(|it| &it.leaks));
        let leaving = self.routes.of(document).filter_map(|it| Some((&it.route.name, it.exit?)));
        (traced.map(|(number, leak)| (format!("Leak {number}"), leak)))
            .chain(leaving.map(|(name, exit)| (format!("Route \"{name}\" leaves"), exit)))
    }

    pub fn leak_count(&self, document: &Document) -> usize {
        self.named_leaks(document).count()
    }

    /// One of [`Self::leak_count`] rows. A click on it flies there.
    pub fn leak_row(
        &mut self,
        ui: &mut Ui,
        index: usize,
        document: &Document,
        viewport: &mut Viewport,
    ) {
        let Some((name, leak)) = self.named_leaks(document).nth(index) else { return };
        if row(ui, &name, leak, self.leaks.chosen == Some(index)) {
            viewport.visit(Pose::looking(leak.eye, leak.at));
            self.leaks.chosen = Some(index);
        }
    }

    /// The buttons that start a trace, and how the last one went.
    pub fn leak_buttons(&mut self, ui: &mut Ui, document: &Document, viewport: &Viewport) {
        if self.state() == BakeState::FromFile {
            ui.weak("A .svo file has no walls to see. Open its level to trace leaks.");
            return;
        }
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
        let palette = Palette::of(ui.ctx());
        let is_stale = self.leaks.traced_at != Some(document.state());
        let age = if is_stale { ", before the last edit" } else { "" };
        let (color, text) = match self.routes.leaks.trace().map(Arc::as_ref) {
            _ if self.routes.leaks.is_tracing() => (palette.accent, "Tracing…".to_owned()),
            None => (palette.text_weak, WHAT_A_LEAK_IS.to_owned()),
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
    paint_icon(ui, row.rect.left_center() + vec2(13.0, 0.0), Icon::Warning, palette.warning);
    let (left, middle) = (row.rect.left() + 28.0, row.rect.left() + 240.0);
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
