//! What the left mouse button does in the viewport.
//!
//! This module turns presses and drags into gestures. What a gesture does to the level is in
//! `voxwing_authoring::editing`.

mod gizmo;
mod paint;
mod resize;
mod select;

use eframe::egui::{PointerButton, Pos2, Rect};
use glam::DVec3;
use voxwing_authoring::document::{Document, ObjectId, Revision};
use voxwing_authoring::editing::{
    self, BoxDraft, Doorway, Gizmo, GizmoDrag, Grab, Motion, OrientedBox, Primitive, Snap, Stretch,
    Surface,
};

use super::actions::Action;
use super::settings::Settings;
use super::viewport::{Pose, View};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
    Resize,
    Draw,
    Door,
    Ruler,
}

impl Tool {
    pub const ALL: [Self; 7] =
        [Self::Move, Self::Rotate, Self::Scale, Self::Resize, Self::Draw, Self::Door, Self::Ruler];

    pub fn action(self) -> Action {
        match self {
            Self::Move => Action::ToolMove,
            Self::Rotate => Action::ToolRotate,
            Self::Scale => Action::ToolScale,
            Self::Resize => Action::ToolResize,
            Self::Draw => Action::ToolDraw,
            Self::Door => Action::ToolDoor,
            Self::Ruler => Action::ToolRuler,
        }
    }
}

/// Something begun and not yet finished.
enum Gesture {
    Transform {
        drag: GizmoDrag,
        grab: Grab,
        motion: Option<Motion>,
    },
    Stretch(Stretch),
    Marquee(Rect, Pos2),
    Footprint(BoxDraft),
    Height(BoxDraft),
    Doorway(Doorway),
    Place(Primitive),
    /// The ruler's second end follows the pointer.
    Measure,
}

/// The pointer in this frame, and what it points at.
#[derive(Clone, Copy)]
struct Aim {
    position: Pos2,
    surface: Surface,
    object: Option<ObjectId>,
    snap: Snap,
}

impl Aim {
    fn doorway(&self, document: &Document) -> Option<Doorway> {
        Doorway::at(document, self.object?, &self.surface, &self.snap)
    }
}

#[derive(Default)]
pub struct Tools {
    tool: Tool,
    gesture: Option<Gesture>,
    /// While the pointer is over the viewport; and while its menu is open, where that was opened.
    aim: Option<Aim>,
    /// Whether the pointer is free for these tools to light up their handles.
    hovering: bool,
    ruler: Option<[DVec3; 2]>,
    /// The box round the selection, with the revisions that it is good for.
    around: (Option<OrientedBox>, Revision, u64),
    /// The camera when the right button went down. If it has moved since, that was no click.
    pose_at_press: Option<Pose>,
    menu_is_open: bool,
}

impl Tools {
    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.tool = tool;
        self.gesture = None;
        self.ruler = None;
    }

    /// Whether other tools must keep off the pointer.
    pub fn wants_pointer(&self) -> bool {
        self.gesture.is_some() || matches!(self.tool, Tool::Draw | Tool::Door | Tool::Ruler)
    }

    /// Backs out of the gesture, or else of a tool that cannot select. Returns whether it did.
    pub fn cancel(&mut self) -> bool {
        let had_something = self.wants_pointer();
        if self.gesture.take().is_none() && had_something {
            self.tool = Tool::Move;
        }
        self.ruler = None;
        had_something
    }

    /// Adds a primitive where the pointer is. From a menu, the next click says where.
    pub fn add(&mut self, primitive: Primitive, document: &mut Document, settings: &Settings) {
        let Some(aim) = self.aim else {
            self.gesture = Some(Gesture::Place(primitive));
            return;
        };
        let bounds = primitive.bounds_on(&aim.surface, &aim.snap);
        editing::add_primitive(document, primitive, &bounds, settings.wall_metres);
        self.gesture = None;
        self.cancel();
    }

    /// What the mouse does just now, for the status bar. `None` if only the camera has news.
    pub fn hint(&self, document: &Document) -> Option<&'static str> {
        Some(match (&self.gesture, self.tool) {
            (Some(Gesture::Transform { .. } | Gesture::Stretch(_)), _) => {
                concat!(command_key!(), ": switch snapping  ·  Esc: cancel")
            }
            (Some(Gesture::Marquee(..)), _) => {
                concat!(
                    "Selects what is wholly inside  ·  Shift: add  ·  ",
                    command_key!(),
                    ": remove"
                )
            }
            (Some(Gesture::Footprint(_)), _) => "Release to set the footprint  ·  Esc: cancel",
            (Some(Gesture::Height(_)), _) => {
                "Move out from the surface or into it, then click  ·  Esc: cancel"
            }
            (Some(Gesture::Doorway(_)), _) => "Release to cut  ·  Esc: cancel",
            (None, Tool::Door) => {
                "Click a box to cut through it, or drag an outline on it  ·  Esc: leave the tool"
            }
            (Some(Gesture::Place(_)), _) => "Click where it should go  ·  Esc: cancel",
            (Some(Gesture::Measure), _) => "Click the other end  ·  Esc: cancel",
            (None, Tool::Draw) => {
                "Drag a footprint on the ground or on any surface  ·  Esc: leave the tool"
            }
            (None, Tool::Ruler) => {
                "Click two points to measure between them  ·  Esc: leave the tool"
            }
            _ if self.around.0.is_none() || document.selection().is_empty() => return None,
            (None, Tool::Move) => {
                "Drag an arrow or the selection  ·  Shift+drag: move a copy  ·  Right click: menu"
            }
            (None, Tool::Rotate) => {
                "Drag a ring to turn  ·  Shift+drag: turn a copy  ·  Right click: menu"
            }
            (None, Tool::Scale) => {
                "Drag an axis, or the centre for all three  ·  Right click: menu"
            }
            (None, Tool::Resize) => "Drag a face, or the dot of a hidden one  ·  Right click: menu",
        })
    }

    /// Reads the pointer, unless another tool has `taken` it.
    pub fn interact(
        &mut self,
        view: &View,
        document: &mut Document,
        settings: &Settings,
        taken: bool,
    ) {
        let response = &view.response;
        self.follow_selection(document);
        self.hovering = !taken && !view.navigating && response.hovered();
        let position = response.interact_pointer_pos().or(response.hover_pos());
        if !self.menu_is_open {
            self.aim = position.map(|position| aim_at(view, document, settings, position));
        }
        let free = !taken && !view.navigating && !self.menu_is_open;
        if free && response.drag_started_by(PointerButton::Primary) && !self.waits_for_click() {
            let origin = response.ctx.input(|input| input.pointer.press_origin());
            let origin = origin.map(|origin| aim_at(view, document, settings, origin));
            self.gesture =
                origin.and_then(|origin| self.start_drag(view, document, settings, origin));
        }
        if let Some(aim) = self.aim.filter(|_| !view.navigating) {
            self.follow_pointer(view, document, settings, aim);
        }
        let released = response.drag_stopped_by(PointerButton::Primary);
        if self.gesture.is_some() && !self.waits_for_click() {
            if !response.dragged() {
                self.finish_drag(view, document);
            }
        } else if let Some(aim) = self.aim.filter(|_| free)
            && (response.clicked() || released && self.gesture.is_some())
        {
            self.click(view, document, settings, aim);
        }
        self.follow_selection(document);
    }

    fn waits_for_click(&self) -> bool {
        matches!(self.gesture, Some(Gesture::Height(_) | Gesture::Place(_) | Gesture::Measure))
    }

    fn follow_selection(&mut self, document: &Document) {
        let (revision, selection) = (document.revision(), document.selection().revision());
        if (self.around.1, self.around.2) != (revision, selection) {
            self.around = (OrientedBox::of_selection(document), revision, selection);
        }
    }

    fn gizmo(&self, view: &View, settings: &Settings) -> Option<Gizmo> {
        let around = self.around.0?;
        // An object can only be scaled along its own axes.
        let local = settings.local_axes || self.tool == Tool::Scale;
        let axes = if local { around.rotation } else { glam::DQuat::IDENTITY };
        let reach = view.metres_per_point(around.center) * gizmo::REACH_POINTS;
        Some(Gizmo { pivot: around.center, axes, reach })
    }

    fn start_drag(
        &mut self,
        view: &View,
        document: &mut Document,
        settings: &Settings,
        aim: Aim,
    ) -> Option<Gesture> {
        match self.tool {
            Tool::Draw => return Some(Gesture::Footprint(BoxDraft::new(&aim.surface, &aim.snap))),
            Tool::Door => return aim.doorway(document).map(Gesture::Doorway),
            Tool::Ruler => {
                self.ruler = Some([aim.surface.snapped(&aim.snap); 2]);
                return Some(Gesture::Measure);
            }
            Tool::Resize => {
                if let Some(around) = self.around.0
                    && let Some((face, grip)) = resize::face_at(view, &around, aim.position)
                {
                    document.begin("Resize");
                    return Some(Gesture::Stretch(Stretch::new(document, &around, face, grip)));
                }
            }
            Tool::Move | Tool::Rotate | Tool::Scale => {
                if let Some(drag) = self.grip(view, document, settings, aim) {
                    document.begin(self.tool.action().label());
                    if view.response.ctx.input(|input| input.modifiers.shift) {
                        editing::duplicate(document);
                    }
                    return Some(Gesture::Transform {
                        drag,
                        grab: Grab::selection(document),
                        motion: None,
                    });
                }
            }
        }
        Some(Gesture::Marquee(Rect::from_pos(aim.position), aim.position))
    }

    /// Takes hold of a handle or, with the move tool, of the selection itself.
    fn grip(
        &self,
        view: &View,
        document: &Document,
        settings: &Settings,
        aim: Aim,
    ) -> Option<GizmoDrag> {
        let (gizmo, ray) = (self.gizmo(view, settings)?, view.ray(aim.position));
        if let Some(handle) = gizmo::handle_at(view, &gizmo, self.tool, aim.position) {
            return gizmo.grip(handle, &ray);
        }
        let pick = view.pick(document, aim.position)?;
        if self.tool != Tool::Move
            || !document.selection().contains(pick.id)
            || !document.is_pickable(pick.id)
        {
            return None;
        }
        gizmo.grip_body(pick.point, &ray)
    }

    fn follow_pointer(
        &mut self,
        view: &View,
        document: &mut Document,
        settings: &Settings,
        aim: Aim,
    ) {
        let ray = view.ray(aim.position);
        // The steps of a free drag suit the depth of what is dragged, not of what lies behind it.
        let held = self.around.0.map_or(aim.snap, |around| snap_at(view, settings, around.center));
        match &mut self.gesture {
            Some(Gesture::Transform { .. } | Gesture::Stretch(_)) if !document.in_transaction() => {
                self.gesture = None;
            }
            Some(Gesture::Transform { drag, grab, motion }) => {
                if let Some(now) = drag.motion(&ray, &held).filter(|now| Some(*now) != *motion) {
                    grab.apply(document, motion.insert(now));
                }
            }
            Some(Gesture::Stretch(stretch)) => stretch.drag(document, &ray, &held),
            Some(Gesture::Marquee(rect, start)) => *rect = Rect::from_two_pos(*start, aim.position),
            Some(Gesture::Footprint(draft)) => draft.drag_footprint(&ray, &aim.snap),
            Some(Gesture::Height(draft)) => draft.drag_height(&ray, &aim.snap),
            Some(Gesture::Doorway(doorway)) => doorway.drag(&ray, &aim.snap),
            Some(Gesture::Measure) => {
                self.ruler = self.ruler.map(|[from, _]| [from, aim.surface.snapped(&aim.snap)]);
            }
            Some(Gesture::Place(_)) | None => {}
        }
    }

    fn finish_drag(&mut self, view: &View, document: &mut Document) {
        match self.gesture.take() {
            Some(Gesture::Marquee(rect, _)) => select::within(view, document, rect),
            Some(Gesture::Footprint(draft)) if draft.has_footprint() => {
                self.gesture = Some(Gesture::Height(draft))
            }
            Some(Gesture::Doorway(doorway)) => doorway.cut(document),
            _ => document.commit(),
        }
        view.response.ctx.request_repaint();
    }

    fn click(&mut self, view: &View, document: &mut Document, settings: &Settings, aim: Aim) {
        let on_handle = || {
            let gizmo = self.gizmo(view, settings)?;
            gizmo::handle_at(view, &gizmo, self.tool, aim.position)
        };
        let on_handle = on_handle().is_some() && !view.response.double_clicked();
        match (self.gesture.take(), self.tool) {
            (Some(Gesture::Place(primitive)), _) => self.add(primitive, document, settings),
            (Some(Gesture::Height(draft)), _) => {
                editing::add_primitive(document, Primitive::Box, &draft.bounds(), 0.0);
            }
            (None, Tool::Ruler) => {
                self.ruler = Some([aim.surface.snapped(&aim.snap); 2]);
                self.gesture = Some(Gesture::Measure);
            }
            (None, Tool::Door) => aim.doorway(document).into_iter().for_each(|it| it.cut(document)),
            (None, _) if !on_handle => select::at(view, document, aim.position),
            _ => {}
        }
        view.response.ctx.request_repaint();
    }
}

/// Holding Ctrl does the opposite of the snap switch.
fn snap_at(view: &View, settings: &Settings, point: DVec3) -> Snap {
    if settings.snap != view.response.ctx.input(|input| input.modifiers.command) {
        Snap::grid(settings.grid_metres, settings.angle_degrees)
    } else {
        Snap::free(view.metres_per_point(point))
    }
}

fn aim_at(view: &View, document: &Document, settings: &Settings, position: Pos2) -> Aim {
    let pick = view.pick(document, position);
    let surface = match &pick {
        Some(pick) => Surface { point: pick.point, normal: pick.normal },
        None => {
            let normal = view.camera.side().map_or(DVec3::Y, |side| side.normal());
            Surface { point: view.camera.open_point(&view.ray(position)), normal }
        }
    };
    let object = pick.map(|pick| pick.id);
    Aim { position, surface, object, snap: snap_at(view, settings, surface.point) }
}
