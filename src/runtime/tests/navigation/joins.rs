//! Paths across volumes that touch or overlap.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use voxwing_runtime::geometry::rotation_from_degrees;
use voxwing_runtime::{Effect, Navigation, PathError, Place, Progress, Resolution, Volume};

use crate::reference::Body;
use crate::scene::{Scene, length, path, vector};
use crate::zones::zone;

fn volume(name: &str, center: impl Into<DVec3>, size: impl Into<DVec3>, layers: u8) -> Volume {
    let (center, size, resolution) = (center.into(), size.into(), Resolution::Layers(layers));
    Volume { name: name.into(), center, size, rotation: DQuat::IDENTITY, resolution }
}

/// The scene's obstacles in other volumes.
fn bake(scene: &Scene, volumes: &[Volume]) -> Navigation {
    let mut baker = scene.baker();
    baker.set_volumes(volumes.to_vec());
    baker.bake(&Progress::default()).expect("the scene bakes")
}

fn side_by_side(gap: f64) -> [Volume; 2] {
    [
        volume("west", [-10.0, 0.0, 0.0], [20.0; 3], 3),
        volume("east", [8.0 + gap, 1.0, 0.0], [16.0; 3], 5),
    ]
}

#[test]
fn volumes_that_touch_within_rounding_are_joined_and_those_apart_are_not() {
    let (empty, from, to) = (Scene::new([1.0; 3], 0), [-15.0, 3.0, 2.0], [12.0, -2.0, 5.0]);
    for gap in [-3.0, -1e-9, 0.0, 1e-9, 1e-5] {
        let points = path(&bake(&empty, &side_by_side(gap)), from, to, false);
        assert_eq!(points, Ok(vec![from.into(), to.into()]), "a gap of {gap}");
    }
    assert_eq!(
        path(&bake(&empty, &side_by_side(0.01)), from, to, false),
        Err(PathError::Unreachable)
    );
}

#[test]
fn a_sheet_or_a_shut_gate_on_the_seam_parts_them() {
    let (from, to) = ([-15.0, 3.0, 2.0], [12.0, -2.0, 5.0]);
    for (gap, x) in [(0.0, 0.0), (1e-5, 5e-6), (-1.0, -1.001), (-1.0, -0.999)] {
        let sheet = Scene::new([1.0; 3], 0).with_box([1e-7, 50.0, 50.0], [x, 0.0, 0.0]);
        assert_eq!(
            path(&bake(&sheet, &side_by_side(gap)), from, to, false),
            Err(PathError::Unreachable)
        );

        let mut baker = Scene::new([1.0; 3], 0).baker();
        baker.set_volumes(side_by_side(gap).to_vec());
        baker.set_zones(vec![zone(
            "door",
            [x, 0.0, 0.0],
            [1e-6, 50.0, 50.0],
            Effect::Gate { open: false },
        )]);
        let mut navigation = baker.bake(&Progress::default()).expect("it bakes");
        assert_eq!(path(&navigation, from, to, false), Err(PathError::Unreachable));
        navigation.set_gate("door", true);
        assert!(path(&navigation, from, to, false).is_ok());
    }
}

#[test]
fn a_path_round_a_corner_of_the_volumes_stays_inside_and_short() {
    let volumes = [
        volume("hall", [0.0; 3], [40.0, 8.0, 8.0], 4),
        volume("wing", [16.0, 0.0, 24.0], [8.0, 8.0, 40.0], 5),
    ];
    let navigation = bake(&Scene::new([1.0; 3], 0), &volumes);
    let (from, corner, to) =
        (DVec3::new(-18.0, 1.0, 0.0), DVec3::new(12.0, 1.0, 4.0), DVec3::new(16.0, 1.0, 40.0));
    let points = path(&navigation, from, to, false).expect("they touch");
    let ratio = length(&points) / length(&[from, corner, to]);
    assert!((1.0..1.01).contains(&ratio), "{points:?}");
}

#[test]
fn a_fine_volume_opens_a_door_that_the_coarse_one_cannot_see() {
    let walls = (Scene::new([64.0; 3], 3))
        .with_box([0.5, 70.0, 40.0], [0.0, 0.0, 20.4])
        .with_box([0.5, 70.0, 40.0], [0.0, 0.0, -20.4]);
    let (from, to) = ([-20.0, 9.0, 15.0], [20.0, -7.0, 15.0]);
    assert_eq!(path(&walls.bake(), from, to, false), Err(PathError::Unreachable));
    for (size, turn) in [(4.0, 0.0), (7.0, 0.0), (7.0, 33.0)] {
        let mut fine = volume("door", [0.0; 3], [size; 3], 4);
        fine.rotation = rotation_from_degrees(DVec3::splat(turn));
        let volumes = [walls.volume.clone(), fine];
        let baked = bake(&walls, &volumes);
        let points = path(&baked, from, to, true).expect("the fine volume sees the door");
        assert!(length(&points) < 56.0, "{points:?}");

        let file = baked.to_bytes();
        let loaded = Navigation::from_bytes(&file).expect("it loads");
        assert_eq!(path(&loaded, from, to, true), Ok(points));
        let alone =
            Navigation::from_bytes_where(&file, |volume, _| volume == "main").expect("it loads");
        assert_eq!(alone.to_bytes(), walls.bake().to_bytes());
    }
}

/// Every point of every path is free in the volume that owns it and keeps its distance from the
/// geometry; and points that a short, clear line joins are on one island.
#[test]
fn paths_across_random_volumes_are_clear_and_none_is_missed() {
    let mut random = Rng::with_seed(2);
    let (mut crossings, mut near_pairs) = (0, 0);
    for round in 0..30 {
        let scene = Scene::random(&mut random, 3);
        let mut volumes = vec![scene.volume.clone()];
        for name in ["second", "third"] {
            let (center, size) = (vector(&mut random, -6.0, 6.0), vector(&mut random, 5.0, 14.0));
            let rotation =
                rotation_from_degrees(vector(&mut random, -180.0, 180.0) * f64::from(round % 2));
            volumes.push(Volume { rotation, ..volume(name, center, size, random.u8(2..5)) });
        }
        let navigation = bake(&scene, &volumes);
        let grids: Vec<_> = navigation.octrees().iter().map(|octree| *octree.grid()).collect();
        let bodies: Vec<_> =
            scene.obstacles.iter().map(|obstacle| Body::new(obstacle, &grids[0])).collect();
        for query in 0..40 {
            let [from, to] = [query % 3, (query + 1) % 3].map(|index| {
                grids[index].to_world(vector(&mut random, 0.0, 1.0) * grids[index].extent())
            });
            let near = from + vector(&mut random, -2.0, 2.0);
            if navigation.raycast(0, from, near).is_none() {
                assert!(navigation.is_reachable(0, from, near), "round {round}: {from} to {near}");
                near_pairs += 1;
            }
            let found = path(&navigation, from, to, query % 2 == 0);
            assert_eq!(found.is_ok(), navigation.is_reachable(0, from, to));
            let Ok(points) = found else { continue };
            assert_eq!((points[0], points[points.len() - 1]), (from, to));
            for leg in points.windows(2) {
                for point in (0..12).map(|step| leg[0].lerp(leg[1], f64::from(step) / 12.0)) {
                    let place = navigation.locate(0, point);
                    assert!(
                        !matches!(place, Place::Outside | Place::Blocked),
                        "round {round}: {point}"
                    );
                }
                let middle = grids[0].to_local(leg[0].midpoint(leg[1]));
                let nearest = bodies.iter().map(|body| body.closest(middle).distance(middle));
                assert!(
                    nearest.fold(f64::MAX, f64::min) * grids[0].voxel_size() >= scene.radius * 0.99
                );
            }
            crossings += usize::from(points.len() > 2);
        }
    }
    assert!(crossings > 150 && near_pairs > 300, "{crossings} bent, {near_pairs} near");
}

#[test]
fn a_path_across_volumes_is_as_short_as_in_one() {
    let mut random = Rng::with_seed(5);
    let whole = Volume {
        resolution: Resolution::VoxelSize(0.5),
        ..volume("all", [0.0; 3], [256.0, 128.0, 256.0], 0)
    };
    let half =
        |x| Volume { center: DVec3::X * x, size: DVec3::new(128.0, 128.0, 256.0), ..whole.clone() };
    let fine = |turn| Volume {
        rotation: DQuat::from_rotation_y(turn),
        ..volume("fine", [3.0, 0.0, 2.0], [24.0; 3], 6)
    };
    let mut ratios = Vec::new();
    for _ in 0..4 {
        let scene = Scene::new([1.0; 3], 0)
            .with_box(vector(&mut random, 9.0, 30.0).with_x(1.0), vector(&mut random, -2.0, 2.0));
        let one = bake(&scene, std::slice::from_ref(&whole));
        for volumes in
            [[half(-64.0), half(64.0)], [whole.clone(), fine(0.0)], [whole.clone(), fine(0.5)]]
        {
            let two = bake(&scene, &volumes);
            for _ in 0..20 {
                let [from, to] =
                    [-14.0, 14.0].map(|x| vector(&mut random, -9.0, 9.0) + DVec3::X * x);
                let [a, b] =
                    [&one, &two].map(|it| length(&path(it, from, to, false).expect("open")));
                ratios.push(b / a);
            }
        }
    }
    // Either search may take the slightly longer side of the wall, so one pair in a hundred is let off.
    ratios.sort_by(|a, b| b.total_cmp(a));
    assert!(ratios[0] < 1.03 && ratios[ratios.len() / 100] < 1.015, "{:?}", &ratios[..5]);
}

#[test]
fn a_passage_one_coarse_voxel_wide_along_a_finer_volumes_face_is_found() {
    // Only the voxels from z = 0 to 1 are free. The finer volume reaches 0.1 into them, with a
    // voxel that the wall blocks.
    let scene = (Scene::new([32.0; 3], 3))
        .with_box([8.0, 40.0, 20.0], [0.0, 0.0, -10.1])
        .with_box([8.0, 40.0, 20.0], [0.0, 0.0, 11.1]);
    let fine = volume("fine", [0.0, 0.0, -7.9], [16.0, 40.0, 16.0], 4);
    let fine = Volume { resolution: Resolution::VoxelSize(0.5), ..fine };
    let navigation = bake(&scene, &[scene.volume.clone(), fine]);
    let points =
        path(&navigation, [-12.0, 0.0, -9.0], [12.0, 0.0, -9.0], true).expect("it is open");
    for leg in points.windows(2) {
        let mut along = (0..=50).map(|step| leg[0].lerp(leg[1], f64::from(step) / 50.0));
        assert!(along.all(|point| navigation.locate(0, point) == Place::Free), "{points:?}");
    }
}
