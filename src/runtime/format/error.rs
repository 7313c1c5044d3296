//! Why a `.svo` file was refused.

use crate::limits::Excess;
use crate::space::Refusal;

/// Why [`Navigation::from_bytes`](crate::Navigation::from_bytes) refused a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// It does not begin as a `.svo` file does.
    #[error("this is not a .svo file; make one with Export or `voxwing bake`")]
    NotSvo,
    /// It was written in a format that this release does not know.
    #[error(
        "it has format version {found}, and this release reads up to version {known}; update Voxwing"
    )]
    UnknownVersion {
        /// The file's version.
        found: u32,
        /// The newest that this release reads.
        known: u32,
    },
    /// It ends too soon.
    #[error("it is cut short at byte {length}; copy or export it again")]
    CutShort {
        /// The bytes that there are.
        length: usize,
    },
    /// A checksum does not match.
    #[error("it is damaged: the part at byte {offset} fails its checksum; copy or export it again")]
    Checksum {
        /// Where the damaged part begins.
        offset: usize,
    },
    /// Loading it would take too much memory or time.
    #[error("it passes the limit of {limit}; load fewer volumes, or bake fewer layers")]
    TooLarge {
        /// The limit, in words.
        limit: &'static str,
    },
    /// [`from_bytes_where`](crate::Navigation::from_bytes_where) wanted no part of it.
    #[error("it has no volume and agent with the names asked for")]
    NothingWanted,
    /// Its checksums match, but it breaks a rule of the format.
    #[error("it is not valid at byte {offset}: {what}; export it again")]
    Invalid {
        /// About where.
        offset: usize,
        /// The rule.
        what: &'static str,
    },
}

impl FormatError {
    /// For a file whose sections, which end at `offset`, could not be made into navigation.
    pub(super) fn refused(why: Refusal, offset: usize) -> Self {
        let invalid = |what| Self::Invalid { offset, what };
        match why {
            Refusal::Zones { .. } => invalid("its zones have too much surface for its voxel size"),
            Refusal::Unread | Refusal::Cancelled => {
                invalid("its index does not describe its volumes")
            }
            Refusal::Excess(excess) => Self::too_large(excess),
        }
    }

    pub(super) fn too_large(excess: Excess) -> Self {
        Self::TooLarge { limit: excess.limit() }
    }
}
