//! Which shapes touch, and how deeply.

use std::mem::MaybeUninit;

use voxwing_runtime::collision as runtime;
use voxwing_runtime::geometry::Ray;
use voxwing_runtime::glam::DVec3;

use crate::arguments::{Growable, fill, invalid, lend_list, make, required};
use crate::shape::{Obstacle, obstacle_in};
use crate::space::{Converter, Vec3};
use crate::status::{Status, guard};

/// Shapes in a dynamic AABB tree, for one thread at a time. It has no up and no unit, so it takes and
/// gives whatever axes you use.
#[derive(Default)]
pub struct World {
    colliders: runtime::World,
    /// The last contacts, and the points that they lend.
    contacts: Vec<Contact>,
    points: Vec<Vec<Vec3>>,
}

/// How two shapes overlap.
#[repr(C)]
pub struct Contact {
    /// Their ids.
    pub a: u32,
    pub b: u32,
    /// The unit direction in which `b` comes free soonest.
    pub normal: Vec3,
    /// How far `b` must move that way; 0 if they only touch.
    pub depth: f64,
    /// One or more, each halfway between the two surfaces.
    pub points: *const Vec3,
    pub point_count: usize,
}

/// Where a ray meets a shape.
#[repr(C)]
pub struct RayHit {
    pub struct_size: u32,
    pub id: u32,
    pub point: Vec3,
    /// The unit normal of the surface's front, whichever side the ray came from.
    pub normal: Vec3,
    pub distance: f64,
}

// SAFETY: it is numbers, with no padding.
unsafe impl Growable for RayHit {}

/// Makes an empty one.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_world_new(world: Option<&mut MaybeUninit<*mut World>>) -> Status {
    make(world, "world", || Ok(World::default()))
}

/// Frees it, and its last contacts.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_world_free(world: Option<Box<World>>) {
    drop(world);
}

/// Adds a shape under an id of your choice, or moves or replaces the one that has it. A mesh touches
/// by its triangles alone, whatever the obstacle's flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_world_set(
    world: Option<&mut World>,
    id: u32,
    obstacle: *const Obstacle,
) -> Status {
    guard(|| {
        let world = required(world, "world")?;
        // SAFETY: the header's rules for pointers.
        let collider = unsafe { obstacle_in(obstacle, &Converter::new(None)?) }?.collider;
        let place = collider.transform;
        let is_in_range = |vector: DVec3| vector.abs().cmple(DVec3::splat(1e15)).all();
        if !(is_in_range(place.position) && is_in_range(place.scale) && place.rotation.is_finite())
        {
            return Err(invalid("`obstacle` has a number that is not within 1e15 of 0"));
        }
        world.colliders.set(id, collider);
        Ok(())
    })
}

/// Removes a shape, if there is one with this id.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_world_remove(world: Option<&mut World>, id: u32) -> Status {
    guard(|| {
        required(world, "world")?.colliders.remove(id);
        Ok(())
    })
}

/// Every contact, with `a < b`; or, unless `only` is null, those of that one id, which is then `a`.
/// They are sorted by `a` and then `b`, belong to the world, and last until this is next called.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_world_contacts(
    world: Option<&mut World>,
    only: Option<&u32>,
    contacts: Option<&mut MaybeUninit<*const Contact>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    lend_list((contacts, "contacts"), count, || {
        let World { colliders, contacts, points } = required(world, "world")?;
        let found = only.map_or_else(|| colliders.contacts(), |&id| contacts_of(colliders, id));
        *points =
            found.iter().map(|it| it.2.points.iter().map(|&it| it.into()).collect()).collect();
        contacts.clear();
        contacts.extend(found.into_iter().zip(&*points).map(|((a, b, contact), points)| Contact {
            a,
            b,
            normal: contact.normal.into(),
            depth: contact.depth,
            points: points.as_ptr(),
            point_count: points.len(),
        }));
        Ok(contacts)
    })
}

fn contacts_of(world: &runtime::World, a: u32) -> Vec<(u32, u32, runtime::Contact)> {
    let mut neighbours = Vec::new();
    world.for_each_neighbour(a, |b| neighbours.push(b));
    neighbours.sort_unstable();
    let test = |b| Some((a, b, runtime::contact(world.get(a)?, world.get(b)?)?));
    neighbours.into_iter().filter_map(test).collect()
}

/// `VOXWING_OK` if no surface lies between two points, or else `VOXWING_HIT`, and the first is in `hit`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_world_raycast(
    world: Option<&World>,
    from: Vec3,
    to: Vec3,
    hit: *mut RayHit,
) -> Status {
    guard(|| {
        let colliders = &required(world, "world")?.colliders;
        let (origin, line) = (DVec3::from(from), DVec3::from(to) - DVec3::from(from));
        if !line.is_finite() {
            return Err(invalid("`from` and `to` must be finite"));
        }
        let ray = line.try_normalize().map(|direction| Ray::new(origin, direction));
        let found =
            ray.and_then(|ray| colliders.raycast(&ray, |_, it| it.distance <= line.length()));
        let answer = || {
            // With nothing in the way, the call ends here, and `hit` is left zeroed.
            let (id, hit) = found.ok_or(Status::Ok)?;
            let (point, normal) = (hit.point.into(), hit.normal.into());
            Ok(RayHit { struct_size: 0, id, point, normal, distance: hit.distance })
        };
        // SAFETY: the header's rules for pointers.
        unsafe { fill(hit, "hit", answer) }?;
        Err(Status::Hit.because("a shape is in the way"))
    })
}
