//! Contacts with meshes, triangle by triangle through each mesh's own tree.

use std::sync::LazyLock;

use glam::{DAffine3, DVec3};

use super::convex::Convex;
use super::sat::box_touches_triangle;
use super::{Contact, TOUCH};
use crate::geometry::{Aabb, Collider, ConvexHull, Shape, Transform, Triangle};

/// The most points that one contact with a mesh lists.
const MAX_POINTS: usize = 32;

static UNIT_CUBE: LazyLock<ConvexHull> = LazyLock::new(|| {
    let corners = Aabb::from_center_size(DVec3::ZERO, DVec3::ONE).corners();
    ConvexHull::new(&corners).expect("a cube has volume")
});

/// One side of a pair, placed relative to the pair's origin.
pub(super) enum Part<'a> {
    Convex(Convex),
    Mesh { shape: &'a Shape, affine: DAffine3, inverse: DAffine3 },
}

/// The contact of the deepest pair of pieces, with the points of all pairs.
pub(super) struct Deepest {
    pub contact: Contact,
    pub triangles: [Option<Triangle>; 2],
}

impl<'a> Part<'a> {
    pub fn new(collider: &'a Collider, origin: DVec3) -> Self {
        let position = collider.transform.position - origin;
        let transform = Transform { position, ..collider.transform };
        match &collider.shape {
            Shape::Box { size } => {
                let scale = transform.scale * *size;
                Self::Convex(Convex::hull(&UNIT_CUBE, &Transform { scale, ..transform }))
            }
            Shape::Sphere { radius } | Shape::Capsule { radius, .. } => {
                Self::Convex(Convex::capsule(*radius, collider.shape.half_length(), &transform))
            }
            Shape::Hull(hull) => Self::Convex(Convex::hull(hull, &transform)),
            shape => Self::Mesh {
                shape,
                affine: transform.affine(),
                inverse: transform.inverse_affine(),
            },
        }
    }

    pub fn convex(&self) -> Option<&Convex> {
        match self {
            Self::Convex(convex) => Some(convex),
            Self::Mesh { .. } => None,
        }
    }

    fn instance_count(&self) -> usize {
        match self {
            Self::Mesh { shape: Shape::Compound(compound), .. } => compound.instances().len(),
            _ => 1,
        }
    }

    fn bounds(&self) -> Aabb {
        match self {
            Self::Convex(convex) => convex.bounds(),
            Self::Mesh { shape, affine, .. } => shape.local_bounds().transformed(affine),
        }
    }

    /// Visits the convex pieces that may reach into a region: the whole shape, or its triangles there.
    fn for_each_piece(&self, region: &Aabb, mut visit: impl FnMut(&Convex, Option<Triangle>)) {
        let region = region.grown(TOUCH);
        match self {
            Self::Convex(convex) => visit(convex, None),
            Self::Mesh { shape, affine, inverse } => {
                shape.for_each_triangle_in(&region.transformed(inverse), |triangle| {
                    let triangle = triangle.transformed(affine);
                    // A triangle with no area has no side to be pushed out of.
                    if triangle.scaled_normal() != DVec3::ZERO
                        && box_touches_triangle(region.center(), region.size() * 0.5, &triangle)
                    {
                        visit(&Convex::triangle(triangle), Some(triangle));
                    }
                });
            }
        }
    }
}

/// A convex piece, and the triangle that it is, if it is one.
type Piece<'a> = (&'a Convex, Option<Triangle>);

pub(super) fn deepest(a: &Part<'_>, b: &Part<'_>) -> Option<Deepest> {
    let mut best: Option<Deepest> = None;
    let mut points = Vec::new();
    let mut test = |(piece_a, triangle_a): Piece, (piece_b, triangle_b): Piece| {
        let Some(contact) = piece_a.contact(piece_b) else {
            return;
        };
        points.extend(&contact.points);
        if best.as_ref().is_none_or(|best| contact.depth > best.contact.depth) {
            best = Some(Deepest { contact, triangles: [triangle_a, triangle_b] });
        }
    };
    // The outer side is walked piece by piece, and the inner one through its trees. So the ground
    // asks a forest for the triangles near it, and not every leaf asks the ground.
    let is_swapped = a.instance_count() > b.instance_count();
    let (outer, inner) = if is_swapped { (b, a) } else { (a, b) };
    outer.for_each_piece(&inner.bounds(), |piece, triangle| {
        inner.for_each_piece(&piece.bounds(), |near, near_triangle| match is_swapped {
            false => test((piece, triangle), (near, near_triangle)),
            true => test((near, near_triangle), (piece, triangle)),
        });
    });
    let mut best = best?;
    let kept = &mut best.contact.points;
    for point in points.iter().step_by(points.len().div_ceil(MAX_POINTS).max(1)) {
        if kept.len() < MAX_POINTS && kept.iter().all(|other| other.distance(*point) > 1e-6) {
            kept.push(*point);
        }
    }
    Some(best)
}
