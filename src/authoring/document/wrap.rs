//! Making a level, or objects for one, out of an imported file.

use glam::{DMat3, DVec3};
use voxwing_runtime::geometry::{Aabb, Collider};

use crate::FileError;
use crate::document::assets::Assets;
use crate::document::editing::{MIN_SIZE, tidy};
use crate::import::{Format, ImportOptions, Model, Part, PartKind, PartMotion, UniqueNames};
use crate::level::{
    Agent, Effect, InRange, Level, MeshSpec, Object, Resolution, Role, ShapeSpec, Track, Volume,
    Zone,
};

/// How much of a model its volume should hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// All of it.
    Bounds,
    /// Where its triangles are, without a vast ground plane or a stray vertex.
    Bulk,
}

/// A level of one imported file, with a volume around it and one agent of `radius` metres.
///
/// A voxel map gets its stated size at one voxel a metre. With [`Fit::Bounds`] a mesh gets the
/// default layer count; with [`Fit::Bulk`], one at which the agent fits through doors.
pub fn level_around(
    mesh: &MeshSpec,
    assets: &Assets,
    fit: Fit,
    radius: f64,
) -> Result<Level, FileError> {
    let objects = objects_for(mesh, assets)?;
    // Lifts sink into the floor, and trains are built anywhere.
    let obstacles = objects.iter().filter(|it| it.navigation != Role::Ignore && it.track.is_none());
    let colliders =
        obstacles.map(|object| assets.collider(object)).collect::<Result<Vec<_>, _>>()?;
    let model = assets.model(&mesh.path)?;
    let volume = match (model.voxels(), fit) {
        _ if model.heightmap().is_some() => volume_over(&bounds(&colliders), radius),
        (Some(voxels), _) => {
            let size = voxels.size().as_dvec3();
            Volume {
                resolution: Resolution::VoxelSize(1.0),
                ..Volume::new("main", size / 2.0, size)
            }
        }
        (None, Fit::Bounds) => volume_around("main", &bounds(&colliders), radius),
        (None, Fit::Bulk) => {
            let mut volume = volume_around("main", &bulk_bounds(&colliders), radius);
            volume.resolution = Resolution::Layers(layers_for(volume.size.max_element(), radius));
            volume
        }
    };
    let agents = vec![Agent { radius, ..Agent::default() }];
    let zones = gates_for(mesh, &model);
    Ok(Level { agents, volumes: vec![volume], objects, zones, ..Level::default() })
}

/// An open gate for each door of a map. Leaves that together fill one box, as those of a double
/// door do, make one gate.
fn gates_for(mesh: &MeshSpec, model: &Model) -> Vec<Zone> {
    let is_wanted = |part: &&Part| {
        let options = &mesh.options;
        part.kind == PartKind::Passable
            && part.class.to_ascii_lowercase().starts_with("func_door")
            && options.only.is_empty()
            && !options.leave_out.contains(&part.name)
    };
    let volume = |bounds: &Aabb| bounds.size().element_product();
    let mut doors: Vec<(&str, Aabb)> = Vec::new();
    for part in model.parts().iter().filter(is_wanted) {
        let leaf = part.bounds(mesh.options.to_metres(model.format()));
        let fits = |door: &Aabb| {
            door.grown(1e-6).overlaps(&leaf)
                && volume(&door.union(&leaf)) <= 1.01 * (volume(door) + volume(&leaf))
        };
        match doors.iter_mut().find(|(_, door)| fits(door)) {
            Some((_, door)) => *door = door.union(&leaf),
            None => doors.push((&part.name, leaf)),
        }
    }
    let gate = |(name, door): (&str, Aabb)| {
        let size = door.size().map(|side| tidy(side).max(MIN_SIZE));
        Zone::new(name, door.center().map(tidy), size, Effect::Gate { open: true })
    };
    doors.into_iter().map(gate).collect()
}

/// The objects that stand for a file: one, except for a Quake map, where each entity and each kind
/// of special brush is its own, hidden, ignored or moving as befits it.
pub fn objects_for(mesh: &MeshSpec, assets: &Assets) -> Result<Vec<Object>, FileError> {
    let model = assets.model(&mesh.path)?;
    let name = mesh.path.file_stem().unwrap_or_default().to_string_lossy();
    let objects = if let Some(heightmap) = model.heightmap() {
        let size = mesh.options.size.unwrap_or_else(|| heightmap.usual_size());
        vec![Object::new(name, ShapeSpec::Heightmap { path: mesh.path.clone(), size })]
    } else if model.format() == Format::QuakeMap
        && mesh.options.only.is_empty()
        && !mesh.options.collision_only
    {
        map_objects(&name, mesh, &model)
    } else {
        vec![Object::new(name, ShapeSpec::Mesh(mesh.clone()))]
    };
    let finish = |mut object: Object| {
        let shape = assets.collider(&object)?.shape;
        // Brushes are solid either way, and the inspector should say so where it can.
        if model.format() == Format::QuakeMap
            && object.navigation == Role::Shell
            && shape.is_closed()
        {
            object.navigation = Role::Solid;
        }
        Ok(object)
    };
    objects.into_iter().map(finish).collect()
}

fn map_objects(name: &str, mesh: &MeshSpec, model: &Model) -> Vec<Object> {
    let mut names = UniqueNames::default();
    let mut object = |name: &str, options| {
        Object::new(
            names.claim(name),
            ShapeSpec::Mesh(MeshSpec { path: mesh.path.clone(), options }),
        )
    };
    let wanted = model.parts().iter().filter(|part| !mesh.options.leave_out.contains(&part.name));
    let (world, others): (Vec<&Part>, Vec<&Part>) = wanted.partition(|part| part.is_world());

    // The world names what it leaves out, so that an entity added to the map later still blocks.
    let mut rest = mesh.options.clone();
    rest.leave_out.extend(
        others.iter().filter(|part| part.kind != PartKind::Passable).map(|part| part.name.clone()),
    );
    let mut objects = Vec::new();
    if !world.is_empty() || others.is_empty() {
        objects.push(object(name, rest));
    }
    for part in others {
        let only = ImportOptions {
            only: vec![part.name.clone()],
            leave_out: Vec::new(),
            ..mesh.options.clone()
        };
        let passable = part.kind == PartKind::Passable;
        let is_trigger = part.class.starts_with("trigger_") || part.name == "triggers";
        let mut object = Object {
            navigation: if passable { Role::Ignore } else { Role::Shell },
            hidden: part.kind == PartKind::Invisible || is_trigger,
            group: if is_trigger { "triggers".to_owned() } else { part.class.clone() },
            ..object(&part.name, only)
        };
        if let Some(motion) = &part.motion {
            set_moving(&mut object, motion, mesh.options.to_metres(model.format()));
        }
        objects.push(object);
    }
    objects
}

fn set_moving(object: &mut Object, motion: &PartMotion, to_metres: DMat3) {
    let (unit, place) = (to_metres.x_axis.length(), |point: DVec3| (to_metres * point).map(tidy));
    object.navigation = Role::Moving;
    // In a mirror a turn runs the other way.
    object.spin = place(motion.spin * to_metres.determinant().signum() / unit);
    object.pivot = place(motion.pivot);
    if let [(start, _), rest @ ..] = &motion.stops[..] {
        object.position = place(*start);
        object.track = Some(Track {
            points: rest.iter().map(|(stop, _)| place(stop - start)).collect(),
            speed: tidy(motion.speed * unit),
            waits: motion.stops.iter().map(|&(_, wait)| wait).collect(),
            looped: motion.looped,
            head_start: tidy(motion.head_start),
        });
    }
    object.keep_in_range();
}

fn bounds(colliders: &[Collider]) -> Aabb {
    colliders.iter().fold(Aabb::EMPTY, |bounds, collider| bounds.union(&collider.bounds()))
}

/// The box around the bulk of the colliders' triangles.
///
/// On each axis the middle 99% of the corners make a core, and the box takes in every corner within
/// half the core's length of it. So a spire is kept, and a ground plane ten times as wide as the
/// town on it is not. Where geometry runs on past that reach, the box ends at the last corner.
pub fn bulk_bounds(colliders: &[Collider]) -> Aabb {
    /// Of a shape with more instances than this, each counts as the corners of its box.
    const MOST_MESHES: usize = 16;
    let mut corners = Vec::new();
    for collider in colliders {
        let (affine, meshes) = (collider.transform.affine(), collider.shape.meshes());
        match meshes.clone().count() {
            0 => corners.extend(collider.bounds().corners()),
            1..=MOST_MESHES => corners.extend(meshes.flat_map(|(mesh, place)| {
                mesh.triangles().flat_map(move |it| it.transformed(&(affine * place)).0)
            })),
            _ => {
                corners.extend(meshes.flat_map(|(mesh, place)| {
                    mesh.bounds().transformed(&(affine * place)).corners()
                }))
            }
        }
    }
    if corners.is_empty() {
        return Aabb::EMPTY;
    }
    let mut core = Aabb::EMPTY;
    let (low, high) = (corners.len() / 200, corners.len() - 1 - corners.len() / 200);
    for axis in 0..3 {
        let mut nth =
            |n| corners.select_nth_unstable_by(n, |a, b| a[axis].total_cmp(&b[axis])).1[axis];
        (core.min[axis], core.max[axis]) = (nth(low), nth(high));
    }
    let reach = core.grown(core.size().max_element() / 2.0);
    Aabb::from_points(corners.into_iter().filter(|&corner| reach.contains_point(corner)))
}

/// A volume that holds `bounds`, with room for an agent of `radius` to fly round the outside, and
/// numbers that are short to read.
pub fn volume_around(name: &str, bounds: &Aabb, radius: f64) -> Volume {
    let longest = bounds.size().max_element().max(1e-3);
    let grown = bounds.grown(0.02 * longest + 1.5 * radius);
    // Rounded outward to a hundredth or so of the size. Dividing by a power of ten gives the
    // nearest number to a decimal, where multiplying by its inverse does not.
    let per_metre = 10_f64.powi((2 - longest.log10().floor() as i32).max(0));
    let (min, max) = ((grown.min * per_metre).floor(), (grown.max * per_metre).ceil());
    Volume::new(name, (min + max) / (2.0 * per_metre), (max - min) / per_metre)
}

/// A volume with the edges of some terrain, and room to fly over its highest peak.
fn volume_over(terrain: &Aabb, radius: f64) -> Volume {
    let size = terrain.size();
    let sky = (size.y / 4.0).max(size.max_element() / 32.0).max(8.0 * radius);
    let [floor, roof] = [terrain.min.y.floor(), (terrain.max.y + sky).ceil()];
    let center = terrain.center().with_y(floor.midpoint(roof));
    let resolution = Resolution::Layers(layers_for(size.max_element(), radius));
    Volume { resolution, ..Volume::new("main", center, size.with_y(roof - floor)) }
}

/// The fewest layers at which a voxel is at most half the agent's radius (or 20 cm, for a point),
/// but never so many that the first bake is a wait.
pub(crate) fn layers_for(longest_side: f64, radius: f64) -> u8 {
    const FEWEST: u8 = 6;
    const MOST: u8 = 8;
    let fine_enough =
        |&layers: &u8| longest_side / f64::from(4 << layers) <= (radius / 2.0).max(0.2);
    (FEWEST..MOST).find(fine_enough).unwrap_or(MOST)
}
