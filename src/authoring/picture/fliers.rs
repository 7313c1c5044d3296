//! The one small mesh that stands for every flier, and a batch that draws a crowd of them.

use std::sync::{Arc, LazyLock};

use glam::{DAffine3, DQuat, DVec3, dvec3};
use voxwing_runtime::geometry::{Shape, TriangleMesh};

use super::{Batch, Color, Look, Surface};

/// A flier as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Craft {
    pub position: DVec3,
    /// Turns a model whose nose is at -Z and whose top is at +Y.
    pub orientation: DQuat,
    pub radius: f64,
    pub color: Color,
}

static DART: LazyLock<Arc<Surface>> = LazyLock::new(|| Arc::new(dart()));

/// A swept wing with a ridged body and a fin, inside the ball of radius 1.
fn dart() -> Surface {
    let (nose, tail) = (dvec3(0.0, 0.0, -1.0), dvec3(0.0, 0.02, 0.5));
    let (back, keel) = (dvec3(0.0, 0.25, 0.05), dvec3(0.0, -0.17, 0.1));
    let (shoulder, tip) = (dvec3(0.27, 0.0, -0.1), dvec3(0.8, -0.08, 0.59));
    let (fin, root) = (dvec3(0.0, 0.55, 0.75), dvec3(0.05, 0.06, 0.42));
    // The right half, each face anticlockwise from outside.
    let right = [
        [nose, back, shoulder],
        [shoulder, back, tail],
        [shoulder, tail, tip],
        [nose, shoulder, keel],
        [shoulder, tip, keel],
        [keel, tip, tail],
        [back, fin, root],
        [root, fin, tail],
        [back, root, tail],
    ];
    let left = right.map(|[a, b, c]| [a, c, b].map(|point| point.with_x(-point.x)));
    let corners = [right, left].concat().concat();
    let indices = (0..corners.len() as u32 / 3).map(|face| [0, 1, 2].map(|it| 3 * face + it));
    let indices = indices.collect();
    let mesh = TriangleMesh::new(corners, indices).expect("its corners are finite");
    Surface::of(&Shape::Mesh(Arc::new(mesh))).without_creases()
}

impl Batch {
    /// One instance for each, of at least the radius that `least_radius` gives for its place, so
    /// that a far one can still be seen. `None` if there are none.
    pub fn of_fliers(
        fliers: impl IntoIterator<Item = Craft>,
        least_radius: impl Fn(DVec3) -> f64,
    ) -> Option<Self> {
        let mut fliers = fliers.into_iter().peekable();
        let mut batch = Self {
            surface: Arc::clone(&DART),
            origin: fliers.peek()?.position,
            rows: Default::default(),
            look: Look { selected: false, mirrored: false, solid: false },
        };
        for Craft { position, orientation, radius, color } in fliers {
            let scale = DVec3::splat(radius.max(least_radius(position)));
            let place = DAffine3::from_scale_rotation_translation(scale, orientation, position);
            batch.push(&place, color);
        }
        Some(batch)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn the_mesh_faces_outward_and_keeps_within_the_fliers_ball() {
        let corners = DART.positions.iter().map(|&it| DART.origin + Vec3::from(it).as_dvec3());
        let corners: Vec<_> = corners.collect();
        assert!(corners.iter().all(|corner| corner.length() < 1.0 + 1e-6));
        let faces = corners.as_chunks::<3>().0;
        // The faces of a closed surface, turned one way, have areas that cancel.
        let area: DVec3 = faces.iter().map(|&[a, b, c]| (b - a).cross(c - a)).sum();
        let volume: f64 = faces.iter().map(|&[a, b, c]| a.cross(b).dot(c)).sum();
        assert!(area.length() < 1e-6 && volume > 0.0, "{area} {volume}");
    }
}
