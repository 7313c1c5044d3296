//! Faces that a tile's cells share with cells of the tiles around it.

use super::lists::Lists;
use super::{CellBox, TileCells};
use crate::svo::{Content, Tile, Tiles, VoxelBox};

/// A tile that shares a face with another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beside {
    pub tile: u32,
    /// The other tile's side that it lies on: −X, +X, −Y, +Y, −Z or +Z.
    pub side: u8,
}

/// The tiles with free space that share a face with `tile`.
pub(super) fn tiles_beside(tiles: &Tiles, tile: &Tile) -> Box<[Beside]> {
    let mut beside = Vec::new();
    if matches!(tile.content(), Content::Blocked) {
        return beside.into();
    }
    let bounds = tile.bounds();
    let around = VoxelBox { min: bounds.min.saturating_sub(glam::UVec3::ONE), max: bounds.max + 1 };
    tiles.for_each_in(&around, &mut |other| {
        let theirs = other.bounds();
        let (below, above) =
            (theirs.max.cmpeq(bounds.min).bitmask(), theirs.min.cmpeq(bounds.max).bitmask());
        if (below | above).count_ones() == 1 && !matches!(other.content(), Content::Blocked) {
            let side = 2 * (below | above).trailing_zeros() as u8 + u8::from(above != 0);
            beside.push(Beside { tile: other.index, side });
        }
    });
    beside.into()
}

/// A cell or a region of a neighbouring tile. The tile is named by its place among the neighbours,
/// which outlasts a rebake elsewhere; its index in the octree would not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Across {
    pub neighbour: u32,
    pub index: u32,
}

/// The ways out of one tile.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Seams {
    /// For each cell of the tile.
    pub cells: Lists<Across>,
    /// Each region of the tile with each region that it opens into.
    pub regions: Box<[(u32, Across)]>,
}

impl Seams {
    pub fn new<'a>(
        ours: &TileCells,
        beside: &[Beside],
        cells_of: impl Fn(u32) -> &'a TileCells,
    ) -> Self {
        let (mut pairs, mut regions, mut facing) = (Vec::new(), Vec::new(), Vec::new());
        for (neighbour, &Beside { tile, side }) in (0..).zip(beside) {
            let (theirs, side) = (cells_of(tile), usize::from(side));
            facing.clear();
            facing.extend(
                theirs
                    .on_side
                    .get(side ^ 1)
                    .iter()
                    .map(|&index| (Face::of(&theirs.boxes[index as usize], side), index)),
            );
            for &cell in ours.on_side.get(side) {
                let face = Face::of(&ours.boxes[cell as usize], side);
                for &(_, index) in facing.iter().filter(|(other, _)| face.overlaps(other)) {
                    pairs.push((cell, Across { neighbour, index }));
                    let opening = (
                        ours.region_of[cell as usize],
                        Across { neighbour, index: theirs.region_of[index as usize] },
                    );
                    if regions.last() != Some(&opening) {
                        regions.push(opening);
                    }
                }
            }
        }
        regions.sort_unstable();
        regions.dedup();
        pairs.sort_by_key(|&(cell, _)| cell);
        let mut pairs = pairs.into_iter().peekable();
        let cells = Lists::build(ours.boxes.len(), |cell, list| {
            while let Some((_, across)) = pairs.next_if(|&(owner, _)| owner as usize == cell) {
                list.push(across);
            }
        });
        Self { cells, regions: regions.into() }
    }

    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>() + self.cells.memory_bytes() + size_of_val(&*self.regions)
    }
}

/// The rectangle that a cell shows to one side.
struct Face {
    min: [u16; 2],
    max: [u16; 2],
}

impl Face {
    fn of(cell: &CellBox, side: usize) -> Self {
        let across = [(side / 2 + 1) % 3, (side / 2 + 2) % 3];
        Self { min: across.map(|axis| cell.min[axis]), max: across.map(|axis| cell.max[axis]) }
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.min[0] < other.max[0])
            & (other.min[0] < self.max[0])
            & (self.min[1] < other.max[1])
            & (other.min[1] < self.max[1])
    }
}
