//! What a crowd refuses.

use glam::DVec3;

use crate::navigation::is_in_range;

/// Why a call was refused. The crowd is as it was before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CrowdError {
    /// A number is a NaN, is infinite, or is out of its range.
    #[error("{what} is out of range; give {wanted}")]
    OutOfRange {
        /// Which number.
        what: &'static str,
        /// Its range, in words.
        wanted: &'static str,
    },
    /// [`Limits::check`](super::Limits::check) finds fault with them.
    #[error("the limits are refused: {0}")]
    BadLimits(&'static str),
    /// The agent was not baked.
    #[error("there is no such agent; give an index into the navigation's agents")]
    UnknownAgent,
    /// The handle's flier has been removed.
    #[error("that flier is not in the crowd; forget a handle once its flier is removed")]
    StaleHandle,
    /// The order cannot be carried out by anyone.
    #[error("the order is refused: {0}")]
    BadOrder(&'static str),
    /// There are [`Crowd::MOST_FLIERS`](super::Crowd::MOST_FLIERS) already.
    #[error("a crowd holds at most 1,048,576 fliers; remove some, or start another crowd")]
    Full,
    /// A flier's agent is missing from the navigation, or has another radius there.
    #[error("the navigation has other agents than the fliers; bake it with the same agents")]
    AgentsDiffer,
    /// No squad that has been spawned has that name.
    #[error("there is no squad of that name; spawn the squads, and give a name from the level")]
    UnknownSquad,
    /// A crowd plays its squads once.
    #[error("the squads have been spawned already; start another crowd to play them again")]
    SquadsSpawned,
    /// The space round a squad's spawn place is too small.
    #[error("only {fit} of a squad fit round its spawn place; move it, or lower its count")]
    NoRoom {
        /// Its index in the manifest.
        squad: usize,
        /// How many do fit.
        fit: usize,
    },
    /// Tiles of a streamed file have been asked for, and have not come.
    #[error("the tiles round a squad have not come; deliver them, and call again")]
    Waiting,
    /// The bytes are not a saved crowd, or have been changed since.
    #[error("this is not a saved crowd, or it is damaged, or it is from a later release")]
    Damaged,
}

/// A point or a velocity from any library's type.
pub(super) fn vector(what: &'static str, value: impl Into<[f64; 3]>) -> Result<DVec3, CrowdError> {
    let wanted = "three numbers within 1e12 of 0";
    let value = Some(DVec3::from(value.into())).filter(|&value| is_in_range(value));
    value.ok_or(CrowdError::OutOfRange { what, wanted })
}

pub(super) fn length(what: &'static str, value: f64) -> Result<f64, CrowdError> {
    let wanted = "a number from 0 to 1e12";
    let value = Some(value).filter(|value| (0.0..=crate::navigation::LARGEST).contains(value));
    value.ok_or(CrowdError::OutOfRange { what, wanted })
}
