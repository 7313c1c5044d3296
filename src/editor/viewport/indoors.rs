//! Ways into a closed level: putting the camera at the pointer, and the floor plan.

use std::sync::Arc;

use eframe::egui::{CursorIcon, Key, Popup};
use voxwing_authoring::document::Document;
use voxwing_authoring::picture::indoors::{plan_height, standing_at};
use voxwing_authoring::picture::{
    Batches, Camera, Drawing, Pose, Section, Side, Style, Visibility, cut_outline,
};
use voxwing_runtime::geometry::Ray;

use super::{View, Viewport};
use crate::editor::task::Task;

#[derive(Default)]
pub(super) struct Indoors {
    /// Under the pointer, or where the open context menu was asked for.
    aim: Option<Ray>,
    menu_aim: Option<Ray>,
    /// Whether the next click says where the camera goes.
    awaits_click: bool,
    /// What the floor plan returns to.
    before_plan: Option<(Pose, Section)>,
    /// The height of the last plan of this level.
    plan_height: Option<f64>,
    cutting: Task<Drawing>,
    cut_from: Option<(Arc<Batches>, Section)>,
    cut: Arc<Drawing>,
}

impl Viewport {
    /// Stands the camera at the surface under the pointer. From a menu, the next click says where.
    pub fn put_camera_here(&mut self, document: &Document) {
        let pose = self.indoors.aim.and_then(|ray| {
            let visibility =
                Visibility { section: self.section, back_faces: self.options.back_faces };
            standing_at(document, &self.camera, visibility, &ray, self.options.x_ray)
        });
        self.indoors.awaits_click = pose.is_none();
        if let Some(pose) = pose {
            if self.is_floor_plan() {
                self.indoors.plan_height = Some(self.section.position);
            }
            (self.section.enabled, self.options.x_ray) = (false, false);
            self.set_pose(pose);
        }
    }

    pub fn is_floor_plan(&self) -> bool {
        let pose = self.pose();
        let is_from_above = Camera { pose, ..self.camera }.side() == Some(Side::Top);
        is_from_above && pose.orthographic && self.section.enabled && self.section.axis == 1
    }

    /// Looks straight down on the level, cut through the selection or else through the most rooms.
    /// A second time, goes back.
    pub fn toggle_floor_plan(&mut self, document: &Document) {
        if self.is_floor_plan() {
            self.indoors.plan_height = Some(self.section.position);
            let outside = Pose { pivot: self.pose().pivot, ..Pose::default() };
            let outside = (Pose { distance: self.pose().distance, ..outside }, Section::default());
            let (pose, section) = self.indoors.before_plan.take().unwrap_or(outside);
            self.section = section;
            return self.set_pose(pose);
        }
        self.indoors.before_plan = Some((self.pose(), self.section));
        let volumes = document.bounds_of_all(document.volumes().ids());
        let bounds = volumes.unwrap_or(self.camera.scene);
        // A selected mesh may be the whole level, which says nothing of a height.
        let selected = document.selection_bounds().filter(|it| it.size().y < bounds.size().y / 2.0);
        let position = (selected.map(|it| it.center().y).or(self.indoors.plan_height))
            .unwrap_or_else(|| plan_height(document, &bounds));
        self.section = Section { enabled: true, axis: 1, position, flipped: false };
        let above = Camera { pose: self.pose().seen_from(Side::Top), ..self.camera };
        self.set_pose(above.framing(&bounds));
    }

    pub(super) fn indoors_hint(&self) -> Option<&'static str> {
        self.indoors.awaits_click.then_some("Click a surface: put the camera there   Esc: stay")
    }

    /// Notes what the pointer is on, and takes the click that says where the camera goes.
    pub(super) fn follow_pointer(&mut self, view: &mut View, document: &Document) {
        let (context, indoors) = (view.response.ctx.clone(), &mut self.indoors);
        if view.response.secondary_clicked() {
            indoors.menu_aim = view.cursor_ray();
        } else if !Popup::is_any_open(&context) {
            indoors.menu_aim = None;
        }
        indoors.aim = indoors.menu_aim.or(view.cursor_ray());
        indoors.awaits_click &= !context.input(|input| input.key_pressed(Key::Escape));
        if indoors.awaits_click {
            view.navigating = true;
            if view.response.hovered() {
                context.set_cursor_icon(CursorIcon::Crosshair);
            }
            if view.response.clicked() {
                self.put_camera_here(document);
            }
        }
    }

    /// In a view square on to the section, draws the line that it cuts, which a worker finds.
    pub(super) fn draw_cut(&mut self, view: &View) {
        let (camera, section, indoors) = (&view.camera, self.section, &mut self.indoors);
        let is_square_on = camera.pose.orthographic && camera.forward()[section.axis].abs() > 0.999;
        if let Some(Ok(cut)) = indoors.cutting.take() {
            indoors.cut = Arc::new(cut);
        }
        if !section.enabled || !is_square_on {
            if indoors.cut_from.take().is_some() {
                indoors.cutting.abandon();
                indoors.cut = Arc::default();
            }
            return;
        }
        let batches = self.scene.batches();
        let is_asked = |from: &(_, Section)| Arc::ptr_eq(&from.0, &batches) && from.1 == section;
        if !indoors.cut_from.as_ref().is_some_and(is_asked) && !indoors.cutting.is_running() {
            indoors.cut_from = Some((Arc::clone(&batches), section));
            let inset = camera.scene.size().length() * 1e-5;
            let work = move || Ok(cut_outline(&batches, &section, inset));
            indoors.cutting.start(&view.response.ctx, work);
        }
        let cut = Arc::clone(&indoors.cut);
        self.draw(&cut, Style::X_RAY.width(2.0));
    }
}
