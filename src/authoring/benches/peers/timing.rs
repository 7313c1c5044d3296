//! Timing two rivals fairly, and the table of results.

use std::hint::black_box;
use std::time::Instant;

use crate::memory::size;
use crate::plot::Bar;

/// The seconds that one call takes.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

/// The best time of several calls, in seconds.
pub fn best<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    (0..runs).map(|_| seconds(&mut work)).fold(f64::INFINITY, f64::min)
}

/// Runs some work on a thread pool of its own.
pub fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
    pool.expect("threads start").install(work)
}

/// The best time of each, in seconds, as `[ours, peer]`. They take turns, so that a busy spell on
/// the machine falls on both.
pub fn race<A, B>(
    runs: usize,
    mut ours: impl FnMut() -> A,
    mut peer: impl FnMut() -> B,
) -> [f64; 2] {
    (0..runs).fold([f64::INFINITY; 2], |best, _| {
        [best[0].min(seconds(&mut ours)), best[1].min(seconds(&mut peer))]
    })
}

/// A time with three significant digits, in a unit that suits it.
pub fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1e-9, "ns"));
    let value = seconds / size;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

/// Prints each row as it is measured. Times are in seconds, as `[ours, the other]`.
pub struct Table {
    bars: Vec<Bar>,
}

impl Table {
    pub fn start() -> Self {
        println!("| Work | Ours | Against | Ratio |\n|---|--:|--:|--:|");
        Self { bars: Vec::new() }
    }

    /// How many times as fast as a peer some work is. It is plotted too.
    pub fn faster(&mut self, work: &str, [ours, peer]: [f64; 2]) {
        self.row([
            work,
            &duration(ours),
            &duration(peer),
            &format!("{:.2} times as fast", peer / ours),
        ]);
        self.bars.push(Bar { work: work.to_owned(), speedup: peer / ours });
    }

    /// How many times as long as some other work it takes.
    pub fn cost(&self, work: &str, [ours, other]: [f64; 2]) {
        self.row([work, &duration(ours), &duration(other), &format!("{:.3}", ours / other)]);
    }

    /// How many times as much memory.
    pub fn memory(&self, [ours, other]: [usize; 2]) {
        let ratio = format!("{:.1}", ours as f64 / other as f64);
        self.row(["Its peak memory", &size(ours), &size(other), &ratio]);
    }

    /// A figure with nothing to compare it to.
    pub fn figure(&self, work: &str, figure: &str) {
        self.row([work, figure, "", ""]);
    }

    pub fn row(&self, cells: [&str; 4]) {
        println!("| {} |", cells.join(" | "));
    }

    pub fn finish(self) -> Vec<Bar> {
        self.bars
    }
}
