//! The panels and overlays in which collision can be watched.
//!
//! Each overlay is drawn while its tab is in front, or while its switch in the view bar is on. With
//! neither, nothing here does any work.

mod contacts;
pub(super) mod paint;
mod tree;

use eframe::egui::{Context, Ui};
use voxwing_authoring::document::{Document, ObjectId};
use voxwing_authoring::lab::{Pair, Plan, Push, Pushed};
use voxwing_runtime::geometry::Aabb;

use super::actions::Action;
use super::task::Task;
use super::viewport::{View, Viewport};
use super::widgets::counted;
use contacts::ContactsUi;
use tree::TreeUi;

/// What a click in a tab asks for.
pub enum Request {
    Select(Vec<ObjectId>),
    SelectPair(Pair),
    Frame(Aabb),
    PushApart(Pair),
}

pub struct CollisionUi {
    context: Context,
    pushing: Task<Plan>,
    /// Something to tell the designer.
    message: Option<String>,
    contacts: ContactsUi,
    tree: TreeUi,
}

impl CollisionUi {
    pub fn new(context: Context) -> Self {
        Self {
            pushing: Task::default(),
            message: None,
            contacts: ContactsUi::new(&context),
            tree: TreeUi::default(),
            context,
        }
    }

    /// Finishes a push. Call it once a frame, before anything is shown.
    pub fn update(&mut self, document: &mut Document) {
        if !document.in_transaction() {
            match self.pushing.take().map(|plan| plan.map(|plan| plan.apply(document))) {
                Some(Ok(Some(pushed))) => self.report(pushed),
                Some(Ok(None)) => {
                    self.say("Nothing was pushed: the level changed meanwhile".into())
                }
                Some(Err(error)) => self.say(error.to_string()),
                None => {}
            }
        }
    }

    pub fn take_message(&mut self) -> Option<String> {
        self.message.take()
    }

    /// Starts to part a pair, or else to free the selection.
    pub fn push_apart(&mut self, document: &Document, pair: Option<Pair>) {
        // A key that is pressed again and again must not start a thread each time.
        if !self.is_pushing() {
            let push = Push::new(document, pair);
            self.pushing.start(&self.context, move || Ok(push.run()));
        }
    }

    pub fn is_pushing(&self) -> bool {
        self.pushing.is_running()
    }

    pub fn stop_pushing(&mut self) {
        self.pushing.abandon();
    }

    /// A push that worked speaks for itself.
    fn report(&mut self, pushed: Pushed) {
        if pushed.stuck > 0 {
            let stuck = counted(pushed.stuck, "object");
            self.say(format!("Left {stuck}: locked, or with no free place near by"));
        } else if pushed.freed == 0 {
            self.say("The selection overlaps nothing".into());
        }
    }

    fn say(&mut self, message: String) {
        self.message = Some(message);
        self.context.request_repaint();
    }

    pub fn hint(&self) -> Option<&'static str> {
        let pushing = self.is_pushing().then_some("Pushing apart…  ·  Esc: stop");
        pushing.or(self.tree.hint())
    }

    /// Returns whether it took the pointer.
    pub fn interact(&mut self, view: &View) -> bool {
        self.tree.interact(view)
    }

    /// `stage` is the level as it is shown, which while playing is a copy.
    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, stage: &Document) {
        self.tree.draw(viewport, view, stage);
        self.contacts.draw(viewport, view, stage);
    }

    /// The switches that keep an overlay on when its tab is not in front.
    pub fn switch(&mut self, action: Action) -> Option<&mut bool> {
        Some(match action {
            Action::ToggleTree => &mut self.tree.is_pinned,
            Action::ToggleOverlaps => &mut self.contacts.is_pinned,
            _ => return None,
        })
    }

    pub fn is_pinned(&self) -> bool {
        self.tree.is_pinned || self.contacts.is_pinned
    }

    pub fn contacts_tab(
        &mut self,
        ui: &mut Ui,
        stage: &Document,
        may_edit: bool,
    ) -> Option<Request> {
        self.contacts.tab(ui, stage, may_edit)
    }

    /// `transport` adds Play's buttons.
    pub fn tree_tab(
        &mut self,
        ui: &mut Ui,
        stage: &Document,
        viewport: &Viewport,
        transport: impl FnOnce(&mut Ui),
    ) -> Option<Request> {
        ui.horizontal_wrapped(|ui| {
            ui.set_row_height(26.0);
            transport(ui);
            ui.separator();
            self.tree.controls(ui, stage, viewport.camera());
        });
        self.tree.tab(ui, stage)
    }

    /// Does what a tab has asked for, to the level itself.
    pub fn grant(
        &mut self,
        request: Option<Request>,
        document: &mut Document,
        viewport: &mut Viewport,
    ) {
        match request {
            Some(Request::Select(objects)) => document.select_many(objects),
            Some(Request::SelectPair(pair)) => self.contacts.select(pair, document),
            Some(Request::Frame(bounds)) => viewport.frame(&bounds),
            Some(Request::PushApart(pair)) => self.push_apart(document, Some(pair)),
            None => {}
        }
    }
}
