//! Flights, watched from outside and held against the agent's limits.

use crate::analysis::traffic::STEP;
use glam::{DVec3, dvec3};
use voxwing_runtime::crowd::{Crowd, Order, Spawn};
use voxwing_runtime::{Navigation, Searcher};

use super::*;
use crate::analysis::clearance::Geometry;
use crate::analysis::routes::{Answer, Flight, Question};
use crate::analysis::testing::{EAST, WEST, baked, block, random_objects, random_point, two_rooms};
use crate::level::{Level, Object, Role, Route};
use crate::picture::Camera;

fn through(navigation: &Navigation, points: &[DVec3]) -> Trajectory {
    let question = Question { points: points.to_vec(), ..Question::default() };
    let answer = Answer::new(&mut Searcher::default(), navigation, question);
    Trajectory::of(navigation, &answer).unwrap()
}

fn empty_hall() -> Navigation {
    baked(Level { objects: Vec::new(), ..two_rooms(0.4, &[]) }).1
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value}, not {expected}");
}

#[test]
fn the_preview_is_what_a_game_gets_at_every_step() {
    let (_, navigation) = baked(two_rooms(0.4, &[(4.0, 2.0)]));
    let flight = through(&navigation, &[WEST, EAST]);
    let mut crowd = Crowd::new(&navigation);
    let id = crowd.add(Spawn::flier(0, WEST)).unwrap();
    crowd.order(id, Order::GoTo(EAST)).unwrap();
    while crowd.time() < flight.departure() + flight.duration() - STEP {
        crowd.step(STEP).unwrap();
        let (flier, shown) =
            (crowd.flier(id).unwrap(), flight.at(crowd.time() - flight.departure()));
        assert!(flier.position().distance(shown.position) < 1e-6, "{shown:?}");
        assert!(flier.heading().distance(shown.heading()) < 1e-3, "{shown:?}");
        assert_near(flier.bank(), shown.bank(), 1e-3);
    }
    assert!(flight.is_complete() && flight.at(99.0).position.distance(EAST) < 0.02);
}

#[test]
fn a_straight_flight_takes_little_more_than_physics_demands() {
    // 0.8 s and 3.2 m to reach full speed, and the same to stop.
    let (flight, least) = (through(&empty_hall(), &[WEST, EAST]), 1.6 + 3.6 / 8.0);
    assert!((least..least + 0.5).contains(&flight.duration()), "{}", flight.duration());
    assert_near(flight.top_speed(), 8.0, 1e-9);
    assert_eq!(flight.arrivals(), [flight.duration()]);
}

#[test]
fn a_route_that_goes_nowhere_takes_no_time() {
    let (document, navigation) = baked(two_rooms(0.4, &[]));
    for stops in [2, 3] {
        let flight = through(&navigation, &vec![WEST; stops]);
        assert_eq!((flight.duration(), flight.at(flight.moment(3.0)).position), (0.0, WEST));
        assert_near(Clearances::of(&document).least(&flight).unwrap().touch.distance, 4.7, 1e-9);
    }
}

#[test]
fn a_loop_is_one_flying_lap_that_banks_inward() {
    // Clockwise from above, so it turns to the right.
    let square = [(-5.0, -5.0), (5.0, -5.0), (5.0, 5.0), (-5.0, 5.0), (-5.0, -5.0)];
    let flight = through(&empty_hall(), &square.map(|(x, z)| dvec3(x, 4.0, z)));
    assert!(flight.is_loop() && flight.is_complete() && flight.at(0.0).speed > 2.0);
    assert_eq!((flight.arrivals().len(), flight.arrivals()[3]), (4, flight.duration()));
    assert!(flight.at(0.0).position.distance(flight.at(99.0).position) < 0.5);
    assert!(flight.every(0.1).map(|sample| sample.bank()).sum::<f64>() > 3.0);
}

#[test]
fn a_flight_that_a_mover_never_lets_by_is_incomplete() {
    let mut level = two_rooms(0.4, &[(0.0, 2.0)]);
    let plug = block("plug", dvec3(-1.0, -2.0, -2.0), dvec3(1.0, 10.0, 2.0));
    level.objects.push(Object { navigation: Role::Moving, spin: DVec3::Y * 30.0, ..plug });
    let flight = through(&baked(level).1, &[WEST, EAST]);
    assert!(!flight.is_complete() && flight.arrivals().is_empty());
}

#[test]
fn random_flights_pass_their_stops_and_keep_clear_and_so_do_their_cameras() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..8 {
        let radius = 0.5 * random.f64();
        let mut level =
            Level { objects: random_objects(&mut random, 24), ..two_rooms(radius, &[]) };
        let limits = 4.0 * random_point(&mut random, 1.0).exp();
        (level.agents[0].speed, level.agents[0].acceleration) = (limits.x, limits.y);
        let (document, navigation) = baked(level);
        let home = navigation.nearest_free(0, dvec3(7.0, 7.0, 7.0), 9.0).unwrap();
        for trip in 0..4 {
            let stop = |_| navigation.random_reachable(0, home, random.u64(..)).unwrap();
            let mut stops: Vec<_> = (0..2 + trip).map(stop).collect();
            stops.extend((round % 2 == 0).then_some(stops[0]));
            let flight = through(&navigation, &stops);
            assert!(flight.is_complete() && flight.arrivals().len() == stops.len() - 1);
            assert!(flight.top_speed() <= limits.x * (1.0 + 1e-9));
            let reach = limits.x.powi(2) / limits.y + 4.0 * radius.max(0.05);
            for (&time, stop) in flight.arrivals().iter().zip(&stops[1..]) {
                assert!(flight.at(time).position.distance(*stop) < reach);
            }
            let (clearances, geometry) = (Clearances::of(&document), Geometry::of(&document));
            let pinch = clearances.least(&flight).unwrap();
            assert!(pinch.touch.distance >= radius);
            let series = clearances.series(&flight, 50, &pinch);
            let sampled = series.iter().map(|[_, gap]| *gap).fold(f64::INFINITY, f64::min);
            assert!(sampled >= pinch.touch.distance - 1e-6, "{sampled} is nearer than {pinch:?}");
            let mut rig = Rig::default();
            for Sample { position, orientation, .. } in flight.every(0.1) {
                rig.follow(orientation, 0.1);
                let chase = rig.chase(position, radius, &geometry, 0.1);
                for Shot { pose, .. } in [chase, rig.cockpit(position, radius)] {
                    assert_eq!(geometry.solid_at(Camera { pose, ..Camera::default() }.eye()), None);
                }
            }
        }
    }
}

#[test]
fn a_replay_has_every_leg_and_each_cell_holds_its_step() {
    let (_, navigation) = baked(two_rooms(0.4, &[(4.0, 2.0)]));
    let question = Question::of(&Route { looped: true, ..Route::new("both ways", WEST, EAST) });
    let Replays { fast, links } =
        Replays::new(&mut Searcher::default(), &navigation, &(question, false));
    let links = links.unwrap();
    assert!(2 < fast.visits.len() && fast.visits.len() < links.visits.len());
    assert!((links.length() / fast.length() - 1.0).abs() < 0.1 && !fast.tiles.is_empty());
    for replay in [fast, links] {
        assert!(replay.taut.contains(&EAST) && replay.taut.last() == Some(&WEST));
        assert!(replay.length() <= Flight::new(replay.raw.clone()).length() + 0.1);
        for visit in &replay.visits {
            assert!(
                visit.cube.inverse().transform_point3(visit.step[1]).abs().max_element() < 0.51
            );
        }
        let drawn = [1, 2, 3].map(|count| replay.figure(count, false).primitive_count());
        assert!(drawn[0] < drawn[1] && drawn[1] < drawn[2]);
    }
}
