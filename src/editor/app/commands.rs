//! What each [`Action`] does, and when it can be done.

use std::path::Path;

use eframe::egui::ViewportCommand;
use glam::DVec3;
use voxwing_authoring::analysis::traffic::Measure;
use voxwing_authoring::document::editing::{self, Pattern, Primitive, Snap};
use voxwing_authoring::document::{ItemId, ObjectId};
use voxwing_authoring::level::{Bookmark, Zone};
use voxwing_runtime::geometry::Aabb;

use super::App;
use super::files::Purpose;
use crate::editor::actions::{Action, Category};
use crate::editor::dialogs::CommandPalette;
use crate::editor::menus::ActionState;
use crate::editor::tabs::{Page, Tab};
use crate::editor::tools::Tool;
use crate::editor::viewport::{Pose, Side};
use crate::editor::widgets::{counted, short_number};

/// What is framed in a level with nothing in it.
const EMPTY_STAGE: Aabb = Aabb::new(DVec3::new(-9.0, 0.0, -9.0), DVec3::new(9.0, 4.0, 9.0));

impl App {
    /// The flag that `action` flips, if that is all that it does.
    fn switch(&mut self, action: Action) -> Option<&mut bool> {
        use Action::*;
        Some(match action {
            ToggleLocal => &mut self.settings.local_axes,
            ToggleSnap => &mut self.settings.snap,
            ToggleOutliner => &mut self.settings.show_outliner,
            ToggleInspector => &mut self.settings.show_inspector,
            ToggleDock => &mut self.settings.show_dock,
            ToggleTheme => &mut self.settings.light_theme,
            ToggleBackFaces => &mut self.viewport.options.back_faces,
            ToggleGrid => &mut self.viewport.options.grid,
            ToggleXRay => &mut self.viewport.options.x_ray,
            ToggleLegend => &mut self.viewport.options.legend,
            ToggleEdges => &mut self.viewport.options.edges,
            ToggleShadows => &mut self.viewport.options.shadows,
            ToggleTraps => &mut self.explain.traps.is_on,
            _ => {
                let of_the_bake = self.navigation.switch(action);
                return of_the_bake
                    .or(self.collision.switch(action))
                    .or(self.flight.switch(action));
            }
        })
    }

    pub fn state_of(&mut self, action: Action) -> ActionState {
        use Action::*;
        let is_switched_on = self.switch(action).is_some_and(|on| *on);
        let document = &self.document;
        let selection = document.selection();
        let is_gate = |zone: &Zone| zone.gate().is_some();
        let enabled = match action {
            Undo => document.undo_label().is_some(),
            Redo => document.redo_label().is_some(),
            Relink => self.selected_mesh_file().is_some(),
            Reload => document.path().is_some(),
            Cut | Copy | Duplicate | Delete | Rename | SelectNone | SnapToGrid => {
                !selection.is_empty()
            }
            NudgeLeft | NudgeRight | NudgeAway | NudgeNearer | NudgeUp | NudgeDown => {
                !selection.is_empty()
            }
            Group | Ungroup | Hide | Isolate | Lock | DropToSurface | PushApart | Hollow
            | MakeOpening => selection.objects().next().is_some(),
            MakeRow | MakeRing => selection.iter().any(|id| document.bounds_of(id).is_some()),
            _ if action.arrangement().is_some() => !selection.is_empty(),
            SelectAll | ShowAll | UnlockAll | FitVolume => !document.objects().is_empty(),
            CancelGenerate => self.navigation.is_baking(),
            ToggleGate => selection.zones().any(|id| document.get(id).is_some_and(is_gate)),
            OpenGates | ShutGates => document.zones().iter().any(|(_, zone)| is_gate(zone)),
            PlayRoute | ExplainRoute => !document.routes().is_empty(),
            StopPlay => self.flight.is_running(),
            FlyPlayer => {
                !document.players().is_empty()
                    || self.flight.moment().is_some_and(|moment| moment.player().is_some())
            }
            _ => true,
        };
        let on = match action {
            ToggleSection => self.viewport.section.enabled,
            ToggleFloorPlan => self.viewport.is_floor_plan(),
            ToggleLive => self.navigation.is_live(),
            ToggleInsideOnly => document.inside_only(),
            Play => self.flight.is_playing(),
            ToggleTraffic => self.flight.shows_heat_map(Measure::Traffic),
            ToggleWaiting => self.flight.shows_heat_map(Measure::Waiting),
            _ if let Some(page) = Page::shown_by(action) => self.is_in_front(page),
            _ => is_switched_on || self.tools.tool().action() == action,
        };
        ActionState { enabled: enabled && !self.needs_the_level(action), on }
    }

    /// Whether a `.svo` file is open, and the action would change what it was baked from.
    fn needs_the_level(&self, action: Action) -> bool {
        use Action::*;
        self.document.is_stand_in()
            && match (action, action.category()) {
                (AddRoute, _) => false,
                (Import | ToolDraw | ToolDoor | ToggleInsideOnly, _) | (_, Category::Add) => true,
                (Cut | Duplicate | Delete | Rename, _) | (_, Category::Arrange) => {
                    self.document.selection().routes().next().is_none()
                }
                _ => false,
            }
    }

    /// Does `action`, if it can be done just now.
    pub fn perform(&mut self, action: Action) {
        use Action::*;
        if !self.state_of(action).enabled {
            return;
        }
        if let Some(on) = self.switch(action) {
            *on ^= true;
            if self.navigation.switch(action).is_some() {
                self.navigation.generate_for_overlays(&self.document);
            } else if self.flight.switch(action).is_some() {
                self.show_page(Page::Flight);
            }
            return;
        }
        if action.category() != Category::View {
            self.tools.give_up_edit(&mut self.document);
        }
        let (document, settings, viewport) =
            (&mut self.document, &mut self.settings, &mut self.viewport);
        match action {
            New => self.open_empty(),
            Open => self.pick_file(Purpose::Open),
            Save => self.save(),
            SaveAs => self.pick_file(Purpose::SaveAs),
            Reload => self.reload(),
            Import => self.pick_file(Purpose::Import),
            Relink => {
                if let Some(old) = self.selected_mesh_file() {
                    self.pick_file(Purpose::Relink(old.to_owned()));
                }
            }
            Export => self.ask_to_export(Purpose::Export),
            CompareWith => self.pick_file(Purpose::Compare),
            ExplainRoute => {
                self.explain.no_path.open();
                self.show_page(Page::Routes);
            }
            ExportLevel => self.pick_file(Purpose::ExportLevel),
            ExportGltf => self.ask_to_export(Purpose::ExportGltf),
            ExportAgain => self.export_again(),
            Quit => self.quit(),

            Undo => drop(document.undo()),
            Redo => drop(document.redo()),
            Cut => {
                self.copy();
                editing::delete(&mut self.document);
            }
            Copy => self.copy(),
            Paste | PasteInPlace => {
                self.tools.aim_paste(action == Paste);
                self.context.send_viewport_cmd(ViewportCommand::RequestPaste);
            }
            Duplicate => editing::duplicate(document),
            Delete if self.navigation.delete_waypoint(document) => {}
            Delete => editing::delete(document),
            Rename => {
                settings.show_outliner = true;
                self.outliner.start_renaming(document);
            }
            SelectAll => {
                let ids = document.objects().ids().filter(|&id| document.is_pickable(id));
                document.select_many(ids.collect::<Vec<_>>());
            }
            SelectNone => document.clear_selection(),
            Search => {
                settings.show_outliner = true;
                self.outliner.start_searching();
            }
            Group => editing::group(document),
            Ungroup => editing::ungroup(document),
            Hide => self.set_flag(editing::set_hidden, Some(true), true),
            Isolate => self.set_flag(editing::set_hidden, Some(false), true),
            ShowAll => self.set_flag(editing::set_hidden, None, false),
            Lock => self.set_flag(editing::set_locked, Some(true), true),
            UnlockAll => self.set_flag(editing::set_locked, None, false),

            AddBox => self.tools.add(Primitive::Box, document, settings),
            AddSphere => self.tools.add(Primitive::Sphere, document, settings),
            AddCapsule => self.tools.add(Primitive::Capsule, document, settings),
            AddRamp => self.tools.add(Primitive::Ramp, document, settings),
            AddCylinder => self.tools.add(Primitive::Cylinder, document, settings),
            AddStairs => self.tools.add(Primitive::Stairs, document, settings),
            AddOpening => self.tools.add(Primitive::Opening, document, settings),
            AddRoom => self.tools.add(Primitive::Room, document, settings),
            AddVolume => drop(editing::add_volume(document)),
            AddRoute => {
                self.tools.cancel();
                self.show_page(Page::Routes);
                self.navigation.start_route();
            }
            AddAgent => editing::add_agent(document),
            AddNoFly => self.tools.add(Primitive::NoFly, document, settings),
            AddCost => self.tools.add(Primitive::Cost, document, settings),
            AddGate => self.tools.add(Primitive::Gate, document, settings),
            AddSeed => self.tools.add(Primitive::Seed, document, settings),
            AddSquad => self.tools.add(Primitive::Squad, document, settings),
            AddPlayer => self.tools.add(Primitive::Player, document, settings),

            DropToSurface => self.tools.chores.drop_to_surface(document),
            PushApart => self.collision.push_apart(document, None),
            SnapToGrid => editing::snap_to_grid(document, &Snap::grid(settings.grid_metres, 1.0)),
            Hollow => self.hollow(),
            MakeOpening if editing::toggle_openings(document) > 0 => {}
            MakeOpening => self.notices.info("Only a box can be an opening"),
            MakeRow => self.tools.start_array(Pattern::Row, document),
            MakeRing => self.tools.start_array(Pattern::Ring, document),
            AlignLowX | AlignMiddleX | AlignHighX | DistributeX | MirrorX | AlignLowY
            | AlignMiddleY | AlignHighY | DistributeY | MirrorY | AlignLowZ | AlignMiddleZ
            | AlignHighZ | DistributeZ | MirrorZ => {
                if let Some((arrangement, axis)) = action.arrangement() {
                    editing::arrange(document, arrangement, axis);
                }
            }
            FitVolume => self.fit_volume(),
            NudgeLeft => self.nudge(DVec3::NEG_X),
            NudgeRight => self.nudge(DVec3::X),
            NudgeAway => self.nudge(DVec3::NEG_Z),
            NudgeNearer => self.nudge(DVec3::Z),
            NudgeUp => self.nudge(DVec3::Y),
            NudgeDown => self.nudge(DVec3::NEG_Y),

            ToolMove => self.tools.set_tool(Tool::Move),
            ToolRotate => self.tools.set_tool(Tool::Rotate),
            ToolScale => self.tools.set_tool(Tool::Scale),
            ToolResize => self.tools.set_tool(Tool::Resize),
            ToolDraw => self.tools.set_tool(Tool::Draw),
            ToolDoor => self.tools.set_tool(Tool::Door),
            ToolRuler => self.tools.set_tool(Tool::Ruler),
            GridFiner | GridCoarser => settings.step_grid(action == GridCoarser),

            FrameSelection => self.frame(self.navigation.selection_bounds(&self.document)),
            FrameAll => self.frame(None),
            ViewPerspective => viewport.set_pose(Pose { orthographic: false, ..viewport.pose() }),
            ViewTop => viewport.look_from(Side::Top),
            ViewFront => viewport.look_from(Side::Front),
            ViewSide => viewport.look_from(Side::Right),
            GoToBookmark1 | GoToBookmark2 | GoToBookmark3 | GoToBookmark4 => {
                self.go_to_bookmark(action as usize - GoToBookmark1 as usize);
            }
            SetBookmark1 | SetBookmark2 | SetBookmark3 | SetBookmark4 => {
                self.set_bookmark(action as usize - SetBookmark1 as usize);
            }
            ToggleSection => viewport.toggle_section(document),
            ToggleFloorPlan => viewport.toggle_floor_plan(document),
            PutCameraHere => viewport.put_camera_here(document),

            Generate => self.navigation.generate(document),
            CancelGenerate => self.navigation.cancel(),
            ToggleLive => self.navigation.toggle_live(),
            ToggleGate => {
                let zones: Vec<_> = document.selection().zones().collect();
                editing::toggle_gates(document, &zones);
            }
            OpenGates | ShutGates => editing::set_all_gates(document, action == OpenGates),
            ToggleInsideOnly => document.set_inside_only(!document.inside_only()),
            TraceLeaks => {
                self.navigation.trace_leaks(document, None);
                self.show_page(Page::Problems);
            }
            Play | PlayRoute | FlyPlayer => {
                let navigation = &mut self.navigation;
                match action {
                    Play => self.flight.toggle_play(document, navigation),
                    PlayRoute => self.flight.play_routes(document, navigation),
                    _ => self.flight.fly_player(document, navigation, viewport),
                }
                // The collision views are there to be watched while things move.
                let is_watched = settings.page.tab() == Tab::Collision;
                if self.flight.is_playing() && settings.show_dock && !is_watched {
                    self.show_page(Page::Flight);
                }
            }
            ToggleTraffic => self.flight.toggle_heat_map(Measure::Traffic),
            ToggleWaiting => self.flight.toggle_heat_map(Measure::Waiting),
            StepPlay => self.flight.step(document, &mut self.navigation),
            StopPlay => self.flight.stop(&mut self.navigation),

            Palette => self.palette = Some(CommandPalette::default()),
            Shortcuts => self.shows_shortcuts = true,

            _ if let Some(page) = Page::shown_by(action) => self.show_page(page),
            _ => debug_assert!(false, "{action:?} needs a line here or in `switch`"),
        }
    }

    fn selected_mesh_file(&self) -> Option<&Path> {
        let ItemId::Object(id) = self.document.selection().primary()? else { return None };
        self.document.get(id)?.shape.path()
    }

    /// Frames `bounds`, or else the whole level.
    pub(super) fn frame(&mut self, bounds: Option<Aabb>) {
        let document = &self.document;
        // A ground plane may stretch far beyond the volumes, which hold what matters.
        let whole = || {
            let volumes = document.bounds_of_all(document.volumes().ids());
            volumes.or_else(|| document.bounds_of_all(document.objects().ids()))
        };
        self.viewport.frame(&bounds.or_else(whole).unwrap_or(EMPTY_STAGE));
    }

    fn copy(&mut self) {
        self.context.copy_text(editing::copy(&self.document).to_text(Path::new("")));
        self.notices.info(format!("Copied {}", counted(self.document.selection().len(), "item")));
    }

    /// Hides or locks the objects that are selected, or are not, or (`None`) all of them.
    fn set_flag(
        &mut self,
        set: fn(&mut voxwing_authoring::document::Document, &[ObjectId], bool),
        selected: Option<bool>,
        value: bool,
    ) {
        let selection = self.document.selection();
        let wanted = |&id: &ObjectId| selected.is_none_or(|it| it == selection.contains(id));
        let ids: Vec<_> = self.document.objects().ids().filter(wanted).collect();
        set(&mut self.document, &ids, value);
        if selected == Some(true) {
            self.document.clear_selection();
        }
    }

    /// Moves the selection a grid step along the world axis nearest to a direction of the camera:
    /// X is right and Z is toward the viewer, along the ground.
    fn nudge(&mut self, direction: DVec3) {
        let camera = self.viewport.camera();
        let right = editing::nearest_axis(camera.rotation() * DVec3::X);
        let from_the_side = camera.side().is_some_and(|side| side.normal().y == 0.0);
        let nearer = if from_the_side { DVec3::NEG_Y } else { right.cross(DVec3::Y) };
        let axis = right * direction.x + DVec3::Y * direction.y + nearer * direction.z;
        editing::nudge(&mut self.document, axis * self.settings.grid_metres);
    }

    fn hollow(&mut self) {
        let wall = self.settings.wall_metres;
        if editing::hollow(&mut self.document, wall) == 0 {
            let least = short_number(2.0 * wall, 3);
            self.notices
                .info(format!("To make a room, select a box larger than {least} m each way"));
        }
    }

    fn fit_volume(&mut self) {
        if let Some(name) =
            editing::fit_volume(&mut self.document).and_then(|id| self.document.name_of(id))
        {
            self.notices.info(format!("Fitted \"{name}\""));
        }
    }

    /// The bookmark of this number, or else the one in that place, if it has a word for a name.
    fn bookmark(&self, index: usize) -> Option<&Bookmark> {
        let bookmarks = self.document.bookmarks();
        let numbered = bookmarks.iter().find(|it| it.name == (index + 1).to_string());
        numbered.or(bookmarks.get(index).filter(|it| it.name.parse::<usize>().is_err()))
    }

    fn go_to_bookmark(&mut self, index: usize) {
        match self.bookmark(index) {
            Some(bookmark) => self.viewport.set_pose(Pose::looking(bookmark.eye, bookmark.target)),
            None => {
                let keys =
                    Action::ALL[Action::SetBookmark1 as usize + index].shortcut_text(&self.context);
                self.notices.info(format!("There is no bookmark {}. {keys} sets it", index + 1));
            }
        }
    }

    fn set_bookmark(&mut self, index: usize) {
        let name = self.bookmark(index).map_or((index + 1).to_string(), |old| old.name.clone());
        let (camera, millimetres) = (self.viewport.camera(), Snap::free(0.001));
        let [eye, target] = [camera.eye(), camera.pivot()].map(|point| millimetres.point(point));
        self.document.set_bookmark(Bookmark::new(name, eye, target));
        self.notices.info(format!("Press {} to come back here", index + 1));
    }
}
