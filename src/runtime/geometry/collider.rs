//! A shape placed in the world.

use glam::DVec3;

use super::{Aabb, Ray, RayHit, Shape, Transform};

/// A shape and where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    /// The shape, in its own space.
    pub shape: Shape,
    /// From that space to the world.
    pub transform: Transform,
}

impl Collider {
    /// A shape placed by a transform.
    pub fn new(shape: Shape, transform: Transform) -> Self {
        Self { shape, transform }
    }

    /// A world box around the collider: the least one, except for a rotated mesh or voxel map,
    /// whose own box is rotated so that moving it costs nothing per triangle.
    pub fn bounds(&self) -> Aabb {
        let affine = self.transform.affine();
        match &self.shape {
            Shape::Sphere { radius } | Shape::Capsule { radius, .. } => {
                // Under a matrix, a unit ball reaches along each axis as far as that row is long.
                let ball = DVec3::from_array([0, 1, 2].map(|row| affine.matrix3.row(row).length()));
                let reach = ball * *radius + affine.matrix3.y_axis.abs() * self.shape.half_length();
                Aabb::new(affine.translation - reach, affine.translation + reach)
            }
            Shape::Hull(hull) => {
                let vertices = hull.surface().vertices().iter();
                Aabb::from_points(vertices.map(|vertex| affine.transform_point3(*vertex)))
            }
            shape => shape.local_bounds().transformed(&affine),
        }
    }

    /// Whether a world point is inside. A mesh has an inside only if it is closed.
    pub fn contains(&self, point: DVec3) -> bool {
        self.shape.contains(self.transform.inverse_affine().transform_point3(point))
    }

    /// Whether a world point is in solid matter. A closed mesh is hollow unless `marked_solid`, or
    /// it is a [solid instance](super::Instance::solid).
    pub fn is_solid_at(&self, point: DVec3, marked_solid: bool) -> bool {
        let point = self.transform.inverse_affine().transform_point3(point);
        match &self.shape {
            Shape::Mesh(_) if !marked_solid => false,
            Shape::Compound(compound) => compound.contains(point, marked_solid),
            shape => shape.contains(point),
        }
    }

    /// The nearest hit within `max_distance` that `accept` takes. It is offered back faces too.
    /// Mirroring does not turn fronts into backs.
    pub fn raycast(
        &self,
        ray: &Ray,
        max_distance: f64,
        mut accept: impl FnMut(&RayHit) -> bool,
    ) -> Option<RayHit> {
        let to_world = |hit: &RayHit| RayHit {
            point: ray.at(hit.distance),
            normal: self.transform.normal_to_world(hit.normal),
            ..*hit
        };
        let local = ray.transformed(&self.transform.inverse_affine());
        let hit = self.shape.raycast(&local, max_distance, |hit| accept(&to_world(hit)))?;
        Some(to_world(&hit))
    }
}
