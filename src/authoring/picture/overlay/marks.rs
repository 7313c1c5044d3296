//! Marks that make a line or a point in the air easy to read.

use std::sync::Arc;

use glam::DVec3;
use voxwing_runtime::geometry::Ray;

use crate::document::{Document, ObjectId};
use crate::picture::{Color, Drawing, Style};

const CASING: Color = Color::rgb(8, 16, 24).alpha(0.55);

/// Lays each line on a wider dark one, which sets it off from a level of any colour.
pub fn cased(lines: Drawing, width: f32) -> [(Arc<Drawing>, Style); 2] {
    let mut casing = Drawing::default();
    lines.lines().for_each(|([from, to], _)| casing.line(from, to, CASING));
    [(casing, width * 1.4 + 0.8), (lines, width)]
        .map(|(drawing, width)| (Arc::new(drawing), Style::X_RAY.width(width)))
}

/// A line from an end down to the floor, with a ring there, which shows how high the end is.
pub fn drop_line(
    drawing: &mut Drawing,
    document: &Document,
    end: DVec3,
    radius: f64,
    color: Color,
) {
    if let Some(floor) = point_below(document, end) {
        drawing.line(end, floor, color);
        drawing.circle(floor, DVec3::Y, radius.max(0.25), color);
    }
}

/// A diamond that marks an end in a picture with no handles.
pub fn end_marker(drawing: &mut Drawing, center: DVec3, radius: f64, color: Color) {
    for octant in 0..8 {
        let sign = |axis: usize| if octant >> axis & 1 == 0 { radius } else { -radius };
        drawing
            .shaded_triangle([0, 1, 2].map(|axis| center + DVec3::AXES[axis] * sign(axis)), color);
    }
}

/// The nearest visible surface straight below a point.
fn point_below(document: &Document, point: DVec3) -> Option<DVec3> {
    let is_visible = |index, _: &_| document.is_visible(ObjectId::from_index(index));
    document.world().raycast(&Ray::new(point, DVec3::NEG_Y), is_visible).map(|(_, hit)| hit.point)
}
