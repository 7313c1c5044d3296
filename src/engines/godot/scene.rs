//! Finding nodes in the scene tree.

use godot::classes::Viewport;
use godot::prelude::*;

/// Groups that the nodes join as they enter the tree. None is saved with a scene.
pub const VOLUMES: &str = "_voxwing_volumes";
pub const OBSTACLES: &str = "_voxwing_obstacles";
pub const GATES: &str = "_voxwing_gates";
/// Agents that no volume has taken.
pub const WAITING_AGENTS: &str = "_voxwing_waiting_agents";

pub const NO_VOLUME: &str = "The scene has no VoxwingVolume3D with navigation. \
    Add one, or instance this scene in one that has.";

/// A node that may have been freed since, or may have left the tree.
pub fn live(id: Option<InstanceId>) -> Option<Gd<Node3D>> {
    Gd::<Node3D>::try_from_instance_id(id?).ok().filter(|node| node.is_inside_tree())
}

/// A node property that reads as null once its node is freed.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Link(pub Option<InstanceId>);

impl Link {
    pub fn to(node: Option<Gd<Node3D>>) -> Self {
        Self(node.map(|node| node.instance_id()))
    }

    pub fn get(self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.0?).ok()
    }
}

/// A group's nodes in the same 3D world as `node`, in the tree's order.
pub fn group<T: Inherits<Node>>(node: &Node, name: &str) -> Vec<Gd<T>> {
    let Some(viewport) = node.get_viewport() else { return Vec::new() };
    let world = |viewport: &Gd<Viewport>| crate::engine::call(viewport, "find_world_3d", &[]);
    let is_near = |other: &Gd<Node>| {
        other.get_viewport().is_some_and(|it| it == viewport || world(&it) == world(&viewport))
    };
    let nodes = node.get_tree().get_nodes_in_group(name);
    nodes.iter_shared().filter(is_near).filter_map(|node| node.try_cast().ok()).collect()
}

pub fn parent_3d(node: &Node) -> Option<Gd<Node3D>> {
    node.get_parent()?.try_cast().ok()
}

/// The root of the scene that a node belongs to.
pub fn root_of(node: Gd<Node>) -> Gd<Node> {
    let parent = || node.get_parent().filter(|parent| !parent.is_class("Viewport"));
    node.get_owner().or_else(parent).unwrap_or(node)
}

/// Whether a scene is a level, rather than a part to be instanced in one, as far as can be told.
pub fn is_in_level(node: &Node) -> bool {
    node.get_owner().is_none_or(|root| Some(root) != node.get_parent())
}

/// Visits a node and all below it, but for the children of those for which `visit` gives false.
pub fn walk(root: &Gd<Node>, mut visit: impl FnMut(&Gd<Node>) -> bool) {
    let mut stack = vec![root.clone()];
    while let Some(node) = stack.pop() {
        if visit(&node) {
            stack.extend(Vec::from_iter(node.get_children().iter_shared()).into_iter().rev());
        }
    }
}

/// The name of the level's mover that a node shows, as `voxwing export-gltf` wrote it.
pub fn mover_name(node: &Node) -> Option<String> {
    let extras = node.has_meta("extras").then(|| node.get_meta("extras"))?;
    Some(extras.try_to::<VarDictionary>().ok()?.get("voxwing_mover")?.to_string())
}

/// The points of a `Path3D`, or else the places of a node's children, in the world.
pub fn waypoints(node: &Gd<Node3D>) -> Vec<Vector3> {
    let Ok(curve) = node.get("curve").try_to::<Gd<Object>>() else {
        let children = node.get_children();
        let markers = children.iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok());
        return markers.map(|marker| marker.get_global_position()).collect();
    };
    let points = crate::engine::call(&curve, "tessellate", vslice![3, 15.0]);
    let points = points.try_to::<PackedVector3Array>().unwrap_or_default();
    points.as_slice().iter().map(|&point| node.get_global_transform() * point).collect()
}

/// Does something twice a second.
#[derive(Default)]
pub struct Pulse(f64);

impl Pulse {
    pub fn beats(&mut self, seconds: f64) -> bool {
        self.0 -= seconds;
        let is_due = self.0 <= 0.0;
        if is_due {
            self.0 = 0.5;
        }
        is_due
    }
}

/// Keeps a node's configuration warnings up to date, since they depend on other nodes and on files.
#[derive(Default)]
pub struct Warnings {
    pub pulse: Pulse,
    shown: Vec<String>,
}

impl Warnings {
    pub fn show(&mut self, mut node: Gd<Node>, warnings: Vec<String>) {
        if warnings != self.shown {
            self.shown = warnings;
            node.call_deferred("update_configuration_warnings", &[]);
        }
    }
}
