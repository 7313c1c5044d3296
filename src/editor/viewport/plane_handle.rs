//! The knob by which a movable plane is dragged in the viewport.

use eframe::egui::{
    Align2, Area, CursorIcon, Id, Order, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, Vec2,
    WidgetInfo, vec2,
};
use glam::DVec3;
use voxwing_authoring::picture::Plane;

use super::{View, Viewport};
use crate::editor::theme::DARK;

/// In points.
const RADIUS: f32 = 10.0;
const NAME_WIDTH: f32 = 66.0;

/// Where the knob stood when it was pressed, and the pointer.
type Hold = (DVec3, Pos2);

/// Returns the plane's new position while the knob is dragged. It lies over the viewport, so no
/// tool sees that drag.
pub(super) fn show(
    viewport: &mut Viewport,
    view: &View,
    title: &'static str,
    plane: &Plane,
) -> Option<f64> {
    let (context, id) = (&view.response.ctx, Id::unique(title).with("handle"));
    let hold: Option<Hold> = context.data_mut(|data| data.remove_temp(id));
    let free_place = || plane.handle(&view.camera).filter(|_| !view.navigating);
    let place = hold.map(|(start, _)| plane.onto(start)).or_else(free_place)?;
    let rect = Rect::from_center_size(view.to_screen(place)?, Vec2::splat(2.0 * RADIUS));
    viewport.keep_clear(rect.with_max_x(rect.right() + NAME_WIDTH));
    let area = Area::new(id).order(Order::Middle).fixed_pos(rect.min).constrain(false);
    let sense = |ui: &mut Ui| ui.allocate_exact_size(rect.size(), Sense::DRAG).1;
    let knob = area.fade_in(false).show(context, sense).inner.on_hover_cursor(CursorIcon::Grab);
    knob.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{title} handle")));
    paint(view, title, plane, place, knob.hovered() || hold.is_some());

    let pointer = knob.interact_pointer_pos().filter(|_| knob.dragged())?;
    let pressed_at = context.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
    let (start, from) = hold.unwrap_or((place, pressed_at));
    context.data_mut(|data| data.insert_temp::<Hold>(id, (start, from)));
    plane.dragged(start, &view.ray(from), &view.ray(pointer))
}

/// A disc with two arrowheads along the plane's axis. Lit, it also shows the plane's outline.
fn paint(view: &View, title: &str, plane: &Plane, place: DVec3, is_lit: bool) {
    let step = DVec3::AXES[plane.axis] * view.metres_per_point(place);
    let Some((center, ahead)) = view.to_screen(place).zip(view.to_screen(place + step)) else {
        return;
    };
    let (painter, color) = (&view.painter, DARK.axis[plane.axis]);
    let ink = if is_lit { DARK.text_strong } else { color };
    let corners = plane.corners().map(|corner| view.to_screen(corner));
    for side in (0..4).filter(|_| is_lit) {
        if let Some(ends) = corners[side].zip(corners[(side + 1) % 4]) {
            painter.line_segment(ends.into(), Stroke::new(1.5, color));
        }
    }
    painter.circle(center, RADIUS, DARK.chrome, Stroke::new(1.5, ink));
    for along in [(ahead - center).normalized(), (center - ahead).normalized()] {
        let (base, side) = (center + along * 1.5, along.rot90() * 4.0);
        let head = vec![center + along * 7.0, base - side, base + side];
        painter.add(Shape::convex_polygon(head, ink, Stroke::NONE));
    }
    view.tag(center + vec2(RADIUS + 4.0, 0.0), Align2::LEFT_CENTER, title.to_owned());
}
