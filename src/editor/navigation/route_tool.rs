//! Making a route with two clicks, and adding, dragging and deleting its waypoints and ends.

use std::sync::Arc;

use eframe::egui::{Color32, CursorIcon, Key, PointerButton, Pos2};
use glam::DVec3;
use voxwing_authoring::analysis::pictures::route::place_color;
use voxwing_authoring::analysis::routes::{End, EndDrag, Grip, Placer, Stop};
use voxwing_authoring::document::{Document, RouteId};
use voxwing_authoring::level::Route;
use voxwing_authoring::picture::overlay::first_blocked_voxel;
use voxwing_authoring::picture::overlay::marks::drop_line;
use voxwing_authoring::picture::{Drawing, Style};
use voxwing_runtime::{Navigation, Place};

use super::handles::{self, Handle, Look};
use super::routes::Routes;
use crate::editor::import::spawn_under;
use crate::editor::tools::opening_at;
use crate::editor::viewport::{View, Viewport, to_color32};

#[derive(Clone, Copy, Default)]
enum Step {
    #[default]
    Idle,
    /// Waits for the first click, which would put the start here.
    Start(Option<DVec3>),
    /// The route is in an open transaction, and its goal follows the pointer.
    Goal(RouteId),
    /// Each click gives the route a waypoint; the next would go here.
    Waypoints(RouteId, Option<DVec3>),
    Drag(Handle, EndDrag),
}

#[derive(Default)]
pub(super) struct RouteTool {
    step: Step,
    hovered: Option<Handle>,
    /// The point of a selected route's curve that a drag would pull out as a waypoint.
    on_curve: Option<DVec3>,
}

impl RouteTool {
    pub fn start(&mut self) {
        if matches!(self.step, Step::Idle) {
            self.step = Step::Start(None);
        }
    }

    pub fn start_waypoints(&mut self, route: RouteId) {
        self.step = Step::Waypoints(route, None);
    }

    pub fn is_adding_waypoints(&self) -> bool {
        matches!(self.step, Step::Waypoints(..))
    }

    pub fn is_placing(&self) -> bool {
        matches!(self.step, Step::Start(_) | Step::Goal(_) | Step::Waypoints(..))
    }

    /// Returns whether the pointer was on a stop that a selected route can do without.
    pub fn delete_hovered(&mut self, document: &mut Document) -> bool {
        let can_go = |it: &mut Handle| {
            let route = document.get(it.route).filter(|_| document.selection().contains(it.route));
            route.is_some_and(|route| it.stop.can_go(route))
        };
        let Some(Handle { route, stop, .. }) = self.hovered.take_if(can_go) else { return false };
        document.edit("Delete waypoint", |it| it.update(route, |route| stop.remove(route)));
        true
    }

    /// Returns whether there was something to give up.
    pub fn cancel(&mut self, document: &mut Document) -> bool {
        match std::mem::take(&mut self.step) {
            Step::Idle => return false,
            Step::Start(_) | Step::Waypoints(..) => {}
            Step::Goal(_) | Step::Drag(..) => document.cancel(),
        }
        true
    }

    pub fn hint(&self) -> Option<&'static str> {
        let held = if let Step::Drag(handle, _) = self.step { Some(handle) } else { self.hovered };
        Some(match (self.step, held.map(|handle| handle.grip)) {
            (Step::Start(_), _) => "Click the start  ·  Space: at the camera  ·  Esc: cancel",
            (Step::Goal(_), _) => "Click the goal  ·  Space: at the camera  ·  Esc: cancel",
            (Step::Waypoints(..), _) => {
                "Click: add a waypoint  ·  Space: at the camera  ·  Esc: done"
            }
            (_, Some(Grip::Body)) if held.is_some_and(|it| matches!(it.stop, Stop::Via(_))) => {
                "Drag: move at this height  ·  Shift+drag: over surfaces  ·  Double-click: delete"
            }
            (_, Some(Grip::Body)) => "Drag: move at this height  ·  Shift+drag: over surfaces",
            (_, Some(Grip::Height)) => "Drag: raise or lower",
            (_, None) if self.on_curve.is_some() => "Drag: pull out a waypoint",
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
        if matches!(self.step, Step::Waypoints(id, _) if !document.selection().contains(id)) {
            self.step = Step::Idle;
        }
        (self.hovered, self.on_curve) = (None, None);
        let response = &view.response;
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let pointer = pointer.filter(|_| !view.navigating);
        match self.step {
            Step::Idle => {
                return pointer.is_some_and(|pointer| self.reach(view, document, routes, pointer));
            }
            Step::Start(_) | Step::Goal(_) | Step::Waypoints(..) => {
                self.place(view, document, navigation, pointer)
            }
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
                    document.update(handle.route, |route| handle.stop.set(route, point));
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
        // A curve runs through the very door that the pointer has come for.
        if self.hovered.is_none() && opening_at(view, document, pressed_at).is_some() {
            return false;
        }
        let is_on_waypoint = self.hovered.is_some_and(|it| matches!(it.stop, Stop::Via(_)));
        if response.double_clicked() && is_on_waypoint && self.delete_hovered(document) {
            return true;
        }
        if response.clicked() {
            let passes = |id: &RouteId| handles::leg_at(view, routes, *id, pointer).is_some();
            let on_curve = || document.routes().ids().find(passes);
            let route = self.hovered.map(|handle| handle.route).or_else(on_curve);
            return route.map(|id| document.select(id)).is_some();
        }
        let Some(handle) = self.hovered else {
            return self.pull_curve(view, document, routes, pressed_at);
        };
        response.ctx.set_cursor_icon(CursorIcon::Grab);
        if response.drag_started_by(PointerButton::Primary)
            && let Some(point) = document.get(handle.route).and_then(|route| handle.stop.of(route))
            && let Some(drag) = EndDrag::new(point, handle.grip, &view.ray(pressed_at))
        {
            document.select(handle.route);
            document.begin(if is_on_waypoint { "Move waypoint" } else { "Move route end" });
            self.step = Step::Drag(handle, drag);
            response.ctx.request_repaint();
        }
        true
    }

    /// Dragging the curve of the selected route gives it a waypoint there.
    fn pull_curve(
        &mut self,
        view: &View,
        document: &mut Document,
        routes: &Routes,
        pressed_at: Pos2,
    ) -> bool {
        let id = document.selection().routes().next().filter(|_| document.selection().len() == 1);
        let Some(id) = id else { return false };
        let Some((leg, point)) = handles::leg_at(view, routes, id, pressed_at) else {
            return false;
        };
        self.on_curve = Some(point);
        view.response.ctx.set_cursor_icon(CursorIcon::Grab);
        if view.response.drag_started_by(PointerButton::Primary)
            && let Some(drag) = EndDrag::new(point, Grip::Body, &view.ray(pressed_at))
        {
            document.begin("Add waypoint");
            document.update(id, |route| {
                let stop = Stop::insert(route, leg, point);
                self.step = Step::Drag(Handle { route: id, stop, grip: Grip::Body }, drag);
            });
            view.response.ctx.request_repaint();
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
        let route = match self.step {
            Step::Waypoints(id, _) => document.get(id).cloned().unwrap_or_else(blank),
            _ => blank(),
        };
        let point = match at_camera {
            true => Some(view.camera.eye()),
            false => pointer.map(|pointer| aim(view, document, navigation, &route, pointer)),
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
            (Step::Waypoints(id, _), Some(point)) if is_chosen => {
                let add = |route: &mut Route| _ = Stop::insert_nearest(route, point);
                document.edit("Add waypoint", |document| document.update(id, add));
            }
            (Step::Waypoints(id, _), point) => self.step = Step::Waypoints(id, point),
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
            for (stop, point) in Stop::all(status.route) {
                let is_lit = |grip| lit == Some(Handle { route: status.id, stop, grip });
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
                handles::paint_stop(view, stop, point, to_color32(color), look);
            }
        }
        if let Some(point) = self.on_curve {
            handles::paint_stop(view, Stop::End(End::Start), point, Color32::WHITE, Look::Hidden);
        }
        let next = match self.step {
            Step::Start(point) => point.map(|point| (blank(), point)),
            Step::Waypoints(id, point) => document.get(id).cloned().zip(point),
            _ => None,
        };
        if let Some((route, point)) = next {
            let color = place_color(Placer::new(document, navigation, &route).place_of(point));
            let radius = document.agent_of(&route).map_or(0.0, |agent| agent.radius);
            let mut drawing = Drawing::default();
            drop_line(&mut drawing, document, point, radius, color);
            viewport.draw(&Arc::new(drawing), Style::X_RAY.width(1.5));
            handles::paint_stop(view, Stop::End(End::Start), point, to_color32(color), Look::Lit);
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
