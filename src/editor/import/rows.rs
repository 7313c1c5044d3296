//! A mesh's rows in the inspector.

use eframe::egui::Ui;
use glam::DVec3;
use voxwing_authoring::document::{Document, ObjectId, meshes};
use voxwing_authoring::import::Heightmap;
use voxwing_authoring::level::ShapeSpec;

use super::MeshesUi;
use super::axes::{axes_rows, collision_row};
use crate::editor::fields;
use crate::editor::widgets::{self, counted, grouped, short_number};

impl MeshesUi {
    /// How the object reads its file. Nothing for a file that cannot be read, or has no choices.
    pub fn option_rows(&mut self, ui: &mut Ui, document: &Document, id: ObjectId) {
        let Some(object) = document.get(id) else { return };
        let model = meshes::model_of(document, object).filter(|model| model.voxels().is_none());
        if let (Some(heightmap), &ShapeSpec::Heightmap { size, .. }) =
            (model.as_ref().and_then(|model| model.heightmap()), &object.shape)
        {
            return heightmap_rows(ui, heightmap, size * object.scale);
        }
        let Some((mesh, model)) = object.mesh().zip(model) else { return };

        let mut options = mesh.options.clone();
        axes_rows(ui, &mut options, &model);
        collision_row(ui, &mut options, &model);
        // A part that was renamed in the file can no longer be unticked in the outliner.
        if document.missing(id).is_some()
            && widgets::row(ui, "", |ui| ui.button("Use all parts")).clicked()
        {
            (options.only, options.leave_out) = Default::default();
            options.collision_only = false;
        }
        if options != mesh.options {
            self.change(ui.ctx(), document, id, &options);
        }

        let chosen = model.chosen(&mesh.options);
        let (parts, triangles) = (chosen.len(), chosen.iter().map(|it| it.triangle_count()).sum());
        let all = counted(model.parts().len(), "part");
        fields::fact(ui, "Uses", format!("{} of {all}", grouped(parts)));
        fields::fact(ui, "Triangles", grouped(triangles));
    }
}

/// What a heightmap comes to at a size.
pub(super) fn heightmap_rows(ui: &mut Ui, heightmap: &Heightmap, size: DVec3) {
    let [x, z] = heightmap.spacing(size).to_array().map(|metres| short_number(metres, 3));
    let bounds = heightmap.field.bounds();
    let [low, high] = [bounds.min, bounds.max].map(|end| short_number(end.y * size.y, 1));
    fields::fact(ui, "Samples", heightmap.describe());
    fields::fact(ui, "Spacing", if x == z { format!("{x} m") } else { format!("{x} × {z} m") });
    fields::fact(ui, "Heights", format!("{low} to {high} m"));
}
