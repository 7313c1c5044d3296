//! The part of space that a camera sees.

use glam::{DMat4, DVec3, DVec4};

use super::Aabb;

/// Six planes that face inward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// A point `p` is inside where `plane.dot(p.extend(1.0)) >= 0` for all six.
    planes: [DVec4; 6],
}

impl Frustum {
    /// The frustum of a matrix from world space to OpenGL's clip space, in which x, y and z all
    /// run from -w to w.
    pub fn from_view_projection(matrix: DMat4) -> Self {
        let [x, y, z, w] = std::array::from_fn(|row| matrix.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, w + z, w - z] }
    }

    /// Whether the point is inside.
    pub fn contains_point(&self, point: DVec3) -> bool {
        self.may_overlap(&Aabb::new(point, point))
    }

    /// False only if the box is wholly behind one plane. A box just outside an edge of the frustum
    /// can pass, which is harmless for culling.
    pub fn may_overlap(&self, bounds: &Aabb) -> bool {
        self.planes.iter().all(|plane| {
            let normal = plane.truncate();
            let innermost = DVec3::select(normal.cmpge(DVec3::ZERO), bounds.max, bounds.min);
            normal.dot(innermost) + plane.w >= 0.0
        })
    }
}
