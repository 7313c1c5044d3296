//! The gizmo's handles on the screen. One list of outlines is both drawn and tested against the pointer, so
//! what lights up is always what a press takes hold of.

use std::f64::consts::TAU;

use eframe::egui::{Color32, Pos2, Rect, Shape, Stroke, Vec2};
use glam::DVec3;
use voxwing_authoring::document::editing::{Gizmo, Handle};

use super::Tool;
use crate::editor::theme::Palette;
use crate::editor::viewport::{View, distance_to_line};

/// The length of an arrow, in points.
pub const REACH_POINTS: f64 = 84.0;
/// How near, in points, the pointer must be to a handle.
const GRIP_POINTS: f32 = 8.0;
const RING_SEGMENTS: u32 = 64;

/// Each handle that can be used from here, as a line on the screen.
fn outlines(view: &View, gizmo: &Gizmo, tool: Tool) -> Vec<(Handle, Vec<Pos2>)> {
    let Some(center) = view.to_screen(gizmo.pivot) else {
        return Vec::new();
    };
    let ahead = view.ray(center).direction.normalize();
    let mut handles: Vec<(Handle, Vec<DVec3>)> = Vec::new();
    for index in 0..3 {
        let [axis, u, v] = [0, 1, 2].map(|step| gizmo.axis(index + step));
        // An arrow seen end-on, or a plane seen edge-on, would leap at the least movement.
        let facing = axis.dot(ahead).abs();
        let shaft = vec![axis * 0.16, axis];
        match tool {
            Tool::Move => {
                handles.extend((facing < 0.97).then_some((Handle::Arrow(index), shaft)));
                let square = [(0.28, 0.28), (0.48, 0.28), (0.48, 0.48), (0.28, 0.48), (0.28, 0.28)];
                let square = square.map(|(a, b)| u * a + v * b).to_vec();
                handles.extend((facing > 0.25).then_some((Handle::Plane(index), square)));
            }
            Tool::Scale => {
                handles.extend((facing < 0.97).then_some((Handle::ScaleAxis(index), shaft)))
            }
            Tool::Rotate => {
                // Only the near side of a ring, unless it is seen almost face-on.
                let nearest = (-v.dot(ahead)).atan2(-u.dot(ahead));
                let sweep = if facing > 0.9 { TAU } else { TAU * 0.56 };
                let ring = (0..=RING_SEGMENTS).map(|step| {
                    let angle =
                        nearest + sweep * (f64::from(step) / f64::from(RING_SEGMENTS) - 0.5);
                    u * angle.cos() + v * angle.sin()
                });
                handles.push((Handle::Ring(index), ring.collect()));
            }
            Tool::Resize | Tool::Draw | Tool::Door | Tool::Ruler => {}
        }
    }
    handles.extend((tool == Tool::Scale).then(|| (Handle::ScaleAll, vec![DVec3::ZERO; 2])));
    let project = |offset: DVec3| view.to_screen(gizmo.pivot + offset * gizmo.reach);
    let projected = handles.into_iter().filter_map(|(handle, points)| {
        Some((handle, points.into_iter().map(project).collect::<Option<_>>()?))
    });
    projected.collect()
}

pub fn handle_at(view: &View, gizmo: &Gizmo, tool: Tool, position: Pos2) -> Option<Handle> {
    let distances = outlines(view, gizmo, tool).into_iter().map(|(handle, line)| {
        let distance = distance_to_line(position, &line);
        match handle {
            Handle::Plane(_) => {
                (handle, distance.min(position.distance(line[0].lerp(line[2], 0.5))))
            }
            Handle::ScaleAll => (handle, distance - 4.0),
            _ => (handle, distance),
        }
    });
    let near = distances.filter(|(_, distance)| *distance < GRIP_POINTS);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(handle, _)| handle)
}

/// Draws the gizmo with `lit` standing out. While that is `held`, the rest fade.
pub fn paint(view: &View, gizmo: &Gizmo, tool: Tool, lit: Option<Handle>, held: bool) {
    let (painter, palette) = (&view.painter, Palette::of(&view.response.ctx));
    for (handle, line) in outlines(view, gizmo, tool) {
        let is_lit = lit == Some(handle);
        let opacity = if held && !is_lit { 0.25 } else { 1.0 };
        let own = match handle {
            Handle::Arrow(axis)
            | Handle::Plane(axis)
            | Handle::Ring(axis)
            | Handle::ScaleAxis(axis) => palette.axis[axis],
            Handle::ScaleAll => Color32::LIGHT_GRAY,
        };
        let colour = own
            .lerp_to_gamma(Color32::WHITE, if is_lit { 0.45 } else { 0.0 })
            .gamma_multiply(opacity);
        // A dark rim keeps each handle readable on walls of any colour.
        let rim = Color32::from_black_alpha(130).gamma_multiply(opacity);
        let width = if is_lit { 3.5 } else { 2.5 };
        let tip = line[line.len() - 1];
        if let Handle::Plane(_) = handle {
            let fill = colour.gamma_multiply(if is_lit { 0.8 } else { 0.4 });
            painter.add(Shape::convex_polygon(line[..4].to_vec(), fill, Stroke::new(1.2, colour)));
            continue;
        }
        let along = (tip - line[0]).normalized();
        if handle != Handle::ScaleAll {
            painter.line(line.clone(), Stroke::new(width + 2.0, rim));
            painter.line(line, Stroke::new(width, colour));
        }
        match handle {
            Handle::Arrow(_) => {
                let (base, side) = (tip - along * 9.0, along.rot90() * 6.0);
                let head = vec![tip + along * 8.0, base - side, base + side];
                painter.add(Shape::convex_polygon(head, colour, Stroke::new(1.0, rim)));
            }
            Handle::ScaleAxis(_) | Handle::ScaleAll => {
                let knob = Rect::from_center_size(tip, Vec2::splat(11.0));
                painter.rect_filled(knob.expand(1.0), 3, rim);
                painter.rect_filled(knob, 2, colour);
            }
            _ => {}
        }
    }
}
