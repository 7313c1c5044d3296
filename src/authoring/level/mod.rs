//! The level: plain data that a designer edits, and the RON file that holds it.
//!
//! Lengths are metres, Y is up, and rotations are `(x, y, z)` in degrees, meaning `Ry * Rx * Rz`.
//! Mesh paths are absolute in memory and relative in the file, so a level can be saved into any
//! folder, and an object pasted into any level, without losing its mesh.
//!
//! The types derive serde's traits, and `ron` reads and writes them. A new field is one line with
//! its `#[serde]` attributes, optional so that earlier files still open.
//!
//! | Modules | Job |
//! |---|---|
//! | `items`, `object`, `track`, `zones`, `squads` | The types |
//! | `numbers`, `written` | How their values are spelt, and which are refused |
//! | `read`, `write`, `file` | The way in and the way out |
//! | `tokens`, `outline`, `comments`, `lenient`, `mistakes` | What `ron` does not do: keep comments, forgive a pasted path, advise |

mod comments;
mod file;
mod in_range;
mod items;
mod lenient;
mod mistakes;
mod numbers;
mod object;
mod outline;
mod presets;
mod read;
mod squads;
#[cfg(test)]
mod tests;
mod tokens;
mod track;
mod write;
mod written;
mod zones;

use serde::{Deserialize, Serialize};

pub use comments::{Comments, LevelComments};
pub use in_range::InRange;
pub use items::{Agent, Bookmark, DEFAULT_LAYERS, Expect, MAX_LAYERS, Route, Search, Volume};
pub use object::{MOST_STEPS, MeshSpec, Object, Role, ShapeSpec, steps_for};
pub use presets::AgentPreset;
pub use squads::{MOST_FLIERS, Order, Player, Spot, Squad, Start};
pub use track::Track;
pub use voxwing_runtime::{Effect, Resolution};
pub use write::ENABLE_LINE;
pub use zones::{COSTS, Seed, Zone};

pub use crate::files::limits::MAX_MAGNITUDE;

/// The newest version of the level format that this build reads, and the one that it writes.
pub const VERSION: u32 = 1;

/// Everything in a level file. Names are unique within each list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    pub version: Version,
    /// Empty means one agent, "default", of radius 0; see [`Level::runtime_agents`].
    #[serde(default)]
    pub agents: Vec<Agent>,
    #[serde(default)]
    pub volumes: Vec<Volume>,
    #[serde(default)]
    pub objects: Vec<Object>,
    #[serde(default)]
    pub zones: Vec<Zone>,
    #[serde(default)]
    pub seeds: Vec<Seed>,
    /// Whether the bake drops the void round an interior: the space that sees mostly back faces.
    #[serde(default)]
    pub inside_only: bool,
    #[serde(default)]
    pub routes: Vec<Route>,
    #[serde(default)]
    pub squads: Vec<Squad>,
    #[serde(default)]
    pub players: Vec<Player>,
    #[serde(default)]
    pub bookmarks: Vec<Bookmark>,
    /// The comments that belong to no item.
    #[serde(skip)]
    pub comments: LevelComments,
}

/// The `version` of a level file, which once read is always [`VERSION`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version;

impl Level {
    /// The agents to bake for: the level's own, or the default one if it names none.
    pub fn runtime_agents(&self) -> Vec<voxwing_runtime::Agent> {
        if self.agents.is_empty() {
            return vec![Agent::default().to_runtime()];
        }
        self.agents.iter().map(Agent::to_runtime).collect()
    }
}

/// What the elements of a level's lists have in common.
trait Item: Clone + Serialize {
    /// The list's name in the file.
    const LIST: &str;
    fn name(&self) -> &str;
    fn comments(&self) -> &Comments;
    fn comments_mut(&mut self) -> &mut Comments;
}

macro_rules! items {
    ($($list:ident: $item:ty),*) => {$(
        impl Item for $item {
            const LIST: &str = stringify!($list);
            fn name(&self) -> &str {
                &self.name
            }
            fn comments(&self) -> &Comments {
                &self.comments
            }
            fn comments_mut(&mut self) -> &mut Comments {
                &mut self.comments
            }
        }
    )*};
}
items!(agents: Agent, volumes: Volume, objects: Object, zones: Zone, seeds: Seed);
items!(routes: Route, squads: Squad, players: Player, bookmarks: Bookmark);

/// Optional values are bare, whether or not a file has the [`ENABLE_LINE`].
fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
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
