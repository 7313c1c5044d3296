//! From the page for a bare mesh to a new level, or to new objects in the open one.

use eframe::egui::Ui;
use voxwing_authoring::document::editing;

use super::opening::Loaded;
use crate::editor::app::App;
use crate::editor::import::{Answer, Intent};

impl App {
    /// Fills the window with the page, if it is open, and returns whether it did.
    pub(in crate::editor::app) fn show_import_page(&mut self, ui: &mut Ui) -> bool {
        let Some(page) = &mut self.files.import_page else { return false };
        // The question before the window closes can lie over the page, and then has the keys.
        let answer = page.show(ui, &mut self.viewport).filter(|_| self.files.prompt.is_none());
        if let Some(page) = self.files.import_page.take_if(|_| answer.is_some()) {
            self.viewport.section = page.earlier_section;
            self.viewport.set_pose(page.earlier_pose);
            let path = page.draft.choices.mesh.path.clone();
            match (answer, page.intent) {
                (Some(Answer::Accept), Intent::Open) => {
                    self.replace_level(Loaded::from_file(page.draft.document, &path));
                }
                (Some(Answer::Accept), Intent::Import) => {
                    let level = page.draft.into_items(&self.document);
                    if level.objects.iter().any(|object| object.locked) {
                        self.notices
                            .info("It is as large as a level, so it is locked against stray drags");
                    }
                    editing::paste(&mut self.document, level);
                    self.frame(self.document.selection_bounds());
                }
                _ => {}
            }
            ui.ctx().request_repaint();
        }
        true
    }
}
