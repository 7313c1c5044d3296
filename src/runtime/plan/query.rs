//! What is asked of a [`Searcher`](super::Searcher), and what it answers.

use glam::DVec3;

use crate::navigation::{Limits, Manifest, Taste};

/// How a path is searched for. Each way keeps the same promise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Nearly always within 2% of the shortest path.
    #[default]
    Shortest,
    /// Two or three times sooner, for a path about 1% longer in the mean and 10% at worst.
    Quickest,
    /// Plain A* over the octree's [neighbour links](crate::svo), to learn from and to test against.
    /// It is far slower, it allocates, and its first query derives the links.
    Links,
}

/// A request for a path. Make one with [`Query::new`], then set what differs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Query {
    /// The start, in metres.
    pub from: DVec3,
    /// The goal, in metres.
    pub to: DVec3,
    /// An index into [`Navigation::agents`](crate::Navigation::agents).
    pub agent: usize,
    /// Whether to return the flight curve, sampled as a polyline, in place of the taut path.
    pub smooth: bool,
    /// How far, in metres, an end that is not free may move to free space. It stays on its own side
    /// of a wall. Where the voxels are too coarse to tell which that is, it takes the side of its
    /// hint, or else one that the other end can reach.
    pub snap: f64,
    /// For snapping: where the agent last was in free space.
    pub from_hint: Option<DVec3>,
    /// For snapping: where the goal last was in free space.
    pub to_hint: Option<DVec3>,
    /// Whether a goal that cannot be reached, for any reason, gives the path to the nearest point
    /// that can. See [`Path::is_partial`].
    pub partial: bool,
    /// The most regions and cells that the search may expand before it pauses. See
    /// [`Searcher::resume`](super::Searcher::resume).
    pub budget: Option<u32>,
    /// Which search finds it.
    pub search: Search,
    /// For a [craft](Limits): the direction in which it is flying at the start; any, if `None`. One
    /// that is steeper than it can fly is taken as its steepest.
    pub from_heading: Option<DVec3>,
    /// The same at the goal.
    pub to_heading: Option<DVec3>,
    /// In place of the agent's own, which the [manifest](crate::Manifest) gives.
    pub limits: Option<Limits>,
    /// In place of the agent's own.
    pub taste: Option<Taste>,
}

impl Query {
    /// The taut path between two points for the first agent, with no snapping and no budget.
    pub fn new(from: DVec3, to: DVec3) -> Self {
        Self {
            from,
            to,
            agent: 0,
            smooth: false,
            snap: 0.0,
            from_hint: None,
            to_hint: None,
            partial: false,
            budget: None,
            search: Search::Shortest,
            from_heading: None,
            to_heading: None,
            limits: None,
            taste: None,
        }
    }

    /// The limits and the taste that it flies by, once all that it asks has been found to make sense.
    pub(super) fn handling(&self, manifest: &Manifest) -> Result<(Limits, Taste), PathError> {
        let mut headings = [self.from_heading, self.to_heading].into_iter().flatten();
        if headings.any(|heading| heading.try_normalize().is_none()) {
            return Err(PathError::BadHeading);
        }
        self.limits.iter().try_for_each(Limits::check).or(Err(PathError::BadLimits))?;
        self.taste.iter().try_for_each(Taste::check).or(Err(PathError::BadTaste))?;
        let limits = self.limits.unwrap_or_else(|| manifest.limits_of(self.agent));
        Ok((limits, self.taste.unwrap_or_else(|| manifest.taste_of(self.agent))))
    }
}

/// A path that was found. It borrows its searcher's memory until the next query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Path<'a> {
    pub(super) points: &'a [DVec3],
    pub(super) is_partial: bool,
    pub(super) cost: f64,
}

impl<'a> Path<'a> {
    /// Two or more points from the start to the goal, in metres.
    pub fn points(&self) -> &'a [DVec3] {
        self.points
    }

    /// Whether it stops short of the goal, as [`Query::partial`] allows.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Its length, with each metre in a cost zone counted as that zone says.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// In metres.
    pub fn length(&self) -> f64 {
        self.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }
}

/// Why there is no path. The cases are tested in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PathError {
    /// The query's agent was not baked.
    #[error("there is no such agent")]
    UnknownAgent,
    /// The start is in no volume.
    #[error("the start is outside every volume")]
    StartOutside,
    /// The goal is in no volume.
    #[error("the goal is outside every volume")]
    GoalOutside,
    /// The start is in or on a blocked voxel.
    #[error("the start is inside an obstacle, or too close to one")]
    StartBlocked,
    /// The goal is in or on a blocked voxel.
    #[error("the goal is inside an obstacle, or too close to one")]
    GoalBlocked,
    /// No free space joins the two, or a zone, a gate, the seeds or "inside only" forbid it.
    #[error("no free space joins the start and the goal")]
    Unreachable,
    /// There is a path, but [`Query::budget`] ran out before it was found.
    #[error("the search spent its budget before it reached the goal")]
    BudgetSpent,
    /// [`Searcher::resume`](super::Searcher::resume) was called with no search paused.
    #[error("no search is paused")]
    NothingToResume,
    /// [`Search::Links`] was asked of a volume that is streamed, or has more nodes than links can index.
    #[error("the volume is streamed, or too large to be searched by its links; use another search")]
    NoLinks,
    /// A tile of a streamed file has been asked for, and has not come. The search is paused.
    #[error("the search is waiting for a tile")]
    Waiting,
    /// A tile that it needs is damaged or missing. See [`tile_error`](super::Searcher::tile_error).
    #[error("a tile that the path needs is damaged or missing")]
    TileUnavailable,
    /// A ball could pass, but no path was found that the craft can fly. The search for one is bounded,
    /// so where there is barely room, one may yet exist.
    #[error("no path was found within the craft's turning radius and climb limit")]
    NotFlyable,
    /// One of the query's headings is no direction.
    #[error("a heading must be a direction: finite, and not zero")]
    BadHeading,
    /// The query's limits are nonsense. [`Limits::check`] says which.
    #[error(
        "the limits need a speed, an acceleration and a turn rate above 0, a least speed from 0 to \
         the top speed, a turning radius of 0 or more, and a climb of 0 to 90 degrees"
    )]
    BadLimits,
    /// The query's taste is nonsense. [`Taste::check`] says why.
    #[error(
        "the taste needs heights and a clearance of 0 or more, a band that is not upside down, and \
         a cost of climbing from 0 to 1,000"
    )]
    BadTaste,
}

impl PathError {
    /// A name for scripts, such as `start_outside`, that never changes.
    pub fn code(&self) -> &'static str {
        match self {
            Self::UnknownAgent => "unknown_agent",
            Self::StartOutside => "start_outside",
            Self::GoalOutside => "goal_outside",
            Self::StartBlocked => "start_blocked",
            Self::GoalBlocked => "goal_blocked",
            Self::Unreachable => "unreachable",
            Self::BudgetSpent => "budget_spent",
            Self::NothingToResume => "nothing_to_resume",
            Self::NoLinks => "no_links",
            Self::Waiting => "waiting",
            Self::TileUnavailable => "tile_unavailable",
            Self::NotFlyable => "not_flyable",
            Self::BadHeading | Self::BadLimits | Self::BadTaste => "bad_query",
        }
    }
}
