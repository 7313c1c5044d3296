//! The box to take out, as six planes in the space of the shape that it cuts.

use glam::{DAffine3, DQuat, DVec3};
use voxwing_runtime::geometry::{Aabb, Triangle, TriangleMesh};

use super::clip::Clipped;
use super::seams::{Edge, ordered};

/// A hole is this much larger, in metres, than its opening. A door exactly as deep as its wall then
/// leaves no film of it, and no face of a level lies in one of the planes, the number being no
/// round one.
const MARGIN: f64 = 1.037e-4;

/// One face of a hole. Its normal points out of the hole.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    normal: DVec3,
    offset: f64,
}

impl Plane {
    /// In metres of the world, however the shape is scaled.
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) + self.offset
    }

    pub fn has_inside(&self, point: DVec3) -> bool {
        self.height(point) < 0.0
    }

    /// Where an edge crosses. Both of its triangles get the same point, to the last bit.
    pub fn crossing(&self, edge: Edge) -> DVec3 {
        let ([from, to], _) = ordered(edge);
        let share = self.height(from) / (self.height(from) - self.height(to));
        from.lerp(to, share).max(from.min(to)).min(from.max(to))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hole {
    /// Plane `2 * axis` is at the high end of that axis of the box, and the next at the low end.
    pub(super) planes: [Plane; 6],
    /// Round the box, in the shape's space.
    pub(super) bounds: Aabb,
}

impl Hole {
    /// A box of the world, as it is met by a shape that `placement` carries into the world.
    pub fn new(center: DVec3, rotation: DQuat, size: DVec3, placement: &DAffine3) -> Self {
        let plane = |face: usize| {
            let outward = rotation * DVec3::AXES[face / 2] * [1.0, -1.0][face % 2];
            Plane {
                normal: placement.matrix3.transpose() * outward,
                offset: outward.dot(placement.translation - center) - size[face / 2] / 2.0 - MARGIN,
            }
        };
        let to_world = DAffine3::from_rotation_translation(rotation, center);
        let own = Aabb::from_center_size(DVec3::ZERO, size).grown(2.0 * MARGIN);
        let bounds = own.transformed(&(placement.inverse() * to_world));
        Self { planes: std::array::from_fn(plane), bounds }
    }

    /// The same hole, as it is met by a part that `place` carries into the shape.
    pub(super) fn within(&self, place: &DAffine3) -> Self {
        let placed = |plane: Plane| Plane {
            normal: place.matrix3.transpose() * plane.normal,
            offset: plane.height(place.translation),
        };
        Self { planes: self.planes.map(placed), bounds: self.bounds.transformed(&place.inverse()) }
    }

    /// Whether both cut alike. A wall and its door that move together do, but for rounding.
    pub fn is_like(&self, other: &Self) -> bool {
        self.planes.iter().zip(&other.planes).all(|(a, b)| {
            a.normal.abs_diff_eq(b.normal, 1e-12 * a.normal.length())
                && (a.offset - b.offset).abs() < 1e-9
        })
    }

    /// The hole to cut after `earlier` others: a shade larger, since two openings side by side
    /// would else lay their faces in each other's planes.
    pub(super) fn after(mut self, earlier: usize) -> Self {
        let growth = MARGIN / 2.0 * earlier as f64 / (earlier as f64 + 7.0);
        self.planes.iter_mut().for_each(|plane| plane.offset -= growth);
        self
    }

    pub(super) fn misses(&self, triangle: &Triangle) -> bool {
        self.planes.iter().any(|plane| !triangle.0.iter().any(|&corner| plane.has_inside(corner)))
    }

    /// Whether `piece`, the part of a triangle inside the hole, only touches the opening, as the
    /// floor under a door does. A wall's face that is flush with the opening lies as near to a
    /// plane, but looks out of the hole: the wall behind it is inside.
    pub(super) fn is_lined_by(&self, triangle: &Triangle, piece: &[DVec3]) -> bool {
        self.planes.iter().any(|plane| {
            piece.iter().all(|&corner| plane.height(corner) > -2.0 * MARGIN)
                && triangle.normal().dot(plane.normal.normalize_or_zero()) < 0.999
        })
    }

    /// Whether there is anything of the mesh to take out.
    pub(super) fn reaches(&self, mesh: &TriangleMesh, solid: bool) -> bool {
        let is_cut = |triangle: Triangle| {
            !self.misses(&triangle) && {
                let piece = Clipped::new(&triangle, self).inside;
                !piece.is_empty() && !self.is_lined_by(&triangle, &piece)
            }
        };
        mesh.triangles().any(is_cut) || solid && mesh.contains(self.bounds.center())
    }
}
