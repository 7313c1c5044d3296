//! Path queries against weighted octree A*, and what a baked map costs to store and to load.

use glam::DVec3;
use voxwing_runtime::{Navigation, Query, Searcher};

use crate::levels::{VoxelLevel, bake};
use crate::memory::size;
use crate::rival::Rival;
use crate::timing::{Table, best, duration, seconds};

/// Each query's length and best time.
struct Answers {
    lengths: Vec<f64>,
    seconds: Vec<f64>,
}

impl Answers {
    fn new(count: usize) -> Self {
        Self { lengths: vec![0.0; count], seconds: vec![f64::INFINITY; count] }
    }

    fn run(&mut self, level: &VoxelLevel, mut length_of: impl FnMut([DVec3; 2]) -> f64) {
        for (index, &ends) in level.queries.iter().enumerate() {
            let taken = seconds(|| self.lengths[index] = length_of(ends));
            self.seconds[index] = self.seconds[index].min(taken);
        }
    }

    fn mean(&self) -> f64 {
        self.seconds.iter().sum::<f64>() / self.seconds.len() as f64
    }

    fn p99(&self) -> f64 {
        let mut sorted = self.seconds.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[sorted.len() * 99 / 100]
    }

    fn length_ratios(&self, others: &[f64]) -> impl Iterator<Item = f64> {
        self.lengths
            .iter()
            .zip(others)
            .filter(|(_, other)| **other > 0.0)
            .map(|(ours, other)| ours / other)
    }
}

/// Ours and the peer's, taking turns.
fn answer(level: &VoxelLevel) -> [Answers; 2] {
    let (navigation, mut searcher) = (bake(&mut level.baker()), Searcher::default());
    let mut rival = Rival::new(&level.map);
    let [mut ours, mut theirs] = [(); 2].map(|()| Answers::new(level.queries.len()));
    for _ in 0..3 {
        ours.run(level, |[from, to]| {
            searcher.find_path(&navigation, &Query::new(from, to)).expect("a path").length()
        });
        theirs.run(level, |ends| rival.path_length(ends));
    }
    [ours, theirs]
}

fn length_row(table: &mut Table, [ours, theirs]: &[Answers; 2], most: f64) {
    let ratio = ours.length_ratios(&theirs.lengths).sum::<f64>() / ours.lengths.len() as f64;
    let target = format!("at most {most}");
    table.row(
        ["Their mean length over the peer's", "", "", &format!("{ratio:.3}"), &target],
        ratio <= most,
    );
}

pub fn open_spaces(table: &mut Table) {
    let mut worst = [0.0; 2];
    for level in VoxelLevel::open_spaces() {
        let answers = answer(&level);
        table.faster(
            &format!("Paths on {}, mean", level.name),
            answers.each_ref().map(Answers::mean),
            1.0,
        );
        table.faster(
            &format!("Paths on {}, p99", level.name),
            answers.each_ref().map(Answers::p99),
            1.0,
        );
        length_row(table, &answers, 0.99);
        worst = [0, 1]
            .map(|side| answers[side].length_ratios(&level.optima).fold(worst[side], f64::max));
    }
    if worst[0] > 0.0 {
        let [ours, theirs] = worst.map(|ratio| format!("{ratio:.3}"));
        table.row(
            ["The worst path over the grid's optimum", &ours, &theirs, "", "at most 1.05"],
            worst[0] <= 1.05,
        );
    }
}

pub fn maze(table: &mut Table) {
    let answers = answer(&VoxelLevel::maze());
    table.faster("Paths in a maze of rooms, mean", answers.each_ref().map(Answers::mean), 100.0);
    length_row(table, &answers, 1.0);
}

pub fn file(table: &mut Table) {
    let level = VoxelLevel::warframe("A1").unwrap_or_else(VoxelLevel::rocks);
    let file = bake(&mut level.baker()).to_bytes();
    let load = || Navigation::from_bytes(&file).expect("it loads");
    let (bytes, time) = (load().memory_bytes(), best(10, load));
    let work = format!("{} as a file", level.name);
    table.row([&work, &size(file.len()), "", "", "at most 100 KB"], file.len() <= 100_000);
    table.row(
        ["Loaded and ready to query", &size(bytes), "", "", "at most 4 MB"],
        bytes <= 4_000_000,
    );
    table.row(["Loading it", &duration(time), "", "", "at most 20 ms"], time <= 0.02);
}
