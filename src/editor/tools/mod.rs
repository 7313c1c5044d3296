//! What the left mouse button does in the viewport.
//!
//! Each click and drag is offered to the controllers of [`CHAIN`] in turn, until one takes it. One
//! that begins a gesture has the pointer until that ends. What a gesture does to the level is in
//! `voxwing_authoring::document::editing`. A new tool is one file here, and one line of the chain.

mod aim;
mod array;
mod carry;
mod chain;
mod chores;
mod door;
mod draw;
mod gizmo;
mod handles;
mod input;
mod menu;
mod openings;
mod paint;
mod resize;
mod ruler;
mod select;
mod shelf;

use eframe::egui::{self, Align2, CursorIcon, Key, PointerButton, vec2};
use voxwing_authoring::document::editing::{self, Pattern, Primitive};
use voxwing_authoring::document::{Document, OrientedBox, Revision};
use voxwing_authoring::level::Level;

use super::actions::Action;
use super::settings::Settings;
use super::viewport::{View, Viewport};
use aim::Aim;
pub use aim::opening_at;
use chain::{Answer, Controller, Easel, Gesture, Stage};
pub use chores::Chores;
pub use shelf::FromShelf;

/// In the order in which they are offered the pointer.
const CHAIN: &[&dyn Controller] = &[
    &gizmo::Transformer,
    &resize::Resizer,
    &carry::Carrier,
    &door::Cutter,
    &draw::Drawer,
    &ruler::Ruler,
    &select::Selector,
];

/// What is chosen in the tool strip. It says which controllers are awake.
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

    /// Whether it has a use for a press anywhere.
    fn is_modal(self) -> bool {
        matches!(self, Self::Draw | Self::Door | Self::Ruler)
    }

    fn controllers(self) -> impl Iterator<Item = (usize, &'static dyn Controller)> {
        CHAIN.iter().copied().enumerate().filter(move |(_, it)| it.serves(self))
    }
}

pub struct Tools {
    pub chores: Chores,
    tool: Tool,
    gesture: Option<Box<dyn Gesture>>,
    /// While the pointer is over the viewport; and while its menu is open, where that was opened.
    aim: Option<Aim>,
    /// The controller that a press would reach, by its place in the chain, and what it would do.
    hovered: Option<(usize, &'static str)>,
    /// The box round the selection, with the revisions that it is good for.
    around: (Option<OrientedBox>, Revision, u64),
    /// Where the paste that is being read should land.
    paste_at: Option<Aim>,
    menu: menu::ContextMenu,
    openings: openings::Outlines,
}

impl Tools {
    pub fn new(context: &egui::Context) -> Self {
        context.add_plugin(input::InOrder::default());
        Self {
            chores: Chores::new(context.clone()),
            tool: Tool::default(),
            gesture: None,
            aim: None,
            hovered: None,
            around: Default::default(),
            paste_at: None,
            menu: Default::default(),
            openings: Default::default(),
        }
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn set_tool(&mut self, tool: Tool) {
        (self.tool, self.gesture) = (tool, None);
    }

    /// Whether the handles of routes, zones and views must keep off the pointer.
    pub fn wants_pointer(&self) -> bool {
        self.gesture.is_some() || self.tool.is_modal()
    }

    /// Backs out of the gesture, or else of a tool that cannot select. Returns whether it did.
    pub fn cancel(&mut self) -> bool {
        let had_something = self.wants_pointer();
        if self.gesture.take().is_none() && had_something {
            self.tool = Tool::Move;
        }
        had_something
    }

    /// Takes back a gesture that is changing the level, as before a command that would join it.
    pub fn give_up_edit(&mut self, document: &mut Document) {
        if self.gesture.take_if(|gesture| gesture.edits()).is_some() {
            document.cancel();
        }
    }

    /// Adds a primitive where the pointer is. From a menu, a click says where, or a drag how large.
    pub fn add(&mut self, primitive: Primitive, document: &mut Document, settings: &Settings) {
        self.gesture = None;
        self.cancel();
        match &self.aim {
            Some(aim) => draw::add_at(aim, primitive, document, settings),
            None => self.gesture = Some(Box::new(draw::Placing(primitive))),
        }
    }

    /// Begins a row or a ring of the selection, which the pointer then lays out.
    pub fn start_array(&mut self, pattern: Pattern, document: &mut Document) {
        self.gesture = None;
        self.cancel();
        self.gesture = array::begin(pattern, document);
    }

    /// Says whether the next paste lands where the pointer is now, or where it was copied from.
    pub fn aim_paste(&mut self, at_pointer: bool) {
        self.paste_at = self.aim.filter(|_| at_pointer);
    }

    pub fn paste(&mut self, document: &mut Document, level: Level) {
        match self.paste_at.take() {
            Some(aim) => editing::paste_on(document, level, &aim.surface, &aim.snap),
            None => editing::paste(document, level),
        }
    }

    /// What the mouse does just now, for the status bar. `None` if only the camera has news.
    pub fn hint(&self) -> Option<&'static str> {
        let of_gesture = self.gesture.as_ref().map(|gesture| gesture.hint());
        let of_tool = || self.tool.controllers().find_map(|(_, it)| it.hint(self.tool));
        let is_armed = self.tool.is_modal() || self.around.0.is_some();
        of_gesture.or(self.hovered.map(|(_, hint)| hint)).or_else(|| of_tool().filter(|_| is_armed))
    }

    /// Reads the pointer, unless a route, a zone or a view has `taken` it.
    pub fn interact(
        &mut self,
        view: &View,
        document: &mut Document,
        settings: &Settings,
        taken: bool,
    ) {
        let response = &view.response;
        if self.gesture.as_ref().is_some_and(|it| it.edits()) && !document.in_transaction() {
            self.gesture = None;
        }
        if self.gesture.is_none() {
            self.gesture = shelf::arrival(view, document);
        }
        let stage = self.stage(view, document, settings);
        let (pointer, origin, is_down, entered) = response.ctx.input(|input| {
            let pointer = &input.pointer;
            let entered = input.key_pressed(Key::Enter);
            (pointer.latest_pos(), pointer.press_origin(), pointer.primary_down(), entered)
        });
        let is_held = self.gesture.as_ref().is_some_and(|gesture| !gesture.waits_for_click());
        if !self.menu.is_open() {
            let position = response.interact_pointer_pos().or(response.hover_pos());
            let position = position.or(pointer.filter(|_| is_held));
            self.aim = position.map(|position| Aim::at(view, document, settings, position));
        }

        let is_free = !taken && !view.navigating && !self.menu.is_open();
        if is_free
            && response.drag_started_by(PointerButton::Primary)
            && let Some(origin) = origin.map(|origin| Aim::at(view, document, settings, origin))
        {
            let answer = match &self.gesture {
                Some(gesture) => gesture.drag(&stage, document, &origin),
                None => self.offer(|it| it.drag(&stage, document, &origin)),
            };
            self.take(answer);
        }
        let aim = self.aim.filter(|_| !view.navigating);
        if let Some((gesture, aim)) = self.gesture.as_mut().zip(aim) {
            gesture.follow(&stage, document, &aim);
        }
        let is_click = response.clicked() || response.drag_stopped_by(PointerButton::Primary);
        let is_over = |gesture: &mut Box<dyn Gesture>| match gesture.waits_for_click() {
            true => is_free && aim.is_some() && (is_click || entered),
            false => !is_down,
        };
        if let Some(gesture) = self.gesture.take_if(is_over) {
            let answer = gesture.end(&stage, document, self.aim.as_ref());
            self.take(answer);
            response.ctx.request_repaint();
        } else if let Some(aim) =
            aim.filter(|_| is_free && self.gesture.is_none() && response.clicked())
        {
            let answer = self.offer(|it| it.click(&stage, document, &aim));
            self.take(answer);
            response.ctx.request_repaint();
        }

        let stage = self.stage(view, document, settings);
        let idle = aim.filter(|_| is_free && self.gesture.is_none() && response.hovered());
        self.hovered = idle.and_then(|aim| {
            let mut controllers = self.tool.controllers();
            controllers.find_map(|(place, it)| Some((place, it.hover(&stage, document, &aim)?)))
        });
    }

    fn offer(&self, event: impl FnMut(&dyn Controller) -> Answer) -> Answer {
        let mut answers = self.tool.controllers().map(|(_, controller)| controller).map(event);
        answers.find(|answer| !matches!(answer, Answer::Pass)).unwrap_or(Answer::Pass)
    }

    fn take(&mut self, answer: Answer) {
        if let Answer::Begin(gesture) = answer {
            self.gesture = Some(gesture);
        }
    }

    fn stage<'a>(
        &mut self,
        view: &'a View,
        document: &Document,
        settings: &'a Settings,
    ) -> Stage<'a> {
        let (revision, selection) = (document.revision(), document.selection().revision());
        if (self.around.1, self.around.2) != (revision, selection) {
            self.around = (OrientedBox::of_selection(document), revision, selection);
        }
        Stage { view, settings, tool: self.tool, around: self.around.0 }
    }

    /// Shows the openings, and the gesture or else each controller's handles.
    pub fn draw(
        &mut self,
        viewport: &mut Viewport,
        view: &View,
        document: &Document,
        settings: &Settings,
    ) {
        let stage = self.stage(view, document, settings);
        self.openings.draw(viewport, document);
        if let Some(gesture) = &self.gesture {
            let readout =
                gesture.paint(Easel { stage: &stage, document, aim: self.aim.as_ref(), viewport });
            if let Some((text, aim)) = readout.zip(self.aim) {
                paint::readout(view, &aim, text);
            }
        } else {
            for (place, controller) in self.tool.controllers() {
                let is_hovered = self.hovered.is_some_and(|(hovered, _)| hovered == place);
                let aim = self.aim.as_ref().filter(|_| is_hovered);
                controller.paint(Easel { stage: &stage, document, aim, viewport });
            }
        }
        let is_pointing =
            self.gesture.as_ref().map_or(self.tool.is_modal(), |it| it.waits_for_click());
        let has_cursor = view.response.ctx.output(|it| it.cursor_icon != CursorIcon::Default);
        if is_pointing && view.response.hovered() && !has_cursor {
            view.response.ctx.set_cursor_icon(CursorIcon::Crosshair);
        }
        if document.objects().is_empty() && document.volumes().is_empty() && self.gesture.is_none()
        {
            let text = "Press B and drag on the ground to draw a box, or drop a mesh on the window";
            view.tag(view.rect.center_top() + vec2(0.0, 24.0), Align2::CENTER_TOP, text.to_owned());
        }
    }
}
