//! Why a bake gave no result.

use crate::limits::Excess;
use crate::svo::GridError;

/// Why [`Baker::bake`](super::Baker::bake) gave no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// There is nowhere to fly.
    #[error("the level has no volume; add one around the space in which agents fly")]
    NoVolume,
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error("the bake was cancelled")]
    Cancelled,
    /// A baker that lies [over](super::Baker::over) a finished bake was asked for what only the
    /// source geometry could give.
    #[error("a loaded bake's volumes and agents cannot be changed; bake from the level's geometry")]
    BaseChanged,
    /// A volume's numbers are out of range.
    #[error("volume \"{volume}\" cannot be baked: {cause}")]
    BadVolume {
        /// Its name.
        volume: String,
        /// What is wrong with it.
        cause: GridError,
    },
    /// An agent's radius is negative or not finite.
    #[error("agent \"{agent}\" has a radius of {radius}; use 0 m or more")]
    BadRadius {
        /// Its name.
        agent: String,
        /// The radius given.
        radius: f64,
    },
    /// A zone's numbers are out of range.
    #[error(
        "zone \"{zone}\" is out of range; its centre and rotation must be finite, each side between \
         1e-6 and 1e9 m, and a cost between 0.01 and 1,000"
    )]
    BadZone {
        /// Its name.
        zone: String,
    },
    /// There are more than 4,096 zones.
    #[error("there are {count} zones, and the limit is 4,096; merge some")]
    TooManyZones {
        /// How many.
        count: usize,
    },
    /// There are more than 4,096 pairs of a volume and an agent.
    #[error("volumes times agents make {count} octrees, and the limit is 4,096; merge some")]
    TooManyOctrees {
        /// How many.
        count: usize,
    },
    /// The faces of the zones cross too many voxels.
    #[error("the zones have too much surface for volume \"{volume}\"; give it fewer layers")]
    ZonesTooLarge {
        /// The volume's name.
        volume: String,
    },
    /// The bake, or loading its file, would take too much memory or time.
    #[error(
        "the bake would pass the limit of {limit}; use fewer layers, fewer volumes and zones that overlap, or a simpler level"
    )]
    TooLarge {
        /// The limit, in words.
        limit: &'static str,
    },
    /// An obstacle's position, rotation, scale or size is not finite.
    #[error(
        "obstacle {id} has a position, rotation or size that is not finite; correct or remove it"
    )]
    BadObstacle {
        /// The id under which it was set.
        id: u32,
    },
    /// A volume's voxels would not fit in memory.
    #[error(
        "volume \"{volume}\" has too much surface for {layers} layers: it would pass 262,144 tiles \
         or 1 GiB of voxels. Use {fitting_layers} layers or fewer, or split the volume"
    )]
    TooManyNodes {
        /// The volume's name.
        volume: String,
        /// The layer count asked for.
        layers: u8,
        /// A layer count that fits.
        fitting_layers: u8,
    },
    /// The same voxels would be drawn so often that the bake would take minutes.
    #[error(
        "volume \"{volume}\" would take minutes at {layers} layers: many large faces lie in one \
         place, or an agent's radius is very many voxels. Use {fitting_layers} layers or fewer"
    )]
    TooSlow {
        /// The volume's name.
        volume: String,
        /// The layer count asked for.
        layers: u8,
        /// A layer count that fits.
        fitting_layers: u8,
    },
    /// A baker lies [over](super::Baker::over) a file that is streamed.
    #[error("obstacles cannot be added to a streamed file; load it whole")]
    BaseStreamed,
}

impl BakeError {
    pub(super) fn too_large(excess: Excess) -> Self {
        Self::TooLarge { limit: excess.limit() }
    }
}
