//! Export. What is written is always a bake of the level as it stands, made first if need be.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use voxwing_authoring::analysis::routes::failing_routes;
use voxwing_authoring::analysis::wording;
use voxwing_authoring::document::Revision;
use voxwing_authoring::export;
use voxwing_authoring::files::atomic;
use voxwing_authoring::jobs::{BakeState, Exported};
use voxwing_authoring::level::Effect;

use super::{Next, Purpose, file_name};
use crate::editor::app::App;
use crate::editor::task::Task;
use crate::editor::widgets::{counted, grouped};

/// Begins the title of each notice that a file was written.
pub(super) const EXPORTED: &str = "Exported ";
const MOST_NAMES: usize = 5;

#[derive(Default)]
pub struct Export {
    /// The file that waits for a bake, and the revision for which one was asked.
    waiting: Option<(PathBuf, Revision)>,
    writing: Task<Written>,
    /// Where the level was last exported to, now or when it was open before.
    pub(super) destination: Option<PathBuf>,
    last: Option<(PathBuf, Exported)>,
    /// The same three for the level's own objects, which wait only for their openings to be cut.
    level_waiting: Option<PathBuf>,
    level_writing: Task<(PathBuf, export::Written)>,
    pub(super) level_destination: Option<PathBuf>,
    /// What would have cut the export short, and waits for it.
    pub(super) then: Option<Next>,
}

struct Written {
    path: PathBuf,
    exported: Exported,
    bytes: usize,
    /// The routes that fail in the file, and the gates that are shut in it.
    failing: Vec<String>,
    shut: Vec<String>,
}

impl Export {
    pub fn is_running(&self) -> bool {
        self.waiting.is_some()
            || self.writing.is_running()
            || self.level_waiting.is_some()
            || self.level_writing.is_running()
    }

    pub fn last_path(&self) -> Option<&Path> {
        self.destination.as_deref()
    }

    /// The name of the last export, and whether it still matches the level.
    pub fn state(&self) -> Option<(String, bool)> {
        self.last.as_ref().map(|(path, exported)| (file_name(path), exported.is_current()))
    }
}

fn is_gltf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb"))
}

fn listed(names: &[String]) -> String {
    let first = wording::names(names.iter().take(MOST_NAMES).map(String::as_str));
    if names.len() > MOST_NAMES { format!("{first}, among others") } else { first }
}

impl App {
    pub(in crate::editor::app) fn ask_to_export(&mut self, purpose: Purpose) {
        if self.document.volumes().is_empty() {
            self.ask_for_a_volume("Nothing to export");
        } else {
            self.pick_file(purpose);
        }
    }

    /// With no export yet, it asks where.
    pub(in crate::editor::app) fn export_again(&mut self) {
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

    pub(super) fn export_level_to(&mut self, path: PathBuf) {
        self.files.export.level_waiting = Some(path);
        self.context.request_repaint();
    }

    fn poll_level_export(&mut self) {
        let export = &mut self.files.export;
        match export.level_writing.take() {
            Some(Ok((path, written))) => {
                let objects = counted(written.objects, "object");
                self.notices.withdraw_titled("Could not export");
                self.notices.info(format!("{EXPORTED}{} with {objects}", file_name(&path)));
                export.level_destination = Some(path);
            }
            Some(Err(error)) => self.notices.error("Could not export", error),
            None => {}
        }
        let is_ready = !self.document.is_cutting() && !export.level_writing.is_running();
        if let Some(path) = export.level_waiting.take_if(|_| is_ready) {
            let document = self.document.fork();
            export.level_writing.start(&self.context, move || {
                export::write_level(&document, &path).map(|written| (path, written))
            });
        }
    }

    fn announce(&mut self, Written { path, bytes, failing, shut, .. }: &Written) {
        self.notices.withdraw_titled("Could not export");
        self.notices.withdraw_titled(EXPORTED);
        let done = format!("{EXPORTED}{} ({} kB)", file_name(path), grouped(bytes.div_ceil(1000)));
        if !failing.is_empty() {
            let mut detail = format!("Failing in this file: {}.", listed(failing));
            if !shut.is_empty() {
                detail += &format!(" Gates that start shut: {}.", listed(shut));
            }
            let title = format!("{done} with {}", counted(failing.len(), "failing route"));
            self.notices.warning(title, detail, None);
        } else if shut.is_empty() {
            self.notices.info(done);
        } else {
            self.notices.info(format!("{done} with {} shut", listed(shut)));
        }
    }

    pub(super) fn poll_export(&mut self) {
        self.poll_level_export();
        if let Some((_, exported)) = &mut self.files.export.last {
            exported.follow(&self.document);
        }
        match self.files.export.writing.take() {
            Some(Ok(written)) => {
                self.announce(&written);
                let Written { path, mut exported, .. } = written;
                if !is_gltf(&path) {
                    self.explain.changes.compare_with(path.clone());
                    exported.follow(&self.document);
                    self.files.export.destination = Some(path.clone());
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
                    manifest.limits.clone_from(&bake.navigation.manifest().limits);
                    manifest.movers.clone_from(&bake.navigation.manifest().movers);
                }
                let routes: Vec<_> =
                    self.document.routes().iter().map(|(_, it)| it.clone()).collect();
                let zones = self.document.zones().iter().map(|(_, zone)| zone);
                let shut = zones.filter(|zone| zone.effect == Effect::Gate { open: false });
                let shut = shut.map(|zone| zone.name.clone()).collect();
                self.files.export.writing.start(&self.context, move || {
                    let mut navigation = bake.navigation.clone();
                    navigation.set_manifest(manifest);
                    let bytes = if is_gltf(&path) {
                        export::write_voxels(&navigation, &path)?.bytes
                    } else {
                        let bytes = navigation.to_bytes();
                        atomic::write(&path, &bytes)?;
                        bytes.len()
                    };
                    let failing = failing_routes(&navigation, &routes).into_iter();
                    let failing = failing.map(|(route, _)| route.name.clone()).collect();
                    Ok(Written { path, exported, bytes, failing, shut })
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
