//! Small levels, written out or drawn at random.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DQuat, DVec3, UVec3};
use voxwing_runtime::geometry::{
    Collider, ConvexHull, Shape, Transform, TriangleMesh, VoxelMap, rotation_from_degrees,
};
use voxwing_runtime::{
    Agent, BakeError, Baker, Navigation, Obstacle, PathError, Progress, Query, Resolution,
    Searcher, Volume,
};

/// One volume, one agent and some obstacles.
#[derive(Clone, Debug)]
pub struct Scene {
    pub volume: Volume,
    pub radius: f64,
    pub obstacles: Vec<Obstacle>,
}

impl Scene {
    /// An empty volume around the origin.
    pub fn new(size: impl Into<DVec3>, layers: u8) -> Self {
        let volume = Volume {
            name: "main".into(),
            center: DVec3::ZERO,
            size: size.into(),
            rotation: DQuat::IDENTITY,
            resolution: Resolution::Layers(layers),
        };
        Self { volume, radius: 0.0, obstacles: Vec::new() }
    }

    /// A volume from the origin to `size`, in which world and voxel space are the same.
    pub fn of_voxels(size: UVec3, blocked: Vec<UVec3>) -> Self {
        let mut scene = Self::new(size.as_dvec3(), 0)
            .with(Shape::Voxels(Arc::new(VoxelMap::new(size, blocked))), Transform::IDENTITY);
        scene.volume.center = size.as_dvec3() / 2.0;
        scene.volume.resolution = Resolution::VoxelSize(1.0);
        scene
    }

    pub fn with(mut self, shape: Shape, transform: Transform) -> Self {
        self.obstacles.push(Obstacle { collider: Collider::new(shape, transform), solid: true });
        self
    }

    pub fn with_box(self, size: impl Into<DVec3>, position: impl Into<DVec3>) -> Self {
        self.with(Shape::Box { size: size.into() }, Transform::from_position(position.into()))
    }

    pub fn baker(&self) -> Baker {
        let mut baker = Baker::default();
        baker.set_volumes(vec![self.volume.clone()]);
        baker.set_agents(vec![Agent { name: "drone".into(), radius: self.radius }]);
        (0..)
            .zip(&self.obstacles)
            .for_each(|(id, obstacle)| baker.set_obstacle(id, obstacle.clone()));
        baker
    }

    pub fn try_bake(&self) -> Result<Navigation, BakeError> {
        self.baker().bake(&Progress::default())
    }

    pub fn bake(&self) -> Navigation {
        self.try_bake().expect("the scene bakes")
    }

    /// A rotated, non-cubic volume of `layers` with a few obstacles of every kind.
    pub fn random(random: &mut Rng, layers: u8) -> Self {
        let mut scene = Self::new(vector(random, 4.0, 20.0), layers);
        scene.volume.center = vector(random, -1.0, 1.0);
        if random.bool() {
            scene.volume.rotation = rotation_from_degrees(vector(random, -180.0, 180.0));
        }
        scene.radius = [0.0, 0.0, 0.01, 0.3, 1.2][random.usize(..5)];
        scene.obstacles = (0..random.usize(1..6)).map(|_| random_obstacle(random)).collect();
        scene
    }

    /// A voxel map of slabs and scattered voxels: narrow ways, diagonal gaps and many islands.
    pub fn random_voxels(random: &mut Rng) -> Self {
        let mut sides = [random.u32(1..150), random.u32(1..80), random.u32(1..8)];
        random.shuffle(&mut sides);
        let size = UVec3::from(sides);
        let density = [0.01, 0.1, 0.35, 0.6][random.usize(..4)];
        let walls: Vec<(usize, u32)> = (0..4).map(|wall| (wall % 3, random.u32(..150))).collect();
        let chance = |voxel: UVec3| {
            if walls.iter().any(|&(axis, at)| voxel[axis] == at) { 0.98 } else { density }
        };
        let blocked = crate::reference::voxels(UVec3::ZERO, size)
            .filter(|&voxel| random.f64() < chance(voxel));
        Self::of_voxels(size, blocked.collect())
    }
}

pub fn vector(random: &mut Rng, low: f64, high: f64) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|_| low + (high - low) * random.f64()))
}

pub fn mesh(corners: &[[f64; 3]], triangles: &[[u32; 3]]) -> Shape {
    let vertices = corners.iter().copied().map(DVec3::from).collect();
    Shape::Mesh(Arc::new(TriangleMesh::new(vertices, triangles.to_vec()).expect("a valid mesh")))
}

pub fn random_obstacle(random: &mut Rng) -> Obstacle {
    let points: Vec<DVec3> = (0..7).map(|_| vector(random, -5.0, 5.0)).collect();
    let hull = Arc::new(ConvexHull::new(&points).expect("random points are not flat"));
    let corners: Vec<[f64; 3]> = points.iter().map(DVec3::to_array).collect();
    let shape = match random.u32(..7) {
        0 => Shape::Box { size: vector(random, 0.01, 9.0) },
        1 => Shape::Sphere { radius: 0.1 + 3.0 * random.f64() },
        2 => Shape::Capsule { radius: 0.1 + random.f64(), height: 2.5 + 8.0 * random.f64() },
        3 => Shape::Hull(hull),
        4 => Shape::Mesh(Arc::new(hull.surface().clone())),
        5 => Shape::Voxels(Arc::new(VoxelMap::new(
            UVec3::splat(3),
            (0..8).map(|_| vector(random, 0.0, 3.0).as_uvec3()).collect(),
        ))),
        // Two triangles, a line and a point.
        _ => mesh(&corners, &[[0, 1, 2], [2, 3, 4], [5, 6, 6], [4, 4, 4]]),
    };
    let mut transform = Transform::from_position(vector(random, -6.0, 6.0));
    if random.bool() {
        transform.rotation = rotation_from_degrees(vector(random, -180.0, 180.0));
    }
    if random.bool() {
        transform.scale = vector(random, 0.3, 2.0) * vector(random, -1.0, 1.0).signum();
    }
    Obstacle { collider: Collider::new(shape, transform), solid: random.bool() }
}

/// The points of the path for the first agent.
pub fn path(
    navigation: &Navigation,
    from: impl Into<DVec3>,
    to: impl Into<DVec3>,
    smooth: bool,
) -> Result<Vec<DVec3>, PathError> {
    let mut query = Query::new(from.into(), to.into());
    query.smooth = smooth;
    Searcher::default().find_path(navigation, &query).map(|path| path.points().to_vec())
}

pub fn length(points: &[DVec3]) -> f64 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}
