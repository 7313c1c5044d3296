//! What the viewport leaves out, and picking that leaves out the same.

use glam::DVec3;
use voxwing_runtime::geometry::{Collider, Frustum, Ray, RayHit};

use super::Section;
use crate::document::{Document, ObjectId};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Visibility {
    pub section: Section,
    /// Whether back faces are shown.
    pub back_faces: bool,
}

/// A point on a surface that can be seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    pub id: ObjectId,
    pub point: DVec3,
    /// Of unit length, on the side from which the surface is seen.
    pub normal: DVec3,
}

impl Visibility {
    pub fn shows(&self, hit: &RayHit) -> bool {
        (self.back_faces || !hit.back_face) && !self.section.hides(hit.point)
    }

    /// The first visible surface along a ray. Locked objects count, since they can be seen.
    pub fn pick(&self, document: &Document, ray: &Ray) -> Option<Pick> {
        let is_seen = |index, hit: &RayHit| {
            document.is_visible(ObjectId::from_index(index)) && self.shows(hit)
        };
        let (index, hit) = document.world().raycast(ray, is_seen)?;
        let normal = if hit.normal.dot(ray.direction) > 0.0 { -hit.normal } else { hit.normal };
        Some(Pick { id: ObjectId::from_index(index), point: hit.point, normal })
    }

    /// The first object that is seen along a ray and is not locked.
    pub fn selectable_along(&self, document: &Document, ray: &Ray) -> Option<ObjectId> {
        let counts = |index, hit: &RayHit| {
            document.is_pickable(ObjectId::from_index(index)) && self.shows(hit)
        };
        document.world().raycast(ray, counts).map(|(index, _)| ObjectId::from_index(index))
    }

    /// The pickable objects that lie wholly within `frustum` and are not wholly cut away. Taking
    /// all that touch it would always take the floor.
    pub fn enclosed_by(&self, document: &Document, frustum: &Frustum) -> Vec<ObjectId> {
        let counts = |collider: &Collider| {
            let (own, place) = (collider.shape.local_bounds(), collider.transform.affine());
            let corners = own.corners().map(|corner| place.transform_point3(corner));
            corners.iter().all(|&it| frustum.contains_point(it))
                && !corners.iter().all(|&it| self.section.hides(it))
        };
        let mut ids = Vec::new();
        document.world().in_frustum(frustum, |index| ids.push(ObjectId::from_index(index)));
        ids.retain(|&id| document.is_pickable(id) && document.collider(id).is_some_and(counts));
        ids.sort_unstable();
        ids
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::{Level, Object, ShapeSpec};

    #[test]
    fn picking_passes_through_what_is_not_drawn() {
        let slab = |name: &str, height: f64, hidden| Object {
            position: DVec3::Y * height,
            hidden,
            ..Object::new(name, ShapeSpec::Box { size: DVec3::ONE })
        };
        let objects =
            vec![slab("floor", 0.0, false), slab("roof", 4.0, false), slab("clip", 8.0, true)];
        let document = Document::from_level(Level { objects, ..Level::default() });
        let down = Ray::new(DVec3::new(0.1, 20.0, 0.2), DVec3::NEG_Y);
        let seen = |visibility: Visibility| {
            let pick = visibility.pick(&document, &down).unwrap();
            assert_eq!(pick.normal, DVec3::Y);
            pick.point.y
        };
        let section = Section { enabled: true, position: 4.0, ..Section::default() };
        assert_eq!(seen(Visibility::default()), 4.5);
        assert_eq!(seen(Visibility { section, back_faces: false }), 0.5);
        assert_eq!(seen(Visibility { section, back_faces: true }), 3.5);
    }
}
