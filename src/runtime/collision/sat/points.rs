//! From the deciding axis to the points of contact, in 3D.
//!
//! If the axis belongs to a face, that is the *reference* face, and the face of the other shape that
//! looks most directly at it is the *incident* face. The incident face is trimmed to the reference's
//! outline, and its corners that lie behind the reference are the points. If the axis belongs to
//! two edges, the one point is where they pass each other.

use glam::DVec3;

use crate::collision::TOUCH;

/// Passes to `keep` the corners of the part of a convex polygon where `excess`, a linear function, is at most zero.
#[inline]
pub(super) fn clip(polygon: &[DVec3], excess: impl Fn(DVec3) -> f64, mut keep: impl FnMut(DVec3)) {
    let Some(&(mut from)) = polygon.last() else {
        return;
    };
    let mut from_excess = excess(from);
    for &to in polygon {
        let to_excess = excess(to);
        // A corner on the boundary is kept as it is, so that rounding does not make two of it.
        let (least, most) = (from_excess.min(to_excess), from_excess.max(to_excess));
        if least < -TOUCH && most > TOUCH {
            keep(from + (to - from) * (from_excess / (from_excess - to_excess)));
        }
        if to_excess <= TOUCH {
            keep(to);
        }
        (from, from_excess) = (to, to_excess);
    }
}

/// The trimmed face's corners that are behind the reference plane, each moved halfway out to it.
/// Where rounding has left none, the incident shape's `deepest` corner stands in.
#[inline]
pub(super) fn behind_plane(
    trimmed: &[DVec3],
    outward: DVec3,
    offset: f64,
    deepest: impl FnOnce() -> DVec3,
) -> Vec<DVec3> {
    let depth = |point: DVec3| offset - outward.dot(point);
    let halfway = |point: DVec3| point + outward * (depth(point) * 0.5);
    let mut points = Vec::with_capacity(trimmed.len());
    points.extend(trimmed.iter().copied().filter(|&point| depth(point) >= -TOUCH).map(halfway));
    if points.is_empty() {
        points.push(halfway(deepest()));
    }
    points
}

/// The point halfway between two edges that are not parallel, where they are closest.
#[inline]
pub(super) fn between_edges(a: [DVec3; 2], b: [DVec3; 2]) -> DVec3 {
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    let normal = along_a.cross(along_b);
    let moment = normal.cross(b[0] - a[0]) / normal.length_squared().max(f64::MIN_POSITIVE);
    let on_a = a[0] + along_a * moment.dot(along_b).clamp(0.0, 1.0);
    let on_b = b[0] + along_b * moment.dot(along_a).clamp(0.0, 1.0);
    (on_a + on_b) * 0.5
}
