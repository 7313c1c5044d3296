//! The promise among things that move.

use fastrand::Rng;
use voxwing_runtime::crowd::{Crowd, EventKind, Mover, Track};
use voxwing_runtime::geometry::{Collider, Shape, Transform, rotation_from_degrees};
use voxwing_runtime::glam::{DVec3, dvec3};
use voxwing_runtime::{Navigation, Place};

use crate::promise::spread;
use crate::world::*;

/// One to three boxes that spin, run along a track, or both, as one body.
fn random_group(random: &mut Rng) -> Vec<Mover> {
    let (pivot, kind) = (spread(random) * dvec3(10.0, 6.0, 6.0), random.usize(..4));
    let spin = if kind == 0 { DVec3::ZERO } else { spread(random) * 70.0 };
    let count = [2 + random.usize(..3), 0, 0, 2][kind];
    let points = Vec::from_iter((0..count).map(|_| spread(random) * 6.0));
    let track = Track::new(points, 0.5 + 2.0 * random.f64()).ahead_by(9.0 * random.f64());
    let track = track.waiting([0.0, 2.0 * random.f64(), 1.0]);
    let track = if random.bool() { track.looped() } else { track };
    let part = |_| {
        let position = pivot + spread(random) * if kind == 1 { 7.0 } else { 3.0 };
        let rotation = rotation_from_degrees(spread(random) * 360.0);
        let scale = (spread(random) + 0.55) * dvec3(2.5, 1.0, 1.0);
        let mover = Mover::new("part", &collider(Transform { position, rotation, scale }));
        mover.spinning(pivot, spin).along(track.clone())
    };
    (0..1 + kind % 3).map(part).collect()
}

#[test]
fn a_sweep_holds_its_mover_at_all_times_and_leaves_a_ring_hollow() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let group = random_group(random);
        let sweep = Mover::sweep_of_all(&group).unwrap();
        for mover in group.iter().cycle().take(200) {
            let corner = spread(random).signum() * 0.499;
            let point = mover.box_at(500.0 * random.f64()).affine().transform_point3(corner);
            assert!(sweep.is_solid_at(point, false), "seed {seed}: {point}");
        }
    }
    let ball =
        Collider::new(Shape::Sphere { radius: 1.0 }, Transform::from_position(DVec3::X * 9.0));
    let ring = Mover::new("", &ball).spinning(DVec3::ZERO, DVec3::Y).sweep().unwrap();
    assert_eq!(
        [7.7, 9.0, 10.3].map(|z| ring.is_solid_at(dvec3(0.1, 0.0, z), false)),
        [false, true, false]
    );
}

#[test]
fn none_is_struck_and_all_arrive_among_random_tracks_and_groups() {
    let mut waits = 0;
    for seed in 0..24 {
        println!("seed {seed}");
        let random = &mut Rng::with_seed(seed);
        let mut world = World::new(if seed % 2 == 0 { Vec::new() } else { pierced(0.4, 9.0) });
        world.crowd.set_movers([random_group(random), random_group(random)].concat()).unwrap();
        for (index, x) in [(0, -14.0), (3, 14.0), (5, -14.0), (6, 14.0), (10, -14.0), (13, 14.0)] {
            let agent = if index == 5 { GNAT } else { DRONE };
            world.send(agent, berth(x, index), berth(-x, 15 - index));
        }
        let longest = [0.017, 0.04, 0.1][seed as usize % 3];
        world.arrive(120.0, || longest * (0.8 + 0.2 * random.f64()));
        assert_eq!(world.count(EventKind::Struck), 0);
        waits += world.count(EventKind::Waiting);
    }
    assert!(waits > 24, "the movers are in no one's way");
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

/// In at the bottom of one side and out at the top of the other: no straight line crosses it.
#[test]
fn fliers_turn_corners_in_a_lift_shaft_also_after_saving() {
    let walls = [dvec3(-2.0, 7.5, 0.0), dvec3(2.0, -7.5, 0.0)];
    let mut world = World::new(walls.map(|at| block(at, dvec3(1.0, 20.0, 20.0))).into());
    let floor = Mover::new("lift", &collider(block(DVec3::Y * -6.0, dvec3(3.0, 0.4, 12.0))));
    let track = Track::new([DVec3::ZERO, DVec3::Y * 12.0], 3.0).waiting([3.0, 3.0]);
    let mut manifest = world.navigation.manifest().clone();
    manifest.movers = vec![floor.along(track)];
    world.navigation.set_manifest(manifest);
    let loaded = Navigation::from_bytes(&world.navigation.to_bytes()).unwrap();
    assert_eq!(loaded.manifest(), world.navigation.manifest());
    world.crowd = Crowd::new(&loaded);
    world.swap(4);
    let mut shut = loaded.clone();
    shut.set_gate("gate", false);
    for _ in 0..20 {
        world.fly(0.5);
        // A gate that shuts across a later leg is not flown through.
        let mut other = world.crowd.clone();
        other.set_navigation(&shut).unwrap();
        for _ in 0..120 {
            other.step(FRAME).unwrap();
            assert!(other.fliers().all(|(_, it)| shut.locate(DRONE, it.position()) == Place::Free));
        }
        world.crowd = Crowd::from_bytes(&world.crowd.to_bytes(), &loaded).unwrap();
    }
    world.arrive(90.0, || FRAME);
}

#[test]
fn a_run_goes_on_among_new_movers_only_if_it_is_still_safe() {
    let fan = |spin: f64| {
        let blade = Mover::new("blade", &collider(block(DVec3::ZERO, dvec3(12.0, 0.3, 3.0))));
        vec![blade.spinning(DVec3::Y * 3.0, DVec3::X * spin)]
    };
    for is_same in [true, false] {
        let mut world = World::new(pierced(0.4, 3.0));
        world.crowd.set_movers(fan(20.0)).unwrap();
        let flier = world.send(DRONE, DVec3::X * -12.0, DVec3::X * 12.0);
        while world.at(flier).x < -6.0 {
            assert!(world.crowd.time() < 30.0);
            world.step(FRAME);
        }
        if is_same {
            world.crowd.set_movers(fan(20.0)).unwrap();
            world.arrive(world.crowd.time() + 4.5, || FRAME);
        } else {
            let wall = Mover::new("wall", &collider(block(DVec3::X * 3.0, dvec3(1.0, 20.0, 20.0))));
            world.crowd.set_movers(vec![wall]).unwrap();
            world.fly(3.0);
        }
    }
}

#[test]
fn a_small_flier_runs_the_length_of_a_tunnel_that_a_piston_sweeps() {
    let mut world = World::new(pierced(28.0, 2.0));
    let piston = Mover::new("piston", &collider(block(DVec3::Y * -4.0, dvec3(27.0, 2.0, 2.0))));
    let stroke = Track::new([DVec3::ZERO, DVec3::Y * 4.0], 4.0).waiting([4.0]).ahead_by(4.5);
    world.crowd.set_movers(vec![piston.along(stroke)]).unwrap();
    world.send(GNAT, DVec3::X * -15.0, DVec3::X * 15.0);
    world.arrive(20.0, || FRAME);
}
