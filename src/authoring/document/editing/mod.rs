//! What the editor's tools and commands do to a [`Document`](crate::document::Document).
//!
//! Each function is one undo step, or part of the open transaction. None needs a window: a drag
//! comes in as a series of rays.

mod arithmetic;
mod arrange;
mod array;
mod blocks;
mod clipboard;
mod create;
mod doorway;
mod drop;
mod gates;
mod gizmo;
mod grab;
mod groups;
mod items;
mod magnet;
mod motion;
mod pointer;
mod slide;
mod stretch;
#[cfg(test)]
mod tests;
mod volumes;

pub use arithmetic::arithmetic;
pub use arrange::{Arrangement, arrange};
pub use array::{Array, Pattern};
pub use blocks::hollow;
pub use clipboard::{another, copy, duplicate, paste, paste_on};
pub use create::{BoxDraft, FIRST_COST, Primitive, add_agent, add_primitive};
pub use doorway::{DoorDrag, Doorway, toggle_openings};
pub use drop::{Dropping, Landing};
pub use gates::{set_all_gates, toggle_gates};
pub use gizmo::{Gizmo, GizmoDrag, Handle};
pub use grab::{Grab, Motion, nudge, snap_to_grid};
pub(crate) use groups::selected_units;
pub use groups::{
    clicked, common_group, group, members_of, move_to_group, rename_group, set_group, ungroup,
};
pub use items::{delete, relink, rename, set_hidden, set_locked};
pub use magnet::{Catch, Freedom, Magnet, Pull};
pub use motion::{common_driver, extend_track, move_as_one, shorten_track};
pub use pointer::{Guide, Snap, Surface, nearest_axis, tidy};
pub use slide::{Slide, rest_on};
pub use stretch::Stretch;
pub use volumes::{add_volume, fit_volume, fit_volume_to_level};

pub use crate::document::{Face, OrientedBox};

/// No tool makes a box or a volume thinner than this, in metres.
pub const MIN_SIZE: f64 = 0.001;
/// Nor does any make a scale smaller than this: it would be tidied to 0, which no file may hold.
pub const MIN_SCALE: f64 = 1e-6;
