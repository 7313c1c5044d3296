//! Paths through the free space.
//!
//! A query goes through these steps, and stops at the first that settles it:
//!
//! 1. The ends are located. If their islands differ there is no path, and nothing is searched.
//! 2. The straight line is tried.
//! 3. [`search`] finds a [`chain`] of cells from one end to the other. A long search keeps to the
//!    trunk of the cells.
//! 4. [`corridor`] finds the short way through that chain, and [`taut`] frees it from the chain
//!    and pulls it onto the edges that it bends round.
//! 5. [`curve`] rounds its corners for flight, if asked.
//!
//! The chain alone already keeps the promise never to touch a blocked voxel, since cells are
//! convex. Each later step changes only what it has checked to be clear.

mod chain;
mod corridor;
mod curve;
mod ends;
mod links;
mod query;
mod search;
mod searcher;
mod taut;
mod trace;

pub use query::{Path, PathError, Query, Search};
pub use searcher::Searcher;
pub use trace::{Expansion, Trace};
