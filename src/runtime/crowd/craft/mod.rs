//! Craft that cannot hover.
//!
//! Such a craft cannot hold a way to stop, so it holds a [`circuit`]: a stretch of its path that ends
//! in a level circle, which it could fly for ever. The invariant is the guard's: every claim is clear
//! of walls, of all that movers sweep, and of every other claim.
//!
//! ```text
//!                              .--.
//!    >------------------------'    )      It flies its circuit whatever happens. Several times a
//!     lead-in    .--.          '--'       second a `rehearsal` looks for one that leads further on,
//!               (    ) the one it held    and it changes only for one that is clear.
//!                '--'
//! ```
//!
//! So it circles while its way is taken, and enters a canyon only when it holds a circle beyond. A
//! circuit is not convex, and no fence can part two of them. They are granted one at a time instead,
//! and fliers that hover fence off each piece as if it were a neighbour.

mod airframe;
mod circuit;
mod rehearsal;
mod sortie;

pub(super) use airframe::Airframe;
pub(super) use circuit::{Circuit, Pose};
pub(super) use sortie::Tower;
