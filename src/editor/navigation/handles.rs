//! The handles on routes' ends and waypoints: how they look, and which one the pointer is on.

use eframe::egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use glam::DVec3;
use voxwing_authoring::analysis::routes::{End, Grip, Stop};
use voxwing_authoring::document::{Document, RouteId};

use super::routes::Routes;
use crate::editor::theme::DARK;
use crate::editor::viewport::View;

/// In points.
const RADIUS: f32 = 6.0;
const STALK: f32 = 34.0;
const REACH: f32 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Handle {
    pub route: RouteId,
    pub stop: Stop,
    pub grip: Grip,
}

/// The handle nearest to `pointer`, if one is in reach. Selected routes have height handles too.
pub(super) fn handle_at(view: &View, document: &Document, pointer: Pos2) -> Option<Handle> {
    let mut nearest = (REACH, None);
    for (id, route) in document.routes().iter() {
        for (stop, point) in Stop::all(route) {
            let tip = document.selection().contains(id).then(|| stalk_tip(view, point)).flatten();
            for (grip, place) in [(Grip::Body, view.to_screen(point)), (Grip::Height, tip)] {
                if let Some(gap) = place.map(|it| it.distance(pointer)).filter(|&it| it < nearest.0)
                {
                    nearest = (gap, Some(Handle { route: id, stop, grip }));
                }
            }
        }
    }
    nearest.1
}

/// The leg of a route whose curve passes under `pointer`, and the point of it that does.
pub(super) fn leg_at(
    view: &View,
    routes: &Routes,
    id: RouteId,
    pointer: Pos2,
) -> Option<(usize, DVec3)> {
    let under_pointer = |&[a, b]: &[DVec3; 2]| {
        let (from, to) = view.to_screen(a).zip(view.to_screen(b))?;
        let along =
            ((pointer - from).dot(to - from) / from.distance_sq(to).max(1e-6)).clamp(0.0, 1.0);
        let gap = from.lerp(to, along).distance(pointer);
        (gap < REACH / 2.5).then(|| (gap, view.camera.seen_between([a, b], along.into())))
    };
    let legs = routes.legs(id)?;
    let hits = legs.iter().enumerate().flat_map(|(leg, curve)| {
        curve.points().array_windows().filter_map(under_pointer).map(move |hit| (leg, hit))
    });
    hits.min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0)).map(|(leg, (_, point))| (leg, point))
}

/// Where the height handle ends; `None` when looking along it.
pub(super) fn stalk_tip(view: &View, point: DVec3) -> Option<Pos2> {
    let foot = view.to_screen(point)?;
    let up = view.to_screen(point + DVec3::Y * view.metres_per_point(point))? - foot;
    (up.length() > 0.15).then(|| foot + up.normalized() * STALK)
}

/// All that a stop's handles cover: on a selected route, its height arrow too.
pub(super) fn extent(view: &View, point: DVec3, is_selected: bool) -> Option<Rect> {
    let foot = view.to_screen(point)?;
    let tip = stalk_tip(view, point).filter(|_| is_selected).unwrap_or(foot);
    Some(Rect::from_two_pos(foot, tip).expand(REACH))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    Plain,
    Lit,
    /// Behind a wall: smaller, and without its white rim.
    Hidden,
}

/// A start is a dot, a goal a square, and a waypoint a dot with its number.
pub(super) fn paint_stop(view: &View, stop: Stop, point: DVec3, fill: Color32, look: Look) {
    let Some(center) = view.to_screen(point) else {
        return;
    };
    let (radius, rim) = match look {
        Look::Plain => (RADIUS, Color32::WHITE),
        Look::Lit => (RADIUS + 1.5, Color32::WHITE),
        Look::Hidden => (RADIUS - 2.0, DARK.chrome),
    };
    for (radius, color) in [(radius + 2.5, DARK.chrome), (radius + 1.2, rim), (radius - 0.5, fill)]
    {
        let square = Rect::from_center_size(center, Vec2::splat(1.8 * radius));
        match stop {
            Stop::End(End::Start) => view.painter.circle_filled(center, radius, color),
            Stop::End(End::Goal) => view.painter.rect_filled(square, 2.0, color),
            Stop::Via(_) => view.painter.circle_filled(center, radius + 1.5, color),
        };
    }
    if let Stop::Via(index) = stop {
        let font = FontId::proportional(radius + 5.0);
        view.painter.text(center, Align2::CENTER_CENTER, index + 1, font, DARK.chrome);
    }
}

pub(super) fn paint_stalk(view: &View, point: DVec3, is_lit: bool) {
    let Some((foot, tip)) = view.to_screen(point).zip(stalk_tip(view, point)) else {
        return;
    };
    let color = if is_lit { Color32::WHITE } else { DARK.axis[1] };
    let up = (tip - foot).normalized();
    let side = vec2(-up.y, up.x) * 6.0;
    view.painter.line_segment([foot, tip], Stroke::new(2.0, color));
    let head = vec![tip + up * 8.0, tip - up * 4.0 + side, tip - up * 4.0 - side];
    view.painter.add(Shape::convex_polygon(head, color, Stroke::new(1.0, DARK.chrome)));
}
