//! Bends a taut path to an agent's [`Taste`](crate::Taste).
//!
//! A taste never makes a way impossible, so the search has chosen the way already, with only the cost
//! of climbing counted. [`room`] then pushes the path off the walls, and [`band`] lifts or lowers it to
//! the height that is wanted. Each changes only what it has checked to be clear.

pub(super) mod band;
pub(super) mod room;

use glam::DVec3;

use crate::space::View;

/// A change may add this share of a line's length by going further into cost zones.
const DEARER: f64 = 0.05;

/// Whether a clear line may take the place of another: it is clear too, and in no dearer zones.
fn may_replace(space: View, [from, to]: [DVec3; 2], old: [DVec3; 2]) -> bool {
    let rate =
        |[from, to]: [DVec3; 2]| (space.cost(from, to) + 1e-30) / (from.distance(to) + 1e-30);
    let is_no_dearer = !space.has_costs() || rate([from, to]) <= rate(old) * (1.0 + DEARER);
    is_no_dearer && space.is_clear(from, to)
}

/// How far from a free point one can fly along a unit vector, up to `most` metres.
fn free_run(space: View, from: DVec3, direction: DVec3, most: f64) -> f64 {
    most * space.first_stop(from, from + direction * most).unwrap_or(1.0)
}
