//! Export. What is written is always a bake of the level as it stands, made first if need be.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use voxwing_authoring::document::Revision;
use voxwing_authoring::jobs::{BakeState, Exported};
use voxwing_authoring::{atomic, export};

use super::{Next, Purpose, file_name};
use crate::editor::App;
use crate::editor::task::Task;
use crate::editor::widgets::grouped;

#[derive(Default)]
pub struct Export {
    /// The file that waits for a bake, and the revision for which one was asked.
    waiting: Option<(PathBuf, Revision)>,
    /// Gives the file, what went into it, and its size.
    writing: Task<(PathBuf, Exported, usize)>,
    last: Option<(PathBuf, Exported)>,
    /// What would have cut the export short, and waits for it.
    pub(super) then: Option<Next>,
}

impl Export {
    pub fn is_running(&self) -> bool {
        self.waiting.is_some() || self.writing.is_running()
    }

    pub fn last_path(&self) -> Option<&Path> {
        self.last.as_ref().map(|(path, _)| path.as_path())
    }

    /// The name of the last export, and whether it still matches the level.
    pub fn state(&self) -> Option<(String, bool)> {
        self.last.as_ref().map(|(path, exported)| (file_name(path), exported.is_current()))
    }
}

fn is_gltf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb"))
}

impl App {
    pub(in crate::editor) fn ask_to_export(&mut self, purpose: Purpose) {
        if self.document.volumes().is_empty() {
            self.ask_for_a_volume("Nothing to export");
        } else {
            self.pick_file(purpose);
        }
    }

    /// With no export yet, it asks where.
    pub(in crate::editor) fn export_again(&mut self) {
        match self.files.export.last_path() {
            Some(path) => self.export_to(path.to_owned()),
            None => self.ask_to_export(Purpose::Export),
        }
    }

    /// Writes the navigation, or for a name ending in `.glb`, its voxels and routes as glTF.
    pub fn export_to(&mut self, path: PathBuf) {
        self.files.export.waiting = Some((path, Revision::default()));
        self.context.request_repaint();
    }

    pub(super) fn poll_export(&mut self) {
        if let Some((_, exported)) = &mut self.files.export.last {
            exported.follow(&self.document);
        }
        match self.files.export.writing.take() {
            Some(Ok((path, mut exported, bytes))) => {
                let kilobytes = grouped(bytes.div_ceil(1000));
                self.notices.info(format!("Exported {} ({kilobytes} kB)", file_name(&path)));
                self.notices.withdraw_titled("Could not export");
                if !is_gltf(&path) {
                    self.explain.changes.compare_with(path.clone());
                    exported.follow(&self.document);
                    self.files.export.last = Some((path, exported));
                }
            }
            Some(Err(error)) => self.notices.error("Could not export", error),
            None if self.files.export.writing.is_running() => return,
            None => {}
        }
        let Some((path, asked_at)) = self.files.export.waiting.take() else {
            return;
        };
        match (self.navigation.state(), self.navigation.current().map(Arc::clone)) {
            (state, Some(bake)) => {
                let exported = Exported::of(&self.document);
                let mut manifest = exported.manifest().clone();
                if state == BakeState::FromFile {
                    manifest.from_source = bake.navigation.manifest().from_source;
                }
                self.files.export.writing.start(&self.context, move || {
                    let mut navigation = bake.navigation.clone();
                    navigation.set_manifest(manifest);
                    if is_gltf(&path) {
                        let written = export::write_gltf(&navigation, &path)?;
                        return Ok((path, exported, written.bytes));
                    }
                    let bytes = navigation.to_bytes();
                    atomic::write(&path, &bytes).map(|()| (path, exported, bytes.len()))
                });
            }
            (BakeState::Baking { .. }, _) => self.files.export.waiting = Some((path, asked_at)),
            _ if asked_at != self.document.revision() => {
                self.navigation.generate(&self.document);
                self.files.export.waiting = Some((path, self.document.revision()));
                self.context.request_repaint();
            }
            _ => {
                let title = format!("{} was not exported", file_name(&path));
                let detail = "The bake failed or was cancelled. Any earlier file is unchanged.";
                self.notices.warning(title, detail, None);
            }
        }
    }
}
