//! The nearest pair of points of two simple shapes. The first of a pair is on the first shape.

use glam::DVec3;
use voxwing_runtime::geometry::{Aabb, Triangle};

pub type Segment = [DVec3; 2];
pub type Pair = [DVec3; 2];

pub fn gap([a, b]: Pair) -> f64 {
    a.distance(b)
}

fn nearest_of(pairs: impl IntoIterator<Item = Pair>) -> Pair {
    let squared = |[a, b]: &Pair| a.distance_squared(*b);
    pairs.into_iter().min_by(|a, b| squared(a).total_cmp(&squared(b))).unwrap_or_default()
}

pub fn on_segment([from, to]: Segment, point: DVec3) -> DVec3 {
    let share = (point - from).dot(to - from) / from.distance_squared(to);
    if share > 0.0 { from.lerp(to, share.min(1.0)) } else { from }
}

/// From where the two lines pass closest, each point is moved onto its segment in turn.
fn segment_segment(first: Segment, second: Segment) -> Pair {
    let (along, other) = (first[1] - first[0], second[1] - second[0]);
    let normal = along.cross(other);
    let share = (second[0] - first[0]).cross(other).dot(normal) / normal.length_squared();
    let start = if share > 0.0 { first[0] + along * share.min(1.0) } else { first[0] };
    let on_second = on_segment(second, start);
    [on_segment(first, on_second), on_second]
}

/// The pair has an end of the segment, or a point of an edge, or the segment pierces the face.
pub fn segment_triangle(segment @ [from, to]: Segment, triangle: &Triangle) -> Pair {
    let to_face = |point| [point, triangle.closest_point(point)];
    if from == to {
        return to_face(from);
    }
    let [a, b, c] = triangle.0;
    let [rise, fall] = segment.map(|end| (b - a).cross(c - a).dot(end - a));
    let pierced = (rise * fall < 0.0).then(|| from.lerp(to, rise / (rise - fall)));
    let edges = [[a, b], [b, c], [c, a]].map(|edge| segment_segment(segment, edge));
    nearest_of(segment.into_iter().chain(pierced).map(to_face).chain(edges))
}

/// The pair has a point of one of the box's edges or of the triangle's, and only a corner of the
/// triangle can be nearer to a face than an edge of the box is. Touching is for SAT to find.
pub fn box_triangle(space: &Aabb, triangle: &Triangle) -> Pair {
    let edges = space.corners().into_iter().flat_map(|corner| {
        DVec3::AXES.map(|axis| [corner, (corner + axis * space.size()).min(space.max)])
    });
    let corners = triangle.0.map(|corner| [corner.clamp(space.min, space.max), corner]);
    nearest_of(edges.map(|edge| segment_triangle(edge, triangle)).chain(corners))
}

/// Of two convex solids, each given by its nearest point to any other. Stepping from one to the
/// other and back closes in on the pair.
pub fn convex_convex(
    start: DVec3,
    first: impl Fn(DVec3) -> DVec3,
    second: impl Fn(DVec3) -> DVec3,
) -> Pair {
    let on_first = (0..256).fold(start, |point, _| first(second(point)));
    [on_first, second(on_first)]
}

/// A solid ellipsoid about the origin, drawn out along Y: a sphere or a capsule under any scale.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub radii: DVec3,
    pub half_length: f64,
}

impl Round {
    /// A point inside is its own nearest.
    ///
    /// The nearest point to `p` is `r² p / (r² + t)`, for the `t` that puts it on the surface.
    /// That equation is convex in `t`, so Newton's steps from below never overshoot.
    pub fn closest_point(&self, point: DVec3) -> DVec3 {
        let on_axis = DVec3::Y * point.y.clamp(-self.half_length, self.half_length);
        let (offset, squares) = (point - on_axis, self.radii * self.radii);
        let mut t = (self.radii * offset.abs() - squares).max_element().max(0.0);
        for _ in 0..32 {
            let terms = (self.radii * offset / (squares + t)).powf(2.0);
            let excess = terms.element_sum() - 1.0;
            if excess < 1e-14 {
                break;
            }
            t += excess / (2.0 * (terms / (squares + t)).element_sum());
        }
        on_axis + squares * offset / (squares + t)
    }

    /// The distance to a convex solid has one minimum along a line, which cutting in thirds finds.
    pub fn with_segment(&self, [mut from, mut to]: Segment) -> Pair {
        let pair = |point| [point, self.closest_point(point)];
        for _ in 0..if from == to { 0 } else { 48 } {
            let (near, far) = (from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0));
            if gap(pair(near)) <= gap(pair(far)) { to = far } else { from = near }
        }
        pair(from)
    }
}
