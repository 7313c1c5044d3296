//! Answers one query after another, reusing its memory.

use glam::DVec3;

use super::chain::Chain;
use super::corridor::Corridor;
use super::ends::Ends;
use super::links::LinkSearch;
use super::search::Search;
use super::{Path, PathError, Query, curve, taut};
use crate::Navigation;
use crate::airspace::Airspace;

/// A query whose ends have been found to be on one island.
#[derive(Clone, Copy)]
struct Task {
    query: Query,
    ends: Ends,
}

/// The scratch memory of path queries. Keep one for each thread: once it has grown to fit, a query
/// allocates nothing. It may be used with any [`Navigation`].
#[derive(Default)]
pub struct Searcher {
    pub(super) search: Search,
    pub(super) links: LinkSearch,
    chain: Chain,
    corridor: Corridor,
    points: Vec<DVec3>,
    spare: Vec<DVec3>,
    paused: Option<(Navigation, Task)>,
}

impl Searcher {
    /// A short path that starts and ends at the points asked for, stays inside the volumes, touches
    /// no blocked voxel and enters no shut zone. One is found whenever free voxels that no zone
    /// forbids join the ends through faces.
    ///
    /// ```
    /// # use voxwing_runtime::{glam::DVec3, *};
    /// # mod hangar { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game_loop/hangar.rs")); }
    /// # let mut navigation = Navigation::from_bytes(&hangar::exported()?)?;
    /// let mut searcher = Searcher::default();
    /// let mut query = Query::new(DVec3::new(-9.0, 3.0, 0.0), DVec3::new(9.0, 3.0, 0.0));
    /// assert_eq!(searcher.find_path(&navigation, &query), Err(PathError::Unreachable));
    ///
    /// query.partial = true;
    /// let path = searcher.find_path(&navigation, &query)?;
    /// assert!(path.is_partial() && path.length() < 9.0, "it stops at the wall");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find_path(
        &mut self,
        navigation: &Navigation,
        query: &Query,
    ) -> Result<Path<'_>, PathError> {
        self.paused = None;
        let space = navigation.airspace(query.agent).ok_or(PathError::UnknownAgent)?;
        let task = Task { query: *query, ends: Ends::of(space, query)? };
        self.search.begin(space, task.ends.spots);
        if query.search == crate::Search::Links {
            self.links = LinkSearch::new(space, task.ends.spots)?;
        }
        let [from, to] = task.ends.points;
        let is_cheapest = || space.cheapest == 1.0 && space.cost(from, to) <= from.distance(to);
        if is_cheapest() && space.is_clear(from, to) {
            self.points.clear();
            self.points.extend(task.ends.points);
            return Ok(self.path(space, &task));
        }
        self.advance(navigation, task, query.budget.unwrap_or(u32::MAX))
    }

    /// Goes on with the last query, after [`PathError::BudgetSpent`], for `budget` more cells. Call
    /// it once a frame to spread a long search out; the path is the same as with no budget.
    ///
    /// The search goes on in the navigation as it was when it began, gates included.
    ///
    /// ```
    /// # use voxwing_runtime::{glam::DVec3, *};
    /// # mod hangar { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game_loop/hangar.rs")); }
    /// # let mut navigation = Navigation::from_bytes(&hangar::exported()?)?;
    /// # navigation.set_gate("door", true);
    /// let mut searcher = Searcher::default();
    /// let mut query = Query::new(DVec3::new(-9.0, 3.0, -6.0), DVec3::new(9.0, 3.0, -6.0));
    /// query.budget = Some(2);
    /// let mut outcome = searcher.find_path(&navigation, &query);
    /// while outcome == Err(PathError::BudgetSpent) {
    ///     // The next frame:
    ///     outcome = searcher.resume(2);
    /// }
    /// assert_eq!(outcome?.points().last(), Some(&query.to));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resume(&mut self, budget: u32) -> Result<Path<'_>, PathError> {
        let (navigation, task) = self.paused.take().ok_or(PathError::NothingToResume)?;
        self.advance(&navigation, task, budget)
    }

    fn advance(
        &mut self,
        navigation: &Navigation,
        task: Task,
        budget: u32,
    ) -> Result<Path<'_>, PathError> {
        let space = navigation.airspace(task.query.agent).ok_or(PathError::UnknownAgent)?;
        let outcome = match task.query.search {
            crate::Search::Links => self.links.advance(space, budget),
            _ => self.search.advance(space, budget),
        };
        if outcome == Err(PathError::BudgetSpent) {
            self.paused = Some((navigation.clone(), task));
        }
        outcome?;
        self.thread(space, &task);
        let has_loose_corners = self.chain.legs().len() > 1 || space.has_costs();
        taut::pull(space, &mut self.points, has_loose_corners);
        if task.query.smooth {
            curve::sample(space, &self.points, &mut self.spare);
            std::mem::swap(&mut self.points, &mut self.spare);
        }
        Ok(self.path(space, &task))
    }

    fn path(&self, space: &Airspace, task: &Task) -> Path<'_> {
        let cost = self.points.windows(2).map(|leg| space.cost(leg[0], leg[1])).sum();
        Path { points: &self.points, is_partial: task.ends.is_partial, cost }
    }

    /// Fills `points` with a clear polyline through the cells that the search has found.
    fn thread(&mut self, space: &Airspace, task: &Task) {
        match task.query.search {
            crate::Search::Links => {
                self.chain.read_links(&self.links, &space.layout, task.ends.spots)
            }
            _ => self.chain.read(&self.search, &space.layout, task.ends.spots),
        }
        self.points.clear();
        self.points.push(task.ends.points[0]);
        for leg in self.chain.legs() {
            self.corridor.thread(space, &leg, &mut self.points);
        }
        // An end has been to voxel space and back, or has a spot of its own a little way off.
        let rounding = 1e-4 * space.layout.octree(0).grid().voxel_size();
        self.points.dedup_by(|a, b| a.distance(*b) < rounding);
        let is_goal = |point: &mut DVec3| point.distance(task.ends.points[1]) < rounding;
        if self.points.len() > 1 {
            self.points.pop_if(is_goal);
        }
        self.points.push(task.ends.points[1]);
    }
}
