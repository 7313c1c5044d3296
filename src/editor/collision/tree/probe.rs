//! The probe's switch, its two handles, and its trace in the viewport.

use std::sync::Arc;

use eframe::egui::{Color32, CursorIcon, PointerButton, Stroke, Ui};
use glam::DVec3;
use voxwing_authoring::document::{Document, Revision};
use voxwing_authoring::lab::tree::{Probe, ProbeKind, Trace, Verdict};
use voxwing_authoring::picture::{Camera, Drawing, Figure, Mark, Style};

use crate::editor::theme::DARK;
use crate::editor::viewport::{View, Viewport};
use crate::editor::widgets::grouped;

/// How near, in points, the pointer must be to a handle.
const REACH: f32 = 12.0;

#[derive(Default)]
pub struct ProbeUi {
    probe: Option<Probe>,
    /// The handle that is under the pointer or held by it.
    lit: Option<usize>,
    traced: Option<Traced>,
}

struct Traced {
    from: (Revision, Probe),
    trace: Trace,
    nodes: Arc<Drawing>,
    shape: Arc<Drawing>,
}

impl ProbeUi {
    pub fn is_on(&self) -> bool {
        self.probe.is_some()
    }

    pub fn hint(&self) -> Option<&'static str> {
        self.lit.map(|_| "Drag the probe across the picture; turn the camera to move it in depth")
    }

    pub fn controls(&mut self, ui: &mut Ui, camera: &Camera) {
        ui.weak("Probe");
        for kind in ProbeKind::ALL {
            let is_on = self.probe.is_some_and(|probe| probe.kind == kind);
            let help = "Drag a query through the level, and see which nodes it visits";
            if ui.selectable_label(is_on, kind.name()).on_hover_text(help).clicked() {
                let (center, across) = (camera.pivot(), camera.rotation() * DVec3::X);
                let fresh = Probe::new(kind, center, across, camera.height_at(center));
                self.probe = (!is_on).then_some(fresh);
            }
        }
    }

    pub fn trace(&mut self, stage: &Document) -> Option<&Trace> {
        let from @ (_, probe) = (stage.revision(), self.probe?);
        self.traced.take_if(|old| old.from != from);
        let traced = self.traced.get_or_insert_with(|| {
            let mut trace = probe.trace(stage.world().tree());
            let nodes = Arc::new(std::mem::take(&mut trace.drawing));
            Traced { from, trace, nodes, shape: Arc::new(probe.draw()) }
        });
        Some(&traced.trace)
    }

    /// Returns whether a handle has the pointer.
    pub fn interact(&mut self, view: &View, is_shown: bool) -> bool {
        let Some(probe) = self.probe.as_mut().filter(|_| is_shown && !view.navigating) else {
            self.lit = None;
            return false;
        };
        let response = &view.response;
        let is_held = response.ctx.input(|input| {
            input.pointer.primary_released()
                || input.pointer.primary_down() && !input.pointer.primary_pressed()
        });
        if !is_held {
            let pressed_at = response.ctx.input(|input| input.pointer.press_origin());
            self.lit = response.hover_pos().and_then(|pointer| {
                let is_near = |at| pressed_at.unwrap_or(pointer).distance(at) < REACH;
                probe.handles.iter().rposition(|&it| view.to_screen(it).is_some_and(is_near))
            });
        }
        let Some(handle) = self.lit else {
            return false;
        };
        response.ctx.set_cursor_icon(if is_held { CursorIcon::Grabbing } else { CursorIcon::Grab });
        if let Some(ray) = view.cursor_ray().filter(|_| response.dragged_by(PointerButton::Primary))
        {
            probe.drag(handle, view.camera.at_depth_of(probe.handles[handle], &ray));
        }
        true
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, stage: &Document) {
        self.trace(stage);
        let Some(Traced { from: (_, probe), trace, nodes, shape }) = &self.traced else {
            return;
        };
        let mut figure = Figure::debug("Nodes that the probe visits");
        figure.drawings.push((Arc::clone(nodes), Style::X_RAY.one_sided()));
        figure.drawings.push((Arc::clone(shape), Style::X_RAY.width(2.0)));
        for it in Verdict::ALL {
            let words = format!("{} {}", grouped(trace.count(it)), it.name());
            figure.key(Mark::Outline(it.color()), words);
        }
        viewport.show(view, &figure);
        for (index, &handle) in probe.handles.iter().enumerate() {
            if let Some(at) = view.to_screen(handle) {
                let radius = if self.lit == Some(index) { 8.0 } else { 6.0 };
                view.painter.circle(at, radius, Color32::WHITE, Stroke::new(2.0, DARK.chrome));
                view.painter.circle_filled(at, 2.0, DARK.chrome);
            }
        }
    }
}
