//! The promise, in random levels.

use voxwing_runtime::crowd::{Mover, Track};
use voxwing_runtime::geometry::{Transform, rotation_from_degrees};
use voxwing_runtime::glam::{DVec3, dvec3};

use crate::world::*;

fn spread(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.f64() - 0.5))
}

/// Rocks, and fliers of all sizes between points that are joined and have room.
fn random_world(random: &mut fastrand::Rng) -> World {
    let rock = |_| Transform {
        position: spread(random) * SIZE,
        rotation: rotation_from_degrees(spread(random) * 360.0),
        scale: (spread(random) + 0.55) * 6.0,
    };
    let mut world = World::new((0..24).map(rock).collect());
    let mut taken: Vec<([DVec3; 2], f64)> = Vec::new();
    while taken.len() < 40 {
        let agent = [DRONE, DRONE, DRONE, GNAT, GNAT, BARGE][random.usize(..6)];
        let radius = world.navigation.agents()[agent].radius;
        let ends = [(); 2].map(|()| spread(random) * SIZE);
        let has_room = |(others, theirs): &([DVec3; 2], f64)| {
            (0..2).all(|end| ends[end].distance(others[end]) > 1.5 * (radius + theirs))
        };
        if world.navigation.is_reachable(agent, ends[0], ends[1]) && taken.iter().all(has_room) {
            world.send(agent, ends[0], ends[1]);
            taken.push((ends, radius));
        }
    }
    world
}

#[test]
fn none_touches_and_all_arrive_whatever_the_steps() {
    for seed in 0..12 {
        println!("seed {seed}");
        let mut random = fastrand::Rng::with_seed(seed);
        let longest = [0.02, 0.08, 0.25][seed as usize % 3];
        random_world(&mut random).arrive(120.0, || longest * (0.05 + 0.95 * random.f64()));
    }
}

#[test]
fn fliers_time_their_way_past_a_fan() {
    for (spin, dt) in [(40.0, FRAME), (-70.0, 0.01), (25.0, 0.1)] {
        let mut world = World::new(pierced(0.4, 8.0));
        let blade = Mover::new("blade", &collider(block(DVec3::ZERO, dvec3(0.3, 12.0, 1.0))));
        world.crowd.set_movers(vec![blade.spinning(DVec3::ZERO, DVec3::X * spin)]).unwrap();
        world.swap(8);
        world.send(DRONE, DVec3::X * -6.0, DVec3::X * 6.0);
        world.arrive(60.0, || dt);
    }
}

#[test]
fn fliers_time_their_way_past_a_sliding_door() {
    let mut world = World::new(pierced(0.4, 4.0));
    let door = Mover::new("door", &collider(block(DVec3::ZERO, dvec3(0.3, 4.0, 4.0))));
    let track = Track::new([DVec3::ZERO, DVec3::Y * 5.0], 2.0).waiting([0.5, 0.5]);
    world.crowd.set_movers(vec![door.along(track)]).unwrap();
    world.swap(3);
    world.arrive(60.0, || FRAME);
}
