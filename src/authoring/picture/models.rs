//! A human figure to judge size by, and the highlight on one part of a mesh.

use glam::{DAffine3, DVec3};
use voxwing_runtime::geometry::Shape;

use super::{Color, Drawing};
use crate::document::meshes::{FIGURE_HEIGHT, model_of};
use crate::document::{Document, ObjectId};

/// A person who stands on `feet`, with an agent of `radius` hovering at their side.
pub fn figure(feet: DVec3, radius: Option<f64>) -> Drawing {
    /// The radius of each limb, its length, and its centre's place sideways and up.
    const LIMBS: [[f64; 4]; 6] = [
        [0.12, 0.27, 0.0, FIGURE_HEIGHT - 0.135],
        [0.18, 0.76, 0.0, 1.15],
        [0.055, 0.7, -0.25, 1.12],
        [0.055, 0.7, 0.25, 1.12],
        [0.08, 0.98, -0.1, 0.49],
        [0.08, 0.98, 0.1, 0.49],
    ];
    let mut drawing = Drawing::default();
    let mut add = |shape: Shape, offset: DVec3, color| {
        let place = DAffine3::from_translation(feet + offset);
        for triangle in shape.surface().triangles() {
            drawing.shaded_triangle(triangle.transformed(&place).0, color);
        }
    };
    for [radius, height, x, y] in LIMBS {
        add(Shape::Capsule { radius, height }, DVec3::new(x, y, 0.0), Color::ORANGE);
    }
    if let Some(radius) = radius {
        let beside = DVec3::new(0.6 + radius, radius.max(1.3), 0.0);
        add(Shape::Sphere { radius }, beside, Color::SKY);
    }
    drawing
}

/// One part of an object's file, where it lies in the level, whether or not it is included.
pub fn part_highlight(document: &Document, id: ObjectId, name: &str) -> Option<Drawing> {
    /// A larger part gets only its box, so that choosing it stays instant.
    const MOST_TRIANGLES: usize = 100_000;
    let object = document.get(id)?;
    let (mesh, model) = (object.mesh()?, model_of(document, object)?);
    let part = model.part(name)?;
    let mut drawing = Drawing::default();
    let (to_metres, place) = (mesh.options.to_metres(model.format()), object.transform().affine());
    drawing.aabb(&part.bounds(to_metres).transformed(&place), Color::SKY);
    let is_small = part.triangle_count() <= MOST_TRIANGLES;
    for corners in part.triangles().take_while(|_| is_small) {
        let corners = corners.map(|corner| place.transform_point3(to_metres * corner));
        drawing.triangle(corners, Color::BLUE.alpha(0.45));
    }
    Some(drawing)
}
