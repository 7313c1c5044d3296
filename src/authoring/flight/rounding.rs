//! Bends a route's legs so that they meet smoothly at its waypoints.
//!
//! The curve must pass through each waypoint, so it cannot cut the corner. It takes a heading
//! between the two legs there, and swings wide before and after. A swing that is not clear is made
//! smaller until it is; if none is, the corner stays, and the agent stops to turn.

use glam::DVec3;
use voxwing_runtime::Effect;

use super::{Pilot, angle_between};
use crate::analysis::routes::Flight;

/// A swing rejoins its leg after at most this many of the agent's turning radii.
const RADII: f64 = 3.5;
const HALVINGS: i32 = 7;
/// The usual turn at one point of a sampled arc, in radians.
const TURN_PER_SAMPLE: f64 = 0.05;
/// A metre of a swing may cost this many times what a metre of the part that it replaces does.
const DEARER: f64 = 1.05;

/// A point, and the direction of flight there.
type Knot = [DVec3; 2];

/// The legs as one clear polyline.
pub(super) fn round(pilot: &Pilot, legs: &[Flight], is_loop: bool) -> Flight {
    let start = legs.first().map_or(DVec3::ZERO, |leg| leg.position_at(0.0));
    let legs: Vec<_> = legs.iter().filter(|leg| leg.length() > 0.0).collect();
    let count = legs.len();
    let heading_before = |leg: usize| {
        (is_loop || !leg.is_multiple_of(count))
            .then(|| heading(pilot, legs[(leg + count - 1) % count], legs[leg % count]))
    };
    let mut points = vec![start];
    for (index, leg) in legs.iter().enumerate() {
        points.extend(bend(pilot, leg, [heading_before(index), heading_before(index + 1)]));
    }
    points.dedup();
    Flight::new(points)
}

/// The direction in which to pass from one leg to the next: the one that leaves most room to swing.
fn heading(pilot: &Pilot, before: &Flight, after: &Flight) -> DVec3 {
    let (arriving, leaving) = (before.direction_at(before.length()), after.direction_at(0.0));
    let between = arriving + leaving;
    let side = arriving.cross(DVec3::Y).normalize_or(DVec3::X);
    let choices = match between.length() > 0.1 {
        true => vec![between.normalize(), arriving, leaving],
        // Out and back: any direction across the legs is between them.
        false => vec![side, -side, side.cross(arriving)],
    };
    let before = reversed(before);
    let room = |heading: DVec3| {
        let reach = |leg, heading| swing(pilot, leg, heading).map_or(0.0, |(reach, _)| reach);
        reach(&before, -heading).min(reach(after, heading))
    };
    // A later choice turns more sharply, so it must have far more room to be taken.
    let better = |best: (f64, DVec3), other: (f64, DVec3)| {
        if other.0 > 3.0 * best.0 { other } else { best }
    };
    let rated = choices.into_iter().map(|heading| (room(heading), heading));
    rated.reduce(better).map_or(leaving, |(_, heading)| heading)
}

/// A leg that leaves and arrives in the given directions, as far as there is room.
fn bend(pilot: &Pilot, leg: &Flight, [leaving, arriving]: [Option<DVec3>; 2]) -> Vec<DVec3> {
    let length = leg.length();
    let is_short = length <= 2.0 * RADII * pilot.limits.turning_radius();
    if let &[from, to] = leg.points()
        && is_short
        && leaving.or(arriving).is_some()
    {
        let [leaving, arriving] = [leaving, arriving].map(|it| it.unwrap_or((to - from) / length));
        if let Some(whole) = clear_arc(pilot, [from, leaving], [to, arriving], leg.points()) {
            return whole;
        }
    }
    let (begins, mut points) = leaving.and_then(|it| swing(pilot, leg, it)).unwrap_or_default();
    let (ends, tail) =
        arriving.and_then(|it| swing(pilot, &reversed(leg), -it)).unwrap_or_default();
    points.extend(leg.between(begins, length - ends));
    points.extend(tail.into_iter().rev());
    points
}

/// The widest clear arc that leaves a leg's start along `heading`, and how far along it rejoins.
fn swing(pilot: &Pilot, leg: &Flight, heading: DVec3) -> Option<(f64, Vec<DVec3>)> {
    let widest = (RADII * pilot.limits.turning_radius()).min(0.49 * leg.length());
    (0..=HALVINGS).find_map(|halvings| {
        let reach = widest / 2f64.powi(halvings);
        let rejoined = [leg.position_at(reach), leg.direction_at(reach)];
        let replaced = leg.between(0.0, reach);
        Some((reach, clear_arc(pilot, [leg.position_at(0.0), heading], rejoined, &replaced)?))
    })
}

fn reversed(leg: &Flight) -> Flight {
    Flight::new(leg.points().iter().rev().copied().collect())
}

/// A cubic Bézier curve, if it may be flown in place of `replaced`.
fn clear_arc(
    pilot: &Pilot,
    [from, leaving]: Knot,
    [to, arriving]: Knot,
    replaced: &[DVec3],
) -> Option<Vec<DVec3>> {
    let handle = 0.37 * from.distance(to);
    let (second, third) = (from + leaving * handle, to - arriving * handle);
    let turn = angle_between(leaving, third - second) + angle_between(third - second, arriving);
    let samples = (turn / TURN_PER_SAMPLE).ceil().max(1.0) as u32;
    let inner = (1..samples).map(|sample| {
        let t = f64::from(sample) / f64::from(samples);
        let (a, b, c) = (from.lerp(second, t), second.lerp(third, t), third.lerp(to, t));
        a.lerp(b, t).lerp(b.lerp(c, t), t)
    });
    let arc: Vec<_> = [from].into_iter().chain(inner).chain([to]).collect();
    let is_clear = |&[a, b]: &[DVec3; 2]| pilot.navigation.raycast(pilot.agent, a, b).is_none();
    let is_cheap = || mean_cost(pilot, &arc) <= DEARER * mean_cost(pilot, replaced);
    (arc.array_windows().all(is_clear) && is_cheap()).then_some(arc)
}

/// What a metre of a polyline costs, on average.
fn mean_cost(pilot: &Pilot, points: &[DVec3]) -> f64 {
    const SAMPLES: u32 = 32;
    let line = Flight::new(points.to_vec());
    let cost_at = |sample| {
        let point =
            line.position_at(line.length() * (f64::from(sample) + 0.5) / f64::from(SAMPLES));
        let factors = pilot.navigation.zones().iter().filter_map(|zone| {
            let Effect::Cost(factor) = zone.effect else { return None };
            let offset = zone.rotation.inverse() * (point - zone.center);
            offset.abs().cmple(zone.size / 2.0).all().then_some(factor)
        });
        factors.product::<f64>()
    };
    (0..SAMPLES).map(cost_at).sum::<f64>() / f64::from(SAMPLES)
}
