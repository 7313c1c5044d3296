//! The cells of a whole volume.

use std::sync::Arc;

use glam::UVec3;
use rayon::prelude::*;

use super::islands::Islands;
use super::seams::{Beside, Seams, tiles_beside};
use super::{CellBox, Region, TileCells};
use crate::limits::{Budget, Excess};
use crate::svo::{Cover, Grid, Subtree, Tile, Tiles, VoxelBox};
use crate::zones::Stencil;

/// The most free nodes that may be split because a zone's face passes through them.
const MOST_SPLITS: u32 = 1 << 15;

/// The address of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    tile: u32,
    index: u32,
}

/// One tile's share of the graph.
#[derive(Debug)]
struct Part {
    cells: Arc<TileCells>,
    seams: Arc<Seams>,
    beside: Box<[Beside]>,
    first_cell: u32,
    first_region: u32,
}

/// Every cell of an octree, with its neighbours and its island.
#[derive(Debug)]
pub(crate) struct CellGraph {
    /// What it was made from.
    pub tree: Subtree,
    pub stencils: Vec<Stencil>,
    pub tiles: Tiles,
    parts: Vec<Part>,
    cell_count: usize,
    islands: Islands,
    /// The bytes and the steps that it took from its [`Budget`].
    cost: [usize; 2],
}

impl CellGraph {
    /// Takes from `previous`, a graph on the same grid, the cells of each unchanged tile, and the
    /// seams of each whose neighbours are unchanged too. `None` if the faces of the zones cross
    /// too many chunks.
    pub fn new(
        grid: &Grid,
        tree: Subtree,
        stencils: Vec<Stencil>,
        previous: Option<&Self>,
        budget: &Budget,
    ) -> Result<Option<Self>, Excess> {
        let before = budget.spent();
        let mut splits = 0;
        let tiles = Tiles::new(grid, &tree, &mut |bounds| {
            let is_crossed = budget.work(stencils.len()).is_ok()
                && stencils.iter().any(|zone| zone.cover(bounds) == Cover::Part);
            splits += u32::from(is_crossed);
            is_crossed && splits <= MOST_SPLITS
        });
        if splits > MOST_SPLITS {
            return Ok(None);
        }
        budget.keep(tiles.memory_bytes() + tiles.list.len() * size_of::<Part>())?;
        budget.work(tiles.list.len().saturating_mul(stencils.len()))?;
        let mut parts = parts(&tiles, &stencils, previous, budget)?;
        let cost = std::array::from_fn(|kind| budget.spent()[kind] - before[kind]);
        let (mut cell_count, mut region_count) = (0, 0);
        for part in &mut parts {
            (part.first_cell, part.first_region) = (cell_count as u32, region_count as u32);
            cell_count += part.cells.boxes.len();
            region_count += part.cells.regions.len();
        }
        let mut graph =
            Self { tree, stencils, tiles, parts, cell_count, islands: Islands::default(), cost };
        let sizes: Vec<u64> = graph.regions().map(|region| region.voxels).collect();
        graph.islands = Islands::new(&sizes, graph.openings());
        Ok(Some(graph))
    }

    /// Takes from `budget` what making this graph again would.
    pub fn charge_again(&self, budget: &Budget) -> Result<(), Excess> {
        budget.keep(self.cost[0]).and(budget.work(self.cost[1]))
    }

    pub fn cell_count(&self) -> usize {
        self.cell_count
    }

    pub fn region_count(&self) -> usize {
        self.islands.of_region.len()
    }

    pub fn island_count(&self) -> u32 {
        self.islands.count
    }

    /// Every region, in the order of their numbers.
    pub fn regions(&self) -> impl Iterator<Item = &Region> {
        self.parts.iter().flat_map(|part| &part.cells.regions)
    }

    /// The numbers of each two regions that share a face.
    pub fn openings(&self) -> impl Iterator<Item = (u32, u32)> {
        self.parts.iter().flat_map(move |part| {
            let first = part.first_region;
            let across = part.seams.regions.iter().map(move |&(region, across)| {
                let other = &self.parts[part.beside[across.neighbour as usize].tile as usize];
                (first + region, other.first_region + across.index)
            });
            across.chain(part.cells.borders.iter().map(move |&(a, b)| (first + a, first + b)))
        })
    }

    /// A cell's number, below [`cell_count`](Self::cell_count).
    #[inline]
    pub fn number(&self, cell: Cell) -> u32 {
        self.parts[cell.tile as usize].first_cell + cell.index
    }

    #[inline]
    pub fn bounds(&self, cell: Cell) -> &CellBox {
        &self.parts[cell.tile as usize].cells.boxes[cell.index as usize]
    }

    /// The number of a cell's region.
    #[inline]
    pub fn region(&self, cell: Cell) -> u32 {
        let part = &self.parts[cell.tile as usize];
        part.first_region + part.cells.region_of[cell.index as usize]
    }

    /// The indices of the zones that a cell is in.
    pub fn zones(&self, cell: Cell) -> &[u16] {
        let cells = &self.parts[cell.tile as usize].cells;
        &cells.regions[cells.region_of[cell.index as usize] as usize].zones
    }

    pub fn island(&self, cell: Cell) -> u32 {
        self.islands.of_region[self.region(cell) as usize]
    }

    pub fn cells_of(&self, tile: &Tile) -> impl Iterator<Item = Cell> + use<> {
        let tile = tile.index;
        let count = self.parts[tile as usize].cells.boxes.len() as u32;
        (0..count).map(move |index| Cell { tile, index })
    }

    pub fn cells_of_region(&self, region: u32) -> impl Iterator<Item = Cell> {
        let tile = self.parts.partition_point(|part| part.first_region <= region) - 1;
        self.cells_of(&self.tiles.list[tile]).filter(move |&cell| self.region(cell) == region)
    }

    /// The cells that have a voxel in a box.
    pub fn cells_in(&self, voxels: &VoxelBox) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.tiles.for_each_in(voxels, &mut |tile| {
            let overlaps = |&cell: &Cell| self.bounds(cell).voxels().overlaps(voxels);
            cells.extend(self.cells_of(tile).filter(overlaps));
        });
        cells
    }

    /// The steps that it takes to find the cells in a box.
    pub fn steps_to_search(&self, voxels: &VoxelBox) -> usize {
        let mut steps = 0;
        self.tiles.for_each_in(voxels, &mut |tile| {
            steps += 4 + self.parts[tile.index as usize].cells.boxes.len() / 4;
        });
        steps
    }

    /// The cell that holds a voxel of the volume, if any does. Roomy cells come first, so the scan
    /// is usually short.
    pub fn cell_at(&self, voxel: UVec3) -> Option<Cell> {
        let tile = self.tiles.at(voxel).index;
        let boxes = &self.parts[tile as usize].cells.boxes;
        let index = boxes.iter().position(|cell| cell.voxels().contains(voxel))?;
        Some(Cell { tile, index: index as u32 })
    }

    /// The next cell on the way to this one's hub; a hub's own is itself.
    pub fn inward(&self, cell: Cell) -> Cell {
        Cell { index: self.parts[cell.tile as usize].cells.groups.inward(cell.index), ..cell }
    }

    #[inline]
    pub fn is_in_trunk(&self, cell: Cell) -> bool {
        self.parts[cell.tile as usize].seams.trunk[cell.index as usize]
    }

    /// The cells that share a face with `cell`.
    #[inline]
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let part = &self.parts[cell.tile as usize];
        let inner = part.cells.neighbours.get(cell.index as usize).iter();
        let across = part.seams.cells.get(cell.index as usize).iter().map(|across| Cell {
            tile: part.beside[across.neighbour as usize].tile,
            index: across.index,
        });
        inner.map(move |&index| Cell { index, ..cell }).chain(across)
    }

    /// Its chunks are left out: nearly all are shared with the octree's own.
    pub fn memory_bytes(&self) -> usize {
        let part = |part: &Part| {
            let lists = part.cells.memory_bytes() + part.seams.memory_bytes();
            size_of::<Part>() + lists + size_of_val(&*part.beside)
        };
        let parts: usize = self.parts.iter().map(part).sum();
        parts + self.tiles.memory_bytes() + size_of_val(&*self.islands.of_region)
    }
}

fn parts(
    tiles: &Tiles,
    stencils: &[Stencil],
    previous: Option<&CellGraph>,
    budget: &Budget,
) -> Result<Vec<Part>, Excess> {
    fn reaching<'a>(stencils: &'a [Stencil], tile: &Tile) -> impl Iterator<Item = &'a Stencil> {
        let bounds = tile.bounds();
        stencils.iter().filter(move |zone| zone.cover(&bounds) != Cover::None)
    }
    let same_zones = previous.is_some_and(|graph| graph.stencils == stencils);
    let kept: Vec<Option<&Part>> = (tiles.list.iter())
        .map(|tile| {
            let graph = previous?;
            let old = graph.tiles.at(tile.bounds().min);
            let is_same = old.is_same(tile)
                && (same_zones || reaching(stencils, tile).eq(reaching(&graph.stencils, tile)));
            is_same.then(|| &graph.parts[old.index as usize])
        })
        .collect();
    let cells: Vec<Arc<TileCells>> = (tiles.list.par_iter().zip(&kept))
        .map(|(tile, kept)| {
            let cells = match kept {
                Some(part) => budget.work(part.cells.steps).map(|()| part.cells.clone())?,
                None => {
                    let zones: Vec<Stencil> = reaching(stencils, tile).cloned().collect();
                    Arc::new(TileCells::new(tile, &zones, budget)?)
                }
            };
            budget.keep(cells.memory_bytes()).map(|()| cells)
        })
        .collect::<Result<_, _>>()?;
    (tiles.list.par_iter().zip(&kept).zip(&cells))
        .map(|((tile, old), ours)| {
            let beside = tiles_beside(tiles, tile);
            let undisturbed = old.filter(|old| {
                old.beside.len() == beside.len()
                    && beside.iter().all(|other| kept[other.tile as usize].is_some())
            });
            let seams = match undisturbed {
                Some(old) => old.seams.clone(),
                None => Arc::new(Seams::new(ours, tile.bounds().min, &beside, |other| {
                    (&cells[other as usize], tiles.list[other as usize].bounds().min)
                })),
            };
            budget.keep(seams.memory_bytes() + size_of_val(&*beside))?;
            Ok(Part { cells: ours.clone(), seams, beside, first_cell: 0, first_region: 0 })
        })
        .collect()
}
