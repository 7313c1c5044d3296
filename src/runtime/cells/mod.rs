//! Search cells: the free space as boxes, which of them share a face, and the islands they form.
//!
//! Octree nodes make poor search cells: beside every wall they shrink to single voxels. So each
//! tile's free voxels are merged into a few large boxes instead. A box is convex, so any straight
//! line inside it is clear, and a path is a chain of boxes that share faces.
//!
//! All the work is per tile, and is kept from one bake to the next:
//!
//! 1. [`boxes`] divides a tile's free voxels into boxes, once [`classes`] has sorted them by zone;
//! 2. [`touching`] finds which of them share a face, and [`tile_cells`] groups them into *regions*;
//! 3. [`seams`] finds the faces shared with neighbouring tiles;
//! 4. [`trunk`] marks the few cells that a long search needs;
//! 5. [`islands`] joins the regions, which are few, across the whole volume.

mod boxes;
mod cell_box;
mod classes;
mod faces;
mod graph;
mod islands;
mod lists;
mod seams;
mod tile_cells;
mod touching;
mod trunk;

pub(crate) use cell_box::CellBox;
pub(crate) use graph::{Cell, CellGraph};
pub(crate) use islands::Islands;
pub(crate) use tile_cells::{Region, TileCells};
