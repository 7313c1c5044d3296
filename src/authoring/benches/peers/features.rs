//! What each feature costs, beside the same level without it.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use voxwing_runtime::{
    Agent, Baker, Effect, Navigation, Query, Resolution, Searcher, Volume, Zone,
};

use crate::levels::{MeshLevel, bake, vector};
use crate::timing::{Table, best};

const LAYERS: u8 = 8;

type Feature<'a> = (&'a str, &'a dyn Fn(&mut Baker));

/// The mean time of a query, whatever its answer.
fn query_seconds(navigation: &Navigation, queries: &[Query]) -> f64 {
    let mut searcher = Searcher::default();
    let found =
        || queries.iter().filter(|query| searcher.find_path(navigation, query).is_ok()).count();
    best(3, found) / queries.len() as f64
}

pub fn costs(table: &mut Table) {
    let level = MeshLevel::dungeon();
    let (home, volume) = (level.route[0], level.volume(LAYERS));
    let with = |feature: &dyn Fn(&mut Baker)| {
        let mut baker = level.baker(LAYERS, 0.0);
        feature(&mut baker);
        bake(&mut baker)
    };
    let plain = with(&|_| {});
    // Queries and zones lie indoors, where a game has them.
    let judge = level.baker(LAYERS, 0.0);
    let reachable = (0..).filter_map(|seed| plain.random_reachable(0, home, seed));
    let points: Vec<DVec3> = reachable.filter(|&point| judge.is_inside(point)).take(220).collect();
    let queries: Vec<Query> =
        points[20..].as_chunks().0.iter().map(|&[from, to]| Query::new(from, to)).collect();
    let zones = |effect| -> Vec<Zone> {
        let (name, size, rotation) = ("zone".to_owned(), DVec3::splat(3.0), DQuat::IDENTITY);
        points[..20]
            .iter()
            .map(|&center| Zone { name: name.clone(), center, size, rotation, effect })
            .collect()
    };
    let gates = |baker: &mut Baker| baker.set_zones(zones(Effect::Gate { open: true }));
    let agent = |radius| Agent { name: format!("radius {radius}"), radius };
    let finer = Volume {
        name: "finer".into(),
        center: home,
        size: DVec3::splat(12.0),
        rotation: DQuat::from_rotation_y(0.5),
        resolution: Resolution::Layers(6),
    };
    let features: [Feature; 7] = [
        ("a second agent", &|baker| baker.set_agents(vec![agent(0.0), agent(0.4)])),
        ("a finer, rotated volume", &|baker| {
            baker.set_volumes(vec![volume.clone(), finer.clone()])
        }),
        ("a seed", &|baker| baker.set_seeds(vec![home])),
        ("inside only", &|baker| baker.set_inside_only(true)),
        ("20 no-fly zones", &|baker| baker.set_zones(zones(Effect::NoFly))),
        ("20 cost zones", &|baker| baker.set_zones(zones(Effect::Cost(3.0)))),
        ("20 open gates", &gates),
    ];
    let (baking, asking) = (best(7, || with(&|_| {})), query_seconds(&plain, &queries));
    for (name, feature) in features {
        table.cost(&format!("Bake with {name}"), [best(3, || with(feature)), baking]);
        table.cost(
            &format!("A path with {name}"),
            [query_seconds(&with(feature), &queries), asking],
        );
    }

    let (mut gated, mut open) = (with(&gates), true);
    let toggle = || {
        open = !open;
        gated.set_gate("zone", open)
    };
    table.cost("Open or shut a gate, against a bake", [best(20, toggle), baking]);
    let mut smooth = queries.clone();
    smooth.iter_mut().for_each(|query| query.smooth = true);
    table.cost("A flight curve, against a path", [query_seconds(&plain, &smooth), asking]);
    let mut random = Rng::with_seed(1);
    let mut each = |name: &str, ask: &dyn Fn(&Query, DVec3) -> bool| {
        let offsets: Vec<DVec3> =
            queries.iter().map(|_| (vector(&mut random) - 0.5) * 6.0).collect();
        let all = best(5, || {
            queries.iter().zip(&offsets).filter(|(query, offset)| ask(query, **offset)).count()
        });
        table.cost(&format!("{name}, against a path"), [all / queries.len() as f64, asking]);
    };
    each("Reachable or not", &|query, _| plain.is_reachable(0, query.from, query.to));
    each("A raycast", &|query, _| plain.raycast(0, query.from, query.to).is_some());
    each("The nearest free point", &|query, offset| {
        plain.nearest_free(0, query.from + offset, 2.0).is_some()
    });
    each("A random reachable point", &|query, offset| {
        plain.random_reachable(0, query.from, offset.x.to_bits()).is_some()
    });
}
