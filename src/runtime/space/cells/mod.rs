//! Search cells: one tile's free space as boxes, and which of them share a face.
//!
//! Octree nodes make poor search cells: beside every wall they shrink to single voxels. So each
//! tile's free voxels are merged into a few large boxes instead. A box is convex, so any straight
//! line inside it is clear, and a path is a chain of boxes that share faces.
//!
//! Cells depend on nothing outside their tile, so they can be dropped and made again at any time:
//!
//! 1. [`classes`] sorts the free voxels by zone, and [`boxes`] divides each class into boxes;
//! 2. [`touching`] finds which boxes share a face, and [`tile_cells`] groups them into *regions*;
//! 3. [`skin`] lists their faces on the tile's sides, where the next tile's cells meet them;
//! 4. [`detours`] measures how far from straight the ways through a region are.

mod boxes;
mod cell_box;
mod classes;
mod detours;
mod faces;
mod lists;
mod skin;
mod tile_cells;
mod touching;

pub(crate) use cell_box::CellBox;
pub(crate) use detours::{Detours, Flood};
pub(crate) use faces::Face;
pub(crate) use skin::{NO_PORT, Skin};
pub(crate) use tile_cells::{Region, TileCells};
