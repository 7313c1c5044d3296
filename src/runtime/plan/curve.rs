//! The flight curve: a taut path with its corners rounded.
//!
//! A taut path's corners lie on the very edges that it bends round, so a curve that cut inside them
//! would hit those edges. This one passes *through* each corner, heading between the two legs, and
//! swings wide before and after. Each leg becomes a cubic Bézier curve, and a swing that is not
//! clear is made smaller until it is.

use glam::DVec3;

use crate::primitives::angle_between;
use crate::space::View;

/// The most that the sampled curve turns at one point, in radians, where there is room.
const TURN_PER_SAMPLE: f64 = 0.1;
/// A swing is halved at most this often before its leg is left straight.
const TRIES: u32 = 8;
/// The cosine of 25°. One arc that left its leg more steeply would be over 3% longer than it.
const GENTLE: f64 = 0.9;
/// A swing may add this share of its cost by going further into cost zones.
const DEARER: f64 = 0.02;

/// Fills `curve` with a clear polyline that follows the flight curve of a clear `path`.
pub(super) fn sample(space: View, path: &[DVec3], curve: &mut Vec<DVec3>) {
    curve.clear();
    curve.push(path[0]);
    for leg in 0..path.len() - 1 {
        let (from, to) = (path[leg], path[leg + 1]);
        let headings = [heading(path, leg), heading(path, leg + 1)];
        let Some(along) = (to - from).try_normalize() else {
            continue;
        };
        // The two swings meet on the straight leg when they must be small, and are one arc when not.
        let length = from.distance(to);
        let is_gentle = headings.iter().all(|heading| heading.dot(along) > GENTLE);
        if !(is_gentle && append_if_clear(space, curve, [from, headings[0], headings[1], to])) {
            let swing = |halvings| length / f64::from(2u32 << halvings);
            (0..TRIES).any(|tries| {
                append_if_clear(
                    space,
                    curve,
                    [from, headings[0], along, from + along * swing(tries)],
                )
            });
            let rejoined = curve.len();
            (0..TRIES).any(|tries| {
                curve.truncate(rejoined);
                curve.push(to - along * swing(tries));
                append_if_clear(space, curve, [to - along * swing(tries), along, headings[1], to])
            });
            curve.push(to);
        }
    }
    curve.dedup_by(|a, b| a.distance_squared(*b) < 1e-18);
    curve.truncate(curve.len().max(2) - 1);
    curve.extend(path.last());
}

/// The direction of flight at a corner. It leans toward the shorter leg, which has less room to swing.
fn heading(path: &[DVec3], corner: usize) -> DVec3 {
    let lean = |leg: DVec3| leg / (libm::pow(leg.length(), 1.5) + 1e-30);
    let before = lean(path[corner] - path[corner.saturating_sub(1)]);
    let after = lean(path[(corner + 1).min(path.len() - 1)] - path[corner]);
    (before + after).normalize_or_zero()
}

/// Appends the arc that leaves one point and arrives at another in the given directions.
fn append_if_clear(
    space: View,
    curve: &mut Vec<DVec3>,
    [from, leaving, arriving, to]: [DVec3; 4],
) -> bool {
    let handle = from.distance(to) / 3.0;
    let controls = [from, from + leaving * handle, to - arriving * handle, to];
    let middle = (controls[2] - controls[1]).normalize_or_zero();
    let turn = angle_between(leaving, middle) + angle_between(middle, arriving);
    let samples = (1.5 * turn / TURN_PER_SAMPLE).ceil().max(1.0) as u32;
    let surcharge = |a: DVec3, b: DVec3| space.cost(a, b) - a.distance(b);
    let mut allowance = surcharge(from, to).max(0.0) + DEARER * space.cost(from, to);
    let (kept, mut previous) = (curve.len(), from);
    for sample in 1..=samples {
        let point = if sample == samples {
            to
        } else {
            bezier(controls, f64::from(sample) / f64::from(samples))
        };
        allowance -= surcharge(previous, point).max(0.0);
        let is_inside = sample == samples || space.layout.holds(point);
        if !(allowance >= 0.0 && is_inside && space.is_clear(previous, point)) {
            curve.truncate(kept);
            return false;
        }
        curve.push(point);
        previous = point;
    }
    true
}

fn bezier([a, b, c, d]: [DVec3; 4], t: f64) -> DVec3 {
    let (ab, bc, cd) = (a.lerp(b, t), b.lerp(c, t), c.lerp(d, t));
    ab.lerp(bc, t).lerp(bc.lerp(cd, t), t)
}
