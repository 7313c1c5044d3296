//! What Generate would cost, kept up to date beside the layer count.

use eframe::egui::{Label, RichText, Ui};
use voxwing_authoring::analysis::advice::{self, Cost};
use voxwing_authoring::analysis::wording::{bytes, seconds};
use voxwing_authoring::baking::Settings;
use voxwing_authoring::document::{Document, Revision};

use crate::editor::inquiry::Inquiry;
use crate::editor::theme::Palette;
use crate::editor::widgets::row;

#[derive(Default)]
pub struct Estimate {
    inquiry: Inquiry<(Settings, Revision), Option<Cost>>,
    seen: Revision,
    /// The last revision in which an object changed. A route's end is no reason to estimate again.
    objects_at: Revision,
}

impl Estimate {
    /// For the whole level: every volume, for every agent.
    pub fn show(&mut self, ui: &mut Ui, document: &Document) {
        let changes =
            document.changes_since(std::mem::replace(&mut self.seen, document.revision()));
        if changes.everything || !changes.objects.is_empty() {
            self.objects_at = self.seen;
        }
        let is_current =
            self.inquiry.ask(ui.ctx(), (Settings::of(document), self.objects_at), || {
                let document = document.fork();
                move |_: &_| advice::estimate(&document)
            });
        let palette = Palette::of(ui.ctx());
        let (text, color) = match self.inquiry.last() {
            Some(Ok(Some(cost))) => {
                let (time, memory) = (seconds(cost.seconds), bytes(cost.memory_bytes));
                (format!("{time} · {memory} · {} file", bytes(cost.file_bytes)), palette.text)
            }
            Some(Ok(None)) => ("Too many nodes to bake".to_owned(), palette.error),
            Some(Err(_)) | None => (String::new(), palette.text),
        };
        let text = RichText::new(text).size(12.0).color(if is_current {
            color
        } else {
            palette.text_weak
        });
        let help = "What Generate would take for the whole level, to within a factor of two: \
                    time, memory and the size of the file. Layers, in the Bake tab, compares layer counts.";
        row(ui, "Estimate", |ui| ui.add(Label::new(text).truncate()).on_hover_text(help));
    }
}
