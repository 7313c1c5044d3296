//! A file's parts, under their object in the outliner.

use std::sync::Arc;

use eframe::egui::{Checkbox, Rect, Ui, UiBuilder, Vec2};
use voxwing_authoring::document::{Document, ObjectId, Revision, meshes};
use voxwing_authoring::picture::{Drawing, Style, models};
use voxwing_runtime::geometry::Aabb;

use super::MeshesUi;
use crate::editor::theme::{Palette, ROW_HEIGHT};
use crate::editor::viewport::Viewport;
use crate::editor::widgets::{self, counted};

/// The part that is lit up in the viewport, for as long as its object alone is selected.
pub struct ChosenPart {
    id: ObjectId,
    name: String,
    wants_framing: bool,
    highlight: Option<(Revision, Arc<Drawing>)>,
}

impl ChosenPart {
    /// Returns whether it is still chosen.
    pub fn draw(&mut self, viewport: &mut Viewport, document: &Document) -> bool {
        if document.selection().single() != Some(self.id.into()) {
            return false;
        }
        self.highlight.take_if(|(revision, _)| *revision != document.revision());
        if self.highlight.is_none() {
            let drawing = models::part_highlight(document, self.id, &self.name);
            self.highlight = drawing.map(|drawing| (document.revision(), Arc::new(drawing)));
        }
        let Some((_, drawing)) = &self.highlight else { return false };
        viewport.draw(drawing, Style::ON_TOP);
        if std::mem::take(&mut self.wants_framing) {
            viewport.frame(&Aabb::from_points(drawing.lines().flat_map(|(ends, _)| ends)));
        }
        true
    }
}

impl MeshesUi {
    /// The outliner's row for a part, which stands `indent` points in.
    pub fn part_row(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        (id, index): (ObjectId, usize),
        indent: f32,
    ) {
        let object = document.get(id);
        let model = object.and_then(|object| meshes::model_of(document, object));
        let mesh = object.and_then(|object| object.mesh());
        let Some((mesh, model)) = mesh.zip(model).filter(|(_, it)| index < it.parts().len()) else {
            return ui.add_space(ROW_HEIGHT);
        };
        let part = &model.parts()[index];
        let is_chosen =
            self.chosen_part.as_ref().is_some_and(|it| it.id == id && it.name == part.name);
        let row = widgets::list_row(ui, &part.name, is_chosen);

        let mut is_included = mesh.options.includes(part);
        let corner = row.rect.left_top() + Vec2::X * indent;
        let square = Rect::from_min_size(corner, Vec2::splat(ROW_HEIGHT));
        let mut inside = ui.new_child(UiBuilder::new().max_rect(square));
        let switch = inside.add(Checkbox::without_text(&mut is_included));
        if switch.accessible_name(format!("Include {}", part.name)).changed() {
            let mut options = mesh.options.clone();
            options.set_included(&model, part, is_included);
            self.change(ui.ctx(), document, id, &options);
        }
        let palette = Palette::of(ui.ctx());
        let colour = if is_included { palette.text } else { palette.text_weak.gamma_multiply(0.7) };
        widgets::paint_text(ui, row.rect.with_min_x(square.right()), &part.name, colour);

        let triangles = counted(part.triangle_count(), "triangle");
        if row.clicked() {
            document.select(id);
            let (name, wants_framing) = (part.name.clone(), row.double_clicked());
            self.chosen_part = Some(ChosenPart { id, name, wants_framing, highlight: None });
        }
        row.on_hover_text(format!("{}\n{triangles}", part.name));
    }
}
