//! Steering round neighbours, early and smoothly, by optimal reciprocal collision avoidance (ORCA;
//! van den Berg, Guy, Lin and Manocha, "Reciprocal n-Body Collision Avoidance", 2011).
//!
//! The relative velocities at which two balls meet within a time *horizon* form a cone with a round
//! end, the *velocity obstacle*. Each flier takes half of the least change that leaves it, which
//! allows it a half-space of velocities. ORCA assumes that velocity can jump and knows no walls,
//! so here it only proposes.

use glam::DVec3;

use super::body::Body;
use super::flier::Flier;
use super::segment::right_of;

/// Only the nearest few are steered round. The guard sees all.
const MOST_HEEDED: usize = 10;
const PASSES: usize = 4;
/// Steering takes radii as this much larger, to stay off the guard's fences.
pub(super) const COMFORT: f64 = 1.15;
/// The tangent of the angle by which a flier that is wholly held up bears right.
const BEAR_RIGHT: f64 = 0.8;

/// The velocities `v` with `v · normal >= least`.
#[derive(Clone, Copy, Default)]
struct HalfSpace {
    normal: DVec3,
    least: f64,
}

/// Bends a wanted velocity to the right, the more the flier is held up. This breaks every symmetry,
/// and turns a crowd that meets from all sides into a roundabout.
pub(super) fn bear_right(wanted: DVec3, hindrance: f64) -> DVec3 {
    let aside = right_of(wanted) * wanted.length() * BEAR_RIGHT * hindrance;
    (wanted + aside).clamp_length_max(wanted.length())
}

/// The velocity near `wanted` that meets no neighbour soon.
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
    let horizon = horizon.max(dt);
    let (mut allowed, mut count) = ([HalfSpace::default(); MOST_HEEDED], 0);
    for (_, theirs) in nearest(ours, neighbours).into_iter().flatten() {
        allowed[count] = half_space(ours, theirs, horizon, dt);
        count += 1;
    }
    // Hildreth's method: project onto each half-space in turn, first taking back what that one
    // pushed before. If they have nothing in common, the nearest neighbour has the last word.
    let (mut velocity, mut pushed) = (wanted, [0.0; MOST_HEEDED]);
    for _ in 0..PASSES {
        for (HalfSpace { normal, least }, pushed) in allowed[..count].iter().zip(&mut pushed).rev()
        {
            let push = (least - velocity.dot(*normal)).max(-*pushed);
            velocity += normal * push;
            *pushed += push;
        }
    }
    velocity.clamp_length_max(limits.speed)
}

/// The nearest first, each with its gap.
fn nearest<'a>(
    ours: &Body,
    neighbours: impl Iterator<Item = &'a Body>,
) -> [Option<(f64, &'a Body)>; MOST_HEEDED] {
    let mut nearest = [None; MOST_HEEDED];
    for theirs in neighbours {
        let gap = theirs.position().distance(ours.position()) - theirs.radius;
        let mut place = MOST_HEEDED;
        while place > 0 && nearest[place - 1].is_none_or(|(other, _)| gap < other) {
            place -= 1;
            nearest.copy_within(place..(place + 1).min(MOST_HEEDED - 1), place + 1);
        }
        if place < MOST_HEEDED {
            nearest[place] = Some((gap, theirs));
        }
    }
    nearest
}

fn half_space(ours: &Body, theirs: &Body, horizon: f64, dt: f64) -> HalfSpace {
    let (offset, closing) = (theirs.position() - ours.position(), ours.velocity - theirs.velocity);
    let (distance, radii) = (offset.length(), (ours.radius + theirs.radius) * COMFORT);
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
    let share = if theirs.cooperates { 0.5 } else { 1.0 };
    HalfSpace { normal, least: ours.velocity.dot(normal) + share * depth }
}
