//! Work that the window must never wait for: baking, answering routes and building overlays.

mod bake;
mod inputs;
mod overlays;
mod routes;
mod worker;

pub use bake::{Bake, BakeJob, BakeState, bake_now};
pub use overlays::OverlayJob;
pub use routes::RouteJob;
pub use worker::Wake;
pub(crate) use worker::Worker;

#[cfg(test)]
mod tests;
