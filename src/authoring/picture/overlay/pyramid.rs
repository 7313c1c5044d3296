//! The blocked voxels at every level of detail, as a tree of blocks of 32³ cells.
//!
//! A block of level `n` has cells 2ⁿ voxels wide, so one of level 1 is a chunk and those of level 0
//! are its eighths. A block is meshed when first asked for, and is kept, mesh and all, for as long
//! as the chunks under it are: an edit costs one block on each level.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::{DMat3, DVec3, UVec3};
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::inspect::{Chunk, Content, InspectOctree, Tile};
use voxwing_runtime::svo::{Grid, Octree};

use super::faces::{Cells, SIDE};
use crate::picture::palette::BLOCKED;
use crate::picture::{Drawing, shade};

enum Source {
    /// The cells are exact, so there is nothing finer.
    Exact,
    Chunk(Arc<Chunk>),
    Children,
}

pub(super) struct Block {
    origin: UVec3,
    level: u32,
    cells: Cells,
    source: Source,
    children: OnceCell<Vec<Rc<Block>>>,
    drawing: OnceCell<Arc<Drawing>>,
}

impl Block {
    /// `None` if nothing is blocked. `earlier` must be from an octree with the same grid.
    pub fn root(octree: &Octree, earlier: Option<&Rc<Self>>) -> Option<Rc<Self>> {
        let side = octree.grid().dimensions().max_element().next_power_of_two().max(Chunk::SIDE);
        let tiles: Vec<_> =
            octree.tiles().iter().filter(|tile| !matches!(tile.content(), Content::Free)).collect();
        Self::build(UVec3::ZERO, (side / SIDE).ilog2(), &tiles, earlier)
    }

    fn new(origin: UVec3, level: u32, source: Source) -> Self {
        Self {
            origin,
            level,
            cells: Cells::default(),
            source,
            children: OnceCell::new(),
            drawing: OnceCell::new(),
        }
    }

    fn build(
        origin: UVec3,
        level: u32,
        tiles: &[&Tile],
        earlier: Option<&Rc<Self>>,
    ) -> Option<Rc<Self>> {
        let first = tiles.first()?;
        let (bounds, side) = (first.bounds(), SIDE << level);
        match first.content() {
            Content::Mixed(chunk) if level == 1 => {
                let is_same = |block: &&Rc<Self>| matches!(&block.source, Source::Chunk(old) if Arc::ptr_eq(old, chunk));
                Some(
                    earlier
                        .filter(is_same)
                        .cloned()
                        .unwrap_or_else(|| Rc::new(Self::of_chunk(origin, chunk))),
                )
            }
            // A tile reaching past the middle is as large as the block. Its cells may overhang the
            // volume, but faces are clipped to that.
            Content::Blocked if level == 1 || bounds.size().max_element() > side / 2 => {
                let mut block = Self::new(origin, level, Source::Exact);
                block.cells.fill(UVec3::ZERO, (bounds.size() + (1 << level) - 1) >> level);
                let is_same = |old: &&Rc<Self>| {
                    matches!(old.source, Source::Exact) && old.cells == block.cells
                };
                Some(earlier.filter(is_same).cloned().unwrap_or_else(|| Rc::new(block)))
            }
            _ => Some(Self::of_tiles(origin, level, tiles, earlier)),
        }
    }

    fn of_chunk(origin: UVec3, chunk: &Arc<Chunk>) -> Self {
        let mut block = Self::new(origin, 1, Source::Chunk(Arc::clone(chunk)));
        for eighth in eighths(origin, chunk) {
            block.cells.add_halved(&eighth.cells, (eighth.origin - origin) / SIDE);
        }
        block
    }

    fn of_tiles(
        origin: UVec3,
        level: u32,
        tiles: &[&Tile],
        earlier: Option<&Rc<Self>>,
    ) -> Rc<Self> {
        let half = SIDE << (level - 1);
        let corner_of = |tile: &Tile| (tile.bounds().min - origin) / half;
        let old_children = earlier.map_or(&[][..], |block| block.children());
        // Tiles come in Morton order, so those of one child are adjacent.
        let children: Vec<_> = tiles
            .chunk_by(|a, b| corner_of(a) == corner_of(b))
            .filter_map(|tiles| {
                let origin = origin + corner_of(tiles[0]) * half;
                Self::build(
                    origin,
                    level - 1,
                    tiles,
                    old_children.iter().find(|old| old.origin == origin),
                )
            })
            .collect();
        if let Some(earlier) = earlier
            .filter(|_| children.iter().map(Rc::as_ptr).eq(old_children.iter().map(Rc::as_ptr)))
        {
            return Rc::clone(earlier);
        }
        let mut block = Self::new(origin, level, Source::Children);
        children
            .iter()
            .for_each(|child| block.cells.add_halved(&child.cells, (child.origin - origin) / half));
        Rc::new(Self { children: children.into(), ..block })
    }

    /// The same voxels in twice the detail; none if this block is exact.
    pub fn children(&self) -> &[Rc<Self>] {
        self.children.get_or_init(|| match &self.source {
            Source::Chunk(chunk) => eighths(self.origin, chunk).into_iter().map(Rc::new).collect(),
            Source::Exact | Source::Children => Vec::new(),
        })
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.source, Source::Exact)
    }

    /// The side of a cell, in voxels.
    pub fn cell_size(&self) -> u32 {
        1 << self.level
    }

    /// In voxel space.
    pub fn bounds(&self, grid: &Grid) -> Aabb {
        Aabb::new(
            self.origin.as_dvec3(),
            (self.origin + (SIDE << self.level)).as_dvec3().min(grid.extent()),
        )
    }

    pub fn drawing(&self, grid: &Grid) -> &Arc<Drawing> {
        self.drawing.get_or_init(|| {
            let cell = grid.voxel_size() * f64::from(self.cell_size());
            let to_cells = DMat3::from_quat(grid.rotation().inverse()) / cell;
            let mut drawing = Drawing::ruled(grid.to_world(self.origin.as_dvec3()), to_cells);
            for face in self.cells.faces() {
                let [min, max] = [face.min, face.max]
                    .map(|cell| (self.origin + (cell << self.level)).as_dvec3().min(grid.extent()));
                let normal = DVec3::AXES[face.axis] * if face.faces_up { 1.0 } else { -1.0 };
                let mut corners =
                    rectangle(&Aabb::new(min, max), face.axis).map(|corner| grid.to_world(corner));
                if !face.faces_up {
                    corners.reverse();
                }
                drawing.quad(corners, shade(BLOCKED, grid.rotation() * normal));
            }
            Arc::new(drawing)
        })
    }
}

/// The corners of a box that is flat along `axis`, anticlockwise as seen from up that axis.
pub(crate) fn rectangle(flat: &Aabb, axis: usize) -> [DVec3; 4] {
    let side = |step: usize| DVec3::AXES[(axis + step) % 3] * flat.size();
    [flat.min, flat.min + side(1), flat.max, flat.min + side(2)]
}

/// The blocks of level 0 that are not empty.
fn eighths(origin: UVec3, chunk: &Chunk) -> Vec<Block> {
    let block = |(offset, cells)| Block { cells, ..Block::new(origin + offset, 0, Source::Exact) };
    eighth_cells(chunk).into_iter().map(block).collect()
}

/// The eighths of a chunk that are not empty, each with its place in the chunk.
pub(super) fn eighth_cells(chunk: &Chunk) -> Vec<(UVec3, Cells)> {
    let rows = chunk.rows();
    let eighth = |index: u32| {
        let offset = UVec3::new(index & 1, index >> 1 & 1, index >> 2) * SIDE;
        let mut cells = Cells::default();
        for (z, plane) in (offset.z..).zip(&mut cells.0) {
            (offset.y..).zip(plane).for_each(|(y, row)| *row = (rows.row(y, z) >> offset.x) as u32);
        }
        (offset, cells)
    };
    (0..8).map(eighth).filter(|(_, cells)| *cells != Cells::default()).collect()
}
