//! Everything between the level and the disk. All reading and writing happens on other threads;
//! [`App::poll_files`] collects the results.

mod browser;
mod exporting;
mod importing;
mod opening;
mod picker;
mod prompts;
mod safety;
mod saving;
mod whereabouts;

use std::path::{Path, PathBuf};

use voxwing_authoring::document::Stamp;
use voxwing_authoring::files::folders::Folders;

use super::App;
use crate::editor::import::ImportPage;
use crate::editor::settings::{Settings, Whereabouts};
use crate::editor::task::Task;
use exporting::Export;
use opening::Read;
use picker::Picker;
pub use picker::Purpose;
use prompts::{Next, Prompt};
use safety::Safety;
use saving::Saving;

pub struct Files {
    /// The level's file name; for one without a file, that of its sample, mesh or bake.
    name: String,
    /// Where file dialogs start.
    folder: Option<PathBuf>,
    /// The level's file as this editor last read or wrote it.
    stamp: Stamp,
    samples_folder: PathBuf,
    reading: Task<Read>,
    reading_name: String,
    import_page: Option<ImportPage>,
    saving: Saving,
    export: Export,
    picker: Picker,
    prompt: Option<Prompt>,
    safety: Safety,
    /// As they were in the last frame.
    whereabouts: Option<Whereabouts>,
}

impl Files {
    pub fn new(context: &eframe::egui::Context, folders: Folders, settings: &Settings) -> Self {
        Self {
            name: opening::UNTITLED.to_owned(),
            folder: settings.recent_files.first().and_then(|it| it.parent()).map(Path::to_owned),
            stamp: Stamp::default(),
            samples_folder: folders.samples.clone(),
            reading: Task::default(),
            reading_name: String::new(),
            import_page: None,
            saving: Saving::default(),
            export: Export::default(),
            picker: Picker::default(),
            prompt: None,
            safety: Safety::new(context, folders, settings),
            whereabouts: None,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Gives the system's dialogs a parent, which they then stay above.
    pub fn belong_to(&mut self, window: &eframe::Frame) {
        self.picker.blank.get_or_insert_with(|| rfd::FileDialog::new().set_parent(window));
    }

    /// Whether a dialog of this module has the keyboard.
    pub fn has_dialog(&self) -> bool {
        self.prompt.is_some() || self.is_browsing() || self.import_page.is_some()
    }

    /// Whether the editor's own file dialog is open.
    pub fn is_browsing(&self) -> bool {
        self.picker.is_in_window()
    }

    /// The name of the last export, and whether it still matches the level.
    pub fn last_export(&self) -> Option<(String, bool)> {
        self.export.state()
    }

    pub fn is_reading(&self) -> bool {
        self.reading.is_running()
    }

    pub fn stop_reading(&mut self) {
        self.reading.abandon();
    }

    /// What is being read or written, for the status bar.
    pub fn activity(&self) -> Option<String> {
        if self.reading.is_running() {
            Some(format!("Reading {}…", self.reading_name))
        } else if self.saving.is_running() {
            Some("Saving…".to_owned())
        } else {
            self.export.is_running().then(|| "Exporting…".to_owned())
        }
    }
}

impl App {
    pub(super) fn poll_files(&mut self) {
        self.poll_saving();
        self.poll_export();
        // A question that is on the screen is answered before another can come up. A file may
        // well bring one, and must not replace the level in the middle of a drag or a save.
        let busy = self.document.in_transaction() || self.files.saving.is_running();
        if !self.files.has_dialog() && !busy {
            if !self.files.export.is_running()
                && let Some(next) = self.files.export.then.take()
            {
                return self.once_work_is_safe(next);
            }
            self.poll_picker();
            self.take_dropped_file();
            self.poll_reading();
            self.offer_recovery();
        }
    }

    pub(super) fn show_file_dialogs(&mut self) {
        self.show_browser();
        self.show_prompt();
        self.show_drop_target();
    }

    fn proceed(&mut self, next: Next) {
        match next {
            Next::Install(loaded) => self.install(*loaded),
            Next::Quit => self.close_window(),
        }
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
