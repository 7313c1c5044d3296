//! Making new things: shapes, zones, seeds and squads, at the pointer or drawn by hand, and agents.

use glam::{DQuat, DVec3, dvec3};
use voxwing_runtime::geometry::{Aabb, Ray, degrees_from_rotation};

use super::items::forget_lost_agents;
use super::{Freedom, Guide, MIN_SIZE, Magnet, Snap, Surface, hollow, nearest_axis, tidy};
use crate::document::{Document, ItemId, OrientedBox};
use crate::level::{Agent, Effect, Object, Order, Player, Role, Seed, ShapeSpec, Squad, Zone};

/// What a metre counts as in a new cost zone.
pub const FIRST_COST: f64 = 3.0;

/// What the Add menu can place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Ramp,
    Stairs,
    Opening,
    Room,
    NoFly,
    Cost,
    Gate,
    Seed,
    Squad,
    Player,
}

impl Primitive {
    pub fn name(self) -> &'static str {
        match self {
            Self::Box => "box",
            Self::Sphere => "sphere",
            Self::Capsule => "capsule",
            Self::Cylinder => "cylinder",
            Self::Ramp => "ramp",
            Self::Stairs => "stairs",
            Self::Opening => "opening",
            Self::Room => "room",
            Self::NoFly => "no-fly zone",
            Self::Cost => "cost zone",
            Self::Gate => "gate",
            Self::Seed => "seed",
            Self::Squad => "squad",
            Self::Player => "player",
        }
    }

    /// Whether it has a place and no size.
    pub fn is_point(self) -> bool {
        matches!(self, Self::Seed | Self::Squad | Self::Player)
    }

    /// The size of a new one, in metres.
    fn size(self) -> DVec3 {
        match self {
            Self::Box | Self::Sphere | Self::Opening | Self::Seed => DVec3::splat(2.0),
            Self::NoFly | Self::Cost => DVec3::splat(4.0),
            Self::Squad | Self::Player => DVec3::splat(3.0),
            Self::Gate => dvec3(4.0, 4.0, 0.5),
            Self::Capsule => dvec3(1.0, 3.0, 1.0),
            Self::Cylinder => dvec3(1.0, 4.0, 1.0),
            Self::Ramp | Self::Stairs => dvec3(4.0, 2.0, 2.0),
            Self::Room => dvec3(8.0, 4.0, 8.0),
        }
    }

    /// The space that a new one would take, resting against `surface`. A ramp or stairs rise away
    /// from a viewer who looks `ahead`.
    pub fn space_on(
        self,
        document: &Document,
        surface: &Surface,
        snap: &Snap,
        ahead: DVec3,
    ) -> OrientedBox {
        let (center, normal) = (DVec3::ZERO, nearest_axis(surface.normal));
        let space = OrientedBox { center, rotation: self.facing(ahead), size: self.size() };
        if self == Self::Opening {
            // It is sunk into what it is put on, or it would cut nothing.
            return OrientedBox { center: surface.snapped(snap), ..space };
        }
        let [raw, gridded] =
            [surface.point, surface.snapped(snap)].map(|it| it + normal * space.extent(normal));
        let magnet =
            Magnet { is_hard: true, includes_selection: true, ..Magnet::new(document, snap.reach) };
        OrientedBox {
            center: magnet.pull(&space, raw, gridded, Freedom::across(normal)).offset,
            ..space
        }
    }

    /// The turn that makes it rise toward `ahead`.
    fn facing(self, ahead: DVec3) -> DQuat {
        let way = nearest_axis(ahead.with_y(0.0));
        match self {
            Self::Ramp | Self::Stairs => DQuat::from_rotation_y((-way.z).atan2(way.x)),
            _ => DQuat::IDENTITY,
        }
    }

    /// An object that fills `space`.
    pub fn object(self, space: &OrientedBox) -> Object {
        let size = space.size.map(tidy);
        let (radius, height) = (size.x / 2.0, size.y);
        // A round shape in a box that is not square is squashed to fit.
        let oval = dvec3(1.0, 1.0, size.z / size.x);
        let (shape, scale) = match self {
            Self::Sphere => (ShapeSpec::Sphere { radius }, size / size.x),
            Self::Capsule => (ShapeSpec::Capsule { radius, height }, oval),
            Self::Cylinder => (ShapeSpec::Cylinder { radius, height }, oval),
            Self::Ramp => (ShapeSpec::Ramp { size }, DVec3::ONE),
            Self::Stairs => (ShapeSpec::Stairs { size, steps: None }, DVec3::ONE),
            _ => (ShapeSpec::Box { size }, DVec3::ONE),
        };
        Object {
            position: space.center.map(tidy),
            rotation: degrees_from_rotation(space.rotation).map(tidy),
            scale: scale.map(tidy),
            navigation: if self == Self::Opening { Role::Opening } else { Role::default() },
            ..Object::new(self.name(), shape)
        }
    }
}

/// Adds a primitive that fills `space`, and selects it. `wall` is the thickness of a room's walls.
pub fn add_primitive(
    document: &mut Document,
    primitive: Primitive,
    space: &OrientedBox,
    wall: f64,
) {
    let (name, position) = (primitive.name(), space.center.map(tidy));
    let zone = |effect| Zone::new(name, position, space.size.map(tidy), effect);
    document.edit(&format!("Add {name}"), |document| {
        let id: ItemId = match primitive {
            Primitive::NoFly => document.insert(zone(Effect::NoFly)).into(),
            Primitive::Cost => document.insert(zone(Effect::Cost(FIRST_COST))).into(),
            Primitive::Gate => document.insert(zone(Effect::Gate { open: true })).into(),
            Primitive::Seed => document.insert(Seed::new(name, position)).into(),
            Primitive::Squad => {
                let order = match document.player() {
                    Some(_) => Order::Chase { distance: 3.0, squad: None },
                    None => Order::Wander { radius: 6.0 },
                };
                document.insert(Squad { order, ..Squad::new(name, 8, position) }).into()
            }
            // Only the first start is used, so there is no call for a second.
            Primitive::Player => {
                let first = document.players().ids().next();
                let id = first.unwrap_or_else(|| document.insert(Player::new(name, position)));
                document.update(id, |player| player.position = position);
                id.into()
            }
            _ => document.insert(primitive.object(space)).into(),
        };
        document.select(id);
        if primitive == Primitive::Room {
            hollow(document, wall);
        }
    });
}

/// A primitive being drawn on a surface: first its footprint, then its height off the surface.
#[derive(Clone, Copy, Debug)]
pub struct BoxDraft {
    pub primitive: Primitive,
    normal: DVec3,
    first: DVec3,
    second: DVec3,
    /// Negative where it goes into the surface, as an opening does.
    height: f64,
}

impl BoxDraft {
    pub fn new(document: &Document, primitive: Primitive, surface: &Surface, snap: &Snap) -> Self {
        let first = surface.caught(document, snap);
        Self { primitive, normal: nearest_axis(surface.normal), first, second: first, height: 0.0 }
    }

    /// Moves the footprint's second corner to where `ray` points.
    pub fn drag_footprint(&mut self, document: &Document, ray: &Ray, snap: &Snap) {
        let normal = self.normal;
        if let Some(point) = (Guide::Plane { origin: self.first, normal }).point_at(ray) {
            self.second = Surface { point, normal }.caught(document, snap);
        }
    }

    pub fn has_footprint(&self) -> bool {
        ((self.second - self.first).abs() + self.normal.abs()).min_element() >= MIN_SIZE
    }

    /// Raises the second corner to where `ray` points. Seen from straight above, the height
    /// cannot be pointed at, and is the usual one.
    pub fn drag_height(&mut self, document: &Document, ray: &Ray, snap: &Snap) {
        let (origin, normal) = (self.second, self.normal);
        let pointed = Guide::Line { origin, direction: normal }.point_at(ray);
        let raw = pointed.map_or(self.primitive.size().y, |point| (point - origin).dot(normal));
        let lid =
            OrientedBox::from_bounds(&Aabb::from_points([self.first, origin]), DQuat::IDENTITY);
        let magnet = Magnet { includes_selection: true, ..Magnet::new(document, snap.reach) };
        let pull =
            magnet.pull(&lid, normal * raw, normal * snap.length(raw), Freedom::along(normal));
        let (height, least) = (pull.offset.dot(normal), snap.metres.max(MIN_SIZE));
        self.height = if height.abs() < MIN_SIZE { least } else { height };
    }

    /// A ramp or stairs rise along the footprint's longer side, the way that it was drawn.
    pub fn space(&self) -> OrientedBox {
        let bounds = Aabb::from_points([self.first, self.second + self.normal * self.height]);
        let rotation = self.primitive.facing(self.second - self.first);
        OrientedBox { center: bounds.center(), rotation, size: (rotation * bounds.size()).abs() }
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
