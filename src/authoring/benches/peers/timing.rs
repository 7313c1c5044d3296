//! Timing two rivals fairly, and the table of results.

use std::hint::black_box;
use std::time::Instant;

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

/// Prints each row as it is measured.
pub struct Table {
    rows: usize,
    met: usize,
    bars: Vec<Bar>,
}

impl Table {
    pub fn start() -> Self {
        println!("| Work | Ours | Peer | Ratio | Target | Met |\n|---|--:|--:|--:|---|---|");
        Self { rows: 0, met: 0, bars: Vec::new() }
    }

    /// A row whose target is to be `speedup` times as fast as the peer. Times are in seconds.
    pub fn faster(&mut self, work: &str, [ours, peer]: [f64; 2], speedup: f64) {
        let target =
            if speedup == 1.0 { "no slower".to_owned() } else { format!("{speedup} times faster") };
        let ratio = format!("{:.2}", peer / ours);
        self.row([work, &duration(ours), &duration(peer), &ratio, &target], peer >= ours * speedup);
        self.bars.push(Bar { work: work.to_owned(), speedup: peer / ours, target: speedup });
    }

    /// A row whose target is to take at most `times` as long as the peer.
    pub fn within(&mut self, work: &str, [ours, peer]: [f64; 2], times: f64) {
        let (ratio, target) = (format!("{:.2}", ours / peer), format!("at most {times} times"));
        self.row([work, &duration(ours), &duration(peer), &ratio, &target], ours <= peer * times);
    }

    /// A row with no target: how many times as long something takes.
    pub fn cost(&self, work: &str, [ours, peer]: [f64; 2]) {
        println!("| {work} | {} | {} | {:.3} | | |", duration(ours), duration(peer), ours / peer);
    }

    /// Any other row: the work, ours, the peer, the ratio and the target.
    pub fn row(&mut self, cells: [&str; 5], is_met: bool) {
        println!("| {} | {} |", cells.join(" | "), if is_met { "yes" } else { "**no**" });
        self.rows += 1;
        self.met += usize::from(is_met);
    }

    pub fn finish(self) -> Vec<Bar> {
        println!("\n{} of {} targets met.", self.met, self.rows);
        self.bars
    }
}
