//! The page on which a bare mesh is sized and turned before it becomes, or joins, a level.
//!
//! It takes over the window and borrows the viewport. The open level is untouched meanwhile.

use std::sync::Arc;

use eframe::egui::{
    Align2, CentralPanel, Frame, Key, Margin, Panel, RichText, ScrollArea, Ui, vec2,
};
use glam::DVec3;
use voxwing_authoring::document::meshes::{Choices, Draft, FIGURE_HEIGHT};
use voxwing_authoring::document::wrap::Fit;
use voxwing_authoring::import::Heightmap;
use voxwing_authoring::picture::{Camera, Drawing, Section, Style, models};

use super::axes::{axes_rows, collision_row};
use super::rows::heightmap_rows;
use crate::editor::dialogs::{is_under_a_dialog, take_key};
use crate::editor::fields::{self, DISTANCE, TYPED_LENGTH};
use crate::editor::task::Task;
use crate::editor::theme::{PADDING, Palette};
use crate::editor::viewport::{Pose, View, Viewport};
use crate::editor::widgets::{self, counted, section, short_number, size_text};

#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    /// To make a level of the mesh, with a volume and an agent.
    Open,
    /// To add it to the open level.
    Import,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Accept,
    Cancel,
}

pub struct ImportPage {
    pub intent: Intent,
    /// The latest that could be made. It is on the screen.
    pub draft: Draft,
    /// Where the camera was in the open level.
    pub earlier_pose: Pose,
    pub earlier_section: Section,
    /// What the controls show, which the draft catches up with.
    choices: Choices,
    drafted: Choices,
    drafting: Task<Draft>,
    /// Why `drafted` gave no draft.
    failure: Option<String>,
    is_accepted: bool,
    feet: DVec3,
    figure: Arc<Drawing>,
    /// Enter and Escape belong to a field or a menu that was open when the last frame ended.
    keyboard_was_taken: bool,
}

impl ImportPage {
    pub fn new(intent: Intent, draft: Draft, viewport: &mut Viewport) -> Self {
        let mut page = Self {
            intent,
            earlier_pose: viewport.pose(),
            earlier_section: viewport.section,
            choices: draft.choices.clone(),
            drafted: draft.choices.clone(),
            draft,
            drafting: Task::default(),
            failure: None,
            is_accepted: false,
            feet: DVec3::ZERO,
            figure: Arc::default(),
            keyboard_was_taken: true,
        };
        viewport.section.enabled = false;
        viewport.jump_to(Pose::default());
        viewport.frame(&page.draft.volume_bounds());
        page.stand_at(page.draft.standing_place(forward(viewport)));
        page
    }

    pub fn show(&mut self, ui: &mut Ui, viewport: &mut Viewport) -> Option<Answer> {
        match self.drafting.take() {
            Some(Ok(draft)) => self.take_draft(draft, viewport),
            Some(Err(error)) => self.failure = Some(error.to_string()),
            None => {}
        }
        let panel = Frame::new().fill(Palette::of(ui.ctx()).panel);
        let side = Panel::right("import").exact_size(320.0).resizable(false);
        let side = side.frame(panel.inner_margin(Margin::symmetric(PADDING + 4, PADDING)));
        let clicked = side.show(ui, |ui| self.show_controls(ui)).inner;
        let bar = Panel::top("import view bar").frame(panel.inner_margin(Margin::symmetric(8, 4)));
        bar.show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.toggle_value(&mut viewport.options.back_faces, "Back faces");
                if ui.selectable_label(viewport.section.enabled, "Section").clicked() {
                    viewport.toggle_section(&self.draft.document);
                }
                if ui.button("Go to the figure").clicked() {
                    let pose = viewport.pose();
                    let pivot = (self.feet + DVec3::Y).to_array();
                    viewport.set_pose(Pose { pivot, distance: 8.0 * FIGURE_HEIGHT, ..pose });
                }
                if ui.button("Frame all").clicked() {
                    viewport.frame(&self.draft.volume_bounds());
                }
                ui.weak("Click a floor to stand the figure there");
            });
        });
        CentralPanel::no_frame().show(ui, |ui| self.show_viewport(ui, viewport));

        if self.choices != self.drafted && !self.drafting.is_running() {
            self.drafted = self.choices.clone();
            let (choices, assets) = (self.choices.clone(), self.draft.document.assets().clone());
            self.drafting.start(ui.ctx(), move || Draft::new(choices, &assets));
        }
        let answer = clicked.or(self.answer_by_key(ui));
        // Accepting waits for the draft of the last value that was typed.
        self.is_accepted |= answer == Some(Answer::Accept);
        if self.is_accepted && !self.drafting.is_running() {
            self.is_accepted = false;
            return self.failure.is_none().then_some(Answer::Accept);
        }
        answer.filter(|&answer| answer == Answer::Cancel)
    }

    fn answer_by_key(&mut self, ui: &Ui) -> Option<Answer> {
        let is_taken = ui.ctx().text_edit_focused() || ui.ctx().any_popup_open();
        let was_taken = std::mem::replace(&mut self.keyboard_was_taken, is_taken);
        let keys = [(Key::Enter, Answer::Accept), (Key::Escape, Answer::Cancel)];
        let is_free = !was_taken && !is_taken && !is_under_a_dialog(ui.ctx());
        let pressed = keys.into_iter().find(|&(key, _)| is_free && take_key(ui.ctx(), key));
        pressed.map(|(_, answer)| answer)
    }

    /// When only the unit changes, the model keeps its place on the screen and the figure grows or
    /// shrinks beside it.
    fn take_draft(&mut self, draft: Draft, viewport: &mut Viewport) {
        let old = std::mem::replace(&mut self.draft, draft);
        self.failure = None;
        let (before, now) = (&old.choices, &self.draft.choices);
        let format = old.model.format();
        let ratio = now.mesh.options.unit_for(format) / before.mesh.options.unit_for(format);
        let to_metres = |choices: &Choices| choices.mesh.options.to_metres(format);
        let is_turned = !(to_metres(now).inverse() * to_metres(before) * ratio)
            .abs_diff_eq(glam::DMat3::IDENTITY, 1e-9);
        if is_turned || now.fit != before.fit || now.mesh.options.size != before.mesh.options.size {
            viewport.frame(&self.draft.volume_bounds());
            self.stand_at(self.draft.standing_place(forward(viewport)));
        } else {
            let pose = viewport.pose();
            let pivot = (DVec3::from(pose.pivot) * ratio).to_array();
            viewport.set_pose(Pose { pivot, distance: pose.distance * ratio, ..pose });
            self.stand_at(self.feet * ratio);
        }
    }

    fn stand_at(&mut self, feet: DVec3) {
        let radius = (self.intent == Intent::Open).then_some(self.draft.choices.radius);
        (self.feet, self.figure) = (feet, Arc::new(models::figure(feet, radius)));
    }

    fn show_viewport(&mut self, ui: &mut Ui, viewport: &mut Viewport) {
        let view = viewport.begin(ui, &self.draft.document);
        let click = view.response.interact_pointer_pos().filter(|_| view.response.clicked());
        if let Some(position) = click.filter(|_| !view.navigating) {
            self.stand_at(view.point_under(&self.draft.document, position));
        }
        viewport.draw(&self.figure, Style::X_RAY);
        self.label_figure(&view, Palette::of(ui.ctx()));
        viewport.finish(ui, &view, &self.draft.document);
    }

    /// In a model of the wrong scale the figure may be less than a pixel, so a flag marks it.
    fn label_figure(&self, view: &View, palette: &Palette) {
        let Some(head) = view.to_screen(self.feet + DVec3::Y * FIGURE_HEIGHT) else {
            return;
        };
        let is_speck = FIGURE_HEIGHT < 4.0 * view.metres_per_point(self.feet);
        let text = if is_speck { "A person, too small to see" } else { "A person" };
        let top = head - vec2(0.0, 36.0);
        view.painter.line_segment([head - vec2(0.0, 4.0), top], (1.5, palette.selection));
        view.tag(top, Align2::CENTER_BOTTOM, format!("{text}: {FIGURE_HEIGHT} m"));
    }

    fn show_controls(&mut self, ui: &mut Ui) -> Option<Answer> {
        let verb = if self.intent == Intent::Open { "Open" } else { "Import" };
        let foot = Panel::bottom("import buttons").frame(Frame::NONE).show_separator_line(false);
        let clicked = foot.show(ui, |ui| {
            widgets::button_row(ui, |ui| {
                let is_possible = self.failure.is_none();
                let accept = ui.add_enabled_ui(is_possible, |ui| widgets::primary_button(ui, verb));
                let cancel = widgets::secondary_button(ui, "Cancel");
                let accepted = accept.inner.clicked().then_some(Answer::Accept);
                accepted.or(cancel.clicked().then_some(Answer::Cancel))
            })
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let name = self.choices.mesh.path.file_name().unwrap_or_default().to_string_lossy();
            ui.heading(format!("{verb} {name}"));
            if let Some(heightmap) = self.draft.model.heightmap() {
                terrain_rows(ui, heightmap, &mut self.choices.mesh.options.size);
            } else if self.draft.model.voxels().is_none() {
                self.model_rows(ui);
            }
            if self.intent == Intent::Open {
                self.navigation_rows(ui);
            }
            self.unread_rows(ui);
            if let Some(failure) = &self.failure {
                ui.add_space(8.0);
                ui.colored_label(Palette::of(ui.ctx()).error, failure);
            }
        });
        clicked.inner
    }

    fn model_rows(&mut self, ui: &mut Ui) {
        let (draft, options) = (&self.draft, &mut self.choices.mesh.options);
        let format = draft.model.format();
        let triangles = counted(draft.triangles, "triangle");
        let parts = counted(draft.model.parts().len(), "part");
        let exporter =
            draft.model.exporter().map_or(String::new(), |it| format!(" of {}", it.label()));
        ui.weak(format!("{}{exporter}, {triangles} in {parts}", format.label()));

        section(ui, "Axes and size");
        axes_rows(ui, options, &draft.model);
        let mut length = draft.length_in_units() * options.unit_for(format);
        let field = fields::number(ui, "Length", &mut length, &TYPED_LENGTH);
        if field.on_hover_text("Of its longest side. Type it, and the unit follows").changed() {
            options.set_unit(format, length / draft.length_in_units());
        }
        fields::fact(ui, "Size", size_text(draft.bounds.size()));
        collision_row(ui, options, &draft.model);
        if draft.can_choose_solid() {
            let kinds = [
                (false, "Shell", "Only the triangles block, as for a level's outer walls"),
                (true, "Solid", "The inside blocks too, as for a rock"),
            ];
            let chosen = fields::choice(ui, "Blocks as", Some(self.choices.solid), &kinds);
            self.choices.solid = chosen.unwrap_or(self.choices.solid);
        }
    }

    fn unread_rows(&self, ui: &mut Ui) {
        let unread = self.draft.model.unread();
        if !unread.is_empty() {
            section(ui, "Not read");
        }
        for warning in unread {
            let place = warning.line.map_or(String::new(), |line| format!("Line {line}: "));
            let text = RichText::new(format!("{place}{}.", warning.cause));
            ui.label(text.color(Palette::of(ui.ctx()).warning)).on_hover_text(&warning.remedy);
        }
    }

    fn navigation_rows(&mut self, ui: &mut Ui) {
        section(ui, "Navigation");
        fields::number(ui, "Radius", &mut self.choices.radius, &DISTANCE)
            .on_hover_text("Of the agent, shown as a ball beside the figure");
        if !self.draft.model.parts().is_empty() {
            let fits = [
                (Fit::Bulk, "The bulk", "Where the triangles are, without a vast ground plane"),
                (Fit::Bounds, "Everything", "Every triangle, however far out"),
            ];
            let chosen = fields::choice(ui, "Fit to", Some(self.choices.fit), &fits);
            self.choices.fit = chosen.unwrap_or(self.choices.fit);
        }
        fields::fact(ui, "Volume", size_text(self.draft.volume_bounds().size()));
        let Some(grid) = self.draft.grid() else {
            return;
        };
        let (side, layers) = (short_number(grid.voxel_size(), 3), grid.layers().into());
        fields::fact(ui, "Voxels", format!("{side} m, at {}", counted(layers, "layer")));
        if let Some(doubt) = self.draft.doubt() {
            ui.add_space(8.0);
            ui.label(RichText::new(doubt).color(Palette::of(ui.ctx()).warning));
        }
    }
}

/// A heightmap does not say how large its terrain is.
fn terrain_rows(ui: &mut Ui, heightmap: &Heightmap, chosen: &mut Option<DVec3>) {
    let before = chosen.unwrap_or_else(|| heightmap.usual_size());
    let mut size = before;
    section(ui, "Terrain");
    let width = fields::number(ui, "Width", &mut size.x, &TYPED_LENGTH);
    if width.on_hover_text("Along X. The depth follows").changed() {
        size.z *= size.x / before.x;
    }
    fields::number(ui, "Depth", &mut size.z, &TYPED_LENGTH).on_hover_text("Along Z");
    fields::number(ui, "Height", &mut size.y, &TYPED_LENGTH)
        .on_hover_text("Of white, or of a floating-point sample of 1");
    heightmap_rows(ui, heightmap, size);
    if size != before {
        *chosen = Some(size);
    }
}

/// The way that the camera looks, or will once it has arrived.
fn forward(viewport: &Viewport) -> DVec3 {
    Camera { pose: viewport.pose(), ..*viewport.camera() }.forward()
}
