//! The parts of the outliner's rows: headings, switches, the shelf, and regrouping by a drag.

use eframe::egui::{self, Color32, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use voxwing_authoring::document::outline::Section;
use voxwing_authoring::document::{Document, ObjectId, editing};

use super::INDENT;
use crate::editor::actions::Action;
use crate::editor::icons::Icon;
use crate::editor::menus::Menus;
use crate::editor::theme::{Palette, RADIUS, ROW_HEIGHT};
use crate::editor::tools::FromShelf;
use crate::editor::widgets;

/// The selection is on its way to another row.
struct Carried;

/// What is dropped on a row joins `group`: that of a group's own row, or the one round an object.
pub fn regroup_by_dragging(
    ui: &Ui,
    row: Response,
    group: Option<&str>,
    is_selected: bool,
    document: &mut Document,
) -> Response {
    let Some(group) = group else { return row };
    let row = row.interact(Sense::DRAG);
    row.dnd_set_drag_payload(Carried);
    if !is_selected {
        take_drop(ui, &row, group, document);
    }
    row
}

fn take_drop(ui: &Ui, row: &Response, group: &str, document: &mut Document) {
    if row.dnd_hover_payload::<Carried>().is_some() {
        let accent = Palette::of(ui.ctx()).accent;
        ui.painter().rect_stroke(row.rect, RADIUS, (1.0, accent), egui::StrokeKind::Inside);
        if row.dnd_release_payload::<Carried>().is_some() {
            editing::move_to_group(document, group);
        }
    }
}

/// A mesh file, to be dragged into the viewport. A click selects the objects that use it.
pub fn shelf_row(ui: &mut Ui, name: &str, first: ObjectId, uses: usize, document: &mut Document) {
    let palette = Palette::of(ui.ctx());
    let row = widgets::list_row(ui, name, false).interact(Sense::DRAG);
    row.dnd_set_drag_payload(FromShelf(first));
    let left = row.rect.left() + INDENT + 2.0;
    widgets::paint_icon(
        ui,
        egui::pos2(left + 8.0, row.rect.center().y),
        Icon::Mesh,
        palette.text_weak,
    );
    let right = widgets::paint_note(ui, row.rect, &format!("× {}", widgets::grouped(uses)));
    widgets::paint_text(
        ui,
        row.rect.with_min_x(left + 22.0).with_max_x(right - 4.0),
        name,
        palette.text,
    );
    let row = row.on_hover_cursor(egui::CursorIcon::Grab);
    if row.on_hover_text("Drag it into the level for another").clicked() {
        let file = |id| document.objects().get(id)?.shape.path();
        let users = document.objects().ids().filter(|&id| file(id) == file(first));
        document.select_many(users.collect::<Vec<_>>());
    }
}

/// Returns whether it was clicked. What is dropped on that of the objects leaves all groups.
pub fn heading(
    ui: &mut Ui,
    (section, count, open): (Section, usize, bool),
    document: &mut Document,
    menus: &mut Menus,
) -> bool {
    let (title, add) = match section {
        Section::Volumes => ("Volumes", Action::AddVolume),
        Section::Agents => ("Agents", Action::AddAgent),
        Section::Zones => ("Zones", Action::AddNoFly),
        Section::Seeds => ("Seeds", Action::AddSeed),
        Section::Routes => ("Routes", Action::AddRoute),
        Section::Squads => ("Squads", Action::AddSquad),
        Section::Players => ("Player", Action::AddPlayer),
        Section::Objects => ("Objects", Action::AddBox),
        Section::Meshes => ("Meshes", Action::Import),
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
    if section == Section::Objects {
        take_drop(ui, &row, "", document);
    }
    row.clicked()
}

/// The eye and the lock of a row, each shown under the pointer or when it is shut. Returns where
/// the name must end, and whether the objects are hidden.
pub fn switches(
    ui: &Ui,
    row: &Response,
    objects: &[ObjectId],
    document: &mut Document,
) -> (f32, bool) {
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
pub fn small_button(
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

pub fn icon_at(ui: &Ui, rect: Rect, icon: Icon, name: &str, colour: Color32) -> bool {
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
