//! Flights, watched from outside and held against the agent's limits.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::dvec3;
use voxwing_runtime::Searcher;

use super::*;
use crate::analysis::clearance::Geometry;
use crate::analysis::routes::Question;
use crate::analysis::testing::{EAST, WEST, baked, random_objects, random_point, two_rooms};
use crate::level::{Level, Route, Zone};
use crate::picture::Camera;

const LIMITS: Limits = Limits { speed: 8.0, acceleration: 10.0, turn_rate: 3.0 };

fn along(points: Vec<DVec3>, limits: Limits, is_loop: bool) -> Trajectory {
    Trajectory::new(Flight::new(points), limits, 0.1, is_loop)
}

fn through(navigation: &Navigation, points: &[DVec3], limits: Limits) -> Trajectory {
    let question = Question { points: points.to_vec(), ..Question::default() };
    let answer = Answer::new(&mut Searcher::default(), navigation, question);
    Pilot::fly_route(navigation, &answer, limits).unwrap()
}

fn least_speed(flight: &Trajectory) -> f64 {
    flight.samples().iter().map(|sample| sample.speed).fold(f64::INFINITY, f64::min)
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value}, not {expected}");
}

/// Compares each moment with the next, across the start of a loop too.
fn assert_obeys(flight: &Trajectory) {
    let (limits, step) = (flight.limits(), flight.duration() / 2999.5);
    let at = |index| flight.at(flight.moment(f64::from(index) * step));
    for index in 0..if flight.is_loop() { 3010 } else { 2999 } {
        let (from, to) = (at(index), at(index + 1));
        let within = |change: f64, limit: f64| change <= limit * step * 1.001 + 1e-9;
        let push = (to.heading * to.speed).distance(from.heading * from.speed);
        assert!(within(from.position.distance(to.position), limits.speed), "{from:?} {to:?}");
        assert!(within(push, limits.acceleration), "{from:?} {to:?}");
        assert!(
            within(angle_between(from.heading, to.heading), limits.turn_rate),
            "{from:?} {to:?}"
        );
        assert!(flight.curve().position_at(from.distance).distance(from.position) < 1e-6);
        if to.distance > from.distance {
            let mean = from.speed.midpoint(to.speed);
            assert_near((to.distance - from.distance) / step, mean, limits.acceleration * step);
        }
    }
}

#[test]
fn a_straight_flight_takes_the_time_that_physics_gives() {
    // 0.8 s and 3.2 m to reach full speed, and the same to stop.
    let flight = along(vec![DVec3::ZERO, DVec3::X * 40.0], LIMITS, false);
    assert_near(flight.duration(), 1.6 + 33.6 / 8.0, 1e-3);
    assert_near(flight.at(0.4).position.x, 0.8, 1e-6);
    assert_eq!([flight.at(-1.0).speed, flight.top_speed(), flight.at(99.0).speed], [0.0, 8.0, 0.0]);
}

#[test]
fn a_circle_is_flown_at_the_tighter_limit_and_banked_inward() {
    // Clockwise from above, so it turns to the right.
    let point = |step: u32| f64::from(step % 100) * TAU / 100.0;
    let circle = || (0..=100).map(point).map(|it| dvec3(it.cos(), 0.0, it.sin()) * 2.5).collect();
    for (turn_rate, speed) in [(3.0, 5.0), (1.0, 2.5)] {
        let flight = along(circle(), Limits { turn_rate, ..LIMITS }, true);
        assert_near(flight.duration(), TAU * 2.5 / speed, 0.02);
        for agent in flight.every(0.1) {
            assert_near(agent.bank, (speed * speed / 2.5_f64).atan2(9.81), 0.01);
            assert!(agent.right().y < 0.0 && agent.right().dot(agent.position) < 0.0);
        }
    }
}

#[test]
fn at_a_sharp_corner_the_agent_stops_and_turns() {
    let flight = along(vec![DVec3::ZERO, DVec3::X * 2.5, dvec3(2.5, 0.0, 2.5)], LIMITS, false);
    assert_near(flight.duration(), 2.0 + FRAC_PI_2 / 3.0, 0.01);
    assert_eq!(flight.at(1.2).position, DVec3::X * 2.5);
    assert_obeys(&flight);
    assert_obeys(&along(vec![DVec3::ZERO, DVec3::Y, DVec3::ZERO], LIMITS, true));
}

#[test]
fn a_route_that_goes_nowhere_takes_no_time() {
    let (document, navigation) = baked(two_rooms(0.4, &[]));
    for stops in [2, 3] {
        let flight = through(&navigation, &vec![WEST; stops], LIMITS);
        assert_eq!((flight.duration(), flight.at(flight.moment(3.0)).position), (0.0, WEST));
        assert_near(Clearances::of(&document).least(&flight).unwrap().touch.distance, 4.7, 1e-9);
    }
}

#[test]
fn random_flights_obey_the_limits_and_keep_clear() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..8 {
        let radius = 0.5 * random.f64();
        let objects = random_objects(&mut random, 24);
        let (document, navigation) = baked(Level { objects, ..two_rooms(radius, &[]) });
        let home = navigation.nearest_free(0, dvec3(7.0, 7.0, 7.0), 9.0).unwrap();
        for trip in 0..8 {
            let [speed, acceleration, turn_rate] =
                random_point(&mut random, 1.5).exp().to_array().map(|it| 4.0 * it);
            let stop = |_| navigation.random_reachable(0, home, random.u64(..)).unwrap();
            let mut stops: Vec<_> = (0..2 + trip % 4).map(stop).collect();
            stops.extend((round % 2 == 0).then_some(stops[0]));
            let flight = through(&navigation, &stops, Limits { speed, acceleration, turn_rate });
            assert_obeys(&flight);
            for &[from, to] in flight.curve().points().array_windows() {
                assert_eq!(navigation.raycast(0, from, to), None);
            }
            for (time, stop) in flight.arrivals(&stops).into_iter().zip(&stops[1..]) {
                assert!(flight.at(time).position.distance(*stop) < 1e-6);
            }
            let (clearances, geometry) = (Clearances::of(&document), Geometry::of(&document));
            let pinch = clearances.least(&flight).unwrap();
            assert!(pinch.touch.distance >= radius);
            let series = clearances.series(&flight, 50, &pinch);
            let sampled = series.iter().map(|[_, gap]| *gap).fold(f64::INFINITY, f64::min);
            assert!(sampled >= pinch.touch.distance - 1e-6, "{sampled} is nearer than {pinch:?}");
            for [time, _] in series {
                let chase = Shot::chase(&flight, time, radius, &geometry);
                for Shot { pose, .. } in [chase, Shot::cockpit(&flight, time, radius)] {
                    assert_eq!(geometry.solid_at(Camera { pose, ..Camera::default() }.eye()), None);
                }
            }
        }
    }
}

#[test]
fn with_room_a_loop_never_stops_even_if_it_is_out_and_back() {
    let (_, navigation) = baked(Level { objects: Vec::new(), ..two_rooms(0.4, &[]) });
    let square = [(-4.0, -4.0), (4.0, -4.0), (4.0, 4.0), (-4.0, 4.0), (-4.0, -4.0)];
    let flight = through(&navigation, &square.map(|(x, z)| dvec3(x, 4.0, z)), LIMITS);
    assert!(least_speed(&flight) > 6.5, "{}", least_speed(&flight));
    assert!(least_speed(&through(&navigation, &[WEST, EAST, WEST], LIMITS)) > 3.0);
}

#[test]
fn a_swing_stays_out_of_a_dear_zone() {
    let stops = [dvec3(-5.0, 4.0, 0.0), dvec3(4.0, 4.0, 0.0), dvec3(4.0, 4.0, 7.0)];
    let widest = |zones| {
        let (_, navigation) = baked(Level { objects: Vec::new(), zones, ..two_rooms(0.0, &[]) });
        let flight = through(&navigation, &stops, LIMITS);
        flight.curve().points().iter().map(|point| -point.z).fold(0.0, f64::max)
    };
    let (center, size) = (dvec3(0.0, 4.0, -4.5), dvec3(16.0, 8.0, 8.0));
    let zone = Zone::new("flak", center, size, voxwing_runtime::Effect::Cost(9.0));
    assert!(widest(Vec::new()) > 0.8 && widest(vec![zone]) <= 0.5);
}

#[test]
fn a_swarm_keeps_to_its_island_and_is_thickest_in_the_door() {
    let release = Release { count: 60, agent: None, limits: LIMITS, near: WEST, seed: 1 };
    let swarm =
        |slots| Swarm::new(&mut Searcher::default(), &baked(two_rooms(0.4, slots)).1, &release);
    let shut = swarm(&[]);
    assert_eq!(shut.at(3.0).filter(|agent| agent.position.x < 0.0).count(), 60);
    let open = swarm(&[(4.0, 2.0)]);
    let ([busiest, _], _) = open.traffic.iter().max_by_key(|(_, agents)| *agents).unwrap();
    assert!(busiest.with_y(0.0).distance(DVec3::Z * 4.0) < 1.5, "{busiest}");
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
