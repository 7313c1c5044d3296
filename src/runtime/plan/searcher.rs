//! Answers one query after another, reusing its memory.

use glam::DVec3;

use super::cell_search::CellSearch;
use super::chain::Chain;
use super::corridor::Corridor;
use super::craft::CraftSearch;
use super::ends::Ends;
use super::guide::Guide;
use super::heuristic::Heuristic;
use super::links::LinkSearch;
use super::region_search::RegionSearch;
use super::taste::band::Profile;
use super::taste::room;
use super::taut::Effort;
use super::{Path, PathError, Query, Search, curve, taut};
use crate::navigation::{Limits, Navigation, Taste};
use crate::space::{Reader, Trouble, View};
use crate::svo::TileError;

/// A craft cannot fly onto an edge and turn there, so its guide keeps this many turning radii from the
/// corners. And the guide climbs at this share of the craft's limit, which leaves it time to pull up.
const GUIDE_ROOM: f64 = 0.125;
const GUIDE_PITCH: f64 = 0.8;

/// How far a query has come. One that has to pause goes on from here.
#[derive(Clone, Copy)]
enum Phase {
    /// Nothing is known.
    Locating,
    /// The straight line is yet to be tried.
    Located(Ends),
    SearchingLinks(Ends),
    SearchingRegions(Ends),
    /// The search over cells is to begin, with its guide or without.
    Sketched(Ends, bool),
    SearchingCells(Ends),
    /// There is a chain of cells.
    Found(Ends),
    /// There is a taut path for a ball.
    Taut(Ends),
    SearchingPoses(Ends),
    /// There is a path.
    Done(Ends),
}

/// The scratch memory of path queries. Keep one for each thread: once it has grown to fit, a query
/// allocates nothing, unless it must read a tile that is not in memory. It may be used with any
/// [`Navigation`].
pub struct Searcher {
    work: Work,
    reader: Reader,
    paused: Option<(Navigation, Query, Phase)>,
    tile_error: Option<TileError>,
}

#[derive(Default)]
pub(super) struct Work {
    regions: RegionSearch,
    guide: Guide,
    pub cells: CellSearch,
    pub links: LinkSearch,
    pub chain: Chain,
    corridor: Corridor,
    profile: Profile,
    craft: CraftSearch,
    /// The ball's path, kept apart in case a later phase must be run again.
    pub taut: Vec<DVec3>,
    points: Vec<DVec3>,
    spare: Vec<DVec3>,
}

impl Default for Searcher {
    fn default() -> Self {
        Self { work: Work::default(), reader: Reader::holding(), paused: None, tile_error: None }
    }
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
        self.run(navigation, query, Phase::Locating, query.budget.unwrap_or(u32::MAX), |_| {})
    }

    /// Goes on with the last query, after [`PathError::BudgetSpent`] or [`PathError::Waiting`], for
    /// `budget` more steps. Call it once a frame to spread a long search out, or until its tiles have
    /// come; the path is the same as if it had never paused.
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
        let (navigation, query, phase) = self.paused.take().ok_or(PathError::NothingToResume)?;
        self.run(&navigation, &query, phase, budget, |_| {})
    }

    /// What was wrong with the tile, after [`PathError::TileUnavailable`].
    pub fn tile_error(&self) -> Option<&TileError> {
        self.tile_error.as_ref()
    }

    /// As [`find_path`](Self::find_path). `inspect` sees its work before the tiles are let go.
    pub(super) fn find_and_inspect(
        &mut self,
        navigation: &Navigation,
        query: &Query,
        inspect: impl FnOnce(&Work),
    ) -> Result<Path<'_>, PathError> {
        self.work.chain.steps.clear();
        self.work.links = LinkSearch::default();
        self.run(navigation, query, Phase::Locating, u32::MAX, inspect)
    }

    fn run(
        &mut self,
        navigation: &Navigation,
        query: &Query,
        mut phase: Phase,
        mut budget: u32,
        inspect: impl FnOnce(&Work),
    ) -> Result<Path<'_>, PathError> {
        // The tiles of a query that was left paused stay until this one has taken those that it needs.
        let mut inherited = Vec::new();
        if let Phase::Locating = phase {
            self.work.cells.clear();
            inherited = self.reader.take_held();
        }
        (self.paused, self.tile_error) = (None, None);
        let space = navigation.airspace(query.agent).ok_or(PathError::UnknownAgent)?;
        let handling = query.handling(navigation.manifest())?;
        let view = space.read_by(&self.reader).with_climb_cost(handling.1.climb_cost);
        let outcome = loop {
            let next = self.work.step(view, query, &handling, phase, &mut budget);
            // A tile that cannot be had only hides a short cut from a line of sight.
            let needs_every_tile = !matches!(
                phase,
                Phase::Located(_) | Phase::Found(_) | Phase::Taut(_) | Phase::SearchingPoses(_)
            );
            phase = match (self.reader.take_trouble(), next) {
                (Some(Trouble::Waiting), _) => break Err(PathError::Waiting),
                (Some(Trouble::Failed(error)), next) if needs_every_tile || next.is_err() => {
                    self.tile_error = Some(error);
                    break Err(PathError::TileUnavailable);
                }
                (_, Ok(Phase::Done(ends))) => break Ok(ends),
                (_, Ok(next)) => next,
                (_, Err(error)) => break Err(error),
            };
        };
        drop(inherited);
        if let Err(PathError::BudgetSpent | PathError::Waiting) = outcome {
            self.paused = Some((navigation.clone(), *query, phase));
        } else {
            inspect(&self.work);
            self.work.cells.clear();
            self.reader.release();
            navigation.trim();
        }
        let (is_partial, points) = (outcome?.is_partial, &self.work.points);
        let cost = points.windows(2).map(|leg| space.cost(leg[0], leg[1])).sum();
        Ok(Path { points, is_partial, cost })
    }
}

impl Work {
    /// Runs one phase, and returns the next. A phase that must wait for a tile is run again.
    fn step(
        &mut self,
        space: View,
        query: &Query,
        (limits, taste): &(Limits, Taste),
        phase: Phase,
        budget: &mut u32,
    ) -> Result<Phase, PathError> {
        let unread = PathError::Waiting;
        Ok(match phase {
            Phase::Locating => Phase::Located(Ends::of(space, query)?),
            Phase::Located(ends) if flies_straight(space, &ends) => {
                self.taut.clear();
                self.taut.extend(ends.points);
                Phase::Taut(ends)
            }
            Phase::Located(ends) if query.search == Search::Links => {
                self.links = LinkSearch::new(&space, &ends.spots)?;
                Phase::SearchingLinks(ends)
            }
            Phase::SearchingLinks(ends) => {
                self.links.advance(&space, budget)?;
                self.chain.read_links(space, &self.links);
                Phase::Found(ends)
            }
            Phase::Located(ends) => {
                self.regions.begin(space, &ends.spots).ok_or(unread)?;
                Phase::SearchingRegions(ends)
            }
            Phase::SearchingRegions(ends) => {
                self.regions.advance(&space, &ends.spots[1], budget)?;
                self.guide.plan(space, &self.regions.stages, &ends.spots, &mut self.corridor);
                Phase::Sketched(ends, self.guide.is_needed)
            }
            Phase::Sketched(ends, is_guided) => {
                let guide = is_guided.then_some(&*self.guide.waypoints);
                self.cells.begin(space, &ends.spots, guide, query.search).ok_or(unread)?;
                Phase::SearchingCells(ends)
            }
            Phase::SearchingCells(ends) => {
                if !self.cells.advance(space, budget)? {
                    return Ok(Phase::Sketched(ends, true));
                }
                self.chain.read(space, &self.cells);
                Phase::Found(ends)
            }
            Phase::Found(ends) => {
                self.thread(space, &ends);
                let effort = match query.search {
                    _ if self.chain.has_joins() || !space.is_plain() => Effort::Loose,
                    Search::Quickest => Effort::Quick,
                    Search::Shortest if self.cells.sheets.is_guided => Effort::Quick,
                    _ => Effort::Thorough,
                };
                taut::pull(space, &mut self.taut, effort);
                Phase::Taut(ends)
            }
            Phase::Taut(ends) => {
                let has_taste = self.follow_taste(space, limits, taste);
                let headings = [query.from_heading, query.to_heading];
                let is_there = ends.points[0] == ends.points[1] && headings.contains(&None);
                if limits.is_craft() && !is_there {
                    self.craft.begin(space, limits, &self.points, headings, has_taste);
                    return Ok(Phase::SearchingPoses(ends));
                }
                if query.smooth && self.points.len() > 2 {
                    curve::sample(space, &self.points, &mut self.spare);
                    self.points.clone_from(&self.spare);
                }
                Phase::Done(ends)
            }
            Phase::SearchingPoses(ends) => {
                self.craft.advance(space, query.partial, budget)?;
                if !self.craft.has_met() && !query.partial {
                    return Err(PathError::NotFlyable);
                }
                self.craft.read(space, &mut self.points);
                Phase::Done(Ends { is_partial: ends.is_partial || !self.craft.has_met(), ..ends })
            }
            Phase::Done(_) => phase,
        })
    }

    /// Fills `points` with the taut path as the agent prefers it, and says whether it has such a taste.
    fn follow_taste(&mut self, space: View, limits: &Limits, taste: &Taste) -> bool {
        self.points.clone_from(&self.taut);
        if taste.clearance > 0.0 {
            room::widen(space, &mut self.points, taste.clearance);
        } else if limits.is_craft() {
            room::ease_corners(space, &mut self.points, GUIDE_ROOM * limits.tightest_turn());
        }
        if let Some(band) = taste.height {
            let pitch = GUIDE_PITCH * limits.max_climb.to_radians();
            let slope = limits.is_craft().then(|| libm::tan(pitch));
            self.profile.fit(space, &mut self.points, band, slope, taste.clearance);
        }
        taste.clearance > 0.0 || taste.height.is_some()
    }

    /// Fills `taut` with a clear polyline through the chain of cells.
    pub fn thread(&mut self, space: View, ends: &Ends) {
        self.taut.clear();
        self.taut.push(ends.points[0]);
        self.chain.thread(space, &ends.spots, &mut self.corridor, &mut self.taut);
        // An end has been to voxel space and back.
        let rounding = 1e-4 * space.layout.grid(0).voxel_size();
        self.taut.dedup_by(|a, b| a.distance(*b) < rounding);
        let is_goal = |point: &mut DVec3| point.distance(ends.points[1]) < rounding;
        if self.taut.len() > 1 {
            self.taut.pop_if(is_goal);
        }
        self.taut.push(ends.points[1]);
    }
}

/// Whether the straight line is clear, and nothing can be cheaper.
fn flies_straight(space: View, &Ends { points: [from, to], spots: [start, _], .. }: &Ends) -> bool {
    let is_cheapest = || {
        space.cost(from, to) <= from.distance(to)
            && Heuristic::new(space, start.volume, to).ignores_zones(start.point.as_vec3a())
    };
    (!space.has_costs() || is_cheapest()) && space.is_clear(from, to)
}
