//! A map's spawn points, offered as the ends of routes.

use eframe::egui::{Align2, ComboBox, Pos2, Ui, vec2};
use glam::DVec3;
use voxwing_authoring::analysis::routes::Placer;
use voxwing_authoring::document::{Document, Revision, RouteId, meshes};
use voxwing_authoring::import::Spawn;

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

    /// Marks them, and names the one under the pointer.
    pub fn draw(&mut self, view: &View, document: &Document) {
        let palette = Palette::of(view.painter.ctx());
        let spawns = self.of(document);
        for spawn in spawns {
            let Some(at) = view.to_screen(spawn.position) else { continue };
            let colour = if spawn.is_player() { palette.good } else { palette.warning };
            view.painter.circle(at, 3.5, colour, (1.5, palette.chrome));
        }
        let hovered =
            view.response.hover_pos().and_then(|pointer| marked_at(spawns, view, pointer));
        if let Some((spawn, at)) = hovered {
            view.tag(at + vec2(0.0, 14.0), Align2::CENTER_TOP, spawn.name.clone());
        }
    }
}

/// The spawn point whose mark is under the pointer, and where that is.
fn marked_at<'a>(spawns: &'a [Spawn], view: &View, pointer: Pos2) -> Option<(&'a Spawn, Pos2)> {
    const REACH: f32 = 7.0;
    let marks = spawns.iter().filter_map(|spawn| Some((spawn, view.to_screen(spawn.position)?)));
    let nearest = marks.min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)));
    nearest.filter(|(_, at)| at.distance(pointer) <= REACH)
}

/// The spawn point that a route's end snaps to, if the pointer is on one.
pub fn spawn_under(view: &View, document: &Document, pointer: Pos2) -> Option<DVec3> {
    marked_at(&meshes::spawns(document), view, pointer).map(|(spawn, _)| spawn.position)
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
