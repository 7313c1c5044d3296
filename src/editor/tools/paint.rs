//! What the tools show: handles, the box about to be made, the ruler, and readouts by the pointer.

use std::sync::Arc;

use eframe::egui::{Align2, CursorIcon, Pos2, Stroke, StrokeKind, vec2};
use glam::DVec3;
use voxwing_authoring::document::Document;
use voxwing_authoring::editing::{Doorway, Handle, Motion, OrientedBox};
use voxwing_authoring::overlay::{Color, Drawing, Style, unit_cube_onto};
use voxwing_runtime::geometry::Aabb;

use super::{Gesture, Tool, Tools, gizmo, resize};
use crate::editor::settings::Settings;
use crate::editor::theme::Palette;
use crate::editor::viewport::{View, Viewport};
use crate::editor::widgets::{counted, short_number, size_text};

impl Tools {
    pub fn draw(
        &self,
        viewport: &mut Viewport,
        view: &View,
        document: &Document,
        settings: &Settings,
    ) {
        let palette = Palette::of(&view.response.ctx);
        let pointer = self.aim.map(|aim| aim.position);
        let readout = match (&self.gesture, self.aim) {
            (Some(Gesture::Transform { drag, motion, .. }), _) => {
                let gizmo = self.gizmo(view, settings).filter(|_| self.tool == Tool::Move);
                gizmo::paint(
                    view,
                    &gizmo.unwrap_or(drag.gizmo),
                    self.tool,
                    Some(drag.handle),
                    true,
                );
                if let Handle::Arrow(axis) = drag.handle {
                    let along = drag.gizmo.axis(axis) * drag.gizmo.reach * 200.0;
                    let [red, green, blue, _] = palette.axis[axis].to_array();
                    let mut guide = Drawing::default();
                    guide.line(
                        drag.gizmo.pivot - along,
                        drag.gizmo.pivot + along,
                        Color::rgb(red, green, blue),
                    );
                    viewport.draw(&Arc::new(guide), Style::X_RAY);
                }
                motion.as_ref().map(describe)
            }
            (Some(Gesture::Stretch(stretch)), _) => self.around.0.map(|around| {
                resize::paint(view, &around, Some(stretch.face));
                size_text(around.size)
            }),
            (Some(Gesture::Marquee(rect, _)), _) => {
                let fill = palette.accent.gamma_multiply(0.12);
                view.painter.rect(*rect, 0, fill, (1.0, palette.accent), StrokeKind::Inside);
                None
            }
            (Some(Gesture::Footprint(draft) | Gesture::Height(draft)), _) => {
                Some(ghost(viewport, &draft.bounds()))
            }
            (Some(Gesture::Place(primitive)), Some(aim)) => {
                Some(ghost(viewport, &primitive.bounds_on(&aim.surface, &aim.snap)))
            }
            (Some(Gesture::Doorway(doorway)), _) => {
                Some(ghost_doorway(viewport, document, doorway))
            }
            (None, Some(aim)) if self.tool == Tool::Door && self.hovering => {
                aim.doorway(document).map(|doorway| ghost_doorway(viewport, document, &doorway))
            }
            (None, _) => {
                self.draw_idle(view, settings);
                None
            }
            _ => None,
        };
        if let (Some(text), Some(pointer)) = (readout, pointer) {
            view.tag(pointer + vec2(18.0, 22.0), Align2::LEFT_TOP, text);
        }
        if let Some(ends) = self.ruler {
            ruler(view, ends);
        }
        if self.wants_pointer() && self.hovering && !document.in_transaction() {
            view.response.ctx.set_cursor_icon(CursorIcon::Crosshair);
        }
        if document.objects().is_empty() && document.volumes().is_empty() && self.gesture.is_none()
        {
            let text = "Press B and drag on the ground to draw a box, or drop a mesh on the window";
            view.tag(view.rect.center_top() + vec2(0.0, 24.0), Align2::CENTER_TOP, text.to_owned());
        }
    }

    fn draw_idle(&self, view: &View, settings: &Settings) {
        let aim = self.aim.filter(|_| self.hovering);
        match (self.tool, self.around.0) {
            (Tool::Draw | Tool::Door | Tool::Ruler, _) => {
                if let Some(at) = aim.and_then(|aim| view.to_screen(aim.surface.snapped(&aim.snap)))
                {
                    dot(view, at);
                }
            }
            (Tool::Resize, Some(around)) => {
                let lit = aim.and_then(|aim| resize::face_at(view, &around, aim.position));
                resize::paint(view, &around, lit.map(|(face, _)| face));
            }
            _ => {
                if let Some(gizmo) = self.gizmo(view, settings) {
                    let lit =
                        aim.and_then(|aim| gizmo::handle_at(view, &gizmo, self.tool, aim.position));
                    gizmo::paint(view, &gizmo, self.tool, lit, false);
                }
            }
        }
    }
}

fn describe(motion: &Motion) -> String {
    match *motion {
        Motion::Move(offset) => components(offset),
        Motion::Turn { degrees, .. } => format!("{}°", short_number(degrees, 1)),
        Motion::Scale { factors, .. } => {
            let changed = factors[(factors - 1.0).abs().max_position()];
            format!("× {}", short_number(changed, 2))
        }
    }
}

/// "X 2 m   Z -0.5 m".
fn components(offset: DVec3) -> String {
    let parts = ["X", "Y", "Z"].into_iter().zip(offset.to_array());
    let parts = parts.filter(|(_, metres)| metres.abs() >= 0.0005);
    let parts: Vec<_> =
        parts.map(|(axis, metres)| format!("{axis} {} m", short_number(metres, 3))).collect();
    if parts.is_empty() { "0 m".to_owned() } else { parts.join("   ") }
}

/// Shows a box that is not yet in the level, and returns its size in words.
fn ghost(viewport: &mut Viewport, bounds: &Aabb) -> String {
    let mut drawing = Drawing::default();
    drawing.aabb(bounds, Color::SKY);
    drawing.filled_box(&unit_cube_onto(bounds), Color::SKY.alpha(0.15));
    viewport.draw(&Arc::new(drawing), Style::X_RAY.width(2.0));
    size_text(bounds.size())
}

/// Shows the hole, and lights up each box that it would cut.
fn ghost_doorway(viewport: &mut Viewport, document: &Document, doorway: &Doorway) -> String {
    let (hole, walls) = doorway.reach(document);
    let mut drawing = Drawing::default();
    let boxes = walls.iter().filter_map(|&id| OrientedBox::of(document, id));
    for (own, color) in boxes.map(|own| (own, Color::YELLOW)).chain([(hole, Color::SKY)]) {
        drawing.oriented_box(&own.affine(), color);
        // A little larger, so that it does not flicker against the wall's own faces.
        let coat = OrientedBox { size: own.size + 0.02, ..own };
        drawing.filled_box(&coat.affine(), color.alpha(0.15));
    }
    viewport.draw(&Arc::new(drawing), Style::X_RAY.width(2.0));
    let [width, height] = doorway.sides().map(|side| short_number(side, 3));
    format!("{width} × {height} m, through {}", counted(walls.len(), "wall"))
}

fn ruler(view: &View, [from, to]: [DVec3; 2]) {
    let (Some(a), Some(b)) = (view.to_screen(from), view.to_screen(to)) else {
        return;
    };
    let palette = Palette::of(&view.response.ctx);
    view.painter.line_segment([a, b], (4.0, palette.chrome.gamma_multiply(0.6)));
    view.painter.line_segment([a, b], (2.0, palette.accent));
    dot(view, a);
    dot(view, b);
    let text =
        format!("{} m\n{}", short_number(from.distance(to), 3), components((to - from).abs()));
    view.tag(a.lerp(b, 0.5) - vec2(0.0, 14.0), Align2::CENTER_BOTTOM, text);
}

fn dot(view: &View, at: Pos2) {
    let palette = Palette::of(&view.response.ctx);
    view.painter.circle(at, 4.0, palette.accent, Stroke::new(1.5, palette.chrome));
}
