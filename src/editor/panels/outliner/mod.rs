//! The list of everything in the level. Only the rows in sight are laid out.

mod rows;

use eframe::egui::{self, Event, Key, ScrollArea, Sense, TextEdit, Ui, UiBuilder, pos2, vec2};
use voxwing_authoring::document::outline::{Outline, Row, Step};
use voxwing_authoring::document::{Document, ItemId, ObjectId, editing};

use crate::editor::actions::Action;
use crate::editor::icons::{Icon, icon_of};
use crate::editor::import::MeshesUi;
use crate::editor::menus::Menus;
use crate::editor::theme::{Palette, RADIUS, ROW_HEIGHT};
use crate::editor::widgets;
use rows::{heading, icon_at, regroup_by_dragging, shelf_row, small_button, switches};

/// How far each level of the list stands in from the one above.
const INDENT: f32 = 16.0;

#[derive(Default)]
pub struct Outliner {
    outline: Outline,
    search: String,
    focus_search: bool,
    /// The selection that the list last showed or made itself.
    seen_selection: u64,
    scroll_to: Option<usize>,
    scroll: f32,
    /// Where a Shift+click's range begins.
    anchor: usize,
    /// The row last clicked or stepped to, while the arrow keys are the list's: from a click on a
    /// row until a press, or a change of selection, anywhere else.
    cursor: Option<usize>,
    /// Each with whether it extends the selection.
    steps: Vec<(Step, bool)>,
    renaming: Option<Renaming>,
}

struct Renaming {
    row: Row,
    text: String,
    has_begun: bool,
}

impl Outliner {
    pub fn start_searching(&mut self) {
        self.focus_search = true;
    }

    /// Whether the event is a key that walks the list, and so must not move the selection.
    pub fn takes(&mut self, event: &Event) -> bool {
        const PAGE: usize = 10;
        let Event::Key { key, pressed: true, modifiers, .. } = *event else { return false };
        let (step, times) = match key {
            _ if self.cursor.is_none() => return false,
            Key::ArrowUp => (Step::Up, 1),
            Key::ArrowDown => (Step::Down, 1),
            Key::ArrowLeft => (Step::Out, 1),
            Key::ArrowRight => (Step::In, 1),
            Key::PageUp => (Step::Up, PAGE),
            Key::PageDown => (Step::Down, PAGE),
            _ => return false,
        };
        self.steps.extend(std::iter::repeat_n((step, modifiers.shift), times));
        true
    }

    fn walk(&mut self, document: &mut Document) {
        for (step, extends) in std::mem::take(&mut self.steps) {
            if let Some(row) = self.cursor.and_then(|row| self.outline.step(row, step, document)) {
                let range = self.range_to(row, extends);
                document.select_many(range);
                self.scroll_to = Some(row);
            }
            self.outline.update(document);
        }
    }

    pub fn start_renaming(&mut self, document: &Document) {
        self.search.clear();
        self.outline.set_filter("");
        self.scroll_to = self.outline.reveal_selection(document);
        self.renaming = self.scroll_to.map(|index| {
            let row = self.outline.rows()[index].clone();
            Renaming { text: row.name(document).to_owned(), row, has_begun: false }
        });
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        menus: &mut Menus,
        meshes: &mut MeshesUi,
    ) {
        self.search_field(ui, document);
        self.outline.update(document);
        if self.seen_selection != document.selection().revision() {
            self.scroll_to = self.outline.reveal_selection(document);
            self.anchor = self.scroll_to.unwrap_or(self.anchor);
            self.cursor = None;
        }
        if ui.input(|input| input.pointer.any_pressed()) && !ui.rect_contains_pointer(ui.max_rect())
        {
            self.cursor = None;
        }
        self.walk(document);
        let count = self.outline.rows().len();
        if count == 0 {
            widgets::empty_state(ui, "Nothing has that name");
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false).animated(false);
        if let Some(top) = self.scroll_to.take().map(|row| row as f32 * ROW_HEIGHT) {
            let lowest = top + 2.0 * ROW_HEIGHT - ui.available_height();
            area = area.vertical_scroll_offset(self.scroll.max(lowest).min(top));
        }
        let mut renaming_is_in_sight = false;
        let shown = area.show_rows(ui, ROW_HEIGHT, count, |ui, range| {
            for index in range {
                let row = &self.outline.rows()[index];
                if self.renaming.as_ref().is_some_and(|renaming| renaming.row == *row) {
                    renaming_is_in_sight = true;
                    self.rename_field(ui, document);
                } else {
                    ui.push_id(index, |ui| self.row(ui, index, document, menus, meshes));
                }
            }
        });
        self.renaming.take_if(|_| !renaming_is_in_sight);
        self.scroll = shown.state.clamped_offset().y;
        self.seen_selection = document.selection().revision();
    }

    /// Enter selects all that was found.
    fn search_field(&mut self, ui: &mut Ui, document: &mut Document) {
        let margin = egui::Margin { left: 26, right: 22, top: 4, bottom: 4 };
        let field = TextEdit::singleline(&mut self.search).hint_text("Search").margin(margin);
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Search the level");
        let weak = Palette::of(ui.ctx()).text_weak;
        widgets::paint_icon(ui, field.rect.left_center() + vec2(14.0, 0.0), Icon::Search, weak);
        if std::mem::take(&mut self.focus_search) {
            field.request_focus();
            widgets::select_all(&field, &self.search);
        }
        let left_with = |key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
        let is_searching = !self.search.is_empty();
        let cleared =
            is_searching && small_button(ui, &field, 0, Icon::Close, "Clear the search", weak);
        if cleared || left_with(Key::Escape) {
            self.search.clear();
        } else if is_searching && left_with(Key::Enter) {
            document.select_many(self.outline.rows().iter().flat_map(Row::items));
        }
        self.outline.set_filter(&self.search);
    }

    fn rename_field(&mut self, ui: &mut Ui, document: &mut Document) {
        let Some(renaming) = &mut self.renaming else { return };
        let (rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
        let field = TextEdit::singleline(&mut renaming.text).id(egui::Id::unique("outliner name"));
        let mut inside =
            ui.new_child(UiBuilder::new().max_rect(rect.with_min_x(rect.left() + INDENT)));
        let field = inside.add(field.desired_width(f32::INFINITY)).accessible_name("New name");
        if !std::mem::replace(&mut renaming.has_begun, true) {
            field.request_focus();
            widgets::select_all(&field, &renaming.text);
        } else if !field.has_focus() {
            match &renaming.row {
                _ if ui.input(|input| input.key_pressed(Key::Escape)) => {}
                Row::Group { path, .. } => editing::rename_group(document, path, &renaming.text),
                Row::Item { id, .. } => editing::rename(document, *id, &renaming.text),
                Row::Section { .. } | Row::Part { .. } | Row::Mesh { .. } => {}
            }
            self.renaming = None;
            ui.ctx().request_repaint();
        }
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        index: usize,
        document: &mut Document,
        menus: &mut Menus,
        meshes: &mut MeshesUi,
    ) {
        let palette = Palette::of(ui.ctx());
        let row = &self.outline.rows()[index];
        let single;
        let (objects, depth, icon): (&[ObjectId], f32, Icon) = match *row {
            Row::Section { section, count, open } => {
                if heading(ui, (section, count, open), document, menus) {
                    self.outline.toggle(index);
                }
                return;
            }
            Row::Part { id, part, depth } => {
                return meshes.part_row(ui, document, (id, part), (depth + 2) as f32 * INDENT);
            }
            Row::Mesh { first, uses } => {
                let name = row.name(document).to_owned();
                return shelf_row(ui, &name, first, uses, document);
            }
            Row::Group { ref members, depth, .. } => (members, (depth + 1) as f32, Icon::Folder),
            Row::Item { id: ItemId::Object(id), depth } => {
                single = [id];
                (&single, (depth + 1) as f32, icon_of(document, id.into()))
            }
            Row::Item { id, .. } => (&[], 1.0, icon_of(document, id)),
        };
        let selection = document.selection();
        let selected = match row {
            Row::Item { id, .. } => selection.contains(*id),
            _ => objects.iter().all(|&id| selection.contains(id)),
        };
        let response = widgets::list_row(ui, row.name(document), selected);
        let group = match row {
            Row::Group { path, .. } => Some(path.clone()),
            _ => objects.first().and_then(|&id| document.get(id)).map(|it| it.group.clone()),
        };
        let response = regroup_by_dragging(ui, response, group.as_deref(), selected, document);
        if self.cursor == Some(index) {
            ui.painter().rect_stroke(
                response.rect,
                RADIUS,
                (1.0, palette.accent),
                egui::StrokeKind::Inside,
            );
        }
        let (right, hidden) = switches(ui, &response, objects, document);

        let is_missing = matches!(objects, &[id] if document.missing(id).is_some());
        let (icon, colour) = match (is_missing, selected) {
            (true, _) => (Icon::Error, palette.error),
            (_, true) => (icon, palette.accent),
            _ => (icon, palette.text_weak),
        };
        let left = response.rect.left() + depth * INDENT + 2.0;
        widgets::paint_icon(ui, pos2(left + 8.0, response.rect.center().y), icon, colour);
        let text = response.rect.with_min_x(left + 22.0).with_max_x(right);
        let colour = if hidden { palette.text_weak.gamma_multiply(0.7) } else { palette.text };
        widgets::paint_text(ui, text, row.name(document), colour);

        if let Some(open) = self.outline.fold(index, document) {
            let chevron = response.rect.with_max_x(left);
            let icon = if open { Icon::ChevronDown } else { Icon::ChevronRight };
            if icon_at(ui, chevron, icon, "Open or close", palette.text_weak) {
                self.outline.toggle(index);
            }
        }
        if response.clicked()
            || (!selected && (response.secondary_clicked() || response.drag_started()))
        {
            self.click(ui, index, selected, document);
        }
        if response.double_clicked() {
            menus.choose(Action::FrameSelection);
        }
        response.context_menu(|ui| {
            use Action::*;
            ui.spacing_mut().item_spacing.y = 1.0;
            menus.items(ui, &[FrameSelection, Rename, Duplicate, Copy, Delete]);
            ui.separator();
            menus.items(ui, &[Group, Ungroup, Hide, Isolate, Lock]);
        });
    }

    /// Puts the cursor on a row, and returns its items; or those of all rows from the anchor to it.
    fn range_to(&mut self, index: usize, extends: bool) -> Vec<ItemId> {
        let rows = self.outline.rows();
        if !extends || self.anchor >= rows.len() {
            self.anchor = index;
        }
        self.cursor = Some(index);
        // An open group within a range stands for no more than its rows there.
        let range = &rows[self.anchor.min(index)..=self.anchor.max(index)];
        let counts = |row: &&Row| range.len() == 1 || !matches!(row, Row::Group { open: true, .. });
        range.iter().filter(counts).flat_map(Row::items).collect()
    }

    fn click(&mut self, ui: &Ui, index: usize, selected: bool, document: &mut Document) {
        let modifiers = ui.input(|input| input.modifiers);
        let items = self.range_to(index, modifiers.shift).into_iter();
        match (modifiers.command, selected && !modifiers.shift) {
            (true, true) => items.for_each(|id| document.deselect(id)),
            (true, false) => document.extend_selection(items),
            (false, _) => document.select_many(items),
        }
        ui.ctx().request_repaint();
    }
}
