//! What the editor's tools and commands do to a [`Document`](crate::document::Document).
//!
//! Each function is one undo step, or part of the open transaction. None needs a window: a drag
//! comes in as a series of rays.

mod arithmetic;
mod blocks;
mod clipboard;
mod create;
mod doorway;
mod drop;
mod gates;
mod gizmo;
mod grab;
mod items;
mod oriented_box;
mod plane;
mod pointer;
mod stretch;
#[cfg(test)]
mod tests;

pub use arithmetic::arithmetic;
pub use blocks::{Carving, carve, hollow};
pub use clipboard::{copy, duplicate, paste};
pub use create::{
    BoxDraft, FIRST_COST, Primitive, add_agent, add_primitive, add_volume, fit_volume,
    fit_volume_to_level,
};
pub use doorway::Doorway;
pub use drop::drop_to_surface;
pub use gates::{set_all_gates, toggle_gates};
pub use gizmo::{Gizmo, GizmoDrag, Handle};
pub use grab::{Grab, Motion, nudge, snap_to_grid};
pub(crate) use items::selected_units;
pub use items::{
    delete, group, members_of, move_to_group, relink, rename, rename_group, set_hidden, set_locked,
    ungroup, with_groups,
};
pub use oriented_box::{Face, OrientedBox};
pub use plane::Plane;
pub use pointer::{Guide, Snap, Surface, nearest_axis, tidy};
pub use stretch::Stretch;

/// No tool makes a box or a volume thinner than this, in metres.
pub const MIN_SIZE: f64 = 0.001;
/// Nor does any make a scale smaller than this: it would be tidied to 0, which no file may hold.
pub const MIN_SCALE: f64 = 1e-6;
