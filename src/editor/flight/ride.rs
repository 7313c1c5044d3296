//! The camera that rides with a flier, and the keys and mouse that fly the player.

use eframe::egui::{
    Area, CursorGrab, CursorIcon, Id, InputState, Key, Order, Sense, Vec2, ViewportCommand, vec2,
};
use glam::DVec3;
use voxwing_authoring::analysis::clearance::Geometry;
use voxwing_authoring::document::Document;
use voxwing_authoring::flight::{Rig, Shot};
use voxwing_authoring::picture::Craft;
use voxwing_authoring::play::Stick;

use super::{FlightUi, Transport};
use crate::editor::navigation::NavigationUi;
use crate::editor::viewport::{Pose, Viewport};

const RADIANS_PER_POINT: f64 = 0.003;
/// An arrow key turns as the mouse would at this speed.
const ARROW_POINTS_PER_SECOND: f32 = 600.0;
/// macOS can only hold the pointer still, and X11 only keep it in the window.
const GRAB: CursorGrab =
    if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Seat {
    Chase,
    Cockpit,
}

pub(super) struct Riding {
    pub seat: Seat,
    rig: Rig,
    /// The pose to go back to.
    home: Pose,
    /// Whether the keys and the mouse fly the player.
    is_piloting: bool,
}

impl FlightUi {
    /// The flier that the camera rides with, or would.
    pub(super) fn mount(&self) -> Option<Craft> {
        let Some(moment) = self.moment() else {
            return self.flights.first().map(|flown| flown.craft(self.clock));
        };
        let clicked =
            self.cue.focus.filter(|_| !self.is_piloting()).and_then(|id| moment.flier(id));
        Some(clicked.or(moment.player()).or(moment.fliers.first())?.craft)
    }

    /// The flier that the camera is inside.
    pub(super) fn seated_in(&self) -> Option<Craft> {
        self.riding.as_ref().filter(|it| it.seat == Seat::Cockpit).and_then(|_| self.mount())
    }

    pub(super) fn take_seat(&mut self, seat: Seat, viewport: &Viewport) {
        let (rig, home) = (Rig::default(), viewport.pose());
        self.riding.get_or_insert(Riding { seat, rig, home, is_piloting: false }).seat = seat;
    }

    /// Gives the camera back. Returns whether it was riding.
    pub fn leave_ride(&mut self, viewport: &mut Viewport) -> bool {
        self.let_go_of_player();
        self.riding.take().map(|riding| viewport.set_pose(riding.home)).is_some()
    }

    /// Plays the encounter, with the keys and the mouse flying its player.
    pub fn fly_player(
        &mut self,
        document: &Document,
        navigation: &mut NavigationUi,
        viewport: &Viewport,
    ) {
        if self.encounter.is_none() {
            self.start(true, document, navigation);
        }
        (self.transport, self.cue.focus) = (Transport::Playing, None);
        self.take_seat(self.riding.as_ref().map_or(Seat::Chase, |it| it.seat), viewport);
        self.riding.iter_mut().for_each(|it| (it.is_piloting, it.rig) = (true, Rig::default()));
        self.context.send_viewport_cmd(ViewportCommand::CursorGrab(GRAB));
    }

    /// Whether the keys and the mouse belong to the player.
    pub fn is_piloting(&self) -> bool {
        self.riding.as_ref().is_some_and(|riding| riding.is_piloting)
    }

    /// The camera rides on.
    pub(super) fn let_go_of_player(&mut self) {
        self.cue.stick = Stick::default();
        if self.riding.as_mut().is_some_and(|riding| std::mem::take(&mut riding.is_piloting)) {
            self.context.send_viewport_cmd(ViewportCommand::CursorGrab(CursorGrab::None));
        }
    }

    /// Puts the camera with its flier, if it rides. Call it before the viewport begins its frame.
    pub fn steer(&mut self, viewport: &mut Viewport, document: &Document) {
        if self.context.input(|input| input.viewport().focused == Some(false)) {
            self.let_go_of_player();
        }
        let (seconds, mount) = (self.frame_seconds(), self.mount());
        let is_starting = self.encounter.is_some() && self.moment().is_none();
        let Some(riding) = self.riding.as_mut().filter(|_| !is_starting) else { return };
        let Some(Craft { position, orientation, radius, .. }) = mount else {
            self.leave_ride(viewport);
            return;
        };
        let rig = &mut riding.rig;
        if riding.is_piloting {
            let (turn, is_boosted) = self.context.input(|it| (turn_of(it), it.modifiers.shift));
            let [right, down] = [turn.x, turn.y].map(|it| f64::from(it) * RADIANS_PER_POINT);
            rig.turn(orientation, -right, -down);
            self.cue.stick = Stick::new(viewport.flying_keys(), rig.facing(), is_boosted);
            hide_pointer(&self.context);
        } else {
            rig.follow(orientation, seconds * self.rate.max(1.0));
        }
        let Shot { pose, roll } = match riding.seat {
            Seat::Chase => rig.chase(position, radius, &Geometry::of(document), seconds),
            Seat::Cockpit => rig.cockpit(position, radius),
        };
        // While paused, the camera may still be swinging round.
        if (viewport.camera().pivot() - DVec3::from(pose.pivot)).length() > 1e-3 {
            self.context.request_repaint();
        }
        viewport.ride(pose, roll);
    }
}

/// In points, to the right and down.
fn turn_of(input: &InputState) -> Vec2 {
    let axis =
        |more, less| f32::from(i8::from(input.key_down(more)) - i8::from(input.key_down(less)));
    let arrows = vec2(axis(Key::ArrowRight, Key::ArrowLeft), axis(Key::ArrowDown, Key::ArrowUp));
    let seconds = input.stable_dt.min(super::LONGEST_FRAME);
    input.pointer.motion().unwrap_or_default() + arrows * ARROW_POINTS_PER_SECOND * seconds
}

/// Covers the window, so that a pointer which cannot be seen clicks nothing.
fn hide_pointer(context: &eframe::egui::Context) {
    let window = context.content_rect();
    let cover = Area::new(Id::unique("cover")).order(Order::Foreground).fixed_pos(window.min);
    cover.show(context, |ui| ui.allocate_exact_size(window.size(), Sense::click_and_drag()));
    context.set_cursor_icon(CursorIcon::None);
}
