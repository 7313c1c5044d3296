//! Fast code against brute force on seeded random scenes, and the cases known to go wrong.

mod cases;
mod contacts;
mod polygons;
pub(crate) mod random;
mod tree;
mod world;
