//! What an agent prefers: a height, room to the walls, little climbing, and zones of its own.

use fastrand::Rng;
use glam::DVec3;
use voxwing_runtime::{Agent, Effect, Navigation, Progress, Query, Searcher, Taste};

use crate::craft::{craft, fly};
use crate::reference::assert_keeps_promise;
use crate::scene::{Scene, length, path, vector};
use crate::streaming::{hills, stream_at_once};
use crate::zones::{two_doors, zone};

fn with_taste(from: impl Into<DVec3>, to: impl Into<DVec3>, set: impl FnOnce(&mut Taste)) -> Query {
    let mut query = Query::new(from.into(), to.into());
    set(query.taste.insert(Taste::default()));
    query
}

fn find(navigation: &Navigation, query: &Query) -> Vec<DVec3> {
    let points = Searcher::default().find_path(navigation, query).unwrap().points().to_vec();
    assert_keeps_promise(&navigation.octrees()[0], &points, query.from, query.to);
    points
}

/// The share of a polyline's length that passes a test.
fn share(points: &[DVec3], test: impl Fn(DVec3) -> bool) -> f64 {
    let of_leg = |&[from, to]: &[DVec3; 2]| {
        let passing = (0..200).filter(|&it| test(from.lerp(to, (f64::from(it) + 0.5) / 200.0)));
        from.distance(to) * passing.count() as f64 / 200.0
    };
    points.array_windows().map(of_leg).sum::<f64>() / length(points)
}

#[test]
fn no_taste_loses_a_path_or_touches_a_wall() {
    let (mut random, mut found) = (Rng::with_seed(7), 0);
    for round in 0..80 {
        let scene = match round % 3 {
            0 => Scene::random_voxels(&mut random),
            _ => Scene::random(&mut random, 4),
        };
        let navigation = scene.bake();
        let grid = *navigation.octrees()[0].grid();
        for _ in 0..8 {
            let [from, to] =
                [(); 2].map(|()| grid.to_world(grid.extent() * vector(&mut random, 0.0, 1.0)));
            let mut query = with_taste(from, to, |taste| {
                let mut some = || [0.0, 0.3, 2.0, 9.0, 1e3][random.usize(..5)];
                let (low, depth) = (some(), some());
                taste.height = (round % 4 > 0).then_some([low, low + depth]);
                (taste.clearance, taste.climb_cost) = (some(), some());
            });
            query.smooth = random.bool();
            if navigation.is_reachable(0, from, to) {
                find(&navigation, &query);
                found += 1;
            }
        }
    }
    assert!(found > 200, "{found}");
}

#[test]
fn birds_and_aircraft_keep_their_height_over_hills() {
    let mut scene = hills();
    scene.obstacles[0].collider.transform.scale = DVec3::new(4.0, 1.0, 4.0);
    let navigation = scene.bake();
    let height = |at: DVec3| at.y - navigation.raycast(0, at, at.with_y(-1.0)).unwrap().y + 0.5;
    let above = |x, z| DVec3::new(x, 120.0 - height(DVec3::new(x, 120.0, z)) + 10.0, z);
    let is_in_band = |at| (5.0..=16.0).contains(&height(at));
    let (from, to) = (above(-430.0, -100.0), above(420.0, 90.0));
    assert!(share(&path(&navigation, from, to, false).unwrap(), is_in_band) < 0.8);
    let mut query = with_taste(from, to, |taste| taste.height = Some([6.0, 15.0]));
    assert!(share(&find(&navigation, &query), is_in_band) > 0.99);
    query.limits = Some(craft(8.0, 30.0));
    assert!(share(&fly(&navigation, &query).unwrap(), is_in_band) > 0.95);
}

#[test]
fn it_glides_over_a_wood_and_dives_into_no_gap() {
    let mut scene = Scene::new([512.0, 64.0, 16.0], 7);
    for x in [-60.0, -35.0, -5.0, 20.0] {
        scene = scene.with_box([8.0, 14.0, 20.0], [x, -25.0, 0.0]);
    }
    let (from, to) = ([-240.0, -16.0, 0.0], [240.0, -16.0, 0.0]);
    let points = find(&scene.bake(), &with_taste(from, to, |it| it.height = Some([10.0, 22.0])));
    assert!(share(&points, |at| !(-60.0..20.0).contains(&at.x) || at.y > -8.0) > 0.999);
    assert!(share(&points, |at| (-130.0..90.0).contains(&at.x) || at.y < -10.0) > 0.999);
    assert!(points.array_windows().all(|[a, b]| (b.y - a.y).abs() < 0.6 * (b.x - a.x)));
}

#[test]
fn it_leaves_the_band_only_for_a_low_door() {
    let navigation =
        Scene::new([128.0, 32.0, 16.0], 6).with_box([2.0, 30.0, 20.0], [0.0, 2.0, 0.0]).bake();
    let query =
        with_taste([-60.0, 0.0, 0.0], [60.0, 0.0, 0.0], |it| it.height = Some([12.0, 20.0]));
    let points = find(&navigation, &query);
    assert!(share(&points, |at| at.x.abs() < 15.0 || (-4.0..=4.0).contains(&at.y)) > 0.99);
}

#[test]
fn it_takes_the_middle_of_a_corridor_and_keeps_its_distance_in_the_open() {
    // An L, 4 m wide and high, whose inner corner is at the origin.
    let mut scene =
        Scene::new([44.0, 4.0, 44.0], 6).with_box([40.0, 9.0, 40.0], [-20.0, 0.0, -20.0]);
    scene.volume.center = DVec3::new(-18.0, 0.0, -18.0);
    let navigation = scene.bake();
    let from_block = |at: DVec3| at.with_y(0.0).max(DVec3::ZERO).length();
    let (from, to) = ([-38.0, -1.5, 0.5], [0.5, -1.5, -38.0]);
    let points = find(&navigation, &with_taste(from, to, |taste| taste.clearance = 5.0));
    assert!(share(&points, |at| (1.3..3.0).contains(&from_block(at)) && at.y.abs() < 0.7) > 0.75);

    let points = find(&navigation, &with_taste(from, to, |taste| taste.clearance = 1.0));
    assert!(share(&points, |at| (0.8..1.5).contains(&from_block(at))) > 0.75);
}

#[test]
fn a_cost_for_climbing_sends_it_round_a_wall_and_not_over() {
    let navigation =
        Scene::new([64.0, 32.0, 64.0], 6).with_box([2.0, 16.0, 40.0], [0.0, -8.0, 0.0]).bake();
    let highest = |cost| {
        let query = with_taste([-20.0, -10.0, 0.0], [20.0, -10.0, 0.0], |it| it.climb_cost = cost);
        find(&navigation, &query).iter().map(|point| point.y).fold(f64::MIN, f64::max)
    };
    assert!(highest(0.0) > 0.0 && highest(0.3) > 0.0);
    assert!(highest(3.0) < -9.0, "{}", highest(3.0));
}

#[test]
fn a_zone_can_hold_for_some_agents_and_a_clone_can_price_it_anew() {
    let (scene, [near, _]) = two_doors();
    let (mut baker, smoke) =
        (scene.baker(), zone("smoke", near.center, [4.0, 8.0, 6.0], Effect::Cost(50.0)));
    baker
        .set_agents(["guard", "thief"].map(|name| Agent { name: name.into(), radius: 0.3 }).into());
    baker.set_zones(vec![near, smoke]);
    baker.set_zone_agents("near", Some(vec!["guard".into()]));
    baker.set_zone_agents("smoke", Some(vec!["thief".into()]));
    let baked = baker.bake(&Progress::default()).unwrap();
    let detours = |navigation: &Navigation| {
        [0, 1].map(|agent| {
            let mut query = Query::new(DVec3::X * -10.0, DVec3::X * 10.0);
            query.agent = agent;
            Searcher::default().find_path(navigation, &query).unwrap().length() > 25.0
        })
    };
    let file = baked.to_bytes();
    let joined = baked.join([]).unwrap();
    for navigation in
        [baked, joined, Navigation::from_bytes(&file).unwrap(), stream_at_once(&file, 1).0]
    {
        assert!(navigation.zone_applies(&navigation.zones()[0], 0));
        assert!(!navigation.zone_applies(&navigation.zones()[0], 1));
        let mut changed = navigation.clone();
        assert!(changed.set_gate("near", false) && changed.set_zone_cost("smoke", 1.0));
        assert!(!changed.set_zone_cost("near", 1.0) && !changed.set_zone_cost("smoke", -1.0));
        assert_eq!([detours(&navigation), detours(&changed)], [[false, true], [true, false]]);
        let mut reloaded = Navigation::from_bytes(&file).unwrap();
        reloaded.copy_gates(&changed);
        assert_eq!(detours(&reloaded), [true, false]);
    }

    // A gate that is for all in one part is not narrowed by another part.
    baker.set_zone_agents("near", None);
    let parts = [baker.bake(&Progress::default()).unwrap(), Navigation::from_bytes(&file).unwrap()];
    for [first, second] in [[0, 1], [1, 0]] {
        let joined = parts[first].join([&parts[second]]).unwrap();
        assert!(joined.zone_applies(&joined.zones()[0], 1));
    }
}
