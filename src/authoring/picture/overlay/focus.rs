//! Where the designer is looking, which decides what an overlay spends its budget on.

use glam::{DVec2, DVec3};
use voxwing_runtime::geometry::{Aabb, Frustum};
use voxwing_runtime::svo::Grid;

use crate::document::Document;
use crate::picture::{Camera, Section, Visibility};

/// Overlays are built for a picture this much wider than the real one, so that they are already
/// there when the camera turns a little.
const OVERSCAN: f64 = 1.4;

#[derive(Clone, Debug)]
pub struct Focus {
    pub camera: Camera,
    /// What is seen in the middle of the picture.
    pub point: DVec3,
    pub section: Section,
    /// The flight of the route that nodes may be shown along.
    pub route: Vec<DVec3>,
}

impl Focus {
    pub fn new(document: &Document, camera: Camera, visibility: Visibility) -> Self {
        let seen = visibility.pick(document, &camera.ray(DVec2::ZERO));
        let point = seen.map_or(camera.pivot(), |pick| pick.point);
        Self { camera, point, section: visibility.section, route: Vec::new() }
    }

    /// Whether overlays built for this focus are still good for another.
    pub fn serves_for(&self, other: &Self) -> bool {
        let scale = self.camera.height_at(self.point);
        let (ours, theirs) = (&self.camera, &other.camera);
        let has_stayed = if ours.pose.orthographic {
            ours.pivot().distance(theirs.pivot())
                + (ours.pose.distance - theirs.pose.distance).abs()
                <= 0.2 * scale
        } else {
            ours.eye().distance(theirs.eye()) <= 0.25 * scale
        };
        has_stayed
            && self.section == other.section
            && self.route == other.route
            && ours.pose.orthographic == theirs.pose.orthographic
            && (ours.aspect / theirs.aspect - 1.0).abs() < 0.2
            && ours.rotation().dot(theirs.rotation()).abs() > 0.995
    }

    pub(super) fn on(&self, grid: &Grid) -> Lens {
        let eye = if self.camera.pose.orthographic { self.point } else { self.camera.eye() };
        Lens {
            grid: *grid,
            frustum: self.camera.frustum(DVec2::splat(-OVERSCAN), DVec2::splat(OVERSCAN)),
            section: self.section,
            eye: grid.to_local(eye),
            point: grid.to_local(self.point),
            picture_height: self.camera.height_at(self.point) / grid.voxel_size(),
            standoff: if self.camera.pose.orthographic {
                self.camera.pose.distance / grid.voxel_size()
            } else {
                1.0
            },
        }
    }
}

/// A focus in one octree's voxel space.
pub(super) struct Lens {
    pub grid: Grid,
    frustum: Frustum,
    section: Section,
    eye: DVec3,
    point: DVec3,
    picture_height: f64,
    /// Added to every distance from the eye.
    standoff: f64,
}

impl Lens {
    /// Whether any of a box may be in the picture.
    pub fn sees(&self, bounds: &Aabb) -> bool {
        let rotation = glam::DMat3::from_quat(self.grid.rotation()).abs();
        let size = rotation * bounds.size() * self.grid.voxel_size();
        let world = Aabb::from_center_size(self.grid.to_world(bounds.center()), size);
        self.frustum.may_overlap(&world)
            && !(self.section.hides(world.min) && self.section.hides(world.max))
    }

    /// The point looked at.
    pub fn point(&self) -> DVec3 {
        self.point
    }

    /// In voxels, from a box to the point looked at.
    pub fn distance(&self, bounds: &Aabb) -> f64 {
        gap(self.point, bounds)
    }

    /// How much of the picture's height a length, in voxels, takes at the point looked at.
    pub fn share_of_picture(&self, length: f64) -> f64 {
        length / self.picture_height
    }

    /// In proportion to how large a length, in voxels, looks at the nearest part of a box.
    pub fn apparent_size(&self, length: f64, bounds: &Aabb) -> f64 {
        length / (gap(self.eye, bounds) + self.standoff)
    }
}

fn gap(point: DVec3, bounds: &Aabb) -> f64 {
    point.distance(point.max(bounds.min).min(bounds.max))
}

/// An item of a max-heap, ordered by its rank alone.
pub(super) struct Ranked<T>(pub f64, pub T);

impl<T> Ord for Ranked<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl<T> PartialOrd for Ranked<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Ranked<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Ranked<T> {}
