//! Flight navigation on sparse voxel octrees: all that a game links.
//!
//! A [`Baker`] turns obstacles into [`Navigation`], which can be stored as a `.svo` file and loaded
//! again. A [`Searcher`] finds paths in it. Lengths are in metres, with Y up, right-handed.
//!
//! ```
//! use voxwing_runtime::geometry::{Collider, Shape, Transform};
//! use voxwing_runtime::glam::{DQuat, DVec3};
//! use voxwing_runtime::{Agent, Baker, Navigation, Obstacle, Progress, Query, Resolution, Searcher, Volume};
//!
//! let mut baker = Baker::default();
//! baker.set_agents(vec![Agent { name: "drone".into(), radius: 0.4 }]);
//! baker.set_volumes(vec![Volume {
//!     name: "yard".into(),
//!     center: DVec3::ZERO,
//!     size: DVec3::new(40.0, 20.0, 40.0),
//!     rotation: DQuat::IDENTITY,
//!     resolution: Resolution::Layers(5),
//! }]);
//! let wall = Collider::new(Shape::Box { size: DVec3::new(1.0, 10.0, 10.0) }, Transform::IDENTITY);
//! baker.set_obstacle(1, Obstacle { collider: wall, solid: true });
//! let file = baker.bake(&Progress::default())?.to_bytes();
//!
//! let navigation = Navigation::from_bytes(&file)?;
//! let mut searcher = Searcher::default();
//! let path = searcher.find_path(&navigation, &Query::new(DVec3::X * -5.0, DVec3::X * 5.0))?;
//! assert!(path.length() > 14.0, "it goes round the wall");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

/// Runs the README's example with the doc tests.
#[cfg(doctest)]
#[doc = include_str!("README.md")]
struct Readme;

pub mod collision;
pub mod crowd;
pub mod geometry;
pub mod svo;

mod bake;
mod cache;
mod format;
mod limits;
mod navigation;
mod plan;
mod primitives;
mod progress;
mod space;
mod tolerances;
mod tree;

pub use glam;

pub use bake::{BakeError, Baker, Obstacle};
pub use format::FormatError;
pub use navigation::{Agent, JoinError, Limits, Manifest, Navigation, Route, Taste, Wall};
pub use plan::{Path, PathError, Query, Search, Searcher};
pub use progress::Progress;
pub use space::{Effect, Place, Zone};
pub use svo::stored::{Request, TileError};
pub use svo::{GridError, Resolution, Volume};

/// What Voxwing's own editor looks into. It may change in any release, as may all hidden items.
#[doc(hidden)]
pub mod inspect {
    pub use crate::bake::Estimate;
    pub use crate::navigation::CellView;
    pub use crate::plan::{Expansion, Trace};
    pub use crate::svo::chunk::Chunk;
    pub use crate::svo::octree::InspectOctree;
    pub use crate::svo::rows::Rows;
    pub use crate::svo::tiles::{Content, Tile};
}
