//! The tiles that one search has read, with their cells numbered through. Its memory therefore grows
//! with what it reads, and not with the level.

use std::sync::Arc;

use super::frontier::SparseMap;
use super::guide::Waypoint;
use super::heuristic::{Heuristic, Metric};
use crate::space::{CellBox, Spot, TileCells, View};

/// One tile. In a guided search, each waypoint has a sheet of its own.
pub(super) struct Sheet {
    pub cells: Arc<TileCells>,
    pub volume: u32,
    pub tile: u32,
    pub bounds: CellBox,
    /// The number of its first cell.
    pub first_cell: u32,
    /// Toward the goal, and toward the start.
    pub heuristics: [Heuristic; 2],
    /// In a guided search: the region to keep to, the portal into it, and the cost from its way out
    /// to the goal.
    region: u32,
    portal: Option<u32>,
    pub rest: f32,
}

#[derive(Default)]
pub(super) struct Sheets {
    /// By the numbers of their tiles, or of their waypoints.
    map: SparseMap<Sheet>,
    /// For each volume.
    heuristics: Vec<[Heuristic; 2]>,
    pub cell_count: u32,
    pub is_guided: bool,
}

impl Sheets {
    /// Lets go of the tiles.
    pub fn clear(&mut self) {
        self.map.clear();
        self.cell_count = 0;
    }

    /// Starts a search with no guide, and returns the sheets of its ends if they can be read.
    pub fn begin(&mut self, space: View, ends: &[Spot; 2]) -> Option<[u32; 2]> {
        self.is_guided = false;
        self.map.reserve(space.layout.tile_count);
        let targets = [&ends[1], &ends[0]].map(|end| space.layout.world(end));
        let toward_ends = |(volume, _)| targets.map(|it| Heuristic::new(space, volume, it));
        self.heuristics.clear();
        self.heuristics.extend(space.layout.grids().map(toward_ends));
        let [first, last] = ends.map(|end| self.read(space, end.volume, end.tile));
        Some([first?, last?])
    }

    /// The same along a guide. All of its tiles are asked for at once.
    pub fn begin_guided(&mut self, space: View, guide: &[Waypoint]) -> Option<[u32; 2]> {
        self.is_guided = true;
        self.map.reserve(guide.len() as u32);
        for (key, &waypoint) in (0..).zip(guide) {
            self.add(space, key, waypoint, [waypoint.heuristic; 2]);
        }
        (self.map.values.len() == guide.len()).then(|| [0, guide.len() as u32 - 1])
    }

    /// Whether a step from a sheet may lead to another region, given as its volume, its tile and
    /// itself, through a portal if it is on the tile's side.
    #[inline]
    pub fn may_enter(
        &self,
        space: View,
        from: u32,
        [volume, tile, region]: [u32; 3],
        portal: Option<u32>,
    ) -> bool {
        if !self.is_guided {
            return space.factor(volume, tile, region).is_finite();
        }
        self.map.values.get(from as usize + 1).is_some_and(|next| {
            [next.volume, next.tile, next.region] == [volume, tile, region]
                && (portal.is_none() || portal == next.portal)
        })
    }

    /// The sheet that such a step leads to; `None` if its tile cannot be read.
    #[inline]
    pub fn enter(&mut self, space: View, from: u32, volume: u32, tile: u32) -> Option<u32> {
        if self.is_guided { Some(from + 1) } else { self.read(space, volume, tile) }
    }

    #[inline]
    fn read(&mut self, space: View, volume: u32, tile: u32) -> Option<u32> {
        let key = space.layout.member(volume).first_tile + tile;
        self.map.find(key).or_else(|| {
            let heuristics = self.heuristics[volume as usize];
            let (region, portal, heuristic, rest) = (0, None, heuristics[0], 0.0);
            self.add(
                space,
                key,
                Waypoint { volume, tile, region, portal, heuristic, rest },
                heuristics,
            )
        })
    }

    /// Reads a tile, and numbers its cells.
    fn add(
        &mut self,
        space: View,
        key: u32,
        waypoint: Waypoint,
        heuristics: [Heuristic; 2],
    ) -> Option<u32> {
        let Waypoint { volume, tile, region, portal, rest, .. } = waypoint;
        let graph = space.layout.graph(volume);
        let (cells, bounds) =
            (graph.cells(tile, space.reader)?, graph.tile(tile).recipe.bounds.into());
        let first_cell = self.cell_count;
        self.cell_count += cells.boxes.len() as u32;
        let sheet =
            Sheet { cells, volume, tile, bounds, first_cell, heuristics, region, portal, rest };
        Some(self.map.add(key, sheet))
    }

    /// The sheet of a tile that a search with no guide has read.
    pub fn find(&self, space: View, spot: &Spot) -> Option<u32> {
        self.map.find(space.layout.member(spot.volume).first_tile + spot.tile)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Sheet> {
        self.map.values.iter()
    }
}

impl std::ops::Index<u32> for Sheets {
    type Output = Sheet;

    #[inline]
    fn index(&self, sheet: u32) -> &Sheet {
        &self.map[sheet]
    }
}

impl Sheet {
    #[inline]
    pub fn metric(&self) -> Metric {
        self.heuristics[0].metric
    }

    /// What a voxel's length costs in one of its cells.
    #[inline(always)]
    pub fn per_voxel(&self, space: View, cell: u32) -> f32 {
        let region = self.cells.region_of[cell as usize];
        space.layout.member(self.volume).scale * space.factor(self.volume, self.tile, region)
    }
}
