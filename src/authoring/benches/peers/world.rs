//! An open world of hills and trees, 8 km a side, at 1 m voxels: baked, streamed and edited.

use std::f64::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec2, DVec3};
use voxwing_runtime::geometry::{Compound, Heightfield, Instance, Shape};
use voxwing_runtime::{Agent, Baker, Navigation, Query, Request, Resolution, Searcher, Volume};

use crate::levels::{bake, obstacle};
use crate::memory::size;
use crate::timing::{Table, best, duration, seconds};

const SIDE: f64 = 8192.0;
const TREES: usize = 50_000;
const BUDGET: usize = 96_000_000;

/// Waves of four lengths, with a sample every 2 m.
pub fn hills(random: &mut Rng, side: f64) -> Heightfield {
    let samples = side as usize / 2 + 1;
    let mut heights = vec![200.0; samples * samples];
    for (length, height) in [(1900.0, 100.0), (700.0, 48.0), (210.0, 16.0), (55.0, 3.0)] {
        let [along, across] = [(); 2].map(|()| {
            let phase = random.f64();
            Vec::from_iter((0..samples).map(|at| (TAU * (2.0 * at as f64 / length + phase)).sin()))
        });
        for (row, along) in heights.chunks_mut(samples).zip(along) {
            row.iter_mut()
                .zip(&across)
                .for_each(|(it, across)| *it += (height * along * across) as f32);
        }
    }
    Heightfield::new(samples as u32, heights, DVec2::splat(side)).expect("a grid")
}

/// The air over such hills, at 1 m voxels, with nothing in it yet.
pub fn baker_of_sky(side: f64) -> Baker {
    let mut baker = Baker::default();
    baker.set_agents(vec![Agent { name: "bird".into(), radius: 0.5 }]);
    baker.set_volumes(vec![Volume {
        name: "world".into(),
        center: DVec3::Y * 256.0,
        size: DVec3::new(side, 512.0, side),
        rotation: DQuat::IDENTITY,
        resolution: Resolution::VoxelSize(1.0),
    }]);
    baker
}

pub fn open_world(table: &mut Table) {
    let mut random = Rng::with_seed(1);
    let ground = Arc::new(hills(&mut random, SIDE));
    let mut above = |metres: f64| {
        let place = (DVec2::new(random.f64(), random.f64()) - 0.5) * 0.96 * SIDE;
        DVec3::new(place.x, ground.height_at(place).expect("on it") + metres, place.y)
    };
    let crown = Arc::new(Shape::Sphere { radius: 4.0 }.surface().into_owned());
    let trees =
        (0..TREES).map(|_| Instance::new(crown.clone(), DAffine3::from_translation(above(5.0))));
    let forest = Compound::new(trees.collect()).expect("finite");
    let queries: Vec<_> = (0..50).map(|_| Query::new(above(11.0), above(11.0))).collect();

    let mut baker = baker_of_sky(SIDE);
    baker.set_obstacle(0, obstacle(Shape::Heightfield(ground.clone()), DVec3::ZERO));
    baker.set_obstacle(1, obstacle(Shape::Compound(Arc::new(forest)), DVec3::ZERO));
    let baking = seconds(|| bake(&mut baker));
    let file = Arc::new(bake(&mut baker).to_bytes());
    table.figure("Bake it", &duration(baking));
    table.figure("As a file", &size(file.len()));

    let open = || {
        let bytes = file.clone();
        let read = move |request: Request| {
            let range = request.range();
            request.supply(&bytes[range.start as usize..range.end as usize]);
        };
        Navigation::stream(&file, BUDGET, read).expect("it opens")
    };
    let mut searcher = Searcher::default();
    let mut fly = |navigation: &Navigation, query: &Query| {
        searcher.find_path(navigation, query).map(|path| path.length()).ok()
    };
    let first = best(3, || fly(&open(), &queries[0]));
    table.cost("Open it and find the first path, against the bake", [first, baking]);
    let streamed = open();
    table.figure("Its index, which stays in memory", &size(streamed.memory_bytes()));
    let times: Vec<_> =
        queries.iter().map(|it| [(); 2].map(|()| seconds(|| fly(&streamed, it)))).collect();
    for (pass, work) in
        ["A path whose tiles are not in, median", "Once they are"].iter().enumerate()
    {
        let mut sorted = Vec::from_iter(times.iter().map(|both| both[pass]));
        sorted.sort_by(f64::total_cmp);
        table.figure(work, &duration(sorted[sorted.len() / 2]));
    }

    let mut place = queries[0].from + DVec3::X * 10.0;
    let edit = best(9, || {
        place.x += 1.0;
        baker.set_obstacle(2, obstacle(Shape::Mesh(crown.clone()), place));
        fly(&bake(&mut baker), &queries[0])
    });
    table.figure("Move a tree, rebake and route", &duration(edit));
}
