//! Dialogs that lie over the whole window, and the frame that they share.

mod keys;
mod palette;
mod question;
mod shortcuts;

use eframe::egui::{self, Color32, Id, Modal, ModalResponse, RichText, Ui};

use super::theme::Palette;
pub use keys::{ignore_held_keys, is_under_a_dialog, take_key};
pub use palette::CommandPalette;
pub use question::{Answer, Question};
pub use shortcuts::shortcut_sheet;

/// A card of `width` points in the middle of the window, with all else dimmed.
pub fn modal<R>(
    context: &egui::Context,
    name: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> R,
) -> ModalResponse<R> {
    styled(context, name).show(context, |ui| {
        ui.set_width(width.min(context.content_rect().width() - 64.0));
        contents(ui)
    })
}

fn styled(context: &egui::Context, name: &str) -> Modal {
    let (palette, id) = (Palette::of(context), Id::unique(name));
    Modal::new(id)
        .area(Modal::default_area(id).accessible_name(name))
        .frame(palette.card())
        .backdrop_color(Color32::from_black_alpha(if palette.dark { 120 } else { 60 }))
}

pub fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(16.0).color(Palette::of(ui.ctx()).text_strong));
    ui.add_space(4.0);
}
