//! What can be said about a level: its problems, how its routes fare and why, and what a change did.

pub mod advice;
pub mod blocked;
pub mod check;
pub mod clearance;
pub mod diff;
pub mod leaks;
pub mod no_path;
pub mod pictures;
pub mod probe;
pub mod problems;
pub mod routes;
pub mod snag;
#[cfg(test)]
pub(crate) mod testing;
pub mod traffic;
pub mod traps;
pub mod wording;
