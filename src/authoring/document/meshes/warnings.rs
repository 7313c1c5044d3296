//! What the files of a level hold that may block in the game, and was not read.

use std::collections::HashSet;

use super::model_of;
use crate::FileError;
use crate::document::{Document, ObjectId};
use crate::level::Role;

/// Whether an object is baked from a file that has warnings.
pub fn is_doubtful(document: &Document, id: ObjectId) -> bool {
    let object = document.get(id).filter(|object| object.navigation != Role::Ignore);
    let source = object.and_then(|object| object.mesh().zip(model_of(document, object)));
    source.is_some_and(|(mesh, model)| model.warnings(&mesh.options).next().is_some())
}

/// The warnings of these objects' files. A map is many objects, so each goes with the first.
pub fn warnings(
    document: &Document,
    objects: impl IntoIterator<Item = ObjectId>,
) -> Vec<(ObjectId, FileError)> {
    let (mut readings, mut said, mut found) = (HashSet::new(), HashSet::new(), Vec::new());
    for id in objects.into_iter().filter(|&id| is_doubtful(document, id)) {
        let Some(object) = document.get(id) else { continue };
        let Some((mesh, model)) = object.mesh().zip(model_of(document, object)) else { continue };
        let options = &mesh.options;
        if readings.insert((&mesh.path, options.preset, options.up, options.unit.map(f64::to_bits)))
        {
            let warnings = model.warnings(options).map(|warning| warning.in_file(&mesh.path));
            found.extend(warnings.filter(|it| said.insert(it.to_string())).map(|it| (id, it)));
        }
    }
    found
}
