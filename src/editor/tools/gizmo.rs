//! Moving, turning and scaling the selection by the gizmo.

use std::sync::Arc;

use glam::DQuat;
use voxwing_authoring::document::editing::{self, Catch, Gizmo, GizmoDrag, Grab, Handle, Motion};
use voxwing_authoring::document::{Document, OrientedBox};
use voxwing_authoring::picture::{Color, Drawing, Style};

use super::chain::{Answer, Controller, Easel, Gesture, Stage};
use super::{Aim, Tool, handles, paint};
use crate::editor::theme::Palette;
use crate::editor::widgets::short_number;

pub fn gizmo_of(stage: &Stage) -> Option<Gizmo> {
    let around = stage.around?;
    // An object can only be scaled along its own axes.
    let local = stage.settings.local_axes || stage.tool == Tool::Scale;
    let axes = if local { around.rotation } else { DQuat::IDENTITY };
    let reach = stage.view.metres_per_point(around.center) * handles::REACH_POINTS;
    Some(Gizmo { pivot: around.center, axes, reach })
}

fn handle_at(stage: &Stage, aim: &Aim) -> Option<Handle> {
    handles::handle_at(stage.view, &gizmo_of(stage)?, stage.tool, aim.position)
}

pub struct Transformer;

impl Controller for Transformer {
    fn serves(&self, tool: Tool) -> bool {
        matches!(tool, Tool::Move | Tool::Rotate | Tool::Scale)
    }

    fn hint(&self, tool: Tool) -> Option<&'static str> {
        Some(match tool {
            Tool::Rotate => "Drag a ring to turn  ·  Shift+drag: turn a copy  ·  Right click: menu",
            Tool::Scale => "Drag an axis, or the centre for all three  ·  Right click: menu",
            _ => "Drag an arrow or the selection  ·  Shift+drag: move a copy  ·  Right click: menu",
        })
    }

    fn hover(&self, stage: &Stage, _: &Document, aim: &Aim) -> Option<&'static str> {
        handle_at(stage, aim).and(self.hint(stage.tool))
    }

    /// A click on a handle is a drag that came to nothing, and must not change the selection.
    fn click(&self, stage: &Stage, _: &mut Document, aim: &Aim) -> Answer {
        match handle_at(stage, aim) {
            Some(_) if !stage.view.response.double_clicked() => Answer::Done,
            _ => Answer::Pass,
        }
    }

    fn drag(&self, stage: &Stage, document: &mut Document, aim: &Aim) -> Answer {
        let grip = || gizmo_of(stage)?.grip(handle_at(stage, aim)?, &aim.ray);
        let Some((drag, body)) = grip().zip(stage.around) else { return Answer::Pass };
        document.begin(stage.tool.action().label());
        if stage.modifiers().shift {
            editing::duplicate(document);
        }
        let grab = Grab::selection(document);
        Answer::begin(Transforming { drag, body, grab, motion: None, catches: Vec::new() })
    }

    fn paint(&self, easel: Easel) {
        let Easel { stage, aim, .. } = easel;
        if let Some(gizmo) = gizmo_of(stage) {
            let lit = aim.and_then(|aim| handle_at(stage, aim));
            handles::paint(stage.view, &gizmo, stage.tool, lit, false);
        }
    }
}

struct Transforming {
    drag: GizmoDrag,
    /// The selection's box when the drag began.
    body: OrientedBox,
    grab: Grab,
    motion: Option<Motion>,
    catches: Vec<Catch>,
}

impl Gesture for Transforming {
    fn hint(&self) -> &'static str {
        paint::SNAP_HINT
    }

    fn edits(&self) -> bool {
        true
    }

    fn follow(&mut self, stage: &Stage, document: &mut Document, aim: &Aim) {
        let snap = stage.held_snap(aim);
        let motion = match self.drag.pull(document, &self.body, &aim.ray, &snap) {
            Some(pull) => {
                self.catches = pull.catches;
                Some(Motion::Move(pull.offset))
            }
            None => self.drag.motion(&aim.ray, &snap),
        };
        if let Some(motion) = motion.filter(|motion| Some(*motion) != self.motion) {
            self.grab.apply(document, self.motion.insert(motion));
        }
    }

    fn paint(&self, easel: Easel) -> Option<String> {
        let Easel { stage, document, viewport, .. } = easel;
        let GizmoDrag { gizmo, handle, .. } = self.drag;
        let shown = gizmo_of(stage).filter(|_| stage.tool == Tool::Move).unwrap_or(gizmo);
        handles::paint(stage.view, &shown, stage.tool, Some(handle), true);
        if let Handle::Arrow(axis) = handle {
            let along = gizmo.axis(axis) * gizmo.reach * 200.0;
            let [red, green, blue, _] = Palette::of(&stage.view.response.ctx).axis[axis].to_array();
            let mut guide = Drawing::default();
            guide.line(gizmo.pivot - along, gizmo.pivot + along, Color::rgb(red, green, blue));
            viewport.draw(&Arc::new(guide), Style::X_RAY);
        }
        let text = match self.motion? {
            Motion::Move(offset) => paint::components(offset),
            Motion::Turn { degrees, .. } => format!("{}°", short_number(degrees, 1)),
            Motion::Scale { factors, .. } => {
                format!("× {}", short_number(factors[(factors - 1.0).abs().max_position()], 2))
            }
            Motion::Mirror { .. } => return None,
        };
        Some(text + &paint::catches(viewport, stage, document, &self.catches))
    }
}
