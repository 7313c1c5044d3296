//! Timing a way past movers.
//!
//! No flier may stop where a mover will come, so a sweep is fenced off like a neighbour. To cross
//! one, a flier takes out a longer claim, a *dash*: a straight run at full power that ends beyond
//! the sweep, is clear of all other claims, and has been flown in advance against the movers' known
//! motion. It then flies that run whatever happens.

use glam::DVec3;

use super::body::Body;
use super::flier::{Control, Flier};
use super::guard::{Dynamics, Fence};
use super::segment::{Segment, right_of, ring};
use super::sweep::Movers;
use crate::navigation::offset_to_box;
use crate::space::View;

/// The most points of a run that are looked at, half a radius apart. A longer one is not tried.
const MOST_SAMPLES: u32 = 512;
/// The share of its size that a flier keeps from a sweep, beyond its radius.
const BERTH: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dash {
    /// Where it stops, if it must.
    pub end: DVec3,
    /// It is past the sweep, and free again, this far before the end.
    pub run_out: f64,
}

impl Dash {
    /// The next step's velocity: along the line, and as fast as it can be and still stop at the end.
    pub fn velocity(&self, position: DVec3, now: DVec3, dynamics: Dynamics) -> DVec3 {
        let (course, left) = (self.end - position).normalize_and_length();
        let push = dynamics.limits.acceleration * dynamics.dt;
        let spare = (push * push - now.reject_from_normalized(course).length_squared()).max(0.0);
        let fastest = (now.dot(course) + spare.sqrt()).min(dynamics.limits.speed);
        course * fastest.min(dynamics.speed_within(left))
    }

    pub fn is_over(&self, position: DVec3) -> bool {
        position.distance(self.end) <= self.run_out
    }
}

/// Fences off the sweeps that a flier's next claim could reach.
pub(super) fn fence_sweeps(flier: &Flier, ours: &Body, movers: &Movers, fences: &mut Vec<Fence>) {
    let berth = flier.radius + BERTH * flier.size();
    movers.near(flier.position, ours.claim.span().length() + ours.stride + berth, |_, sweep| {
        let (normal, distance) = sweep.offset_from(flier.position).normalize_and_length();
        if distance > 0.0 {
            fences.push(Fence { normal, room: (distance - berth).max(0.0) });
        }
    });
}

/// How far a flier can go along a unit course before a sweep, if it meets one within `limit`.
pub(super) fn room_before_sweep(
    flier: &Flier,
    course: DVec3,
    limit: f64,
    movers: &Movers,
) -> Option<f64> {
    let (berth, mut room) = (flier.radius + 2.0 * BERTH * flier.size(), None::<f64>);
    movers.near(flier.position, limit + berth, |_, sweep| {
        // Newton's method on the distance to a convex shape never steps past it.
        let mut along = 0.0;
        for _ in 0..8 {
            let offset = sweep.offset_from(flier.position + course * along);
            let (normal, distance) = offset.normalize_and_length();
            if distance == 0.0 || normal.dot(course) < 1e-3 || along > limit {
                return;
            }
            if distance - berth < BERTH * flier.size() {
                room = Some(room.map_or(along, |room| room.min(along)));
                return;
            }
            along += (distance - berth) / normal.dot(course);
        }
    });
    room
}

/// A step sideways, if the place where a flier would cross is seldom open, as a fan's hub is.
pub(super) fn better_place(flier: &Flier, course: DVec3, movers: &Movers) -> Option<DVec3> {
    const MOMENTS: u32 = 16;
    let (size, mut aside) = (flier.size(), None);
    movers.near(flier.position, flier.foresight(), |mover, sweep| {
        let deepest = (sweep.center() - flier.position).dot(course).max(0.0);
        let point = flier.position + course * deepest;
        let is_shut = |moment: &u32| {
            let time = mover.cycle() * f64::from(*moment) / f64::from(MOMENTS);
            offset_to_box(&mover.box_at(time), point).length() < 2.0 * size
        };
        if (0..MOMENTS).filter(is_shut).count() as u32 > MOMENTS * 5 / 8 {
            aside = Some((point - sweep.center()).normalize_or(right_of(course)) * 3.0 * size);
        }
    });
    aside
}

/// What a dash is tested against.
pub(super) struct Crossing<'a> {
    pub movers: &'a Movers,
    pub bodies: &'a [Body],
    pub space: View<'a>,
    pub time: f64,
    pub dt: f64,
}

impl Crossing<'_> {
    /// A dash that is safe from this moment, about along a wanted course.
    pub fn find(&self, flier: &Flier, index: usize, wanted: DVec3) -> Option<Dash> {
        let is_caught = self.movers.sweep(flier.position, flier.radius);
        let (course, speed) = flier.velocity.normalize_and_length();
        if speed > 0.5 * flier.limits.acceleration * self.dt {
            let will_do = is_caught || course.dot(wanted) > 0.8;
            return will_do.then(|| self.along(flier, index, course)).flatten();
        }
        // From rest it may set off any way. Straight in is the shortest way through.
        let mut inward = wanted;
        self.movers.near(flier.position, 2.0 * flier.size(), |_, sweep| {
            inward = sweep.offset_from(flier.position).normalize_or(inward);
        });
        let escapes = ring(wanted, right_of(wanted)).into_iter().chain([-wanted]);
        let mut courses = [wanted, inward].into_iter().chain(escapes.filter(|_| is_caught));
        courses.find_map(|course| self.along(flier, index, course))
    }

    fn along(&self, flier: &Flier, index: usize, course: DVec3) -> Option<Dash> {
        let (start, spacing) = (flier.position, flier.size() / 2.0);
        let berth = flier.radius + BERTH * flier.size();
        let is_swept =
            |distance: &f64| self.movers.sweep(start + course * *distance, berth + spacing / 2.0);
        let distances = (0..MOST_SAMPLES).map(|sample| f64::from(sample) * spacing);
        let mut within = distances.skip_while(|it| !is_swept(it) && *it < flier.foresight());
        within.next().filter(is_swept)?;
        let through = within.find(|it| !is_swept(it))?;

        let needed = flier.claim().span().length();
        let ample = flier.braking_distance().min(flier.corridor.length(start) - through);
        [ample, 0.0].into_iter().find_map(|run_out| {
            let length = (through + run_out.max(spacing)).max(needed);
            let dash = Dash { end: start + course * length, run_out: length - through };
            let samples = (dash.run_out / spacing).ceil().min(MOST_SAMPLES.into());
            let mut beyond = (0..=samples as u32).map(|it| dash.run_out * f64::from(it) / samples);
            let is_safe = dash.run_out <= samples * spacing
                && !beyond.any(|distance| is_swept(&(through + distance)))
                && self.space.is_clear(start, dash.end)
                && self.is_well_timed(flier, dash)
                && self.is_unclaimed(Segment { from: start, to: dash.end }, flier.radius, index);
            is_safe.then_some(dash)
        })
    }

    /// Flies it in advance. The margin covers the gaps between samples, and later steps being
    /// shorter or somewhat longer than this one.
    fn is_well_timed(&self, flier: &Flier, dash: Dash) -> bool {
        let dynamics = Dynamics { limits: flier.limits, dt: self.dt };
        let window = (flier.size() / (8.0 * flier.limits.speed)).min(self.dt / 2.0);
        let reach = flier.radius + flier.limits.speed * self.dt / 2.0;
        // One that is in danger already takes any way out that only just clears.
        let is_caught = self.movers.sweep(flier.position, flier.radius);
        let reach = if is_caught { flier.radius } else { reach };
        let parts = (self.dt / (2.0 * window)).ceil();
        let (mut position, mut velocity, mut time) = (flier.position, flier.velocity, self.time);
        for sample in 0..16 * MOST_SAMPLES {
            if f64::from(sample) % parts == 0.0 {
                velocity = dash.velocity(position, velocity, dynamics);
            }
            let flown = Segment { from: position, to: position + velocity * self.dt / parts };
            if self.movers.may_cross(flown, reach, time + window, window) {
                return false;
            }
            if dash.is_over(position) {
                return true;
            }
            position = flown.to;
            time += self.dt / parts;
        }
        false
    }

    fn is_unclaimed(&self, run: Segment, radius: f64, index: usize) -> bool {
        let others = self.bodies.iter().filter(|it| it.id.index as usize != index);
        others.filter(|other| other.control != Control::Vacant).all(|other| {
            let [ours, theirs] = run.closest_points(&other.claim);
            ours.distance(theirs) >= radius + other.radius
        })
    }
}
