//! The sample levels, embedded in the program.

use std::path::Path;

use voxwing_authoring::level::Level;

/// A level that ships with the editor. It names no files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    /// For menus.
    pub name: &'static str,
    /// One line on what it shows.
    pub description: &'static str,
    /// The level file.
    pub text: &'static str,
}

impl Sample {
    pub fn level(&self) -> Level {
        Level::parse(self.text, Path::new("")).expect("a test parses every sample")
    }
}

/// The first is the one that the editor starts with.
pub const SAMPLES: &[Sample] = &[
    Sample {
        name: "Citadel",
        description: "Towers and bridges under an open sky",
        text: include_str!("../levels/citadel.ron"),
    },
    Sample {
        name: "Reactor",
        description: "Rooms, doors and shafts, flown by agents of two sizes",
        text: include_str!("../levels/reactor.ron"),
    },
    Sample {
        name: "Asteroids",
        description: "A belt of rocks between a station and a mine",
        text: include_str!("../levels/asteroids.ron"),
    },
    Sample {
        name: "Harbour",
        description: "Joined volumes, gates, zones, a seed and a patrol that loops",
        text: include_str!("../levels/harbour.ron"),
    },
    Sample {
        name: "Collision",
        description: "Pairs of shapes for the Contacts tab, and drifters for Simulate",
        text: include_str!("../levels/collision.ron"),
    },
];
