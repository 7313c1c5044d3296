//! Mouse, trackpad and keys, turned into movements of the camera.

use eframe::egui::{
    Event, InputState, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, Vec2,
};
use glam::{DVec2, DVec3};
use voxwing_authoring::document::Document;
use voxwing_authoring::picture::{Camera, Pose};

use super::View;

const ORBIT_RADIANS_PER_POINT: f64 = 0.007;
const LOOK_RADIANS_PER_POINT: f64 = 0.004;
const ZOOM_PER_NOTCH: f64 = 0.85;
const POINTS_PER_NOTCH: f32 = 40.0;
const GLIDE_SECONDS: f64 = 0.22;

/// A drag that moves the camera. Orbiting and panning hold on to the point first pressed.
#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    Orbit(DVec3),
    Pan(DVec3),
    Fly,
}

struct Glide {
    from: Pose,
    to: Pose,
    /// From 0 to 1.
    progress: f64,
}

#[derive(Default)]
pub(super) struct Controls {
    gesture: Option<(Gesture, PointerButton)>,
    glide: Option<Glide>,
    /// Wheel notches by which the flying speed has been raised.
    speed_notches: f64,
    /// The keys that are down: each by its place on a US keyboard, and by its letter.
    held: Vec<[Key; 2]>,
}

impl Controls {
    pub fn glide_to(&mut self, goal: Pose, camera: &Camera) {
        self.glide = Some(Glide { from: camera.pose, to: goal, progress: 0.0 });
    }

    pub fn goal(&self) -> Option<Pose> {
        self.glide.as_ref().map(|glide| glide.to)
    }

    /// Ends a glide at once.
    pub fn arrive(&mut self, camera: &mut Camera) {
        if let Some(glide) = self.glide.take() {
            camera.pose = glide.to;
        }
    }

    pub fn is_flying(&self) -> bool {
        matches!(self.gesture, Some((Gesture::Fly, _)))
    }

    pub fn hint(&self, camera: &Camera) -> &'static str {
        if self.is_flying() {
            "W A S D: fly   Q E: down, up   Shift: faster   Wheel: speed"
        } else if camera.pose.orthographic {
            "Right drag: pan   Middle or Alt drag: orbit   Wheel: zoom"
        } else {
            "Right drag: fly   Middle or Alt drag: orbit, with Shift: pan   Wheel: zoom"
        }
    }

    /// Moves `view.camera` by this frame's input.
    pub fn update(&mut self, view: &mut View, document: &Document) {
        let context = view.response.ctx.clone();
        let input = context.input(InputState::clone);
        self.advance_glide(&mut view.camera, input.stable_dt.into());
        self.follow_keys(&input);

        let mut motion = input.pointer.delta();
        if self.gesture.is_none() && view.response.is_pointer_button_down_on() {
            self.gesture = start_gesture(view, document, &input);
            // On a slow frame the pointer may have moved both before and after the press.
            motion = input.pointer.total_drag_delta().unwrap_or_default();
        }
        if let Some((gesture, button)) = self.gesture {
            self.arrive(&mut view.camera);
            view.navigating = true;
            drag(view, gesture, motion);
            if gesture == Gesture::Fly && self.fly(&mut view.camera, &input) {
                context.request_repaint();
            }
            if !input.pointer.button_down(button) {
                self.gesture = None;
            }
        }
        if let Some(pointer) = view.response.hover_pos() {
            for event in &input.events {
                self.scroll(view, document, pointer, event);
            }
        }
    }

    fn advance_glide(&mut self, camera: &mut Camera, seconds: f64) {
        let Some(glide) = &mut self.glide else {
            return;
        };
        glide.progress += seconds / GLIDE_SECONDS;
        if glide.progress >= 1.0 {
            self.arrive(camera);
        } else {
            camera.pose = glide.from.toward(glide.to, 1.0 - (1.0 - glide.progress).powi(3));
        }
    }

    /// Flying goes by a key's place, so that the six keys are together on any layout. egui knows
    /// only which letters are down.
    fn follow_keys(&mut self, input: &InputState) {
        for event in &input.events {
            if let Event::Key { key, physical_key, pressed, .. } = *event {
                let place = physical_key.unwrap_or(key);
                self.held.retain(|held| held[0] != place);
                self.held.extend(pressed.then_some([place, key]));
            }
        }
        // No event tells of a key that is let go in another window.
        self.held.retain(|&[_, letter]| input.key_down(letter));
    }

    /// Right, up and back, each from -1 to 1.
    pub fn flying_keys(&self) -> DVec3 {
        let is_down = |place| self.held.iter().any(|held| held[0] == place);
        let axis = |more, less| f64::from(i8::from(is_down(more)) - i8::from(is_down(less)));
        DVec3::new(axis(Key::D, Key::A), axis(Key::E, Key::Q), axis(Key::S, Key::W))
    }

    /// Returns whether a key is moving the camera.
    fn fly(&self, camera: &mut Camera, input: &InputState) -> bool {
        let keys = self.flying_keys();
        let direction =
            (camera.rotation() * keys.with_y(0.0) + DVec3::Y * keys.y).normalize_or_zero();
        let boost =
            if input.modifiers.shift { 3.0 } else { 1.0 } * 1.25_f64.powf(self.speed_notches);
        let seconds = f64::from(input.stable_dt.min(0.25));
        camera.translate(direction * camera.flying_speed() * boost * seconds);
        direction != DVec3::ZERO
    }

    fn scroll(&mut self, view: &mut View, document: &Document, pointer: Pos2, event: &Event) {
        let Some(scroll) = Scroll::of(event) else {
            return;
        };
        self.arrive(&mut view.camera);
        match scroll {
            Scroll::Notches(notches) if self.is_flying() => {
                self.speed_notches = (self.speed_notches + notches).clamp(-20.0, 12.0);
            }
            Scroll::Notches(notches) => {
                let target = anchor(view, document, pointer);
                view.camera.zoom(target, ZOOM_PER_NOTCH.powf(notches));
            }
            Scroll::Swipe(motion, modifiers) => {
                let pans = modifiers.shift || view.camera.pose.orthographic;
                let pivot = view.camera.pivot();
                drag(view, if pans { Gesture::Pan(pivot) } else { Gesture::Orbit(pivot) }, motion);
            }
        }
    }
}

enum Scroll {
    /// A wheel, a pinch, or two fingers with Ctrl held. Positive is inward.
    Notches(f64),
    /// Two fingers on a trackpad, in points.
    Swipe(Vec2, Modifiers),
}

impl Scroll {
    fn of(event: &Event) -> Option<Self> {
        match *event {
            Event::Zoom(factor) if factor > 0.0 => {
                Some(Self::Notches(-f64::from(factor).log(ZOOM_PER_NOTCH)))
            }
            Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, source, .. } => {
                Some(if modifiers.command || modifiers.ctrl || source == MouseWheelSource::Wheel {
                    Self::Notches((delta.y / POINTS_PER_NOTCH).into())
                } else {
                    Self::Swipe(delta, modifiers)
                })
            }
            Event::MouseWheel { delta, .. } => Some(Self::Notches(delta.y.into())),
            _ => None,
        }
    }
}

fn start_gesture(
    view: &View,
    document: &Document,
    input: &InputState,
) -> Option<(Gesture, PointerButton)> {
    let button = [PointerButton::Secondary, PointerButton::Middle, PointerButton::Primary]
        .into_iter()
        .find(|&button| input.pointer.button_pressed(button))?;
    if button == PointerButton::Primary && !input.modifiers.alt {
        return None;
    }
    let pressed_at = input.pointer.press_origin()?;
    let gesture = match button {
        PointerButton::Secondary if !view.camera.pose.orthographic => Gesture::Fly,
        _ if button == PointerButton::Secondary || input.modifiers.shift => {
            Gesture::Pan(anchor(view, document, pressed_at))
        }
        _ => Gesture::Orbit(
            view.pick(document, pressed_at).map_or(view.camera.pivot(), |pick| pick.point),
        ),
    };
    Some((gesture, button))
}

/// The point that the pointer is taken to hold: a surface, or the air as deep as the pivot.
fn anchor(view: &View, document: &Document, pointer: Pos2) -> DVec3 {
    let in_the_air = || view.camera.at_depth_of(view.camera.pivot(), &view.ray(pointer));
    view.pick(document, pointer).map_or_else(in_the_air, |pick| pick.point)
}

fn drag(view: &mut View, gesture: Gesture, motion: Vec2) {
    if motion == Vec2::ZERO {
        return;
    }
    let motion = DVec2::new(motion.x.into(), (-motion.y).into());
    let camera = &mut view.camera;
    match gesture {
        Gesture::Orbit(center) => {
            // Axis views are orthographic for measuring; on leaving one, depth is wanted back.
            camera.pose.orthographic &= camera.side().is_none();
            let turn = motion * ORBIT_RADIANS_PER_POINT;
            camera.orbit(center, -turn.x, turn.y);
        }
        Gesture::Pan(anchor) => camera.pan(anchor, motion / f64::from(view.rect.height().max(1.0))),
        Gesture::Fly => {
            let turn = motion * LOOK_RADIANS_PER_POINT;
            camera.look(-turn.x, turn.y);
        }
    }
}
