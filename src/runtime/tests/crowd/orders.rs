//! Each order does what it says.

use voxwing_runtime::crowd::{EventKind, Order, Spawn};
use voxwing_runtime::glam::{DVec3, dvec3};

use crate::world::*;

#[test]
fn a_route_ends_and_a_patrol_goes_round() {
    let mut world = World::new(pierced(0.4, 3.0));
    let points = [berth(9.0, 0), berth(-9.0, 15), berth(-9.0, 3)];
    let follower = world.add(DRONE, berth(-9.0, 0), Order::Follow(points.into()));
    let patrol =
        world.add(DRONE, berth(9.0, 5), Order::Patrol([berth(5.0, 0), berth(5.0, 15)].into()));
    let mut nearest = [f64::MAX; 3];
    for _ in 0..1500 {
        world.step(FRAME);
        nearest = [0, 1, 2].map(|it| nearest[it].min(world.at(follower).distance(points[it])));
    }
    assert!(nearest.iter().all(|&distance| distance < 1.01) && nearest[2] < 0.05, "{nearest:?}");
    let arrivals = |id| {
        world.events.iter().filter(|it| (it.flier, it.kind) == (id, EventKind::Arrived)).count()
    };
    assert!(arrivals(follower) == 1 && arrivals(patrol) > 5);
}

#[test]
fn chasers_share_searches_and_follow_a_target_along_the_floor() {
    let floor = block(DVec3::Y * -6.0, dvec3(40.0, 2.0, 20.0));
    let mut world = World::new([pierced(0.4, 5.0), vec![floor]].concat());
    let player = world.crowd.add(Spawn::avoided(0.3, [4.0, -4.9, 4.0])).unwrap();
    for index in 0..16 {
        world.add(DRONE, berth(-9.0, index), Order::Chase { target: player, distance: 3.0 });
    }
    for frame in 0..480 {
        world.crowd.place(player, [4.0 + f64::from(frame) * FRAME, -4.9, 4.0], DVec3::X).unwrap();
        world.step(FRAME);
    }
    world.crowd.place(player, world.at(player), DVec3::ZERO).unwrap();
    world.fly(12.0);
    assert!(world.flights.iter().all(|it| world.at(it.0).distance(world.at(player)) < 6.0));
    assert!(world.crowd.searches() < 200, "{}", world.crowd.searches());

    world.crowd.remove(player).unwrap();
    world.events.clear();
    world.fly(0.1);
    assert_eq!(world.count(EventKind::Unreachable), 16);
}

#[test]
fn one_flees_and_one_wanders() {
    let mut world = World::new(pierced(0.4, 3.0));
    let threat = world.crowd.add(Spawn::avoided(0.5, [-3.0, 0.0, 0.0])).unwrap();
    let coward = world.add(DRONE, dvec3(-2.0, 0.0, 3.0), Order::Flee { threat, distance: 5.0 });
    let center = DVec3::X * 9.0;
    let rover = world.add(DRONE, center, Order::Wander { center, radius: 3.0 });
    for _ in 0..900 {
        world.step(FRAME);
        assert!(world.at(rover).distance(center) < 5.0);
    }
    assert!(world.at(coward).distance(world.at(threat)) >= 5.0);
    assert!(world.events.iter().filter(|event| event.flier == rover).count() > 5);
}

#[test]
fn a_formation_closes_up_for_a_door_and_opens_after_it() {
    let mut world = World::new(pierced(0.4, 2.0));
    let leader = world.send(DRONE, DVec3::X * -10.0, DVec3::X * 10.0);
    let wings = [-3.0, 3.0].map(|side| {
        let order = Order::Formation { leader, offset: dvec3(side, 0.0, 2.0) };
        (world.add(DRONE, dvec3(-12.0, 0.0, side), order), side)
    });
    world.fly(20.0);
    let leader = world.crowd.flier(leader).unwrap();
    assert!((leader.orientation() * DVec3::NEG_Z).dot(DVec3::X) > 0.9);
    for (wing, side) in wings {
        let place = leader.position() + leader.orientation() * dvec3(side, 0.0, 2.0);
        assert!(world.at(wing).distance(place) < 0.5, "{}", world.at(wing));
    }
}

#[test]
fn a_flier_banks_into_a_turn() {
    let mut world = World::new(Vec::new());
    let flier = world.send(DRONE, DVec3::X * -14.0, DVec3::X * 14.0);
    world.fly(2.0);
    world.crowd.order(flier, Order::GoTo(dvec3(2.0, 0.0, 5.5))).unwrap();
    world.fly(0.25);
    let right_wing = world.crowd.flier(flier).unwrap().orientation() * DVec3::X;
    assert!(right_wing.y < -0.1, "{right_wing}");
}

#[test]
fn one_search_serves_chasers_from_all_over_a_room_and_goes_on_from_a_copy() {
    let mut world = World::new(pierced(0.4, 5.0));
    let target = world.crowd.add(Spawn::avoided(0.3, [-14.0, 5.0, 5.0])).unwrap();
    world.blocks.push(block(dvec3(-11.0, 3.0, 3.0), dvec3(0.4, 6.0, 6.0)));
    world.crowd.set_navigation(&bake(&world.blocks)).unwrap();
    for (index, x) in (0..16).flat_map(|index| [(index, -7.0), (index, 14.0)]) {
        world.add(DRONE, berth(x, index), Order::Chase { target, distance: 3.0 });
    }
    world.crowd.set_search_budget(1);
    world.fly(0.6);
    let mut copy = world.crowd.clone();
    while world.flights.iter().any(|it| world.crowd.flier(it.0).unwrap().corridor().is_empty()) {
        world.step(FRAME);
        copy.step(FRAME).unwrap();
    }
    assert!(world.crowd.searches() <= 2, "{}", world.crowd.searches());
    assert!(copy.to_bytes() == world.crowd.to_bytes());
    world.fly(25.0);
    assert_eq!(world.count(EventKind::Arrived), 32);
}

#[test]
fn a_wanderer_that_cannot_reach_its_ground_says_so_once() {
    let mut world = World::new(vec![block(DVec3::ZERO, dvec3(0.4, 20.0, 20.0))]);
    world.add(DRONE, DVec3::X * -9.0, Order::Wander { center: DVec3::X * 9.0, radius: 3.0 });
    world.fly(5.0);
    assert_eq!([EventKind::Unreachable, EventKind::Arrived].map(|it| world.count(it)), [1, 0]);
}

#[test]
fn a_flock_patrols_nearly_as_fast_as_one_alone() {
    let waypoints_each = |count: usize| {
        let mut world = World::new(Vec::new());
        let round = [dvec3(12.0, 0.0, 0.0), dvec3(-12.0, 0.0, -3.0), dvec3(-12.0, 0.0, 3.0)];
        for index in 0..count {
            world.add(DRONE, berth(-9.0, index), Order::Patrol(round.into()));
        }
        (0..3600).for_each(|_| world.step(FRAME));
        world.count(EventKind::Arrived) as f64 / count as f64
    };
    let (alone, together) = (waypoints_each(1), waypoints_each(16));
    assert!(together > 0.9 * alone, "{together} against {alone}");
}
