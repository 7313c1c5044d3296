//! Finding the way into a closed level: where its rooms are, where to stand, and where to cut a plan.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use voxwing_runtime::geometry::{Aabb, Ray, RayHit};

use super::{Camera, Pose, Section, Visibility};
use crate::document::{Document, ObjectId};

/// In metres above the floor, where there is the headroom.
const EYE_HEIGHT: f64 = 1.7;
/// A plan is cut this low, as builders' are, so that it passes through the doors.
const PLAN_HEIGHT: f64 = 1.2;
/// A plan's height is chosen from this many by this many vertical rays.
const SOUNDINGS: u32 = 20;
const DIRECTIONS: u32 = 16;

/// A stretch of a ray through enclosed air: from the back of one face to the front of the next.
/// That is so both between two solid walls and between two one-sided ones that face inward.
struct Room {
    entry: RayHit,
    exit: RayHit,
}

/// The rooms that a ray passes through, the nearest first. A roof that is hidden still makes one.
fn rooms_along(document: &Document, ray: &Ray, section: &Section) -> Vec<Room> {
    let mut hits: Vec<(ObjectId, RayHit)> = Vec::new();
    // Refusing every hit makes the cast offer them all.
    document.world().raycast(ray, |index, hit| {
        hits.push((ObjectId::from_index(index), *hit));
        false
    });
    // Of the two faces of a two-sided wall, the front is met first.
    hits.sort_by(|(_, a), (_, b)| {
        a.distance.total_cmp(&b.distance).then(a.back_face.cmp(&b.back_face))
    });

    let (mut rooms, mut depth_in) = (Vec::new(), HashMap::<ObjectId, u32>::new());
    for &[(id, entry), (next, exit)] in hits.array_windows() {
        if document.is_solid(id) {
            let depth = depth_in.entry(id).or_default();
            *depth = if entry.back_face { depth.saturating_sub(1) } else { *depth + 1 };
        }
        let is_air = entry.back_face && !exit.back_face && exit.distance > entry.distance + 1e-3;
        let is_seen = document.is_visible(next) && !section.hides(exit.point);
        if is_air && is_seen && depth_in.values().all(|&depth| depth == 0) {
            rooms.push(Room { entry, exit });
        }
    }
    rooms
}

/// How far a ray goes before it meets anything, up to `most`.
fn sight(document: &Document, from: DVec3, direction: DVec3, most: f64) -> f64 {
    let counts = |index, hit: &RayHit| {
        document.is_visible(ObjectId::from_index(index)) && hit.distance > 1e-4
    };
    let hit = document.world().raycast(&Ray::new(from, direction), counts);
    hit.map_or(most, |(_, hit)| hit.distance.min(most))
}

/// The view of one who stands at the surface that `ray` points at, and looks where there is room
/// to. With `sees_through`, that surface is in the first room along the ray, if it meets any.
pub fn standing_at(
    document: &Document,
    camera: &Camera,
    visibility: Visibility,
    ray: &Ray,
    sees_through: bool,
) -> Option<Pose> {
    let indoors = sees_through.then(|| rooms_along(document, ray, &visibility.section));
    let (point, normal) = match indoors.unwrap_or_default().first() {
        Some(Room { exit, .. }) => {
            (exit.point, exit.normal * -exit.normal.dot(ray.direction).signum())
        }
        None => visibility.pick(document, ray).map(|pick| (pick.point, pick.normal))?,
    };
    let size = camera.scene.size().length();
    let height = EYE_HEIGHT.min(size / 10.0);
    let eye = point + normal * sight(document, point, normal, 2.0 * height) / 2.0;

    // The camera keeps its heading unless another is much more open.
    let outlooks = (0..DIRECTIONS).map(|step| {
        let yaw = camera.pose.yaw + TAU * f64::from(step) / f64::from(DIRECTIONS);
        let ahead = DQuat::from_rotation_y(yaw) * DVec3::NEG_Z;
        (ahead, sight(document, eye, ahead, size / 2.0) * if step == 0 { 2.0 } else { 1.0 })
    });
    let (ahead, open) = outlooks.reduce(|best, next| if next.1 > best.1 { next } else { best })?;
    Some(Pose::looking(eye, eye + ahead * (open / 2.0).clamp(height, 6.0 * height)))
}

/// The height at which a floor plan of `bounds` cuts through the most rooms. Where nothing has a
/// roof, it is a little above the ground.
pub fn plan_height(document: &Document, bounds: &Aabb) -> f64 {
    let top = document.bounds().max.y + 1.0;
    let rays = (0..SOUNDINGS * SOUNDINGS).map(|index| {
        let [x, z] = [index % SOUNDINGS, index / SOUNDINGS]
            .map(|step| (f64::from(step) + 0.5) / f64::from(SOUNDINGS));
        Ray::new((bounds.min + bounds.size() * DVec3::new(x, 0.0, z)).with_y(top), DVec3::NEG_Y)
    });
    let rooms = rays.clone().flat_map(|ray| rooms_along(document, &ray, &Section::default()));
    let mut storeys: Vec<_> = rooms.map(|room| room.exit.point.y..room.entry.point.y).collect();
    // The gap under a crate is no room.
    storeys.retain(|it| it.end - it.start > PLAN_HEIGHT.min(bounds.size().y / 10.0));
    if storeys.is_empty() {
        let ground = rays.filter_map(|ray| Visibility::default().pick(document, &ray));
        storeys.extend(ground.map(|it| it.point.y..it.point.y + 2.0 * PLAN_HEIGHT));
    }
    let cuts = storeys.iter().map(|it| it.start + PLAN_HEIGHT.min((it.end - it.start) / 2.0));
    let rooms_cut = |height: &f64| storeys.iter().filter(|it| it.contains(height)).count();
    cuts.max_by_key(rooms_cut).unwrap_or(bounds.center().y)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::{Level, Object, ShapeSpec};

    /// A cave 3 m high and 20 m long in rock, with slabs inside its roof and a crack under its floor.
    fn cave() -> Document {
        let slab = |name: &str, position: [f64; 3], size: [f64; 3]| Object {
            position: position.into(),
            ..Object::new(name, ShapeSpec::Box { size: size.into() })
        };
        let objects = vec![
            slab("floor", [0.0, 4.0, 0.0], [24.0, 2.0, 8.0]),
            slab("bed", [0.0, 1.9, 0.0], [24.0, 2.0, 8.0]),
            slab("roof", [0.0, 13.0, 0.0], [24.0, 10.0, 8.0]),
            slab("vein", [0.0, 16.0, 0.0], [24.0, 1.0, 8.0]),
            slab("seam", [0.0, 10.0, 0.0], [24.0, 1.0, 8.0]),
            slab("north", [0.0, 6.5, -3.0], [24.0, 3.0, 2.0]),
            slab("south", [0.0, 6.5, 3.0], [24.0, 3.0, 2.0]),
            slab("west", [-11.0, 6.5, 0.0], [2.0, 3.0, 8.0]),
            slab("east", [11.0, 6.5, 0.0], [2.0, 3.0, 8.0]),
        ];
        Document::from_level(Level { objects, ..Level::default() })
    }

    #[test]
    fn a_plan_is_cut_through_the_rooms_and_not_through_the_rock() {
        let document = cave();
        assert!((plan_height(&document, &document.bounds()) - 6.2).abs() < 1e-9);
        let empty = Document::default();
        assert_eq!(plan_height(&empty, &Aabb::new(DVec3::ZERO, DVec3::ONE)), 0.5);
    }

    #[test]
    fn the_camera_stands_on_what_is_seen_and_looks_along_the_cave() {
        let document = cave();
        let mut camera = Camera { scene: document.bounds(), ..Camera::default() };
        camera.pose.yaw = 0.0;
        let down = Ray::new(DVec3::new(-8.0, 40.0, 0.1), DVec3::NEG_Y);
        let stand = |visibility, sees_through| {
            let pose = standing_at(&document, &camera, visibility, &down, sees_through).unwrap();
            Camera { pose, ..camera }
        };
        assert!((stand(Visibility::default(), false).eye().y - 19.7).abs() < 1e-6);
        let section = Section { enabled: true, position: 6.2, ..Section::default() };
        let cut_open = Visibility { section, back_faces: false };
        for inside in [stand(Visibility::default(), true), stand(cut_open, false)] {
            assert!(inside.eye().distance(DVec3::new(-8.0, 6.5, 0.1)) < 1e-6, "{}", inside.eye());
            assert!(inside.forward().x > 0.99, "{}", inside.forward());
        }
    }
}
