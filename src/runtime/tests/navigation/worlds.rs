//! Terrain, instances, and volumes of many tiles.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec2, DVec3, UVec3};
use voxwing_runtime::geometry::{
    Aabb, Collider, Compound, Heightfield, Instance, Ray, Shape, Transform, TriangleMesh,
};
use voxwing_runtime::{BakeError, Obstacle, Place, Progress, Query, Resolution, Search, Searcher};

use crate::reference::{assert_keeps_promise, voxels};
use crate::scene::{Scene, length, path, vector};

fn random_field(random: &mut Rng) -> Heightfield {
    let (columns, rows) = (random.u32(2..30), random.u32(2..30));
    let heights = (0..columns * rows).map(|_| random.f32() * 4.0).collect();
    Heightfield::new(columns, heights, DVec2::new(14.0, 9.0)).unwrap()
}

/// The field as a closed mesh: its triangles, and a prism under each down to `foot`.
fn as_prisms(field: &Heightfield, foot: f64) -> Shape {
    let mut instances = Vec::new();
    field.for_each_triangle(
        |_| true,
        |top| {
            let vertices = [top.0, top.0.map(|corner| corner.with_y(foot))].concat();
            let sides = (0..3)
                .flat_map(|a| [[a, a + 3, (a + 1) % 3], [(a + 1) % 3, a + 3, (a + 1) % 3 + 3]]);
            let prism = TriangleMesh::new(vertices, sides.chain([[0, 1, 2], [5, 4, 3]]).collect());
            instances.push(Instance::new(Arc::new(prism.unwrap()), DAffine3::IDENTITY));
        },
    );
    Shape::Compound(Arc::new(Compound::new(instances).unwrap()))
}

#[test]
fn terrain_blocks_what_solid_prisms_under_its_triangles_do() {
    let mut random = Rng::with_seed(1);
    for round in 0..12 {
        let field = Arc::new(random_field(&mut random));
        let mut place = Transform::from_position(vector(&mut random, -3.0, 3.0));
        place.scale = vector(&mut random, 0.5, 1.5);
        place.rotation =
            DQuat::from_scaled_axis(vector(&mut random, -1.0, 1.0) * f64::from(round % 2));
        let scene = Scene {
            radius: [0.0, 0.1, 0.7][round as usize % 3],
            ..Scene::new([20.0, 13.0, 15.0], 4 + round as u8 / 10)
        };
        let shapes = [as_prisms(&field, -99.0), Shape::Heightfield(field)];
        let [expected, found] = shapes.clone().map(|shape| scene.clone().with(shape, place).bake());
        let (expected, found) = (&expected.octrees()[0], &found.octrees()[0]);
        let all = voxels(UVec3::ZERO, found.grid().dimensions());
        let differ =
            all.filter(|&voxel| expected.is_blocked(voxel) != found.is_blocked(voxel)).count();
        // The prisms' inner walls round their edges a little differently.
        let blocked = expected.stats().blocked_voxels;
        assert!(
            blocked > 1000 && differ as u64 * 200 < blocked,
            "round {round}: {differ} of {blocked}"
        );

        let [prisms, terrain] = shapes.map(|shape| Collider::new(shape, place));
        for _ in 0..50 {
            let origin =
                place.affine().transform_point3(vector(&mut random, -4.0, 4.0).with_y(4.5));
            let ray =
                Ray::new(origin, place.rotation * vector(&mut random, -0.02, 0.02).with_y(-1.0));
            let [a, b] = [&prisms, &terrain].map(|it| it.raycast(&ray, 50.0, |_| true).unwrap());
            assert!(a.point.abs_diff_eq(b.point, 1e-9) && !b.back_face);
            assert!(
                terrain.contains(ray.at(b.distance + 1e-6))
                    && !terrain.contains(ray.at(b.distance - 1e-6))
            );
            let near = b.point + vector(&mut random, -1.0, 1.0).normalize() * scene.radius;
            let voxel = found.grid().to_local(near);
            let is_inside = Aabb::new(DVec3::ZERO, found.grid().extent()).contains_point(voxel);
            assert!(
                !is_inside || found.is_blocked(voxel.as_uvec3()),
                "within the radius of the ground"
            );
        }
    }
}

#[test]
fn instances_bake_as_the_copies_of_their_triangles_do() {
    let mut random = Rng::with_seed(2);
    let ball = Arc::new(Shape::Sphere { radius: 1.0 }.surface().into_owned());
    let place = |_| {
        DAffine3::from_translation(vector(&mut random, -9.0, 9.0))
            * DAffine3::from_scale(vector(&mut random, 0.3, 2.0))
    };
    let instances: Vec<_> = (0..40).map(place).map(|it| Instance::new(ball.clone(), it)).collect();
    let copies = Shape::Mesh(Arc::new(TriangleMesh::joined(&instances).unwrap()));
    let shapes = [copies, Shape::Compound(Arc::new(Compound::new(instances).unwrap()))];
    let scene = Scene { radius: 0.1, ..Scene::new([24.0; 3], 5) };
    let [a, b] =
        shapes.map(|shape| scene.clone().with(shape, Transform::IDENTITY).bake().to_bytes());
    assert!(a == b);
}

#[test]
fn a_volume_of_100_km_has_voxels_of_a_metre_in_its_far_corner() {
    let corner = DVec3::splat(49_900.0);
    let mut scene = Scene::new([1e5; 3], 0).with_box([1.0, 20.0, 20.0], corner);
    scene.volume.resolution = Resolution::VoxelSize(1.0);
    let navigation = scene.bake();
    assert_eq!(navigation.locate(0, corner), Place::Blocked);
    let (from, to) = (corner - DVec3::X * 8.0, corner + DVec3::X * 8.0);
    let points = path(&navigation, from, to, false).unwrap();
    assert_keeps_promise(&navigation.octrees()[0], &points, from, to);
    assert!((26.0..29.0).contains(&length(&points)), "{points:?}");
    let across = path(&navigation, -corner, corner + 3.0, false).unwrap();
    assert!(length(&across) < 2.001 * corner.length() && navigation.memory_bytes() < 1 << 20);
}

/// Rooms of 15 voxels with a door in most walls: long, winding ways, with many to choose from.
#[test]
fn a_guided_path_is_clear_and_about_as_short_as_the_plain_search_finds() {
    let (mut random, size) = (Rng::with_seed(3), UVec3::new(330, 15, 240));
    let doors: Vec<Option<[u32; 2]>> = (0..2 * 22 * 16)
        .map(|_| (random.f64() < 0.6).then(|| [random.u32(1..12), random.u32(1..12)]))
        .collect();
    let is_wall = |at: &UVec3| {
        let (room, within) = (2 * (at.x / 15 + 22 * (at.z / 15)) as usize, at % 15);
        let is_door = |wall: usize, along: u32| {
            doors[room + wall]
                .is_some_and(|[a, b]| (a..a + 3).contains(&along) && (b..b + 3).contains(&within.y))
        };
        (within.x == 0 && !is_door(0, within.z)) || (within.z == 0 && !is_door(1, within.x))
    };
    let navigation =
        Scene::of_voxels(size, voxels(UVec3::ZERO, size).filter(is_wall).collect()).bake();
    let (mut searcher, mut totals) = (Searcher::default(), [0.0; 2]);
    for _ in 0..25 {
        let [from, to] = [0.0, 250.0].map(|x| {
            (vector(&mut random, 0.0, 1.0) * DVec3::new(80.0, 15.0, 240.0)).floor()
                + DVec3::X * x
                + 0.5
        });
        let found = [Search::Shortest, Search::Links].map(|search| {
            let mut query = Query::new(from, to);
            query.search = search;
            searcher.find_path(&navigation, &query).map(|path| path.points().to_vec())
        });
        assert_eq!(found[0].as_ref().err(), found[1].as_ref().err());
        if let [Ok(fast), Ok(plain)] = found {
            assert_keeps_promise(&navigation.octrees()[0], &fast, from, to);
            totals = [totals[0] + length(&fast), totals[1] + length(&plain)];
        }
    }
    assert!(totals[1] > 4000.0 && totals[0] < 1.02 * totals[1], "{totals:?}");
}

#[test]
#[ignore = "needs ten seconds"]
fn a_heap_of_boxes_is_refused_with_a_layer_count_that_bakes() {
    let (mut random, mut scene) = (Rng::with_seed(4), Scene::new([32.0; 3], 7));
    let mut baker = scene.baker();
    for id in 0..20_000 {
        let place = Transform {
            rotation: DQuat::from_scaled_axis(vector(&mut random, 0.4, 0.41)),
            ..Transform::IDENTITY
        };
        let collider = Collider::new(Shape::Box { size: DVec3::splat(16.0) }, place);
        baker.set_obstacle(id, Obstacle { collider, solid: true });
    }
    let Err(BakeError::TooSlow { fitting_layers, .. }) = baker.bake(&Progress::default()) else {
        panic!("it was not refused");
    };
    scene.volume.resolution = Resolution::Layers(fitting_layers);
    baker.set_volumes(vec![scene.volume]);
    assert!(fitting_layers >= 2 && baker.bake(&Progress::default()).is_ok());
}
