//! Crowds: against plain ORCA, as they grow, on two threads, and in a chase.

use std::f64::consts::PI;

use fastrand::Rng;
use glam::{DQuat, DVec3};
use voxwing_runtime::crowd::{Crowd, Limits, Order, Spawn};
use voxwing_runtime::{Agent, Baker, Navigation, Query, Resolution, Searcher, Volume};

use crate::levels::{MeshLevel, bake, vector};
use crate::memory::peak_bytes;
use crate::orca::Orca;
use crate::timing::{Table, on_threads, seconds};

const FRAME: f64 = 1.0 / 60.0;

fn open_air(side: f64, radius: f64) -> Navigation {
    let mut baker = Baker::default();
    baker.set_agents(vec![Agent { name: "drone".into(), radius }]);
    baker.set_volumes(vec![Volume {
        name: "air".into(),
        center: DVec3::ZERO,
        size: DVec3::splat(side),
        rotation: DQuat::IDENTITY,
        resolution: Resolution::Layers(6),
    }]);
    bake(&mut baker)
}

fn launch(navigation: &Navigation, flights: &[[DVec3; 2]], limits: Limits) -> Crowd {
    let mut crowd = Crowd::new(navigation);
    for &[start, goal] in flights {
        let flier = crowd.add(Spawn::flier(0, start).with_limits(limits)).expect("it is added");
        crowd.order(flier, Order::GoTo(goal)).expect("it takes the order");
    }
    crowd
}

/// The seconds that one step takes.
fn step(crowd: &mut Crowd, dt: f64) -> f64 {
    seconds(|| crowd.step(dt).expect("it steps").len())
}

/// 812 fliers cross a sphere through its centre, as in RVO2-3D's example.
pub fn sphere(table: &mut Table) {
    let (radius, speed, dt) = (1.5, 2.0, 0.125);
    let flights = Vec::from_iter((0..812).map(|index| {
        let turn = f64::from(index) * PI * (3.0 - 5_f64.sqrt());
        let height = 2.0 * f64::from(index + 1) / 813.0 - 1.0;
        let ring = (1.0 - height * height).sqrt();
        let start = 100.0 * DVec3::new(ring * turn.cos(), height, ring * turn.sin());
        [start, -start]
    }));
    let mut crowd = launch(&open_air(256.0, radius), &flights, Limits::new(speed, 4.0));
    let mut peer = Orca::new(&flights, radius, speed);
    // They take turns, and each is timed until its own fliers have arrived.
    let (mut spent, mut steps) = ([0.0; 2], [0.0; 2]);
    for _ in 0..(400.0 / dt) as u32 {
        let mut fliers = crowd.fliers().zip(&flights);
        let is_flying = fliers.any(|((_, it), [_, goal])| it.position().distance(*goal) > radius);
        drop(fliers);
        if is_flying {
            (spent[0], steps[0]) = (spent[0] + step(&mut crowd, dt), steps[0] + 1.0);
        }
        if !peer.have_all_arrived() {
            (spent[1], steps[1]) = (spent[1] + seconds(|| peer.step(dt as f32)), steps[1] + 1.0);
        }
    }
    table.faster("A step of 812 fliers across a sphere", [0, 1].map(|it| spent[it] / steps[it]));
    table.cost("Their flight until all arrive", steps.map(|steps| steps * dt));
}

/// Fliers on a lattice 4 m apart, each bound for a random point.
fn swarm(count: usize) -> Crowd {
    let (across, mut random) = ((count as f64).cbrt().ceil() as usize, Rng::with_seed(1));
    let side = 4.0 * (count as f64).cbrt();
    let flights = Vec::from_iter((0..count).map(|index| {
        let node = [index % across, index / across % across, index / across / across];
        let start = DVec3::from(node.map(|it| it as f64 / across as f64));
        [start, vector(&mut random)].map(|share| (share - 0.5) * side)
    }));
    launch(&open_air(256.0, 0.4), &flights, Limits::new(6.0, 10.0))
}

/// The mean time of a step, over two seconds of flight.
fn fly(crowd: &mut Crowd) -> f64 {
    (0..120).map(|_| step(crowd, FRAME)).sum::<f64>() / 120.0
}

pub fn growth(table: &mut Table) {
    let least = |count| (0..3).map(|_| fly(&mut swarm(count))).fold(f64::INFINITY, f64::min);
    let [many, few] = [10_000, 1000].map(least);
    table.cost("A step of 10,000 fliers, against 1,000", [many, few]);
    table.memory([10_000, 1000].map(|count| peak_bytes(|| fly(&mut swarm(count)))));

    let run = |threads: usize| {
        let mut crowd = swarm(10_000);
        crowd.set_parallel(threads > 1);
        let time = on_threads(threads, || fly(&mut crowd));
        (time, Vec::from_iter(crowd.fliers().map(|(_, flier)| flier.position())))
    };
    let mut best = [f64::INFINITY; 2];
    for _ in 0..3 {
        let [two, one] = [2, 1].map(run);
        assert!(two.1 == one.1, "the flight is the same on two threads");
        best = [best[0].min(two.0), best[1].min(one.0)];
    }
    table.cost("That step on two threads, against one", best);
}

/// 200 fliers from all over the rooms chase a target that tours them, for 20 seconds.
pub fn chase(table: &mut Table) {
    let level = MeshLevel::dungeon();
    let mut baker = level.baker(7, 0.0);
    baker.set_agents(vec![Agent { name: "drone".into(), radius: 0.4 }]);
    let navigation = bake(&mut baker);
    let mut points: Vec<DVec3> = Vec::new();
    let reachable = (0..).filter_map(|seed| navigation.random_reachable(0, level.route[0], seed));
    for point in reachable.filter(|&it| level.file.is_none() || baker.is_inside(it)) {
        if points.iter().all(|other| other.distance(point) > 1.4) {
            points.push(point);
        }
        if points.len() == 210 {
            break;
        }
    }
    let (tour, starts) = points.split_at(10);

    let mut start = Crowd::new(&navigation);
    let target = start.add(Spawn::flier(0, tour[0])).expect("it is added");
    let mut lone = start.clone();
    lone.order(target, Order::Patrol(tour.into())).expect("it takes the order");
    // The target is a player: it goes its way, whoever is in it.
    let track = Vec::from_iter((0..1200).map(|_| {
        step(&mut lone, FRAME);
        lone.flier(target).map(|it| (it.position(), it.velocity())).expect("it is there")
    }));
    start = Crowd::new(&navigation);
    let target = start.add(Spawn::avoided(0.4, tour[0])).expect("it is added");
    for &at in starts {
        let chaser = start.add(Spawn::flier(0, at)).expect("it is added");
        start.order(chaser, Order::Chase { target, distance: 3.0 }).expect("it takes the order");
    }

    // A run repeats exactly, so each step's best time of three is that of the same work.
    let (mut times, mut searcher) = (vec![f64::INFINITY; track.len()], Searcher::default());
    let mut searching = Vec::new();
    for run in 0..3 {
        let mut crowd = start.clone();
        for (frame, &(position, velocity)) in track.iter().enumerate() {
            crowd.place(target, position, velocity).expect("it is placed");
            times[frame] = times[frame].min(step(&mut crowd, FRAME));
            if run == 0 && frame % 60 == 0 {
                let queries =
                    crowd.fliers().skip(1).map(|it| Query::new(it.1.position(), position));
                let found = queries.filter(|it| searcher.find_path(&navigation, it).is_ok());
                searching.push(seconds(|| found.count()));
            }
        }
    }
    let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
    let work = format!("A step of 200 chasing through {}, against 200 searches", level.name);
    table.cost(&work, [mean(&times), mean(&searching)]);
    let worst = times.iter().copied().fold(0.0, f64::max);
    table.cost("The worst of those steps, against the mean", [worst, mean(&times)]);
}
