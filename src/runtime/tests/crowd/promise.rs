//! The promise, in random levels.

use voxwing_runtime::geometry::{Transform, rotation_from_degrees};
use voxwing_runtime::glam::DVec3;

use crate::world::*;

pub fn spread(random: &mut fastrand::Rng) -> DVec3 {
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
