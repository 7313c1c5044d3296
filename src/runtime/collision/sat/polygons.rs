//! SAT for convex polygons: the axes are the normals of their sides.

use glam::DVec2;

use super::{Axis, Interval, Source};
use crate::collision::{Contact, TOUCH};

/// Every axis of two convex polygons, each given by its corners in order, either way round.
pub fn polygon_axes<'a>(a: &'a [DVec2], b: &'a [DVec2]) -> impl Iterator<Item = Axis<DVec2>> + 'a {
    let of_a = normals(a).map(|(side, normal)| (Source::FaceOfA(side), normal));
    let of_b = normals(b).map(|(side, normal)| (Source::FaceOfB(side), -normal));
    of_a.chain(of_b).map(|(source, direction)| {
        let shadow = |corners: &[DVec2]| Interval::around(corners.iter().map(|p| p.dot(direction)));
        Axis { source, direction, a: shadow(a), b: shadow(b) }
    })
}

/// The contact of two convex polygons, if they overlap or touch.
pub fn polygon_contact(a: &[DVec2], b: &[DVec2]) -> Option<Contact<DVec2>> {
    let axis = Axis::shallowest(polygon_axes(a, b))?;
    let points = match axis.source {
        Source::FaceOfA(index) => points_behind(side(a, index), axis.direction, b),
        Source::FaceOfB(index) => points_behind(side(b, index), -axis.direction, a),
        Source::Edges(..) | Source::Search => Vec::new(),
    };
    Some(Contact::new(axis.direction, axis.push(), points))
}

fn side(corners: &[DVec2], index: usize) -> [DVec2; 2] {
    [corners[index], corners[(index + 1) % corners.len()]]
}

/// The index and outward unit normal of each side that has a length.
fn normals(corners: &[DVec2]) -> impl Iterator<Item = (usize, DVec2)> + '_ {
    let sides = (0..corners.len()).map(|index| side(corners, index));
    let area: f64 = sides.clone().map(|[p, q]| (p - corners[0]).perp_dot(q - corners[0])).sum();
    let outward = if area > 0.0 { -1.0 } else { 1.0 };
    (sides.enumerate())
        .filter_map(move |(index, [p, q])| Some((index, (q - p).perp().try_normalize()? * outward)))
}

/// Trims the side of `other` that faces the reference side to the reference's width, and keeps
/// the ends that are behind it.
fn points_behind(reference: [DVec2; 2], outward: DVec2, other: &[DVec2]) -> Vec<DVec2> {
    let facing = normals(other).min_by(|a, b| a.1.dot(outward).total_cmp(&b.1.dot(outward)));
    let [from, to] = facing.map_or([other[0]; 2], |(index, _)| side(other, index));
    let along = outward.perp();
    let width = Interval::around(reference.map(|end| end.dot(along)));
    let trim = |end: DVec2| {
        let excess = end.dot(along) - end.dot(along).min(width.max).max(width.min);
        let slope = (to - from).dot(along);
        if slope == 0.0 { end } else { end - (to - from) * (excess / slope) }
    };
    let depth = |point: DVec2| (reference[0] - point).dot(outward);
    let ends = [trim(from), trim(to)];
    let least_depth = depth(ends[0]).max(depth(ends[1])).min(-TOUCH);
    let mut points: Vec<DVec2> = (ends.into_iter())
        .filter(|&end| depth(end) >= least_depth)
        .map(|end| end + outward * depth(end) * 0.5)
        .collect();
    points.dedup_by(|a, b| a.distance(*b) <= TOUCH);
    points
}
