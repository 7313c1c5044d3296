//! The Voxel page: click a voxel to see what blocks it, and how the bake found that out.

use eframe::egui::{Label, ScrollArea, Ui};
use glam::DVec3;
use voxwing_authoring::analysis::blocked::{self, VoxelReport};
use voxwing_authoring::analysis::pictures::reasons::{self, FITS, OPENED, PASSED_OVER, Picture};
use voxwing_authoring::analysis::wording;
use voxwing_authoring::document::{Document, Revision};
use voxwing_authoring::jobs::Bake;
use voxwing_runtime::geometry::Aabb;

use super::{draw_picture, failure, headline, require_bake};
use crate::editor::inquiry::{Inquiry, Same};
use crate::editor::navigation::NavigationUi;
use crate::editor::theme::Palette;
use crate::editor::viewport::{View, Viewport};
use crate::editor::widgets::{counted, empty_state, row};

#[derive(Default)]
pub struct VoxelTab {
    point: Option<DVec3>,
    shows_tree: bool,
    is_shown: bool,
    inquiry: Inquiry<(Same<Bake>, Revision, usize, DVec3), Option<Examined>>,
}

struct Examined {
    report: VoxelReport,
    picture: Picture,
    visits: Picture,
}

impl VoxelTab {
    /// Returns whether a click chose a voxel.
    pub fn pick(&mut self, view: &View, document: &Document, navigation: &NavigationUi) -> bool {
        let is_plain = view.response.ctx.input(|input| input.modifiers.is_none());
        let is_click =
            view.response.clicked() && is_plain && !view.navigating && !navigation.is_placing();
        let click = view.response.interact_pointer_pos().filter(|_| is_click);
        let Some(position) = click.filter(|_| navigation.current().is_some()) else { return false };
        self.point = navigation.voxel_under(view, document, position);
        view.response.ctx.request_repaint();
        true
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        navigation: &mut NavigationUi,
        viewport: &mut Viewport,
    ) {
        self.is_shown = false;
        let Some(bake) = require_bake(ui, document, navigation) else { return };
        let Some(point) = self.point else {
            let hint = "Click a wall, the slice or a voxel in the viewport to see why it is blocked. \
                        Shift+click selects objects.";
            return empty_state(ui, hint);
        };
        let agent = navigation.shown_agent();
        self.inquiry.ask(ui.ctx(), (Same(bake.clone()), document.revision(), agent, point), || {
            let document = document.fork();
            move |_: &_| {
                Ok(blocked::examine(&document, &bake.navigation, agent, point).map(|report| {
                    Examined {
                        picture: reasons::of_voxel(&document, &report),
                        visits: reasons::of_visits(&report),
                        report,
                    }
                }))
            }
        });
        let report = match self.inquiry.last() {
            Some(Ok(Some(examined))) => &examined.report,
            Some(Ok(None)) => {
                return empty_state(ui, "That place is in no volume, so it has no voxel.");
            }
            Some(Err(cause)) => return failure(ui, cause),
            None => return,
        };
        self.is_shown = true;
        let palette = Palette::of(ui.ctx());
        ui.horizontal(|ui| {
            headline(
                ui,
                report.headline(),
                if report.verdict.is_blocked() { palette.error } else { palette.good },
            );
            ui.add_space(8.0);
            if ui.button("Show me").on_hover_text("Fly the camera there").clicked() {
                let side = 8.0 * report.cube.scale + 4.0 * report.radius;
                viewport.frame(&Aabb::from_center_size(report.cube.position, side));
            }
            if let Some(suspect) = &report.suspect
                && ui.button("Select").on_hover_text(&suspect.name).clicked()
            {
                document.select(suspect.id);
            }
            ui.checkbox(&mut self.shows_tree, "Draw the nodes visited");
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| working(ui, report));
    }

    pub fn draw(&self, viewport: &mut Viewport) {
        let Some(Ok(Some(examined))) = self.inquiry.last().filter(|_| self.is_shown) else {
            return;
        };
        draw_picture(viewport, &examined.picture);
        let mut entries =
            vec![(reasons::voxel_color(&examined.report), "voxel"), (FITS, "triangle")];
        if self.shows_tree {
            draw_picture(viewport, &examined.visits);
            entries.extend([(OPENED, "node opened"), (PASSED_OVER, "passed over")]);
        }
        viewport.legend("Voxel", entries);
    }
}

/// The steps in the order in which the bake takes them.
fn working(ui: &mut Ui, report: &VoxelReport) {
    let VoxelReport { voxel, cube, work, .. } = report;
    let (size, center) = (wording::metres(cube.scale.x), wording::point(cube.position));
    let opened = work.nodes.iter().filter(|(_, is_opened)| *is_opened).count();
    let (nodes, objects) = (counted(work.nodes.len(), "node"), counted(work.objects, "object"));
    let (mesh_nodes, triangles) =
        (counted(work.mesh_nodes, "node"), counted(work.triangles, "triangle"));
    ui.spacing_mut().item_spacing.y = 0.0;
    for (label, text) in [
        ("Voxel", format!("{voxel} of \"{}\": {size} a side, about {center}", report.volume)),
        ("Level tree", format!("{nodes} visited and {opened} opened, which leaves {objects}")),
        ("Mesh trees", format!("{mesh_nodes} visited, which leaves {triangles}")),
        ("Test", report.reason()),
    ] {
        row(ui, label, |ui| ui.add(Label::new(text).wrap()));
    }
}
