//! A selection of several items: the box round them, and what their objects have in common.

use eframe::egui::Ui;
use voxwing_authoring::document::editing::{self, Face, OrientedBox, Stretch, tidy};
use voxwing_authoring::document::{Document, Revision};

use super::Form;
use super::fields::{self, PLACE, SIZE};
use super::object::{self, Shared};
use crate::editor::actions::Action;
use crate::editor::icons::Icon;
use crate::editor::theme::Palette;
use crate::editor::widgets::{self, counted};

/// What takes a visit to every selected item to know, kept until something changes.
#[derive(Default)]
pub struct Summary {
    seen: (Revision, u64),
    around: Option<OrientedBox>,
    objects: usize,
    shared: Shared,
}

impl Summary {
    fn update(&mut self, document: &Document) {
        let seen = (document.revision(), document.selection().revision());
        if self.seen != seen {
            let objects = || document.selection().objects().filter_map(|id| document.get(id));
            let around = OrientedBox::of_selection(document);
            *self =
                Self { seen, around, objects: objects().count(), shared: Shared::of(objects()) };
        }
    }
}

/// A row of buttons for each axis.
fn arranging(ui: &mut Ui, form: &mut Form) {
    const ICONS: [Icon; 5] =
        [Icon::AlignLow, Icon::AlignMiddle, Icon::AlignHigh, Icon::Distribute, Icon::Mirror];
    for (label, actions) in ["Along X", "Along Y", "Along Z"].into_iter().zip(Action::ARRANGING) {
        widgets::row(ui, label, |ui| {
            actions
                .into_iter()
                .zip(ICONS)
                .for_each(|(it, icon)| form.menus.icon_button(ui, it, icon));
        });
    }
}

pub fn show(ui: &mut Ui, form: &mut Form, summary: &mut Summary) {
    summary.update(form.document);
    let count = form.document.selection().len();
    ui.horizontal(|ui| {
        widgets::icon(ui, Icon::Folder, Palette::of(ui.ctx()).accent);
        ui.strong(counted(count, if summary.objects == count { "object" } else { "item" }));
    });
    if let Some(around) = summary.around {
        widgets::section(ui, "Bounds");
        let before = (around.center.map(tidy), around.size.map(tidy));
        let (mut center, mut size) = before;
        fields::vector(ui, "Centre", &mut center, &PLACE);
        fields::vector(ui, "Size", &mut size, &SIZE);
        if center != before.0 {
            form.edit("Move", |document| editing::nudge(document, center - before.0));
        }
        if let Some(axis) = (0..3).find(|&axis| size[axis] != before.1[axis]) {
            form.edit("Resize", |document| {
                let stretch =
                    Stretch::new(document, &around, Face { axis, positive: true }, center);
                stretch.apply(document, size[axis] - before.1[axis]);
            });
        }
    }
    if summary.objects > 0 {
        widgets::section(ui, "Align, distribute, mirror");
        arranging(ui, form);
        object::shared(ui, form, &summary.shared);
        widgets::section(ui, "Arrange");
        ui.horizontal_wrapped(|ui| {
            use Action::*;
            for action in [Group, Ungroup, DropToSurface, PushApart, SnapToGrid, FitVolume] {
                form.menus.button(ui, action);
            }
        });
    }
}
