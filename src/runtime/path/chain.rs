//! The cells of a finished search, from start to goal, cut wherever they change volume.

use super::search::{Search, Visit};
use crate::airspace::{Layout, Spot};
use crate::cells::CellBox;

/// A stretch of the chain within one volume.
pub(super) struct Leg<'a> {
    pub ends: [Spot; 2],
    pub cells: &'a [CellBox],
}

#[derive(Default)]
pub(super) struct Chain {
    cells: Vec<CellBox>,
    /// Each leg's first and last spot, with the number of cells before it.
    spots: Vec<(Spot, usize)>,
}

impl Chain {
    pub fn read(&mut self, search: &Search, layout: &Layout, ends: [Spot; 2]) {
        self.cells.clear();
        self.spots.clear();
        // Both trails run outward from the cell where they met, so the first is then turned round.
        self.follow(search.trail(0), layout, ends[0]);
        self.cells.reverse();
        self.spots.reverse();
        self.spots.iter_mut().for_each(|(_, before)| *before = self.cells.len() - *before);
        self.cells.pop();
        self.follow(search.trail(1), layout, ends[1]);
    }

    fn follow<'a>(&mut self, trail: impl Iterator<Item = &'a Visit>, layout: &Layout, end: Spot) {
        for visit in trail {
            self.cells.push(*layout.octree(visit.volume).graph.bounds(visit.cell));
            if let Some(join) = visit.join().map(|index| &layout.joins[index]) {
                self.spots.extend([join.to, join.from].map(|spot| (spot, self.cells.len())));
            }
        }
        self.spots.push((end, self.cells.len()));
    }

    pub fn legs(&self) -> impl ExactSizeIterator<Item = Leg<'_>> {
        self.spots.as_chunks().0.iter().map(|&[(from, first), (to, end)]| Leg {
            ends: [from, to],
            cells: &self.cells[first..end],
        })
    }
}
