//! Levels with too many contacts to list.
//!
//! A tree finds the pairs that overlap without trying all pairs, but it cannot make them fewer:
//! 20,000 boxes in one place are 200 million pairs. So they are counted first, up to a limit.

use voxwing_runtime::collision::World;

use crate::files::error::quoted;

/// However large a level is, each of its objects may have this many neighbours on average.
const USUAL_NEIGHBOURS: usize = 32;

/// Why a level's contacts are not looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crowding {
    /// The object with the most neighbours, of those that were counted.
    pub worst: u32,
    pub neighbours: usize,
    pub limit: usize,
}

impl Crowding {
    /// `None` if the objects' boxes overlap in at most `most_pairs` pairs, or in few for so many.
    pub fn of(world: &World, most_pairs: usize) -> Option<Self> {
        let limit = most_pairs.max(world.len() * USUAL_NEIGHBOURS / 2);
        let mut crowding = Self { worst: 0, neighbours: 0, limit };
        // Each pair is met from both of its objects.
        let mut meetings = 0;
        for (id, _) in world.iter() {
            let mut neighbours = 0;
            world.for_each_neighbour(id, |_| neighbours += 1);
            if neighbours > crowding.neighbours {
                crowding = Self { worst: id, neighbours, limit };
            }
            meetings += neighbours;
            if meetings > 2 * limit {
                return Some(crowding);
            }
        }
        None
    }

    /// The cause and the remedy, given the name of the [`Self::worst`] object.
    pub fn explain(&self, name: &str) -> String {
        format!(
            "More than {} pairs of objects overlap, which is too many to list; {} alone meets {}. \
             Delete the copies that lie on top of each other, or spread them out.",
            self.limit,
            quoted(name),
            self.neighbours
        )
    }
}
