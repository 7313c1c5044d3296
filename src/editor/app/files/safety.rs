//! What keeps work from being lost: autosave and recovery, the watch on the level's file, and the
//! question before the window closes.

use std::path::PathBuf;

use eframe::egui::{self, ViewportCommand};
use voxwing_authoring::document::assets::Assets;
use voxwing_authoring::document::{Autosave, Document, FileWatch, Recovery, Stamp, State};
use voxwing_authoring::files::folders::Folders;

use super::opening::{Loaded, Read};
use super::{Next, Prompt};
use crate::editor::actions::Action;
use crate::editor::app::App;
use crate::editor::settings::Settings;
use crate::editor::task::Task;

pub struct Safety {
    autosave: Autosave,
    /// The state of the document that the autosave holds, if it holds any.
    stored: Option<State>,
    has_reported_failure: bool,
    search: Task<Vec<Recovery>>,
    /// Work that other editors left behind and that has not been offered yet, newest last.
    found: Vec<Recovery>,
    watch: Option<FileWatch>,
    settings_folder: PathBuf,
    settings_on_disk: Settings,
    storing_settings: Task<()>,
    may_close: bool,
}

impl Safety {
    pub fn new(context: &egui::Context, folders: Folders, settings: &Settings) -> Self {
        let autosave = Autosave::new(&folders.recovery);
        let mut search = Task::default();
        search.start(context, move || Ok(Recovery::find(&folders.recovery)));
        Self {
            autosave,
            stored: None,
            has_reported_failure: false,
            search,
            found: Vec::new(),
            watch: None,
            settings_folder: folders.settings,
            settings_on_disk: settings.clone(),
            storing_settings: Task::default(),
            may_close: false,
        }
    }

    /// Forgets the last level's autosave, and takes over that of a recovered one.
    pub(super) fn start_afresh(&mut self, document: &Document, recovery: Option<Recovery>) {
        self.stored = recovery.is_some().then(|| document.state());
        match recovery {
            Some(recovery) => self.autosave.adopt(recovery),
            None => self.autosave.clear(),
        }
    }
}

impl App {
    /// Runs at the end of each frame.
    pub(in crate::editor::app) fn keep_work_safe(&mut self) {
        self.autosave();
        self.watch_file();
        self.note_whereabouts();
        self.store_settings();
    }

    /// Every finished edit is handed to the autosave, which skips those that it cannot keep up with.
    fn autosave(&mut self) {
        let (safety, document) = (&mut self.files.safety, &self.document);
        let wanted = (document.is_modified() && !safety.may_close).then(|| document.state());
        if wanted != safety.stored && !document.in_transaction() {
            safety.stored = wanted;
            match wanted {
                Some(_) => safety.autosave.store(
                    document.snapshot(),
                    self.files.name.clone(),
                    document.path().map(Into::into),
                ),
                None => safety.autosave.clear(),
            }
        }
        if let Some(error) = safety.autosave.take_failure()
            && !std::mem::replace(&mut safety.has_reported_failure, true)
        {
            self.notices.warning("Autosave is not working", error, Some(Action::Save));
        }
    }

    /// Records that the level's file is as `stamp` says, and watches it from there.
    pub(super) fn file_is_now(&mut self, stamp: Stamp) {
        let context = self.context.clone();
        let watch = |path| FileWatch::new(path, stamp, move || context.request_repaint());
        self.files.safety.watch = self.document.path().map(PathBuf::from).map(watch);
        self.files.stamp = stamp;
        self.notices.withdraw(Action::Reload);
        self.notices.withdraw(Action::Save);
    }

    fn watch_file(&mut self) {
        let watch = self.files.safety.watch.as_ref().filter(|_| !self.files.saving.is_running());
        let Some(stamp) = watch.and_then(FileWatch::take_change) else {
            return;
        };
        let name = &self.files.name;
        self.notices.withdraw(Action::Reload);
        self.notices.withdraw(Action::Save);
        if !stamp.exists() {
            // The window now holds the only copy, so closing it must ask.
            self.document.set_saved_state(None);
            let detail = "It was moved or deleted. Save to write it again.";
            self.notices.warning(
                format!("{name} is gone from the disk"),
                detail,
                Some(Action::Save),
            );
        } else if stamp != self.files.stamp {
            let detail =
                "Another program has written to it. This window still shows the level as it was.";
            self.notices.warning(format!("{name} changed on disk"), detail, Some(Action::Reload));
        }
        self.context.request_repaint();
    }

    fn store_settings(&mut self) {
        self.settings.display = self.viewport.options;
        let safety = &mut self.files.safety;
        if let Some(Err(error)) = safety.storing_settings.take() {
            self.notices.warning("Could not keep the settings", error, None);
        }
        let is_settled = !self.context.input(|input| input.pointer.any_down());
        if is_settled
            && !safety.storing_settings.is_running()
            && safety.settings_on_disk != self.settings
        {
            safety.settings_on_disk = self.settings.clone();
            let (settings, folder) = (self.settings.clone(), safety.settings_folder.clone());
            safety.storing_settings.start(&self.context, move || settings.save(&folder));
        }
    }

    pub(super) fn offer_recovery(&mut self) {
        let safety = &mut self.files.safety;
        safety.found.extend(safety.search.take().and_then(Result::ok).unwrap_or_default());
        if !self.files.has_dialog() && !self.files.reading.is_running() {
            self.files.prompt = self.files.safety.found.pop().map(Prompt::Recover);
        }
    }

    pub(super) fn recover(&mut self, recovery: Recovery) {
        // One window holds one level. The rest is offered at the next start.
        self.files.safety.found.clear();
        self.read("the unsaved work".to_owned(), move || {
            let (level, assets) = (recovery.load()?, Assets::default());
            assets.load_all(&level);
            assets.warm_up();
            let original = recovery.original.clone();
            let name = recovery.name.clone();
            // If the file was written after the crash, Save must ask before it replaces that.
            let stamp =
                original.as_deref().map(Stamp::of).filter(|it| it.is_before(recovery.written));
            let mut document = Document::new(level, original.clone(), assets);
            document.set_saved_state(None);
            Ok(Read::Level(Box::new(Loaded {
                source: original,
                stamp: stamp.unwrap_or_default(),
                recovery: Some(recovery),
                ..Loaded::new(document, &name)
            })))
        });
    }

    pub(in crate::editor::app) fn quit(&mut self) {
        self.once_work_is_safe(Next::Quit);
    }

    pub(super) fn close_window(&mut self) {
        self.files.safety.may_close = true;
        self.autosave();
        self.context.send_viewport_cmd(ViewportCommand::Close);
    }

    /// Turns a click on the window's own close button into [`Self::quit`].
    pub(in crate::editor::app) fn guard_closing(&mut self) {
        let is_asked = self.context.input(|input| input.viewport().close_requested());
        let is_at_risk = self.document.is_modified()
            || self.files.saving.is_running()
            || self.files.export.is_running();
        if is_asked && is_at_risk && !self.files.safety.may_close {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.context.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.quit();
        }
    }
}
