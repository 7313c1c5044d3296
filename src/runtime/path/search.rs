//! A* over the cells, from both ends at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec3, Vec3A};

use super::PathError;
use crate::cells::{Cell, CellBox, CellGraph};

/// How much the distance still to go counts for, against the length so far.
const WEIGHT: f32 = 1.2;
const NONE: u32 = u32::MAX;

/// One end of a query, in voxel space.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub point: DVec3,
    pub cell: Cell,
}

/// The best known way into a cell from one end.
#[derive(Clone, Copy)]
struct Visit {
    /// Where the cell is entered.
    point: Vec3A,
    cell: Cell,
    number: u32,
    parent: u32,
    /// The length so far.
    cost: f32,
    expanded: bool,
}

/// The search from one end.
#[derive(Default)]
struct Front {
    visits: Vec<Visit>,
    /// For each cell, its index in `visits`. Entries left by earlier queries are told apart by
    /// looking at the visit, so this is never cleared.
    visit_of: Vec<u32>,
    /// A rank's bits above a visit's index. Positive floats sort as their bits do.
    open: BinaryHeap<Reverse<u64>>,
    target: Vec3A,
}

impl Front {
    fn begin(&mut self, graph: &CellGraph, end: End, target: DVec3) {
        self.visits.clear();
        self.open.clear();
        if self.visit_of.len() < graph.cell_count() {
            self.visit_of = vec![0; graph.cell_count()];
        }
        self.target = target.as_vec3a();
        let number = graph.number(end.cell);
        self.visits.push(Visit {
            point: end.point.as_vec3a(),
            cell: end.cell,
            number,
            parent: NONE,
            cost: 0.0,
            expanded: false,
        });
        self.visit_of[number as usize] = 0;
        self.open.push(Reverse(0));
    }

    #[inline]
    fn find(&self, number: u32) -> Option<u32> {
        let index = self.visit_of[number as usize];
        self.visits.get(index as usize).is_some_and(|visit| visit.number == number).then_some(index)
    }

    /// The cells from a visit back to this front's end.
    fn trail(&self, visit: u32) -> impl Iterator<Item = Cell> {
        let parent = |visit: &&Visit| self.visits.get(visit.parent as usize);
        std::iter::successors(self.visits.get(visit as usize), parent).map(|visit| visit.cell)
    }
}

/// Scratch memory for finding a chain of cells.
#[derive(Default)]
pub(super) struct Search {
    fronts: [Front; 2],
    chain: Vec<CellBox>,
}

impl Search {
    /// The boxes of a chain of cells from the first end to the second. They must be on one island.
    pub fn run(
        &mut self,
        graph: &CellGraph,
        ends: [End; 2],
        budget: u32,
    ) -> Result<&[CellBox], PathError> {
        self.fronts[0].begin(graph, ends[0], ends[1].point);
        self.fronts[1].begin(graph, ends[1], ends[0].point);
        let (mut best, mut meeting) = (f32::INFINITY, None);
        let mut spent = 0;
        loop {
            let [forward, backward] = &mut self.fronts;
            let top = |front: &Front| {
                front
                    .open
                    .peek()
                    .map_or(f32::INFINITY, |entry| f32::from_bits((entry.0 >> 32) as u32))
            };
            if top(forward).max(top(backward)) >= best {
                break;
            }
            let is_forward = forward.open.len() <= backward.open.len();
            let (ours, theirs) = if is_forward { (forward, backward) } else { (backward, forward) };
            let Some(Reverse(entry)) = ours.open.pop() else {
                break;
            };
            let index = entry as u32;
            let from = ours.visits[index as usize];
            if from.expanded {
                continue;
            }
            if spent == budget {
                meeting.ok_or(PathError::BudgetSpent)?;
                break;
            }
            spent += 1;
            ours.visits[index as usize].expanded = true;
            let (low, high) = graph.bounds(from.cell).corners();
            graph.for_each_neighbour(from.cell, |cell, number, bounds| {
                let known = ours.find(number);
                if known.is_some_and(|known| ours.visits[known as usize].expanded) {
                    return;
                }
                let (min, max) = bounds.corners();
                let point = crossing(from.point, ours.target, low.max(min), high.min(max));
                let cost = from.cost + from.point.distance(point);
                let left = point.distance(ours.target);
                if let Some(known) = known {
                    let old = &ours.visits[known as usize];
                    if old.cost + old.point.distance(ours.target) <= cost + left + 1e-3 {
                        return;
                    }
                }
                let visit = Visit { point, cell, number, parent: index, cost, expanded: false };
                let slot = known.unwrap_or(ours.visits.len() as u32);
                match known {
                    Some(known) => ours.visits[known as usize] = visit,
                    None => ours.visits.push(visit),
                }
                ours.visit_of[number as usize] = slot;
                let rank = cost + WEIGHT * left;
                ours.open.push(Reverse(u64::from(rank.to_bits()) << 32 | u64::from(slot)));
                if let Some(other) = theirs.find(number) {
                    let met = &theirs.visits[other as usize];
                    let total = cost + point.distance(met.point) + met.cost;
                    if total < best {
                        (best, meeting) =
                            (total, Some(if is_forward { [slot, other] } else { [other, slot] }));
                    }
                }
            });
        }
        let [forward, backward] = meeting.ok_or(PathError::Unreachable)?;
        self.chain.clear();
        self.chain.extend(self.fronts[0].trail(forward).map(|cell| *graph.bounds(cell)));
        self.chain.reverse();
        self.chain.extend(self.fronts[1].trail(backward).skip(1).map(|cell| *graph.bounds(cell)));
        Ok(&self.chain)
    }
}

/// About the best point at which to pass through a face on the way from `from` to `to`.
#[inline]
fn crossing(from: Vec3A, to: Vec3A, min: Vec3A, max: Vec3A) -> Vec3A {
    let onto = |point: Vec3A| point.max(min).min(max);
    let (before, after) = (from.distance(onto(from)), to.distance(onto(to)));
    let first = onto(from.lerp(to, before / (before + after + 1e-6)));
    let (before, after) = (from.distance(first), to.distance(first));
    onto(from.lerp(to, before / (before + after + 1e-6)))
}
