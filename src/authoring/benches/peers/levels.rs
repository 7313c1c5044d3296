//! What is measured: the real levels where `../shared/data` is at hand, and generated ones where not.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;
use glam::{DQuat, DVec3, UVec3};
use voxwing_authoring::document::assets::Assets;
use voxwing_authoring::document::wrap;
use voxwing_authoring::files::queries;
use voxwing_authoring::level::MeshSpec;
use voxwing_runtime::geometry::{
    Collider, Shape, Transform, TriangleMesh, VoxelMap, rotation_from_degrees,
};
use voxwing_runtime::{Agent, Baker, Navigation, Obstacle, Progress, Resolution, Volume};

const QUERIES: usize = 1000;

pub fn real(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name);
    path.exists().then_some(path)
}

fn import(path: &Path) -> Shape {
    Assets::default().mesh_shape(&MeshSpec::new(path)).expect("a real level imports")
}

pub fn obstacle(shape: Shape, position: DVec3) -> Obstacle {
    Obstacle { collider: Collider::new(shape, Transform::from_position(position)), solid: false }
}

pub fn bake(baker: &mut Baker) -> Navigation {
    baker.bake(&Progress::default()).expect("the level bakes")
}

pub fn vector(random: &mut Rng) -> DVec3 {
    DVec3::new(random.f64(), random.f64(), random.f64())
}

/// A level of triangles, with a route on which a box can be put.
pub struct MeshLevel {
    pub name: &'static str,
    pub file: Option<PathBuf>,
    pub mesh: Arc<TriangleMesh>,
    pub route: [DVec3; 2],
}

impl MeshLevel {
    pub fn dungeon() -> Self {
        let file = real("levels/dungeon.obj");
        match file.as_deref().map(import) {
            Some(Shape::Mesh(mesh)) => {
                let route = [20.0, 40.0].map(|x| DVec3::new(x, 13.5, 0.0));
                Self { name: "dungeon.obj", file, mesh, route }
            }
            _ => Self::ruins(800),
        }
    }

    /// Walls scattered round a clear lane. More of them are smaller, and have the same surface.
    pub fn ruins(walls: usize) -> Self {
        let mut random = Rng::with_seed(1);
        let size = DVec3::new(3.0, 2.0, 0.3) * (800.0 / walls as f64).sqrt();
        let wall = Shape::Box { size }.surface().into_owned();
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for _ in 0..walls {
            let mut position = vector(&mut random) * DVec3::new(100.0, 20.0, 45.0) + DVec3::Z * 5.0;
            position.z *= if random.bool() { 1.0 } else { -1.0 };
            let turn = rotation_from_degrees(DVec3::Y * 180.0 * random.f64());
            let first = vertices.len() as u32;
            vertices.extend(wall.vertices().iter().map(|&vertex| position + turn * vertex));
            triangles.extend(wall.indices().iter().map(|corners| corners.map(|at| first + at)));
        }
        let mesh = Arc::new(TriangleMesh::new(vertices, triangles).expect("a valid mesh"));
        let route = [20.0, 40.0].map(|x| DVec3::new(x, 10.0, 0.0));
        Self { name: "generated ruins", file: None, mesh, route }
    }

    /// As `voxwing bake` wraps it.
    pub fn volume(&self, layers: u8) -> Volume {
        let volume = wrap::volume_around("main", &self.mesh.bounds(), 0.0).to_runtime();
        Volume { resolution: Resolution::Layers(layers), ..volume }
    }

    pub fn baker(&self, layers: u8, radius_in_voxels: f64) -> Baker {
        let (mut baker, volume) = (Baker::default(), self.volume(layers));
        let radius = radius_in_voxels * volume.size.max_element() / f64::from(4 << layers);
        baker.set_agents(vec![Agent { name: "drone".into(), radius }]);
        baker.set_volumes(vec![volume]);
        baker.set_obstacle(0, obstacle(Shape::Mesh(self.mesh.clone()), DVec3::ZERO));
        baker
    }
}

/// A level of voxels, with queries between their centres.
pub struct VoxelLevel {
    pub name: &'static str,
    pub map: Arc<VoxelMap>,
    pub queries: Vec<[DVec3; 2]>,
    /// The length of each query's shortest path from voxel to voxel, where that is known.
    pub optima: Vec<f64>,
}

impl VoxelLevel {
    /// The maps from Warframe in the Moving AI benchmark, or else one generated.
    pub fn open_spaces() -> Vec<Self> {
        let maps = ["Complex", "A1", "BC1", "DA1", "BA1"].into_iter().filter_map(Self::warframe);
        Some(maps.collect::<Vec<_>>())
            .filter(|maps| !maps.is_empty())
            .unwrap_or_else(|| vec![Self::rocks()])
    }

    pub fn warframe(name: &'static str) -> Option<Self> {
        let Shape::Voxels(map) = import(&real(&format!("warframe/{name}.3dmap"))?) else {
            return None;
        };
        let scenarios = real(&format!("warframe/{name}.3dmap.3dscen"))?;
        let mut queries = queries::load(&scenarios).ok()?;
        queries.truncate(QUERIES);
        let text = std::fs::read_to_string(scenarios).ok()?;
        let optima = text.lines().filter_map(|line| line.split_whitespace().nth(6)?.parse().ok());
        Some(Self { name, map, queries, optima: optima.collect() })
    }

    /// Hollow balls with a hole in each.
    pub fn rocks() -> Self {
        let (mut random, size) = (Rng::with_seed(2), UVec3::new(256, 128, 256));
        let mut blocked = Vec::new();
        for _ in 0..120 {
            let centre = 20.0 + vector(&mut random) * (size.as_dvec3() - 40.0);
            let radius = 6.0 + 12.0 * random.f64();
            let is_shell =
                |offset: &DVec3| (offset.length() - radius).abs() < 1.0 && offset.x < 0.8 * radius;
            let offsets = voxels(UVec3::splat(39)).map(|voxel| voxel.as_dvec3() - 19.0);
            blocked.extend(offsets.filter(is_shell).map(|offset| (centre + offset).as_uvec3()));
        }
        Self::generated("generated rocks", size, blocked)
    }

    /// Rooms joined by small doors, with few loops: the straight line is a poor guide here.
    pub fn maze() -> Self {
        const PITCH: u32 = 15;
        let (mut random, rooms) = (Rng::with_seed(3), UVec3::new(14, 5, 14));
        let number = |room: UVec3| (room.x + rooms.x * (room.y + rooms.y * room.z)) as usize;
        let mut groups: Vec<usize> = (0..rooms.element_product() as usize).collect();
        let mut walls: Vec<_> =
            voxels(rooms).flat_map(|room| [0, 1, 2].map(|axis| (room, axis))).collect();
        walls.retain(|&(room, axis)| room[axis] > 0);
        random.shuffle(&mut walls);
        let mut doors = std::collections::HashSet::new();
        for (room, axis) in walls {
            let (here, there) = (groups[number(room)], groups[number(room - UVec3::AXES[axis])]);
            if here != there || random.f64() < 0.03 {
                groups.iter_mut().filter(|group| **group == here).for_each(|group| *group = there);
                let across = 1 - UVec3::AXES[axis];
                let corner = room * PITCH + (1.0 + vector(&mut random) * 11.0).as_uvec3() * across;
                doors.extend(voxels(1 + 2 * across).map(|voxel| corner + voxel));
            }
        }
        let is_wall = |voxel: &UVec3| (voxel % PITCH).min_element() == 0 && !doors.contains(voxel);
        Self::generated(
            "a maze of rooms",
            rooms * PITCH,
            voxels(rooms * PITCH).filter(is_wall).collect(),
        )
    }

    fn generated(name: &'static str, size: UVec3, blocked: Vec<UVec3>) -> Self {
        let map = Arc::new(VoxelMap::new(size, blocked));
        let mut level = Self { name, map, queries: Vec::new(), optima: Vec::new() };
        let (navigation, mut random) = (bake(&mut level.baker()), Rng::with_seed(4));
        while level.queries.len() < QUERIES / 10 {
            let [from, to] =
                [(); 2].map(|()| (vector(&mut random) * size.as_dvec3()).floor() + 0.5);
            level.queries.extend(navigation.is_reachable(0, from, to).then_some([from, to]));
        }
        level
    }

    pub fn baker(&self) -> Baker {
        let (mut baker, size) = (Baker::default(), self.map.size().as_dvec3());
        let (rotation, resolution) = (DQuat::IDENTITY, Resolution::VoxelSize(1.0));
        baker.set_volumes(vec![Volume {
            name: "main".into(),
            center: size / 2.0,
            size,
            rotation,
            resolution,
        }]);
        baker.set_obstacle(0, obstacle(Shape::Voxels(self.map.clone()), DVec3::ZERO));
        baker
    }
}

fn voxels(size: UVec3) -> impl Iterator<Item = UVec3> {
    (0..size.element_product())
        .map(move |n| UVec3::new(n % size.x, n / size.x % size.y, n / size.x / size.y))
}
