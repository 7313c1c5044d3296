//! The sample levels, embedded in the program.

use std::path::Path;

use voxwing_authoring::FileError;
use voxwing_authoring::files::atomic;
use voxwing_authoring::level::Level;

/// A level that ships with the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    /// For menus.
    pub name: &'static str,
    /// One line on what it shows.
    pub description: &'static str,
    /// The level file.
    pub text: &'static str,
    /// The files that it names, each with its path from the level's folder.
    pub files: &'static [(&'static str, &'static [u8])],
}

impl Sample {
    /// For a sample that names no files.
    pub fn level(&self) -> Level {
        Level::parse(self.text, Path::new("")).expect("a test parses every sample")
    }

    /// The level as if it lay in `folder`, into which those of its files that are missing are written.
    /// One that is there may have been edited, and a saved level may use it.
    pub fn unpack(&self, folder: &Path) -> Result<Level, FileError> {
        for (name, bytes) in self.files {
            let path = folder.join(name);
            if !path.exists() {
                let made = std::fs::create_dir_all(path.parent().unwrap_or(folder));
                made.map_err(|error| FileError::writing(&path, &error))?;
                atomic::write(&path, bytes)?;
            }
        }
        Level::parse(self.text, folder)
    }
}

/// The first is the one that the editor starts with.
pub const SAMPLES: &[Sample] = &[
    Sample {
        name: "Citadel",
        description: "Towers, a windmill, and three squads to play",
        text: include_str!("../levels/citadel.ron"),
        files: &[],
    },
    Sample {
        name: "Reactor",
        description: "Rooms, doors and shafts, flown by agents of two sizes",
        text: include_str!("../levels/reactor.ron"),
        files: &[],
    },
    Sample {
        name: "Asteroids",
        description: "A belt of rocks between a station and a mine",
        text: include_str!("../levels/asteroids.ron"),
        files: &[],
    },
    Sample {
        name: "Harbour",
        description: "Joined volumes, gates, zones, a seed and a patrol that loops",
        text: include_str!("../levels/harbour.ron"),
        files: &[],
    },
    Sample {
        name: "Valley",
        description: "Terrain from a heightmap, with a river, a forest and a flock",
        text: include_str!("../levels/valley.ron"),
        files: &[
            ("valley/ground.png", include_bytes!("../levels/valley/ground.png")),
            ("valley/oak.obj", include_bytes!("../levels/valley/oak.obj")),
            ("valley/pine.obj", include_bytes!("../levels/valley/pine.obj")),
        ],
    },
    Sample {
        name: "Canyon",
        description: "A drone, an aircraft and an airship, each with its own way out of a shaft",
        text: include_str!("../levels/canyon.ron"),
        files: &[("canyon/ground.png", include_bytes!("../levels/canyon/ground.png"))],
    },
    Sample {
        name: "Foundry",
        description: "Doors and a fan between 200 drones and the player",
        text: include_str!("../levels/foundry.ron"),
        files: &[],
    },
    Sample {
        name: "Collision",
        description: "Pairs of shapes for the Collision tab, and drifters for Play",
        text: include_str!("../levels/collision.ron"),
        files: &[],
    },
];
