//! The list of contacts, the selection's and the deepest first.

use eframe::egui::{Align2, ScrollArea, Ui, vec2};
use voxwing_authoring::document::Document;
use voxwing_authoring::lab::{Contacts, Pair};

use super::{OVERLAP, Request, TOUCH};
use crate::editor::collision::paint::{SMALL, ink, length_text};
use crate::editor::theme::{Palette, ROW_HEIGHT};
use crate::editor::widgets::{grouped, list_row, paint_text};

pub fn show(
    ui: &mut Ui,
    stage: &Document,
    contacts: &Contacts,
    studied: Option<Pair>,
) -> Option<Request> {
    if let Some(reason) = contacts.crowding() {
        ui.label(reason);
        return None;
    }
    let (overlapping, touching) = (contacts.overlapping(), contacts.touching());
    ui.horizontal(|ui| match overlapping + touching {
        0 if contacts.is_busy() => ui.weak("Testing…"),
        0 => ui.weak("No two objects touch"),
        _ => ui.label(format!(
            "{} overlapping, {} touching",
            grouped(overlapping),
            grouped(touching)
        )),
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut request = None;
    let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
    area.show_rows(ui, ROW_HEIGHT, overlapping + touching, |ui, rows| {
        let (own, pairs) = contacts.selection_first(stage);
        for (index, pair @ [a, b]) in pairs.enumerate().skip(rows.start).take(rows.len()) {
            let [first, second] = pair.map(|id| stage.name_of(id).unwrap_or_default());
            let name = format!("{first} · {second}");
            let row = list_row(ui, &name, studied == Some([a, b]) || studied == Some([b, a]));
            let depth = contacts.get(pair).map_or(0.0, |contact| contact.depth);
            let (note, color) = match depth > 0.0 {
                true => (length_text(depth), OVERLAP),
                false => ("touch".to_owned(), TOUCH),
            };
            let (rect, palette) = (row.rect.shrink2(vec2(8.0, 0.0)), Palette::of(ui.ctx()));
            let painter = ui.painter();
            painter.circle_filled(rect.left_center() + vec2(2.0, 0.0), 3.5, ink(ui, color));
            let note = painter.text(
                rect.right_center(),
                Align2::RIGHT_CENTER,
                note,
                SMALL,
                palette.text_weak,
            );
            let room = rect.with_min_x(rect.left() + 13.0).with_max_x(note.left() - 6.0);
            let is_aside = own > 0 && index >= own;
            paint_text(ui, room, &name, if is_aside { palette.text_weak } else { palette.text });
            if row.double_clicked() {
                // Of a crate on a floor, the crate is what there is to see.
                let boxes = pair.into_iter().filter_map(|id| stage.bounds_of(id));
                let smaller = boxes.min_by(|a, b| a.size().length().total_cmp(&b.size().length()));
                request = smaller.map(|it| Request::Frame(it.grown(it.size().length() * 0.25)));
            } else if row.clicked() {
                request = Some(Request::SelectPair(pair));
            }
        }
    });
    request
}
