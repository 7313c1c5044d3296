//! Slow, plain twins of the tuned routines.

use std::collections::HashMap;

use glam::{DVec3, IVec3, UVec3};
use voxwing_runtime::Obstacle;
use voxwing_runtime::geometry::{Aabb, Shape, Triangle};
use voxwing_runtime::svo::{Grid, Octree};

/// The order of a node's links.
pub const SIDES: [IVec3; 6] =
    [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

pub fn voxels(min: UVec3, max: UVec3) -> impl Iterator<Item = UVec3> {
    (min.z..max.z).flat_map(move |z| {
        (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| UVec3::new(x, y, z)))
    })
}

/// An obstacle as a set of points in voxel space.
pub struct Body<'a> {
    obstacle: &'a Obstacle,
    grid: &'a Grid,
    triangles: Vec<Triangle>,
}

impl<'a> Body<'a> {
    pub fn new(obstacle: &'a Obstacle, grid: &'a Grid) -> Self {
        let place = obstacle.collider.transform.affine();
        let surface = obstacle.collider.shape.surface();
        let triangles = surface.triangles().map(|triangle| {
            Triangle(triangle.0.map(|corner| grid.to_local(place.transform_point3(corner))))
        });
        Self { obstacle, grid, triangles: triangles.collect() }
    }

    /// The body's point that is nearest to `point`.
    pub fn closest(&self, point: DVec3) -> DVec3 {
        let collider = &self.obstacle.collider;
        let is_shell = matches!(&collider.shape, Shape::Mesh(mesh) if !(self.obstacle.solid && mesh.is_closed()));
        if !is_shell && collider.contains(self.grid.to_world(point)) {
            return point;
        }
        match collider.shape {
            Shape::Sphere { radius } => self.closest_on_round(point, radius, 0.0),
            Shape::Capsule { radius, height } => {
                self.closest_on_round(point, radius, height / 2.0 - radius)
            }
            _ => (self.triangles.iter().map(|triangle| triangle.closest_point(point)))
                .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
                .expect("a body has triangles"),
        }
    }

    /// Projected gradient descent in the capsule's own space, where projecting is easy.
    fn closest_on_round(&self, point: DVec3, radius: f64, half: f64) -> DVec3 {
        let transform = &self.obstacle.collider.transform;
        let target = transform.inverse_affine().transform_point3(self.grid.to_world(point));
        let pull = transform.scale * transform.scale / transform.scale.abs().max_element().powi(2);
        let onto = |point: DVec3| {
            let spine = DVec3::Y * point.y.clamp(-half, half);
            spine + (point - spine).clamp_length_max(radius)
        };
        let nearest = (0..150).fold(onto(target), |at, _| onto(at + (target - at) * pull));
        self.grid.to_local(transform.affine().transform_point3(nearest))
    }

    /// No less than the distance from a box, and soon equal to it: each is projected on the other.
    pub fn distance_from(&self, space: &Aabb) -> f64 {
        let onto = |point: DVec3| point.clamp(space.min, space.max);
        let in_box = (0..6).fold(space.center(), |at, _| onto(self.closest(at)));
        in_box.distance(self.closest(in_box))
    }
}

/// A label for each free voxel, the same for those that are joined through faces.
pub fn flood(octree: &Octree) -> HashMap<UVec3, usize> {
    let mut labels = HashMap::new();
    for (label, seed) in voxels(UVec3::ZERO, octree.grid().dimensions()).enumerate() {
        let mut waiting = vec![seed];
        while let Some(voxel) = waiting.pop() {
            if !labels.contains_key(&voxel) && !octree.is_blocked(voxel) {
                labels.insert(voxel, label);
                waiting.extend(SIDES.map(|side| voxel.wrapping_add_signed(side)));
            }
        }
    }
    labels
}

/// Whether a segment in voxel space meets a blocked voxel, if only at an edge or a corner.
pub fn touches_blocked(octree: &Octree, a: DVec3, b: DVec3) -> bool {
    let meets = |voxel: UVec3| {
        let (mut enter, mut leave) = (0.0f64, 1.0f64);
        for axis in 0..3 {
            let (low, high) = (
                f64::from(voxel[axis]) - 1e-9 - a[axis],
                f64::from(voxel[axis]) + 1.0 + 1e-9 - a[axis],
            );
            let times = [low, high].map(|gap| gap / (b[axis] - a[axis]));
            (enter, leave) = (enter.max(times[0].min(times[1])), leave.min(times[0].max(times[1])));
        }
        enter <= leave
    };
    let end = ((a.max(b) + 2.0).as_uvec3()).min(octree.grid().dimensions());
    voxels((a.min(b) - 1.0).as_uvec3(), end).any(|voxel| meets(voxel) && octree.is_blocked(voxel))
}

/// Checks all that a path promises.
pub fn assert_keeps_promise(octree: &Octree, points: &[DVec3], from: DVec3, to: DVec3) {
    assert_eq!((points[0], points[points.len() - 1]), (from, to));
    let grid = octree.grid();
    let local: Vec<DVec3> = points.iter().map(|&point| grid.to_local(point)).collect();
    let volume = Aabb::new(DVec3::ZERO, grid.extent()).grown(1e-6);
    assert!(local.iter().all(|&point| volume.contains_point(point)), "{local:?} leaves the volume");
    for pair in local.windows(2) {
        assert!(!touches_blocked(octree, pair[0], pair[1]), "{pair:?} touches a blocked voxel");
    }
}
