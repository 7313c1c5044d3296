//! The cells of one tile, which depend on nothing outside it.

use super::classes::for_each_class;
use super::lists::Lists;
use super::trunk::Groups;
use super::{CellBox, boxes, touching};
use crate::limits::{Budget, Excess};
use crate::svo::{Content, Cover, Rows, Tile, VoxelBox, set_bits};
use crate::zones::Stencil;

/// Cells that are connected within their tile, and are in the same zones.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub voxels: u64,
    pub zones: Box<[u16]>,
}

/// A tile's free boxes.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TileCells {
    pub boxes: Box<[CellBox]>,
    pub region_of: Box<[u32]>,
    pub regions: Vec<Region>,
    /// The pairs of regions that share a face: they meet at a zone's border.
    pub(super) borders: Vec<(u32, u32)>,
    /// For each cell, those of this tile with which it shares a face.
    pub(super) neighbours: Lists<u32>,
    pub(super) groups: Groups,
    /// The cells on each of the tile's sides: −X, +X, −Y, +Y, −Z, +Z.
    pub(super) on_side: Lists<u32>,
    /// What it took from its [`Budget`].
    pub(super) steps: usize,
}

/// A run of cells that are in the same zones.
struct Class {
    end: usize,
    zones: Vec<u16>,
}

impl TileCells {
    /// `stencils` are the zones that reach the tile. One that is larger than a chunk must be wholly
    /// inside each of them.
    pub(super) fn new(tile: &Tile, stencils: &[Stencil], budget: &Budget) -> Result<Self, Excess> {
        let bounds = tile.bounds();
        let alone = |boxes: Vec<CellBox>| {
            let zones = stencils.iter().map(|stencil| stencil.zone).collect();
            let classes = [Class { end: boxes.len(), zones }];
            Self::connect(
                Lists::from_pairs(boxes.len(), std::iter::empty()),
                boxes,
                &classes,
                bounds,
            )
        };
        match tile.content() {
            Content::Blocked => Ok(alone(Vec::new())),
            Content::Free if stencils.iter().all(|zone| zone.cover(&bounds) == Cover::All) => {
                Ok(alone(vec![CellBox::new(bounds.min, bounds.max)]))
            }
            Content::Free => Self::zoned(Rows::free(), bounds, stencils, budget),
            Content::Mixed(chunk) => Self::zoned(chunk.rows(), bounds, stencils, budget),
        }
    }

    /// The cells of the chunk at `bounds`, with no zones.
    pub fn from_rows(mut rows: Rows, bounds: VoxelBox) -> Self {
        rows.block_padding(bounds.size());
        let mut boxes = Vec::new();
        boxes::divide(rows, bounds.min, &mut boxes);
        let classes = [Class { end: boxes.len(), zones: Vec::new() }];
        Self::connect(touching::neighbours(&boxes, bounds.min), boxes, &classes, bounds)
    }

    fn zoned(
        mut rows: Rows,
        bounds: VoxelBox,
        stencils: &[Stencil],
        budget: &Budget,
    ) -> Result<Self, Excess> {
        rows.block_padding(bounds.size());
        let (mut boxes, mut classes) = (Vec::new(), Vec::new());
        let steps = for_each_class(rows, bounds.min, stencils, budget, |rows, zones| {
            boxes::divide(rows, bounds.min, &mut boxes);
            classes.push(Class { end: boxes.len(), zones });
        })?;
        // Faces are matched plane by plane, eight at a time.
        let matching = boxes.len().saturating_pow(2) / 512;
        budget.work(matching)?;
        let neighbours = touching::neighbours(&boxes, bounds.min);
        Ok(Self { steps: steps + matching, ..Self::connect(neighbours, boxes, &classes, bounds) })
    }

    fn connect(
        neighbours: Lists<u32>,
        boxes: Vec<CellBox>,
        classes: &[Class],
        bounds: VoxelBox,
    ) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let mut region_of = vec![UNSEEN; boxes.len()];
        let (mut regions, mut borders, mut waiting) = (Vec::new(), Vec::new(), Vec::new());
        for first in 0..boxes.len() {
            if region_of[first] != UNSEEN {
                continue;
            }
            let class = &classes[classes.partition_point(|class| class.end <= first)];
            let (region, mut voxels) = (regions.len() as u32, 0);
            region_of[first] = region;
            waiting.push(first);
            while let Some(cell) = waiting.pop() {
                voxels += boxes[cell].voxels().voxel_count();
                // Earlier classes are done, and later ones will note their border with this.
                for next in neighbours.get(cell).iter().map(|&next| next as usize) {
                    match region_of[next] {
                        seen if seen == region => {}
                        UNSEEN if next >= class.end => {}
                        UNSEEN => {
                            region_of[next] = region;
                            waiting.push(next);
                        }
                        earlier => borders.push((earlier, region)),
                    }
                }
            }
            regions.push(Region { voxels, zones: class.zones[..].into() });
        }
        borders.sort_unstable();
        borders.dedup();
        borders.shrink_to_fit();
        let on_side = cells_on_sides(&boxes, bounds);
        let groups = Groups::new(&boxes, &neighbours, &region_of);
        let (boxes, region_of) = (boxes.into(), region_of.into());
        Self { boxes, region_of, regions, borders, neighbours, groups, on_side, steps: 0 }
    }

    /// The cells of this tile that share a face with one of its cells.
    pub fn neighbours_of(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.neighbours.get(cell).iter().map(|&next| next as usize)
    }

    pub fn memory_bytes(&self) -> usize {
        let cells = size_of_val(&*self.boxes) + size_of_val(&*self.region_of);
        let zones: usize = self.regions.iter().map(|region| size_of_val(&*region.zones)).sum();
        let regions = size_of_val(&*self.regions) + zones + size_of_val(&*self.borders);
        let lists = self.neighbours.memory_bytes() + self.on_side.memory_bytes();
        size_of::<Self>() + cells + regions + lists + self.groups.memory_bytes()
    }
}

fn cells_on_sides(boxes: &[CellBox], bounds: VoxelBox) -> Lists<u32> {
    let outer = CellBox::new(bounds.min, bounds.max);
    let mut pairs = Vec::new();
    for (index, cell) in (0..).zip(boxes) {
        let sides = (0..3).fold(0, |sides, axis| {
            let (low, high) =
                (cell.min[axis] == outer.min[axis], cell.max[axis] == outer.max[axis]);
            sides | (u64::from(low) | u64::from(high) << 1) << (2 * axis)
        });
        pairs.extend(set_bits(sides).map(|side| (side, index)));
    }
    Lists::from_pairs(6, pairs.iter().copied())
}
