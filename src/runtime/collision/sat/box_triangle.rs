//! SAT for an axis-aligned box against a triangle, on 13 axes.

use glam::DVec3;

use super::Interval;
use crate::geometry::Triangle;

/// Whether a triangle overlaps or touches an axis-aligned box. It may have no area.
///
/// The axes are the box's three, the triangle's normal, and the nine crosses of their edges. None
/// needs unit length for a yes or no, and one of no length gives two shadows at 0, which touch.
pub fn box_touches_triangle(center: DVec3, half_size: DVec3, triangle: &Triangle) -> bool {
    let [a, b, c] = triangle.0.map(|corner| corner - center);
    if a.min(b).min(c).cmpgt(half_size).any() || a.max(b).max(c).cmplt(-half_size).any() {
        return false;
    }
    let overlaps_on = |axis: DVec3| {
        let shadow = Interval::around([a, b, c].map(|corner| corner.dot(axis)));
        let reach = half_size.dot(axis.abs());
        shadow.min <= reach && shadow.max >= -reach
    };
    let edges = [b - a, c - b, a - c];
    overlaps_on(edges[0].cross(edges[1]))
        && edges.iter().all(|edge| DVec3::AXES.iter().all(|axis| overlaps_on(axis.cross(*edge))))
}
