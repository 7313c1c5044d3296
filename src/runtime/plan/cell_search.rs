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
//! - **It may visit a cell more than once**, as [`fronts`](super::fronts) explains.
//! - **It can be guided** by the stages of a [`region_search`](super::region_search). It then keeps
//!   to those regions, in order, and heads for the way out of each.

use glam::Vec3A;

use super::fronts::{Fronts, Part, Step, passage};
use super::guide::Waypoint;
use super::heuristic::Metric;
use super::sheets::{Sheet, Sheets};
use super::{PathError, Search};
use crate::space::{CellBox, Face, Portal, Spot, View};

/// No more small neighbours than this are looked at with the large.
const FEW: usize = 4;
/// A search with no guide that has expanded or read more cells than these has lost its way.
const MOST_EXPANDED: usize = 1 << 14;
const MOST_READ: u32 = 1 << 17;

/// How a search trades length for time.
struct Haste {
    /// How much the heuristic counts for.
    weight: f32,
    /// By how many voxels a cell's small neighbours are put back in the open list.
    delay: f32,
    /// What a second visit to a cell must save, as a share of the straight distance between the ends.
    margin: f32,
}

impl Haste {
    fn of(search: Search, is_guided: bool) -> Self {
        let (weight, delay, margin) = match (search, is_guided) {
            (Search::Quickest, true) => (3.0, 64.0, f32::INFINITY),
            (Search::Quickest, false) => (1.08, 0.0, f32::INFINITY),
            (_, true) => (2.0, 24.0, f32::INFINITY),
            (_, false) => (1.02, 0.0, 0.008),
        };
        Self { weight, delay, margin }
    }
}

/// A search that can be paused, and its scratch memory.
#[derive(Default)]
pub(super) struct CellSearch {
    pub sheets: Sheets,
    pub fronts: Fronts,
    delay: f32,
    /// The steps on from one visit. All their arithmetic is done ahead of the comparisons, whose
    /// branches cannot be predicted.
    steps: Vec<Step>,
}

/// A visit that is being left.
struct Departure {
    side: usize,
    visit: u32,
    step: Step,
    /// The sheet and the cell that it came from.
    back: (u32, u32),
    bounds: CellBox,
    region: u32,
    metric: Metric,
    /// What a voxel's length costs in its cell.
    per_voxel: f32,
}

impl Departure {
    /// The step through an opening of this cell, at about its best point, into a cell of a sheet.
    #[inline(always)]
    fn through(&self, opening: &CellBox, beyond: &Sheet, sheet: u32, cell: u32) -> Step {
        let heuristic = &beyond.heuristics[self.side];
        let point = opening.crossing(self.step.point, heuristic.target);
        Step {
            point,
            sheet,
            cell,
            cost: self.cost_to(point),
            heuristic: heuristic.from(point) + beyond.rest,
        }
    }

    /// The step into a cell that shares a face with this one.
    #[inline(always)]
    fn to(&self, beyond: &Sheet, sheet: u32, cell: u32) -> Step {
        self.through(
            &self.bounds.shared_with(&beyond.cells.boxes[cell as usize]),
            beyond,
            sheet,
            cell,
        )
    }

    #[inline]
    fn cost_to(&self, point: Vec3A) -> f32 {
        self.step.cost + passage(self.step.point, point, self.metric, self.per_voxel)
    }
}

impl CellSearch {
    /// Lets go of the tiles.
    pub fn clear(&mut self) {
        self.sheets.clear();
        self.fronts.closed.clear();
    }

    /// The ends must be on one island. `None` if a tile that it needs cannot be read.
    pub fn begin(
        &mut self,
        space: View,
        ends: &[Spot; 2],
        guide: Option<&[Waypoint]>,
        search: Search,
    ) -> Option<()> {
        let Haste { weight, delay, margin } = Haste::of(search, guide.is_some());
        let span = space.layout.span(ends).max(1.0);
        self.delay = delay;
        self.sheets.clear();
        self.fronts.begin(weight, margin * span);
        let sheets = match guide {
            Some(guide) => self.sheets.begin_guided(space, guide),
            None => self.sheets.begin(space, ends),
        };
        self.fronts.reserve(self.sheets.cell_count);
        for (side, (sheet, end)) in sheets?.into_iter().zip(ends).enumerate() {
            self.fronts.take(space, &self.sheets, side, &Step::at(end, sheet), None);
        }
        Some(())
    }

    /// Goes on until the fronts have met by the best way, and says so; or until it is lost.
    pub fn advance(&mut self, space: View, budget: &mut u32) -> Result<bool, PathError> {
        let is_guided = self.sheets.is_guided;
        while is_guided
            || (self.fronts.closed.len() <= MOST_EXPANDED && self.sheets.cell_count <= MOST_READ)
        {
            let side = if is_guided { 0 } else { self.fronts.smaller_side() };
            let other_is_done =
                !is_guided && self.fronts.has_met() && self.fronts.peek(1 - side).is_none();
            let Some(next) = self.fronts.peek(side).filter(|_| !other_is_done) else {
                return if self.fronts.has_met() { Ok(true) } else { Err(PathError::Unreachable) };
            };
            self.go_on(space, side, next, budget)?;
        }
        Ok(false)
    }

    /// Begins a search from one spot alone, in all directions alike.
    pub fn begin_outward(&mut self, space: View, source: &Spot) -> Option<()> {
        self.delay = 0.0;
        self.sheets.clear();
        self.fronts.begin(0.0, f32::INFINITY);
        let [sheet, _] = self.sheets.begin(space, &[*source; 2])?;
        self.fronts.reserve(self.sheets.cell_count);
        self.fronts.take(space, &self.sheets, 0, &Step::at(source, sheet), None);
        Some(())
    }

    /// Spends a budget on such a search, and says whether there is more that it can do.
    pub fn spread(&mut self, space: View, budget: &mut u32) -> bool {
        while let Some(next) = self.fronts.peek(0).filter(|_| self.sheets.cell_count <= MOST_READ) {
            if let Err(error) = self.go_on(space, 0, next, budget) {
                return error == PathError::BudgetSpent;
            }
        }
        false
    }

    /// Ends its trail at a spot, if it has come there.
    pub fn meet_at(&mut self, space: View, spot: &Spot) -> Option<()> {
        self.fronts.meet_at(&self.sheets, Step::at(spot, self.sheets.find(space, spot)?))
    }

    /// Expands what is next on one side.
    #[inline(always)]
    fn go_on(
        &mut self,
        space: View,
        side: usize,
        (rank, visit, part): (f32, u32, Option<Part>),
        budget: &mut u32,
    ) -> Result<(), PathError> {
        let from = self.departure(space, side, visit);
        self.steps.clear();
        if let Some(part) = part {
            // The part stays in the list until its tile has come.
            let sheet = self.sheet_beyond(space, &from, part).ok_or(PathError::Waiting)?;
            self.fronts.pop(side);
            self.take_up(space, &from, part, sheet);
        } else {
            *budget = budget.checked_sub(1).ok_or(PathError::BudgetSpent)?;
            self.fronts.pop(side);
            self.fronts.close(side, visit);
            self.expand(space, &from, rank);
        }
        for step in &self.steps {
            self.fronts.take(space, &self.sheets, side, step, Some((visit, None)));
        }
        Ok(())
    }

    #[inline(always)]
    fn departure(&self, space: View, side: usize, visit: u32) -> Departure {
        let [&step, before] = self.fronts.steps(side, visit);
        let (sheet, cell) = (&self.sheets[step.sheet], step.cell as usize);
        let (bounds, region) = (sheet.cells.boxes[cell], sheet.cells.region_of[cell]);
        let (back, per_voxel) = ((before.sheet, before.cell), sheet.per_voxel(space, step.cell));
        Departure { side, visit, step, back, bounds, region, metric: sheet.metric(), per_voxel }
    }

    /// Lists the steps to a cell's large neighbours, and puts off the rest.
    #[inline(always)]
    fn expand(&mut self, space: View, from: &Departure, rank: f32) {
        let own = &self.sheets[from.step.sheet];
        let ([large, small], volume, tile) =
            (own.cells.neighbours_by_size(from.step.cell), own.volume, own.tile);
        if self.delay == 0.0 || small.len() <= FEW {
            add_steps_within(
                space,
                &self.sheets,
                from,
                own.cells.neighbours(from.step.cell),
                &mut self.steps,
            );
        } else {
            add_steps_within(space, &self.sheets, from, large, &mut self.steps);
            self.fronts.put_off(from.side, rank + self.delay, from.visit, Part::SmallNeighbours);
        }
        if (from.bounds.min.cmpeq(own.bounds.min) | from.bounds.max.cmpeq(own.bounds.max)).any() {
            self.look_through_portals(space, from, volume, tile);
        }
        if !space.layout.joins.is_empty() {
            for (number, join) in
                space.layout.joins_from([volume, tile, from.region, from.step.cell])
            {
                if self.sheets.may_enter(
                    space,
                    from.step.sheet,
                    [join.to.volume, join.to.tile, join.to.region],
                    None,
                ) {
                    self.put_off(from, &join.openings[0], Part::Join(number));
                }
            }
        }
    }

    fn look_through_portals(&mut self, space: View, from: &Departure, volume: u32, tile: u32) {
        let graph = space.layout.graph(volume);
        for (number, portal, beyond) in graph.exits(tile, from.region) {
            let opening = from.bounds.shared_with(&portal.opening());
            if opening.has_area()
                && portal.side != Portal::WITHIN
                && self.sheets.may_enter(
                    space,
                    from.step.sheet,
                    [volume, beyond, portal.regions[1]],
                    Some(number),
                )
            {
                let (part, is_read) = (
                    Part::Portal(number),
                    self.sheets.is_guided || graph.nodes[beyond as usize].is_whole,
                );
                match is_read.then(|| self.sheet_beyond(space, from, part)).flatten() {
                    Some(sheet) => {
                        add_steps_across(&self.sheets, from, portal, sheet, &mut self.steps)
                    }
                    None => self.put_off(from, &opening, part),
                }
            }
        }
    }

    /// Ranks a part as the best step through its opening could be.
    #[inline]
    fn put_off(&mut self, from: &Departure, opening: &CellBox, part: Part) {
        let best =
            from.through(opening, &self.sheets[from.step.sheet], from.step.sheet, from.step.cell);
        self.fronts.put_off(
            from.side,
            self.fronts.rank(best.cost, best.heuristic),
            from.visit,
            part,
        );
    }

    /// The sheet that a part leads to; `None` if its tile cannot be read.
    #[inline]
    fn sheet_beyond(&mut self, space: View, from: &Departure, part: Part) -> Option<u32> {
        let Sheet { volume, tile, .. } = self.sheets[from.step.sheet];
        let (volume, tile) = match part {
            Part::SmallNeighbours => return Some(from.step.sheet),
            Part::Portal(number) => (volume, space.layout.graph(volume).portal(tile, number).1),
            Part::Join(number) => {
                let Spot { volume, tile, .. } = space.layout.joins[number as usize].to;
                (volume, tile)
            }
        };
        let beyond = self.sheets.enter(space, from.step.sheet, volume, tile);
        self.fronts.reserve(self.sheets.cell_count);
        beyond
    }

    fn take_up(&mut self, space: View, from: &Departure, part: Part, sheet: u32) {
        let (own, beyond) = (&self.sheets[from.step.sheet], &self.sheets[sheet]);
        match part {
            Part::SmallNeighbours => {
                let [_, small] = own.cells.neighbours_by_size(from.step.cell);
                add_steps_within(space, &self.sheets, from, small, &mut self.steps);
            }
            Part::Portal(number) => {
                let (portal, _) = space.layout.graph(own.volume).portal(own.tile, number);
                add_steps_across(&self.sheets, from, portal, sheet, &mut self.steps);
            }
            Part::Join(number) => {
                let join = &space.layout.joins[number as usize];
                let exit = from.through(&join.openings[0], own, sheet, join.to.cell);
                let (point, gap) = space.layout.across(join, exit.point);
                let heuristic = beyond.heuristics[from.side].from(point) + beyond.rest;
                let step =
                    Step { point, cost: exit.cost + from.per_voxel * gap, heuristic, ..exit };
                self.fronts.take(
                    space,
                    &self.sheets,
                    from.side,
                    &step,
                    Some((from.visit, Some(number))),
                );
            }
        }
    }
}

/// To some of a cell's neighbours in its own tile.
#[inline]
fn add_steps_within(
    space: View,
    sheets: &Sheets,
    from: &Departure,
    cells: &[u32],
    steps: &mut Vec<Step>,
) {
    let (sheet, own) = (from.step.sheet, &sheets[from.step.sheet]);
    for &cell in cells.iter().filter(|&&cell| (sheet, cell) != from.back) {
        let region = own.cells.region_of[cell as usize];
        if region == from.region {
            steps.push(from.to(own, sheet, cell));
        } else if sheets.may_enter(space, sheet, [own.volume, own.tile, region], None) {
            // It is across the border of a zone.
            let sheet = sheet + u32::from(sheets.is_guided);
            steps.push(from.to(&sheets[sheet], sheet, cell));
        }
    }
}

/// To the cells of the next tile that share a face with this one, in a portal's region.
fn add_steps_across(
    sheets: &Sheets,
    from: &Departure,
    portal: &Portal,
    sheet: u32,
    steps: &mut Vec<Step>,
) {
    let (beyond, side) = (&sheets[sheet], usize::from(portal.side));
    if let [whole] = &*beyond.cells.boxes {
        return steps
            .extend(from.bounds.shared_with(whole).has_area().then(|| from.to(beyond, sheet, 0)));
    }
    let face =
        Face::within(&from.bounds.shared_with(&portal.opening()), side / 2, beyond.bounds.min);
    beyond.cells.skin.for_each_overlap(side ^ 1, face, |_, cell, _| {
        if beyond.cells.region_of[cell as usize] == portal.regions[1] && (sheet, cell) != from.back
        {
            steps.push(from.to(beyond, sheet, cell));
        }
    });
}
