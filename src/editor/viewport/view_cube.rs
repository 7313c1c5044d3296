//! The small cube that shows which way the camera looks, and turns it when a face is clicked.

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, Vec2,
    WidgetInfo, vec2,
};
use glam::DVec3;
use voxwing_authoring::picture::Side;

use super::View;

/// Half the cube's edge, in points.
const HALF: f32 = 21.0;
const AXIS_COLORS: [Color32; 3] = [
    Color32::from_rgb(232, 92, 92),
    Color32::from_rgb(122, 196, 84),
    Color32::from_rgb(84, 148, 240),
];

pub(super) enum Choice {
    Side(Side),
    Projection,
}

/// All that the cube, its axes and the switch under it can cover.
pub(super) fn extent(view: &View) -> Rect {
    Rect::from_min_max(view.rect.right_bottom() - vec2(120.0, 132.0), view.rect.right_bottom())
}

pub(super) fn show(ui: &Ui, view: &View) -> Option<Choice> {
    let center = view.rect.right_bottom() - vec2(62.0, 76.0);
    let side = cube(ui, view, center).map(Choice::Side);
    let switched = projection_switch(ui, view, center + vec2(0.0, 58.0));
    side.or(switched.then_some(Choice::Projection))
}

fn cube(ui: &Ui, view: &View, center: Pos2) -> Option<Side> {
    let area = Rect::from_center_size(center, Vec2::splat(HALF * 3.4));
    let response = ui.interact(area, view.response.id.with("view cube"), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "View cube"));
    let to_camera = view.camera.rotation().inverse();
    let project = |point: DVec3| {
        let seen = (to_camera * point).as_vec3();
        center + vec2(seen.x, -seen.y) * HALF
    };

    paint_axes(view, project);
    let visuals = ui.visuals();
    let (dim, bright) = (44, 84);
    let grey = |level: u8| Color32::from_rgb(level - 8, level - 4, level + 3);
    let mut hovered = None;
    for side in Side::ALL {
        let facing = (to_camera * side.normal()).z as f32;
        if facing < 0.03 {
            continue;
        }
        let corners = face_corners(side).map(project);
        let mut fill = grey(dim).lerp_to_gamma(grey(bright), facing);
        if response.hover_pos().is_some_and(|pointer| encloses(&corners, pointer)) {
            hovered = Some(side);
            fill = visuals.selection.bg_fill;
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        }
        view.painter.add(Shape::convex_polygon(corners.to_vec(), fill, Stroke::NONE));
        for edge in 0..4 {
            view.painter.line_segment([corners[edge], corners[(edge + 1) % 4]], (1.0, grey(132)));
        }
        let ink =
            visuals.strong_text_color().gamma_multiply(((facing - 0.3) * 5.0).clamp(0.0, 1.0));
        let font = FontId::proportional(if facing > 0.7 { 11.0 } else { 9.5 });
        view.painter.text(project(side.normal()), Align2::CENTER_CENTER, side.name(), font, ink);
    }
    hovered.filter(|_| response.clicked())
}

/// The world's axes, which stick out from behind the cube.
fn paint_axes(view: &View, project: impl Fn(DVec3) -> Pos2) {
    for (index, name) in ["X", "Y", "Z"].into_iter().enumerate() {
        let along = |length: f64| project(DVec3::splat(-1.0) + DVec3::AXES[index] * length);
        if along(0.0).distance(along(1.0)) > HALF * 0.3 {
            view.painter.line_segment([along(0.0), along(2.55)], (2.0, AXIS_COLORS[index]));
            view.painter.text(
                along(2.9),
                Align2::CENTER_CENTER,
                name,
                FontId::proportional(10.5),
                AXIS_COLORS[index],
            );
        }
    }
}

/// Clockwise as seen from outside, which is the order that egui wants.
fn face_corners(side: Side) -> [DVec3; 4] {
    let normal = side.normal();
    let across = DVec3::new(normal.y, normal.z, normal.x);
    let up = normal.cross(across);
    [normal + across + up, normal + across - up, normal - across - up, normal - across + up]
}

fn encloses(corners: &[Pos2; 4], point: Pos2) -> bool {
    (0..4).all(|index| {
        let (edge, to_point) = (corners[(index + 1) % 4] - corners[index], point - corners[index]);
        edge.x * to_point.y >= edge.y * to_point.x
    })
}

fn projection_switch(ui: &Ui, view: &View, center: Pos2) -> bool {
    let label = if view.camera.pose.orthographic { "Orthographic" } else { "Perspective" };
    let area = Rect::from_center_size(center, vec2(84.0, 18.0));
    let response = ui.interact(area, view.response.id.with("projection"), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Switch projection"));
    let visuals = ui.visuals();
    let opacity = if response.hovered() { 1.0 } else { 0.7 };
    view.painter.rect_filled(area, 9.0, visuals.panel_fill.gamma_multiply(opacity));
    view.painter.text(
        center,
        Align2::CENTER_CENTER,
        label,
        FontId::proportional(11.0),
        visuals.text_color(),
    );
    response.on_hover_cursor(CursorIcon::PointingHand).clicked()
}
