//! The panels and overlays in which collision can be watched.
//!
//! Each overlay is drawn while its tab is in front, or while its switch in the view bar is on. With
//! neither, nothing here does any work.

mod contacts;
pub(super) mod paint;
mod tree;

use eframe::egui::{Button, Context, Ui};
use voxwing_authoring::document::Document;
use voxwing_authoring::lab::{Pair, Plan, Push, Pushed, Simulation};

use super::actions::Action;
use super::icons::Icon;
use super::task::Task;
use super::viewport::{View, Viewport};
use super::widgets::{counted, icon_button};
use contacts::ContactsUi;
use tree::TreeUi;

pub struct CollisionUi {
    context: Context,
    simulation: Option<Simulation>,
    is_paused: bool,
    pushing: Task<Plan>,
    /// Something to tell the designer.
    message: Option<String>,
    contacts: ContactsUi,
    tree: TreeUi,
}

impl CollisionUi {
    pub fn new(context: Context) -> Self {
        Self {
            simulation: None,
            is_paused: false,
            pushing: Task::default(),
            message: None,
            contacts: ContactsUi::new(&context),
            tree: TreeUi::default(),
            context,
        }
    }

    /// Finishes a push and runs the simulation. Call it once a frame, before anything is shown.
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
        self.simulation = self.simulation.take().and_then(|running| running.follow(document));
        if let Some(simulation) = self.simulation.as_mut().filter(|_| !self.is_paused) {
            simulation.advance(self.context.input(|input| input.stable_dt).into());
            self.context.request_repaint();
        }
    }

    pub fn take_message(&mut self) -> Option<String> {
        self.message.take()
    }

    /// What the viewport should show: the simulation's copy of the level, or the level itself.
    pub fn stage<'a>(&'a self, document: &'a Document) -> &'a Document {
        stage(&self.simulation, document)
    }

    pub fn is_simulating(&self) -> bool {
        self.simulation.is_some()
    }

    pub fn toggle_simulation(&mut self, document: &Document) {
        self.is_paused = false;
        if self.simulation.take().is_none() {
            self.simulation = Simulation::start(document);
            if self.simulation.is_none() {
                self.say(
                    "Nothing moves. Give an object a velocity or a spin in the inspector".into(),
                );
            }
        }
        self.context.request_repaint();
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
        let simulating = "Simulating a copy of the level. Click selects; Esc stops";
        let pushing = self.is_pushing().then_some("Pushing apart…  ·  Esc: stop");
        pushing.or(self.tree.hint()).or(self.is_simulating().then_some(simulating))
    }

    /// Returns whether it took the pointer. While simulating it always does, as the tools would
    /// find objects where the level has them and not where they are seen.
    pub fn interact(&mut self, view: &View, document: &mut Document) -> bool {
        if self.tree.interact(view) {
            return true;
        }
        let Some(simulation) = &self.simulation else {
            return false;
        };
        if view.response.clicked()
            && !view.navigating
            && let Some(pointer) = view.response.interact_pointer_pos()
        {
            let adds = view.response.ctx.input(|it| it.modifiers.shift || it.modifiers.command);
            match view.pick(simulation.stage(), pointer) {
                Some(pick) if adds => document.toggle_selected(pick.id),
                Some(pick) => document.select(pick.id),
                None => document.clear_selection(),
            }
        }
        true
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, document: &Document) {
        let stage = stage(&self.simulation, document);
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

    pub fn contacts_tab(&mut self, ui: &mut Ui, document: &mut Document, viewport: &mut Viewport) {
        let stage = stage(&self.simulation, document);
        match self.contacts.tab(ui, stage, !self.is_simulating()) {
            Some(contacts::Request::Select(pair)) => self.contacts.select(pair, document),
            Some(contacts::Request::Frame(bounds)) => viewport.frame(&bounds),
            Some(contacts::Request::PushApart(pair)) => self.push_apart(document, Some(pair)),
            None => {}
        }
    }

    pub fn tree_tab(&mut self, ui: &mut Ui, document: &mut Document, viewport: &mut Viewport) {
        ui.horizontal_wrapped(|ui| {
            ui.set_row_height(26.0);
            self.simulation_ui(ui, document);
            ui.separator();
            self.tree.controls(ui, stage(&self.simulation, document), viewport.camera());
        });
        match self.tree.tab(ui, stage(&self.simulation, document)) {
            Some(tree::Request::Select(objects)) => document.select_many(objects),
            Some(tree::Request::Frame(bounds)) => viewport.frame(&bounds),
            None => {}
        }
    }

    fn simulation_ui(&mut self, ui: &mut Ui, document: &Document) {
        let switch = ui.add(Button::new("Simulate").selected(self.is_simulating()));
        let help = "Move objects by their velocity and spin, leaving the level as it is";
        if switch.on_hover_text(help).clicked() {
            self.toggle_simulation(document);
        }
        ui.add_enabled_ui(self.is_simulating(), |ui| {
            let pause = icon_button(ui, Icon::Pause, "Pause the simulation", self.is_paused);
            self.is_paused ^= pause.on_hover_text("Pause").clicked();
            let step = icon_button(ui, Icon::ChevronRight, "Step the simulation", false);
            if step.on_hover_text("Take one step").clicked()
                && let Some(simulation) = &mut self.simulation
            {
                simulation.step();
                self.is_paused = true;
            }
        });
    }
}

/// A function of its own, so that the other fields stay free to change.
fn stage<'a>(simulation: &'a Option<Simulation>, document: &'a Document) -> &'a Document {
    simulation.as_ref().map_or(document, Simulation::stage)
}
