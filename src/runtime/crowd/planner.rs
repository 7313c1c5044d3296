//! Searches for the fliers that need a path: each in turn, and only so much in one step.
//!
//! Work is counted in *slices* of a search, never by the clock, so a run repeats exactly. The last
//! few paths are kept, and a flier that starts near one and has the same goal takes it with no search.
//! When many that are far apart have one goal, a *rally* serves them all with one search outward from it.

use glam::DVec3;

use super::corridor::loosen;
use super::flier::Flier;
use super::{EventKind, FlierId, Order};
use crate::navigation::{Limits, Navigation};
use crate::plan::{Outward, PathError, Query, Search, Searcher};
use crate::space::{Reader, View};

/// Regions and cells that one slice may expand.
const SLICE: u32 = 256;
const USUAL_SLICES: u32 = 8;
const KEPT_PATHS: usize = 16;
/// For fewer fliers than this, a search each is quicker than a rally.
const LEAST_RALLY: usize = 12;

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
    fn new(flier: &Flier, index: usize, space: View) -> Self {
        Self {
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
        }
    }

    fn query(&self, budget: u32) -> Query {
        let mut query = Query::new(self.from, self.goal);
        (query.agent, query.snap, query.to_hint) = (self.agent, self.snap, self.goal_hint);
        (query.partial, query.search, query.budget) = (true, Search::Quickest, Some(budget));
        (query.limits, query.from_heading) = (Some(self.limits), self.heading);
        query
    }
}

/// A search outward from a common goal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rally {
    /// That of the flier which called for it.
    pub job: Job,
    /// Whom they chase, if the goal is a body.
    pub target: Option<FlierId>,
    /// Whether it will reach no more.
    pub is_over: bool,
}

impl Rally {
    fn is_wanted_by(&self, flier: &Flier) -> bool {
        let has_its_goal = || match flier.order {
            Order::Chase { target, .. } => {
                self.target == Some(target)
                    && flier.errand.goal.distance(self.job.goal) < 2.0 * flier.foresight()
            }
            _ => flier.errand.goal == self.job.goal,
        };
        flier.corridor.is_stale
            && flier.agent == self.job.agent
            && !flier.keeps_to_path()
            && has_its_goal()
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
    outward: Outward,
    /// Whether those have yet to be brought to where the job and the rally are.
    is_behind: bool,
    pub slices_per_step: u32,
    /// The flier to be served first.
    pub cursor: usize,
    pub job: Option<Job>,
    pub rally: Option<Rally>,
    /// The newest first.
    pub kept: Vec<KeptPath>,
    pub searches: u64,
}

impl Default for Planner {
    fn default() -> Self {
        let empty = || KeptPath { points: Vec::with_capacity(32), ..KeptPath::default() };
        Self {
            searcher: Searcher::default(),
            outward: Outward::default(),
            is_behind: true,
            rally: None,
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
        Self {
            searcher: Searcher::default(),
            outward: Outward::default(),
            is_behind: true,
            kept: self.kept.clone(),
            ..*self
        }
    }
}

impl Planner {
    pub fn set_budget(&mut self, search_steps: u32) {
        self.slices_per_step = search_steps.div_ceil(SLICE).max(1);
    }

    /// For when the level has changed.
    pub fn forget(&mut self) {
        (self.job, self.rally) = (None, None);
        self.outward.clear();
        self.kept.iter_mut().for_each(|path| path.points.clear());
    }

    /// For when a flier no longer wants what it asked for.
    pub fn cancel(&mut self, flier: usize) {
        self.job.take_if(|job| job.flier == flier);
    }

    /// Brings a restored planner's searches to where they were.
    fn catch_up(&mut self, navigation: &Navigation) {
        if let Some(Rally { job, .. }) = self.rally
            && let Some(space) = navigation.airspace(job.agent)
        {
            let reader = Reader::default();
            self.outward.begin(space.read_by(&reader), &job.query(0));
            self.outward.spread(space.read_by(&reader), job.slices.saturating_mul(SLICE));
        }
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
        if self
            .rally
            .take_if(|rally| !fliers.iter().any(|flier| rally.is_wanted_by(flier)))
            .is_some()
        {
            self.outward.clear();
        }
        for _ in 0..fliers.len() {
            let index = self.job.map_or(self.cursor % fliers.len(), |job| job.flier);
            let flier = &mut fliers[index];
            if (flier.corridor.is_stale || self.job.is_some())
                && let Some(space) = navigation.airspace(flier.agent)
            {
                let space = space.read_by(&reader);
                let is_served = self.job.is_none()
                    && (self.share(flier, space) || self.rally(fliers, index, space, &mut slices));
                let flier = &mut fliers[index];
                if !is_served {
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

    /// Gives a flier its path from the rally, which it calls if enough others want one.
    fn rally(&mut self, fliers: &mut [Flier], index: usize, space: View, slices: &mut u32) -> bool {
        let flier = &fliers[index];
        if self.rally.is_none() && *slices > 0 {
            let (job, target) = (Job::new(flier, index, space), flier.order.target());
            let rally = Rally { job, target, is_over: false };
            let is_far =
                |other: &&Flier| other.position.distance(job.from) > 4.0 * flier.foresight();
            let mut others = fliers.iter().filter(|other| rally.is_wanted_by(other)).filter(is_far);
            if rally.is_wanted_by(flier) && others.nth(LEAST_RALLY).is_some() {
                self.outward.begin(space, &job.query(0));
                (self.rally, self.searches) = (Some(rally), self.searches + 1);
            }
        }
        let flier = &mut fliers[index];
        let Some(rally) = self.rally.as_mut().filter(|rally| rally.is_wanted_by(flier)) else {
            return false;
        };
        while *slices > 0 {
            if let Some(found) = self.outward.path_from(space, flier.position) {
                *slices -= 1;
                deliver_new(&mut self.kept, found, &rally.job, flier, space);
                return true;
            }
            if rally.is_over {
                break;
            }
            (*slices, rally.job.slices) = (*slices - 1, rally.job.slices.saturating_add(1));
            rally.is_over = !self.outward.spread(space, SLICE);
        }
        false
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
            let job = job.unwrap_or_else(|| Job::new(flier, index, space));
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
                // A craft that can hover can stop and swing its nose, so it asks again with any heading.
                Ok(found)
                    if found.is_partial()
                        && job.heading.is_some()
                        && job.limits.is_craft()
                        && job.limits.min_speed == 0.0 =>
                {
                    self.job = Some(Job { heading: None, slices: 0, ..job });
                    continue;
                }
                Err(_) => {
                    flier.corridor.set(&[flier.position], job.goal, true);
                    flier.errand.report_unreachable(&mut flier.events);
                }
                Ok(found) => {
                    deliver_new(
                        &mut self.kept,
                        (found.points(), found.is_partial()),
                        &job,
                        flier,
                        space,
                    );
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

/// Delivers the points of a path that has just been found, and keeps them for others.
fn deliver_new(
    kept: &mut [KeptPath],
    (points, is_partial): (&[DVec3], bool),
    job: &Job,
    flier: &mut Flier,
    space: View,
) {
    kept.rotate_right(1);
    let path = &mut kept[0];
    (path.agent, path.goal, path.is_partial) = (job.agent, job.goal, is_partial);
    path.points.clear();
    path.points.extend(points);
    if !job.limits.is_craft() {
        loosen(&mut path.points, 2.0 * flier.size(), space);
    }
    deliver(path, flier);
    // A craft's path is for its own heading alone.
    if flier.limits.is_craft() {
        path.points.clear();
    }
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
    flier.traffic.is_settled &=
        !flier.must_fly() || flier.errand.has_arrived && !flier.errand.flies_on;
}
