//! A movable plane, such as the section or the slice, as something to take hold of.

use glam::{DVec2, DVec3};
use voxwing_runtime::geometry::{Aabb, Ray};

use super::Camera;
use crate::document::editing::Guide;

/// The part of the picture in which a handle is clear of the controls at its edges.
const CLEAR: DVec2 = DVec2::new(0.75, 0.6);

/// The rectangle in which a plane across one of the world's axes cuts a box.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub axis: usize,
    pub position: f64,
    pub bounds: Aabb,
}

impl Plane {
    /// In order round the rectangle.
    pub fn corners(&self) -> [DVec3; 4] {
        let (min, max) = (self.bounds.min, self.bounds.max);
        [(min, min), (max, min), (max, max), (min, max)].map(|(first, second)| {
            let mut corner = second;
            corner[(self.axis + 1) % 3] = first[(self.axis + 1) % 3];
            self.onto(corner)
        })
    }

    /// The nearest point of the plane.
    pub fn onto(&self, mut point: DVec3) -> DVec3 {
        point[self.axis] = self.position;
        point
    }

    /// A place for a handle: the corner or the middle of a side that is farthest to the right in the
    /// picture; or, seen from within, a point to the right of the middle. `None` if the plane is out
    /// of sight, or faces the camera so squarely that it could not be dragged.
    pub fn handle(&self, camera: &Camera) -> Option<DVec3> {
        let corners = self.corners();
        let middles = [0, 1, 2, 3].map(|side| corners[side].midpoint(corners[(side + 1) % 4]));
        let place = |point: DVec3| {
            let ndc = camera.project(point).filter(|ndc| ndc.abs().cmple(CLEAR).all())?;
            (camera.ray(ndc).direction[self.axis].abs() < 0.97).then_some((point, ndc.x))
        };
        let on_rim = corners.into_iter().chain(middles).filter_map(place);
        let within = || {
            let plane = Guide::Plane { origin: corners[0], normal: DVec3::AXES[self.axis] };
            let seen = [0.0, -0.5, 0.5].map(|y| plane.point_at(&camera.ray(DVec2::new(0.7, y))));
            seen.into_iter()
                .flatten()
                .map(|it| self.onto(it))
                .filter(|&it| self.bounds.contains_point(it))
                .find_map(place)
        };
        on_rim.max_by(|a, b| a.1.total_cmp(&b.1)).or_else(within).map(|(point, _)| point)
    }

    /// The position that a drag of `handle` from one ray to another gives, kept within the box.
    pub fn dragged(&self, handle: DVec3, from: &Ray, to: &Ray) -> Option<f64> {
        let guide = Guide::Line { origin: handle, direction: DVec3::AXES[self.axis] };
        let moved = handle + guide.point_at(to)? - guide.point_at(from)?;
        Some(moved.max(self.bounds.min).min(self.bounds.max)[self.axis])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::{Pose, Side};

    #[test]
    fn the_handle_is_in_sight_from_outside_and_within_and_follows_the_pointer() {
        let bounds = Aabb::new(DVec3::new(-40.0, 0.0, -40.0), DVec3::new(40.0, 12.0, 40.0));
        let plane = Plane { axis: 1, position: 3.0, bounds };
        let mut camera = Camera { scene: bounds, ..Camera::default() };
        let within = Pose::looking(DVec3::new(0.0, 10.0, 5.0), DVec3::ZERO);
        for pose in [camera.framing(&bounds), within] {
            camera.pose = pose;
            let handle = plane.handle(&camera).unwrap();
            let ray = |rise: f64| camera.ray(camera.project(handle + DVec3::Y * rise).unwrap());
            assert!(handle.y == 3.0 && bounds.contains_point(handle), "{handle}");
            assert!((plane.dragged(handle, &ray(0.5), &ray(2.5)).unwrap() - 5.0).abs() < 1e-9);
            assert_eq!(plane.dragged(handle, &ray(0.0), &ray(-9.0)), Some(0.0));
        }
        camera.pose = camera.framing(&bounds).seen_from(Side::Top);
        assert_eq!(plane.handle(&camera), None);
    }
}
