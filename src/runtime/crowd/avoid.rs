//! Steering round neighbours, early and smoothly, by optimal reciprocal collision avoidance (ORCA;
//! van den Berg, Guy, Lin and Manocha, "Reciprocal n-Body Collision Avoidance", 2011).
//!
//! The relative velocities at which two balls meet within a time *horizon* form a cone with a round
//! end, the *velocity obstacle*. Each flier takes its share of the least change that leaves it, which
//! allows it a half-space of velocities. ORCA assumes that velocity can jump and knows no walls,
//! so here it only proposes.

use glam::DVec3;

use super::body::{Body, Precedence};
use super::flier::Flier;
use super::segment::right_of;

/// Only the nearest few are steered round. The guard sees all.
pub(super) const MOST_HEEDED: usize = 10;
const PASSES: usize = 4;
/// How far a half-space gives, as a share of the push that it makes. With none, half-spaces that
/// have nothing in common would fling a flier from one to the other.
const GIVE: f64 = 0.3;
/// Steering takes radii as this much larger, to stay off the guard's fences; and at top speed, in
/// the open, as larger still.
pub(super) const COMFORT: f64 = 1.15;
const COMFORT_AT_SPEED: f64 = 0.5;
/// The tangents of the angles by which a flier that is wholly held up bears right, and away from a crowd.
const BEAR_RIGHT: f64 = 2.0;
const BEAR_AWAY: f64 = 2.5;
/// Of two fliers, the one that has been delayed by this many seconds more does the least of the avoiding.
const FULL_PRIORITY: f64 = 10.0;
const LEAST_SHARE: f64 = 0.1;

/// The velocities `v` with `v · normal >= least`.
#[derive(Clone, Copy, Default)]
struct HalfSpace {
    normal: DVec3,
    least: f64,
}

/// Bends a wanted velocity, the more the flier is held up. Bearing right breaks every symmetry, and
/// turns a crowd that meets from all sides into a roundabout. Bearing away takes it round a knot.
pub(super) fn sidestep<'a>(
    flier: &Flier,
    ours: &Body,
    neighbours: impl Iterator<Item = &'a Body> + Clone,
    wanted: DVec3,
) -> DVec3 {
    let hindrance = flier.traffic.hindrance;
    if hindrance < 0.01 || flier.turn().is_some() || flier.traffic.yields_to.is_some() {
        return wanted;
    }
    // There is no going round those who have gathered at its own goal.
    if neighbours.clone().any(|theirs| theirs.is_settled && theirs.shares_goal_with(ours)) {
        return wanted;
    }
    let pull = |theirs: &Body| {
        let offset = (theirs.position() - ours.position()) / (ours.reach + theirs.reach);
        offset * (1.0 - offset.length_squared()).max(0.0)
    };
    let (course, speed) = wanted.normalize_and_length();
    let crowding = neighbours.map(pull).sum::<DVec3>().reject_from_normalized(course);
    let aside = right_of(course) * BEAR_RIGHT - (2.0 * crowding).clamp_length_max(1.0) * BEAR_AWAY;
    // Where walls leave it little choice of way, a wide berth would only make it miss its opening.
    let is_hemmed_in = flier.passage.is_some()
        || matches!(*flier.corridor.ahead(), [corner, _, ..] if corner.distance(flier.position) < flier.foresight());
    let aside = if is_hemmed_in { aside / 4.0 } else { aside };
    (course + aside * hindrance).clamp_length_max(1.0) * speed
}

/// The velocity near `wanted` that meets no neighbour soon. The nearest must come first.
pub(super) fn steer<'a>(
    flier: &Flier,
    ours: &Body,
    neighbours: impl Iterator<Item = &'a Body>,
    wanted: DVec3,
    dt: f64,
) -> DVec3 {
    let limits = flier.limits;
    // The guard does the braking, so this can be short. A long one makes a queue crawl.
    let horizon = (0.4 * flier.braking_distance() + 2.0 * flier.size()) / limits.speed;
    let is_free = flier.passage.is_none() && !flier.traffic.is_settled;
    let haste = if is_free { flier.velocity.length() / limits.speed } else { 0.0 };
    let comfort = COMFORT + COMFORT_AT_SPEED * haste;
    let (mut allowed, mut count) = ([HalfSpace::default(); MOST_HEEDED], 0);
    for theirs in neighbours.take(MOST_HEEDED) {
        let comfort = if theirs.is_settled { COMFORT } else { comfort };
        allowed[count] = half_space(ours, theirs, comfort, horizon.max(dt), dt);
        count += 1;
    }
    // Hildreth's method: project onto each half-space in turn, first taking back what that one
    // pushed before.
    let (mut velocity, mut pushed) = (wanted, [0.0; MOST_HEEDED]);
    let is_allowed = |it: &HalfSpace| wanted.dot(it.normal) >= it.least;
    for _ in 0..if allowed[..count].iter().all(is_allowed) { 0 } else { PASSES } {
        for (HalfSpace { normal, least }, pushed) in allowed[..count].iter().zip(&mut pushed) {
            let lack = least - velocity.dot(*normal) - GIVE * *pushed;
            let push = (lack * (1.0 / (1.0 + GIVE))).max(-*pushed);
            velocity += normal * push;
            *pushed += push;
        }
    }
    velocity.clamp_length_max(limits.speed)
}

fn half_space(ours: &Body, theirs: &Body, comfort: f64, horizon: f64, dt: f64) -> HalfSpace {
    let (offset, closing) = (theirs.position() - ours.position(), ours.velocity - theirs.velocity);
    let (distance, radii) = (offset.length(), (ours.radius + theirs.radius) * comfort);
    let toward = offset.normalize_or(if ours.id < theirs.id { DVec3::X } else { DVec3::NEG_X });
    // The obstacle's outward normal nearest `closing`, and how deep inside it `closing` is.
    let (normal, depth) = if distance <= radii {
        (-toward, closing.dot(toward) + (radii - distance) / (horizon / 4.0).max(dt))
    } else {
        let (from_end, sine) = (closing - offset / horizon, radii / distance);
        if -from_end.dot(toward) > sine * from_end.length() {
            (from_end.normalize(), radii / horizon - from_end.length())
        } else {
            let aside = closing.reject_from_normalized(toward);
            let is_head_on = aside.length_squared() <= 1e-12 * closing.length_squared();
            let aside = if is_head_on { right_of(toward) } else { aside.normalize() };
            let normal = aside * (1.0 - sine * sine).sqrt() - toward * sine;
            (normal, -closing.dot(normal))
        }
    };
    // The more delayed has the advantage, so that no one is shouldered along for ever.
    let are_travelling =
        [ours, theirs].iter().all(|it| it.rank.precedence == Precedence::Travelling);
    let lead = if are_travelling { (ours.delay - theirs.delay) / FULL_PRIORITY } else { 0.0 };
    let advantage = lead.clamp(-1.0, 1.0) * (0.5 - LEAST_SHARE) * depth.signum();
    let share = if theirs.cooperates { 0.5 - advantage } else { 1.0 };
    HalfSpace { normal, least: ours.velocity.dot(normal) + share * depth }
}
