//! What a path promises, and each way of not finding one.

use fastrand::Rng;
use glam::{DVec3, UVec3};
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::{PathError, Place, Progress, Query, Search, Searcher, Volume};

use crate::reference::{assert_keeps_promise, flood, voxels};
use crate::scene::{Scene, length, path, vector};

/// A wall at x = 0 that leaves a way round at z > 4.
fn corner(radius: f64) -> Scene {
    Scene { radius, ..Scene::new([32.0; 3], 6).with_box([1.0, 40.0, 40.0], [0.0, 0.0, -16.0]) }
}

#[test]
fn a_path_is_found_just_when_a_flood_joins_its_ends_and_it_is_clear() {
    let mut random = Rng::with_seed(1);
    let (mut searcher, mut bent, mut unreachable) = (Searcher::default(), 0, 0);
    for round in 0..40 {
        let scene = if round % 2 == 0 {
            Scene::random(&mut random, 3)
        } else {
            Scene::random_voxels(&mut random)
        };
        let navigation = scene.bake();
        let (octree, grid) = (&navigation.octrees()[0], navigation.octrees()[0].grid());
        let labels = flood(octree);
        for query in 0..30 {
            // Voxel centres line up with edges and corners, which random points never do.
            let ends = [(); 2].map(|()| vector(&mut random, 0.0, 1.0) * grid.extent());
            let ends =
                ends.map(
                    |end| {
                        if query % 2 == 0 { (end.floor() + 0.5).min(grid.extent()) } else { end }
                    },
                );
            let [from, to] = ends.map(|end| grid.to_world(end));
            let expected = match ends.map(|end| labels.get(&end.as_uvec3())) {
                [None, _] => Some(PathError::StartBlocked),
                [_, None] => Some(PathError::GoalBlocked),
                [start, goal] => (start != goal).then_some(PathError::Unreachable),
            };
            unreachable += usize::from(expected == Some(PathError::Unreachable));
            let searches = [Search::Shortest, Search::Quickest, Search::Links];
            for (smooth, search) in searches.into_iter().flat_map(|it| [(false, it), (true, it)]) {
                let mut query = Query::new(from, to);
                (query.smooth, query.search) = (smooth, search);
                let found = searcher.find_path(&navigation, &query).map(|it| it.points().to_vec());
                assert_eq!(found.as_ref().err(), expected.as_ref(), "round {round}");
                if let Ok(points) = found {
                    assert_keeps_promise(octree, &points, from, to);
                    bent += usize::from(points.len() > 2);
                }
            }
        }
    }
    assert!(bent > 900 && unreachable > 10, "{bent} bent, {unreachable} unreachable");
}

#[test]
fn paths_are_clear_in_a_volume_that_ends_just_inside_its_last_voxels() {
    let mut random = Rng::with_seed(12);
    for round in 0..30 {
        let mut scene = Scene::random_voxels(&mut random);
        let cut = scene.volume.size.min(DVec3::splat(2.0)) - 1.0;
        let cut = cut * (1.0 - [0.0003, 0.01, 0.04][round % 3]);
        (scene.volume.size, scene.volume.center) =
            (scene.volume.size - cut, scene.volume.center - cut / 2.0);
        let navigation = scene.bake();
        for _ in 0..30 {
            let [from, to] = [(); 2].map(|()| vector(&mut random, 0.0, 1.0) * scene.volume.size);
            if let Ok(points) = path(&navigation, from, to, random.bool()) {
                assert_keeps_promise(&navigation.octrees()[0], &points, from, to);
            }
        }
    }
}

/// Noise near the density at which it closes has winding ways one voxel wide, across tiles.
#[test]
fn a_long_search_misses_no_narrow_way_in_one_volume_or_across_two() {
    let (mut random, size) = (Rng::with_seed(13), UVec3::new(140, 4, 100));
    let (mut searcher, mut long) = (Searcher::default(), 0);
    for density in [0.3, 0.5, 0.56] {
        let blocked = voxels(UVec3::ZERO, size).filter(|_| random.f64() < density).collect();
        let scene = Scene::of_voxels(size, blocked);
        let whole = scene.bake();
        let mut baker = scene.baker();
        let half = |x| Volume {
            center: scene.volume.center.with_x(x),
            size: scene.volume.size.with_x(70.0),
            ..scene.volume.clone()
        };
        baker.set_volumes(vec![half(35.0), half(105.0)]);
        let halves = baker.bake(&Progress::default()).expect("it bakes");
        let labels = flood(&whole.octrees()[0]);
        for _ in 0..150 {
            let ends =
                [(); 2].map(|()| (vector(&mut random, 0.0, 1.0) * size.as_dvec3()).as_uvec3());
            let are_joined =
                labels.get(&ends[0]).is_some_and(|label| Some(label) == labels.get(&ends[1]));
            let [from, to] = ends.map(|end| end.as_dvec3() + 0.5);
            for navigation in [&whole, &halves] {
                let trace = searcher.trace(navigation, &Query::new(from, to));
                assert_eq!(trace.is_ok(), are_joined, "{from} to {to}");
                let Ok(trace) = trace else { continue };
                assert_keeps_promise(&whole.octrees()[0], &trace.taut, from, to);
                long += usize::from(trace.expansions.len() > 300);
            }
        }
    }
    assert!(long > 50, "{long} long searches");
}

#[test]
fn a_line_along_the_volumes_face_does_not_skip_a_wall() {
    for (height, y) in [(8.00001, 4.000005), (8.0, 4.0), (8.0, -4.0), (7.99999, 3.999995)] {
        let scene = Scene::new([32.0, height, 32.0], 5).with_box([1.0, 20.0, 20.0], [0.0; 3]);
        let (navigation, from, to) =
            (scene.bake(), DVec3::new(-10.0, y, 0.0), DVec3::new(10.0, y, 0.0));
        assert!(navigation.raycast(0, from, to).is_some());
        assert!(length(&path(&navigation, from, to, false).unwrap()) > 28.0);
    }
}

/// In a corridor, one front does all the work, and the other is still at its end.
#[test]
fn a_winding_corridor_is_followed_to_every_place_along_it() {
    let size = UVec3::new(5, 1, 801);
    let is_wall = |at: &UVec3| at.z % 2 == 1 && at.x != at.z / 2 % 2 * 4;
    let navigation =
        Scene::of_voxels(size, voxels(UVec3::ZERO, size).filter(is_wall).collect()).bake();
    for z in (700..=800).step_by(2) {
        let [from, to] = [DVec3::new(4.5, 0.5, 0.5), DVec3::new(2.5, 0.5, f64::from(z) + 0.5)];
        assert!(path(&navigation, from, to, false).is_ok(), "to {to}");
        assert!(path(&navigation, to, from, false).is_ok(), "from {to}");
    }
}

#[test]
fn ends_that_meet_or_share_a_voxel_are_joined_straight() {
    let navigation = corner(0.0).bake();
    let from = DVec3::new(3.01, 3.01, 3.01);
    for to in [from, from + 0.05] {
        assert_eq!(path(&navigation, from, to, true), Ok(vec![from, to]));
    }
}

#[test]
fn each_failure_has_its_status_in_the_stated_order() {
    let navigation = corner(0.0).with_box([40.0, 1.0, 40.0], [0.0, -10.5, 0.0]).bake();
    let (free, wall, outside, low) =
        ([5.0, 0.0, 0.0], [0.0; 3], [16.1, 0.0, 0.0], [5.0, -9.99, 0.0]);
    let cases = [
        (outside, outside, "start_outside"),
        ([f64::NAN; 3], free, "start_outside"),
        (wall, outside, "goal_outside"),
        (wall, wall, "start_blocked"),
        (low, free, "start_blocked"),
        (free, wall, "goal_blocked"),
        (free, [5.0, -14.0, 0.0], "unreachable"),
    ];
    for (from, to, code) in cases {
        assert_eq!(path(&navigation, from, to, false).unwrap_err().code(), code);
    }
    let mut query = Query::new(free.into(), [-5.0, 0.0, 0.0].into());
    query.budget = Some(0);
    assert_eq!(Searcher::default().find_path(&navigation, &query), Err(PathError::BudgetSpent));
    query.agent = 1;
    assert_eq!(Searcher::default().find_path(&navigation, &query), Err(PathError::UnknownAgent));
}

#[test]
fn a_sealed_voxel_is_unreachable_without_any_search() {
    let cage =
        voxels(UVec3::splat(62), UVec3::splat(65)).filter(|&voxel| voxel != UVec3::splat(63));
    let navigation = Scene::of_voxels(UVec3::splat(200), cage.collect()).bake();
    let mut query = Query::new(DVec3::splat(5.5), DVec3::splat(63.5));
    query.budget = Some(0);
    assert_eq!(Searcher::default().find_path(&navigation, &query), Err(PathError::Unreachable));
}

#[test]
fn leaving_a_huge_node_for_a_leaf_makes_no_detour() {
    let navigation = Scene::of_voxels(UVec3::splat(1024), vec![UVec3::new(512, 10, 10)]).bake();
    let points = path(&navigation, [510.5, 10.5, 10.5], [513.5, 10.5, 10.5], false).unwrap();
    assert!(points.len() > 2 && length(&points) < 3.4, "{points:?}");
}

#[test]
fn a_line_along_a_face_or_through_an_edge_counts_as_touching() {
    let navigation = Scene::of_voxels(UVec3::splat(200), vec![UVec3::splat(64)]).bake();
    let grazes = [
        ([1.0, 64.0, 64.5], [199.0, 64.0, 64.5]),
        ([1.0, 65.0, 65.0], [199.0, 65.0, 65.0]),
        ([64.0, 190.0, 64.0], [64.0, 0.0, 64.0]),
        ([28.0, 100.0, 64.5], [100.0, 28.0, 64.5]),
        ([34.0, 94.0, 34.0], [94.0, 34.0, 94.0]),
    ];
    for (from, to) in grazes {
        let points = path(&navigation, from, to, false).unwrap();
        assert_keeps_promise(&navigation.octrees()[0], &points, from.into(), to.into());
        assert!(
            points.len() > 2 && length(&points) < DVec3::from(from).distance(to.into()) + 0.1,
            "{points:?}"
        );
    }
    assert_eq!(path(&navigation, [1.0, 66.0, 66.0], [199.0, 66.0, 66.0], false).unwrap().len(), 2);
    assert_eq!(navigation.locate(0, DVec3::splat(65.0)), Place::Blocked);
}

#[test]
fn a_turn_is_taut_and_its_curve_is_gentle_and_keeps_the_radius() {
    let navigation = corner(1.0).bake();
    let (from, to) = (DVec3::new(-8.0, -3.0, -4.0), DVec3::new(8.0, 5.0, -4.0));
    let [taut, curve] = [false, true].map(|smooth| path(&navigation, from, to, smooth).unwrap());
    // Two tangents, two arcs and the wall's end, unrolled, with a climb of 8 m.
    let (reach, slope) = (7.5f64.hypot(8.0), 8.0f64.atan2(7.5));
    let shortest =
        (2.0 * ((reach * reach - 1.0).sqrt() + slope + reach.recip().asin()) + 1.0).hypot(8.0);
    assert!(
        (shortest..shortest * 1.025).contains(&length(&taut)),
        "{} against {shortest}",
        length(&taut)
    );
    assert!(length(&curve) < shortest * 1.1);

    let wall = Aabb::new(DVec3::new(-0.5, -20.0, -36.0), DVec3::new(0.5, 20.0, 4.0));
    let samples = curve
        .windows(2)
        .flat_map(|pair| (0..=20).map(|step| pair[0].lerp(pair[1], f64::from(step) / 20.0)));
    assert!(
        samples.map(|point| point.distance(point.clamp(wall.min, wall.max))).all(|gap| gap >= 1.0)
    );
    let sharpest = curve
        .windows(3)
        .map(|three| (three[1] - three[0]).angle_between(three[2] - three[1]))
        .fold(0.0, f64::max);
    assert!(sharpest < 0.25, "the curve turns by {sharpest} at once");
}

#[test]
fn snapping_finds_the_nearest_free_point_within_its_distance() {
    let navigation = Scene::new([32.0; 3], 3).with_box([40.0, 9.0, 40.0], [0.0, -4.0, 0.0]).bake();
    let low = DVec3::new(3.3, 0.6, 2.2);
    assert_eq!(navigation.nearest_free(0, low, 0.3), None);
    let mut query = Query::new(low, DVec3::Y * 16.2);
    query.snap = 0.5;
    let points = Searcher::default().find_path(&navigation, &query).unwrap().points().to_vec();
    assert!(
        points[0].distance(low.with_y(1.0)) < 0.02 && points[1].distance(DVec3::Y * 16.0) < 0.03,
        "{points:?}"
    );
}

#[test]
fn snapping_keeps_to_the_side_of_a_thin_wall_that_the_point_is_on() {
    // Voxels of 0.5 m are blocked from x = 0 to 1.5, and cannot tell where the wall is.
    let walled = |height| {
        let scene = Scene::new([32.0; 3], 4).with_box([0.1, height, 40.0], [0.94, 0.0, 0.0]);
        Scene { radius: 0.5, ..scene }.bake()
    };
    let ends = |navigation, from: f64, to: f64, hint: Option<f64>| {
        let mut query = Query::new(DVec3::X * from, DVec3::X * to);
        (query.snap, query.from_hint) = (1.5, hint.map(|x| DVec3::X * x));
        let mut searcher = Searcher::default();
        let points = searcher.find_path(navigation, &query)?.points();
        Ok([points[0], points[points.len() - 1]].map(|end| (end.x * 2.0).round() / 2.0))
    };
    let (sealed, low) = (walled(40.0), walled(20.0));
    assert_eq!(ends(&sealed, -8.0, 0.85, None), Ok([-8.0, 0.0]), "in doubt, the start's side");
    assert_eq!(ends(&sealed, 0.85, -8.0, None), Ok([0.0, -8.0]), "in doubt, the goal's side");
    assert_eq!(ends(&sealed, -8.0, 1.2, None), Err(PathError::Unreachable), "plainly beyond it");
    assert_eq!(ends(&sealed, 0.85, 8.0, Some(-0.4)), Err(PathError::Unreachable), "hinted");
    assert_eq!(ends(&sealed, 1.2, 8.0, Some(-0.4)), Ok([1.5, 8.0]), "a stale hint");
    assert_eq!(ends(&low, 0.85, 8.0, Some(-0.4)), Ok([0.0, 8.0]), "hinted, with a way round");
}
