//! Timing a way past movers.
//!
//! No flier may stop where a mover will come, so a sweep is fenced off like a neighbour. To cross
//! one, a flier takes out a longer claim, a *dash*: a run at full power that ends beyond
//! the sweep, is clear of all other claims, and has been flown in advance against the movers' known
//! motion. It then flies that run whatever happens.

use glam::DVec3;

use super::body::Body;
use super::dash::{Dash, MOST_BENDS};
use super::flier::{Control, Flier};
use super::guard::{Dynamics, Fence};
use super::segment::{Segment, right_of, ring};
use super::sweep::Movers;
use crate::navigation::offset_to_box;
use crate::space::View;

/// The most points of a line that are looked at, to find where a sweep begins or ends.
const MOST_SAMPLES: u32 = 512;
/// The most pieces in which a run is flown in advance: a step each, or a quarter of a radius if
/// that is less. A longer run is not tried.
const MOST_PIECES: u32 = 1 << 16;
/// The share of its size that a flier keeps from a sweep, beyond its radius.
const BERTH: f64 = 0.1;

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
    /// The later legs of the dashes that are under way.
    pub legs: &'a [Body],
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
            return will_do.then(|| self.along(flier, index, &[], course)).flatten();
        }
        // From rest it may set off any way. Straight in is the shortest way through.
        let mut inward = wanted;
        self.movers.near(flier.position, 2.0 * flier.size(), |_, sweep| {
            inward = sweep.offset_from(flier.position).normalize_or(inward);
        });
        let escapes = ring(wanted, right_of(wanted)).into_iter().chain([-wanted]);
        let mut courses = [wanted, inward].into_iter().chain(escapes.filter(|_| is_caught));
        let straight = courses.find_map(|course| self.along(flier, index, &[], course));
        straight.or_else(|| self.round_bends(flier, index))
    }

    /// A dash that is under way, if it is as safe among new movers as it was among the old.
    pub fn confirm(&self, flier: &Flier, dash: Dash) -> Option<Dash> {
        let last = dash.later_legs().last().map_or(dash.end, |leg| leg.to);
        let is_safe = !self.movers.sweep(last, flier.radius) && self.is_well_timed(flier, dash);
        is_safe.then_some(Dash { is_doubted: false, ..dash })
    }

    /// Along its corridor, by as few of the corners in the sweep as will do.
    fn round_bends(&self, flier: &Flier, index: usize) -> Option<Dash> {
        let can_stop_dead = flier.control == Control::Crowd && flier.limits.min_speed == 0.0;
        let corners = if can_stop_dead { flier.corridor.ahead() } else { &[] };
        let is_in_sweep =
            |&count: &usize| self.movers.sweep(corners[count - 1], 3.0 * flier.size());
        (1..corners.len().min(MOST_BENDS + 1)).take_while(is_in_sweep).find_map(|count| {
            let course = (corners[count] - corners[count - 1]).try_normalize()?;
            self.along(flier, index, &corners[..count], course)
        })
    }

    /// By some bends, and then on a course until it is clear of all sweeps.
    fn along(&self, flier: &Flier, index: usize, bends: &[DVec3], course: DVec3) -> Option<Dash> {
        let (start, spacing) = (*bends.last().unwrap_or(&flier.position), flier.size() / 2.0);
        let berth = flier.radius + BERTH * flier.size();
        let is_swept =
            |distance: &f64| self.movers.sweep(start + course * *distance, berth + spacing / 2.0);
        let samples = (0..MOST_SAMPLES).map(f64::from);
        let mut ahead = samples.clone().map(|sample| sample * spacing);
        let entry = match bends {
            [] => ahead.find(|it| is_swept(it) || *it >= flier.foresight()).filter(is_swept)?,
            _ => 0.0,
        };
        // Strides grow with the depth, since a track may be long. To miss a gap in it is safe.
        let mut within = samples.map(|it| entry + spacing * (it + (it / 32.0).powi(4)));
        let through = within.find(|it| !is_swept(it))?;

        let needed = flier.claim().span().length();
        let left = flier.corridor.length(flier.position) - start.distance(flier.position);
        let ample = flier.braking_distance().min(left - through);
        [ample, 0.0].into_iter().find_map(|run_out| {
            let length = (through + run_out.max(spacing)).max(needed);
            let dash = Dash::new(bends, start + course * length, length - through);
            let samples = (dash.run_out / spacing).ceil().min(MOST_SAMPLES.into());
            let mut beyond = (0..=samples as u32).map(|it| dash.run_out * f64::from(it) / samples);
            let first = Segment { from: flier.position, to: dash.end };
            let legs = || [first].into_iter().chain(dash.later_legs());
            let is_safe = dash.run_out <= samples * spacing
                && !beyond.any(|distance| is_swept(&(through + distance)))
                && legs().all(|leg| self.space.is_clear(leg.from, leg.to))
                && self.is_well_timed(flier, dash)
                && legs().all(|leg| self.is_unclaimed(leg, flier.radius, index));
            is_safe.then_some(dash)
        })
    }

    /// Flies it in advance. The margin covers the gaps between samples, and later steps being
    /// shorter or somewhat longer than this one.
    fn is_well_timed(&self, flier: &Flier, mut dash: Dash) -> bool {
        let dynamics = Dynamics { limits: flier.limits, dt: self.dt };
        let window = (flier.size() / (8.0 * flier.limits.speed)).min(self.dt / 2.0);
        let reach = flier.radius + flier.limits.speed * self.dt / 2.0;
        // One that is in danger already takes any way out that only just clears.
        let is_caught = self.movers.sweep(flier.position, flier.radius);
        let reach = if is_caught { flier.radius } else { reach };
        let parts = (self.dt / (2.0 * window)).ceil();
        let (mut position, mut velocity, mut time) = (flier.position, flier.velocity, self.time);
        // Coming to rest at a bend takes a few steps, however long those are.
        let doubt = 2.0 * self.dt * dash.later_legs().count() as f64;
        for sample in 0..MOST_PIECES {
            if f64::from(sample) % parts == 0.0 {
                let Some(left) = dash.left_at(position) else { return true };
                dash = left;
                velocity = dash.velocity(position, velocity, dynamics);
            }
            let flown = Segment { from: position, to: position + velocity * self.dt / parts };
            if self.movers.may_cross(flown, reach, time + window, window + doubt) {
                return false;
            }
            position = flown.to;
            time += self.dt / parts;
        }
        false
    }

    fn is_unclaimed(&self, run: Segment, radius: f64, index: usize) -> bool {
        let others = self.bodies.iter().chain(self.legs).filter(|it| it.id.index as usize != index);
        others.filter(|other| other.control != Control::Vacant).all(|other| {
            let [ours, theirs] = run.closest_points(&other.claim);
            ours.distance(theirs) >= radius + other.radius
        })
    }
}
