//! New, Open, Reload, Import, Paste and dropped files.
//!
//! A file is read to the end before anything is asked or replaced. So a bad file leaves the open
//! level untouched, and edits made while a large one loads are asked about like any others.

use std::path::{Path, PathBuf};

use eframe::egui::{Align2, FontId, Id, LayerId, Order, StrokeKind};
use voxwing_authoring::FileError;
use voxwing_authoring::document::assets::Assets;
use voxwing_authoring::document::meshes::Draft;
use voxwing_authoring::document::open::{self, Kind, Opened};
use voxwing_authoring::document::{Document, Recovery, Stamp, editing};
use voxwing_authoring::files::paths;
use voxwing_authoring::level::{Agent, Level, MeshSpec};
use voxwing_runtime::Navigation;

use super::exporting::EXPORTED;
use super::{Next, file_name};
use crate::editor::app::App;
use crate::editor::import::{ImportPage, Intent};
use crate::editor::theme::Palette;
use crate::editor::widgets::counted;
use crate::samples::SAMPLES;

pub const UNTITLED: &str = "Untitled";
/// The radius, in metres, of the agent that a new level starts with.
const FIRST_RADIUS: f64 = 0.4;

/// A level that is ready to take the open one's place.
pub struct Loaded {
    pub document: Document,
    pub name: String,
    /// The file that it came from, which may be a mesh or a bake.
    pub source: Option<PathBuf>,
    pub stamp: Stamp,
    pub bake: Option<Navigation>,
    pub recovery: Option<Recovery>,
}

impl Loaded {
    pub fn new(document: Document, name: &str) -> Self {
        let (name, stamp) = (name.to_owned(), Stamp::default());
        Self { document, name, source: None, stamp, bake: None, recovery: None }
    }

    pub fn from_file(document: Document, path: &Path) -> Self {
        Self { source: Some(path.to_owned()), ..Self::new(document, &file_name(path)) }
    }
}

/// What a worker made of a file.
pub enum Read {
    Level(Box<Loaded>),
    /// A bare mesh, for the designer to size and turn.
    Mesh(Intent, Box<Draft>),
    /// Items to add to the open level, with their meshes loaded.
    Items(Box<Level>),
    Relink {
        old: PathBuf,
        new: PathBuf,
    },
}

impl App {
    pub fn open_empty(&mut self) {
        let level = Level { agents: vec![Agent::new("drone", FIRST_RADIUS)], ..Level::default() };
        self.replace_level(Loaded::new(Document::from_level(level), UNTITLED));
    }

    pub fn open_sample(&mut self, index: usize) {
        let sample = &SAMPLES[index];
        if sample.files.is_empty() {
            let document = Document::from_level(sample.level());
            return self.replace_level(Loaded::new(document, sample.name));
        }
        let folder = self.files.samples_folder.clone();
        self.read(sample.name.to_owned(), move || {
            let (level, assets) = (sample.unpack(&folder)?, Assets::default());
            assets.load_all(&level);
            assets.warm_up();
            Ok(Read::Level(Loaded::new(Document::new(level, None, assets), sample.name).into()))
        });
    }

    /// Starts to open a level, a mesh, a map or a bake.
    pub fn open(&mut self, path: PathBuf) {
        self.read(file_name(&path), move || {
            let (path, assets) = (paths::absolute(&path), Assets::default());
            let stamp = Stamp::of(&path);
            let loaded = match open::open(&path, &assets)? {
                Opened::Level(level) => {
                    assets.warm_up();
                    let document = Document::new(level, Some(path.clone()), assets);
                    Loaded { stamp, ..Loaded::from_file(document, &path) }
                }
                Opened::Model(mesh) => {
                    let draft = Draft::proposed(mesh.path, FIRST_RADIUS, &assets)?;
                    return Ok(Read::Mesh(Intent::Open, draft.into()));
                }
                Opened::Baked(bake) => {
                    Loaded { bake: Some(bake), ..Loaded::from_file(Document::default(), &path) }
                }
            };
            Ok(Read::Level(loaded.into()))
        });
    }

    pub(in crate::editor::app) fn reload(&mut self) {
        if let Some(path) = self.document.path() {
            self.open(path.to_owned());
        }
    }

    /// Starts to add a mesh or a map to the open level.
    pub fn import(&mut self, path: PathBuf) {
        let assets = self.document.assets().clone();
        self.read(file_name(&path), move || {
            let draft = Draft::proposed(paths::absolute(&path), FIRST_RADIUS, &assets)?;
            Ok(Read::Mesh(Intent::Import, draft.into()))
        });
    }

    /// Starts to point every object that uses the mesh file `old` at `new`.
    pub fn relink(&mut self, old: PathBuf, new: PathBuf) {
        let assets = self.document.assets().clone();
        let meshes = self.document.objects().iter().filter_map(|(_, object)| object.mesh());
        let in_use: Vec<_> =
            meshes.filter(|it| it.path == old).map(|it| it.options.clone()).collect();
        self.read(file_name(&new), move || {
            let new = paths::absolute(&new);
            assets.reload_if_changed(&new);
            assets.model(&new)?;
            for options in in_use {
                // A failure is remembered, and leaves that object a placeholder.
                let _ = assets.mesh_shape(&MeshSpec { path: new.clone(), options });
            }
            assets.warm_up();
            Ok(Read::Relink { old, new })
        });
    }

    pub(in crate::editor::app) fn paste(&mut self, text: String) {
        if !text.contains("Level(") {
            return self.notices.info("The clipboard holds nothing from a level");
        }
        let assets = self.document.assets().clone();
        let folder = self.files.folder.clone().unwrap_or_default();
        self.read("the clipboard".to_owned(), move || {
            let level = Level::parse(&text, &folder)?;
            assets.load_all(&level);
            assets.warm_up();
            Ok(Read::Items(level.into()))
        });
    }

    pub(super) fn read(
        &mut self,
        name: String,
        work: impl FnOnce() -> Result<Read, FileError> + Send + 'static,
    ) {
        self.files.reading_name = name;
        self.files.reading.start(&self.context, work);
    }

    pub(super) fn poll_reading(&mut self) {
        match self.files.reading.take() {
            None => {}
            Some(Ok(Read::Level(loaded))) => self.replace_level(*loaded),
            Some(Ok(Read::Mesh(intent, draft))) => {
                self.files.import_page = Some(ImportPage::new(intent, *draft, &mut self.viewport));
            }
            Some(Ok(Read::Items(level)))
                if self.document.is_stand_in() && level.routes.is_empty() =>
            {
                self.notices.info("Only routes can be pasted onto a baked file");
            }
            Some(Ok(Read::Items(level))) => self.tools.paste(&mut self.document, *level),
            Some(Ok(Read::Relink { old, new })) => {
                let count = editing::relink(&mut self.document, &old, &new);
                self.notices.info(format!("Relinked {}", counted(count, "object")));
            }
            Some(Err(error)) => {
                self.notices.error(format!("Could not read {}", self.files.reading_name), error);
            }
        }
    }

    /// Puts `loaded` in the open level's place, asking first if that has unsaved changes.
    pub(in crate::editor::app) fn replace_level(&mut self, loaded: Loaded) {
        self.files.reading.abandon();
        self.once_work_is_safe(Next::Install(loaded.into()));
    }

    pub(super) fn install(&mut self, loaded: Loaded) {
        let Loaded { document, name, source, stamp, bake, recovery } = loaded;
        let is_reload = document.path().is_some() && document.path() == self.document.path();
        self.navigation.reset();
        self.flight.reset();
        self.explain = Default::default();
        let document = bake.map_or(document, |bake| self.navigation.open_baked(bake));
        let old = std::mem::replace(&mut self.document, document);
        // Freeing a large level takes longer than a frame.
        std::thread::spawn(move || drop(old));

        self.files.name = name;
        if !is_reload {
            self.files.export = Default::default();
            self.notices.withdraw_titled(EXPORTED);
        }
        self.files.safety.start_afresh(&self.document, recovery);
        self.file_is_now(stamp);
        if let Some(source) = source {
            self.remember(&source);
        }
        self.notices.withdraw_titled("Could not");
        self.tools.cancel();
        if !is_reload {
            self.return_to_whereabouts();
        }
        self.context.request_repaint();
    }

    pub(super) fn remember(&mut self, file: &Path) {
        self.files.folder = file.parent().map(Path::to_owned);
        self.settings.remember_file(file);
    }

    /// A mesh joins a level that someone is working on, and replaces one that nobody is.
    fn would_import(&self, path: &Path) -> bool {
        let is_in_use = self.document.path().is_some() || self.document.is_modified();
        is_in_use && !self.document.is_stand_in() && matches!(Kind::of(path), Some(Kind::Model(_)))
    }

    pub(super) fn take_dropped_file(&mut self) {
        let dropped = self.context.input(|input| input.raw.dropped_files.clone());
        // A .gltf is often dropped together with its .bin and its textures.
        let known = dropped.iter().find(|file| Kind::of(file.path()).is_some());
        match known.or(dropped.first()).map(|file| file.path().to_owned()) {
            Some(path) if self.would_import(&path) => self.import(path),
            Some(path) => self.open(path),
            None => {}
        }
    }

    pub(super) fn show_drop_target(&self) {
        let Some(file) = self.context.input(|input| input.raw.hovered_files.first().cloned())
        else {
            return;
        };
        let text = match file.path {
            Some(path) if self.would_import(&path) => {
                format!("Add {} to this level", file_name(&path))
            }
            Some(path) => format!("Open {}", file_name(&path)),
            None => "Open".to_owned(),
        };
        let (palette, rect) = (Palette::of(&self.context), self.context.content_rect());
        let painter = self.context.layer_painter(LayerId::new(Order::Tooltip, Id::unique("drop")));
        painter.rect_filled(rect, 0, palette.chrome.gamma_multiply(0.8));
        painter.rect_stroke(rect.shrink(16.0), 12, (2.0, palette.accent), StrokeKind::Inside);
        let font = FontId::proportional(22.0);
        painter.text(rect.center(), Align2::CENTER_CENTER, text, font, palette.text_strong);
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;
    use voxwing_authoring::files::folders::Folders;

    use super::*;
    use crate::editor::actions::Action;

    #[test]
    fn a_panic_on_a_worker_is_reported_and_the_level_survives() {
        let home = tempfile::tempdir().unwrap();
        let mut window = (Harness::builder().with_size([1280.0, 720.0]).allow_missing_glyphs())
            .build_eframe(|it| App::new(&it.egui_ctx, Folders::under(home.path()), None));
        window.state_mut().perform(Action::AddAgent);
        let work = window.state().document.to_level();

        window.state_mut().read("cursed.ron".to_owned(), || panic!("the floor fell in"));
        while window.state().files.is_reading() {
            window.step();
        }
        window.run_steps(2);
        assert!(window.query_by_label_contains("the floor fell in").is_some());
        assert_eq!(window.state().document.to_level(), work);
        assert!(window.state_mut().document.undo());
    }
}
