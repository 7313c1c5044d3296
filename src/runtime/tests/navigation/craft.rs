//! Paths that obey a turning radius and a climb limit.

use fastrand::Rng;
use glam::DVec3;
use voxwing_runtime::{
    Effect, Limits, Manifest, Navigation, PathError, Place, Progress, Query, Searcher, Taste,
};

use crate::reference::assert_keeps_promise;
use crate::scene::{Scene, length, path, vector};
use crate::streaming::{above, hills, stream_slowly, supply};
use crate::zones::{two_doors, zone};

pub fn craft(turn_radius: f64, max_climb: f64) -> Limits {
    let mut limits = Limits::default();
    (limits.turn_radius, limits.max_climb) = (turn_radius, max_climb);
    limits
}

fn query(from: impl Into<DVec3>, to: impl Into<DVec3>, limits: Limits) -> Query {
    let mut query = Query::new(from.into(), to.into());
    query.limits = Some(limits);
    query
}

/// The path, once every segment and every bend of it has been checked.
pub fn fly(navigation: &Navigation, query: &Query) -> Result<Vec<DVec3>, PathError> {
    let mut searcher = Searcher::default();
    let path = searcher.find_path(navigation, query)?;
    let (points, limits) = (path.points(), query.limits.unwrap());
    let goal = if path.is_partial() { points[points.len() - 1] } else { query.to };
    assert_keeps_promise(&navigation.octrees()[0], points, query.from, goal);
    let legs = Vec::from_iter(points.windows(2).map(|ends| ends[1] - ends[0]));
    let pitch = |leg: &DVec3| leg.y.abs().atan2(leg.with_y(0.0).length()).to_degrees();
    for leg in &legs {
        assert!(pitch(leg) <= limits.max_climb + 1e-6, "it climbs at {} in {query:?}", pitch(leg));
    }
    for &[a, b] in legs.array_windows() {
        let allowed = (a.length() + b.length()) / 2.0 / limits.turn_radius;
        let turn = a.cross(b).length().atan2(a.dot(b));
        assert!(turn <= allowed.min(10f64.to_radians()) + 1e-7, "{turn} of {allowed} in {query:?}");
    }
    let ends = [(query.from_heading, legs[0]), (query.to_heading, legs[legs.len() - 1])];
    for (heading, leg) in ends.into_iter().filter(|_| !path.is_partial()) {
        let heading = heading.filter(|heading| pitch(heading) < limits.max_climb - 0.2);
        assert!(heading.is_none_or(|it| it.angle_between(leg).to_degrees() < 5.0), "{query:?}");
    }
    Ok(points.to_vec())
}

#[test]
fn any_path_that_is_found_obeys_the_limits_and_touches_nothing() {
    let (mut random, mut found, mut refused) = (Rng::with_seed(13), 0, 0);
    for round in 0..60 {
        let mut scene = Scene::random(&mut random, 4);
        scene.volume.size += 8.0;
        let navigation = scene.bake();
        let radius = [0.0, 0.05, 0.5, 1.0, 2.5][random.usize(..5)];
        let limits = craft(radius, [8.0, 30.0, 60.0, 89.0, 90.0][random.usize(..5)]);
        for _ in 0..if limits.is_craft() { 5 } else { 0 } {
            let [from, to] = [(); 2].map(|()| vector(&mut random, -7.0, 7.0));
            let mut query = query(from, to, limits);
            query.from_heading = random.bool().then(|| vector(&mut random, -1.0, 1.0));
            query.to_heading = random.bool().then(|| vector(&mut random, -1.0, 1.0));
            let mut taste = Taste::default();
            taste.height = (round % 4 == 1).then_some([2.0, 5.0]);
            (taste.clearance, taste.climb_cost) =
                (f64::from(round % 5 / 4), f64::from(round % 3 / 2));
            (query.taste, query.partial) = (Some(taste), round % 7 == 0);
            match fly(&navigation, &query) {
                Ok(_) => found += 1,
                Err(PathError::NotFlyable) => {
                    assert!(navigation.is_reachable(0, from, to));
                    refused += 1;
                }
                Err(error) => assert_eq!(path(&navigation, from, to, false), Err(error)),
            }
        }
    }
    assert!(found > 100 && found > 4 * refused, "{found} found, {refused} refused");
}

#[test]
fn in_open_air_any_two_poses_are_joined_with_little_to_spare() {
    let (navigation, mut random) = (Scene::new([400.0; 3], 5).bake(), Rng::with_seed(5));
    let (circle, mut excess) = (10.0 * std::f64::consts::TAU, 0.0);
    for _ in 0..100 {
        let [from, to] = [(); 2].map(|()| vector(&mut random, -30.0, 30.0));
        let mut query = query(from, to, craft(10.0, 25.0));
        query.from_heading = Some(vector(&mut random, -1.0, 1.0).with_y(0.0));
        query.to_heading = Some(vector(&mut random, -1.0, 1.0).with_y(0.0));
        let least = from.distance(to).max((from.y - to.y).abs() / 25f64.to_radians().sin());
        let flown = length(&fly(&navigation, &query).unwrap());
        // Dubins's worst case in a plane adds a little over one circle, and a climb may need another.
        assert!(flown < least + 2.2 * circle, "{flown} against {least}");
        excess += flown - least;
    }
    assert!(excess / 100.0 < 0.6 * circle, "{excess}");
}

#[test]
fn a_straight_line_stays_one_and_a_heading_astern_makes_half_a_circle() {
    let navigation = Scene::new([200.0; 3], 4).bake();
    let mut query = query([0.0; 3], [60.0, 0.0, 20.0], craft(10.0, 0.0));
    assert_eq!(fly(&navigation, &query).unwrap().len(), 2);
    query.from_heading = Some(-DVec3::X);
    let flown = length(&fly(&navigation, &query).unwrap());
    assert!((flown - (60.0 + 10.0 * std::f64::consts::PI)).abs() < 0.5, "{flown}");
    query.to.y = 1.0;
    assert_eq!(fly(&navigation, &query), Err(PathError::NotFlyable));
}

#[test]
fn it_spirals_up_a_shaft_that_is_wide_enough_and_no_other() {
    let climb = |width: f64| {
        let navigation = Scene::new([width, 100.0, width], 5).bake();
        fly(&navigation, &query([0.0, -45.0, 0.0], [0.0, 45.0, 0.0], craft(5.0, 30.0)))
    };
    let flown = length(&climb(15.0).unwrap());
    assert!((180.0..200.0).contains(&flown), "{flown}");
    assert_eq!(climb(6.0), Err(PathError::NotFlyable));
}

#[test]
fn a_goal_that_is_a_little_too_steep_takes_no_whole_circle() {
    let navigation = Scene::new([400.0, 80.0, 400.0], 5).bake();
    for rise in [-30.0, 26.5, 30.0] {
        let query = query([-20.0, 0.0, 3.0], [20.0, rise, 0.0], craft(30.0, 33.0));
        let least = f64::abs(rise) / libm::sin(33_f64.to_radians());
        let flown = length(&fly(&navigation, &query).unwrap());
        assert!(flown < 1.01 * least, "{flown} against {least}");
    }
}

#[test]
fn it_swings_wide_to_line_up_with_a_door() {
    let navigation = Scene::new([64.0, 8.0, 64.0], 6)
        .with_box([6.0, 9.0, 32.0], [0.0, 0.0, -17.0])
        .with_box([6.0, 9.0, 32.0], [0.0, 0.0, 17.0])
        .bake();
    let points = fly(&navigation, &query([-4.0, 0.0, 20.0], [4.0, 0.0, 20.0], craft(6.0, 20.0)));
    let widest = points.unwrap().iter().map(|point| point.x.abs()).fold(0.0, f64::max);
    assert!(widest > 6.0, "{widest}");
}

#[test]
fn it_takes_the_longer_canyon_when_the_short_one_bends_too_tightly() {
    // A ridge across x = 0, with a crooked slot in its middle and a wide gap far to one side.
    let navigation = Scene::new([256.0, 16.0, 256.0], 6)
        .with_box([28.0, 20.0, 126.0], [-16.0, 0.0, -65.0])
        .with_box([32.0, 20.0, 88.0], [-14.0, 0.0, 46.0])
        .with_box([32.0, 20.0, 106.0], [14.0, 0.0, -75.0])
        .with_box([28.0, 20.0, 108.0], [16.0, 0.0, 36.0])
        .with_box([60.0, 20.0, 20.0], [0.0, 0.0, 120.0])
        .bake();
    let flown = |radius| {
        let query = query([-60.0, 0.0, 0.0], [60.0, 0.0, -20.0], craft(radius, 20.0));
        length(&fly(&navigation, &query).unwrap())
    };
    let (nimble, clumsy) = (flown(1.0), flown(15.0));
    // A ball would fly 269 m through the gap.
    assert!(nimble < 150.0 && (269.0..310.0).contains(&clumsy), "{nimble} and {clumsy}");
}

#[test]
fn it_heeds_gates_and_dear_zones() {
    let (scene, [near, far]) = two_doors();
    let through = |effect| {
        let mut baker = scene.baker();
        baker.set_zones(vec![zone("near", near.center, [4.0, 8.0, 6.0], effect), far.clone()]);
        let navigation = baker.bake(&Progress::default()).unwrap();
        let points =
            fly(&navigation, &query([-10.0, 0.0, 0.0], [10.0, 0.0, 0.0], craft(2.0, 30.0)));
        let points = points.unwrap();
        assert!(points.iter().all(|&point| navigation.locate(0, point) == Place::Free));
        points.iter().any(|point| point.z > 10.0)
    };
    assert!(!through(Effect::Gate { open: true }) && !through(Effect::Cost(1.5)));
    assert!(through(Effect::Gate { open: false }) && through(Effect::Cost(50.0)));
}

#[test]
fn a_search_that_pauses_for_its_budget_and_for_tiles_finds_the_same_path() {
    let plain = hills().bake();
    let mut whole = plain.clone();
    let (mut manifest, mut taste) = (Manifest::default(), Taste::default());
    taste.height = Some([4.0, 20.0]);
    (manifest.limits, manifest.tastes) = (vec![craft(6.0, 35.0)], vec![taste]);
    whole.set_manifest(manifest);
    let (file, mut searcher) = (whole.to_bytes(), Searcher::default());
    let mut pauses = [0; 2];
    for (z, taste) in [(-90.0, None), (10.0, Some(Taste::default())), (70.0, None)] {
        let ends =
            [above(&whole, -200.0, z), above(&whole, 150.0, -z)].map(|it| it + DVec3::Y * 5.0);
        let mut query = Query::new(ends[0], ends[1]);
        query.taste = taste;
        let expected = searcher.find_path(&whole, &query).unwrap().points().to_vec();
        assert!(
            taste.is_some() || expected != path(&plain, ends[0], ends[1], false).unwrap(),
            "the file's limits were used"
        );

        let (streamed, requests) = stream_slowly(&file, 1);
        query.budget = Some(3);
        let mut outcome = searcher.find_path(&streamed, &query);
        while let Err(why @ (PathError::Waiting | PathError::BudgetSpent)) = outcome {
            pauses[usize::from(why == PathError::Waiting)] += 1;
            requests.try_iter().for_each(|request| supply(request, &file));
            outcome = searcher.resume(3);
        }
        assert_eq!(outcome.unwrap().points(), expected);
    }
    // A flight that is straight spends none of its budget, so the three are counted together.
    assert!(pauses.iter().all(|&count| count > 0), "{pauses:?}");
}

#[test]
fn a_least_speed_sets_a_radius_and_nonsense_is_refused() {
    let mut fast = Limits::new(30.0, 10.0);
    fast.min_speed = 20.0;
    assert_eq!((fast.tightest_turn(), fast.check()), (40.0, Ok(())));

    let navigation = Scene::new([20.0; 3], 2).bake();
    let refusal = |change: fn(&mut Query)| {
        let mut query = query([0.0; 3], [1.0; 3], Limits::default());
        change(&mut query);
        let error = Searcher::default().find_path(&navigation, &query).unwrap_err();
        assert_eq!(error.code(), "bad_query");
        error.to_string()
    };
    assert!(refusal(|it| it.limits = Some(craft(-1.0, 30.0))).contains("turning radius"));
    assert!(refusal(|it| it.limits = Some(craft(f64::NAN, 30.0))).contains("turning radius"));
    assert!(refusal(|it| it.limits = Some(craft(1.0, 91.0))).contains("0 to 90"));
    assert!(refusal(|it| it.from_heading = Some(DVec3::ZERO)).contains("heading"));
    assert!(refusal(|it| it.to_heading = Some(DVec3::NAN)).contains("heading"));
    assert!(
        refusal(|it| it.taste.insert(Taste::default()).height = Some([9.0, 3.0]))
            .contains("upside")
    );
}

#[test]
fn extreme_limits_end_with_an_answer() {
    let (scene, _) = two_doors();
    let navigation = scene.bake();
    for limits in [craft(1e12, 30.0), craft(1e-12, 1e-9), craft(0.0, 0.0), craft(1e6, 90.0)] {
        for to in [[10.0, 0.0, -9.0], [-10.0, 3.0, -9.0], [-10.0, 0.0, -9.0]] {
            let outcome = fly(&navigation, &query([-10.0, 0.0, -9.0], to, limits));
            assert!(matches!(outcome, Ok(_) | Err(PathError::NotFlyable)));
        }
    }
}
