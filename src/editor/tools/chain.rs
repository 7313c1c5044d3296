//! What a tool is made of: a controller that is offered the pointer, and the gestures that it begins.

use eframe::egui::Modifiers;
use voxwing_authoring::document::editing::Snap;
use voxwing_authoring::document::{Document, OrientedBox};

use super::Tool;
use super::aim::{Aim, snap_at};
use crate::editor::settings::Settings;
use crate::editor::viewport::{View, Viewport};

/// What every tool is told in a frame.
pub struct Stage<'a> {
    pub view: &'a View,
    pub settings: &'a Settings,
    pub tool: Tool,
    /// The box round as much of the selection as can move.
    pub around: Option<OrientedBox>,
}

impl Stage<'_> {
    pub fn modifiers(&self) -> Modifiers {
        self.view.response.ctx.input(|input| input.modifiers)
    }

    /// The steps for dragging the selection. They suit its depth, not that of what lies behind it.
    pub fn held_snap(&self, aim: &Aim) -> Snap {
        self.around.map_or(aim.snap, |around| snap_at(self.view, self.settings, around.center))
    }
}

/// What a tool paints with.
pub struct Easel<'a> {
    pub stage: &'a Stage<'a>,
    pub document: &'a Document,
    /// A controller is given it only if a press there would be its own.
    pub aim: Option<&'a Aim>,
    pub viewport: &'a mut Viewport,
}

pub enum Answer {
    /// Not mine: ask the next.
    Pass,
    Done,
    Begin(Box<dyn Gesture>),
}

impl Answer {
    pub fn begin(gesture: impl Gesture + 'static) -> Self {
        Self::Begin(Box::new(gesture))
    }
}

/// A link of the chain. It keeps no state: what it must remember, its gesture does.
pub trait Controller: Sync {
    fn serves(&self, tool: Tool) -> bool;

    /// What the tool is for, wherever the pointer is.
    fn hint(&self, _: Tool) -> Option<&'static str> {
        None
    }

    /// What a press here would do, if it would be this controller's.
    fn hover(&self, _: &Stage, _: &Document, _: &Aim) -> Option<&'static str> {
        None
    }

    fn click(&self, _: &Stage, _: &mut Document, _: &Aim) -> Answer {
        Answer::Pass
    }

    /// The aim is that of the press.
    fn drag(&self, _: &Stage, _: &mut Document, _: &Aim) -> Answer {
        Answer::Pass
    }

    /// Shows its handles.
    fn paint(&self, _: Easel) {}
}

/// Something begun and not yet finished.
pub trait Gesture {
    fn hint(&self) -> &'static str;

    /// Whether it ends with a click, and not with the release of the button.
    fn waits_for_click(&self) -> bool {
        false
    }

    /// Whether it changes the level as it goes. It then has a transaction open, and ends with that.
    fn edits(&self) -> bool {
        false
    }

    fn follow(&mut self, stage: &Stage, document: &mut Document, aim: &Aim);

    /// A drag that begins while it waits for a click.
    fn drag(&self, _: &Stage, _: &mut Document, _: &Aim) -> Answer {
        Answer::Pass
    }

    fn end(self: Box<Self>, _: &Stage, document: &mut Document, _: Option<&Aim>) -> Answer {
        document.commit();
        Answer::Done
    }

    /// Returns the words to show by the pointer.
    fn paint(&self, _: Easel) -> Option<String>;
}
