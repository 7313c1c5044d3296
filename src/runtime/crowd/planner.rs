//! Searches for the fliers that need a path: each in turn, and only so much in one step.
//!
//! Work is counted in *slices* of a search, never by the clock, so a run repeats exactly. The last
//! few paths are kept, and a flier that starts near one and has the same goal takes it with no search.

use glam::DVec3;

use super::EventKind;
use super::corridor::loosen;
use super::flier::Flier;
use crate::navigation::{Limits, Navigation};
use crate::plan::{PathError, Query, Search, Searcher};
use crate::space::{Reader, View};

/// Regions and cells that one slice may expand.
const SLICE: u32 = 256;
const USUAL_SLICES: u32 = 8;
const KEPT_PATHS: usize = 16;

/// A search that is under way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Job {
    pub flier: usize,
    pub agent: usize,
    pub from: DVec3,
    pub goal: DVec3,
    pub goal_hint: Option<DVec3>,
    pub snap: f64,
    pub limits: Limits,
    pub heading: Option<DVec3>,
    /// Spent so far. A restored crowd runs as many again, to be where the saved one was.
    pub slices: u32,
}

impl Job {
    fn query(&self, budget: u32) -> Query {
        let mut query = Query::new(self.from, self.goal);
        (query.agent, query.snap, query.to_hint) = (self.agent, self.snap, self.goal_hint);
        (query.partial, query.search, query.budget) = (true, Search::Quickest, Some(budget));
        (query.limits, query.from_heading) = (Some(self.limits), self.heading);
        query
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct KeptPath {
    pub agent: usize,
    pub goal: DVec3,
    pub is_partial: bool,
    pub points: Vec<DVec3>,
}

pub(super) struct Planner {
    searcher: Searcher,
    /// Whether the searcher has yet to be brought to where the job is.
    is_behind: bool,
    pub slices_per_step: u32,
    /// The flier to be served first.
    pub cursor: usize,
    pub job: Option<Job>,
    /// The newest first.
    pub kept: Vec<KeptPath>,
    pub searches: u64,
}

impl Default for Planner {
    fn default() -> Self {
        let empty = || KeptPath { points: Vec::with_capacity(32), ..KeptPath::default() };
        Self {
            searcher: Searcher::default(),
            is_behind: true,
            slices_per_step: USUAL_SLICES,
            cursor: 0,
            job: None,
            kept: std::iter::repeat_with(empty).take(KEPT_PATHS).collect(),
            searches: 0,
        }
    }
}

impl Clone for Planner {
    fn clone(&self) -> Self {
        Self { searcher: Searcher::default(), is_behind: true, kept: self.kept.clone(), ..*self }
    }
}

impl Planner {
    pub fn set_budget(&mut self, search_steps: u32) {
        self.slices_per_step = search_steps.div_ceil(SLICE).max(1);
    }

    /// For when the level has changed.
    pub fn forget(&mut self) {
        self.job = None;
        self.kept.iter_mut().for_each(|path| path.points.clear());
    }

    /// For when a flier no longer wants what it asked for.
    pub fn cancel(&mut self, flier: usize) {
        self.job.take_if(|job| job.flier == flier);
    }

    /// Brings a restored job's search to where it was.
    fn catch_up(&mut self, navigation: &Navigation) {
        if let Some(job) = self.job.filter(|job| job.slices > 0) {
            let query = job.query(job.slices.saturating_mul(SLICE));
            if self.searcher.find_path(navigation, &query) != Err(PathError::BudgetSpent) {
                self.job = None;
            }
        }
    }

    pub fn serve(&mut self, fliers: &mut [Flier], navigation: &Navigation) {
        if std::mem::take(&mut self.is_behind) {
            self.catch_up(navigation);
        }
        let (reader, mut slices) = (Reader::default(), self.slices_per_step);
        for _ in 0..fliers.len() {
            let index = self.job.map_or(self.cursor % fliers.len(), |job| job.flier);
            let flier = &mut fliers[index];
            if (flier.corridor.is_stale || self.job.is_some())
                && let Some(space) = navigation.airspace(flier.agent)
            {
                let space = space.read_by(&reader);
                if self.job.is_some() || !self.share(flier, space) {
                    self.search(flier, index, navigation, space, &mut slices);
                }
                if slices == 0 && (self.job.is_some() || flier.corridor.is_stale) {
                    self.cursor = index;
                    return;
                }
            }
            self.cursor = index + 1;
        }
    }

    /// Gives a flier a kept path, if one will do.
    fn share(&self, flier: &mut Flier, space: View) -> bool {
        let (here, goal) = (flier.position, flier.errand.goal);
        let will_do = |path: &&KeptPath| match path.points[..] {
            [start, corner, ..] => {
                path.agent == flier.agent
                    && !flier.limits.is_craft()
                    && start.distance(here) < 2.0 * flier.foresight()
                    && (path.goal == goal
                        || path.goal.distance(goal) < flier.foresight()
                            && space.is_clear(path.goal, goal))
                    && space.is_clear(here, corner)
            }
            _ => false,
        };
        self.kept.iter().find(will_do).map(|path| deliver(path, flier)).is_some()
    }

    fn search(
        &mut self,
        flier: &mut Flier,
        index: usize,
        navigation: &Navigation,
        space: View,
        slices: &mut u32,
    ) {
        while *slices > 0 {
            *slices -= 1;
            let job = self.job.take();
            let is_new = job.is_none_or(|job| job.slices == 0);
            let job = job.unwrap_or_else(|| Job {
                flier: index,
                agent: flier.agent,
                from: flier.position,
                goal: flier.errand.goal,
                goal_hint: flier.errand.hint,
                snap: snap_distance(flier, space),
                limits: if flier.must_fly() {
                    flier.airframe().limits_for_paths()
                } else {
                    flier.limits
                },
                // One that is all but still can swing its nose before it sets off.
                heading: Some(flier.velocity).filter(|it| it.length() > 0.1 * flier.limits.speed),
                slices: 0,
            });
            self.searches += u64::from(is_new);
            let outcome = match is_new {
                true => self.searcher.find_path(navigation, &job.query(SLICE)),
                false => self.searcher.resume(SLICE),
            };
            match outcome {
                Err(PathError::BudgetSpent) => {
                    self.job = Some(Job { slices: job.slices.saturating_add(1), ..job });
                    continue;
                }
                // The search holds the tiles that it has asked for, so it keeps its place.
                Err(PathError::Waiting) => {
                    (self.job, *slices) = (Some(Job { slices: job.slices.max(1), ..job }), 0);
                }
                // A craft that can hover can still creep along a ball's path.
                Ok(found)
                    if found.is_partial()
                        && job.limits.is_craft()
                        && job.limits.min_speed == 0.0 =>
                {
                    let limits = Limits::new(job.limits.speed, job.limits.acceleration);
                    self.job = Some(Job { limits, slices: 0, ..job });
                    continue;
                }
                Err(_) => {
                    flier.corridor.set(&[flier.position], job.goal, true);
                    flier.errand.report_unreachable(&mut flier.events);
                }
                Ok(found) => {
                    self.kept.rotate_right(1);
                    let path = &mut self.kept[0];
                    (path.agent, path.goal) = (job.agent, job.goal);
                    path.is_partial = found.is_partial();
                    path.points.clear();
                    path.points.extend(found.points());
                    if !job.limits.is_craft() {
                        loosen(&mut path.points, 2.0 * flier.size(), space);
                    }
                    deliver(path, flier);
                    // A craft's path is for its own heading alone.
                    if flier.limits.is_craft() {
                        path.points.clear();
                    }
                }
            }
            return;
        }
    }
}

/// How far a goal that rests on a surface can be from free space.
pub(super) fn snap_distance(flier: &Flier, space: View) -> f64 {
    let voxel = space.layout.grid_at(flier.errand.goal).map_or(0.0, |grid| grid.voxel_size());
    1.5 * flier.radius + 2.0 * voxel
}

fn deliver(path: &KeptPath, flier: &mut Flier) {
    if !flier.corridor.points.is_empty() {
        flier.events.note(EventKind::Replanned);
    }
    match path.is_partial {
        true => flier.errand.report_unreachable(&mut flier.events),
        // A craft that cannot hover may have a path, and yet no room to circle along it.
        false => flier.errand.is_unreachable &= flier.must_fly() && flier.traffic.stalled > 0.0,
    }
    flier.corridor.set(&path.points, path.goal, path.is_partial);
    flier.corridor.next = 1;
    flier.traffic.least_left = flier.corridor.length(flier.position);
    flier.traffic.next_look = 0.0;
}
