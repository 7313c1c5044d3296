//! The level: plain data that a designer edits, and the RON file that holds it.
//!
//! Lengths are metres, Y is up, and rotations are `(x, y, z)` in degrees, meaning `Ry * Rx * Rz`.
//! Mesh paths are absolute in memory and relative in the file, so a level can be saved into any
//! folder, and an object pasted into any level, without losing its mesh.

mod comments;
mod file;
mod in_range;
mod items;
mod object;
mod read;
mod read_object;
mod read_zones;
mod spelling;
mod syntax;
#[cfg(test)]
mod tests;
mod write;
mod zones;

pub use comments::{Comments, LevelComments};
pub use in_range::InRange;
pub use items::{Agent, Bookmark, DEFAULT_LAYERS, Expect, MAX_LAYERS, Route, Volume};
pub use object::{MeshSpec, Object, Role, ShapeSpec};
pub use voxwing_runtime::{Effect, Resolution};
pub use zones::{COSTS, Seed, Zone};

/// The newest version of the level format that this build reads, and the one that it writes.
pub const VERSION: u32 = 1;

/// No number in a level is larger than this, so that squares and cubes of lengths stay finite.
pub const MAX_MAGNITUDE: f64 = 1e12;

/// Everything in a level file. Names are unique within each list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    /// Empty means one agent, "default", of radius 0; see [`Level::runtime_agents`].
    pub agents: Vec<Agent>,
    pub volumes: Vec<Volume>,
    pub objects: Vec<Object>,
    pub zones: Vec<Zone>,
    pub seeds: Vec<Seed>,
    /// Whether the bake drops the void round an interior: the space that sees mostly back faces.
    pub inside_only: bool,
    pub routes: Vec<Route>,
    pub bookmarks: Vec<Bookmark>,
    /// The comments that belong to no item.
    pub comments: LevelComments,
}

impl Level {
    /// The agents to bake for: the level's own, or the default one if it names none.
    pub fn runtime_agents(&self) -> Vec<voxwing_runtime::Agent> {
        if self.agents.is_empty() {
            return vec![Agent::default().to_runtime()];
        }
        self.agents.iter().map(Agent::to_runtime).collect()
    }
}

/// Real levels for tests. The program embeds them itself, since a packaged crate cannot reach
/// outside its own folder.
#[cfg(test)]
pub(crate) fn samples() -> Vec<Level> {
    let texts = [
        include_str!("../../../levels/citadel.ron"),
        include_str!("../../../levels/reactor.ron"),
        include_str!("../../../levels/asteroids.ron"),
        include_str!("../../../levels/collision.ron"),
    ];
    texts.iter().map(|text| Level::parse(text, std::path::Path::new("")).unwrap()).collect()
}
