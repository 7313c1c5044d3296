//! Small levels of boxes, and a referee that knows nothing of how a crowd works.

use voxwing_runtime::crowd::{Crowd, Event, EventKind, FlierId, Limits, Order, Spawn};
use voxwing_runtime::geometry::{Collider, Shape, Transform};
use voxwing_runtime::glam::{DQuat, DVec3, dvec3};
use voxwing_runtime::{
    Agent, Baker, Effect, Navigation, Obstacle, Progress, Resolution, Volume, Zone,
};

pub const SIZE: DVec3 = dvec3(32.0, 12.0, 12.0);
pub const FRAME: f64 = 1.0 / 60.0;
pub const DRONE: usize = 0;
pub const GNAT: usize = 1;
pub const BARGE: usize = 2;
/// It cannot hover.
pub const SWIFT: usize = 3;
const RADII: [f64; 4] = [0.4, 0.1, 1.2, 0.15];

pub fn limits_of(agent: usize) -> Limits {
    let (speed, acceleration) = [(6.0, 10.0), (12.0, 40.0), (2.0, 2.0), (5.0, 12.0)][agent];
    let mut limits = Limits::new(speed, acceleration);
    if agent == SWIFT {
        (limits.min_speed, limits.turn_radius, limits.max_climb) = (3.0, 1.5, 35.0);
    }
    limits
}

/// Carries the unit cube onto a box.
pub fn block(position: DVec3, scale: DVec3) -> Transform {
    Transform { position, rotation: DQuat::IDENTITY, scale }
}

pub fn collider(block: Transform) -> Collider {
    Collider::new(Shape::Box { size: DVec3::ONE }, block)
}

/// A wall across x = 0, with a square hole in its middle.
pub fn pierced(thickness: f64, width: f64) -> Vec<Transform> {
    let slabs = [-10.0 - width / 2.0, 10.0 + width / 2.0].map(|side| {
        let across = block(DVec3::Y * side, dvec3(thickness, 20.0, 44.0));
        [across, block(DVec3::Z * side, dvec3(thickness, 44.0, 20.0))]
    });
    slabs.concat()
}

/// With an open gate, "gate", over the middle of the level.
pub fn bake(blocks: &[Transform]) -> Navigation {
    let mut baker = Baker::default();
    baker.set_agents(RADII.map(|radius| Agent { name: radius.to_string(), radius }).into());
    let (center, rotation) = (DVec3::ZERO, DQuat::IDENTITY);
    let resolution = Resolution::Layers(6);
    baker.set_volumes(vec![Volume {
        name: "hall".into(),
        center,
        size: SIZE,
        rotation,
        resolution,
    }]);
    let (size, effect) = (dvec3(0.5, 4.0, 4.0), Effect::Gate { open: true });
    baker.set_zones(vec![Zone { name: "gate".into(), center, size, rotation, effect }]);
    for (id, &block) in (0..).zip(blocks) {
        baker.set_obstacle(id, Obstacle { collider: collider(block), solid: true });
    }
    let mut navigation = baker.bake(&Progress::default()).unwrap();
    let mut manifest = navigation.manifest().clone();
    manifest.limits = (0..RADII.len()).map(limits_of).collect();
    navigation.set_manifest(manifest);
    navigation
}

/// The `index`th point of a lattice that starts at `x` and grows away from the middle.
pub fn berth(x: f64, index: usize) -> DVec3 {
    let [layer, row, column] = [index / 16, index / 4 % 4, index % 4].map(|it| it as f64 * 2.0);
    dvec3(x + layer * x.signum(), row - 3.0, column - 3.0)
}

fn distance_to(block: &Transform, point: DVec3) -> f64 {
    let local = block.rotation.conjugate() * (point - block.position);
    (local.abs() - block.scale / 2.0).max(DVec3::ZERO).length()
}

pub struct World {
    pub blocks: Vec<Transform>,
    pub navigation: Navigation,
    pub crowd: Crowd,
    pub events: Vec<Event>,
    /// The fliers that the referee watches, each with its agent and its goal.
    pub flights: Vec<(FlierId, usize, DVec3)>,
}

impl World {
    pub fn new(blocks: Vec<Transform>) -> Self {
        let navigation = bake(&blocks);
        let crowd = Crowd::new(&navigation);
        Self { blocks, navigation, crowd, events: Vec::new(), flights: Vec::new() }
    }

    pub fn add(&mut self, agent: usize, at: DVec3, order: Order) -> FlierId {
        let id = self.crowd.add(Spawn::flier(agent, at)).unwrap();
        self.flights.push((id, agent, if let Order::GoTo(goal) = order { goal } else { at }));
        self.crowd.order(id, order).unwrap();
        id
    }

    pub fn send(&mut self, agent: usize, from: DVec3, to: DVec3) -> FlierId {
        self.add(agent, from, Order::GoTo(to))
    }

    /// So many drones from each end to the other.
    pub fn swap(&mut self, each: usize) {
        for (index, x) in (0..each).flat_map(|index| [(index, -9.0), (index, 9.0)]) {
            self.send(DRONE, berth(x, index), berth(-x, index));
        }
    }

    pub fn at(&self, id: FlierId) -> DVec3 {
        self.crowd.flier(id).unwrap().position()
    }

    pub fn count(&self, kind: EventKind) -> usize {
        self.events.iter().filter(|event| event.kind == kind).count()
    }

    /// Steps with no referee, for when the game has broken the promise's premise.
    pub fn recover(&mut self, seconds: f64) {
        for _ in 0..(seconds / FRAME).ceil() as u32 {
            self.events.extend(self.crowd.step(FRAME).unwrap());
        }
    }

    /// Steps, and checks all of the promise along every flier's line.
    pub fn step(&mut self, dt: f64) {
        let fliers = self.flights.iter().map(|&(id, ..)| self.crowd.flier(id).unwrap());
        let before = Vec::from_iter(fliers.map(|it| (it.position(), it.velocity())));
        let time = self.crowd.time();
        self.events.extend(self.crowd.step(dt).unwrap());
        let moves = Vec::from_iter(
            (self.flights.iter().zip(&before)).map(|(it, was)| self.at(it.0) - was.0),
        );
        for (index, (&(id, agent, _), &(from, was))) in self.flights.iter().zip(&before).enumerate()
        {
            let (radius, velocity) = (RADII[agent], moves[index] / dt);
            let (limits, speed) = (self.crowd.flier(id).unwrap().limits(), velocity.length());
            assert!(speed <= limits.speed + 1e-6, "{index} speeds at {time}");
            // A craft that cannot hover is launched at speed.
            let is_launch = limits.min_speed > 0.0 && was == DVec3::ZERO;
            if !is_launch {
                assert!(
                    velocity.distance(was) <= limits.acceleration * dt + 1e-6,
                    "{index} jerks at {time}"
                );
            }
            if limits.min_speed > 0.0 && !is_launch {
                assert!(speed >= limits.min_speed - 1e-6, "{index} stalls at {time}");
                let turn = 2.0 * libm::asin(velocity.normalize().distance(was.normalize()) / 2.0);
                assert!(turn * limits.turn_radius <= speed * dt + 1e-6, "{index} turns at {time}");
                let climb = libm::asin(velocity.y.abs() / speed).to_degrees();
                assert!(climb <= limits.max_climb + 1e-6, "{index} climbs at {time}");
            }
            for share in [0.25, 0.5, 0.75, 1.0] {
                let point = from + moves[index] * share;
                let movers = self.crowd.movers().iter().map(|it| it.box_at(time + dt * share));
                let mut blocks = self.blocks.iter().copied().chain(movers);
                assert!(
                    blocks.all(|it| distance_to(&it, point) >= radius),
                    "{index} hits at {time}"
                );
                assert!(point.abs().cmple(SIZE / 2.0 + 1e-4).all(), "{index} leaves at {time}");
            }
            for other in 0..index {
                let (apart, closing) = (from - before[other].0, moves[index] - moves[other]);
                let nearest =
                    (-apart.dot(closing) / closing.length_squared().max(1e-300)).clamp(0.0, 1.0);
                let gap =
                    (apart + closing * nearest).length() - radius - RADII[self.flights[other].1];
                assert!(gap > -1e-6, "{index} and {other} overlap by {gap} at {time}");
            }
        }
    }

    pub fn fly(&mut self, seconds: f64) {
        (0..(seconds / FRAME) as u32).for_each(|_| self.step(FRAME));
    }

    /// Flies until all are at their goals at once.
    #[track_caller]
    pub fn arrive(&mut self, seconds: f64, mut next_step: impl FnMut() -> f64) {
        loop {
            let flights = self.flights.iter().map(|&(id, agent, goal)| (agent, self.at(id), goal));
            let late = Vec::from_iter(flights.filter(|it| it.1.distance(it.2) > RADII[it.0]));
            if late.is_empty() {
                return;
            }
            assert!(self.crowd.time() < seconds, "late: {late:.2?}");
            self.step(next_step());
        }
    }
}
