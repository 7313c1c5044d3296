//! Play: the level's squads, flown by the runtime's crowd, with a player for the designer to fly.
//!
//! | Part | Job |
//! |---|---|
//! | `encounter` | All that changes from step to step, in one value that can be copied |
//! | `player` | A ball that slides along walls |
//! | `timeline` | Keeps copies of the encounter and the player's input, to go back to any step |
//! | `moment`, `focus`, `jams` | One step as the window shows it |
//! | `stage` | A copy of the level in which things that move are where they are at a time |
//!
//! None of it changes the level.

mod encounter;
mod focus;
mod jams;
mod moment;
mod player;
mod stage;
#[cfg(test)]
mod tests;
mod timeline;

pub use encounter::{Census, Setting, has_encounter};
pub use focus::Focus;
pub use jams::Jams;
pub use moment::{Moment, Seen, SquadReport};
pub use player::Stick;
pub use stage::Stage;
pub use timeline::Timeline;
