//! The box round an item, in its own axes: what tools take hold of, and what an opening clears.

use glam::{DAffine3, DQuat, DVec3};
use voxwing_runtime::geometry::{Aabb, Ray, Transform};

use super::{Document, ItemId};
use crate::level::Zone;

/// The side, in metres, of the box at a seed.
const SPECK: f64 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrientedBox {
    pub center: DVec3,
    pub rotation: DQuat,
    pub size: DVec3,
}

/// One of a box's six sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    pub axis: usize,
    pub positive: bool,
}

impl Face {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..6).map(|index| Self { axis: index / 2, positive: index % 2 == 0 })
    }

    fn local_normal(self) -> DVec3 {
        DVec3::AXES[self.axis] * if self.positive { 1.0 } else { -1.0 }
    }
}

impl OrientedBox {
    /// The box of an object's shape, a volume or a zone itself, or a speck at what is only a point.
    pub fn of(document: &Document, id: impl Into<ItemId>) -> Option<Self> {
        let (local, transform): (Aabb, Transform) = match id.into() {
            ItemId::Object(id) => {
                document.whole(id).map(|it| (it.shape.local_bounds(), it.transform))?
            }
            ItemId::Volume(id) => {
                (Aabb::from_center_size(DVec3::ZERO, DVec3::ONE), document.get(id)?.transform())
            }
            ItemId::Zone(id) => return document.get(id).map(Self::of_zone),
            id @ (ItemId::Seed(_) | ItemId::Squad(_) | ItemId::Player(_)) => {
                let speck = Aabb::from_center_size(DVec3::ZERO, DVec3::splat(SPECK));
                (speck, Transform::from_position(document.bounds_of(id)?.center()))
            }
            ItemId::Agent(_) | ItemId::Route(_) => return None,
        };
        (!local.is_empty()).then(|| Self {
            center: transform.affine().transform_point3(local.center()),
            rotation: transform.rotation,
            size: local.size() * transform.scale.abs(),
        })
    }

    pub fn of_zone(zone: &Zone) -> Self {
        Self { center: zone.center, rotation: zone.transform().rotation, size: zone.size }
    }

    /// The box round the selected items that are free to move, turned like the
    /// primary one.
    pub fn of_selection(document: &Document) -> Option<Self> {
        let is_measured = document.measured(document.selection().iter());
        let movable = |id: ItemId| match id {
            _ if !is_measured(id) => None,
            ItemId::Object(object) if document.get(object)?.locked => None,
            _ if document.is_stand_in() => None,
            _ => Self::of(document, id),
        };
        let selection = document.selection();
        let rotation =
            selection.primary().into_iter().chain(selection.iter()).find_map(movable)?.rotation;
        let each = selection.iter().filter_map(movable).map(|one| one.bounds_in(rotation));
        Some(Self::from_bounds(&each.reduce(|all, one| all.union(&one))?, rotation))
    }

    /// The box that is `bounds` in the axes of `rotation`.
    pub fn from_bounds(bounds: &Aabb, rotation: DQuat) -> Self {
        Self { center: rotation * bounds.center(), rotation, size: bounds.size() }
    }

    /// The extent of this box along the axes of `rotation`.
    pub fn bounds_in(&self, rotation: DQuat) -> Aabb {
        let into_axes = DAffine3::from_quat(rotation.inverse()) * self.affine();
        Aabb::from_center_size(DVec3::ZERO, DVec3::ONE).transformed(&into_axes)
    }

    /// How far the box reaches from its centre along a unit vector.
    pub fn extent(&self, direction: DVec3) -> f64 {
        (self.rotation.inverse() * direction).abs().dot(self.size) / 2.0
    }

    /// Carries the unit cube about the origin onto this box.
    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.size, self.rotation, self.center)
    }

    /// Which of the box's own axes runs along `direction`, if any does.
    pub fn axis_along(&self, direction: DVec3) -> Option<usize> {
        let local = (self.rotation.inverse() * direction).abs();
        (local.max_element() > 1.0 - 1e-9).then(|| local.max_position())
    }

    pub fn normal(&self, face: Face) -> DVec3 {
        self.rotation * face.local_normal()
    }

    pub fn face_center(&self, face: Face) -> DVec3 {
        self.affine().transform_point3(face.local_normal() / 2.0)
    }

    /// A face's corners, in order round it.
    pub fn face_corners(&self, face: Face) -> [DVec3; 4] {
        let [u, v] = [1, 2].map(|step| DVec3::AXES[(face.axis + step) % 3]);
        [u + v, u - v, -u - v, v - u]
            .map(|corner| self.affine().transform_point3((face.local_normal() + corner) / 2.0))
    }

    pub fn corners(&self) -> [DVec3; 8] {
        let unit = Aabb::from_center_size(DVec3::ZERO, DVec3::ONE);
        unit.corners().map(|corner| self.affine().transform_point3(corner))
    }

    pub fn contains(&self, point: DVec3) -> bool {
        let local = self.rotation.inverse() * (point - self.center);
        local.abs().cmple(self.size / 2.0 + 1e-9).all()
    }

    /// The first face that `ray` meets, from outside or inside, and where.
    pub fn face_under(&self, ray: &Ray) -> Option<(Face, DVec3)> {
        let hits = Face::all().filter_map(|face| {
            let normal = self.normal(face);
            let distance =
                normal.dot(self.face_center(face) - ray.origin) / normal.dot(ray.direction);
            (distance > 0.0 && self.contains(ray.at(distance))).then_some((face, distance))
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(face, distance)| (face, ray.at(distance)))
    }
}
