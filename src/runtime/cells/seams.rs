//! Faces that a tile's cells share with cells of the tiles around it.

use glam::UVec3;

use super::faces::{self, Eight, Face};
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
    let around = VoxelBox { min: bounds.min.saturating_sub(UVec3::ONE), max: bounds.max + 1 };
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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
    /// Whether each cell is in the trunk, now that the groups across the seams are linked too.
    pub trunk: Box<[bool]>,
}

impl Seams {
    /// For the tile at `corner`. `tile_at` gives another tile's cells and its corner.
    pub fn new<'a>(
        ours: &TileCells,
        corner: UVec3,
        beside: &[Beside],
        tile_at: impl Fn(u32) -> (&'a TileCells, UVec3),
    ) -> Self {
        let (mut pairs, mut regions, mut eights) = (Vec::new(), Vec::new(), Vec::new());
        let (mut trunk, mut links) = (ours.groups.trunk.clone(), Vec::new());
        for (neighbour, &Beside { tile, side }) in (0..).zip(beside) {
            let ((theirs, their_corner), side) = (tile_at(tile), usize::from(side));
            // Of two tiles that are both wider than a chunk, each is a single cell.
            let shared = corner.max(their_corner);
            let shared = CellBox::new(shared, shared).min;
            let face = |cells: &TileCells, index: u32| {
                Face::of(&cells.boxes[index as usize], side / 2, shared)
            };
            let facing = theirs.on_side.get(side ^ 1);
            eights.clear();
            eights.resize(facing.len().div_ceil(8), Eight::default());
            for (place, &index) in facing.iter().enumerate() {
                faces::put(&mut eights, place, face(theirs, index), index);
            }
            let earlier = pairs.len();
            for &cell in ours.on_side.get(side) {
                faces::for_each_overlap(&eights, face(ours, cell), |index| {
                    pairs.push((cell, Across { neighbour, index }));
                    let beyond = Across { neighbour, index: theirs.region_of[index as usize] };
                    let opening = (ours.region_of[cell as usize], beyond);
                    if !regions.iter().rev().take(2).any(|recent| *recent == opening) {
                        regions.push(opening);
                    }
                });
            }
            // Both tiles must choose the same touch for each two groups, whichever side they are on.
            let low_first = |pair: [u32; 2]| if side % 2 == 1 { pair } else { [pair[1], pair[0]] };
            links.clear();
            links.extend(pairs[earlier..].iter().map(|&(cell, Across { index, .. })| {
                let hubs = [ours.groups.hub(cell), theirs.groups.hub(index)];
                let crumbs = u8::from(hubs[0] != cell) + u8::from(hubs[1] != index);
                (hubs, crumbs, low_first([cell, index]))
            }));
            links.sort_unstable();
            for touches in links.chunk_by(|a, b| a.0 == b.0) {
                ours.groups.mark_way_in(low_first(touches[0].2)[0], &mut trunk);
            }
        }
        regions.sort_unstable();
        regions.dedup();
        Self {
            cells: Lists::from_pairs(ours.boxes.len(), pairs.iter().copied()),
            regions: regions.into(),
            trunk,
        }
    }

    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>()
            + self.cells.memory_bytes()
            + size_of_val(&*self.regions)
            + self.trunk.len()
    }
}
