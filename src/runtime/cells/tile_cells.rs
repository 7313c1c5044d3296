//! The cells of one tile, which depend on nothing outside it.

use super::lists::Lists;
use super::touching::Touching;
use super::{CellBox, boxes};
use crate::svo::{Content, Rows, Tile, VoxelBox};

/// A tile's free boxes. A *region* is a set of them that is connected within the tile.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TileCells {
    pub boxes: Box<[CellBox]>,
    pub region_of: Box<[u32]>,
    /// The free voxels of each region.
    pub region_voxels: Box<[u64]>,
    /// For each cell, those of this tile with which it shares a face.
    pub(super) neighbours: Lists<u32>,
    /// The cells on each of the tile's sides: −X, +X, −Y, +Y, −Z, +Z.
    pub(super) on_side: Lists<u32>,
}

impl TileCells {
    pub(super) fn new(tile: &Tile) -> Self {
        let bounds = tile.bounds();
        let alone =
            |boxes: Vec<_>| Self::connect(Lists::build(boxes.len(), |_, _| {}), boxes, bounds);
        match tile.content() {
            Content::Free => alone(vec![CellBox::new(bounds.min, bounds.max)]),
            Content::Blocked => alone(Vec::new()),
            Content::Mixed(chunk) => Self::from_rows(chunk.rows(), bounds),
        }
    }

    /// The cells of the chunk at `bounds`.
    pub fn from_rows(mut rows: Rows, bounds: VoxelBox) -> Self {
        rows.block_padding(bounds.size());
        let boxes = boxes::divide(rows, bounds.min);
        let touching = Touching::new(&boxes, bounds.min);
        let neighbours = Lists::build(boxes.len(), |cell, list| {
            touching.for_each(&boxes[cell], |other| list.push(other))
        });
        Self::connect(neighbours, boxes, bounds)
    }

    fn connect(neighbours: Lists<u32>, boxes: Vec<CellBox>, bounds: VoxelBox) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let (mut region_of, mut region_voxels) = (vec![UNSEEN; boxes.len()], Vec::new());
        let mut waiting = Vec::new();
        for first in 0..boxes.len() {
            if region_of[first] != UNSEEN {
                continue;
            }
            let (region, mut voxels) = (region_voxels.len() as u32, 0);
            region_of[first] = region;
            waiting.push(first);
            while let Some(cell) = waiting.pop() {
                voxels += boxes[cell].voxels().voxel_count();
                for &next in neighbours.get(cell) {
                    if std::mem::replace(&mut region_of[next as usize], region) == UNSEEN {
                        waiting.push(next as usize);
                    }
                }
            }
            region_voxels.push(voxels);
        }
        let outer = CellBox::new(bounds.min, bounds.max);
        let on_side = Lists::build(6, |side, list| {
            let plane = |cell: &CellBox| {
                if side % 2 == 0 { cell.min[side / 2] } else { cell.max[side / 2] }
            };
            list.extend(
                (0..)
                    .zip(&boxes)
                    .filter(|(_, cell)| plane(cell) == plane(&outer))
                    .map(|(index, _)| index),
            );
        });
        Self {
            boxes: boxes.into(),
            region_of: region_of.into(),
            region_voxels: region_voxels.into(),
            neighbours,
            on_side,
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let arrays = size_of_val(&*self.boxes)
            + size_of_val(&*self.region_of)
            + size_of_val(&*self.region_voxels);
        size_of::<Self>() + arrays + self.neighbours.memory_bytes() + self.on_side.memory_bytes()
    }
}
