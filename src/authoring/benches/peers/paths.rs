//! Path queries against weighted octree A*, and what a baked map costs to store and to load.

use voxwing_runtime::{Navigation, Query, Search, Searcher};

use crate::levels::{VoxelLevel, bake};
use crate::memory::size;
use crate::outside::weighted_octree_search;
use crate::timing::{Table, best, duration};

/// Each query's length and best seconds.
fn answers(
    level: &VoxelLevel,
    navigation: &Navigation,
    search: Search,
    runs: usize,
) -> Vec<[f64; 2]> {
    let (mut searcher, mut answers) =
        (Searcher::default(), vec![[f64::INFINITY; 2]; level.queries.len()]);
    for _ in 0..runs {
        for (&[from, to], [length, time]) in level.queries.iter().zip(&mut answers) {
            let mut query = Query::new(from, to);
            query.search = search;
            let find =
                || *length = searcher.find_path(navigation, &query).expect("a path").length();
            *time = time.min(best(1, find));
        }
    }
    answers
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// The mean of some answers' lengths over others.
fn length_ratio(ours: &[[f64; 2]], others: impl ExactSizeIterator<Item = f64>) -> String {
    let ratios =
        ours.iter().zip(others).map(|(&[ours, _], it)| if it > 0.0 { ours / it } else { 1.0 });
    format!("{:.3}", mean(ratios))
}

fn race(table: &mut Table, level: &VoxelLevel, navigation: &Navigation) {
    let time = |answers: &[[f64; 2]]| mean(answers.iter().map(|&[_, time]| time));
    let peer = weighted_octree_search(level);
    for (search, name) in [(Search::Shortest, "shortest"), (Search::Quickest, "quickest")] {
        let (ours, work) =
            (answers(level, navigation, search, 3), format!("A path on {}, {name}", level.name));
        let Some(peer) = &peer else {
            table.figure(&work, &duration(time(&ours)));
            continue;
        };
        table.faster(&work, [time(&ours), time(peer)]);
        table.row([
            "Its length",
            "",
            "",
            &length_ratio(&ours, peer.iter().map(|&[length, _]| length)),
        ]);
    }
}

pub fn open_spaces(table: &mut Table) {
    for mut level in VoxelLevel::open_spaces() {
        let navigation = bake(&mut level.baker());
        race(table, &level, &navigation);
        if !level.optima.is_empty() {
            level.queries.truncate(100);
            let by_links = answers(&level, &navigation, Search::Links, 1);
            let time = duration(mean(by_links.iter().map(|&[_, time]| time)));
            let ratio = length_ratio(&by_links, level.optima.iter().copied());
            table.row(["By links, and its length over the grid's optimum", &time, "", &ratio]);
        }
    }
}

pub fn maze(table: &mut Table) {
    let level = VoxelLevel::maze();
    race(table, &level, &bake(&mut level.baker()));
}

pub fn file(table: &mut Table) {
    let level = VoxelLevel::warframe("A1").unwrap_or_else(VoxelLevel::rocks);
    let file = bake(&mut level.baker()).to_bytes();
    let load = || Navigation::from_bytes(&file).expect("it loads");
    table.figure(&format!("{} as a file", level.name), &size(file.len()));
    table.figure("Loaded and ready to query", &size(load().memory_bytes()));
    table.figure("Loading it", &duration(best(10, load)));
}
