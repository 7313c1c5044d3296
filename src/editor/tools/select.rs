//! Selecting in the viewport: by click, by box, and for the right-click menu.

use eframe::egui::{PointerButton, Popup, Pos2, Rect, SetOpenCommand};
use voxwing_authoring::document::{Document, ItemId, ObjectId, VolumeId};
use voxwing_authoring::editing::{self, Face, OrientedBox};

use super::Tools;
use crate::editor::actions::Action;
use crate::editor::menus::Menus;
use crate::editor::viewport::{View, distance_to_line};

/// How near, in points, a click must be to a volume's edge.
const EDGE_REACH: f32 = 4.0;

/// Selects what is at `position`. Shift or Ctrl adds it to the selection, or takes it out.
pub fn at(view: &View, document: &mut Document, position: Pos2) {
    let ids: Vec<ItemId> =
        match (volume_at(view, document, position), object_at(view, document, position)) {
            (Some(volume), _) => vec![volume.into()],
            (None, Some(id)) if is_inside_group(document, id) => vec![id.into()],
            (None, Some(id)) => {
                editing::with_groups(document, &[id]).into_iter().map(Into::into).collect()
            }
            (None, None) => Vec::new(),
        };
    let modifiers = view.response.ctx.input(|input| input.modifiers);
    if !modifiers.shift && !modifiers.command {
        document.select_many(ids);
    } else if ids.iter().all(|&id| document.selection().contains(id)) {
        ids.into_iter().for_each(|id| document.deselect(id));
    } else {
        document.extend_selection(ids);
    }
}

/// Selects what lies wholly within `rect`. Shift adds to the selection, and Ctrl takes from it.
pub fn within(view: &View, document: &mut Document, rect: Rect) {
    let ids = view.visibility.enclosed_by(document, &view.frustum(rect.expand(0.5)));
    let modifiers = view.response.ctx.input(|input| input.modifiers);
    if modifiers.command {
        ids.into_iter().for_each(|id| document.deselect(id));
    } else if modifiers.shift {
        document.extend_selection(ids);
    } else {
        document.select_many(ids);
    }
}

/// A first click takes a whole group. Once any of it is selected, clicks take single members.
fn is_inside_group(document: &Document, id: ObjectId) -> bool {
    let group_of = |id| document.objects().get(id).map(|object| object.group.as_str());
    document.selection().objects().any(|selected| group_of(selected) == group_of(id))
}

/// The nearest object that is seen at `position` and is not locked.
fn object_at(view: &View, document: &Document, position: Pos2) -> Option<ObjectId> {
    view.visibility.selectable_along(document, &view.ray(position))
}

/// A volume is empty air, so it is picked by its edges, where no object is in the way.
fn volume_at(view: &View, document: &Document, position: Pos2) -> Option<VolumeId> {
    let is_near = |own: OrientedBox| {
        Face::all().any(|face| {
            let corners = own.face_corners(face).map(|corner| view.to_screen(corner));
            (0..4).any(|index| match (corners[index], corners[(index + 1) % 4]) {
                (Some(a), Some(b)) => distance_to_line(position, &[a, b]) < EDGE_REACH,
                _ => false,
            })
        })
    };
    let found =
        document.volumes().ids().find(|&id| OrientedBox::of(document, id).is_some_and(is_near));
    found.filter(|_| object_at(view, document, position).is_none())
}

impl Tools {
    /// The menu of a right click. The same button flies, so a press that moved the camera has none.
    pub fn context_menu(&mut self, view: &View, document: &mut Document, menus: &mut Menus) {
        use Action::*;
        let response = &view.response;
        if response.ctx.input(|input| input.pointer.button_pressed(PointerButton::Secondary)) {
            self.pose_at_press = Some(view.camera.pose);
        }
        let stayed = self.pose_at_press.is_some_and(|pose| {
            let now = view.camera.pose;
            glam::DVec3::from(pose.pivot).distance(now.pivot.into()) < 0.02 * now.distance
        });
        let command = if response.secondary_clicked() && stayed && self.gesture.is_none() {
            let clicked = self.aim.and_then(|aim| object_at(view, document, aim.position));
            if let Some(id) = clicked.filter(|&id| !document.selection().contains(id)) {
                document.select_many(editing::with_groups(document, &[id]));
            }
            Some(SetOpenCommand::Bool(true))
        } else {
            (response.clicked() || response.drag_started()).then_some(SetOpenCommand::Bool(false))
        };
        let shown = Popup::menu(response).open_memory(command).at_pointer_fixed().show(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            menus.items(ui, &[AddBox, AddSphere, AddCapsule, AddRamp, AddRoom, AddRoute]);
            menus.items(ui, &[AddNoFly, AddCost, AddGate, AddSeed]);
            if !document.selection().is_empty() {
                ui.separator();
                menus.items(ui, &[Duplicate, Delete, Hide, Lock, FrameSelection]);
                ui.separator();
                menus.items(ui, &[DropToSurface, PushApart, Hollow, Carve, FitVolume]);
            }
        });
        self.menu_is_open = shown.is_some();
    }
}
