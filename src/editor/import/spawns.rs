//! A map's spawn points, offered as the ends of the selected route.

use eframe::egui::{Align2, ComboBox, FontId, Ui, vec2};
use voxwing_authoring::analysis::routes::Placer;
use voxwing_authoring::document::{Document, Revision, RouteId};
use voxwing_authoring::import::Spawn;
use voxwing_authoring::meshes;

use super::MeshesUi;
use crate::editor::theme::Palette;
use crate::editor::viewport::View;
use crate::editor::widgets::{row, section};

/// The level's spawn points, gathered again only after an object has changed.
#[derive(Default)]
pub struct Spawns {
    all: Vec<Spawn>,
    as_of: Option<Revision>,
}

impl Spawns {
    fn of(&mut self, document: &Document) -> &[Spawn] {
        let changes = self.as_of.replace(document.revision()).map(|it| document.changes_since(it));
        if changes.is_none_or(|changes| changes.everything || !changes.objects.is_empty()) {
            self.all = meshes::spawns(document);
        }
        &self.all
    }

    /// Marks them while a route is selected, and names the one under the pointer.
    pub fn draw(&mut self, view: &View, document: &Document) {
        if document.selection().routes().next().is_none() {
            return;
        }
        let palette = Palette::of(view.painter.ctx());
        let mut pointer = view.response.hover_pos();
        for spawn in self.of(document) {
            let Some(at) = view.to_screen(spawn.position) else { continue };
            let colour = if spawn.is_player() { palette.good } else { palette.warning };
            view.painter.circle(at, 3.5, colour, (1.5, palette.chrome));
            if pointer.take_if(|pointer| pointer.distance(at) < 8.0).is_some() {
                let font = FontId::proportional(13.0);
                let name =
                    view.painter.layout_no_wrap(spawn.name.clone(), font, palette.text_strong);
                let rect = Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, 12.0), name.size());
                view.painter.rect_filled(rect.expand2(vec2(6.0, 3.0)), 4, palette.chrome);
                view.painter.galley(rect.min, name, palette.text_strong);
            }
        }
    }
}

impl MeshesUi {
    /// The inspector's rows that put a route's ends at spawn points. None if the level has none.
    pub fn spawn_rows(&mut self, ui: &mut Ui, document: &mut Document, id: RouteId) {
        let spawns = self.spawns.of(document);
        let Some(route) = document.get(id).filter(|_| !spawns.is_empty()).cloned() else {
            return;
        };
        section(ui, "Spawn points");
        for (end, label) in ["Start at", "End at"].into_iter().enumerate() {
            let here = meshes::spawn_near(spawns, [route.from, route.to][end]);
            let mut chosen = None;
            row(ui, label, |ui| {
                let menu = ComboBox::from_id_salt(label).width(ui.available_width()).truncate();
                let text = here.map_or("Choose…", |spawn| &spawn.name);
                menu.height(320.0).selected_text(text).show_ui(ui, |ui| {
                    for spawn in spawns {
                        if ui.selectable_label(Some(spawn) == here, &spawn.name).clicked() {
                            chosen = Some(spawn.position);
                        }
                    }
                });
            });
            if let Some(point) = chosen {
                // A spawn point is often nearer the floor than the agent may fly.
                let point = Placer::new(document, None, &route).freed(point).unwrap_or(point);
                document.edit("Move route's end", |document| {
                    document.update(id, |route| *[&mut route.from, &mut route.to][end] = point);
                });
            }
        }
    }
}
