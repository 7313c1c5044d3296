//! The list of everything in the level. Only the rows in sight are laid out.

use eframe::egui::{
    self, Color32, Key, Rect, Response, Role, ScrollArea, Sense, TextEdit, Ui, UiBuilder, Vec2,
    WidgetInfo, pos2, vec2,
};
use voxwing_authoring::document::outline::{Outline, Row, Section};
use voxwing_authoring::document::{Document, ItemId, ObjectId};
use voxwing_authoring::editing;

use crate::editor::actions::Action;
use crate::editor::icons::{Icon, icon_of};
use crate::editor::import::MeshesUi;
use crate::editor::menus::Menus;
use crate::editor::theme::{Palette, RADIUS, ROW_HEIGHT};
use crate::editor::widgets;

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

    pub fn start_renaming(&mut self, document: &Document) {
        self.search.clear();
        self.outline.set_filter("");
        self.scroll_to = self.outline.reveal_selection(document);
        self.renaming = self.scroll_to.map(|index| {
            let row = self.outline.rows()[index].clone();
            Renaming { text: name_of(&row, document).to_owned(), row, has_begun: false }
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
        }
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
                Row::Group { name, .. } => editing::rename_group(document, name, &renaming.text),
                Row::Item { id, .. } => editing::rename(document, *id, &renaming.text),
                Row::Section { .. } | Row::Part { .. } => {}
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
                if heading(ui, section, count, open, menus) {
                    self.outline.toggle(index);
                }
                return;
            }
            Row::Part { id, part, in_group } => {
                let indent = if in_group { 3.0 } else { 2.0 } * INDENT;
                return meshes.part_row(ui, document, (id, part), indent);
            }
            Row::Group { ref members, .. } => (members, 1.0, Icon::Folder),
            Row::Item { id: ItemId::Object(id), in_group } => {
                single = [id];
                (&single, if in_group { 2.0 } else { 1.0 }, icon_of(document, id.into()))
            }
            Row::Item { id, .. } => (&[], 1.0, icon_of(document, id)),
        };
        let selection = document.selection();
        let selected = match row {
            Row::Item { id, .. } => selection.contains(*id),
            _ => objects.iter().all(|&id| selection.contains(id)),
        };
        let response = widgets::list_row(ui, name_of(row, document), selected);
        let response = regroup_by_dragging(ui, response, objects.first().copied(), document);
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
        widgets::paint_text(ui, text, name_of(row, document), colour);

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

    fn click(&mut self, ui: &Ui, index: usize, selected: bool, document: &mut Document) {
        let (rows, modifiers) = (self.outline.rows(), ui.input(|input| input.modifiers));
        if !modifiers.shift || self.anchor >= rows.len() {
            self.anchor = index;
        }
        // An open group within a range stands for no more than its rows there.
        let range = &rows[self.anchor.min(index)..=self.anchor.max(index)];
        let counts = |row: &&Row| range.len() == 1 || !matches!(row, Row::Group { open: true, .. });
        let items = range.iter().filter(counts).flat_map(Row::items);
        match (modifiers.command, selected && !modifiers.shift) {
            (true, true) => items.for_each(|id| document.deselect(id)),
            (true, false) => document.extend_selection(items),
            (false, _) => document.select_many(items),
        }
        ui.ctx().request_repaint();
    }
}

/// The selection is on its way to another row.
struct Carried;

/// Objects dropped on the row of an object or a group join its group, or leave theirs if it has none.
fn regroup_by_dragging(
    ui: &Ui,
    row: Response,
    object: Option<ObjectId>,
    document: &mut Document,
) -> Response {
    let Some(id) = object else { return row };
    let row = row.interact(Sense::DRAG);
    row.dnd_set_drag_payload(Carried);
    if row.dnd_hover_payload::<Carried>().is_some() && !document.selection().contains(id) {
        let accent = Palette::of(ui.ctx()).accent;
        ui.painter().rect_stroke(row.rect, RADIUS, (1.0, accent), egui::StrokeKind::Inside);
        if let Some(object) = row.dnd_release_payload::<Carried>().and(document.get(id)) {
            editing::move_to_group(document, &object.group.clone());
        }
    }
    row
}

fn name_of<'a>(row: &'a Row, document: &'a Document) -> &'a str {
    match row {
        Row::Group { name, .. } => name,
        Row::Item { id, .. } => document.name_of(*id).unwrap_or_default(),
        Row::Section { .. } | Row::Part { .. } => "",
    }
}

/// Returns whether it was clicked.
fn heading(ui: &mut Ui, section: Section, count: usize, open: bool, menus: &mut Menus) -> bool {
    let (title, add) = match section {
        Section::Volumes => ("Volumes", Action::AddVolume),
        Section::Agents => ("Agents", Action::AddAgent),
        Section::Zones => ("Zones", Action::AddNoFly),
        Section::Seeds => ("Seeds", Action::AddSeed),
        Section::Routes => ("Routes", Action::AddRoute),
        Section::Objects => ("Objects", Action::AddBox),
    };
    let palette = Palette::of(ui.ctx());
    let row = widgets::list_row(ui, &format!("{title} section"), false);
    let chevron = if open { Icon::ChevronDown } else { Icon::ChevronRight };
    widgets::paint_icon(ui, row.rect.left_center() + vec2(8.0, 0.0), chevron, palette.text_weak);
    let text = row.rect.with_min_x(row.rect.left() + INDENT + 3.0);
    let end = text.left() + widgets::paint_text(ui, text, title, palette.text_strong);
    widgets::paint_text(
        ui,
        text.with_min_x(end + 6.0),
        &widgets::grouped(count),
        palette.text_weak,
    );
    if small_button(ui, &row, 0, Icon::Plus, add.help(), palette.text_weak) {
        menus.choose(add);
    }
    row.clicked()
}

/// The eye and the lock of a row, each shown under the pointer or when it is shut. Returns where
/// the name must end, and whether the objects are hidden.
fn switches(ui: &Ui, row: &Response, objects: &[ObjectId], document: &mut Document) -> (f32, bool) {
    let mut right = row.rect.right() - 4.0;
    if objects.is_empty() {
        return (right, false);
    }
    let weak = Palette::of(ui.ctx()).text_weak;
    let each = || objects.iter().filter_map(|&id| document.get(id));
    let (hidden, locked) = (each().all(|it| it.hidden), each().all(|it| it.locked));
    if hidden || widgets::is_pointed_at(row) {
        right = row.rect.right() - ROW_HEIGHT;
        let (icon, name) = if hidden { (Icon::EyeClosed, "Show") } else { (Icon::Eye, "Hide") };
        if small_button(ui, row, 0, icon, name, weak) {
            editing::set_hidden(document, objects, !hidden);
        }
    }
    if locked || widgets::is_pointed_at(row) {
        right = row.rect.right() - 2.0 * ROW_HEIGHT;
        let (icon, name) = if locked { (Icon::Locked, "Unlock") } else { (Icon::Unlocked, "Lock") };
        if small_button(ui, row, 1, icon, name, weak) {
            editing::set_locked(document, objects, !locked);
        }
    }
    (right, hidden)
}

/// A button in the `place`th square from the right end of `row`.
fn small_button(
    ui: &Ui,
    row: &Response,
    place: u8,
    icon: Icon,
    name: &str,
    colour: Color32,
) -> bool {
    let center = row.rect.right_center() - vec2((f32::from(place) + 0.5) * ROW_HEIGHT, 0.0);
    icon_at(ui, Rect::from_center_size(center, Vec2::splat(ROW_HEIGHT)), icon, name, colour)
}

fn icon_at(ui: &Ui, rect: Rect, icon: Icon, name: &str, colour: Color32) -> bool {
    let palette = Palette::of(ui.ctx());
    let button = ui.interact(rect, ui.make_persistent_id(name), Sense::CLICK);
    button.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    if button.hovered() {
        ui.painter().rect_filled(rect.shrink(1.0), RADIUS, palette.hovered);
    }
    widgets::paint_icon(
        ui,
        rect.center(),
        icon,
        if button.hovered() { palette.text_strong } else { colour },
    );
    button.clicked()
}
