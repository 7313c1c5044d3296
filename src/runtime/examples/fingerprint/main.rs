//! Bakes, searches and flies, and prints a checksum of every bit of each result. Two systems that
//! print the same lines can share a lockstep game or a replay.
//!
//! It works on the `.svo` file that is its standard input. With no input, it bakes a scene of its
//! own. As WebAssembly it is started by `run.mjs`, which shows all that a host has to provide.

mod host;
mod scene;

use std::error::Error;

use crc32fast::Hasher;
use voxwing_runtime::crowd::{Crowd, Order, Spawn};
use voxwing_runtime::glam::DVec3;
use voxwing_runtime::{Navigation, Query, Search, Searcher};

const FLIERS: usize = 24;
const SECONDS: u32 = 10;
const STEPS_PER_SECOND: u32 = 30;

fn main() -> Result<(), Box<dyn Error>> {
    let input = host::read()?;
    let file = if input.is_empty() { scene::bake()?.to_bytes() } else { input };
    host::print(&format!("file: {} bytes, {:08x}", file.len(), crc32fast::hash(&file)));

    let navigation = Navigation::from_bytes(&file)?;
    let home = navigation.manifest().routes.first().map_or(scene::HOME, |route| route.points[0]);
    let places = (0..2 * FLIERS as u64).map(|seed| navigation.random_reachable(0, home, seed));
    let places: Vec<_> = places.collect::<Option<_>>().ok_or("the first route starts in a wall")?;
    search(&navigation, &places)?;
    fly(&navigation, &places)
}

fn add(checksum: &mut Hasher, numbers: impl IntoIterator<Item = f64>) {
    numbers.into_iter().for_each(|number| checksum.update(&number.to_le_bytes()));
}

fn search(navigation: &Navigation, places: &[DVec3]) -> Result<(), Box<dyn Error>> {
    let mut searcher = Searcher::default();
    for search in [Search::Shortest, Search::Quickest] {
        let (mut checksum, mut length) = (Hasher::new(), 0.0);
        for ends in places.windows(2) {
            let mut query = Query::new(ends[0], ends[1]);
            (query.search, query.smooth, query.partial) = (search, true, true);
            let path = searcher.find_path(navigation, &query)?;
            add(&mut checksum, path.points().iter().flat_map(DVec3::to_array));
            length += path.length();
        }
        host::print(&format!("paths, {search:?}: {length:.3} m, {:08x}", checksum.finalize()));
    }
    Ok(())
}

/// Half of the places are starts, and half are goals.
fn fly(navigation: &Navigation, places: &[DVec3]) -> Result<(), Box<dyn Error>> {
    let mut crowd = Crowd::new(navigation);
    let (starts, goals) = places.split_at(FLIERS);
    let leader = crowd.add(Spawn::flier(0, starts[0]))?;
    crowd.order(leader, Order::Patrol(goals.into()))?;
    for index in 1..FLIERS {
        let order = match index % 6 {
            0 => Order::Chase { target: leader, distance: 3.0 },
            1 => Order::Flee { threat: leader, distance: 12.0 },
            2 => Order::Wander { center: starts[index], radius: 10.0 },
            3 => Order::Formation { leader, offset: DVec3::Z * index as f64 / 2.0 },
            _ => Order::GoTo(goals[index]),
        };
        let flier = crowd.add(Spawn::flier(0, starts[index]))?;
        crowd.order(flier, order)?;
    }

    let (mut checksum, mut flown) = (Hasher::new(), 0.0);
    let dt = 1.0 / f64::from(STEPS_PER_SECOND);
    for second in 1..=SECONDS {
        for _ in 0..STEPS_PER_SECOND {
            crowd.step(dt)?;
            for (_, flier) in crowd.fliers() {
                add(&mut checksum, flier.position().to_array());
                add(&mut checksum, flier.orientation().to_array());
                flown += flier.velocity().length() * dt;
            }
        }
        let so_far = checksum.clone().finalize();
        host::print(&format!("crowd at {second} s: {flown:.3} m flown, {so_far:08x}"));
    }
    Ok(())
}
