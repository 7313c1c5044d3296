//! The Layers page: what each layer count gives, and the lowest at which every route passes.

use std::sync::mpsc::{Receiver, channel};

use eframe::egui::{Color32, Label, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use voxwing_authoring::analysis::advice::{self, Advice, Row};
use voxwing_authoring::analysis::wording::{bytes, metres, seconds};
use voxwing_authoring::document::{Document, Revision, VolumeId};
use voxwing_authoring::level::Resolution;
use voxwing_runtime::svo::Grid;

use super::failure;
use crate::editor::inquiry::Inquiry;
use crate::editor::navigation::NavigationUi;
use crate::editor::theme::{Palette, ROW_HEIGHT};
use crate::editor::widgets::{empty_state, list_row, paint_note, paint_text};

const COLUMNS: [(&str, f32); 6] = [
    ("Layers", 64.0),
    ("Voxel", 84.0),
    ("Time", 84.0),
    ("Memory", 84.0),
    ("File", 84.0),
    ("Routes", 320.0),
];

#[derive(Default)]
pub struct LayersTab {
    inquiry: Inquiry<(Revision, Option<VolumeId>), Advice>,
    /// The table as it grows, and the newest state of it.
    arriving: Option<Receiver<Advice>>,
    so_far: Option<Advice>,
    /// The revision that choosing a row made, and the one before, whose table still holds.
    chosen: Option<[Revision; 2]>,
}

impl LayersTab {
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, navigation: &mut NavigationUi) {
        let only = document.selection().volumes().next().filter(|_| document.volumes().len() > 1);
        let revision = match self.chosen {
            Some([made, before]) if made == document.revision() => before,
            _ => document.revision(),
        };
        let is_current = !document.in_transaction()
            && self.inquiry.ask(ui.ctx(), (revision, only), || {
                let (document, window, (sender, receiver)) =
                    (document.fork(), ui.ctx().clone(), channel());
                (self.arriving, self.so_far) = (Some(receiver), None);
                move |progress: &_| {
                    advice::advise(&document, only, progress, |advice| {
                        drop(sender.send(advice.clone()));
                        window.request_repaint();
                    })
                }
            });
        self.so_far =
            self.arriving.iter().flat_map(Receiver::try_iter).last().or(self.so_far.take());
        let advice = match (self.inquiry.last().filter(|_| is_current), &self.so_far) {
            (Some(Ok(advice)), _) | (None, Some(advice)) => advice,
            (Some(Err(cause)), _) => return failure(ui, cause),
            (None, None) => return empty_state(ui, "Baking the lowest layer count…"),
        };
        let scope = match only.and_then(|id| document.name_of(id)) {
            Some(name) => format!("For \"{name}\": "),
            None if document.volumes().len() > 1 => "For all volumes at once: ".to_owned(),
            None => String::new(),
        };
        let conclusion = if is_current { advice.conclusion() } else { progress_text(advice) };
        ui.add(Label::new(RichText::new(scope + &conclusion).strong()).truncate());
        let varied: Vec<_> =
            document.volumes().ids().filter(|&id| only.is_none_or(|it| it == id)).collect();
        if let Some(layers) = table(ui, advice, layers_in_use(document, &varied)) {
            document.edit("Set resolution", |document| {
                let set = |&id: &VolumeId| {
                    document.update(id, |it| it.resolution = Resolution::Layers(layers))
                };
                varied.iter().for_each(set);
            });
            self.chosen = Some([document.revision(), revision]);
            // A count that was too costly to try waits for Generate.
            if advice.rows.iter().any(|row| row.layers == layers && row.trial.is_some()) {
                navigation.generate(document);
            }
        }
    }
}

fn progress_text(so_far: &Advice) -> String {
    let next = so_far.rows.last().map_or(0, |row| row.layers) + 1;
    format!("Trying {next} layers… Higher counts take longer.")
}

/// If the volumes all have the same.
fn layers_in_use(document: &Document, volumes: &[VolumeId]) -> Option<u8> {
    let mut counts =
        volumes.iter().map(|&id| Some(Grid::new(&document.get(id)?.to_runtime()).ok()?.layers()));
    let first = counts.next()??;
    counts.all(|count| count == Some(first)).then_some(first)
}

/// Returns the count whose row was clicked.
fn table(ui: &mut Ui, advice: &Advice, in_use: Option<u8>) -> Option<u8> {
    let palette = Palette::of(ui.ctx());
    ui.spacing_mut().item_spacing.y = 0.0;
    let (heading, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    paint_cells(ui, heading, COLUMNS.map(|(name, _)| (name.to_owned(), palette.text_weak)));
    paint_note(ui, heading, "Click a row to use it");
    let mut clicked = None;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for row in &advice.rows {
            let response =
                list_row(ui, &format!("{} layers", row.layers), in_use == Some(row.layers));
            paint_cells(ui, response.rect, cells(row, advice, palette));
            if response.clicked() {
                clicked = Some(row.layers);
            }
        }
    });
    clicked
}

fn cells(row: &Row, advice: &Advice, palette: &Palette) -> [(String, Color32); 6] {
    let (about, figures, verdict) = match &row.trial {
        Some(trial) if trial.failing.is_empty() => ("", palette.text, palette.good),
        Some(_) => ("", palette.text, palette.error),
        None => ("~ ", palette.text_weak, palette.text_weak),
    };
    let [time, memory, file] = row.cost().map_or_else(Default::default, |cost| {
        [seconds(cost.seconds), bytes(cost.memory_bytes), bytes(cost.file_bytes)]
            .map(|it| format!("{about}{it}"))
    });
    let note = if advice.recommended == Some(row.layers) { "  ·  recommended" } else { "" };
    [
        (row.layers.to_string(), palette.text_strong),
        (metres(row.voxel_size), palette.text),
        (time, figures),
        (memory, figures),
        (file, figures),
        (row.outcome(advice.routes) + note, verdict),
    ]
}

fn paint_cells(ui: &Ui, row: Rect, cells: [(String, Color32); 6]) {
    let mut left = row.left() + 8.0;
    for ((text, color), (_, width)) in cells.into_iter().zip(COLUMNS) {
        paint_text(
            ui,
            row.with_min_x(left).with_max_x((left + width).min(row.right())),
            &text,
            color,
        );
        left += width;
    }
}
