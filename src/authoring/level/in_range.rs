//! Keeps edited numbers to what a level file can hold.
//!
//! Fields refuse a bad value, but tools compute theirs: a volume fitted round far objects can be too
//! large, and a box scaled down again and again can reach zero. Such a level could not be saved.

use glam::DVec3;
use voxwing_runtime::Resolution;

use super::{
    Agent, Bookmark, MAX_MAGNITUDE, MOST_FLIERS, Object, Order, Player, Route, Seed, ShapeSpec,
    Squad, Start, Volume, Zone,
};

/// What takes the place of a zero that is not allowed.
const NEARLY_ZERO: f64 = 1e-6;

pub trait InRange {
    /// Moves each number that the reader would refuse to the nearest that it would take.
    fn keep_in_range(&mut self);
}

fn any(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE) }
}

fn not_negative(value: f64) -> f64 {
    any(value).max(0.0)
}

fn positive(value: f64) -> f64 {
    not_zero(not_negative(value))
}

fn not_zero(value: f64) -> f64 {
    if any(value) == 0.0 { NEARLY_ZERO } else { any(value) }
}

fn keep<'a>(vectors: impl IntoIterator<Item = &'a mut DVec3>, rule: fn(f64) -> f64) {
    vectors.into_iter().for_each(|vector| *vector = vector.map(rule));
}

impl InRange for Agent {
    fn keep_in_range(&mut self) {
        self.radius = not_negative(self.radius);
        for rate in [&mut self.speed, &mut self.acceleration, &mut self.turn_rate] {
            *rate = positive(*rate);
        }
        self.min_speed = not_negative(self.min_speed).min(self.speed);
        self.turn_radius = not_negative(self.turn_radius);
        self.max_climb = not_negative(self.max_climb).min(90.0);
        if let Some([low, high]) = &mut self.height {
            *low = not_negative(*low);
            *high = any(*high).max(*low);
        }
        self.clearance = not_negative(self.clearance);
        self.climb_cost = not_negative(self.climb_cost).min(1000.0);
    }
}

impl InRange for Volume {
    fn keep_in_range(&mut self) {
        keep([&mut self.center, &mut self.rotation], any);
        keep([&mut self.size], positive);
        if let Resolution::VoxelSize(metres) = &mut self.resolution {
            *metres = positive(*metres);
        }
    }
}

impl InRange for Object {
    fn keep_in_range(&mut self) {
        keep([&mut self.position, &mut self.rotation, &mut self.velocity, &mut self.spin], any);
        keep([&mut self.scale], not_zero);
        keep([&mut self.pivot], any);
        if let Some(track) = &mut self.track {
            track.points.truncate(super::Track::MOST_POINTS);
            track.waits.truncate(track.points.len() + 1);
            keep(&mut track.points, any);
            track.waits.iter_mut().for_each(|wait| *wait = not_negative(*wait));
            (track.speed, track.head_start) = (positive(track.speed), any(track.head_start));
        }
        if self.navigation == super::Role::Opening && !matches!(self.shape, ShapeSpec::Box { .. }) {
            self.navigation = Default::default();
        }
        match &mut self.shape {
            ShapeSpec::Box { size } => keep([size], not_negative),
            ShapeSpec::Sphere { radius } => *radius = not_negative(*radius),
            ShapeSpec::Capsule { radius, height } => {
                (*radius, *height) = (not_negative(*radius), not_negative(*height));
            }
            ShapeSpec::Cylinder { radius, height } => {
                (*radius, *height) = (positive(*radius), positive(*height));
            }
            ShapeSpec::Ramp { size } => keep([size], positive),
            ShapeSpec::Stairs { size, steps } => {
                keep([size], positive);
                *steps = steps.map(|steps| steps.clamp(1, super::MOST_STEPS));
            }
            ShapeSpec::Hull { points } => keep(points, any),
            ShapeSpec::Heightmap { size, .. } => keep([size], positive),
            ShapeSpec::Mesh(mesh) => mesh.options.unit = mesh.options.unit.map(positive),
        }
    }
}

impl InRange for Zone {
    fn keep_in_range(&mut self) {
        keep([&mut self.center, &mut self.rotation], any);
        keep([&mut self.size], positive);
    }
}

impl InRange for Seed {
    fn keep_in_range(&mut self) {
        keep([&mut self.position], any);
    }
}

impl InRange for Route {
    fn keep_in_range(&mut self) {
        keep([&mut self.from, &mut self.to].into_iter().chain(&mut self.via), any);
        for heading in [&mut self.from_heading, &mut self.to_heading] {
            *heading = heading.map(|it| it.map(any)).filter(|it| it.try_normalize().is_some());
        }
        self.max_length = self.max_length.map(not_negative);
    }
}

impl InRange for Squad {
    fn keep_in_range(&mut self) {
        self.count = self.count.clamp(1, MOST_FLIERS);
        self.spots().for_each(|(spot, point)| self.set_spot(spot, point.map(any)));
        self.arrive_within = self.arrive_within.map(positive);
        match &mut self.order {
            Order::Chase { distance, .. } | Order::Flee { distance, .. } => {
                *distance = not_negative(*distance);
            }
            Order::Wander { radius } => *radius = positive(*radius),
            _ => {}
        }
        if let Start::After(seconds) = &mut self.start {
            *seconds = not_negative(*seconds);
        }
        keep(self.start.trigger_mut().map(|(_, size)| size), positive);
    }
}

impl InRange for Player {
    fn keep_in_range(&mut self) {
        keep([&mut self.position], any);
        self.radius = not_negative(self.radius);
    }
}

impl InRange for Bookmark {
    fn keep_in_range(&mut self) {
        keep([&mut self.eye, &mut self.target], any);
    }
}
