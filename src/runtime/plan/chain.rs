//! The cells of a finished search, from start to goal, and a clear polyline through them.

use glam::DVec3;

use super::cell_search::CellSearch;
use super::corridor::Corridor;
use super::fronts::Visit;
use super::links::LinkSearch;
use crate::geometry::Aabb;
use crate::space::{CellBox, Spot, View};

/// One cell, and how the search came into it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub volume: u32,
    /// Where a corner may be, in the volume's voxel space.
    pub room: Aabb,
    /// In metres.
    pub entry: DVec3,
    /// The index of the join, in either direction, if it came from another volume.
    join: Option<u32>,
    /// What a metre in it counts as, if that is known to be the same all over it.
    factor: Option<f32>,
}

#[derive(Default)]
pub(super) struct Chain {
    pub steps: Vec<Step>,
}

impl Chain {
    pub fn read(&mut self, space: View, search: &CellSearch) {
        let step = |visit: &Visit| {
            let (sheet, cell) = (&search.sheets[visit.step.sheet], visit.step.cell as usize);
            let (volume, grid) = (sheet.volume, space.layout.grid(sheet.volume));
            let factor = Some(space.factor(volume, sheet.tile, sheet.cells.region_of[cell]));
            let (room, entry) =
                (sheet.cells.boxes[cell].room(grid), grid.to_world(visit.step.point.as_dvec3()));
            Step { volume, room, entry, join: visit.join(), factor }
        };
        // Both trails run outward from the cell where they met, so the first is turned round.
        self.steps.clear();
        self.steps.extend(search.fronts.trail(0).map(step));
        self.steps.reverse();
        // In the second, the way into a cell is the one by which the search came out of it.
        let mut trail = search.fronts.trail(1).map(step);
        let Some(mut before) = trail.next() else { return };
        for step in trail {
            self.steps.push(Step { entry: before.entry, join: before.join, ..step });
            before = step;
        }
    }

    pub fn read_links(&mut self, space: View, search: &LinkSearch) {
        self.steps.clear();
        self.steps.extend(search.trail().map(|visit| Step {
            volume: visit.cube.volume,
            room: CellBox::from(visit.voxels).room(space.layout.grid(visit.cube.volume)),
            entry: visit.point,
            join: visit.join,
            factor: (!space.has_costs()).then_some(1.0),
        }));
        self.steps.reverse();
    }

    /// Appends a clear polyline from one end to the other, in metres. It is short between the places
    /// where the volume or the cost changes, and keeps to the search's own points at those.
    pub fn thread(
        &self,
        space: View,
        ends: &[Spot; 2],
        corridor: &mut Corridor,
        path: &mut Vec<DVec3>,
    ) {
        let is_same_leg =
            |a: &Step, b: &Step| b.join.is_none() && a.factor.is_some() && a.factor == b.factor;
        let (mut first, mut done) = (ends[0].point, 0);
        for leg in self.steps.chunk_by(is_same_leg) {
            done += leg.len();
            let [last, next] = match self.steps.get(done) {
                Some(after) => passage(space, &leg[leg.len() - 1], after),
                None => [ends[1].point; 2],
            };
            let grid = space.layout.grid(leg[0].volume);
            corridor.thread(space, grid, [first, last], leg.iter().map(|step| step.room), path);
            first = next;
        }
    }

    /// Whether a corner of that polyline may rest on no edge.
    pub fn has_joins(&self) -> bool {
        self.steps.iter().any(|step| step.join.is_some())
    }
}

/// A point in each of two cells in a row, with a clear line between them.
fn passage(space: View, before: &Step, after: &Step) -> [DVec3; 2] {
    let [ours, theirs] = [before, after].map(|step| space.layout.grid(step.volume));
    let onto_before = |world| before.room.closest_point(ours.to_local(world));
    let onto_after = |world| after.room.closest_point(theirs.to_local(world));
    let there = onto_after(ours.to_world(onto_before(after.entry)));
    let here = onto_before(theirs.to_world(there));
    match after.join.map(|index| &space.layout.joins[index as usize]) {
        Some(join) if !space.is_clear(ours.to_world(here), theirs.to_world(there)) => {
            let join = if join.from.volume == before.volume { *join } else { join.reversed() };
            [join.from.point, join.to.point]
        }
        _ => [here, there],
    }
}
