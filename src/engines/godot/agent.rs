//! The node that makes its parent fly.

use std::cell::RefCell;
use std::rc::Weak;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use voxwing_runtime::Place;
use voxwing_runtime::crowd::{Crowd, Flier, FlierId, Limits};

use crate::frame::Frame;
use crate::scene::{self, Link, Warnings};
use crate::{engine, resource};

#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum OrderKind {
    #[default]
    Chase,
    GoTo,
    Flee,
    Patrol,
    Follow,
    Wander,
    Formation,
    Hold,
}

/// An agent's place in a volume's crowd.
pub struct Seat {
    pub crowd: Weak<RefCell<Crowd>>,
    pub volume: InstanceId,
    pub id: FlierId,
}

/// Flies its parent through a `VoxwingVolume3D`, clear of walls and of other fliers.
///
/// Add it to any `Node3D`, and choose a `target`: no script is needed. The parent's nose is at -Z.
/// Any property may change in flight. To teleport or push the parent, just move it.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct VoxwingAgent3D {
    /// What it does; see the `ORDER_` constants. A member of a squad keeps the squad's order until
    /// this or its target changes.
    #[export]
    pub order: OrderKind,
    /// Whom it chases, flees or flies beside; where it goes; or the `Path3D`, or parent of markers,
    /// along which it patrols. With no agent or obstacle of its own, a target that is chased counts as
    /// a ball of radius 0.5 m.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node3D>>>,
    /// Where it goes if it has no `target`, in global coordinates.
    #[export]
    pub target_position: Vector3,
    /// How near it chases, how far it flees, or how far it wanders.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 3.0)]
    pub distance: f64,
    /// A route of the level, to patrol or follow if it has no `target`.
    #[export]
    pub route: GString,
    /// Its place in a formation: to the target's right, above it, and behind it.
    #[export]
    #[init(val = Vector3::new(2.0, 0.0, 2.0))]
    pub formation_offset: Vector3,

    /// The kind of flier in the navigation, which gives its radius and limits. Empty for the first.
    #[export_group(name = "Body")]
    #[export]
    #[var(set)]
    pub agent_name: GString,
    /// Whether it sets its parent's position. If not, move the parent by `velocity_computed`; fliers
    /// stay clear of things as far as they obey it.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub move_parent: bool,
    /// Whether it points its parent along its flight, and banks it into turns.
    #[export]
    #[init(val = true)]
    pub rotate_parent: bool,
    /// The volume that it flies in. If empty, the one that it finds itself in.
    #[export]
    #[var(get, set, hint = NODE_TYPE, hint_string = "VoxwingVolume3D")]
    volume: PhantomVar<Option<Gd<Node3D>>>,

    /// Its top speed. At 0, this and each limit below is the one in the navigation.
    #[export_group(name = "Limits")]
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s"))]
    max_speed: f64,
    /// The most by which its velocity changes in a second.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s²"))]
    acceleration: f64,
    /// How fast its nose may swing.
    #[export(range = (0.0, 720.0, 1.0, or_greater, suffix = "°/s"))]
    turn_rate: f64,
    /// The least speed of a craft that cannot hover.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s"))]
    min_speed: f64,
    /// The tightest circle that it can fly.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    turn_radius: f64,
    /// The steepest that it climbs or dives.
    #[export(range = (0.0, 90.0, 1.0, suffix = "°"))]
    max_climb: f64,

    pub target_link: Link,
    pub volume_link: Link,
    /// Dropping this takes it out of the crowd, at the volume's next step.
    pub seat: Option<Seat>,
    warnings: Warnings,
    base: Base<Node>,
}

#[godot_api]
impl VoxwingAgent3D {
    /// Stay within `distance` of `target`, and in sight of it.
    #[constant]
    const ORDER_CHASE: i64 = OrderKind::Chase as i64;
    /// Fly to `target`, or else to `target_position`. Many with one goal gather round it.
    #[constant]
    const ORDER_GO_TO: i64 = OrderKind::GoTo as i64;
    /// Stay beyond `distance` of `target`.
    #[constant]
    const ORDER_FLEE: i64 = OrderKind::Flee as i64;
    /// Fly by the points of `target`, or else of `route`, round and round.
    #[constant]
    const ORDER_PATROL: i64 = OrderKind::Patrol as i64;
    /// The same, once.
    #[constant]
    const ORDER_FOLLOW: i64 = OrderKind::Follow as i64;
    /// Roam within `distance` of `target`, or else of where it began.
    #[constant]
    const ORDER_WANDER: i64 = OrderKind::Wander as i64;
    /// Keep `formation_offset` from `target`.
    #[constant]
    const ORDER_FORMATION: i64 = OrderKind::Formation as i64;
    /// Stay. It still makes way for others.
    #[constant]
    const ORDER_HOLD: i64 = OrderKind::Hold as i64;

    /// It is at its goal, or among those gathered there. A patrol reports each point, and a chase the
    /// first time that it comes within `distance`.
    #[signal]
    fn target_reached();
    /// No path leads to its goal, and it flies as near as it can; or its target has gone.
    #[signal]
    fn target_unreachable();
    /// It has begun to wait: for its turn at a door, for a moving obstacle or for another flier.
    #[signal]
    fn waiting();
    /// Its path was cut or lost, and it has a new one.
    #[signal]
    fn path_changed();
    /// It was in a wall or a shut gate, and has been moved out.
    #[signal]
    fn pushed_out();
    /// A moving obstacle has hit it.
    #[signal]
    fn struck();
    /// At each physics step while `move_parent` is off: the velocity to give the parent.
    #[signal]
    fn velocity_computed(safe_velocity: Vector3);

    /// Sends it to a point in global coordinates, whatever it was doing.
    #[func]
    fn go_to(&mut self, position: Vector3) {
        (self.order, self.target_link, self.target_position) =
            (OrderKind::GoTo, Link(None), position);
    }

    /// Whether a volume has taken it, which happens at the first physics step after it is added.
    #[func]
    fn is_flying(&self) -> bool {
        self.read(|_, _| true)
    }

    /// Whether it has reached the goal of its present order.
    #[func]
    fn is_target_reached(&self) -> bool {
        self.read(|flier, _| flier.has_arrived())
    }

    /// Its velocity in global coordinates.
    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.read(|flier, frame| frame.world_direction(flier.velocity()))
    }

    /// How far it keeps from everything; 0 until it is flying.
    #[func]
    fn get_radius(&self) -> f64 {
        self.read(|flier, _| flier.radius())
    }

    /// The corners that it has yet to pass and then its goal, in global coordinates.
    #[func]
    fn get_current_path(&self) -> PackedVector3Array {
        self.read(|flier, frame| flier.corridor().iter().map(|&it| frame.world(it)).collect())
    }

    /// The `target`, or null once that has been freed.
    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        self.target_link.get()
    }

    /// Sets `target`.
    #[func]
    fn set_target(&mut self, target: Option<Gd<Node3D>>) {
        self.target_link = Link::to(target);
    }

    /// The `volume`, or null once that has been freed.
    #[func]
    fn get_volume(&self) -> Option<Gd<Node3D>> {
        self.volume_link.get()
    }

    /// Sets `volume`. It starts there from rest.
    #[func]
    fn set_volume(&mut self, volume: Option<Gd<Node3D>>) {
        self.volume_link = Link::to(volume);
        self.wait_for_volume();
    }

    /// Sets `agent_name`. It starts again from rest.
    #[func]
    fn set_agent_name(&mut self, name: GString) {
        if std::mem::replace(&mut self.agent_name, name) != self.agent_name {
            self.wait_for_volume();
        }
    }

    /// Sets `move_parent`. It starts again from rest.
    #[func]
    fn set_move_parent(&mut self, moves: bool) {
        if std::mem::replace(&mut self.move_parent, moves) != moves {
            self.wait_for_volume();
        }
    }
}

impl VoxwingAgent3D {
    /// Leaves its crowd, and asks to be taken by one.
    pub fn wait_for_volume(&mut self) {
        self.seat = None;
        self.base_mut().add_to_group(scene::WAITING_AGENTS);
    }

    /// The navigation's limits, with those that it sets itself.
    pub fn limits(&self, mut limits: Limits) -> Limits {
        for (own, limit) in [
            (self.max_speed, &mut limits.speed),
            (self.acceleration, &mut limits.acceleration),
            (self.turn_rate, &mut limits.turn_rate),
            (self.min_speed, &mut limits.min_speed),
            (self.turn_radius, &mut limits.turn_radius),
            (self.max_climb, &mut limits.max_climb),
        ] {
            if own > 0.0 {
                *limit = own;
            }
        }
        limits
    }

    fn read<T: Default>(&self, ask: impl FnOnce(&Flier, Frame) -> T) -> T {
        let answer = self.seat.as_ref().and_then(|seat| {
            let (crowd, volume) = (seat.crowd.upgrade()?, scene::live(Some(seat.volume))?);
            Some(ask(crowd.try_borrow().ok()?.flier(seat.id).ok()?, Frame::of(&volume)))
        });
        answer.unwrap_or_default()
    }

    fn faults(&self) -> Vec<String> {
        let Some(parent) = scene::parent_3d(&self.base()) else {
            return vec!["A VoxwingAgent3D flies its parent. Make it a child of a Node3D.".into()];
        };
        let mut faults = Vec::new();
        if self.move_parent && parent.get("freeze") == false.to_variant() {
            faults.push("Physics moves a RigidBody3D too. Freeze it, or turn off Move Parent and give it the velocity from velocity_computed.".into());
        }
        if self.get_target().is_some_and(|target| target == parent) {
            faults.push("The target is its own parent. Choose another node.".into());
        }
        let navigations = resource::navigations_near(&self.base());
        if navigations.is_empty() && !scene::is_in_level(&self.base()) {
            return faults;
        }
        let has_target = self.get_target().is_some();
        if !has_target
            && matches!(self.order, OrderKind::Chase | OrderKind::Flee | OrderKind::Formation)
        {
            faults.push("This order needs a Target, and it holds still until it has one.".into());
        }
        let place = |(navigation, frame): &(voxwing_runtime::Navigation, Frame)| {
            let agent = resource::agent_index(navigation, &self.agent_name.to_string())?;
            Ok(navigation.locate(agent, frame.local(parent.get_global_position())))
        };
        let places: Vec<Result<Place, String>> = navigations.iter().map(place).collect();
        faults.extend(match places.iter().find(|it| **it != Ok(Place::Outside)) {
            _ if places.is_empty() => Some(scene::NO_VOLUME.into()),
            _ if places.contains(&Ok(Place::Free)) => None,
            None => Some("It starts outside the navigation. Move its parent inside.".into()),
            Some(Err(unknown)) => Some(unknown.clone()),
            Some(Ok(_)) => Some(
                "It starts in or too near a wall, or in a shut zone, and will be moved out.".into(),
            ),
        });
        let routes = Vec::from_iter(navigations.iter().flat_map(|it| resource::route_names(&it.0)));
        let route = self.route.to_string();
        if matches!(self.order, OrderKind::Patrol | OrderKind::Follow)
            && !has_target
            && !routes.contains(&route)
        {
            faults.push(match route.is_empty() {
                true => "This order needs a Route, or a Path3D as its Target.".into(),
                false => engine::no_such("route", &route, &routes),
            });
        }
        faults
    }
}

#[godot_api]
impl INode for VoxwingAgent3D {
    // Notifications rather than `ready` and its kind, which a script on the node would replace.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE | NodeNotification::ENABLED => {
                self.wait_for_volume();
                self.base_mut().set_process_internal(engine::is_editor());
            }
            NodeNotification::EXIT_TREE | NodeNotification::DISABLED => self.seat = None,
            NodeNotification::INTERNAL_PROCESS => {
                let seconds = self.base().get_process_delta_time();
                if self.warnings.pulse.beats(seconds) {
                    let (node, faults) = (self.to_gd().upcast(), self.faults());
                    self.warnings.show(node, faults);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        engine::strings(self.faults())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let names = match property.property_name.to_string().as_str() {
            "agent_name" => resource::agent_names,
            "route" => resource::route_names,
            _ => return,
        };
        if engine::is_editor() {
            let navigations = resource::navigations_near(&self.base());
            engine::suggest(
                property,
                &Vec::from_iter(navigations.iter().flat_map(|it| names(&it.0))),
            );
        }
    }
}
