//! Paths through the free space.
//!
//! A query goes through these steps, and stops at the first that settles it:
//!
//! 1. Its [`ends`] are located. If their islands differ there is no path, and nothing is searched.
//! 2. The straight line is tried.
//! 3. [`region_search`] sketches the way over regions and portals, which are always in memory.
//! 4. [`cell_search`] finds a [`chain`] of cells from one end to the other. On a long or winding way
//!    it follows the sketch as its [`guide`], and reads no other tile.
//! 5. [`corridor`] finds the short way through that chain, and [`taut`] frees it from the chain
//!    and pulls it onto the edges that it bends round.
//! 6. [`taste`] moves it off the walls and to a height, if the agent prefers that.
//! 7. [`curve`] rounds its corners for flight, if asked. For a [`craft`], it is instead the guide of
//!    a second search, over poses.
//!
//! [`links`] does the work of steps 3 and 4 as plainly as it can be done. Start there.
//!
//! The chain alone already keeps the promise never to touch a blocked voxel, since cells are
//! convex. Each later step changes only what it has checked to be clear.

mod cell_search;
mod chain;
mod corridor;
mod craft;
mod curve;
mod ends;
mod frontier;
mod fronts;
mod guide;
mod heuristic;
mod links;
mod outward;
mod query;
mod region_search;
mod searcher;
mod sheets;
mod taste;
mod taut;
mod trace;

pub(crate) use outward::Outward;
pub use query::{Path, PathError, Query, Search};
pub use searcher::Searcher;
pub use trace::{Expansion, Trace};
