//! Races Voxwing against other libraries in one run, and prints a Markdown table.
//!
//! `cargo bench -p voxwing-authoring --features peers -- [FILTER]... [FILE.svg]` runs the groups
//! whose names contain a filter, or all of them, and plots the ratios if a file is named. All work
//! is on one thread unless its row says otherwise.

mod bake;
mod collision;
mod craft;
mod crowd;
mod features;
mod growth;
mod levels;
mod memory;
mod orca;
mod outside;
mod paths;
mod plot;
mod timing;
mod world;

use timing::{Table, on_threads};

type Group = (&'static str, fn(&mut Table));

const GROUPS: &[Group] = &[
    ("bake-open3d", bake::against_open3d),
    ("bake-scaling", bake::as_work_grows),
    ("paths-open", paths::open_spaces),
    ("paths-maze", paths::maze),
    ("craft-turning", craft::turning),
    ("craft-taste", craft::taste),
    ("file", paths::file),
    ("world", world::open_world),
    ("collision-tree", collision::tree),
    ("collision-boxes", collision::boxes),
    ("crowd-sphere", crowd::sphere),
    ("crowd-growth", crowd::growth),
    ("crowd-chase", crowd::chase),
    ("tenfold", growth::tenfold),
    ("features", features::costs),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Cargo passes flags of its own, such as `--bench`.
    let words = std::env::args().skip(1).filter(|word| !word.starts_with('-'));
    let (plots, filters): (Vec<_>, Vec<_>) = words.partition(|word| word.ends_with(".svg"));
    let mut table = Table::start();
    for (name, run) in GROUPS {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            on_threads(1, || run(&mut table));
        }
    }
    let bars = table.finish();
    for file in plots {
        std::fs::write(file, plot::svg(&bars)?)?;
    }
    Ok(())
}
