//! The node that holds the navigation, and flies the agents in it.

use std::process::Child;
use std::time::{Duration, Instant};

use godot::classes::PackedScene;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use voxwing_runtime::{Place, Searcher};

use crate::airspace::Airspace;
use crate::baking::Bake;
use crate::flight::Flight;
use crate::resource::VoxwingNavigation;
use crate::scene::{self, Link, Pulse, Warnings};
use crate::{engine, sending};

mod debug;
mod editing;
mod queries;
mod stepping;

#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum DebugDraw {
    #[default]
    Auto,
    Always,
    Never,
}

/// The air that `VoxwingAgent3D` nodes fly in. It moves them all at each physics step.
///
/// Give it a `.svo` file from Voxwing, and put it where that level's origin is; or press Bake Colliders.
/// It may be moved and turned, but not scaled. Its methods take and give global coordinates, and an
/// `agent` is one of `VoxwingNavigation.get_agent_names`, or empty for the first.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct VoxwingVolume3D {
    /// Where fliers may go. It can be replaced in flight.
    #[export]
    navigation: Option<Gd<VoxwingNavigation>>,
    /// Calls `bake`, and stores the result beside the scene.
    #[export_tool_button(fn = Self::press_bake, name = "Bake Colliders", icon = "Bake")]
    bake_button: PhantomVar<Callable>,
    /// Calls `send_to_voxwing`, and opens the level there.
    #[export_tool_button(fn = Self::press_send, name = "Send to Voxwing", icon = "ExternalLink")]
    send_button: PhantomVar<Callable>,
    /// Whether it reads its `.svo` again when that changes, in the editor and in a game run from it.
    #[export]
    #[init(val = true)]
    hot_reload: bool,
    /// The most steps of search in one physics step. Fliers that are not served wait, or keep their paths.
    #[export(range = (256.0, 65536.0, 256.0, or_greater))]
    #[init(val = 2048)]
    search_budget: u32,

    /// What the level's squads look like: a scene for each of its agents in order, of which the last
    /// stands for the rest. With none, no squad is spawned.
    #[export_group(name = "Squads")]
    #[export]
    squad_scenes: Array<Option<Gd<PackedScene>>>,
    /// Whom the squads chase and wait for.
    #[export]
    #[var(get, set)]
    player: PhantomVar<Option<Gd<Node3D>>>,

    /// How far fliers keep from colliders.
    #[export_group(name = "Bake", prefix = "bake_")]
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    bake_agent_radius: f64,
    /// A gap is sure to be flown if it is wider than the agent by three of these.
    #[export(range = (0.02, 4.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.25)]
    bake_voxel_size: f64,
    /// The box to bake, in this node's space. If empty, all the colliders and 5 m above them.
    #[export]
    bake_bounds: Aabb,
    /// The physics layers whose static colliders are baked.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    bake_collision_mask: u32,
    /// Whether each `MeshInstance3D` that stands still is baked too.
    #[export]
    bake_meshes: bool,

    /// When it draws the free space, zones, obstacles and paths. Auto is in the editor, and in a game
    /// run with Debug > Visible Navigation.
    #[export_group(name = "Debug", prefix = "debug_")]
    #[export]
    debug_draw: DebugDraw,
    /// Where the free space is cut to be drawn, from the floor at 0 to the top at 1.
    #[export(range = (0.0, 1.0, 0.005))]
    #[init(val = 0.25)]
    debug_slice_height: f64,

    player_link: Link,
    airspace: Airspace,
    flight: Option<Flight>,
    searcher: Searcher,
    step_time: Duration,
    bake: Option<Bake>,
    voxwing: Option<Child>,
    view: Option<debug::View>,
    reloads: Pulse,
    warnings: Warnings,
    base: Base<Node3D>,
}

#[godot_api]
impl VoxwingVolume3D {
    /// It has new navigation: another resource, a file that was reloaded, or an obstacle that was carved.
    #[signal]
    fn navigation_changed();
    /// A bake has ended. If it failed, an error says why.
    #[signal]
    fn bake_finished(succeeded: bool);
    /// A member of a squad has been added as its child. That has a `VoxwingAgent3D`.
    #[signal]
    fn squad_member_spawned(squad: GString, member: Gd<Node3D>);
    /// A squad has taken its order.
    #[signal]
    fn squad_started(squad: GString);

    /// The corners of a short way between two points, or none if there is no way. An end that is too
    /// near a wall is moved clear of it.
    #[func]
    fn find_path(
        &mut self,
        from: Vector3,
        to: Vector3,
        #[opt(default = "")] agent: GString,
    ) -> PackedVector3Array {
        self.path(from, to, &agent).unwrap_or_default()
    }

    /// Whether there is a path between two free points. Nothing is searched.
    #[func]
    fn is_reachable(
        &mut self,
        from: Vector3,
        to: Vector3,
        #[opt(default = "")] agent: GString,
    ) -> bool {
        self.ask(&agent, |it, agent, frame| {
            Some(it.is_reachable(agent, frame.local(from), frame.local(to)))
        })
        .unwrap_or(false)
    }

    /// Whether an agent can be at a point.
    #[func]
    fn is_free(&mut self, point: Vector3, #[opt(default = "")] agent: GString) -> bool {
        self.ask(&agent, |it, agent, frame| Some(it.locate(agent, frame.local(point))))
            == Some(Place::Free)
    }

    /// The nearest point at which an agent can be, or the point itself if there is none.
    #[func]
    fn get_closest_point(
        &mut self,
        point: Vector3,
        #[opt(default = "")] agent: GString,
    ) -> Vector3 {
        self.ask(&agent, |it, agent, frame| {
            Some(frame.world(it.nearest_free(agent, frame.local(point), f64::INFINITY)?))
        })
        .unwrap_or(point)
    }

    /// A random point that can be reached from a free one, or else that one itself. It follows `seed`.
    #[func]
    fn get_random_point(&mut self, from: Vector3, #[opt(default = "")] agent: GString) -> Vector3 {
        let seed = godot::global::randi() as u64;
        self.ask(&agent, |it, agent, frame| {
            Some(frame.world(it.random_reachable(agent, frame.local(from), seed)?))
        })
        .unwrap_or(from)
    }

    /// How far an agent gets if it flies straight at `to`: that point itself, if nothing is in the way.
    #[func]
    fn raycast(
        &mut self,
        from: Vector3,
        to: Vector3,
        #[opt(default = "")] agent: GString,
    ) -> Vector3 {
        self.ask(&agent, |it, agent, frame| {
            Some(
                it.raycast(agent, frame.local(from), frame.local(to))
                    .map_or(to, |hit| frame.world(hit)),
            )
        })
        .unwrap_or(from)
    }

    /// Whether no wall or shut gate stands between two points. Walls count as up to two voxels thicker.
    #[func]
    fn is_in_sight(&mut self, from: Vector3, to: Vector3) -> bool {
        self.ask(&GString::new(), |it, _, frame| {
            Some(it.first_wall(frame.local(from), frame.local(to)).is_none())
        })
        .unwrap_or(false)
    }

    /// Opens or shuts a gate that has no `VoxwingGate3D`.
    #[func]
    fn set_gate_open(&mut self, gate: String, open: bool) {
        self.refresh();
        self.set_gate(&gate, open);
    }

    /// Starts a squad now, whatever it was waiting for.
    #[func]
    fn start_squad(&mut self, squad: String) {
        if self.flight.as_mut().is_none_or(|flight| flight.start_squad(&squad).is_err()) {
            let remedy = "Squads spawn at the first physics step, if Squad Scenes is not empty.";
            engine::error(&self.base(), format_args!("There is no squad \"{squad}\". {remedy}"));
        }
    }

    /// Makes `navigation` from the static colliders of the scene that holds this node: bodies, CSG shapes
    /// and grid maps. It ends with `bake_finished`.
    #[func]
    fn bake(&mut self, #[opt(default = true)] on_thread: bool) {
        self.start_bake();
        if !on_thread {
            self.finish_bake();
        }
    }

    /// Whether a bake is under way.
    #[func]
    fn is_baking(&self) -> bool {
        self.bake.is_some()
    }

    /// Writes the colliders that `bake` would take into a folder `voxwing` beside the scene, and the first
    /// time a Voxwing level round them. Returns that level's path, or nothing after an error.
    #[func]
    fn send_to_voxwing(&mut self) -> GString {
        let level = self.survey().and_then(|survey| sending::send(&survey, &self.node()));
        level.inspect_err(|error| engine::error(&self.base(), error)).unwrap_or_default()
    }

    /// The microseconds that its last step took, with the reading and moving of nodes.
    #[func]
    fn get_step_usec(&self) -> f64 {
        self.step_time.as_secs_f64() * 1e6
    }

    /// The part of `get_step_usec` that went to planning and steering.
    #[func]
    fn get_crowd_usec(&self) -> f64 {
        self.flight.as_ref().map_or(0.0, |flight| flight.crowd_time.as_secs_f64() * 1e6)
    }

    /// The `player`, or null once that has been freed.
    #[func]
    fn get_player(&self) -> Option<Gd<Node3D>> {
        self.player_link.get()
    }

    /// Sets `player`.
    #[func]
    fn set_player(&mut self, player: Option<Gd<Node3D>>) {
        self.player_link = Link::to(player);
    }
}

impl VoxwingVolume3D {
    fn node(&self) -> Gd<Node3D> {
        self.to_gd().upcast()
    }
}

#[godot_api]
impl INode3D for VoxwingVolume3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.base_mut().add_to_group(scene::VOLUMES);
                self.base_mut().set_process_internal(true);
                self.base_mut().set_physics_process_internal(!engine::is_editor());
                if engine::is_editor() {
                    sending::program();
                }
            }
            Node3DNotification::READY if !engine::is_editor() => self.warn_if_scaled(),
            Node3DNotification::EXIT_TREE => self.end_flight(),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => {
                let (start, seconds) =
                    (Instant::now(), self.base().get_physics_process_delta_time());
                self.step(seconds);
                self.step_time = start.elapsed();
            }
            Node3DNotification::INTERNAL_PROCESS => {
                let seconds = self.base().get_process_delta_time();
                if self.bake.as_ref().is_some_and(Bake::is_finished) {
                    self.finish_bake();
                }
                if self.reloads.beats(seconds) && self.hot_reload {
                    self.navigation.iter_mut().for_each(|it| it.bind_mut().follow_file());
                }
                if engine::is_editor() && self.warnings.pulse.beats(seconds) {
                    let (node, faults) = (self.to_gd().upcast(), self.faults());
                    self.warnings.show(node, faults);
                }
                self.draw();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        engine::strings(self.faults())
    }
}
