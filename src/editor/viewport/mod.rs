//! The 3D view of the level.
//!
//! A frame has three steps. [`Viewport::begin`] takes the space and moves the camera; tools then
//! read the [`View`] and hand in drawings with [`Viewport::draw`], or whole figures with
//! [`Viewport::show`]; [`Viewport::finish`] describes the whole picture to the renderer.

mod canvas;
mod controls;
mod indoors;
mod labels;
mod legend;
mod options;
mod plane_card;
mod plane_handle;
pub mod render;
mod sheet;
mod view;
mod view_cube;

use std::sync::Arc;

use eframe::egui::{self, Role, Sense, Ui, WidgetInfo, layers::ShapeIdx};
use voxwing_authoring::document::Document;
use voxwing_authoring::jobs::TerrainJob;
use voxwing_authoring::picture::{Camera, Scene, Section, SurfaceOrder, Visibility};
pub use voxwing_authoring::picture::{Pick, Pose, Side};
use voxwing_runtime::geometry::Aabb;

use super::task::Task;
use canvas::Canvas;
use controls::Controls;
use indoors::Indoors;
pub use labels::Plate;
pub use legend::to_color32;
pub use options::Options;
pub use plane_card::PlaneCard;
use render::{Colors, Frame};
use sheet::Sheet;
pub use sheet::Words;
pub use view::{View, distance_to_line};

#[derive(Default)]
pub struct Viewport {
    pub options: Options,
    pub section: Section,
    camera: Camera,
    /// The camera's roll in the next frame, and in that one only.
    roll: f64,
    controls: Controls,
    scene: Scene,
    building: Task<SurfaceOrder>,
    /// Whether what is being built is for a level that has just come, and so is missing meanwhile.
    is_first_build: bool,
    /// Started when the first terrain is seen.
    terrain: Option<TerrainJob>,
    canvas: Canvas,
    /// What to frame at the next `begin`, when the picture's shape is known.
    to_frame: Option<Aabb>,
    /// What has been handed in since `begin`.
    sheet: Sheet,
    words: Words,
    indoors: Indoors,
    /// The place kept for the 3D picture, under all that tools paint.
    slot: Option<ShapeIdx>,
}

impl Viewport {
    /// Takes all the space left in `ui`, and lets the mouse and keys move the camera.
    pub fn begin(&mut self, ui: &mut Ui, document: &Document) -> View {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
        self.slot = Some(painter.add(egui::Shape::Noop));

        let rect = response.rect;
        let is_another_level = self.update_scene(ui.ctx(), document);
        self.camera.aspect = f64::from(rect.width().max(1.0) / rect.height().max(1.0));
        self.camera.scene = self.scene.bounds();
        self.camera.roll = std::mem::take(&mut self.roll);
        if let Some(bounds) = self.to_frame.take() {
            self.controls.glide_to(self.camera.framing(&bounds), &self.camera);
        }
        if is_another_level {
            self.controls.arrive(&mut self.camera);
        }

        let visibility = Visibility { section: self.section, back_faces: self.options.back_faces };
        let mut view =
            View { response, rect, painter, camera: self.camera, visibility, navigating: false };
        self.controls.update(&mut view, document);
        view.camera.altitude = self.scene.altitude(view.camera.eye());
        self.camera = view.camera;
        self.follow_pointer(&mut view, document);
        view
    }

    /// Returns whether the document is another than the last.
    fn update_scene(&mut self, context: &egui::Context, document: &Document) -> bool {
        self.scene.defer_surfaces();
        let is_another_level = self.scene.update(document);
        if is_another_level {
            self.building.abandon();
        } else if let Some(Ok(built)) = self.building.take() {
            self.scene.deliver(document, built);
        }
        if !self.building.is_running()
            && let Some(order) = self.scene.take_order(document)
        {
            self.is_first_build = is_another_level;
            self.building.start(context, move || Ok(order.build()));
        }
        is_another_level
    }

    /// Draws the level and all that was handed in, then the controls and the words over it.
    pub fn finish(&mut self, ui: &mut Ui, view: &View, document: &Document) {
        // Tools may have changed the document since `begin`.
        self.update_scene(ui.ctx(), document);
        if self.terrain.is_none() && !self.scene.terrains().is_empty() {
            let context = ui.ctx().clone();
            self.terrain = Some(TerrainJob::new(Arc::new(move || context.request_repaint())));
        }
        if let Some(job) = &mut self.terrain {
            job.update(&mut self.scene, &view.camera);
        }
        if self.building.is_running() && self.is_first_build {
            self.warn("Preparing meshes…");
        }
        for (drawing, style) in self.scene.volume_drawings() {
            self.draw(&drawing, style);
        }
        self.draw_cut(view);
        // The overlays' colours are light, so the viewport is dark in either theme.
        ui.set_style(ui.ctx().style_of(egui::Theme::Dark));
        let colors = if self.sheet.is_dimmed { Colors::DIMMED } else { Colors::DARK };
        let has_shadows = self.options.shadows && !self.options.x_ray && !colors.is_dimmed;
        let frame = Frame {
            camera: view.camera,
            visibility: view.visibility,
            colors,
            grid: self.options.grid,
            edges: self.options.edges,
            x_ray: self.options.x_ray,
            pixels_per_point: ui.pixels_per_point(),
            batches: self.scene.batches_in_view(document, &view.camera),
            casters: has_shadows.then(|| self.scene.batches()),
            fliers: self.sheet.fliers.take(),
            drawings: self.sheet.take_drawings(),
        };
        if let Some(slot) = self.slot.take() {
            self.canvas.paint(&view.painter, slot, view.rect, frame);
        }
        if self.section.enabled {
            self.section_card(view);
        }
        self.words = std::mem::take(&mut self.sheet).paint_words(view, self.options.legend);
        match view_cube::show(ui, view) {
            Some(view_cube::Choice::Side(side)) => self.look_from(side),
            Some(view_cube::Choice::Projection) => self.toggle_orthographic(),
            None => {}
        }
        if self.to_frame.is_some() || self.controls.goal().is_some() {
            ui.ctx().request_repaint();
        }
    }

    /// Moves the camera until `bounds` fills the picture.
    pub fn frame(&mut self, bounds: &Aabb) {
        self.to_frame = Some(*bounds);
    }

    /// Forgets the last level's section and floor plan.
    pub fn reset(&mut self) {
        (self.section, self.indoors) = Default::default();
    }

    /// Turns to the orthographic view from one side.
    pub fn look_from(&mut self, side: Side) {
        self.set_pose(self.pose().seen_from(side));
    }

    pub fn toggle_orthographic(&mut self) {
        let pose = self.pose();
        self.set_pose(Pose { orthographic: !pose.orthographic, ..pose });
    }

    /// Where the camera is, or will be when it has finished gliding.
    pub fn pose(&self) -> Pose {
        self.controls.goal().unwrap_or(self.camera.pose)
    }

    pub fn set_pose(&mut self, pose: Pose) {
        if pose.is_valid() {
            self.to_frame = None;
            self.controls.glide_to(pose, &self.camera);
        }
    }

    /// Goes to see what is at the pose's pivot, and moves the section plane if it would hide that.
    pub fn visit(&mut self, pose: Pose) {
        self.section.reveal(pose.pivot.into(), pose.distance / 5.0);
        self.set_pose(pose);
    }

    /// Like [`Self::set_pose`], without the glide.
    pub fn jump_to(&mut self, pose: Pose) {
        self.set_pose(pose);
        self.controls.arrive(&mut self.camera);
    }

    /// Carries the camera, leaning by `roll` radians, for one frame.
    pub fn ride(&mut self, pose: Pose, roll: f64) {
        self.jump_to(pose);
        self.roll = roll;
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// Whether W, A, S, D, Q and E are steering the camera.
    pub fn is_flying(&self) -> bool {
        self.controls.is_flying()
    }

    /// What those keys ask for: right, up and back, each from -1 to 1.
    pub fn flying_keys(&self) -> glam::DVec3 {
        self.controls.flying_keys()
    }

    /// What the mouse does to the camera just now.
    pub fn hint(&self) -> &'static str {
        self.indoors_hint().unwrap_or(self.controls.hint(&self.camera))
    }

    /// Frees what is on the graphics card. Call it while the window is still open.
    pub fn release(&mut self) {
        self.canvas.release();
    }
}
