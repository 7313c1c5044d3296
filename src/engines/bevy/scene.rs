//! The components that say where there is room to fly, and a copy of them that a worker can bake.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use voxwing_runtime::geometry::{Collider, Compound, Instance, Shape, TriangleMesh};
use voxwing_runtime::glam::{DAffine3, DVec3};
use voxwing_runtime::{self as runtime, Agent, Effect, Manifest, Navigation, Resolution, geometry};

use crate::asset::Svo;
use crate::convert::{to_runtime, transform_to_runtime};
use crate::error::{Errors, report};

/// Puts a baked file into the [`Airspace`](crate::Airspace), where it was baked. Regions that touch
/// are joined. Despawn one to unload it.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component)]
pub struct Region(pub Handle<Svo>);

/// A box that is baked in the game, from the [`Obstacle`]s, for the agents of [`BakeSettings`].
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
#[require(Transform)]
pub struct Volume {
    /// In metres, before its transform's scale.
    pub size: Vec3,
    /// The side of a voxel, in metres.
    pub voxel_size: f32,
}

/// The `Mesh3d`s of this entity and of all below it block flight, in volumes and in regions. When
/// one moves, the space near it is baked again; for steady motion use a
/// [`MovingObstacle`](crate::MovingObstacle).
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
#[require(Transform)]
pub enum Obstacle {
    /// A closed mesh is blocked inside too.
    #[default]
    Solid,
    /// Only the surface blocks, as a room's does.
    Shell,
}

/// A box with a rule for flight. One that is a gate is opened by a [`Gate`](crate::Gate) of its name.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Zone {
    /// What gates and messages call it.
    pub name: String,
    /// In metres, before its transform's scale.
    pub size: Vec3,
    /// What it does.
    pub effect: Effect,
    /// The names of the agents that must heed it, and others of its name. `None` means all.
    pub agents: Option<Vec<String>>,
}

impl Zone {
    /// One for all agents.
    pub fn new(name: impl Into<String>, size: Vec3, effect: Effect) -> Self {
        Self { name: name.into(), size, effect, agents: None }
    }
}

/// How [`Volume`]s are baked.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct BakeSettings {
    /// With none, those of the regions; with no region either, one of radius 0.
    pub agents: Vec<Agent>,
    /// With any, only the space that can be reached from them is kept.
    pub seeds: Vec<Vec3>,
    /// Drops the void round an interior.
    pub inside_only: bool,
    /// The agents' limits and tastes, and any squads.
    pub manifest: Manifest,
}

/// All that the airspace is made from.
#[derive(Clone, Default)]
pub(crate) struct Scene {
    pub regions: Vec<Navigation>,
    /// Counts the changes to `regions`, which cannot be compared.
    pub regions_revision: u64,
    pub volumes: Vec<runtime::Volume>,
    pub zones: Vec<runtime::Zone>,
    /// By a zone's name, where it is for some agents only.
    pub zone_agents: BTreeMap<String, Vec<String>>,
    pub obstacles: BTreeMap<u32, runtime::Obstacle>,
    pub settings: BakeSettings,
}

/// What an entity shows, where, and how that blocks.
type Placing = (AssetId<Mesh>, GlobalTransform, Obstacle);

/// The scene as the world last showed it.
#[derive(Resource, Default)]
pub(crate) struct Gathered {
    pub scene: Scene,
    /// Whether it has changed since a bake last took it.
    pub is_new: bool,
    /// Whether an obstacle's mesh has yet to load. A bake without it would miss a wall.
    pub is_incomplete: bool,
    regions: Vec<AssetId<Svo>>,
    /// Each mesh is converted once, however many entities show it. `None` if it cannot be.
    meshes: HashMap<AssetId<Mesh>, Option<Arc<TriangleMesh>>>,
    placed: HashMap<Entity, Placing>,
}

pub(crate) fn gather_regions(
    mut gathered: ResMut<Gathered>,
    regions: Query<(Entity, &Region)>,
    files: Res<Assets<Svo>>,
    mut events: MessageReader<AssetEvent<Svo>>,
) {
    let loaded = regions.iter().sort::<Entity>().map(|(_, region)| region.0.id());
    let loaded: Vec<_> = loaded.filter(|&id| files.contains(id)).collect();
    let reloads = events.read().filter(|event| loaded.iter().any(|&id| event.is_modified(id)));
    if reloads.count() > 0 || loaded != gathered.regions {
        let files = loaded.iter().filter_map(|&id| files.get(id));
        gathered.scene.regions = files.map(|file| file.0.clone()).collect();
        gathered.scene.regions_revision += 1;
        (gathered.regions, gathered.is_new) = (loaded, true);
    }
}

pub(crate) fn gather_boxes(
    mut gathered: ResMut<Gathered>,
    settings: Res<BakeSettings>,
    volumes: Query<(Entity, NameOrEntity, &Volume, &GlobalTransform)>,
    zones: Query<(Entity, &Zone, &GlobalTransform)>,
) {
    let place = |size: Vec3, transform| {
        let geometry::Transform { position, rotation, scale } = transform_to_runtime(transform);
        (position, (to_runtime(size) * scale).abs(), rotation)
    };
    let volumes = volumes.iter().sort::<Entity>().map(|(_, name, volume, transform)| {
        let (center, size, rotation) = place(volume.size, transform);
        let resolution = Resolution::VoxelSize(volume.voxel_size.into());
        runtime::Volume { name: name.to_string(), center, size, rotation, resolution }
    });
    let zone_agents =
        zones.iter().filter_map(|(_, it, _)| Some((it.name.clone(), it.agents.clone()?)));
    let zone_agents: BTreeMap<_, _> = zone_agents.collect();
    let zones = zones.iter().sort::<Entity>().map(|(_, zone, transform)| {
        let (center, size, rotation) = place(zone.size, transform);
        runtime::Zone { name: zone.name.clone(), center, size, rotation, effect: zone.effect }
    });
    let (volumes, zones): (Vec<_>, Vec<_>) = (volumes.collect(), zones.collect());
    let Gathered { scene, is_new, .. } = &mut *gathered;
    if differs(&volumes, &scene.volumes)
        || differs(&zones, &scene.zones)
        || zone_agents != scene.zone_agents
        || differs(&*settings, &scene.settings)
    {
        (scene.volumes, scene.zones, scene.settings) = (volumes, zones, settings.clone());
        (scene.zone_agents, *is_new) = (zone_agents, true);
    }
}

/// A NaN differs from itself, and would be baked and refused at every frame.
fn differs<T: PartialEq + std::fmt::Debug>(new: &T, old: &T) -> bool {
    new != old && format!("{new:?}") != format!("{old:?}")
}

#[derive(SystemParam)]
pub(crate) struct WorldMeshes<'w, 's> {
    roots: Query<'w, 's, (Entity, &'static Obstacle)>,
    children: Query<'w, 's, &'static Children>,
    shown: Query<'w, 's, (&'static Mesh3d, &'static GlobalTransform)>,
    /// A server may have no meshes at all.
    assets: Option<Res<'w, Assets<Mesh>>>,
    events: Option<MessageReader<'w, 's, AssetEvent<Mesh>>>,
    server: Res<'w, AssetServer>,
}

impl WorldMeshes<'_, '_> {
    /// Each mesh that blocks, marked as the nearest obstacle at or above it is.
    fn blocking(&self) -> Vec<(Entity, Placing)> {
        let mut pending: Vec<_> = self.roots.iter().collect();
        let mut found = Vec::new();
        while let Some((entity, obstacle)) = pending.pop() {
            let children = self.children.relationship_sources::<Children>(entity);
            pending
                .extend(children.filter(|&it| !self.roots.contains(it)).map(|it| (it, obstacle)));
            if let Ok((mesh, transform)) = self.shown.get(entity) {
                found.push((entity, (mesh.id(), *transform, *obstacle)));
            }
        }
        found
    }
}

pub(crate) fn gather_obstacles(
    mut gathered: ResMut<Gathered>,
    mut world: WorldMeshes,
    mut errors: Errors,
) {
    let Gathered { scene, is_new, is_incomplete, meshes, placed, .. } = &mut *gathered;
    for event in world.events.iter_mut().flat_map(|events| events.read()) {
        if let AssetEvent::Modified { id } | AssetEvent::Unused { id } = *event
            && meshes.remove(&id).is_some()
        {
            placed.retain(|_, (mesh, ..)| *mesh != id);
        }
    }
    let (mut before, mut obstacles) = (std::mem::take(placed), BTreeMap::new());
    *is_incomplete = false;
    for (entity, placing @ (id, transform, obstacle)) in world.blocking() {
        let key = entity.index_u32();
        let is_same = before.remove(&entity).is_some_and(|old| !differs(&placing, &old));
        let Some(mesh) = meshes.get(&id).cloned().or_else(|| {
            let converted = triangles(world.assets.as_ref()?.get(id)?);
            let converted = converted.map_err(|cause| report(&mut errors, entity, cause)).ok();
            meshes.insert(id, converted.clone());
            Some(converted)
        }) else {
            *is_incomplete |= world.server.load_state(id).is_loading();
            continue;
        };
        placed.insert(entity, placing);
        if is_same {
            obstacles.extend(scene.obstacles.remove_entry(&key));
            continue;
        }
        *is_new = true;
        match mesh.map(|mesh| collider(mesh, &transform)) {
            Some(Some(collider)) => {
                let solid = obstacle == Obstacle::Solid;
                obstacles.insert(key, runtime::Obstacle { collider, solid });
            }
            Some(None) => {
                report(&mut errors, entity, "its transform is not finite; it blocks nothing")
            }
            None => {}
        }
    }
    *is_new |= !scene.obstacles.is_empty();
    scene.obstacles = obstacles;
}

/// A child of a stretched parent may be sheared, which only a compound can hold.
fn collider(mesh: Arc<TriangleMesh>, transform: &GlobalTransform) -> Option<Collider> {
    let place = DAffine3::from_cols_array(&transform.affine().to_cols_array().map(f64::from));
    let compound = Compound::new(vec![Instance::new(mesh, place)]).ok()?;
    Some(Collider::new(Shape::Compound(Arc::new(compound)), geometry::Transform::IDENTITY))
}

fn triangles(mesh: &Mesh) -> Result<Arc<TriangleMesh>, String> {
    let refusal = |cause: &dyn std::fmt::Display| format!("its mesh blocks nothing: {cause}");
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(|it| refusal(&it))?;
    let positions = positions.as_float3().ok_or_else(|| refusal(&"positions must be Float32x3"))?;
    let corners: Vec<u32> = match mesh.try_indices_option().map_err(|it| refusal(&it))? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let indices = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => corners.as_chunks().0.to_vec(),
        // Every other triangle of a strip is wound backwards. A restart is an index out of range.
        PrimitiveTopology::TriangleStrip => (corners.split(|&it| it as usize >= positions.len()))
            .flat_map(|strip| strip.array_windows().enumerate())
            .map(|(number, &[a, b, c])| if number % 2 == 0 { [a, b, c] } else { [b, a, c] })
            .collect(),
        _ => return Err(refusal(&"it is made of points or lines")),
    };
    let vertices = positions.iter().map(|position| DVec3::from(position.map(f64::from)));
    TriangleMesh::new(vertices.collect(), indices).map(Arc::new).map_err(|it| refusal(&it))
}
