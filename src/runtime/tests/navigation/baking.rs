//! Which voxels are blocked.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec3, UVec3};
use voxwing_runtime::geometry::{Aabb, Shape, Transform, TriangleMesh, rotation_from_degrees};
use voxwing_runtime::inspect::{Content, InspectOctree};
use voxwing_runtime::svo::GridError;
use voxwing_runtime::{BakeError, Baker, Navigation, PathError, Place, Progress, Resolution};

use crate::reference::{Body, voxels};
use crate::scene::{Scene, length, mesh, path, random_obstacle, vector};

fn floor(half: f64, y: f64) -> Shape {
    mesh(
        &[[-half, y, -half], [half, y, -half], [half, y, half], [-half, y, half]],
        &[[0, 1, 2], [0, 2, 3]],
    )
}

fn cube_mesh(side: f64) -> TriangleMesh {
    Shape::Box { size: DVec3::splat(side) }.surface().into_owned()
}

fn blocked_voxels(navigation: &Navigation) -> u64 {
    navigation.octrees()[0].stats().blocked_voxels
}

#[test]
fn a_voxel_is_blocked_within_the_radius_and_free_a_voxel_beyond() {
    let mut random = Rng::with_seed(1);
    let mut edge_cases = 0;
    for round in 0..80 {
        let scene = Scene::random(&mut random, [1, 3, 5, 6][round % 4]);
        let navigation = scene.bake();
        let (octree, grid) = (&navigation.octrees()[0], navigation.octrees()[0].grid());
        let reach = scene.radius / grid.voxel_size();
        let bodies: Vec<Body> =
            scene.obstacles.iter().map(|obstacle| Body::new(obstacle, grid)).collect();
        for sample in 0..300 {
            // Most samples are moved to where the answer changes.
            let mut point = vector(&mut random, 0.0, 1.0) * grid.extent();
            if sample % 4 > 0 {
                let surface = bodies[random.usize(..bodies.len())].closest(point);
                point = surface
                    + (point - surface).normalize_or_zero() * (reach + 2.0 * random.f64() - 0.5);
            }
            let voxel = point.as_uvec3().min(grid.dimensions() - 1);
            let space = Aabb::new(voxel.as_dvec3(), voxel.as_dvec3() + 1.0);
            let from_centre = |body: &Body| body.closest(space.center()).distance(space.center());
            let mut near = bodies.iter().filter(|body| from_centre(body) <= reach + 1.0).peekable();
            if octree.is_blocked(voxel) {
                assert!(near.peek().is_some(), "round {round}: {voxel} is needlessly blocked");
            } else {
                edge_cases += usize::from(near.peek().is_some());
                assert!(
                    near.all(|body| body.distance_from(&space) > reach),
                    "round {round}: {voxel} must be blocked"
                );
            }
        }
    }
    assert!(edge_cases > 500, "only {edge_cases} samples were near the boundary");
}

#[test]
fn a_local_rebake_gives_the_same_bytes_and_paths_as_a_full_one() {
    let mut random = Rng::with_seed(2);
    for _ in 0..12 {
        let mut scene = Scene::random(&mut random, 6);
        let mut baker = scene.baker();
        baker.bake(&Progress::default()).unwrap();
        for _ in 0..5 {
            let id = random.usize(..=scene.obstacles.len());
            if id + 1 == scene.obstacles.len() {
                scene.obstacles.pop();
                baker.remove_obstacle(id as u32);
            } else {
                match scene.obstacles.get_mut(id) {
                    Some(obstacle) => {
                        obstacle.collider.transform.position += vector(&mut random, -1.0, 1.0)
                    }
                    None => scene.obstacles.push(random_obstacle(&mut random)),
                }
                baker.set_obstacle(id as u32, scene.obstacles[id].clone());
            }
            if random.u32(..4) == 0 {
                let cancelled = Progress::default();
                cancelled.cancel();
                assert_eq!(baker.bake(&cancelled).unwrap_err(), BakeError::Cancelled);
            }
            let (local, full) = (baker.bake(&Progress::default()).unwrap(), scene.bake());
            assert!(local.to_bytes() == full.to_bytes());
            assert_eq!(local.octrees()[0].stats(), full.octrees()[0].stats());
            for _ in 0..10 {
                let (from, to) = (vector(&mut random, -5.0, 5.0), vector(&mut random, -5.0, 5.0));
                assert_eq!(path(&local, from, to, false), path(&full, from, to, false));
            }
        }
    }
}

#[test]
fn a_local_rebake_keeps_the_chunks_that_are_far_from_the_edit() {
    let scene = Scene::new([64.0; 3], 6).with(floor(40.0, 0.1), Transform::IDENTITY);
    let mut baker = scene.baker();
    let before = baker.bake(&Progress::default()).unwrap();
    baker.set_obstacle(7, scene.with_box([1.0; 3], [8.0, 1.0, 8.0]).obstacles[1].clone());
    let after = baker.bake(&Progress::default()).unwrap();
    let tiles = before.octrees()[0].tiles().iter().zip(after.octrees()[0].tiles());
    let kept = tiles.filter(|(a, b)| matches!((a.content(), b.content()), (Content::Mixed(a), Content::Mixed(b)) if Arc::ptr_eq(a, b)));
    assert_eq!(kept.count(), 15);
}

#[test]
fn any_thread_count_gives_the_same_bytes_and_full_progress() {
    let scene = Scene::random(&mut Rng::with_seed(3), 7);
    let [one, five] = [1, 5].map(|threads| {
        let progress = Progress::default();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let bytes = pool.install(|| scene.baker().bake(&progress).unwrap().to_bytes());
        assert!(progress.fraction() > 0.999);
        bytes
    });
    assert!(one == five);
}

#[test]
fn a_thin_slanted_wall_cannot_be_crossed() {
    let slanted =
        Transform { rotation: rotation_from_degrees(DVec3::Y * 45.0), ..Transform::IDENTITY };
    let navigation = Scene::new([32.0; 3], 3)
        .with(Shape::Box { size: DVec3::new(100.0, 100.0, 0.1) }, slanted)
        .bake();
    for smooth in [false, true] {
        assert_eq!(
            path(&navigation, [-5.0, 0.0, -5.0], [5.0, 0.0, 5.0], smooth),
            Err(PathError::Unreachable)
        );
    }
}

#[test]
fn a_quad_on_a_voxel_boundary_or_the_volumes_face_blocks() {
    for (y, thickness) in [(0.0, 2), (3.0, 2), (-16.0, 1), (16.0, 1), (0.5, 1)] {
        let navigation = Scene::new([32.0; 3], 3).with(floor(20.0, y), Transform::IDENTITY).bake();
        assert_eq!(blocked_voxels(&navigation), thickness * 32 * 32, "at {y}");
    }
}

#[test]
fn an_empty_volume_is_one_free_root() {
    for layers in [0, 3, 12] {
        let navigation = Scene::new([30.0, 7.0, 11.0], layers).bake();
        let stats = navigation.octrees()[0].stats();
        assert_eq!((stats.nodes, stats.leaves, stats.blocked_voxels, stats.islands), (1, 0, 0, 1));
        assert_eq!(
            path(&navigation, [-15.0, -3.5, -5.5], [15.0, 3.5, 5.5], true).unwrap().len(),
            2
        );
    }
}

#[test]
fn no_volume_says_to_add_one() {
    let error = Baker::default().bake(&Progress::default()).unwrap_err();
    assert!(error.to_string().contains("add one"), "{error}");
}

#[test]
fn the_cubes_padding_is_no_way_round_a_wall_and_costs_no_leaves() {
    let open = Scene::new([200.0, 20.0, 20.0], 6);
    let navigation = open.clone().with_box([1.0, 20.0, 20.0], [0.0; 3]).bake();
    assert_eq!(
        path(&navigation, [-50.0, 0.0, 0.0], [50.0, 0.0, 0.0], false),
        Err(PathError::Unreachable)
    );
    assert_eq!(open.with_box([50.0; 3], [0.0, 40.0, 0.0]).bake().octrees()[0].stats().nodes, 1);
}

#[test]
fn a_large_solid_is_blocked_inside_at_the_cost_of_its_surface() {
    for shape in [Shape::Box { size: DVec3::splat(401.0) }, Shape::Mesh(Arc::new(cube_mesh(401.0)))]
    {
        let navigation = Scene::new([512.0; 3], 7).with(shape, Transform::IDENTITY).bake();
        let stats = navigation.octrees()[0].stats();
        assert_eq!((stats.blocked_voxels, stats.islands), (402u64.pow(3), 1));
        assert!(stats.nodes < 3 * 6 * 100 * 100, "{} nodes", stats.nodes);
    }
}

#[test]
fn a_solid_mesh_with_edges_on_the_grid_has_no_streaks() {
    let corners = [
        [40.0, 0.0, 0.0],
        [-40.0, 0.0, 0.0],
        [0.0, 40.0, 0.0],
        [0.0, -40.0, 0.0],
        [0.0, 0.0, 40.0],
        [0.0, 0.0, -40.0],
    ];
    let faces =
        [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]];
    for shift in [0.0, 0.5] {
        let navigation = Scene::new([128.0; 3], 5)
            .with(mesh(&corners, &faces), Transform::from_position(DVec3::splat(shift)))
            .bake();
        for voxel in voxels(UVec3::splat(20), UVec3::splat(108)) {
            let low = voxel.as_dvec3() - 64.0 - shift;
            let touches = DVec3::ZERO.clamp(low, low + 1.0).abs().element_sum() <= 40.0;
            assert_eq!(navigation.octrees()[0].is_blocked(voxel), touches, "{voxel}");
        }
    }
}

#[test]
fn a_mesh_is_a_shell_unless_it_is_both_closed_and_solid() {
    let closed = cube_mesh(10.0);
    let open =
        TriangleMesh::new(closed.vertices().to_vec(), closed.indices()[1..].to_vec()).unwrap();
    for (mesh, solid, centre) in
        [(&closed, true, Place::Blocked), (&closed, false, Place::Free), (&open, true, Place::Free)]
    {
        let mut scene =
            Scene::new([16.0; 3], 3).with(Shape::Mesh(Arc::new(mesh.clone())), Transform::IDENTITY);
        scene.obstacles[0].solid = solid;
        assert_eq!(scene.bake().locate(0, DVec3::ZERO), centre);
    }
}

#[test]
fn too_many_layers_are_refused_with_a_count_that_fits() {
    let scene =
        |layers| Scene::new([8192.0; 3], layers).with(floor(5000.0, 101.3), Transform::IDENTITY);
    let refusal = BakeError::TooManyNodes { volume: "main".into(), layers: 14, fitting_layers: 12 };
    assert_eq!(scene(14).try_bake().unwrap_err(), refusal);
    assert_eq!(blocked_voxels(&scene(11).bake()), 8192 * 8192, "more nodes than links can index");
}

#[test]
fn a_far_or_rotated_level_has_the_same_paths() {
    let mut home = Scene::new([40.0, 12.0, 30.0], 5)
        .with_box([1.0, 30.0, 13.0], [0.1, 0.0, 2.0])
        .with_box([9.0, 3.0, 40.0], [8.0, 1.0, 0.0]);
    home.radius = 0.4;
    let (from, to) = (DVec3::new(-9.0, 0.3, 1.0), DVec3::new(17.0, 1.0, 3.0));
    let expected = path(&home.bake(), from, to, false).unwrap();
    assert!(length(&expected) > from.distance(to) + 1.0);
    for (shift, degrees) in [(1e5, 0.0), (0.0, 37.0), (-1e5, 110.0)] {
        let turn = rotation_from_degrees(DVec3::new(0.3, 1.0, -0.6) * degrees);
        let moved = |point: DVec3| turn * point + shift;
        let mut scene = home.clone();
        (scene.volume.center, scene.volume.rotation) = (moved(DVec3::ZERO), turn);
        for transform in scene.obstacles.iter_mut().map(|obstacle| &mut obstacle.collider.transform)
        {
            (transform.position, transform.rotation) = (moved(transform.position), turn);
        }
        let found = path(&scene.bake(), moved(from), moved(to), false).unwrap();
        assert_eq!(found.len(), expected.len());
        assert!(
            found.iter().zip(&expected).all(|(a, &b)| a.distance(moved(b)) < 1e-4),
            "{:.5?} is not {expected:.5?}",
            found.iter().map(|&at| turn.conjugate() * (at - shift)).collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_voxel_map_blocks_its_own_voxels_and_no_others() {
    let mut random = Rng::with_seed(4);
    for _ in 0..20 {
        let scene = Scene::random_voxels(&mut random);
        let Shape::Voxels(map) = &scene.obstacles[0].collider.shape else { unreachable!() };
        let navigation = scene.bake();
        assert_eq!(blocked_voxels(&navigation), map.voxels().len() as u64);
        assert!(map.voxels().iter().all(|&voxel| navigation.octrees()[0].is_blocked(voxel)));
    }
}

#[test]
fn a_voxel_size_is_met_exactly_and_the_box_stays() {
    let mut scene = Scene::new([10.0, 3.05, 1.0], 0);
    scene.volume.resolution = Resolution::VoxelSize(0.1);
    let navigation = scene.bake();
    let grid = navigation.octrees()[0].grid();
    assert_eq!(
        (grid.voxel_size(), grid.layers(), grid.dimensions()),
        (0.1, 5, UVec3::new(100, 31, 10))
    );
    assert_eq!(
        [1.52, 1.53].map(|y| navigation.locate(0, DVec3::Y * y)),
        [Place::Free, Place::Outside]
    );
}

#[test]
fn numbers_out_of_range_are_errors() {
    let good = Scene::new([8.0; 3], 2).with_box([1.0; 3], [0.0; 3]);
    let error = |spoil: fn(&mut Scene)| {
        let mut scene = good.clone();
        spoil(&mut scene);
        scene.try_bake().unwrap_err()
    };
    let volume = |cause| BakeError::BadVolume { volume: "main".into(), cause };
    assert_eq!(error(|scene| scene.volume.size.y = 0.0), volume(GridError::Shape));
    assert_eq!(error(|scene| scene.volume.center.x = f64::NAN), volume(GridError::Shape));
    assert_eq!(
        error(|scene| scene.volume.resolution = Resolution::Layers(16)),
        volume(GridError::Layers(16))
    );
    let too_fine = GridError::VoxelSize { asked: 1e-9, smallest: 8.0 / 131072.0 };
    assert_eq!(
        error(|scene| scene.volume.resolution = Resolution::VoxelSize(1e-9)),
        volume(too_fine)
    );
    assert_eq!(
        error(|scene| scene.radius = -1.0),
        BakeError::BadRadius { agent: "drone".into(), radius: -1.0 }
    );
    assert_eq!(
        error(|scene| scene.obstacles[0].collider.transform.scale.z = f64::NAN),
        BakeError::BadObstacle { id: 0 }
    );
}

#[test]
fn huge_shapes_and_agents_bake_quickly_and_rightly() {
    let planet = Transform::from_position(DVec3::NEG_Y * (6.4e6 + 0.5));
    let navigation = Scene::new([64.0; 3], 4).with(Shape::Sphere { radius: 6.4e6 }, planet).bake();
    assert_eq!(blocked_voxels(&navigation), 32 * 64 * 64);
    let mut scene = Scene::new([64.0; 3], 12).with_box([1.0; 3], [0.0; 3]);
    scene.radius = 1e6;
    assert_eq!(scene.bake().octrees()[0].stats().islands, 0);
}
