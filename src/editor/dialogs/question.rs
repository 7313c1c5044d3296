//! A question with two or three answers. Enter gives the main one, and Escape cancels.

use eframe::egui::{self, Align, Key, Layout};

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
        let modal = super::modal(context, self.title, 400.0, |ui| {
            super::title(ui, self.title);
            ui.label(self.detail);
            // A key pressed before the question could be seen was meant for something else.
            let entered = !ui.is_sizing_pass()
                && ui.memory(|memory| memory.focused().is_none())
                && ui.input(|input| input.key_pressed(Key::Enter));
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
        modal.inner.or_else(|| super::escape_pressed(context).then_some(Answer::Cancel))
    }
}
