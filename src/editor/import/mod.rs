//! Meshes and maps in the editor: the page that opens one, its rows in the inspector, its parts in
//! the outliner, and its spawn points.

mod axes;
mod page;
mod parts;
mod rows;
mod spawns;

use eframe::egui;
use voxwing_authoring::document::meshes::{Change, MeshWatch};
use voxwing_authoring::document::{Document, ObjectId};
use voxwing_authoring::import::ImportOptions;

pub use page::{Answer, ImportPage, Intent};
use parts::ChosenPart;
use spawns::Spawns;
pub use spawns::spawn_under;

use super::actions::Action;
use super::notices::Notices;
use super::task::Task;
use super::viewport::{View, Viewport};
use super::widgets::counted;

/// What the editor keeps about the open level's meshes.
#[derive(Default)]
pub struct MeshesUi {
    watch: Option<MeshWatch>,
    changing: Task<Change>,
    chosen_part: Option<ChosenPart>,
    spawns: Spawns,
    /// How many objects were placeholders in the last frame.
    placeholders: usize,
}

impl MeshesUi {
    /// Takes in finished work. Call it at the start of each frame.
    pub fn update(
        &mut self,
        context: &egui::Context,
        document: &mut Document,
        notices: &mut Notices,
    ) {
        if !self.watch.as_ref().is_some_and(|watch| watch.is_for(document)) {
            let context = context.clone();
            let watch = MeshWatch::new(document, move || context.request_repaint());
            *self = Self { watch: Some(watch), ..Self::default() };
            notices.withdraw(Action::ShowProblems);
        }
        if document.in_transaction() {
            return;
        }
        match self.changing.take() {
            Some(Ok(change)) => change.apply(document),
            Some(Err(error)) => notices.error("The mesh was left as it was", error),
            None => {}
        }
        for path in self.watch.as_ref().map(|watch| watch.refresh(document)).unwrap_or_default() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if document.assets().loaded_model(&path).is_some() {
                notices.info(format!("Reloaded {name}"));
            }
        }
        self.report_placeholders(document, notices);
    }

    /// One warning follows their number, and goes with the last. Dismissed, it returns only if
    /// there are more.
    fn report_placeholders(&mut self, document: &Document, notices: &mut Notices) {
        let count = document.all_missing().count();
        let before = std::mem::replace(&mut self.placeholders, count);
        if count == before {
            return;
        }
        let is_wanted = count > before || notices.offers(Action::ShowProblems);
        notices.withdraw(Action::ShowProblems);
        if let Some((_, reason)) = document.all_missing().next().filter(|_| is_wanted) {
            let title = format!("A placeholder stands in for {}", counted(count, "object"));
            notices.warning(title, reason, Some(Action::ShowProblems));
        }
    }

    /// Spawn points show while a route is being placed or is selected.
    pub fn draw(
        &mut self,
        viewport: &mut Viewport,
        view: &View,
        document: &Document,
        is_placing: bool,
    ) {
        self.chosen_part.take_if(|part| !part.draw(viewport, document));
        if is_placing || document.selection().routes().next().is_some() {
            self.spawns.draw(view, document);
        }
    }

    /// Starts to give an object new options, unless it has them already.
    fn change(
        &mut self,
        context: &egui::Context,
        document: &Document,
        id: ObjectId,
        options: &ImportOptions,
    ) {
        if let Some(change) = Change::new(document, "Import settings", id, options) {
            self.changing.start(context, move || change.prepare());
        }
    }
}
