//! The questions that come before anything is lost.

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui;
use voxwing_authoring::document::Recovery;

use super::opening::Loaded;
use super::{Purpose, file_name};
use crate::editor::app::App;
use crate::editor::dialogs::{Answer, Question};
use crate::editor::widgets::counted;

/// Something that drops the open level.
pub enum Next {
    Install(Box<Loaded>),
    Quit,
}

pub enum Prompt {
    Unsaved(Next),
    /// Saving would replace what another program wrote.
    Conflict(PathBuf),
    Overwrite(Purpose, PathBuf),
    Recover(Recovery),
}

impl Prompt {
    fn ask(&self, context: &egui::Context, level: &str) -> Option<Answer> {
        let (title, detail, yes, other, cancel) = match self {
            Self::Unsaved(_) => (
                format!("Save the changes to {level}?"),
                "They are lost if you do not.".to_owned(),
                "Save",
                Some("Don't save"),
                "Cancel",
            ),
            Self::Conflict(path) => (
                format!("{} changed on disk", file_name(path)),
                "Another program has written to it. Overwriting loses those changes.".to_owned(),
                "Save a copy…",
                Some("Overwrite"),
                "Cancel",
            ),
            Self::Overwrite(_, path) => (
                format!("Replace {}?", file_name(path)),
                format!("{} already exists.", path.display()),
                "Replace",
                None,
                "Cancel",
            ),
            Self::Recover(recovery) => (
                "Recover unsaved work?".to_owned(),
                format!(
                    "Voxwing closed without saving {}. The last change was {}.",
                    recovery.name,
                    ago(recovery.written.elapsed().unwrap_or_default()),
                ),
                "Recover",
                Some("Discard"),
                "Later",
            ),
        };
        Question { title: &title, detail: &detail, yes, other, cancel }.show(context)
    }
}

fn ago(time: Duration) -> String {
    match time.as_secs() as usize / 60 {
        0 => "a moment ago".to_owned(),
        minutes @ ..120 => format!("{} ago", counted(minutes, "minute")),
        minutes @ ..2880 => format!("{} ago", counted(minutes / 60, "hour")),
        minutes => format!("{} ago", counted(minutes / 1440, "day")),
    }
}

impl App {
    pub(super) fn show_prompt(&mut self) {
        let Some(prompt) = self.files.prompt.take() else {
            return;
        };
        let Some(answer) = prompt.ask(&self.context, &self.files.name) else {
            self.files.prompt = Some(prompt);
            return;
        };
        match (prompt, answer) {
            (Prompt::Unsaved(next), Answer::Yes) => {
                self.files.saving.then = Some(next);
                self.save();
            }
            (Prompt::Unsaved(next), Answer::Other) => self.proceed(next),
            (Prompt::Conflict(_), Answer::Yes) => self.pick_file(Purpose::SaveAs),
            (Prompt::Conflict(path), Answer::Other) => self.save_as(path),
            (Prompt::Overwrite(purpose, path), Answer::Yes) => self.use_file(purpose, path),
            (Prompt::Recover(recovery), Answer::Yes) => self.recover(recovery),
            (Prompt::Recover(recovery), Answer::Other) => recovery.discard(),
            _ => self.files.saving.then = None,
        }
        self.context.request_repaint();
    }
}
