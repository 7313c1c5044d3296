//! Changing how the objects of a level read their file.

use std::sync::Arc;

use voxwing_runtime::geometry::Shape;

use crate::FileError;
use crate::document::assets::Assets;
use crate::document::{Document, ObjectId};
use crate::import::{Format, ImportOptions, Model};
use crate::level::{MeshSpec, Object, ShapeSpec};

/// The file behind an object, if it has one and that could be read.
pub fn model_of(document: &Document, object: &Object) -> Option<Arc<Model>> {
    document.assets().loaded_model(object.shape.path()?)
}

/// The indices of the parts to list under an object. There are none to choose from in a file that is
/// all of a piece, and a map's entities and special brushes are objects of their own.
pub fn listed_parts(document: &Document, id: ObjectId) -> Vec<usize> {
    let object = document.get(id);
    let model = object.and_then(|object| model_of(document, object));
    let Some((mesh, model)) = object.and_then(Object::mesh).zip(model) else { return Vec::new() };
    let is_map = model.format() == Format::QuakeMap;
    if is_map && !mesh.options.only.is_empty() {
        return Vec::new();
    }
    let parts = model.parts().iter().enumerate();
    let listed: Vec<usize> =
        parts.filter(|(_, part)| !is_map || part.is_world()).map(|(index, _)| index).collect();
    if listed.len() > 1 { listed } else { Vec::new() }
}

/// New import options for an object. Making the shapes takes time and can fail, so a change is
/// [prepared](Self::prepare) on a worker and only then applied.
pub struct Change {
    label: &'static str,
    meshes: Vec<(ObjectId, MeshSpec)>,
    assets: Assets,
    /// Held so that the cache keeps them until the change is applied.
    shapes: Vec<Shape>,
}

impl Change {
    /// Axes and units belong to the file, so they pass to every object that read it alike. That
    /// keeps a map's doors in its walls.
    pub fn new(
        document: &Document,
        label: &'static str,
        id: ObjectId,
        options: &ImportOptions,
    ) -> Option<Self> {
        let old = document.get(id)?.mesh()?;
        let frame = |options: &ImportOptions| (options.preset, options.up, options.unit);
        let (preset, up, unit) = frame(options);
        let changed = |(other, object): (ObjectId, &Object)| {
            let mesh = object.mesh().filter(|mesh| mesh.path == old.path)?;
            let options = match other == id {
                true => options.clone(),
                false if frame(&mesh.options) != frame(&old.options) => return None,
                false => ImportOptions { preset, up, unit, ..mesh.options.clone() },
            };
            let path = mesh.path.clone();
            (options != mesh.options).then_some((other, MeshSpec { path, options }))
        };
        let meshes: Vec<_> = document.objects().iter().filter_map(changed).collect();
        let assets = document.assets().clone();
        (!meshes.is_empty()).then_some(Self { label, meshes, assets, shapes: Vec::new() })
    }

    pub fn prepare(mut self) -> Result<Self, FileError> {
        self.assets.drop_unused_shapes(&self.meshes[0].1.path);
        let shapes = self.meshes.iter().map(|(_, mesh)| self.assets.mesh_shape(mesh));
        self.shapes = shapes.collect::<Result<_, _>>()?;
        self.assets.warm_up();
        Ok(self)
    }

    /// One step to undo.
    pub fn apply(self, document: &mut Document) {
        document.edit(self.label, |document| {
            for (id, mesh) in self.meshes {
                document.update(id, |object| object.shape = ShapeSpec::Mesh(mesh));
            }
        });
    }
}
