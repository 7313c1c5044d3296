//! The cells of a whole volume.

use std::sync::Arc;

use glam::UVec3;
use rayon::prelude::*;

use super::islands::Islands;
use super::seams::{Beside, Seams, tiles_beside};
use super::{CellBox, TileCells};
use crate::svo::{Tile, Tiles};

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
    parts: Vec<Part>,
    cell_count: usize,
    islands: Islands,
}

impl CellGraph {
    /// Takes from `previous` the cells of each unchanged tile, and the seams of each whose
    /// neighbours are unchanged too.
    pub fn new(tiles: &Tiles, previous: Option<(&Tiles, &Self)>) -> Self {
        let kept: Vec<Option<&Part>> = (tiles.list.iter())
            .map(|tile| {
                let (old_tiles, graph) = previous?;
                let old = old_tiles.at(tile.bounds().min);
                old.is_same(tile).then(|| &graph.parts[old.index as usize])
            })
            .collect();
        let cells: Vec<Arc<TileCells>> = (tiles.list.par_iter().zip(&kept))
            .map(|(tile, kept)| {
                kept.map_or_else(|| Arc::new(TileCells::new(tile)), |part| part.cells.clone())
            })
            .collect();
        let mut parts: Vec<Part> = (tiles.list.par_iter().zip(&kept).zip(&cells))
            .map(|((tile, old), ours)| {
                let beside = tiles_beside(tiles, tile);
                let undisturbed = old.filter(|old| {
                    old.beside.len() == beside.len()
                        && beside.iter().all(|other| kept[other.tile as usize].is_some())
                });
                let seams = match undisturbed {
                    Some(old) => old.seams.clone(),
                    None => Arc::new(Seams::new(ours, &beside, |tile| &cells[tile as usize])),
                };
                Part { cells: ours.clone(), seams, beside, first_cell: 0, first_region: 0 }
            })
            .collect();

        let (mut cell_count, mut region_voxels) = (0, Vec::new());
        for part in &mut parts {
            (part.first_cell, part.first_region) = (cell_count as u32, region_voxels.len() as u32);
            cell_count += part.cells.boxes.len();
            region_voxels.extend_from_slice(&part.cells.region_voxels);
        }
        let openings = parts.iter().flat_map(|part| {
            part.seams.regions.iter().map(|&(region, across)| {
                let other = &parts[part.beside[across.neighbour as usize].tile as usize];
                (part.first_region + region, other.first_region + across.index)
            })
        });
        let islands = Islands::new(&region_voxels, openings);
        Self { parts, cell_count, islands }
    }

    pub fn cell_count(&self) -> usize {
        self.cell_count
    }

    pub fn island_count(&self) -> u32 {
        self.islands.voxels.len() as u32
    }

    pub fn free_voxels(&self) -> u64 {
        self.islands.voxels.iter().sum()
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

    pub fn island(&self, cell: Cell) -> u32 {
        let part = &self.parts[cell.tile as usize];
        self.islands.of_region
            [(part.first_region + part.cells.region_of[cell.index as usize]) as usize]
    }

    pub fn cells_of(&self, tile: &Tile) -> impl Iterator<Item = Cell> + use<> {
        let tile = tile.index;
        (0..self.parts[tile as usize].cells.boxes.len() as u32)
            .map(move |index| Cell { tile, index })
    }

    /// The cell that holds a voxel of `tile`; `None` if it is blocked. Roomy cells come first, so
    /// the scan is usually short.
    pub fn cell_at(&self, tile: &Tile, voxel: UVec3) -> Option<Cell> {
        let boxes = &self.parts[tile.index as usize].cells.boxes;
        let index = boxes.iter().position(|cell| cell.voxels().contains(voxel))?;
        Some(Cell { tile: tile.index, index: index as u32 })
    }

    /// Visits each cell that shares a face with `cell`, with its number and box.
    #[inline]
    pub fn for_each_neighbour(&self, cell: Cell, mut visit: impl FnMut(Cell, u32, &CellBox)) {
        let part = &self.parts[cell.tile as usize];
        let inner = part
            .cells
            .neighbours
            .get(cell.index as usize)
            .iter()
            .map(|&index| Cell { tile: cell.tile, index });
        let across = (part.seams.cells.get(cell.index as usize).iter()).map(|across| Cell {
            tile: part.beside[across.neighbour as usize].tile,
            index: across.index,
        });
        for next in inner.chain(across) {
            visit(next, self.number(next), self.bounds(next));
        }
    }

    pub fn memory_bytes(&self) -> usize {
        let part = |part: &Part| {
            size_of::<Part>()
                + part.cells.memory_bytes()
                + part.seams.memory_bytes()
                + size_of_val(&*part.beside)
        };
        let islands = size_of_val(&*self.islands.of_region) + size_of_val(&*self.islands.voxels);
        self.parts.iter().map(part).sum::<usize>() + islands
    }
}
