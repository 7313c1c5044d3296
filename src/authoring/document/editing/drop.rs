//! Dropping the selection onto whatever lies below it.
//!
//! The shape itself is lowered, using the narrow phase, so a plank comes to rest on a post that no
//! ray from its corners would find, and a ball rests on a slope instead of sinking into it.

use glam::DVec3;
use voxwing_runtime::collision::contact;
use voxwing_runtime::geometry::{Aabb, Collider, Ray, Shape, Transform};

use super::{Grab, Motion, selected_units};
use crate::document::{Document, ItemId, ObjectId, OrientedBox, Revision};

/// A drop to be worked out. Thousands of objects over a large mesh take seconds, so it has a copy of
/// the document, and a worker can run it.
pub struct Dropping {
    copy: Document,
    source: Revision,
}

/// Where a drop puts each object that falls.
pub struct Landing {
    positions: Vec<(ObjectId, DVec3)>,
    source: Revision,
}

impl Dropping {
    pub fn new(document: &Document) -> Self {
        Self { copy: document.fork(), source: document.revision() }
    }

    pub fn run(self) -> Landing {
        let Self { mut copy, source } = self;
        let before = copy.revision();
        drop_to_surface(&mut copy);
        let moved = copy.changes_since(before).objects.into_iter();
        Landing {
            positions: moved.filter_map(|id| Some((id, copy.get(id)?.position))).collect(),
            source,
        }
    }
}

impl Landing {
    /// One step to undo. Moves nothing, and returns false, if an object has changed meanwhile.
    pub fn apply(self, document: &mut Document) -> bool {
        let changes = document.changes_since(self.source);
        let is_current = !changes.everything && changes.objects.is_empty();
        if is_current {
            document.edit("Drop to surface", |document| {
                for (id, position) in self.positions {
                    document.update(id, |object| object.position = position);
                }
            });
        }
        is_current
    }
}

/// Lowers each selected object, or group as one, until it rests on a visible object or, failing
/// that, on the ground at height 0. The lowest go first, so that things stack.
fn drop_to_surface(document: &mut Document) {
    let bottom = |unit: &[ItemId]| Some(document.bounds_of_all(unit.iter().copied())?.min.y);
    let units = selected_units(document).into_iter();
    let mut units: Vec<_> = units.filter_map(|unit| Some((bottom(&unit)?, unit))).collect();
    units.retain(|(_, unit)| matches!(unit[0], ItemId::Object(_)));
    units.sort_by(|a, b| a.0.total_cmp(&b.0));
    document.edit("Drop to surface", |document| {
        for (bottom, unit) in units {
            let distance = {
                let is_measured = document.measured(unit.iter().copied());
                let bodies = unit.iter().filter(|&&id| is_measured(id));
                let falls = bodies.filter_map(|&id| fall(document, id, &unit));
                falls.reduce(f64::min).unwrap_or(bottom.max(0.0))
            };
            Grab::of(document, unit).apply(document, &Motion::Move(DVec3::NEG_Y * distance));
        }
    });
}

/// How far an object can fall before it meets one outside `unit`, which is sorted.
fn fall(document: &Document, id: ItemId, unit: &[ItemId]) -> Option<f64> {
    let ItemId::Object(id) = id else { return None };
    let body = falling_body(document, id)?;
    let bounds = body.bounds();
    let is_support =
        |id: ObjectId| document.is_visible(id) && unit.binary_search(&id.into()).is_err();

    // A ray from the middle bounds the fall, and catches floors thinner than a step of the search.
    let down = Ray::new(bounds.center(), DVec3::NEG_Y);
    let hit = document.world().raycast(&down, |index, _| is_support(ObjectId::from_index(index)));
    let mut nearest = hit.map(|(_, hit)| hit.distance - bounds.size().y / 2.0);

    let shaft = Aabb::new(bounds.min.with_y(document.bounds().min.y), bounds.max);
    for other in document.objects_in(&shaft).into_iter().filter(|&other| is_support(other)) {
        let limit = nearest.unwrap_or(f64::INFINITY);
        nearest = first_touch(&body, document.collider(other)?, limit).or(nearest);
    }
    nearest
}

/// A mesh falls as its box: testing it triangle by triangle at every step would take seconds.
fn falling_body(document: &Document, id: ObjectId) -> Option<Collider> {
    let collider = document.whole(id)?;
    if collider.shape.is_convex() {
        return Some(collider.clone());
    }
    let own = OrientedBox::of(document, id)?;
    let transform = Transform { position: own.center, rotation: own.rotation, scale: DVec3::ONE };
    Some(Collider::new(Shape::Box { size: own.size }, transform))
}

/// The least fall, up to `limit`, at which `body` presses into `other`. What it is already sunk
/// into, or only slides along, does not hold it.
fn first_touch(body: &Collider, other: &Collider, limit: f64) -> Option<f64> {
    const STEPS: u32 = 64;
    let presses = |fall: f64| {
        let mut lowered = body.clone();
        lowered.transform.position.y -= fall;
        contact(other, &lowered).is_some_and(|contact| contact.depth > 1e-7)
    };
    let (own, theirs) = (body.bounds(), other.bounds());
    let first = (own.min.y - theirs.max.y).max(0.0);
    let last = (own.max.y - theirs.min.y).min(limit);
    if first >= last || presses(0.0) {
        return None;
    }
    let at = |step: u32| first + (last - first) * f64::from(step) / f64::from(STEPS);
    let step = (1..=STEPS).find(|&step| presses(at(step)))?;
    let (mut free, mut pressed) = (at(step - 1), at(step));
    for _ in 0..40 {
        let middle = free.midpoint(pressed);
        *(if presses(middle) { &mut pressed } else { &mut free }) = middle;
    }
    Some(free)
}
