//! Fliers that carry out orders, and touch neither the level nor each other.
//!
//! Three ideas make that so.
//!
//! - **Steering proposes, and a guard disposes.** Each flier holds a way to stop that is clear of
//!   walls, of movers and of the others' ways to stop. It takes a step only if that step has such a
//!   way too, and otherwise brakes along the one that it holds. Safety rests on `guard.rs` alone, so
//!   start there. All else only decides how soon fliers arrive.
//! - **Someone always has the right of way.** Narrow places admit one direction at a time, and a
//!   flier that is held up clears its lane of those that rank below it.
//! - **Planning is shared and rationed,** in steps of the search and not by the clock.
//!
//! | A step | Where | Threads |
//! |---|---|---|
//! | Starts the squads that are due | `squads`, `muster` | one |
//! | Searches for those who need a path | `planner`, `corridor` | one |
//! | Admits fliers to narrow places, and across movers | `turns`, `crossing`, `dash`, `sweep` | one |
//! | Notes what each shows the others, and sorts that into a grid | `body`, `neighbours` | one |
//! | Grants circuits to craft that cannot hover | `craft`, `legs` | one |
//! | Flies each: its order gives a goal, the goal a velocity, and the guard has the last word | `pilot`, `order`, `cruise`, `traffic`, `give_way`, `avoid`, `guard`, `recover` | any |
//!
//! In the last stage a flier reads only those notes and writes only itself, so the result is the
//! same on any number of threads.

mod avoid;
mod body;
mod corridor;
mod craft;
mod crossing;
mod cruise;
mod dash;
mod error;
mod event;
mod flier;
mod give_way;
mod guard;
mod legs;
mod muster;
mod neighbours;
mod order;
mod pilot;
mod planner;
mod recover;
mod roster;
mod saved;
mod segment;
mod squads;
mod step;
mod sweep;
mod traffic;
mod turns;
mod wait;

pub use crate::navigation::{Limits, Mover, Player, Squad, SquadOrder, Start, Target, Track};
pub use error::CrowdError;
pub use event::{Event, EventKind};
pub use flier::{Flier, FlierId, Spawn};
pub use order::Order;
pub use roster::Crowd;
pub use squads::LiveSquad;
pub use wait::Wait;
