//! Races Voxwing against other libraries in one run, and prints a Markdown table.
//!
//! `cargo bench -p voxwing-authoring --features peers -- [FILTER]...` runs the groups whose names
//! contain a filter, or all of them.

mod collision;
mod timing;

use timing::Table;

type Group = (&'static str, fn(&mut Table));

const GROUPS: &[Group] =
    &[("collision-tree", collision::tree), ("collision-boxes", collision::boxes)];

fn main() {
    // Cargo passes flags of its own, such as `--bench`.
    let filters: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut table = Table::start();
    for (name, run) in GROUPS {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            run(&mut table);
        }
    }
    table.finish();
}
