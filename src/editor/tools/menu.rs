//! The viewport's menu, on a right click.

use eframe::egui::{PointerButton, Popup, SetOpenCommand};
use voxwing_authoring::document::{Document, editing};

use super::{Tools, select};
use crate::editor::actions::Action::*;
use crate::editor::menus::{Menus, submenu};
use crate::editor::viewport::{Pose, View};

#[derive(Default)]
pub struct ContextMenu {
    /// The camera when the right button went down. If it has moved since, that was no click.
    pose_at_press: Option<Pose>,
    is_open: bool,
}

impl ContextMenu {
    pub fn is_open(&self) -> bool {
        self.is_open
    }
}

impl Tools {
    /// The same button flies, so a press that moved the camera opens no menu.
    pub fn context_menu(&mut self, view: &View, document: &mut Document, menus: &mut Menus) {
        let response = &view.response;
        if response.ctx.input(|input| input.pointer.button_pressed(PointerButton::Secondary)) {
            self.menu.pose_at_press = Some(view.camera.pose);
        }
        let stayed = self.menu.pose_at_press.is_some_and(|pose| {
            let now = view.camera.pose;
            glam::DVec3::from(pose.pivot).distance(now.pivot.into()) < 0.02 * now.distance
        });
        let command = if response.secondary_clicked() && stayed && self.gesture.is_none() {
            let clicked =
                self.aim.and_then(|aim| aim.opening.or(select::object_at(view, document, &aim)));
            if let Some(id) = clicked.filter(|&id| !document.selection().contains(id)) {
                document.select_many(editing::clicked(document, id));
            }
            Some(SetOpenCommand::Bool(true))
        } else {
            (response.clicked() || response.drag_started()).then_some(SetOpenCommand::Bool(false))
        };
        let shown = Popup::menu(response).open_memory(command).at_pointer_fixed().show(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            submenu(ui, "Add here", |ui| {
                menus.items(ui, &[AddBox, AddCylinder, AddSphere, AddCapsule, AddRamp, AddStairs]);
                menus.items(ui, &[AddRoom, AddOpening]);
                ui.separator();
                menus.items(ui, &[AddRoute, AddNoFly, AddCost, AddGate, AddSeed]);
                menus.items(ui, &[AddSquad, AddPlayer]);
            });
            menus.items(ui, &[Paste, PutCameraHere]);
            if !document.selection().is_empty() {
                ui.separator();
                menus
                    .items(ui, &[Duplicate, MakeRow, MakeRing, Delete, Hide, Lock, FrameSelection]);
                ui.separator();
                menus.items(ui, &[DropToSurface, PushApart, Hollow, MakeOpening, FitVolume]);
            }
        });
        self.menu.is_open = shown.is_some();
    }
}
