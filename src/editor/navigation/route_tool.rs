//! Making a route with two clicks, and dragging its ends.

use std::sync::Arc;

use eframe::egui::{CursorIcon, Key, PointerButton, Pos2};
use glam::DVec3;
use voxwing_authoring::analysis::routes::{End, EndDrag, Grip, Placer};
use voxwing_authoring::document::{Document, RouteId};
use voxwing_authoring::level::Route;
use voxwing_authoring::overlay::route::{drop_line, place_color};
use voxwing_authoring::overlay::{Drawing, Style, first_blocked_voxel};
use voxwing_runtime::{Navigation, Place};

use super::handles::{self, Handle, Look};
use super::routes::Routes;
use crate::editor::import::spawn_under;
use crate::editor::viewport::{View, Viewport, to_color32};

#[derive(Clone, Copy, Default)]
enum Step {
    #[default]
    Idle,
    /// Waits for the first click, which would put the start here.
    Start(Option<DVec3>),
    /// The route is in an open transaction, and its goal follows the pointer.
    Goal(RouteId),
    Drag(Handle, EndDrag),
}

#[derive(Default)]
pub(super) struct RouteTool {
    step: Step,
    hovered: Option<Handle>,
}

impl RouteTool {
    pub fn start(&mut self) {
        if matches!(self.step, Step::Idle) {
            self.step = Step::Start(None);
        }
    }

    pub fn is_placing(&self) -> bool {
        matches!(self.step, Step::Start(_) | Step::Goal(_))
    }

    /// Returns whether there was something to give up.
    pub fn cancel(&mut self, document: &mut Document) -> bool {
        match std::mem::take(&mut self.step) {
            Step::Idle => return false,
            Step::Start(_) => {}
            Step::Goal(_) | Step::Drag(..) => document.cancel(),
        }
        true
    }

    pub fn hint(&self) -> Option<&'static str> {
        let held = if let Step::Drag(handle, _) = self.step { Some(handle) } else { self.hovered };
        Some(match (self.step, held.map(|handle| handle.grip)) {
            (Step::Start(_), _) => "Click the start  ·  Space: at the camera  ·  Esc: cancel",
            (Step::Goal(_), _) => "Click the goal  ·  Space: at the camera  ·  Esc: cancel",
            (_, Some(Grip::Body)) => "Drag: move at this height  ·  Shift+drag: over surfaces",
            (_, Some(Grip::Height)) => "Drag: raise or lower",
            (_, None) => return None,
        })
    }

    /// Returns whether it took the pointer. `navigation` is the bake, if that is up to date.
    pub fn interact(
        &mut self,
        view: &View,
        document: &mut Document,
        navigation: Option<&Navigation>,
        routes: &Routes,
    ) -> bool {
        if matches!(self.step, Step::Goal(_) | Step::Drag(..)) && !document.in_transaction() {
            self.step = Step::Idle;
        }
        self.hovered = None;
        let response = &view.response;
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let pointer = pointer.filter(|_| !view.navigating);
        match self.step {
            Step::Idle => {
                return pointer.is_some_and(|pointer| self.reach(view, document, routes, pointer));
            }
            Step::Start(_) | Step::Goal(_) => self.place(view, document, navigation, pointer),
            Step::Drag(handle, drag) => {
                let over_surfaces =
                    handle.grip == Grip::Body && response.ctx.input(|input| input.modifiers.shift);
                let point = pointer.and_then(|pointer| match document.get(handle.route) {
                    Some(route) if over_surfaces => {
                        Some(aim(view, document, navigation, route, pointer))
                    }
                    _ => drag.point(&view.ray(pointer)),
                });
                if let Some(point) = point {
                    document.update(handle.route, |route| handle.end.set(route, point));
                }
                if !response.dragged() {
                    document.commit();
                    self.step = Step::Idle;
                }
            }
        }
        true
    }

    /// Lights up, selects or takes hold of what is under the pointer.
    fn reach(
        &mut self,
        view: &View,
        document: &mut Document,
        routes: &Routes,
        pointer: Pos2,
    ) -> bool {
        let response = &view.response;
        let pressed_at =
            response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
        self.hovered = handles::handle_at(view, document, pressed_at);
        if response.clicked() {
            let on_curve = || handles::curve_at(view, document, routes, pointer);
            let route = self.hovered.map(|handle| handle.route).or_else(on_curve);
            return route.map(|id| document.select(id)).is_some();
        }
        let Some((handle, route)) = self.hovered.and_then(|it| Some((it, document.get(it.route)?)))
        else {
            return false;
        };
        response.ctx.set_cursor_icon(CursorIcon::Grab);
        if response.drag_started_by(PointerButton::Primary)
            && let Some(drag) =
                EndDrag::new(handle.end.of(route), handle.grip, &view.ray(pressed_at))
        {
            document.select(handle.route);
            document.begin("Move route end");
            self.step = Step::Drag(handle, drag);
            response.ctx.request_repaint();
        }
        true
    }

    fn place(
        &mut self,
        view: &View,
        document: &mut Document,
        navigation: Option<&Navigation>,
        pointer: Option<Pos2>,
    ) {
        let (response, context) = (&view.response, &view.response.ctx);
        if pointer.is_some() {
            context.set_cursor_icon(CursorIcon::Crosshair);
        }
        let at_camera =
            !context.text_edit_focused() && context.input(|input| input.key_pressed(Key::Space));
        let point = match at_camera {
            true => Some(view.camera.eye()),
            false => pointer.map(|pointer| aim(view, document, navigation, &blank(), pointer)),
        };
        // A click that slips a little is still a click.
        let is_chosen =
            at_camera || response.clicked() || response.drag_stopped_by(PointerButton::Primary);
        match (self.step, point) {
            (Step::Goal(id), Some(point)) => {
                document.update(id, |route| End::Goal.set(route, point));
                if is_chosen {
                    document.select(id);
                    document.commit();
                    self.step = Step::Idle;
                }
            }
            (Step::Start(_), Some(point)) if is_chosen => {
                let mut route = blank();
                End::BOTH.into_iter().for_each(|end| end.set(&mut route, point));
                document.begin("Add route");
                self.step = Step::Goal(document.insert(route));
            }
            (Step::Start(_), point) => self.step = Step::Start(point),
            _ => {}
        }
    }

    pub fn draw(
        &self,
        viewport: &mut Viewport,
        view: &View,
        document: &Document,
        navigation: Option<&Navigation>,
        routes: &Routes,
    ) {
        let lit = if let Step::Drag(handle, _) = self.step { Some(handle) } else { self.hovered };
        for status in routes.of(document) {
            let is_in_hand =
                status.is_selected || matches!(self.step, Step::Goal(id) if id == status.id);
            // Without a bake each test is a collision query, too dear for all routes every frame.
            let placer = (is_in_hand || navigation.is_some())
                .then(|| Placer::new(document, navigation, status.route));
            for end in End::BOTH {
                let point = end.of(status.route);
                let is_lit = |grip| lit == Some(Handle { route: status.id, end, grip });
                let color = match placer.as_ref().map(|placer| placer.place_of(point)) {
                    Some(place) if is_in_hand || place != Place::Free => place_color(place),
                    Some(place) if status.is_wrong() => place_color(place),
                    _ => status.color(),
                };
                if status.is_selected {
                    handles::paint_stalk(view, point, is_lit(Grip::Height));
                }
                let look = match is_lit(Grip::Body) {
                    true => Look::Lit,
                    false if !is_in_hand && view.is_hidden(document, point) => Look::Hidden,
                    false => Look::Plain,
                };
                handles::paint_end(view, end, point, to_color32(color), look);
            }
        }
        if let Step::Start(Some(point)) = self.step {
            let route = blank();
            let color = place_color(Placer::new(document, navigation, &route).place_of(point));
            let radius = document.agent_of(&route).map_or(0.0, |agent| agent.radius);
            let mut drawing = Drawing::default();
            drop_line(&mut drawing, document, point, radius, color);
            viewport.draw(&Arc::new(drawing), Style::X_RAY.width(1.5));
            handles::paint_end(view, End::Start, point, to_color32(color), Look::Lit);
        }
    }
}

/// What a new route starts from.
fn blank() -> Route {
    Route::new("route", DVec3::ZERO, DVec3::ZERO)
}

/// Free air by what is seen under the pointer: an object or, in a baked file, a voxel.
pub(super) fn aim(
    view: &View,
    document: &Document,
    navigation: Option<&Navigation>,
    route: &Route,
    pointer: Pos2,
) -> DVec3 {
    let (placer, ray) = (Placer::new(document, navigation, route), view.ray(pointer));
    if let Some(spawn) = spawn_under(view, document, pointer) {
        return placer.freed(spawn).unwrap_or(spawn);
    }
    let on_voxel = || {
        let navigation = navigation.filter(|_| document.objects().is_empty())?;
        let hit = first_blocked_voxel(navigation, 0, &ray, &view.visibility.section)?;
        Some((hit.point, hit.normal))
    };
    match view.pick(document, pointer).map(|pick| (pick.point, pick.normal)).or_else(on_voxel) {
        Some((point, normal)) => placer.off_surface(point, normal),
        None => {
            let point = view.camera.at_depth_of(view.camera.pivot(), &ray);
            placer.freed(point).unwrap_or(point)
        }
    }
}
