//! What can be said about a level: its problems, and how its routes fare.

pub mod problems;
pub mod routes;
