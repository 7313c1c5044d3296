//! The cells of a finished search, from start to goal, cut wherever they change volume.

use super::links::LinkSearch;
use super::search::{Search, Visit};
use crate::airspace::{Layout, Spot};
use crate::cells::CellBox;

/// A cell, and the join by which it was entered.
type Step = (CellBox, Option<usize>);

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
        let step = |it: &Visit| (*layout.octree(it.volume).graph.bounds(it.cell), it.join());
        self.begin(search.trail(0).map(step), layout, ends[0]);
        self.cells.pop();
        self.follow(search.trail(1).map(step), layout, ends[1]);
    }

    pub fn read_links(&mut self, search: &LinkSearch, layout: &Layout, ends: [Spot; 2]) {
        let steps = search.trail().map(|it| (CellBox::new(it.voxels.min, it.voxels.max), it.join));
        self.begin(steps, layout, ends[0]);
        self.spots.push((ends[1], self.cells.len()));
    }

    /// From a trail that leads back to the start.
    fn begin(&mut self, trail: impl Iterator<Item = Step>, layout: &Layout, start: Spot) {
        self.cells.clear();
        self.spots.clear();
        self.follow(trail, layout, start);
        self.cells.reverse();
        self.spots.reverse();
        self.spots.iter_mut().for_each(|(_, before)| *before = self.cells.len() - *before);
    }

    fn follow(&mut self, trail: impl Iterator<Item = Step>, layout: &Layout, end: Spot) {
        for (cell, join) in trail {
            self.cells.push(cell);
            if let Some(join) = join.map(|index| &layout.joins[index]) {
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
