//! Points of the selection that are dragged in the viewport: over the level, or up by an arrow.

use eframe::egui::{CursorIcon, PointerButton, Pos2, Rect, Vec2};
use glam::DVec3;
use voxwing_authoring::analysis::routes::{EndDrag, Grip, Stop, to_millimetres};
use voxwing_authoring::document::Document;
use voxwing_authoring::picture::Color;

use super::handles::{self, Look};
use crate::editor::viewport::{View, Viewport, to_color32};

/// In points.
const REACH: f32 = 10.0;

#[derive(Clone, Copy)]
pub(super) struct Knob<K> {
    /// What it stands for.
    pub key: K,
    pub point: DVec3,
    /// It is drawn as this part of a route is.
    pub shape: Stop,
    pub color: Color,
}

pub(super) struct Knobs<K> {
    /// Those of the last frame.
    shown: Vec<Knob<K>>,
    hovered: Option<(K, Grip)>,
    drag: Option<EndDrag>,
}

impl<K> Default for Knobs<K> {
    fn default() -> Self {
        Self { shown: Vec::new(), hovered: None, drag: None }
    }
}

impl<K: Copy + PartialEq> Knobs<K> {
    pub fn hint(&self) -> Option<&'static str> {
        self.hovered.map(|(_, grip)| match grip {
            Grip::Body => "Drag: move at this height",
            Grip::Height => "Drag: raise or lower",
        })
    }

    /// Returns whether it took the pointer. A drag is one undo step, with this label.
    pub fn interact(
        &mut self,
        view: &View,
        document: &mut Document,
        label: &str,
        put: impl FnOnce(&mut Document, K, DVec3),
    ) -> bool {
        let response = &view.response;
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        // Escape ends the transaction.
        self.drag.take_if(|_| !document.in_transaction());
        if let Some((drag, (key, _))) = self.drag.zip(self.hovered) {
            if let Some(point) = pointer.and_then(|pointer| drag.point(&view.ray(pointer))) {
                put(document, key, to_millimetres(point));
            }
            self.drag.take_if(|_| !response.dragged()).inspect(|_| document.commit());
            return true;
        }
        let is_free = !view.navigating && !document.in_transaction();
        let pressed_at = response.ctx.input(|input| input.pointer.press_origin());
        let at = pointer.filter(|_| is_free).map(|pointer| pressed_at.unwrap_or(pointer));
        let found = at.and_then(|at| Some((self.knob_at(view, at)?, at)));
        self.hovered = found.map(|((knob, grip), _)| (knob.key, grip));
        let Some(((knob, grip), at)) = found else { return false };
        response.ctx.set_cursor_icon(CursorIcon::Grab);
        if response.drag_started_by(PointerButton::Primary) {
            self.drag = EndDrag::new(knob.point, grip, &view.ray(at));
            self.drag.inspect(|_| document.begin(label));
            response.ctx.request_repaint();
        }
        true
    }

    fn knob_at(&self, view: &View, pointer: Pos2) -> Option<(Knob<K>, Grip)> {
        let grips = self.shown.iter().flat_map(|&knob| {
            let (body, tip) = (view.to_screen(knob.point), handles::stalk_tip(view, knob.point));
            [(Grip::Body, body), (Grip::Height, tip)]
                .map(|(grip, place)| Some((place?.distance(pointer), knob, grip)))
        });
        let near = grips.flatten().filter(|&(gap, ..)| gap <= REACH);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, knob, grip)| (knob, grip))
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, knobs: Vec<Knob<K>>) {
        self.shown = knobs;
        for &Knob { key, point, shape, color } in &self.shown {
            let is_lit = |grip| self.hovered == Some((key, grip));
            let look = if is_lit(Grip::Body) { Look::Lit } else { Look::Plain };
            handles::paint_stalk(view, point, is_lit(Grip::Height));
            handles::paint_stop(view, shape, point, to_color32(color), look);
            if let Some(place) = view.to_screen(point) {
                viewport.keep_clear(Rect::from_center_size(place, Vec2::splat(2.0 * REACH)));
            }
        }
    }
}
