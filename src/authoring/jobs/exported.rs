//! Whether an export still matches its level.

use voxwing_runtime::Manifest;

use super::inputs::Inputs;
use crate::baking::{Settings, manifest_of};
use crate::document::{Document, Revision};

/// All that went into an export. It is compared by value, so recolouring a wall leaves the export
/// current, and undoing an edit makes it so again.
pub struct Exported {
    inputs: Inputs,
    /// With the gates as they stood, which `inputs` does not mind.
    settings: Settings,
    manifest: Manifest,
    seen: Revision,
    is_current: bool,
}

impl Exported {
    pub fn of(document: &Document) -> Self {
        let mut inputs = Inputs::default();
        inputs.follow(document);
        let (settings, _) = inputs.tell(document);
        let (manifest, seen) = (manifest_of(document), document.revision());
        Self { inputs, settings, manifest, seen, is_current: true }
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub fn follow(&mut self, document: &Document) {
        if std::mem::replace(&mut self.seen, document.revision()) != document.revision() {
            self.inputs.follow(document);
            self.is_current = !self.inputs.differ()
                && self.settings == Settings::of(document)
                && self.manifest == manifest_of(document);
        }
    }

    /// Whether exporting the document that was last followed would give the same file.
    pub fn is_current(&self) -> bool {
        self.is_current
    }
}
