//! Bakes a Godot scene in place.

use godot::prelude::*;
use voxwing_runtime::geometry::Aabb as Bounds;
use voxwing_runtime::glam::{DAffine3, DQuat, DVec3};
use voxwing_runtime::{
    Agent, BakeError, Baker, Effect, Navigation, Obstacle, Resolution, Volume, Zone,
};

use crate::colliders::{self, Found};
use crate::frame::{Frame, decomposed, point, vector};
use crate::gate::VoxwingGate3D;
use crate::job::Job;
use crate::obstacle::{ObstacleKind, VoxwingObstacle3D};
use crate::{engine, scene};

/// Metres of air above the highest collider, in bounds that are fitted.
const HEADROOM: f64 = 5.0;
/// The side of the ground that is taken from an endless plane with nothing on it, in metres.
const BARE_GROUND: f64 = 50.0;

/// A volume's bake settings.
pub struct Settings {
    pub bounds: Aabb,
    pub voxel_size: f64,
    pub agent_radius: f64,
    pub collision_mask: u32,
    pub takes_meshes: bool,
}

/// All that a bake takes from a scene, in the volume's space.
pub struct Survey {
    pub volume: Volume,
    pub agent: Agent,
    pub gates: Vec<Zone>,
    pub found: Vec<Found>,
    obstacles: Vec<Obstacle>,
    /// The level's movers that the scene shows.
    pub mover_names: Vec<String>,
}

impl Survey {
    /// Of the scene that holds a volume.
    pub fn of(volume: &Gd<Node3D>, settings: &Settings) -> Result<Self, String> {
        let (frame, root) = (Frame::of(volume), scene::root_of(volume.clone().upcast()));
        let (mut found, mut gates, mut mover_names) = (Vec::new(), Vec::new(), Vec::new());
        scene::walk(&root, |node| {
            let children = node.get_children();
            let own_gates = children.iter_shared().filter_map(|child| child.try_cast().ok());
            gates.extend(own_gates.map(|gate| zone_of(&gate, &frame)));
            let mover = scene::mover_name(node).inspect(|name| mover_names.push(name.clone()));
            let is_baked = *node == root || (mover.is_none() && stands_still(node));
            let layers = node.get("collision_layer").try_to::<u32>().unwrap_or_default();
            if is_baked && layers & settings.collision_mask != 0 {
                found.extend(colliders::of_node(node, &frame));
            }
            if is_baked && settings.takes_meshes && node.is_class("MeshInstance3D") {
                found.extend(colliders::of_mesh(node, &frame));
            }
            is_baked
        });
        if found.is_empty() && !settings.bounds.has_volume() {
            return Err("The scene has no static colliders on the layers of Bake > Collision Mask. Add a StaticBody3D, turn on a CSG shape's Use Collision, or turn on Bake > Meshes.".into());
        }
        let is_plane = |it: &mut Found| it.shape.is_class("WorldBoundaryShape3D");
        let planes = Vec::from_iter(found.extract_if(.., is_plane));
        let mut obstacles = colliders::obstacles(&found)?;
        let bounds = match settings.bounds.has_volume() {
            true => Bounds::new(point(settings.bounds.position), point(settings.bounds.end())),
            false => fitted(&obstacles, &planes),
        };
        let slabs = Vec::from_iter(planes.into_iter().map(|plane| slab_under(plane, &bounds)));
        obstacles.extend(colliders::obstacles(&slabs)?);
        found.extend(slabs);
        let volume = Volume {
            name: volume.get_name().to_string(),
            center: bounds.center(),
            size: bounds.size(),
            rotation: DQuat::IDENTITY,
            resolution: Resolution::VoxelSize(settings.voxel_size),
        };
        let agent = Agent { name: "drone".into(), radius: settings.agent_radius };
        Ok(Self { volume, agent, gates, found, obstacles, mover_names })
    }
}

/// False for what physics, an animation or Voxwing moves, and so for all that it carries.
fn stands_still(node: &Gd<Node>) -> bool {
    let is_body = node.is_class("PhysicsBody3D") || node.is_class("CSGShape3D");
    let is_static = node.is_class("StaticBody3D") && !node.is_class("AnimatableBody3D");
    let takes_it = |child: Gd<Node>| match child.try_cast::<VoxwingObstacle3D>() {
        // A ball or a gate may also stand loose among the level's walls.
        Ok(obstacle) => is_body || obstacle.bind().kind != ObstacleKind::Ball,
        Err(other) => {
            other.is_class("VoxwingAgent3D") || (is_body && other.is_class("VoxwingGate3D"))
        }
    };
    (is_static || !node.is_class("PhysicsBody3D"))
        && !node.get_children().iter_shared().any(takes_it)
}

fn zone_of(gate: &Gd<VoxwingGate3D>, frame: &Frame) -> Zone {
    let (place, gate) = (decomposed(frame.place_of(gate.upcast_ref())), gate.bind());
    Zone {
        name: gate.name(),
        center: place.position,
        size: (point(gate.size) * place.scale).abs(),
        rotation: place.rotation,
        effect: Effect::Gate { open: gate.open },
    }
}

fn fitted(obstacles: &[Obstacle], planes: &[Found]) -> Bounds {
    let ground = planes.iter().map(|plane| {
        Bounds::from_center_size(plane.place.translation, DVec3::new(BARE_GROUND, 0.0, BARE_GROUND))
    });
    let all = obstacles.iter().map(|it| it.collider.bounds()).chain(ground);
    let Bounds { min, max } = all.fold(Bounds::EMPTY, |all, one| all.union(&one));
    Bounds::new(min, max + DVec3::Y * HEADROOM)
}

/// A box that fills as much of the bounds as an endless plane does.
fn slab_under(Found { name, shape, place }: Found, bounds: &Bounds) -> Found {
    let plane = shape.get("plane").to::<Plane>();
    let normal = (place.matrix3.inverse().transpose() * point(plane.normal)).normalize_or(DVec3::Y);
    let height = (bounds.center() - place.transform_point3(point(plane.center()))).dot(normal);
    let reach = bounds.size().abs().dot(normal.abs()) / 2.0;
    let (side, depth) = (bounds.size().length(), (reach - height).max(0.0) + 1.0);
    let mut shape = engine::create::<Resource>("BoxShape3D");
    shape.set("size", &vector(DVec3::new(side, depth, side)).to_variant());
    let center = bounds.center() - normal * (height + depth / 2.0);
    let place =
        DAffine3::from_rotation_translation(DQuat::from_rotation_arc(DVec3::Y, normal), center);
    Found { name, shape, place }
}

pub struct Bake(Job<Result<Navigation, BakeError>>);

impl Bake {
    /// The movers of an `earlier` bake are kept, if the scene still shows them.
    pub fn start(survey: Survey, earlier: Option<&Navigation>) -> Self {
        let mut baker = Baker::default();
        baker.set_volumes(vec![survey.volume]);
        baker.set_agents(vec![survey.agent]);
        baker.set_zones(survey.gates);
        let mut movers = earlier.map(|it| it.manifest().movers.clone()).unwrap_or_default();
        movers.retain(|mover| survey.mover_names.iter().any(|name| name == mover.name()));
        let obstacles = survey.obstacles;
        Self(Job::start(move |progress| {
            (0..).zip(obstacles).for_each(|(id, obstacle)| baker.set_obstacle(id, obstacle));
            let mut navigation = baker.bake(progress)?;
            let mut manifest = navigation.manifest().clone();
            manifest.movers = movers;
            navigation.set_manifest(manifest);
            Ok(navigation)
        }))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// Waits for it.
    pub fn finish(self) -> Result<Navigation, String> {
        self.0.finish().map_err(|error| match error {
            BakeError::TooManyNodes { .. } | BakeError::TooSlow { .. } => {
                "The scene is too large for its voxels. Raise Bake > Voxel Size, or set smaller Bounds.".into()
            }
            _ => format!("The bake failed: {error}."),
        })
    }
}
