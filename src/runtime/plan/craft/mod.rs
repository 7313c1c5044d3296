//! Paths for craft, which cannot turn on the spot or climb straight up.
//!
//! A ball's path is a line through space. A craft's is a line through *poses*, which have a heading
//! too, and there are far too many of those to search them all. So the ball's path comes first, and
//! the search over poses takes it as a guide. This is Hybrid A* (Dolgov, Thrun, Montemerlo and Diebel,
//! "Practical Search Techniques in Path Planning for Autonomous Driving", 2008), in three dimensions
//! and from both ends.
//!
//! | Module | Holds |
//! |---|---|
//! | [`arc`] | The one kind of piece that every path is made of. Start here |
//! | [`steering`] | Turn, straight, turn: the way between two poses if nothing is in it |
//! | [`air`] | Whether such a way is clear, and what it costs |
//! | [`beacons`] | The heuristic: how far a ball would still have to fly |
//! | [`moves`] | The ways on from a pose |
//! | [`tree`], [`search`] | The poses reached from each end, and how the two trees meet |
//! | [`shortcut`] | Irons the search's wiggles out |
//!
//! The promise rests on the first three alone: each arc obeys the limits by construction, and the
//! very segments that are returned have been tested for clearance.

mod air;
mod arc;
mod beacons;
mod moves;
mod search;
mod shortcut;
mod steering;
mod tree;

pub(super) use search::CraftSearch;
