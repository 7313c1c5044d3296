//! The outlines of the level's volumes.

use glam::DVec3;

use super::{Color, Drawing};
use crate::document::Document;

/// The thin edges of every volume, and the bold brackets at their corners.
pub(super) fn outlines(document: &Document) -> [Drawing; 2] {
    let (mut edges, mut brackets) = (Drawing::default(), Drawing::default());
    for (id, volume) in document.volumes().iter() {
        let is_selected = document.selection().contains(id);
        let color = if is_selected { Color::ORANGE } else { Color::SKY };
        let cube = volume.transform().affine();
        edges.oriented_box(&cube, color.alpha(if is_selected { 0.95 } else { 0.4 }));

        let length = (volume.size.max_element() * 0.03).min(volume.size.min_element() * 0.3);
        for corner in 0..8 {
            let signs = DVec3::from([0, 1, 2].map(|bit| f64::from(corner >> bit & 1) * 2.0 - 1.0));
            let point = cube.transform_point3(signs / 2.0);
            for axis in DVec3::AXES {
                let inward = cube.transform_vector3(-signs * axis).normalize_or_zero();
                brackets.line(point, point + inward * length, color.alpha(0.9));
            }
        }
    }
    [edges, brackets]
}
