//! What a game asks besides a whole path, and obstacles laid over a loaded file.

use fastrand::Rng;
use glam::{DMat3, DVec3};
use voxwing_runtime::{
    Agent, BakeError, Baker, Manifest, Navigation, PathError, Place, Progress, Query, Route,
    Searcher,
};

use crate::reference::touches_blocked;
use crate::scene::{Scene, random_obstacle, vector};

/// A wall at x = 8 cuts the volume in two: three quarters and one.
fn halls() -> Scene {
    Scene::new([32.0, 8.0, 16.0], 5).with_box([0.1, 9.0, 17.0], [8.1, 0.0, 0.0])
}

#[test]
fn a_ray_stops_where_it_first_touches_a_blocked_voxel() {
    let mut random = Rng::with_seed(3);
    let mut hits = 0;
    for _ in 0..20 {
        let navigation = Scene::random(&mut random, 3).bake();
        let (octree, grid) = (&navigation.octrees()[0], navigation.octrees()[0].grid());
        for _ in 0..30 {
            let [from, to] = [(); 2].map(|()| vector(&mut random, 0.0, 1.0) * grid.extent());
            let hit = navigation.raycast(0, grid.to_world(from), grid.to_world(to));
            let Some(hit) = hit.map(|hit| grid.to_local(hit)) else {
                assert!(!touches_blocked(octree, from, to));
                continue;
            };
            let around = voxwing_runtime::geometry::Aabb::new(hit - 0.005, hit + 0.005).corners();
            assert!(around.iter().any(|corner| octree.is_blocked(corner.as_uvec3())));
            assert!(
                hit.distance(from) < 1e-6 || !touches_blocked(octree, from, hit.lerp(from, 1e-6))
            );
            hits += 1;
        }
    }
    assert!(hits > 100, "{hits} hits");
    let leaves = halls().bake().raycast(0, DVec3::ZERO, DVec3::Y * 100.0).expect("the volume ends");
    assert!(leaves.abs_diff_eq(DVec3::Y * 4.0, 1e-3));
}

#[test]
fn random_points_can_be_reached_and_are_spread_evenly() {
    let navigation = halls().with_box([4.0, 9.0, 8.0], [4.0, 0.0, 4.0]).bake();
    let draw =
        |seed| navigation.random_reachable(0, DVec3::ZERO, seed).expect("the origin is free");
    let points: Vec<DVec3> = (0..3000).map(draw).collect();
    assert!(points.iter().all(|&point| navigation.is_reachable(0, DVec3::ZERO, point)));
    // The floor west of x = 0 is 256 of the island's 352 square metres.
    let west = points.iter().filter(|point| point.x < 0.0).count() as f64 / 3000.0;
    assert!((west - 256.0 / 352.0).abs() < 0.03, "{west}");
    assert_eq!(draw(7), points[7]);
    assert_eq!(navigation.random_reachable(0, DVec3::X * 8.1, 1), None);
}

#[test]
fn a_partial_path_ends_as_near_as_it_can() {
    let (navigation, mut searcher) = (halls().bake(), Searcher::default());
    for (goal, end, is_partial) in [
        ([12.0, 1.0, 2.0], [8.0, 1.0, 2.0], true),
        ([8.1, 1.0, 2.0], [8.0, 1.0, 2.0], true),
        ([0.0, 90.0, 2.0], [0.0, 4.0, 2.0], true),
        ([3.0, 1.0, 2.0], [3.0, 1.0, 2.0], false),
    ] {
        let mut query = Query::new(DVec3::X * -9.0, goal.into());
        query.partial = true;
        let path = searcher.find_path(&navigation, &query).expect("the start is free");
        assert_eq!(path.is_partial(), is_partial);
        assert!(path.points()[path.points().len() - 1].abs_diff_eq(end.into(), 0.01), "{path:?}");
    }
}

#[test]
fn a_search_spread_over_frames_gives_the_same_path() {
    let mut random = Rng::with_seed(5);
    let (mut searcher, mut pauses) = (Searcher::default(), 0);
    assert_eq!(searcher.resume(5).err(), Some(PathError::NothingToResume));
    for _ in 0..10 {
        let navigation = Scene::random_voxels(&mut random).bake();
        let extent = navigation.octrees()[0].grid().extent();
        for _ in 0..20 {
            let [from, to] = [(); 2].map(|()| vector(&mut random, 0.0, 1.0) * extent);
            let mut query = Query::new(from, to);
            let whole = searcher.find_path(&navigation, &query).map(|path| path.points().to_vec());
            query.budget = Some(3);
            let mut sliced =
                searcher.find_path(&navigation, &query).map(|path| path.points().to_vec());
            while sliced == Err(PathError::BudgetSpent) {
                sliced = searcher.resume(3).map(|path| path.points().to_vec());
                pauses += 1;
            }
            assert_eq!(sliced, whole);
        }
    }
    assert!(pauses > 100, "{pauses} pauses");
}

#[test]
fn obstacles_over_a_loaded_file_give_the_bake_of_both() {
    let mut random = Rng::with_seed(6);
    for _ in 0..4 {
        let scene = Scene::random(&mut random, 5);
        let mut manifest = Manifest::default();
        manifest.from_source = DMat3::from_rotation_x(1.0) * 0.01;
        let points = vec![DVec3::X, DVec3::Y, DVec3::Z];
        manifest.routes.push(Route {
            name: "巡回".into(),
            agent: 0,
            points,
            expect_reachable: true,
        });
        let file = |scene: &Scene| {
            let mut navigation = scene.bake();
            navigation.set_manifest(manifest.clone());
            navigation.to_bytes()
        };
        let loaded = Navigation::from_bytes(&file(&scene)).expect("it loads");
        assert_eq!(loaded.manifest(), &manifest);
        let mut baker = Baker::over(&loaded);
        for _ in 0..2 {
            let mut both = scene.clone();
            both.obstacles.push(random_obstacle(&mut random));
            baker.set_obstacle(1, both.obstacles[scene.obstacles.len()].clone());
            assert!(baker.bake(&Progress::default()).expect("it bakes").to_bytes() == file(&both));
        }
        baker.remove_obstacle(1);
        assert!(baker.bake(&Progress::default()).expect("it bakes").to_bytes() == file(&scene));
    }
}

#[test]
fn a_baker_over_a_file_never_loses_its_walls_or_its_seeds() {
    let (west, east, beyond) = (DVec3::X * -10.0, DVec3::X * 4.0, DVec3::X * 12.0);
    let agent = |name: &str, radius| Agent { name: name.into(), radius };
    let mut baker = halls().baker();
    baker.set_agents(vec![agent("bee", 0.0), agent("blimp", 1.0)]);
    baker.set_seeds(vec![west]);
    let file = baker.bake(&Progress::default()).expect("it bakes").to_bytes();
    let loaded = Navigation::from_bytes_where(&file, |_, agent| agent == "bee").expect("it loads");

    let mut over = Baker::over(&loaded);
    let crates = halls().with_box([3.0; 3], west).with_box([1.0, 9.0, 17.0], [0.0; 3]).obstacles;
    (0..).zip(crates).skip(1).for_each(|(id, obstacle)| over.set_obstacle(id, obstacle));
    let navigation = over.bake(&Progress::default()).expect("it bakes");
    assert_eq!([east, beyond].map(|at| navigation.locate(0, at)), [Place::Free, Place::Forbidden]);
    assert_eq!(navigation.locate(1, east), Place::Outside);

    over.set_agents(vec![agent("bee", 0.1)]);
    assert_eq!(over.bake(&Progress::default()).err(), Some(BakeError::BaseChanged));
}

#[test]
fn no_query_panics_on_numbers_out_of_range() {
    let (navigation, mut searcher) = (halls().bake(), Searcher::default());
    let odd = [f64::NAN, f64::INFINITY, -f64::INFINITY, f64::MAX, -1e300, 0.0, 1e-320];
    for (a, b) in odd.into_iter().flat_map(|a| odd.map(|b| (a, b))) {
        let (from, to) = (DVec3::new(a, 0.0, 0.0), DVec3::new(1.0, b, a));
        for agent in [0, 1, usize::MAX] {
            let mut query = Query::new(from, to);
            (query.agent, query.snap, query.partial, query.smooth) = (agent, b, true, true);
            if let Ok(path) = searcher.find_path(&navigation, &query) {
                assert!(path.length().is_finite());
            }
            let is_free = navigation.locate(agent, from) == Place::Free;
            assert_eq!(is_free, agent == 0 && a.abs() < 1.0);
            assert_eq!(navigation.random_reachable(agent, from, 0).is_some(), is_free);
            assert!(navigation.nearest_free(agent, to, b).is_none_or(|point| point.is_finite()));
            assert_eq!(navigation.raycast(agent, from, to).is_none(), is_free && b.abs() < 1.0);
        }
    }
}
