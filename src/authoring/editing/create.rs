//! Making new things: primitives at the pointer, boxes drawn by hand, volumes and agents.

use glam::{DQuat, DVec3, dvec3};
use voxwing_runtime::geometry::{Aabb, Ray};

use super::items::forget_lost_agents;
use super::{Guide, MIN_SIZE, OrientedBox, Snap, Surface, hollow, nearest_axis, tidy};
use crate::document::{Document, ItemId, ObjectId, VolumeId};
use crate::level::{Agent, Effect, Object, Seed, ShapeSpec, Volume, Zone};

/// What a metre counts as in a new cost zone.
pub const FIRST_COST: f64 = 3.0;

/// What the Add menu can place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Box,
    Sphere,
    Capsule,
    Ramp,
    Room,
    NoFly,
    Cost,
    Gate,
    Seed,
}

impl Primitive {
    pub fn name(self) -> &'static str {
        match self {
            Self::Box => "box",
            Self::Sphere => "sphere",
            Self::Capsule => "capsule",
            Self::Ramp => "ramp",
            Self::Room => "room",
            Self::NoFly => "no-fly zone",
            Self::Cost => "cost zone",
            Self::Gate => "gate",
            Self::Seed => "seed",
        }
    }

    /// The size of a new one, in metres.
    fn size(self) -> DVec3 {
        match self {
            Self::Box | Self::Sphere | Self::Seed => DVec3::splat(2.0),
            Self::NoFly | Self::Cost => DVec3::splat(4.0),
            Self::Gate => dvec3(4.0, 4.0, 0.5),
            Self::Capsule => dvec3(1.0, 3.0, 1.0),
            Self::Ramp => dvec3(4.0, 2.0, 2.0),
            Self::Room => dvec3(8.0, 4.0, 8.0),
        }
    }

    /// The space that a new one would take, resting against `surface`.
    pub fn bounds_on(self, surface: &Surface, snap: &Snap) -> Aabb {
        let center = surface.snapped(snap) + nearest_axis(surface.normal) * self.size() / 2.0;
        Aabb::from_center_size(center, self.size())
    }

    fn shape(self, size: DVec3) -> ShapeSpec {
        match self {
            Self::Sphere => ShapeSpec::Sphere { radius: size.x / 2.0 },
            Self::Capsule => ShapeSpec::Capsule { radius: size.x / 2.0, height: size.y },
            Self::Ramp => {
                let corners = Aabb::from_center_size(DVec3::ZERO, size).corners().into_iter();
                ShapeSpec::Hull { points: corners.filter(|it| it.y < 0.0 || it.x > 0.0).collect() }
            }
            _ => ShapeSpec::Box { size },
        }
    }
}

/// Adds a primitive that fills `bounds`, and selects it. `wall` is the thickness of a room's walls.
pub fn add_primitive(document: &mut Document, primitive: Primitive, bounds: &Aabb, wall: f64) {
    let (name, position, size) =
        (primitive.name(), bounds.center().map(tidy), bounds.size().map(tidy));
    let zone = |effect| Zone::new(name, position, size, effect);
    document.edit(&format!("Add {}", primitive.name()), |document| {
        let id: ItemId = match primitive {
            Primitive::NoFly => document.insert(zone(Effect::NoFly)).into(),
            Primitive::Cost => document.insert(zone(Effect::Cost(FIRST_COST))).into(),
            Primitive::Gate => document.insert(zone(Effect::Gate { open: true })).into(),
            Primitive::Seed => document.insert(Seed::new(name, position)).into(),
            _ => document
                .insert(Object { position, ..Object::new(name, primitive.shape(size)) })
                .into(),
        };
        document.select(id);
        if primitive == Primitive::Room {
            hollow(document, wall);
        }
    });
}

/// A box being drawn on a surface: first its footprint, then its height off the surface.
#[derive(Clone, Copy, Debug)]
pub struct BoxDraft {
    normal: DVec3,
    first: DVec3,
    second: DVec3,
    /// Negative where the box goes into the surface, as the cutter for a door does.
    height: f64,
}

impl BoxDraft {
    pub fn new(surface: &Surface, snap: &Snap) -> Self {
        let first = surface.snapped(snap);
        Self { normal: nearest_axis(surface.normal), first, second: first, height: 0.0 }
    }

    /// Moves the footprint's second corner to where `ray` points.
    pub fn drag_footprint(&mut self, ray: &Ray, snap: &Snap) {
        let normal = self.normal;
        if let Some(point) = (Guide::Plane { origin: self.first, normal }).point_at(ray) {
            self.second = Surface { point, normal }.snapped(snap);
        }
    }

    pub fn has_footprint(&self) -> bool {
        ((self.second - self.first).abs() + self.normal.abs()).min_element() >= MIN_SIZE
    }

    /// Raises the second corner to where `ray` points. Seen from straight above, the height
    /// cannot be pointed at, and is that of a new box.
    pub fn drag_height(&mut self, ray: &Ray, snap: &Snap) {
        let guide = Guide::Line { origin: self.second, direction: self.normal };
        let pointed = guide.point_at(ray).map(|point| (point - self.second).dot(self.normal));
        let height = pointed.unwrap_or(Primitive::Box.size().y);
        let least = snap.metres.max(MIN_SIZE);
        self.height = if height < -least / 2.0 {
            snap.length(height).min(-least)
        } else {
            snap.length(height).max(least)
        };
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::from_points([self.first, self.second + self.normal * self.height])
    }
}

/// The selected objects, or else all of them.
fn selected_or_all(document: &Document) -> Vec<ObjectId> {
    let selected: Vec<_> = document.selection().objects().collect();
    if selected.is_empty() { document.objects().ids().collect() } else { selected }
}

/// The space for a volume, in the axes of `rotation`: round `objects` and `points`, with a little air.
fn space_to_cover(
    document: &Document,
    objects: &[ObjectId],
    points: &[DVec3],
    rotation: DQuat,
) -> Option<OrientedBox> {
    let boxes = objects.iter().filter_map(|&id| OrientedBox::of(document, id));
    let points = points.iter().map(|&point| Aabb::from_points([rotation.inverse() * point]));
    let each = boxes.map(|own| own.bounds_in(rotation)).chain(points);
    let bounds = each.reduce(|all, one| all.union(&one))?;
    let step = Snap::free(bounds.size().max_element().max(0.1) / 10.0);
    let rounded = Aabb::new(step.point(bounds.min), step.point(bounds.max));
    Some(OrientedBox::from_bounds(&rounded.grown(step.metres), rotation))
}

/// Adds a volume and selects it. The first goes round the whole level, whatever happens to be
/// selected; a further one goes round the selected objects, if there are any.
pub fn add_volume(document: &mut Document) -> VolumeId {
    let objects = match document.volumes().is_empty() {
        true => document.objects().ids().collect(),
        false => selected_or_all(document),
    };
    add_volume_round(document, &objects)
}

fn add_volume_round(document: &mut Document, objects: &[ObjectId]) -> VolumeId {
    let (center, size) = match space_to_cover(document, objects, &[], DQuat::IDENTITY) {
        Some(space) => (space.center.map(tidy), space.size.map(tidy)),
        None => (dvec3(0.0, 8.0, 0.0), dvec3(32.0, 16.0, 32.0)),
    };
    document.edit("Add volume", |document| {
        let id = document.insert(Volume::new("volume", center, size));
        document.select(id);
        id
    })
}

/// Fits the selected volume, or else the nearest, round the selected objects, or else round them
/// all. Adds a volume if there is none. `None` if there are no objects.
pub fn fit_volume(document: &mut Document) -> Option<VolumeId> {
    let objects = selected_or_all(document);
    let middle = space_to_cover(document, &objects, &[], DQuat::IDENTITY)?.center;
    let distance = |volume: &Volume| volume.center.distance(middle);
    let nearest = document.volumes().iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
    let chosen = document.selection().volumes().next().or(nearest.map(|(id, _)| id));
    let Some(id) = chosen else {
        return Some(add_volume_round(document, &objects));
    };
    fit_round(document, id, &objects, &[]);
    Some(id)
}

/// Fits a volume round every object, zone, seed and route.
pub fn fit_volume_to_level(document: &mut Document, id: VolumeId) {
    let objects: Vec<_> = document.objects().ids().collect();
    let routes = document.routes().iter().flat_map(|(_, route)| route.points());
    let zones = document.zones().iter().map(|(_, zone)| zone.center);
    let seeds = document.seeds().iter().map(|(_, seed)| seed.position);
    let points: Vec<_> = routes.chain(zones).chain(seeds).collect();
    fit_round(document, id, &objects, &points);
}

fn fit_round(document: &mut Document, id: VolumeId, objects: &[ObjectId], points: &[DVec3]) {
    let rotation = document.get(id).map(|volume| volume.transform().rotation);
    if let Some(space) = rotation.and_then(|it| space_to_cover(document, objects, points, it)) {
        let place = (space.center.map(tidy), space.size.map(tidy));
        document.edit("Fit volume", |document| {
            document.update(id, |it| (it.center, it.size) = place);
        });
    }
}

/// Adds an agent twice as large as the largest so far, and selects it.
pub fn add_agent(document: &mut Document) {
    let largest = document.agents().iter().map(|(_, agent)| agent.radius).fold(0.2, f64::max);
    document.edit("Add agent", |document| {
        let id = document.insert(Agent::new("agent", (largest * 2.0).min(1e3)));
        forget_lost_agents(document);
        document.select(id);
    });
}
