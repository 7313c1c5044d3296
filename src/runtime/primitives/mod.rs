//! Boxes, rays, triangles and transforms: the arithmetic that all else stands on. Games find these
//! in [`geometry`](crate::geometry).

mod aabb;
mod frustum;
mod ray;
mod rotation;
mod transform;
mod triangle;

pub use aabb::Aabb;
pub use frustum::Frustum;
pub use ray::{Ray, RayHit};
pub use rotation::{angle_between, rotation_about, rotation_by, turn_toward};
pub use transform::{Transform, degrees_from_rotation, rotation_from_degrees};
pub use triangle::Triangle;
