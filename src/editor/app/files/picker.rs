//! Choosing a file: in the system's dialog where there is one, else in the editor's own.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rfd::FileDialog;
use voxwing_authoring::import;

use super::Prompt;
use super::browser::Browser;
use crate::editor::app::App;
use crate::editor::tabs::Page;
use crate::editor::task::Task;

/// With neither a desktop portal nor zenity, rfd answers just as if Cancel had been pressed, only
/// sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    Import,
    SaveAs,
    Export,
    ExportLevel,
    ExportGltf,
    Compare,
    /// To find this mesh file, or another to stand in for it.
    Relink(PathBuf),
}

impl Purpose {
    /// The dialog's title, and the word on its button.
    pub(super) fn words(&self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("Open a level, a model, a heightmap or a bake", "Open"),
            Self::Import => ("Import a model or heightmap", "Import"),
            Self::SaveAs => ("Save the level", "Save"),
            Self::Export => ("Export the navigation", "Export"),
            Self::ExportLevel => ("Export the level as glTF", "Export"),
            Self::ExportGltf => ("Export the voxels and routes as glTF", "Export"),
            Self::Compare => ("Compare with a bake", "Compare"),
            Self::Relink(_) => ("Find the model or heightmap", "Relink"),
        }
    }

    /// The extension of the file to be written, if one is.
    pub(super) fn writes(&self) -> Option<&'static str> {
        match self {
            Self::SaveAs => Some("ron"),
            Self::Export => Some("svo"),
            Self::ExportLevel | Self::ExportGltf => Some("glb"),
            Self::Open | Self::Import | Self::Compare | Self::Relink(_) => None,
        }
    }

    pub(super) fn extensions(&self) -> Vec<&'static str> {
        match (self, self.writes()) {
            (_, Some(extension)) => vec![extension],
            (Self::Compare, _) => vec!["svo"],
            (Self::Open, _) => [&["ron", "svo"], import::EXTENSIONS].concat(),
            _ => import::EXTENSIONS.to_vec(),
        }
    }

    /// The extension is added, never swapped, so a level cannot be saved over its own mesh.
    pub(super) fn completed(&self, mut path: PathBuf) -> Choice {
        let lacks =
            |wanted: &&str| !path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        if let Some(extension) = self.writes().filter(lacks) {
            path.add_extension(extension);
        }
        Choice::File { replaces: self.writes().is_some() && path.exists(), path }
    }
}

pub enum Choice {
    /// `replaces` says that writing would replace a file, and nobody has agreed to that yet.
    File {
        path: PathBuf,
        replaces: bool,
    },
    Cancelled,
}

#[derive(Default)]
pub struct Picker {
    /// Gives no choice if the system has no dialog.
    system: Task<(Purpose, Option<Choice>)>,
    system_has_none: bool,
    /// What each of the system's dialogs starts from. It knows the window.
    pub(super) blank: Option<FileDialog>,
    browser: Option<Browser>,
}

impl Picker {
    pub fn is_in_window(&self) -> bool {
        self.browser.is_some()
    }
}

impl App {
    pub fn pick_file(&mut self, purpose: Purpose) {
        if self.files.picker.system.is_running() {
            self.files.saving.then = None;
            return self.notices.info("A file dialog is already open");
        }
        let (folder, name) = self.suggestion(&purpose);
        if self.settings.own_file_dialog || self.files.picker.system_has_none {
            self.files.picker.browser = Some(Browser::new(&self.context, purpose, folder, name));
        } else {
            let dialog = self.files.picker.blank.clone().unwrap_or_default();
            self.files.picker.system.start(&self.context, move || {
                let choice = ask_the_system(dialog, &purpose, &folder, &name);
                Ok((purpose, choice))
            });
        }
    }

    /// The folder and the name that a dialog starts with.
    fn suggestion(&self, purpose: &Purpose) -> (PathBuf, String) {
        let earlier = match purpose {
            Purpose::Export | Purpose::Compare => self.files.export.last_path(),
            Purpose::ExportLevel => self.files.export.level_destination.as_deref(),
            Purpose::SaveAs => self.document.path(),
            _ => None,
        };
        let folder =
            earlier.and_then(Path::parent).map(Path::to_owned).or(self.files.folder.clone());
        let name = earlier.map_or(self.files.name.clone(), super::file_name);
        // A level that was made from `keep.glb` must not be offered that name.
        let ending = match purpose {
            Purpose::ExportLevel => Some("level.glb"),
            Purpose::ExportGltf => Some("voxels.glb"),
            _ => purpose.writes(),
        };
        let name = ending.map(|it| super::file_name(&Path::new(&name).with_extension(it)));
        (folder.or(std::env::current_dir().ok()).unwrap_or_default(), name.unwrap_or_default())
    }

    pub(super) fn poll_picker(&mut self) {
        match self.files.picker.system.take() {
            None => {}
            Some(Ok((purpose, Some(choice)))) => self.picked(purpose, choice),
            Some(Ok((purpose, None))) => {
                self.files.picker.system_has_none = true;
                self.pick_file(purpose);
            }
            Some(Err(error)) => {
                self.files.picker.system_has_none = true;
                self.files.saving.then = None;
                self.notices
                    .error("The system's file dialog failed. Try again for Voxwing's own", error);
            }
        }
    }

    pub(super) fn show_browser(&mut self) {
        if let Some(choice) =
            self.files.picker.browser.as_mut().and_then(|it| it.show(&self.context))
            && let Some(browser) = self.files.picker.browser.take()
        {
            self.picked(browser.purpose, choice);
            self.context.request_repaint();
        }
    }

    fn picked(&mut self, purpose: Purpose, choice: Choice) {
        match choice {
            Choice::Cancelled => self.files.saving.then = None,
            // Exporting again to the same file is the usual thing, and loses nothing.
            Choice::File { path, replaces: true }
                if self.files.export.last_path() != Some(path.as_path()) =>
            {
                self.files.prompt = Some(Prompt::Overwrite(purpose, path));
            }
            Choice::File { path, .. } => self.use_file(purpose, path),
        }
    }

    pub(super) fn use_file(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.open(path),
            Purpose::Import => self.import(path),
            Purpose::SaveAs => self.save_as(path),
            Purpose::Export | Purpose::ExportGltf => self.export_to(path),
            Purpose::ExportLevel => self.export_level_to(path),
            Purpose::Compare => {
                self.explain.changes.compare_with(path);
                self.show_page(Page::Changes);
            }
            Purpose::Relink(old) => self.relink(old, path),
        }
    }
}

/// Blocks until the dialog closes. `None` if the system has no dialog to show.
fn ask_the_system(
    dialog: FileDialog,
    purpose: &Purpose,
    folder: &Path,
    name: &str,
) -> Option<Choice> {
    // On Linux the filters mind letter case.
    let both_cases =
        purpose.extensions().into_iter().flat_map(|it| [it.to_owned(), it.to_uppercase()]);
    let dialog = dialog
        .set_title(purpose.words().0)
        .set_directory(folder)
        .add_filter(purpose.extensions().join(", "), &both_cases.collect::<Vec<_>>());
    let start = Instant::now();
    let path = match purpose.writes() {
        Some(_) => dialog.set_file_name(name).save_file(),
        None => dialog.add_filter("All files", &["*"]).pick_file(),
    };
    let Some(chosen) = path else {
        let always_has_one = cfg!(any(windows, target_os = "macos"));
        return (always_has_one || start.elapsed() > QUICKEST_CANCEL).then_some(Choice::Cancelled);
    };
    Some(match purpose.completed(chosen.clone()) {
        // The system's dialog has asked about replacing this very file.
        Choice::File { path, .. } if path == chosen => Choice::File { path, replaces: false },
        choice => choice,
    })
}
