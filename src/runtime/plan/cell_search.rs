//! A* over the cells. Read [`links`](super::links) first: this is the same search, made quick.
//!
//! - **It runs from both ends.** The front with less to look at goes next. Near a goal in a pocket
//!   that is the goal's own, which leaves the pocket quickly; a search from the other end would first
//!   flood all the space outside it.
//! - **Its heuristic is weighted** (Pohl, 1970). The search ends far sooner, and pulling the path
//!   taut wins back most of the length.
//! - **It expands a cell in parts** (Yoshizumi, Miura and Ishida, "A* with Partial Expansion", 2000).
//!   The small neighbours, and each way into another tile, wait in the open list as steps of their
//!   own. Most are never taken, and a tile that is never stepped into is never read.
//! - **It can be guided** by the stages of a [`region_search`](super::region_search). It then keeps
//!   to those regions, in order, and heads for the way out of each.

use std::sync::Arc;

use glam::Vec3A;

use super::frontier::{OpenList, SparseMap};
use super::guide::Waypoint;
use super::heuristic::Heuristic;
use super::{PathError, Search};
use crate::space::{CellBox, Face, Portal, Spot, TileCells, View};

/// A new way into a cell must be shorter by this, in voxels, to be worth a second look.
const WORTHWHILE: f32 = 1e-3;
/// No more small neighbours than this are looked at with the large.
const FEW: usize = 4;
/// Passing through a cell counts as at least this many voxels, so that no path grazes a dear zone.
const LEAST_PASSAGE: f32 = 1.0 / 16.0;

/// How a search trades length for time.
#[derive(Clone, Copy, Default)]
pub(super) struct Haste {
    /// How much the heuristic counts for.
    pub weight: f32,
    /// By how many voxels a cell's small neighbours are put back in the open list.
    pub delay: f32,
}

impl Haste {
    pub fn of(search: Search, is_guided: bool) -> Self {
        let (weight, delay) = match (search, is_guided) {
            (Search::Quickest, _) => (1.2, 8.0),
            (_, true) => (1.1, 4.0),
            (_, false) => (1.06, 0.0),
        };
        Self { weight, delay }
    }
}

/// A tile that the search has read. In a guided search, each waypoint has its own.
pub(super) struct Sheet {
    pub cells: Arc<TileCells>,
    pub volume: u32,
    pub tile: u32,
    /// The number of its first cell. Cells are numbered as their tiles are read.
    first_cell: u32,
    /// Toward the goal, and toward the start.
    heuristics: [Heuristic; 2],
    /// In a guided search: the region to keep to, and the cost from its way out to the goal.
    region: u32,
    rest: f32,
}

/// The best known way into a cell from one end. Costs are in voxels of the finest volume.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    /// Where the cell is entered, in its volume's voxel space.
    pub point: Vec3A,
    pub sheet: u32,
    pub cell: u32,
    /// The index of the join by which it is entered, if that is from another volume.
    pub join: Option<u32>,
    parent: Option<u32>,
    cost: f32,
    heuristic: f32,
    is_closed: bool,
}

/// A part of a visit's expansion that has been put off.
#[derive(Clone, Copy)]
enum Part {
    SmallNeighbours,
    Portal(u32),
    Join(u32),
}

/// Set in an item of the open list that is the index of a [`Part`], and not of a visit.
const IS_PART: u32 = 1 << 31;

/// The search from one end.
#[derive(Default)]
struct Front {
    /// By the numbers of their cells.
    visits: SparseMap<Visit>,
    /// Each with its visit.
    parts: Vec<(u32, Part)>,
    open: OpenList,
}

impl Front {
    /// The rank and the item that are next.
    #[inline]
    fn next(&mut self) -> Option<(f32, u32)> {
        loop {
            let (rank, item) = self.open.peek()?;
            // A visit that was bettered is in the list twice.
            if item & IS_PART != 0 || !self.visits[item].is_closed {
                return Some((rank, item));
            }
            self.open.pop();
        }
    }

    #[inline]
    fn put_off(&mut self, rank: f32, visit: u32, part: Part) {
        self.open.push(rank, IS_PART | self.parts.len() as u32);
        self.parts.push((visit, part));
    }
}

/// The two visits to one cell that give the cheapest path so far.
#[derive(Clone, Copy)]
struct Meeting {
    cost: f32,
    visits: [u32; 2],
}

/// A search that can be paused, and its scratch memory. Side 0 is the start's.
#[derive(Default)]
pub(super) struct CellSearch {
    fronts: [Front; 2],
    /// By the numbers of their tiles, or of their waypoints.
    pub sheets: SparseMap<Sheet>,
    cell_count: u32,
    /// For each volume.
    heuristics: Vec<[Heuristic; 2]>,
    haste: Haste,
    is_guided: bool,
    best: Option<Meeting>,
    /// The side and the visit of each expansion, in order.
    expanded: Vec<(usize, u32)>,
}

impl CellSearch {
    /// Lets go of the tiles.
    pub fn clear(&mut self) {
        for front in &mut self.fronts {
            front.visits.clear();
            front.parts.clear();
            front.open.clear();
        }
        self.sheets.clear();
        self.expanded.clear();
        (self.cell_count, self.best) = (0, None);
    }

    /// The ends must be on one island. `None` if their tiles cannot be read.
    pub fn begin(&mut self, space: View, ends: &[Spot; 2], haste: Haste) -> Option<()> {
        self.clear();
        (self.haste, self.is_guided) = (haste, false);
        self.sheets.reserve(space.layout.tile_count);
        let targets = [&ends[1], &ends[0]].map(|end| space.layout.world(end));
        self.heuristics.clear();
        let toward_ends = |(volume, _)| targets.map(|it| Heuristic::new(&space, volume, it));
        self.heuristics.extend(space.layout.grids().map(toward_ends));
        for (side, end) in ends.iter().enumerate() {
            let sheet = self.read(space, end.volume, end.tile)?;
            self.set_out(space, side, sheet, end);
        }
        Some(())
    }

    /// The same along a guide. All of its tiles are asked for at once.
    pub fn begin_guided(
        &mut self,
        space: View,
        ends: &[Spot; 2],
        guide: &[Waypoint],
        haste: Haste,
    ) -> Option<()> {
        self.clear();
        (self.haste, self.is_guided) = (haste, true);
        self.sheets.reserve(guide.len() as u32);
        for (key, &Waypoint { volume, tile, region, heuristic, rest }) in (0..).zip(guide) {
            if let Some(cells) = space.layout.graph(volume).cells(tile, space.reader) {
                let (first_cell, heuristics) = (self.number(&cells), [heuristic; 2]);
                self.sheets
                    .add(key, Sheet { cells, volume, tile, first_cell, heuristics, region, rest });
            }
        }
        (self.sheets.values.len() == guide.len()).then(|| {
            self.set_out(space, 0, 0, &ends[0]);
            self.set_out(space, 1, guide.len() as u32 - 1, &ends[1]);
        })
    }

    fn set_out(&mut self, space: View, side: usize, sheet: u32, end: &Spot) {
        let (point, cell) = (end.point.as_vec3a(), end.cell);
        let (join, parent, is_closed) = (None, None, false);
        let visit =
            Visit { point, sheet, cell, join, parent, cost: 0.0, heuristic: 0.0, is_closed };
        self.offer(space, side, self.sheets[sheet].first_cell + cell, &visit);
    }

    /// The sheet of a tile, in a search with no guide.
    #[inline]
    fn read(&mut self, space: View, volume: u32, tile: u32) -> Option<u32> {
        let key = space.layout.member(volume).first_tile + tile;
        self.sheets.find(key).or_else(|| {
            let cells = space.layout.graph(volume).cells(tile, space.reader)?;
            let (first_cell, heuristics) = (self.number(&cells), self.heuristics[volume as usize]);
            let sheet = Sheet { cells, volume, tile, first_cell, heuristics, region: 0, rest: 0.0 };
            Some(self.sheets.add(key, sheet))
        })
    }

    /// Numbers a tile's cells, and returns the first.
    fn number(&mut self, cells: &TileCells) -> u32 {
        let first = self.cell_count;
        self.cell_count += cells.boxes.len() as u32;
        self.fronts.iter_mut().for_each(|front| front.visits.reserve(self.cell_count));
        first
    }

    /// Whether it has read or expanded so much that it has lost its way.
    pub fn is_flooding(&self) -> bool {
        const MOST_EXPANSIONS: usize = 4096;
        const MOST_CELLS: u32 = 1 << 17;
        !self.is_guided && (self.expanded.len() > MOST_EXPANSIONS || self.cell_count > MOST_CELLS)
    }

    /// Goes on until the fronts have met by the best way, and says so; or until it is flooding.
    pub fn advance(&mut self, space: View, budget: &mut u32) -> Result<bool, PathError> {
        while !self.is_flooding() {
            let next = [self.fronts[0].next(), self.fronts[1].next()];
            let is_backward =
                !self.is_guided && self.fronts[1].open.len() < self.fronts[0].open.len();
            let side = usize::from(is_backward);
            if let Some(best) = self.best {
                let is_done = |side: usize| next[side].is_none_or(|(rank, _)| rank >= best.cost);
                if is_done(0) || (!self.is_guided && is_done(1)) {
                    return Ok(true);
                }
            }
            let (rank, item) = next[side].ok_or(PathError::Unreachable)?;
            if item & IS_PART == 0 {
                *budget = budget.checked_sub(1).ok_or(PathError::BudgetSpent)?;
                self.fronts[side].open.pop();
                self.expand(space, side, item, rank);
            } else {
                let (visit, part) = self.fronts[side].parts[(item & !IS_PART) as usize];
                // The part stays in the list until its tile has come.
                let sheet =
                    self.sheet_beyond(space, side, visit, part).ok_or(PathError::Waiting)?;
                self.fronts[side].open.pop();
                self.take_up(space, side, visit, part, sheet);
            }
        }
        Ok(false)
    }

    /// Closes a visit, steps to its large neighbours, and puts off the rest.
    fn expand(&mut self, space: View, side: usize, current: u32, rank: f32) {
        self.fronts[side].visits[current].is_closed = true;
        self.expanded.push((side, current));
        let from = self.departure(space, side, current);
        let Sheet { ref cells, volume, tile, heuristics, rest, .. } = self.sheets[from.sheet];
        let [large, small] = cells.neighbours_by_size(from.cell).map(<[u32]>::len);
        if small <= FEW {
            self.step_within(space, &from, 0..large + small);
        } else {
            self.step_within(space, &from, 0..large);
            self.fronts[side].put_off(rank + self.haste.delay, current, Part::SmallNeighbours);
        }

        let (graph, heuristic, weight) =
            (space.layout.graph(volume), heuristics[side], self.haste.weight);
        let rank_through = |opening: &CellBox| {
            let point = opening.crossing(from.point, heuristic.target);
            from.cost_to(point) + weight * (heuristic.from(point) + rest)
        };
        let bounds = CellBox::from(graph.tile(tile).recipe.bounds);
        let is_outer =
            (from.bounds.min.cmpeq(bounds.min) | from.bounds.max.cmpeq(bounds.max)).any();
        for (number, portal, beyond) in graph.exits(tile, from.region).take_while(|_| is_outer) {
            let opening = from.bounds.shared_with(&portal.opening());
            if opening.has_area()
                && portal.side != Portal::WITHIN
                && self.may_enter(space, &from, [volume, beyond, portal.regions[1]])
            {
                let part = Part::Portal(number);
                let is_cheap = self.is_guided || graph.nodes[beyond as usize].is_whole;
                match is_cheap.then(|| self.sheet_beyond(space, side, current, part)).flatten() {
                    Some(sheet) => self.step_across(space, &from, portal, sheet),
                    None => self.fronts[side].put_off(rank_through(&opening), current, part),
                }
            }
        }
        for (index, join) in space.layout.joins_from([volume, tile, from.region, from.cell]) {
            if self.may_enter(space, &from, [join.to.volume, join.to.tile, join.to.region]) {
                self.fronts[side].put_off(
                    rank_through(&join.openings[0]),
                    current,
                    Part::Join(index),
                );
            }
        }
    }

    /// Whether a step may lead to another region, given as its volume, its tile and itself.
    #[inline]
    fn may_enter(&self, space: View, from: &Departure, [volume, tile, region]: [u32; 3]) -> bool {
        if !self.is_guided {
            return space.factor(volume, tile, region).is_finite();
        }
        let next = self.sheets.values.get(from.sheet as usize + 1);
        next.is_some_and(|next| [next.volume, next.tile, next.region] == [volume, tile, region])
    }

    /// The sheet that a part leads to; `None` if its tile cannot be read.
    #[inline]
    fn sheet_beyond(&mut self, space: View, side: usize, visit: u32, part: Part) -> Option<u32> {
        let sheet = self.fronts[side].visits[visit].sheet;
        let Sheet { volume, tile, .. } = self.sheets[sheet];
        match part {
            Part::SmallNeighbours => Some(sheet),
            _ if self.is_guided => Some(sheet + 1),
            Part::Portal(number) => {
                self.read(space, volume, space.layout.graph(volume).portal(tile, number).1)
            }
            Part::Join(index) => {
                let Spot { volume, tile, .. } = space.layout.joins[index as usize].to;
                self.read(space, volume, tile)
            }
        }
    }

    fn take_up(&mut self, space: View, side: usize, visit: u32, part: Part, sheet: u32) {
        let from = self.departure(space, side, visit);
        let Sheet { ref cells, volume, tile, heuristics, .. } = self.sheets[from.sheet];
        match part {
            Part::SmallNeighbours => {
                let [large, small] = cells.neighbours_by_size(from.cell).map(<[u32]>::len);
                self.step_within(space, &from, large..large + small);
            }
            Part::Portal(number) => {
                self.step_across(
                    space,
                    &from,
                    space.layout.graph(volume).portal(tile, number).0,
                    sheet,
                );
            }
            Part::Join(index) => {
                let join = &space.layout.joins[index as usize];
                let exit = join.openings[0].crossing(from.point, heuristics[side].target);
                let (point, gap) = space.layout.across(join, exit);
                let (beyond, cost) =
                    (&self.sheets[sheet], from.cost_to(exit) + from.per_voxel * gap);
                let visit = Visit {
                    join: Some(index),
                    ..from.visit(beyond, sheet, join.to.cell, point, cost)
                };
                self.offer(space, side, beyond.first_cell + join.to.cell, &visit);
            }
        }
    }

    /// Steps to some of a cell's neighbours in its own tile.
    #[inline]
    fn step_within(&mut self, space: View, from: &Departure, places: std::ops::Range<usize>) {
        let Self { sheets, fronts, best, haste, is_guided, .. } = self;
        let (own, next) = (&sheets[from.sheet], sheets.values.get(from.sheet as usize + 1));
        for &cell in &own.cells.neighbours(from.cell)[places] {
            let (mut index, mut sheet) = (from.sheet, own);
            let region = own.cells.region_of[cell as usize];
            if region != from.region {
                let is_next =
                    |it: &&Sheet| (it.volume, it.tile, it.region) == (own.volume, own.tile, region);
                match next.filter(is_next) {
                    Some(next) if *is_guided => (index, sheet) = (index + 1, next),
                    _ if *is_guided || space.factor(own.volume, own.tile, region).is_infinite() => {
                        continue;
                    }
                    _ => {}
                }
            }
            step(space, fronts, best, haste.weight, from, sheet, index, cell);
        }
    }

    /// Steps to the cells of the next tile that share a face with this one, in a portal's region.
    fn step_across(&mut self, space: View, from: &Departure, portal: &Portal, index: u32) {
        let Self { sheets, fronts, best, haste, .. } = self;
        let (sheet, side) = (&sheets[index], usize::from(portal.side));
        if let [_] = *sheet.cells.boxes {
            if from.bounds.shared_with(&sheet.cells.boxes[0]).has_area() {
                step(space, fronts, best, haste.weight, from, sheet, index, 0);
            }
            return;
        }
        let corner = space.layout.graph(sheet.volume).tile(sheet.tile).recipe.bounds.min.as_vec3a();
        let face = Face::within(&from.bounds.shared_with(&portal.opening()), side / 2, corner);
        sheet.cells.skin.for_each_overlap(side ^ 1, face, |_, cell, _| {
            if sheet.cells.region_of[cell as usize] == portal.regions[1] {
                step(space, fronts, best, haste.weight, from, sheet, index, cell);
            }
        });
    }

    #[inline]
    fn departure(&self, space: View, side: usize, index: u32) -> Departure {
        let Visit { point, sheet, cell, cost, .. } = self.fronts[side].visits[index];
        let Sheet { ref cells, volume, tile, .. } = self.sheets[sheet];
        let (bounds, region) = (cells.boxes[cell as usize], cells.region_of[cell as usize]);
        let per_voxel = space.layout.member(volume).scale * space.factor(volume, tile, region);
        Departure { side, index, sheet, cell, region, bounds, point, cost, per_voxel }
    }

    fn offer(&mut self, space: View, side: usize, number: u32, visit: &Visit) {
        let sheet = &self.sheets[visit.sheet];
        offer(
            space,
            &mut self.fronts,
            &mut self.best,
            self.haste.weight,
            side,
            sheet,
            number,
            visit,
        );
    }

    /// The visits from the cell where the fronts met back to one of the ends.
    pub fn trail(&self, side: usize) -> impl Iterator<Item = &Visit> {
        let visits = &self.fronts[side].visits;
        let first = self.best.map(|best| &visits[best.visits[side]]);
        std::iter::successors(first, |visit| Some(&visits[visit.parent?]))
    }

    /// Each expansion so far: its side, its visit, and the visit before that.
    pub fn expansions(&self) -> impl Iterator<Item = (usize, &Visit, &Visit)> {
        self.expanded.iter().map(|&(side, index)| {
            let visits = &self.fronts[side].visits;
            (side, &visits[index], &visits[visits[index].parent.unwrap_or(index)])
        })
    }
}

/// A visit that is being left.
struct Departure {
    side: usize,
    index: u32,
    sheet: u32,
    cell: u32,
    region: u32,
    bounds: CellBox,
    point: Vec3A,
    cost: f32,
    /// What a voxel's length costs in its cell.
    per_voxel: f32,
}

impl Departure {
    #[inline]
    fn cost_to(&self, point: Vec3A) -> f32 {
        let distance = self.point.distance(point);
        self.cost + (self.per_voxel * distance).max((self.per_voxel - 1.0) * LEAST_PASSAGE)
    }

    #[inline]
    fn visit(&self, beyond: &Sheet, sheet: u32, cell: u32, point: Vec3A, cost: f32) -> Visit {
        let heuristic = beyond.heuristics[self.side].from(point) + beyond.rest;
        let (join, parent) = (None, Some(self.index));
        Visit { point, sheet, cell, join, parent, cost, heuristic, is_closed: false }
    }
}

#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn step(
    space: View,
    fronts: &mut [Front; 2],
    best: &mut Option<Meeting>,
    weight: f32,
    from: &Departure,
    sheet: &Sheet,
    index: u32,
    cell: u32,
) {
    let (number, visits) = (sheet.first_cell + cell, &fronts[from.side].visits);
    if visits.find(number).is_some_and(|known| visits[known].is_closed) {
        return;
    }
    let face = from.bounds.shared_with(&sheet.cells.boxes[cell as usize]);
    let point = face.crossing(from.point, sheet.heuristics[from.side].target);
    let visit = from.visit(sheet, index, cell, point, from.cost_to(point));
    offer(space, fronts, best, weight, from.side, sheet, number, &visit);
}

/// Opens a way into a cell, unless one as good is known.
#[inline(always)]
#[allow(clippy::too_many_arguments)]
fn offer(
    space: View,
    fronts: &mut [Front; 2],
    best: &mut Option<Meeting>,
    weight: f32,
    side: usize,
    sheet: &Sheet,
    number: u32,
    visit: &Visit,
) {
    let front = &mut fronts[side];
    let index = match front.visits.find(number) {
        Some(known) => {
            let old = &mut front.visits[known];
            if old.is_closed
                || old.cost + old.heuristic <= visit.cost + visit.heuristic + WORTHWHILE
            {
                return;
            }
            *old = *visit;
            known
        }
        None => front.visits.add(number, *visit),
    };
    front.open.push(visit.cost + weight * visit.heuristic, index);
    let Some(other) = fronts[1 - side].visits.find(number) else { return };
    let theirs = &fronts[1 - side].visits[other];
    let region = sheet.cells.region_of[visit.cell as usize];
    let per_voxel =
        space.layout.member(sheet.volume).scale * space.factor(sheet.volume, sheet.tile, region);
    let across =
        (per_voxel * visit.point.distance(theirs.point)).max((per_voxel - 1.0) * LEAST_PASSAGE);
    let cost = visit.cost + across + theirs.cost;
    if best.is_none_or(|best| cost < best.cost) {
        *best =
            Some(Meeting { cost, visits: if side == 0 { [index, other] } else { [other, index] } });
    }
}
