//! Work that the window must never wait for: baking, answering routes and building overlays.

mod bake;
mod exported;
mod flight;
mod inputs;
mod leaks;
mod overlays;
mod play;
mod routes;
mod terrain;
mod trajectories;
mod worker;

pub use bake::{Bake, BakeJob, BakeState};
pub use exported::Exported;
pub use flight::ReplayJob;
pub use leaks::LeakJob;
pub use overlays::OverlayJob;
pub use play::{Cue, PlayJob};
pub use routes::RouteJob;
pub use terrain::TerrainJob;
pub use trajectories::{Flown, TrajectoryJob};
pub(crate) use worker::Worker;
pub use worker::{Wake, panic_text};

#[cfg(test)]
mod tests;
