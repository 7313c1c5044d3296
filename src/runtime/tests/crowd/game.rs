//! What a game relies on: repeatable runs, saved games, its own physics, and clear errors.

use voxwing_runtime::Navigation;
use voxwing_runtime::crowd::{Crowd, CrowdError, Limits, Mover, Order, Spawn};
use voxwing_runtime::glam::{DVec3, dvec3};

use crate::world::*;

fn busy_world() -> World {
    let mut world = World::new(pierced(0.4, 5.0));
    let bar = Mover::new("bar", &collider(block(DVec3::X * 3.0, dvec3(0.3, 4.0, 0.3))));
    let mut manifest = world.navigation.manifest().clone();
    manifest.movers.push(bar.spinning(DVec3::X * 3.0, DVec3::X * 30.0));
    world.navigation.set_manifest(manifest);
    world.crowd = Crowd::new(&world.navigation);
    world.crowd.set_search_budget(1);
    world.swap(64);
    for index in 0..16 {
        world.add(GNAT, berth(-6.0, index), Order::Wander { center: DVec3::ZERO, radius: 9.0 });
    }
    world
}

fn after(mut crowd: Crowd, steps: u32) -> Vec<u8> {
    (0..steps).for_each(|_| _ = crowd.step(0.05).unwrap());
    crowd.to_bytes()
}

#[test]
fn limits_change_in_flight_and_the_order_stands() {
    let mut world = World::new(Vec::new());
    let id = world.send(DRONE, DVec3::X * -9.0, DVec3::X * 9.0);
    world.recover(1.0);
    let speed = |world: &World| world.crowd.flier(id).unwrap().velocity().length();
    assert!(speed(&world) > 2.0);
    assert!(world.crowd.set_limits(id, Limits::new(f64::NAN, 1.0)).is_err());
    world.crowd.set_limits(id, Limits::new(1.0, 1.0)).unwrap();
    world.recover(1.0);
    assert!((0.9..=1.0 + 1e-9).contains(&speed(&world)), "{}", speed(&world));
}

#[test]
fn a_run_is_the_same_on_any_threads_and_from_any_save() {
    let mut world = busy_world();
    let exported = Navigation::from_bytes(&world.navigation.to_bytes()).unwrap();
    assert_eq!(exported.manifest(), world.navigation.manifest());
    let start = world.crowd.to_bytes();
    let expected = after(Crowd::from_bytes(&start, &exported).unwrap(), 120);
    for (threads, done) in [(1, 30), (2, 60), (5, 90)] {
        (0..30).for_each(|_| world.step(0.05));
        let mut restored = Crowd::from_bytes(&world.crowd.to_bytes(), &exported).unwrap();
        restored.set_parallel(true);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| after(restored, 120 - done)) == expected, "saved at {done}");
    }
}

#[test]
fn bad_input_and_a_step_of_zero_change_nothing() {
    let mut world = World::new(Vec::new());
    let flier = world.send(DRONE, berth(-9.0, 0), berth(9.0, 0));
    let gone = world.crowd.add(Spawn::flier(DRONE, DVec3::ZERO)).unwrap();
    world.crowd.remove(gone).unwrap();
    let player = world.crowd.add(Spawn::avoided(1.0, DVec3::ZERO)).unwrap();
    world.fly(0.5);
    let (before, crowd) = (world.crowd.to_bytes(), &mut world.crowd);
    let refusals = [
        crowd.step(-1.0).err(),
        crowd.step(f64::NAN).err(),
        crowd.add(Spawn::flier(0, DVec3::NAN)).err(),
        crowd.add(Spawn::avoided(-1.0, DVec3::ZERO)).err(),
        crowd.order(flier, Order::GoTo(DVec3::INFINITY)).err(),
        crowd.place(flier, DVec3::ZERO, DVec3::NAN).err(),
        crowd.set_movers(vec![Mover::new("", &collider(block(DVec3::NAN, DVec3::ONE)))]).err(),
    ];
    assert!(refusals.iter().all(|it| matches!(it, Some(CrowdError::OutOfRange { .. }))));
    assert_eq!(crowd.add(Spawn::flier(9, DVec3::ZERO)), Err(CrowdError::UnknownAgent));
    let still = Spawn::flier(0, DVec3::ZERO).with_limits(Limits::new(0.0, 1.0));
    assert_eq!(crowd.add(still), Err(CrowdError::BadLimits("the speed must be more than 0")));
    assert_eq!(crowd.remove(gone), Err(CrowdError::StaleHandle));
    let chase = |target| Order::Chase { target, distance: 1.0 };
    assert_eq!(crowd.order(flier, chase(gone)), Err(CrowdError::StaleHandle));
    for (id, order) in
        [(flier, chase(flier)), (flier, Order::Patrol([].into())), (player, Order::Hold)]
    {
        assert!(matches!(crowd.order(id, order), Err(CrowdError::BadOrder(_))));
    }
    assert!(crowd.step(0.0).unwrap().is_empty());
    assert!(crowd.to_bytes() == before);

    for place in 0..before.len() {
        let mut damaged = before.clone();
        damaged[place] ^= 1;
        for bytes in [&damaged, &before[..place]] {
            assert_eq!(
                Crowd::from_bytes(bytes, &world.navigation).err(),
                Some(CrowdError::Damaged)
            );
        }
    }
}

#[test]
fn a_body_that_physics_moves_is_steered_round_the_player_and_through_a_door() {
    let mut world = World::new(pierced(0.4, 3.0));
    let (mut position, mut velocity, goal) = (berth(-9.0, 0), DVec3::ZERO, berth(9.0, 0));
    let body = world.crowd.add(Spawn::physics_body(DRONE, position)).unwrap();
    let player = world.crowd.add(Spawn::avoided(1.0, position * 0.5)).unwrap();
    world.crowd.order(body, Order::GoTo(goal)).unwrap();
    for _ in 0..900 {
        world.crowd.place(body, position, velocity).unwrap();
        world.step(FRAME);
        assert_eq!(world.at(body), position);
        // Its engines lag.
        velocity = velocity.lerp(world.crowd.flier(body).unwrap().velocity(), 0.9);
        position += velocity * FRAME;
        assert!(position.distance(world.at(player)) > 1.4);
    }
    assert!(position.distance(goal) < 0.2, "{position}");
}

#[test]
fn a_random_point_is_near_and_can_be_reached() {
    let navigation = bake(&[block(DVec3::ZERO, dvec3(0.4, 20.0, 20.0))]);
    let from = DVec3::X * -1.0;
    let points = (0..100).map(|seed| navigation.random_reachable_within(DRONE, from, 4.0, seed));
    let points: Vec<_> = points.map(Option::unwrap).collect();
    assert!(points.iter().all(|point| point.distance(from) <= 4.0 && point.x < -0.6));
    assert!(points.iter().any(|point| point.y > 2.0) && points.iter().any(|point| point.y < -2.0));
    assert_eq!(navigation.random_reachable_within(DRONE, from, f64::NAN, 0), None);
}

#[test]
fn fliers_wait_for_tiles_that_come_late() {
    let mut world = World::new(pierced(0.4, 3.0));
    let (file, (sender, requests)) = (world.navigation.to_bytes(), std::sync::mpsc::channel());
    let length = Navigation::head_length(&file[..Navigation::PREFIX_LENGTH]).unwrap().unwrap();
    let read = move |request| drop(sender.send(request));
    let streamed = Navigation::stream(&file[..length as usize], usize::MAX, read).unwrap();
    world.crowd = Crowd::new(&streamed);
    world.swap(4);
    let mut supplied = 0;
    let one_tile_a_step = || {
        for request in requests.try_iter().take(1) {
            let range = request.range();
            request.supply(&file[range.start as usize..range.end as usize]);
            supplied += 1;
        }
        0.1
    };
    world.arrive(60.0, one_tile_a_step);
    assert!(supplied > 1);
}
