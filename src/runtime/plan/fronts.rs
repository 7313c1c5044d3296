//! What the search over cells knows from each end, and where the two have met.
//!
//! A cell is visited at a point, and a large cell's best point depends on where the path leaves it.
//! Keeping only the visit that looks best for the goal would lose the way round the other side of a
//! pillar. So a cell may have several, as long as none is *dominated*: reached about as cheaply by
//! flying straight across the cell from another.

use glam::Vec3A;

use super::frontier::{OpenList, SparseMap};
use super::heuristic::Metric;
use super::sheets::Sheets;
use crate::space::{Spot, View};

/// A new way into a cell must be shorter by this, in voxels, to be worth a second look.
const WORTHWHILE: f32 = 1e-3;
/// Passing through a cell counts as at least this many voxels, so that no path grazes a dear zone.
const LEAST_PASSAGE: f32 = 1.0 / 16.0;
/// Set in an item of the open list that is the index of a [`Part`], and not of a visit.
const IS_PART: u32 = 1 << 31;
/// In place of an index.
const NONE: u32 = u32::MAX;

/// A way into a cell. Costs are in voxels of the finest volume.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Where the cell is entered, in its volume's voxel space.
    pub point: Vec3A,
    pub sheet: u32,
    pub cell: u32,
    pub cost: f32,
    pub heuristic: f32,
}

impl Step {
    /// The first step of a front.
    pub fn at(end: &Spot, sheet: u32) -> Self {
        Self { point: end.point.as_vec3a(), sheet, cell: end.cell, cost: 0.0, heuristic: 0.0 }
    }
}

/// A step that has been taken.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub step: Step,
    parent: u32,
    join: u32,
    /// The next visit to the same cell.
    sibling: u32,
    is_closed: bool,
}

impl Visit {
    /// The index of the join by which it came, if that was from another volume.
    pub fn join(&self) -> Option<u32> {
        (self.join != NONE).then_some(self.join)
    }
}

/// The cost of a line through a cell, where a voxel's length costs `per_voxel`.
#[inline]
pub(super) fn passage(from: Vec3A, to: Vec3A, metric: Metric, per_voxel: f32) -> f32 {
    (per_voxel * metric.distance(from, to)).max((per_voxel - 1.0) * LEAST_PASSAGE)
}

/// A part of an expansion that has been put off.
#[derive(Clone, Copy)]
pub(super) enum Part {
    SmallNeighbours,
    Portal(u32),
    Join(u32),
}

#[derive(Default)]
struct Front {
    /// By the numbers of their cells.
    visits: SparseMap<Visit>,
    open: OpenList,
}

/// Side 0 is the start's.
#[derive(Default)]
pub(super) struct Fronts {
    sides: [Front; 2],
    /// Each with its visit.
    parts: Vec<(u32, Part)>,
    /// The side and the visit of each expansion, in order.
    pub closed: Vec<(usize, u32)>,
    /// The two visits to one cell that give the cheapest path so far, and its cost.
    meeting: Option<[Visit; 2]>,
    pub least_cost: f32,
    /// How much the heuristic counts for.
    weight: f32,
    /// By how much a second visit to a cell must beat the way across from the first.
    margin: f32,
}

impl Fronts {
    pub fn begin(&mut self, weight: f32, margin: f32) {
        for front in &mut self.sides {
            front.visits.clear();
            front.open.clear();
        }
        self.parts.clear();
        self.closed.clear();
        (self.meeting, self.least_cost, self.weight, self.margin) =
            (None, f32::INFINITY, weight, margin);
    }

    /// Makes room for cells with numbers below `count`.
    #[inline]
    pub fn reserve(&mut self, count: u32) {
        self.sides.iter_mut().for_each(|front| front.visits.reserve(count));
    }

    #[inline]
    pub fn rank(&self, cost: f32, heuristic: f32) -> f32 {
        cost + self.weight * heuristic
    }

    /// The side with less to look at.
    #[inline]
    pub fn smaller_side(&self) -> usize {
        usize::from(self.sides[1].open.len() < self.sides[0].open.len())
    }

    /// What is next on one side, unless nothing there can better the meeting: its rank, its visit,
    /// and the part of that visit's expansion if it has been closed already.
    #[inline]
    pub fn peek(&mut self, side: usize) -> Option<(f32, u32, Option<Part>)> {
        let Front { visits, open } = &mut self.sides[side];
        loop {
            let (rank, item) = open.peek().filter(|&(rank, _)| rank < self.least_cost)?;
            if item & IS_PART != 0 {
                let (visit, part) = self.parts[(item & !IS_PART) as usize];
                return Some((rank, visit, Some(part)));
            }
            // A visit that was bettered is in the list twice.
            if !visits[item].is_closed {
                return Some((rank, item, None));
            }
            open.pop();
        }
    }

    #[inline]
    pub fn pop(&mut self, side: usize) {
        self.sides[side].open.pop();
    }

    #[inline]
    pub fn close(&mut self, side: usize, visit: u32) {
        self.sides[side].visits[visit].is_closed = true;
        self.closed.push((side, visit));
    }

    #[inline]
    pub fn put_off(&mut self, side: usize, rank: f32, visit: u32, part: Part) {
        if rank < self.least_cost {
            self.sides[side].open.push(rank, IS_PART | self.parts.len() as u32);
            self.parts.push((visit, part));
        }
    }

    /// A visit's step, and the one before it; for an end, its own again.
    #[inline]
    pub fn steps(&self, side: usize, visit: u32) -> [&Step; 2] {
        let (visits, visit) = (&self.sides[side].visits.values, &self.sides[side].visits[visit]);
        [&visit.step, &visits.get(visit.parent as usize).unwrap_or(visit).step]
    }

    /// Takes a step from a visit, or from nowhere at an end, unless it is dominated.
    #[inline(always)]
    pub fn take(
        &mut self,
        space: View,
        sheets: &Sheets,
        side: usize,
        step: &Step,
        from: Option<(u32, Option<u32>)>,
    ) {
        let rank = self.rank(step.cost, step.heuristic);
        if rank >= self.least_cost {
            return;
        }
        let (parent, join) =
            from.map_or((NONE, NONE), |(parent, join)| (parent, join.unwrap_or(NONE)));
        let visit = Visit { step: *step, parent, join, sibling: NONE, is_closed: false };
        let (sheet, front) = (&sheets[step.sheet], &mut self.sides[side]);
        let number = sheet.first_cell + step.cell;
        let index = match front.visits.find(number) {
            None => front.visits.add(number, visit),
            Some(first) => match front.add_sibling(
                first,
                &visit,
                sheet.metric(),
                sheet.per_voxel(space, step.cell),
                self.margin,
            ) {
                Some(index) => index,
                None => return,
            },
        };
        front.open.push(rank, index);
        if let Some(first) = self.sides[1 - side].visits.find(number) {
            self.meet(side, &visit, first, sheet.metric(), sheet.per_voxel(space, step.cell));
        }
    }

    /// Weighs a visit against those that the other side has made to its cell.
    fn meet(&mut self, side: usize, ours: &Visit, first: u32, metric: Metric, per_voxel: f32) {
        let visits = &self.sides[1 - side].visits.values;
        let all =
            std::iter::successors(visits.get(first as usize), |it| visits.get(it.sibling as usize));
        for theirs in all {
            let cost = ours.step.cost
                + passage(ours.step.point, theirs.step.point, metric, per_voxel)
                + theirs.step.cost;
            if cost < self.least_cost {
                self.least_cost = cost;
                self.meeting = Some(if side == 0 { [*ours, *theirs] } else { [*theirs, *ours] });
            }
        }
    }

    /// Takes a step as the whole of side 1, if side 0 has come to its cell. That side can still go on.
    pub fn meet_at(&mut self, sheets: &Sheets, step: Step) -> Option<()> {
        let visits = &self.sides[0].visits;
        let ours = visits[visits.find(sheets[step.sheet].first_cell + step.cell)?];
        self.meeting = Some([ours, Visit { step, parent: NONE, join: NONE, ..ours }]);
        Some(())
    }

    pub fn has_met(&self) -> bool {
        self.meeting.is_some()
    }

    /// The visits from the cell where the fronts met back to one of the ends.
    pub fn trail(&self, side: usize) -> impl Iterator<Item = &Visit> {
        let first = self.meeting.as_ref().map(|visits| &visits[side]);
        std::iter::successors(first, move |it| {
            self.sides[side].visits.values.get(it.parent as usize)
        })
    }
}

impl Front {
    /// Adds a visit to a cell that has some, in place of an open one that it dominates if there is
    /// one. `None` if it is dominated itself.
    #[inline]
    fn add_sibling(
        &mut self,
        first: u32,
        new: &Visit,
        metric: Metric,
        per_voxel: f32,
        margin: f32,
    ) -> Option<u32> {
        let mut index = first;
        loop {
            let old = &mut self.visits[index];
            let across = per_voxel * metric.distance(old.step.point, new.step.point) - margin;
            let gain = old.step.cost - new.step.cost;
            let looks_better = gain + old.step.heuristic - new.step.heuristic > WORTHWHILE;
            if looks_better & !old.is_closed & (across <= gain) {
                *old = Visit { sibling: old.sibling, ..*new };
                return Some(index);
            }
            if gain + across <= 0.0 {
                return None;
            }
            if old.sibling == NONE {
                let added = self.visits.add_unlisted(*new);
                self.visits[index].sibling = added;
                return Some(added);
            }
            index = old.sibling;
        }
    }
}
