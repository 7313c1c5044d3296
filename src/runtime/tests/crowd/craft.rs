//! Craft that cannot hover or cannot turn on the spot, and agents with a taste.

use voxwing_runtime::Taste;
use voxwing_runtime::crowd::{Crowd, EventKind, FlierId, Order, Spawn, Squad, SquadOrder};
use voxwing_runtime::geometry::{Transform, rotation_from_degrees};
use voxwing_runtime::glam::{DVec3, dvec3};

use crate::promise::spread;
use crate::world::*;

fn has_arrived(world: &World, id: FlierId) -> bool {
    world.crowd.flier(id).unwrap().has_arrived()
}

fn late(world: &World) -> usize {
    world.flights.iter().filter(|flight| !has_arrived(world, flight.0)).count()
}

#[test]
fn the_promise_holds_among_rocks_and_fliers_that_hover() {
    let (mut missed, mut flown) = (0, 0);
    for seed in 0..12 {
        println!("seed {seed}");
        let mut random = fastrand::Rng::with_seed(seed);
        let rock = |_| Transform {
            position: spread(&mut random) * SIZE,
            rotation: rotation_from_degrees(spread(&mut random) * 360.0),
            scale: (spread(&mut random) + 0.6) * 3.0,
        };
        let mut world = World::new((0..12).map(rock).collect());
        while world.flights.len() < 14 {
            let agent = [SWIFT, SWIFT, DRONE][world.flights.len() % 3];
            let [from, to] = [(); 2].map(|()| spread(&mut random) * (SIZE - 3.0));
            let is_apart = |&(id, _, goal): &(_, _, DVec3)| {
                world.at(id).distance(from).min(goal.distance(to)) > 2.0
            };
            if world.navigation.is_reachable(BARGE, from, to) && world.flights.iter().all(is_apart)
            {
                world.send(agent, from, to);
            }
        }
        let longest = [0.02, 0.04, 0.08][seed as usize % 3];
        world.step(longest);
        while late(&world) > 0 && world.crowd.time() < 60.0 {
            world.step(longest * (0.05 + 0.95 * random.f64()));
        }
        println!("{} late after {}", late(&world), world.crowd.time());
        (missed, flown) = (missed + late(&world), flown + world.flights.len());
    }
    assert!(missed * 50 <= flown, "{missed} of {flown} did not arrive");
}

#[test]
fn they_pass_a_tunnel_too_narrow_to_turn_in() {
    let mut world = World::new(pierced(8.0, 2.0));
    for (index, x) in [-11.0, -11.0, 11.0, 11.0].into_iter().enumerate() {
        let start = dvec3(x, index as f64 - 1.5, 0.0);
        world.send(SWIFT, start, start * dvec3(-1.0, 2.0, 1.0));
    }
    world.fly(45.0);
    assert_eq!(late(&world), 0);
}

#[test]
fn it_circles_and_enters_no_dead_end() {
    let plug = block(DVec3::X * 3.0, dvec3(1.0, 3.0, 3.0));
    let mut world = World::new([pierced(8.0, 2.0), vec![plug]].concat());
    let swift = world.send(SWIFT, DVec3::X * -11.0, DVec3::X);
    for _ in 0..1500 {
        world.step(FRAME);
        assert!(world.at(swift).x < -4.0);
    }
    assert!(world.crowd.flier(swift).unwrap().is_held_up());
    assert_eq!(world.count(EventKind::Unreachable), 1);
    assert!(world.count(EventKind::Waiting) > 0);
}

#[test]
fn it_makes_passes_at_a_target() {
    let mut world = World::new(Vec::new());
    let target = world.crowd.add(Spawn::avoided(0.5, DVec3::ZERO)).unwrap();
    let swift = world.add(SWIFT, DVec3::X * -9.0, Order::Chase { target, distance: 1.0 });
    let (mut passes, mut is_near) = (0, false);
    for _ in 0..1800 {
        world.step(FRAME);
        let distance = world.at(swift).length();
        assert!(distance > 0.65);
        passes += u32::from(!is_near && distance < 1.5);
        is_near = distance < if is_near { 2.5 } else { 1.5 };
    }
    assert!(passes >= 6, "{passes}");
}

#[test]
fn it_turns_back_from_a_gate_that_shuts_and_goes_on_from_a_save() {
    let mut world = World::new(pierced(0.4, 3.0));
    let swift = world.send(SWIFT, DVec3::X * -13.0, DVec3::X * 10.0);
    world.fly(1.8);
    world.navigation.set_gate("gate", false);
    world.crowd.set_navigation(&world.navigation).unwrap();
    world.fly(5.0);
    assert!(world.at(swift).x < 0.0);
    world.navigation.set_gate("gate", true);
    world.crowd.set_navigation(&world.navigation).unwrap();
    let mut restored = Crowd::from_bytes(&world.crowd.to_bytes(), &world.navigation).unwrap();
    world.fly(15.0);
    while restored.time() < world.crowd.time() {
        restored.step(FRAME).unwrap();
    }
    assert!(has_arrived(&world, swift));
    assert!(restored.to_bytes() == world.crowd.to_bytes());
}

#[test]
fn a_flock_spawns_with_room_to_circle_and_arrives() {
    let mut world = World::new(Vec::new());
    let (mut manifest, mut flock) =
        (world.navigation.manifest().clone(), Squad::new("flock", SWIFT, 12, [-11.0, 0.0, 0.0]));
    flock.order = SquadOrder::GoTo(DVec3::X * 11.0);
    manifest.squads.push(flock);
    world.navigation.set_manifest(manifest);
    world.crowd = Crowd::new(&world.navigation);
    world.crowd.spawn_squads(None).unwrap();
    world.flights = world.crowd.fliers().map(|(id, _)| (id, SWIFT, DVec3::ZERO)).collect();
    world.step(FRAME);
    assert!(world.crowd.fliers().all(|(_, flier)| flier.velocity().length() >= 3.0));
    world.fly(20.0);
    assert_eq!(late(&world), 0);
}

#[test]
fn a_ship_that_can_hover_still_swings_wide() {
    let mut world = World::new(Vec::new());
    let mut limits = limits_of(DRONE);
    (limits.speed, limits.turn_radius) = (2.0, 2.5);
    let ship = world.crowd.add(Spawn::flier(DRONE, DVec3::X * -12.0).with_limits(limits)).unwrap();
    world.flights.push((ship, DRONE, DVec3::ZERO));
    world.crowd.order(ship, Order::GoTo(DVec3::X * 14.0)).unwrap();
    world.fly(8.0);
    world.crowd.order(ship, Order::GoTo(DVec3::X * -12.0)).unwrap();
    let mut widest = 0.0_f64;
    while world.at(ship).x > -8.0 {
        world.step(FRAME);
        widest = widest.max(world.at(ship).with_x(0.0).length());
        assert!(
            world.crowd.flier(ship).unwrap().velocity().length() > 1.5 && world.crowd.time() < 30.0
        );
    }
    assert!(widest > 4.0, "{widest}");
}

#[test]
fn a_ship_that_can_hover_climbs_no_shaft_that_its_limits_forbid() {
    let walls = [-11.0, 11.0].map(|side| {
        [DVec3::X, DVec3::Z].map(|axis| block(axis * side, DVec3::splat(44.0) - axis * 24.0))
    });
    let mut limits = limits_of(DRONE);
    (limits.turn_radius, limits.max_climb) = (4.0, 10.0);
    for is_told_in_flight in [false, true] {
        let mut world = World::new(walls.concat());
        let ship = world.send(DRONE, DVec3::Y * -5.0, DVec3::Y * 5.0);
        world.fly(if is_told_in_flight { 0.2 } else { 0.0 });
        world.crowd.set_limits(ship, limits).unwrap();
        world.fly(6.0);
        assert!(world.at(ship).y < -3.0, "{}", world.at(ship));
        assert_eq!(world.count(EventKind::Unreachable), 1);
    }
}

#[test]
fn it_leaves_a_circle_on_which_another_is_put() {
    for agent in [DRONE, SWIFT] {
        let mut world = World::new(Vec::new());
        let swift = world.add(SWIFT, DVec3::ZERO, Order::Hold);
        world.fly(5.0);
        let passed = world.at(swift);
        world.fly(0.6);
        world.add(agent, passed, Order::Hold);
        world.fly(10.0);
    }
}

#[test]
fn a_flock_with_a_band_of_height_follows_the_ground() {
    let hill = |x| block(dvec3(x, -4.0, 0.0), dvec3(10.0, 8.0, 20.0));
    let mut world = World::new(vec![hill(-14.0), hill(14.0)]);
    let (mut manifest, mut taste) = (world.navigation.manifest().clone(), Taste::default());
    taste.height = Some([1.0, 3.0]);
    manifest.tastes = vec![taste];
    world.navigation.set_manifest(manifest);
    world.crowd = Crowd::new(&world.navigation);
    for z in [-3.0, 0.0, 3.0] {
        world.send(DRONE, dvec3(-14.0, 2.0, z), dvec3(14.0, 2.0, z));
    }
    for _ in 0..900 {
        world.step(FRAME);
        let places = world.flights.iter().map(|flight| world.at(flight.0));
        assert!(
            places.filter(|at| at.x.abs() < 1.0).all(|at| at.y < -2.0),
            "it cuts across the valley"
        );
    }
    assert_eq!(late(&world), 0);
}
