//! Cutting a door, a window or a hatch in one stroke.
//!
//! Two rooms side by side have two walls between them, and a floor that runs under both. A doorway
//! goes through every wall that stands behind the one pointed at, and spares the floor.

use glam::{DQuat, DVec3};
use voxwing_runtime::geometry::{Aabb, Ray};

use super::blocks::{Carving, box_of, cut, is_square};
use super::{Guide, MIN_SIZE, OrientedBox, Snap, Surface};
use crate::document::{Document, ObjectId};

/// The size, in metres, of a doorway that is clicked and not dragged out.
const WIDTH: f64 = 2.0;
const HEIGHT: f64 = 2.5;

/// An outline on a wall. All but `rotation` is in the wall's own axes.
#[derive(Clone, Copy, Debug)]
pub struct Doorway {
    rotation: DQuat,
    /// The axis that runs through the wall.
    axis: usize,
    /// Whether the wall is seen from the positive end of that axis.
    seen_from_high_end: bool,
    first: DVec3,
    /// The outline, through the thickness of the wall.
    hole: Aabb,
}

impl Doorway {
    /// A door at the foot of the box `wall`; or a window or a hatch, if `surface` is too high for
    /// one or lies flat. `None` if the object is not a box that can be cut.
    pub fn at(document: &Document, wall: ObjectId, surface: &Surface, snap: &Snap) -> Option<Self> {
        let (_, own) = box_of(document, wall).filter(|_| document.is_pickable(wall))?;
        let into_axes = own.rotation.inverse();
        let (normal, upward) = (into_axes * surface.normal, into_axes * DVec3::Y);
        let (axis, up) = (normal.abs().max_position(), upward.abs().max_position());
        let solid = own.bounds_in(own.rotation);
        let mut first = snap.point(into_axes * surface.point);
        first[axis] = (into_axes * surface.point)[axis];

        let mut hole = Aabb::from_center_size(first, DVec3::splat(WIDTH));
        if upward[up] > 0.0 && first[up] <= solid.min[up] + HEIGHT {
            (hole.min[up], hole.max[up]) = (solid.min[up], solid.min[up] + HEIGHT);
        }
        (hole.min[axis], hole.max[axis]) = (solid.min[axis], solid.max[axis]);
        Some(Self {
            rotation: own.rotation,
            axis,
            seen_from_high_end: normal[axis] > 0.0,
            first,
            hole,
        })
    }

    /// Draws the outline from where it was begun to where `ray` points, once that encloses something.
    pub fn drag(&mut self, ray: &Ray, snap: &Snap) {
        let (rotation, axis) = (self.rotation, self.axis);
        let wall =
            Guide::Plane { origin: rotation * self.first, normal: rotation * DVec3::AXES[axis] };
        if let Some(point) = wall.point_at(ray) {
            let mut hole = Aabb::from_points([self.first, snap.point(rotation.inverse() * point)]);
            (hole.min[axis], hole.max[axis]) = (self.hole.min[axis], self.hole.max[axis]);
            if hole.size().min_element() >= MIN_SIZE {
                self.hole = hole;
            }
        }
    }

    /// The outline's width and height.
    pub fn sides(&self) -> [f64; 2] {
        let size = self.hole.size();
        [[size.z, size.y], [size.x, size.z], [size.x, size.y]][self.axis]
    }

    pub fn cut(&self, document: &mut Document) {
        let (cutter, walls) = self.reach(document);
        document.edit("Cut doorway", |document| {
            walls
                .into_iter()
                .for_each(|wall| cut(document, wall, &cutter, &mut Carving::default()));
        });
    }

    /// The space that [`Self::cut`] would clear, and the boxes that it would cut. The hole deepens
    /// for as long as another wall touches its far end.
    pub fn reach(&self, document: &Document) -> (OrientedBox, Vec<ObjectId>) {
        let (axis, mut hole) = (self.axis, self.hole);
        let thickness = hole.size()[axis] + MIN_SIZE;
        let mut walls = Vec::new();
        loop {
            let mut probe = hole.grown(-MIN_SIZE / 2.0);
            match self.seen_from_high_end {
                true => probe.min[axis] -= MIN_SIZE,
                false => probe.max[axis] += MIN_SIZE,
            }
            let near = OrientedBox::from_bounds(&probe, self.rotation).bounds_in(DQuat::IDENTITY);
            let known = walls.len();
            for id in document.objects_in(&near) {
                let square = box_of(document, id).filter(|(_, own)| is_square(own, self.rotation));
                let Some((_, own)) = square else { continue };
                let solid = own.bounds_in(self.rotation);
                let mut others = solid.size();
                let depth = std::mem::replace(&mut others[axis], f64::INFINITY);
                let is_wall = depth <= thickness || depth < others.min_element() / 2.0;
                if is_wall
                    && solid.overlaps(&probe)
                    && document.is_pickable(id)
                    && !walls.contains(&id)
                {
                    hole.min[axis] = hole.min[axis].min(solid.min[axis]);
                    hole.max[axis] = hole.max[axis].max(solid.max[axis]);
                    walls.push(id);
                }
            }
            if walls.len() == known {
                return (OrientedBox::from_bounds(&hole, self.rotation), walls);
            }
        }
    }
}
