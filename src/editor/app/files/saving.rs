//! Save and Save as.

use std::path::PathBuf;

use voxwing_authoring::document::{Stamp, State};
use voxwing_authoring::files::paths;

use super::{Next, Prompt, Purpose, file_name};
use crate::editor::app::App;
use crate::editor::task::Task;

enum Outcome {
    Written {
        path: PathBuf,
        stamp: Stamp,
        state: State,
    },
    /// Another program has changed the file, so it was left alone.
    Conflict(PathBuf),
}

#[derive(Default)]
pub struct Saving {
    task: Task<Outcome>,
    /// A save that was asked for while one was running. Two at once could finish in either order.
    queued: Option<(PathBuf, bool)>,
    /// What is waiting for the level to be saved. A failed or cancelled save calls it off.
    pub(super) then: Option<Next>,
}

impl Saving {
    pub fn is_running(&self) -> bool {
        self.task.is_running()
    }
}

impl App {
    pub fn save(&mut self) {
        match self.document.path() {
            Some(path) => self.write_level(path.to_owned(), false),
            None => self.pick_file(Purpose::SaveAs),
        }
    }

    /// Starts to write the level to `path`, over whatever is there.
    pub fn save_as(&mut self, path: PathBuf) {
        self.write_level(path, true);
    }

    fn write_level(&mut self, path: PathBuf, overwrite: bool) {
        if self.files.saving.is_running() {
            self.files.saving.queued = Some((path, overwrite));
            return;
        }
        let (snapshot, state) = (self.document.snapshot(), self.document.state());
        let known = self.files.stamp;
        self.files.saving.task.start(&self.context, move || {
            let path = paths::absolute(&path);
            let found = Stamp::of(&path);
            if !overwrite && found.exists() && found != known {
                return Ok(Outcome::Conflict(path));
            }
            snapshot.into_level().save(&path)?;
            Ok(Outcome::Written { stamp: Stamp::of(&path), path, state })
        });
    }

    pub(super) fn poll_saving(&mut self) {
        let Some(outcome) = self.files.saving.task.take() else {
            return;
        };
        let queued = self.files.saving.queued.take();
        match outcome {
            Ok(Outcome::Written { path, stamp, state }) => {
                self.files.name = file_name(&path);
                self.notices.info(format!("Saved {}", self.files.name));
                self.notices.withdraw_titled("Could not save");
                self.remember(&path);
                self.document.set_path(path);
                self.document.set_saved_state(Some(state));
                self.file_is_now(stamp);
                if let Some((path, overwrite)) = queued {
                    self.write_level(path, overwrite);
                } else if let Some(next) = self.files.saving.then.take() {
                    self.once_work_is_safe(next);
                }
            }
            Ok(Outcome::Conflict(path)) => self.files.prompt = Some(Prompt::Conflict(path)),
            Err(error) => {
                self.files.saving.then = None;
                self.notices.error("Could not save", error);
            }
        }
    }

    /// Does `next`, which drops the open level, unless that would lose work: then it asks.
    pub(super) fn once_work_is_safe(&mut self, next: Next) {
        self.document.commit();
        if self.files.saving.is_running() {
            self.files.saving.then = Some(next);
        } else if self.files.export.is_running() {
            self.files.export.then = Some(next);
            self.notices.info("Finishing the export first");
        } else if self.document.is_modified() {
            self.files.prompt = Some(Prompt::Unsaved(next));
        } else {
            self.proceed(next);
        }
    }
}
