//! One search outward from a goal, which gives a path to all who are bound for it.
//!
//! It is the search over cells from one end only, and with no heuristic: Dijkstra's algorithm. The
//! visits form a tree with the goal at its root, and any start that it has reached reads its way off.

use glam::DVec3;

use super::Query;
use super::ends::Ends;
use super::searcher::Work;
use super::taut::{self, Effort};
use crate::space::View;

#[derive(Default)]
pub(crate) struct Outward {
    work: Work,
    /// Those of the query that it began with.
    ends: Option<Ends>,
}

impl Outward {
    /// Begins at a query's goal, or as near to it as its start can come. Until it has, it reaches nothing.
    pub fn begin(&mut self, space: View, query: &Query) {
        let ends = Ends::of(space, query).ok();
        self.ends =
            ends.filter(|ends| self.work.cells.begin_outward(space, &ends.spots[1]).is_some());
    }

    /// Lets go of the tiles.
    pub fn clear(&mut self) {
        self.work.cells.clear();
        self.ends = None;
    }

    /// Expands so many more cells. False once it can go no further.
    pub fn spread(&mut self, space: View, mut budget: u32) -> bool {
        self.ends.is_some() && self.work.cells.spread(space, &mut budget)
    }

    /// The taut path from a point that it has reached, and whether that falls short of the goal.
    pub fn path_from(&mut self, space: View, from: DVec3) -> Option<(&[DVec3], bool)> {
        let (ends, start, work) = (self.ends?, space.enter(from).ok()?, &mut self.work);
        work.cells.meet_at(space, &start)?;
        work.chain.read(space, &work.cells);
        work.thread(
            space,
            &Ends { points: [ends.points[1], from], spots: [ends.spots[1], start], ..ends },
        );
        work.taut.reverse();
        let is_loose = work.chain.has_joins() || !space.is_plain();
        taut::pull(space, &mut work.taut, if is_loose { Effort::Loose } else { Effort::Quick });
        Some((&work.taut, ends.is_partial))
    }
}
