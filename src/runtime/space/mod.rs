//! The free space, at three scales.
//!
//! ```text
//!   +-----------+-----------+     A *tile* is a chunk of 64³ voxels, or a larger free node. It is
//!   |  .--.--.  |           |     the unit of baking, storing, loading and rebaking.
//!   |  |  |__|  P  one      |
//!   |  '--'#####|  cell     |     Its *cells* are boxes of free voxels. Connected cells make a
//!   |###########|           |     *region*, and regions meet in *portals* (P).
//!   |  region   P           |
//!   +-----------+-----------+     Connected regions make an *island*.
//! ```
//!
//! Regions and portals are few, and always in memory. They say what can be reached, and which tiles a
//! path needs. Cells are many, so they are cached, and made again from the voxels when they have been
//! dropped. In a streamed file the voxels are cached too.
//!
//! | Module | Holds |
//! |---|---|
//! | [`zones`] | Boxes with rules for flight, and the voxels that they cover |
//! | [`cells`], [`tile`] | One tile |
//! | [`reader`] | One query's hold on tiles, which may have to wait for them |
//! | [`partition`], [`portals`], [`islands`], [`graph`] | One volume: its tiles, and how they connect |
//! | [`layout`], [`joins`] | One agent's volumes, and the ways between them |
//! | [`airspace`] | Those, under the gates as they now stand |
//! | [`raycast`], [`sight`], [`points`] | Lines and points in it |

mod airspace;
mod cells;
mod graph;
mod islands;
mod joins;
mod layout;
mod nearest;
mod partition;
mod points;
mod portals;
mod raycast;
mod reader;
mod sight;
mod tile;
mod zones;

pub use airspace::Place;
pub use zones::{Effect, Zone};

pub(crate) use airspace::{Airspace, View};
pub(crate) use cells::{CellBox, Detours, Face, Flood, NO_PORT, Region, TileCells};
pub(crate) use graph::{Graph, Outline, Refusal};
pub(crate) use islands::DisjointSets;
pub(crate) use joins::find_joins;
pub(crate) use layout::{Join, Layout, Member, Spot};
pub(crate) use nearest::Nearest;
pub(crate) use points::SplitMix;
pub(crate) use portals::Portal;
pub(crate) use reader::{Reader, Trouble};
pub(crate) use zones::{Stencil, ZoneBox};
