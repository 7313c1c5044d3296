//! A* over the cells, from both ends at once.
//!
//! Cells are large, so a visit is not to a cell's centre but to the best point of the face by which
//! it is entered. The front with fewer open cells goes next. Near a goal in a pocket that is the
//! goal's own front, which leaves the pocket quickly; a search from the other end would first flood
//! all the space outside it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec3, Vec3A};

use super::PathError;
use crate::airspace::{Airspace, Layout, Spot};
use crate::cells::Cell;

/// How much the straight distance that is left counts for. Above 1 the search ends far sooner, and
/// its path may be longer than the best by about as much. Pulling it taut wins back nearly all.
const WEIGHT: f32 = 1.06;

/// A new way into a cell must be shorter by this, in voxels, to be worth a second look.
const WORTHWHILE: f32 = 1e-3;

/// After this many expansions, a search keeps to the trunk of the cells. That spares it most of them,
/// and costs a little length, which would show only on a short path.
const LONG_SEARCH: usize = 400;

const NONE: u32 = u32::MAX;

/// The best known way into a cell from one end. Lengths are in voxels of the finest volume.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    /// Where the cell is entered, in its volume's voxel space.
    pub point: Vec3A,
    pub volume: u32,
    pub cell: Cell,
    /// The join by which it is entered, if that is from another volume.
    join: u32,
    number: u32,
    parent: u32,
    /// The cost so far.
    cost: f32,
    /// The least that the rest can cost; minus infinity once the cell has been expanded.
    left: f32,
}

impl Visit {
    pub fn join(&self) -> Option<usize> {
        (self.join != NONE).then_some(self.join as usize)
    }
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
    /// The other end, in each volume's voxel space.
    targets: Vec<Vec3A>,
}

impl Front {
    fn begin(&mut self, layout: &Layout, Spot { volume, cell, point }: Spot, target: DVec3) {
        self.visits.clear();
        self.open.clear();
        if self.visit_of.len() < layout.cell_count {
            self.visit_of = vec![0; layout.cell_count];
        }
        self.targets.clear();
        let seen = layout.octrees().map(|(_, octree)| octree.grid().to_local(target).as_vec3a());
        self.targets.extend(seen);
        let (point, number) = (point.as_vec3a(), layout.number(volume, cell));
        let (join, parent) = (NONE, NONE);
        self.offer(&Visit { point, volume, cell, join, number, parent, cost: 0.0, left: 0.0 });
    }

    #[inline]
    fn find(&self, number: u32) -> Option<u32> {
        let index = self.visit_of[number as usize];
        self.visits.get(index as usize).is_some_and(|visit| visit.number == number).then_some(index)
    }

    /// Keeps a way into a cell if it is the best so far, and returns its index.
    #[inline]
    fn offer(&mut self, visit: &Visit) -> Option<u32> {
        let index = match self.find(visit.number) {
            Some(known) => {
                let old = &mut self.visits[known as usize];
                if old.cost + old.left <= visit.cost + visit.left + WORTHWHILE {
                    return None;
                }
                *old = *visit;
                known
            }
            None => {
                self.visit_of[visit.number as usize] = self.visits.len() as u32;
                self.visits.push(*visit);
                self.visits.len() as u32 - 1
            }
        };
        let rank = visit.cost + WEIGHT * visit.left;
        self.open.push(Reverse(u64::from(rank.to_bits()) << 32 | u64::from(index)));
        Some(index)
    }

    /// The rank and index of the open visit that is next.
    #[inline]
    fn next(&mut self) -> Option<(f32, u32)> {
        loop {
            let Reverse(entry) = *self.open.peek()?;
            if self.visits[entry as u32 as usize].left != f32::NEG_INFINITY {
                return Some((f32::from_bits((entry >> 32) as u32), entry as u32));
            }
            self.open.pop();
        }
    }

    /// Closes a visit, and lists the ways on from it. All the arithmetic is done here, ahead of the
    /// comparisons, whose branches cannot be predicted.
    fn expand(&mut self, space: &Airspace, index: u32, is_long: bool, steps: &mut Vec<Visit>) {
        self.open.pop();
        self.visits[index as usize].left = f32::NEG_INFINITY;
        let from = Visit { parent: index, join: NONE, ..self.visits[index as usize] };
        let (layout, has_rules) = (&*space.layout, space.has_rules());
        let member = &layout.volumes[from.volume as usize];
        let (graph, target) = (&member.octree.graph, self.targets[from.volume as usize]);
        let factor = if has_rules { space.factor(from.volume, from.cell) } else { 1.0 };
        let (per_voxel, least) = (member.scale * factor, member.scale * space.cheapest);
        let (low, high) = graph.bounds(from.cell).corners();
        steps.clear();
        // A front that is still among the crumbs finds the trunk by going inward.
        let inward = is_long.then(|| graph.inward(from.cell));
        let back = self.visits[index as usize].parent;
        let back = self.visits.get(back as usize).map_or(NONE, |visit| visit.number);
        for cell in graph.neighbours(from.cell) {
            let number = member.first_cell + graph.number(cell);
            if number == back
                || inward.is_some_and(|inward| cell != inward && !member.is_in_trunk(cell))
            {
                continue;
            }
            let (min, max) = graph.bounds(cell).corners();
            let point = crossing(from.point, target, low.max(min), high.min(max));
            let cost = from.cost + per_voxel * from.point.distance(point);
            steps.push(Visit {
                point,
                cell,
                number,
                cost,
                left: least * point.distance(target),
                ..from
            });
        }
        for (join, link) in layout.joins_from(from.number) {
            let (Spot { volume, cell, .. }, point) = (link.to, link.to.point.as_vec3a());
            let to_join = per_voxel * from.point.distance(link.from.point.as_vec3a());
            let cost = from.cost + to_join + factor * link.length;
            let least = layout.volumes[volume as usize].scale * space.cheapest;
            let left = least * point.distance(self.targets[volume as usize]);
            let number = layout.number(volume, cell);
            steps.push(Visit { point, volume, cell, join, number, parent: index, cost, left });
        }
        if has_rules {
            steps.retain(|step| space.factor(step.volume, step.cell).is_finite());
        }
    }
}

/// The two visits to one cell that give the cheapest path so far.
#[derive(Clone, Copy)]
struct Meeting {
    cost: f32,
    visits: [u32; 2],
}

/// A search that can be paused, and its scratch memory. Front 0 is the start's.
#[derive(Default)]
pub(super) struct Search {
    fronts: [Front; 2],
    steps: Vec<Visit>,
    best: Option<Meeting>,
    /// The front and the visit of each expansion, in order.
    expanded: Vec<(usize, u32)>,
}

impl Search {
    /// The ends must be on one island.
    pub fn begin(&mut self, space: &Airspace, ends: [Spot; 2]) {
        for (side, front) in self.fronts.iter_mut().enumerate() {
            front.begin(&space.layout, ends[side], space.layout.world(&ends[1 - side]));
        }
        self.best = None;
        self.expanded.clear();
        self.note_meeting(space, 0, 0);
    }

    /// Goes on until the fronts have met by the best way, or `budget` more cells are expanded.
    pub fn advance(&mut self, space: &Airspace, mut budget: u32) -> Result<(), PathError> {
        loop {
            let next = [self.fronts[0].next(), self.fronts[1].next()];
            if let Some(best) = self.best
                && next.iter().any(|next| next.is_none_or(|(rank, _)| rank >= best.cost))
            {
                return Ok(());
            }
            // One front may run through all the trunk while the other has yet to come to it.
            let open = |side: &usize| self.fronts[*side].open.len();
            let waiting = (0..2).filter_map(|side| Some((side, next[side]?.1)));
            let (side, index) =
                waiting.min_by_key(|(side, _)| open(side)).ok_or(PathError::Unreachable)?;
            budget = budget.checked_sub(1).ok_or(PathError::BudgetSpent)?;
            self.expanded.push((side, index));
            self.fronts[side].expand(
                space,
                index,
                self.expanded.len() > LONG_SEARCH,
                &mut self.steps,
            );
            for step in 0..self.steps.len() {
                if let Some(index) = self.fronts[side].offer(&self.steps[step]) {
                    self.note_meeting(space, side, index);
                }
            }
        }
    }

    #[inline(always)]
    fn note_meeting(&mut self, space: &Airspace, side: usize, index: u32) {
        let ours = &self.fronts[side].visits[index as usize];
        let Some(other) = self.fronts[1 - side].find(ours.number) else { return };
        let theirs = &self.fronts[1 - side].visits[other as usize];
        let scale = space.layout.volumes[ours.volume as usize].scale;
        let across =
            scale * space.factor(ours.volume, ours.cell) * ours.point.distance(theirs.point);
        let cost = ours.cost + across + theirs.cost;
        if self.best.is_none_or(|best| cost < best.cost) {
            let visits = if side == 0 { [index, other] } else { [other, index] };
            self.best = Some(Meeting { cost, visits });
        }
    }

    /// The visits from the cell where the fronts met back to one of the ends.
    pub fn trail(&self, side: usize) -> impl Iterator<Item = &Visit> {
        let visits = &self.fronts[side].visits;
        let first = self.best.map(|best| &visits[best.visits[side] as usize]);
        std::iter::successors(first, |visit| visits.get(visit.parent as usize))
    }

    /// Each expansion so far: its front, its visit, and the visit before that.
    pub fn expansions(&self) -> impl Iterator<Item = (usize, &Visit, &Visit)> {
        self.expanded.iter().map(|&(side, index)| {
            let visits = &self.fronts[side].visits;
            let visit = &visits[index as usize];
            (side, visit, visits.get(visit.parent as usize).unwrap_or(visit))
        })
    }
}

/// About the best point at which to pass through a face on the way from `from` to `to`.
#[inline]
fn crossing(from: Vec3A, to: Vec3A, min: Vec3A, max: Vec3A) -> Vec3A {
    let onto = |point: Vec3A| point.max(min).min(max);
    let (before, after) = (from.distance(onto(from)), to.distance(onto(to)));
    onto(from.lerp(to, before / (before + after + 1e-6)))
}
