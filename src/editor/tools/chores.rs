//! The tools' slow work, done on other threads: dropping the selection, and cutting large meshes.

use eframe::egui;
use voxwing_authoring::document::editing::{Dropping, Landing};
use voxwing_authoring::document::{Cut, Document, Revision};

use crate::editor::notices::Notices;
use crate::editor::task::Task;

pub struct Chores {
    context: egui::Context,
    dropping: Task<Landing>,
    cutting: Task<Cut>,
    /// The level on which a cut failed. Trying again would fail again.
    uncuttable: Revision,
}

impl Chores {
    pub(super) fn new(context: egui::Context) -> Self {
        let (dropping, cutting, uncuttable) = Default::default();
        Self { context, dropping, cutting, uncuttable }
    }

    pub fn drop_to_surface(&mut self, document: &Document) {
        let dropping = Dropping::new(document);
        self.dropping.start(&self.context, || Ok(dropping.run()));
    }

    pub fn is_busy(&self) -> bool {
        self.dropping.is_running() || self.cutting.is_running()
    }

    /// Takes in finished work, and starts the next. Call it at the start of each frame.
    pub fn update(&mut self, document: &mut Document, notices: &mut Notices) {
        let landing = if document.in_transaction() { None } else { self.dropping.take() };
        match landing.map(|landing| landing.map(|it| it.apply(document))) {
            Some(Ok(false)) => notices.info("The level changed meanwhile, so nothing was dropped"),
            Some(Err(error)) => notices.error("Could not drop the selection", error),
            _ => {}
        }
        match self.cutting.take() {
            Some(Ok(cut)) => document.accept_cut(cut),
            Some(Err(error)) => {
                self.uncuttable = document.revision();
                notices.error("Could not cut the opening", error);
            }
            None => {}
        }
        if !self.cutting.is_running()
            && self.uncuttable != document.revision()
            && let Some(cutting) = document.next_slow_cut()
        {
            self.cutting.start(&self.context, || Ok(cutting.run()));
        }
    }
}
