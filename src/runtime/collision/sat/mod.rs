//! The separating axis test (SAT).
//!
//! Two convex shapes are apart exactly when there is a direction, an *axis*, on which their shadows
//! do not overlap. For shapes with flat sides only a few axes need trying: the normal of each face,
//! and in 3D the cross product of an edge of one with an edge of the other. If the shadows overlap
//! on all of them, the axis with the least overlap is the shortest way to part the shapes.
//!
//! Read `polygons` first, which is the whole idea in 2D; then `polytopes` for any hull. `boxes` and
//! `box_triangle` are the same test, worked out in advance for the commonest shapes.
//!
//! Touching counts as contact. A normal points from the first shape, `a`, toward the second, `b`.

pub(super) mod axis;
mod box_triangle;
mod boxes;
mod points;
pub(super) mod polygons;
mod polytopes;

pub(crate) use axis::{Axis, Interval, Source};
pub use box_triangle::box_touches_triangle;
pub use boxes::OrientedBox;
pub use polygons::polygon_contact;
pub(super) use polytopes::Polytope;

/// Edges are parallel when the squared sine of their angle is below this. Their cross product is
/// then mostly rounding, and the face axes give the same answer to a millionth of the shapes' size.
const PARALLEL: f64 = 1e-12;
