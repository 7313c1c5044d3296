//! Boxes, rays, triangles and the shapes that levels are made of.
//!
//! Lengths are metres in `f64`. Space is right-handed with Y up. Every overlap test counts
//! touching as overlapping.

mod closure;
mod collider;
mod compound;
mod heightfield;
mod hull;
mod mesh;
mod quickhull;
mod shape;
mod tessellate;
mod voxel_map;

pub use crate::primitives::{
    Aabb, Frustum, Ray, RayHit, Transform, Triangle, degrees_from_rotation, rotation_from_degrees,
};
pub use collider::Collider;
pub use compound::{Compound, Instance};
pub use heightfield::Heightfield;
pub use hull::ConvexHull;
pub use mesh::TriangleMesh;
pub use shape::Shape;
pub use voxel_map::VoxelMap;

/// Why points do not make the shape that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// A coordinate is NaN or infinite.
    #[error("point {index} has a coordinate that is not a finite number")]
    NotFinite {
        /// The point's place in the list, from 0.
        index: usize,
    },
    /// A triangle names a vertex that is not in the list.
    #[error("a triangle uses vertex {index}, but there are only {count} vertices")]
    NoSuchVertex {
        /// The index that the triangle holds.
        index: u32,
        /// How many vertices there are.
        count: usize,
    },
    /// The points of a hull enclose no volume.
    #[error(
        "a hull needs at least four points that do not lie in one plane; give it some thickness"
    )]
    Flat,
    /// The heights of a heightfield are not whole rows, or it has no size.
    #[error(
        "a heightfield needs two or more whole rows of two or more heights, and a size above 0"
    )]
    NotAGrid,
}

fn require_finite(points: &[glam::DVec3]) -> Result<(), GeometryError> {
    match points.iter().position(|point| !point.is_finite()) {
        Some(index) => Err(GeometryError::NotFinite { index }),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests;
