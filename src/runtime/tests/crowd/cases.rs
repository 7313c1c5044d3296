//! The places in which crowds are known to go wrong.

use voxwing_runtime::crowd::{EventKind, Order, Spawn};
use voxwing_runtime::glam::{DVec3, dvec3};

use crate::world::*;

#[test]
fn symmetry_stalls_neither_a_pair_nor_a_ring() {
    let mut ring = World::new(Vec::new());
    for index in 0..16 {
        let (sine, cosine) = (f64::from(index) * std::f64::consts::TAU / 16.0).sin_cos();
        ring.send(DRONE, dvec3(sine, 0.0, cosine) * 5.0, dvec3(sine, 0.0, cosine) * -5.0);
    }
    ring.arrive(15.0, || FRAME);
    for end in DVec3::AXES.map(|axis| axis * 5.0) {
        let mut pair = World::new(Vec::new());
        pair.send(DRONE, end, -end);
        pair.send(DRONE, -end, end);
        pair.arrive(4.0, || FRAME);
    }
}

#[test]
fn two_streams_take_turns_in_a_tunnel() {
    for dt in [FRAME, 0.25] {
        let mut world = World::new(pierced(8.0, 1.3));
        world.swap(6);
        world.arrive(90.0, || dt);
        assert!(world.count(EventKind::Waiting) > 0);
    }
}

#[test]
fn a_flier_parked_in_a_doorway_makes_way_and_goes_back() {
    let mut world = World::new(pierced(1.0, 1.3));
    world.add(DRONE, DVec3::ZERO, Order::Hold);
    world.send(DRONE, dvec3(-6.0, 1.0, 0.0), dvec3(6.0, 0.0, 2.0));
    world.arrive(20.0, || FRAME);
}

#[test]
fn many_with_one_goal_gather_round_it_and_come_to_rest() {
    let (mut world, goal) = (World::new(Vec::new()), DVec3::X * 5.0);
    (0..30).for_each(|index| _ = world.send(DRONE, berth(-9.0, index), goal));
    world.fly(20.0);
    assert_eq!(world.count(EventKind::Arrived), 30);
    for _ in 0..60 {
        world.step(FRAME);
        for (_, flier) in world.crowd.fliers() {
            assert!(flier.position().distance(goal) < 4.0 && flier.velocity().length() < 0.05);
        }
    }
}

#[test]
fn a_gate_that_shuts_repairs_only_the_corridors_that_it_cuts() {
    let mut world = World::new(Vec::new());
    let cut = world.send(DRONE, DVec3::X * -12.0, DVec3::X * 12.0);
    world.send(DRONE, dvec3(-12.0, 5.0, 5.0), dvec3(12.0, 5.0, 5.0));
    let under = world.crowd.add(Spawn::flier(DRONE, [0.1, 1.5, 0.0])).unwrap();
    world.fly(0.5);
    world.navigation.set_gate("gate", false);
    world.crowd.set_navigation(&world.navigation).unwrap();
    world.blocks.push(block(DVec3::ZERO, dvec3(0.5, 4.0, 4.0)));
    world.arrive(10.0, || FRAME);
    let who = |kind| world.events.iter().filter(move |it| it.kind == kind).map(|it| it.flier);
    assert!(who(EventKind::Replanned).any(|id| id == cut));
    assert!(who(EventKind::Replanned).all(|id| id == cut || id == under));
    assert!(who(EventKind::PushedOut).eq([under]));
    assert!(world.at(under).x > 0.6);
}

#[test]
fn a_rebake_that_opens_a_way_is_taken() {
    let mut world = World::new(vec![block(DVec3::ZERO, dvec3(0.4, 20.0, 20.0))]);
    let flier = world.send(DRONE, berth(-9.0, 0), berth(9.0, 0));
    world.fly(5.0);
    assert_eq!([EventKind::Unreachable, EventKind::Arrived].map(|it| world.count(it)), [1, 0]);
    assert!((-1.0..0.0).contains(&world.at(flier).x), "it is as near as it can be");
    world.blocks = pierced(0.4, 3.0);
    world.crowd.set_navigation(&bake(&world.blocks)).unwrap();
    world.arrive(15.0, || FRAME);
}

#[test]
fn fliers_spawned_on_one_spot_come_apart() {
    let mut world = World::new(pierced(0.4, 3.0));
    (0..8).for_each(|index| _ = world.send(DRONE, dvec3(-0.9, 4.0, 0.0), berth(-9.0, index)));
    world.recover(3.0);
    world.arrive(15.0, || FRAME);
}

#[test]
fn a_flier_pushed_into_a_wall_comes_out_on_its_own_side() {
    let mut world = World::new(vec![block(DVec3::ZERO, dvec3(0.1, 20.0, 20.0))]);
    let flier = world.add(DRONE, DVec3::X * -1.0, Order::Hold);
    world.fly(0.1);
    world.crowd.place(flier, DVec3::X * 0.2, DVec3::X * 5.0).unwrap();
    world.recover(FRAME);
    assert!(world.at(flier).x < -0.45 && world.count(EventKind::PushedOut) == 1);
    world.crowd.place(flier, DVec3::X * 9.0, DVec3::ZERO).unwrap();
    world.fly(1.0);
    assert_eq!(world.at(flier), DVec3::X * 9.0, "a teleport is believed");
}

#[test]
fn the_small_do_not_trap_the_large() {
    let mut world = World::new(pierced(0.4, 3.2));
    world.send(BARGE, DVec3::X * -8.0, DVec3::X * 8.0);
    for index in 0..48 {
        world.add(GNAT, berth(1.0, index) * 0.35, Order::Hold);
    }
    world.arrive(45.0, || FRAME);
}
