//! Crowds, with their promise checked by brute force at every step.

mod cases;
mod craft;
mod game;
mod movers;
mod orders;
mod promise;
mod squads;
mod world;
