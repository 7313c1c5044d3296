//! A question with two or three answers. Enter gives the main one, and Escape cancels.

use eframe::egui::{self, Align, Id, Key, Layout};

use super::keys::{Exposure, take_key};
use crate::editor::widgets;

pub struct Question<'a> {
    pub title: &'a str,
    pub detail: &'a str,
    pub yes: &'a str,
    /// An answer that loses something. It stands apart from the others.
    pub other: Option<&'a str>,
    pub cancel: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    Other,
    Cancel,
}

impl Question<'_> {
    pub fn show(&self, context: &egui::Context) -> Option<Answer> {
        let id = Id::unique(("question", self.title));
        if !Exposure::is_long_enough(context, id) {
            take_key(context, Key::Enter);
        }
        let modal = super::modal(context, self.title, 400.0, |ui| {
            super::title(ui, self.title);
            ui.label(self.detail);
            let entered =
                ui.memory(|memory| memory.focused().is_none()) && take_key(context, Key::Enter);
            widgets::button_row(ui, |ui| {
                let yes = widgets::primary_button(ui, self.yes).clicked() || entered;
                let cancel = widgets::secondary_button(ui, self.cancel).clicked();
                let other = ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    self.other.is_some_and(|text| widgets::secondary_button(ui, text).clicked())
                });
                let answers =
                    [(other.inner, Answer::Other), (cancel, Answer::Cancel), (yes, Answer::Yes)];
                answers.into_iter().find_map(|(given, answer)| given.then_some(answer))
            })
        });
        let cancelled = || take_key(context, Key::Escape).then_some(Answer::Cancel);
        modal.inner.or_else(cancelled).inspect(|_| Exposure::end(context, id))
    }
}
