//! No-fly zones, costs, gates and seeds.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use voxwing_runtime::geometry::{Shape, Transform, rotation_from_degrees};
use voxwing_runtime::inspect::InspectOctree;
use voxwing_runtime::{
    BakeError, Effect, Navigation, PathError, Place, Progress, Query, Searcher, Zone,
};

use crate::reference::{assert_keeps_promise, flood};
use crate::scene::{Scene, length, path, vector};

const WEST: [f64; 3] = [-10.0, 0.0, 0.0];
const EAST: [f64; 3] = [10.0, 0.0, 0.0];

pub fn zone(name: &str, center: impl Into<DVec3>, size: impl Into<DVec3>, effect: Effect) -> Zone {
    let (center, size) = (center.into(), size.into());
    Zone { name: name.into(), center, size, rotation: DQuat::IDENTITY, effect }
}

fn bake(scene: &Scene, zones: &[Zone], seeds: &[DVec3]) -> Navigation {
    let mut baker = scene.baker();
    baker.set_zones(zones.to_vec());
    baker.set_seeds(seeds.to_vec());
    baker.bake(&Progress::default()).expect("the scene bakes")
}

/// A wall at x = 0 with a door at z = 0, and another at z = 12.
pub fn two_doors() -> (Scene, [Zone; 2]) {
    let scene = (Scene { radius: 0.3, ..Scene::new([32.0, 8.0, 32.0], 6) })
        .with_box([1.0, 9.0, 15.0], [0.0, 0.0, -9.5])
        .with_box([1.0, 9.0, 8.0], [0.0, 0.0, 6.0])
        .with_box([1.0, 9.0, 3.0], [0.0, 0.0, 15.5]);
    let gate = |name, z| zone(name, [0.0, 0.0, z], [0.01, 8.0, 4.0], Effect::Gate { open: true });
    (scene, [gate("near", 0.0), gate("far", 12.0)])
}

fn random_zone(random: &mut Rng, effect: Effect) -> Zone {
    let mut zone =
        zone("gate", vector(random, -5.0, 5.0), vector(random, 0.01, 4.0).powf(2.5), effect);
    if random.bool() {
        zone.rotation = rotation_from_degrees(vector(random, -180.0, 180.0));
    }
    zone
}

/// How far a point is outside a zone along the zone's own axes; negative inside.
fn outside_by(zone: &Zone, point: DVec3) -> f64 {
    ((zone.rotation.conjugate() * (point - zone.center)).abs() - zone.size / 2.0).max_element()
}

fn samples(points: &[DVec3]) -> impl Iterator<Item = (DVec3, f64)> {
    points.windows(2).flat_map(|leg| {
        let share = leg[0].distance(leg[1]) / 400.0;
        (0..400).map(move |step| (leg[0].lerp(leg[1], (f64::from(step) + 0.5) / 400.0), share))
    })
}

#[test]
fn gates_reroute_and_cut_off_without_a_bake() {
    let (scene, gates) = two_doors();
    let open = bake(&scene, &gates, &[]);
    let flown =
        |navigation: &Navigation| path(navigation, WEST, EAST, false).map(|way| length(&way));
    let mut navigation = open.clone();
    assert!(navigation.set_gate("near", false));
    assert!(flown(&navigation).is_ok_and(|metres| (28.0..31.0).contains(&metres)));
    assert_eq!(navigation.locate(0, DVec3::ZERO), Place::Forbidden);
    assert!(
        navigation
            .raycast(0, WEST.into(), EAST.into())
            .is_some_and(|hit| (hit.x + 0.305).abs() < 1e-6)
    );

    navigation.set_gate("far", false);
    assert_eq!(flown(&navigation), Err(PathError::Unreachable));
    assert!(!navigation.is_reachable(0, WEST.into(), EAST.into()));
    let loaded = Navigation::from_bytes(&navigation.to_bytes()).expect("it loads");
    assert_eq!(flown(&loaded), Err(PathError::Unreachable));

    assert!(!navigation.set_gate("no such gate", true));
    assert_eq!(flown(&open), Ok(20.0), "a clone has gates of its own");
    navigation.set_gate("near", true);
    assert_eq!(flown(&navigation), Ok(20.0));
}

#[test]
fn paths_keep_out_of_shut_zones_and_open_gates_cut_nothing() {
    let mut random = Rng::with_seed(4);
    let (mut bent, mut cut_off) = (0, 0);
    for round in 0..30 {
        let scene = Scene::random(&mut random, if round % 10 == 0 { 5 } else { 3 });
        let zones = [(); 3].map(|()| random_zone(&mut random, Effect::Gate { open: true }));
        let (plain, open) = (scene.bake(), bake(&scene, &zones, &[]));
        let mut shut = open.clone();
        shut.set_gate("gate", false);
        let (octree, grid) = (&open.octrees()[0], open.octrees()[0].grid());
        assert_eq!(octree.stats().islands, plain.octrees()[0].stats().islands);
        for _ in 0..20 {
            let [from, to] =
                [(); 2].map(|()| grid.to_world(vector(&mut random, 0.0, 1.0) * grid.extent()));
            assert_eq!(open.is_reachable(0, from, to), plain.is_reachable(0, from, to));
            let room = zones.iter().map(|zone| outside_by(zone, from)).fold(f64::MAX, f64::min);
            if room > scene.radius + grid.voxel_size() {
                assert_eq!(shut.locate(0, from), plain.locate(0, from));
            }
            let found = path(&shut, from, to, random.bool());
            assert_eq!(found.is_ok(), shut.is_reachable(0, from, to));
            cut_off += usize::from(found.is_err() && plain.is_reachable(0, from, to));
            let Ok(points) = found else { continue };
            assert_keeps_promise(octree, &points, from, to);
            for (point, _) in samples(&points) {
                assert!(zones.iter().all(|zone| outside_by(zone, point) >= scene.radius - 1e-6));
            }
            bent += usize::from(points.len() > 2);
        }
    }
    assert!(bent > 40 && cut_off > 20, "{bent} bent, {cut_off} cut off");
}

#[test]
fn a_dear_zone_is_skirted_and_a_mild_one_crossed_by_path_and_curve() {
    let scene = Scene::new([32.0, 8.0, 32.0], 5);
    for (factor, metres_inside, longest) in [(10.0, 0.0..0.1, 23.5), (1.05, 3.9..4.1, 20.1)] {
        let smoke = zone("smoke", [0.0; 3], [4.0, 20.0, 8.0], Effect::Cost(factor));
        let navigation = bake(&scene, std::slice::from_ref(&smoke), &[]);
        for smooth in [false, true] {
            let points = path(&navigation, WEST, EAST, smooth).expect("a cost forbids nothing");
            let inside = samples(&points).filter(|(point, _)| outside_by(&smoke, *point) < 0.0);
            let inside: f64 = inside.map(|(_, metres)| metres).sum();
            assert!(metres_inside.contains(&inside.abs()), "{inside} m inside at {factor}");
            assert!(length(&points) < longest, "{points:?}");
        }
    }
}

#[test]
fn a_path_bends_at_a_zone_as_light_does_and_seeks_a_cheap_lane() {
    let scene = Scene::new([32.0, 2.0, 32.0], 5);
    let cost = |points: &[DVec3], zone: &Zone, factor: f64| -> f64 {
        let weight = |point| if outside_by(zone, point) < 0.0 { factor } else { 1.0 };
        samples(points).map(|(point, metres)| metres * weight(point)).sum()
    };
    let (from, to) = (DVec3::new(-10.0, 0.0, -12.0), DVec3::new(10.0, 0.0, 12.0));
    let water = zone("water", [20.0, 0.0, 0.0], [40.0; 3], Effect::Cost(3.0));
    let points =
        path(&bake(&scene, std::slice::from_ref(&water), &[]), from, to, false).expect("open");
    let by = |z: i32| cost(&[from, DVec3::Z * f64::from(z) / 10.0, to], &water, 3.0);
    assert!(cost(&points, &water, 3.0) < 1.01 * (-120..120).map(by).fold(f64::MAX, f64::min));

    let lane = zone("lane", [0.0, 0.0, 4.0], [30.0, 4.0, 2.0], Effect::Cost(0.1));
    let points =
        path(&bake(&scene, std::slice::from_ref(&lane), &[]), WEST, EAST, false).expect("open");
    assert!(cost(&points, &lane, 0.1) < 8.5, "{points:?}");
}

#[test]
fn seeds_keep_what_they_reach_through_any_gate() {
    let (scene, mut gates) = two_doors();
    gates[0].effect = Effect::Gate { open: false };
    gates[1].effect = Effect::NoFly;
    let mut navigation = bake(&scene, &gates, &[WEST.into()]);
    assert_eq!(navigation.locate(0, EAST.into()), Place::Free);
    navigation.set_gate("near", true);
    assert!(navigation.is_reachable(0, WEST.into(), EAST.into()));

    gates[0].effect = Effect::NoFly;
    // The second is in a wall, too deep to count; the third only too near one.
    for (seed, west, east) in [
        (WEST, Place::Free, Place::Forbidden),
        ([0.0, 50.0, 0.0], Place::Free, Place::Free),
        ([0.55, 0.0, -8.0], Place::Forbidden, Place::Free),
    ] {
        let baked = bake(&scene, &gates, &[seed.into()]);
        let loaded = Navigation::from_bytes(&baked.to_bytes()).expect("it loads");
        assert_eq!([WEST, EAST].map(|at| loaded.locate(0, at.into())), [west, east]);
    }
}

#[test]
fn a_seed_keeps_just_its_flood() {
    let mut random = Rng::with_seed(8);
    for _ in 0..6 {
        let scene = Scene::random_voxels(&mut random);
        let labels = flood(&scene.bake().octrees()[0]);
        let Some((seed, kept)) = labels.iter().min_by_key(|(voxel, _)| voxel.to_array()) else {
            continue;
        };
        let navigation = bake(&scene, &[], &[seed.as_dvec3() + 0.5]);
        for (voxel, label) in &labels {
            assert_eq!(navigation.locate(0, voxel.as_dvec3() + 0.5) == Place::Free, label == kept);
        }
    }
}

#[test]
fn moving_zones_between_bakes_gives_the_cells_of_a_fresh_bake() {
    let mut random = Rng::with_seed(9);
    let scene = Scene::random(&mut random, 6);
    let (mut baker, mut zones) = (scene.baker(), Vec::new());
    for step in 0..6 {
        zones.insert(0, random_zone(&mut random, [Effect::NoFly, Effect::Cost(2.0)][step % 2]));
        zones.truncate(3);
        baker.set_zones(zones.clone());
        let cells = |navigation: Navigation| {
            let octree = &navigation.octrees()[0];
            let all =
                octree.tiles().iter().flat_map(|tile| navigation.cells(octree, &tile.bounds()));
            all.collect::<Vec<_>>()
        };
        let again = baker.bake(&Progress::default()).expect("it bakes");
        assert!(cells(again) == cells(bake(&scene, &zones, &[])), "step {step}");
    }
}

#[test]
fn a_zone_out_of_range_is_refused_by_name() {
    let refusal = |scene: Scene, zone| {
        let mut baker = scene.baker();
        baker.set_zones(vec![zone]);
        baker.bake(&Progress::default()).err()
    };
    for (size, effect) in
        [(0.0, Effect::NoFly), (1.0, Effect::Cost(0.0)), (1.0, Effect::Cost(f64::NAN))]
    {
        let refused = refusal(Scene::new([8.0; 3], 2), zone("fog", [0.0; 3], [size; 3], effect));
        assert_eq!(refused, Some(BakeError::BadZone { zone: "fog".into() }));
    }
    let refused =
        refusal(Scene::new([8.0; 3], 12), zone("fog", [0.0; 3], [7.77; 3], Effect::NoFly));
    assert_eq!(refused, Some(BakeError::ZonesTooLarge { volume: "main".into() }));
}

#[test]
fn a_thin_dear_zone_is_flown_round_from_either_end() {
    let fire = zone("fire", [0.0; 3], [2.0, 30.0, 40.0], Effect::Cost(1000.0));
    let (navigation, mut random) =
        (bake(&Scene::new([128.0; 3], 7), &[fire], &[]), Rng::with_seed(3));
    let mut searcher = Searcher::default();
    for _ in 0..40 {
        let [west, east] = [-12.0, 12.0]
            .map(|x| vector(&mut random, -10.0, 10.0) * DVec3::new(1.0, 2.0, 2.0) + DVec3::X * x);
        let [there, back] = [(west, east), (east, west)].map(|(from, to)| {
            let path = searcher.find_path(&navigation, &Query::new(from, to)).expect("open");
            assert!(path.cost() < path.length() + 0.01, "{path:?}");
            path.length()
        });
        assert!(there.max(back) < 1.02 * there.min(back), "{west} to {east}: {there}, {back}");
    }
}

#[test]
fn a_small_cheap_zone_far_away_costs_the_search_nothing() {
    let scene = Scene::new([256.0; 3], 6).with(Shape::Sphere { radius: 20.0 }, Transform::IDENTITY);
    let lane = zone("lane", [100.0; 3], [4.0; 3], Effect::Cost(0.01));
    let query = Query::new(DVec3::new(-30.0, 1.0, 2.0), DVec3::new(30.0, 3.0, 1.0));
    let [with, without] = [&[lane][..], &[]].map(|zones| {
        Searcher::default().trace(&bake(&scene, zones, &[]), &query).expect("open").expansions.len()
    });
    assert!(without > 10 && with == without, "{with} expansions against {without}");
}
