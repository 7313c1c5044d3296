//! Meshes and maps in the editor: the page that opens one, its rows in the inspector, its parts in
//! the outliner, and its spawn points.

mod axes;
mod page;
mod parts;
mod rows;
mod spawns;

use eframe::egui;
use voxwing_authoring::document::{Document, ObjectId};
use voxwing_authoring::import::ImportOptions;
use voxwing_authoring::meshes::{Change, MeshWatch};

pub use page::{Answer, ImportPage, Intent};
use parts::ChosenPart;
use spawns::Spawns;

use super::notices::Notices;
use super::task::Task;
use super::viewport::{View, Viewport};

/// What the editor keeps about the open level's meshes.
#[derive(Default)]
pub struct MeshesUi {
    watch: Option<MeshWatch>,
    changing: Task<Change>,
    chosen_part: Option<ChosenPart>,
    spawns: Spawns,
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
            match document.assets().model(&path) {
                Ok(_) => notices.info(format!("Reloaded {name}")),
                Err(error) => {
                    notices.warning(format!("A placeholder stands in for {name}"), error, None);
                }
            }
        }
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, document: &Document) {
        self.chosen_part.take_if(|part| !part.draw(viewport, document));
        self.spawns.draw(view, document);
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
