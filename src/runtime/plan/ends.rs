//! Settles where a query's path starts and ends, and whether there can be one.

use glam::DVec3;

use super::{PathError, Query};
use crate::space::{Place, Spot, View};

/// How far blocked voxels can reach beyond the agent's radius from a wall: a voxel's diagonal.
const VOXEL_DIAGONAL: f64 = 1.75;

/// The two ends of a path, on one island.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    /// In metres.
    pub points: [DVec3; 2],
    pub spots: [Spot; 2],
    pub is_partial: bool,
}

impl Ends {
    pub fn of(space: View, query: &Query) -> Result<Self, PathError> {
        let [from, to] = snapped(space, query);
        let island = |spot: &Spot| space.island(spot);
        match (space.enter(from), space.enter(to)) {
            (Ok(start), Ok(goal)) if island(&start) == island(&goal) => {
                Ok(Self { points: [from, to], spots: [start, goal], is_partial: false })
            }
            (Ok(start), _) if query.partial => {
                let nearest = space.nearest(to, f64::INFINITY, island(&start), |_| true);
                let goal = nearest.ok_or(PathError::GoalOutside)?;
                let points = [from, space.layout.world(&goal)];
                Ok(Self { points, spots: [start, goal], is_partial: true })
            }
            (Err(Place::Outside), _) => Err(PathError::StartOutside),
            (_, Err(Place::Outside)) => Err(PathError::GoalOutside),
            (Err(Place::Blocked), _) => Err(PathError::StartBlocked),
            (_, Err(Place::Blocked)) => Err(PathError::GoalBlocked),
            _ => Err(PathError::Unreachable),
        }
    }
}

/// The query's ends, each moved to free space if it may be.
fn snapped(space: View, query: &Query) -> [DVec3; 2] {
    if query.snap.is_nan() || query.snap <= 0.0 {
        return [query.from, query.to];
    }
    let start = Snap::new(space, query.from, query.from_hint, query.snap);
    let goal = Snap::new(space, query.to, query.to_hint, query.snap);
    let (from, to) = (start.best, goal.best);
    // If the likeliest places are on two islands, an end whose side is in doubt gives way.
    if let Some(to) = goal.on_island_of(space, from) {
        [from, to]
    } else {
        [start.on_island_of(space, to).unwrap_or(from), to]
    }
}

/// Where one end may be moved to.
///
/// Voxels do not say where in a blocked slab the wall is, but they do bound it. No wall is within
/// the agent's radius of free space, so a point that near is on that side for certain. Further in,
/// any side that is less than a voxel's diagonal further than the nearest could be the true one.
struct Snap {
    asked: DVec3,
    best: DVec3,
    /// How far off another side may be, in metres; `None` if the side is not in doubt.
    doubt: Option<f64>,
}

impl Snap {
    fn new(space: View, asked: DVec3, hint: Option<DVec3>, limit: f64) -> Self {
        let settled = |best| Self { asked, best, doubt: None };
        let is_blocked = space.enter(asked).is_err();
        let nearest = is_blocked.then(|| space.nearest_free(asked, limit, None, |_| true));
        let Some(nearest) = nearest.flatten() else { return settled(asked) };
        let (best, distance) = (nearest, nearest.distance(asked));
        if distance <= space.radius {
            return settled(best);
        }
        if let Some(best) = hint.and_then(|hint| beside_hint(space, asked, hint, limit)) {
            return settled(best);
        }
        let voxel = space.layout.grid_at(best).map_or(0.0, |grid| grid.voxel_size());
        let doubt = (distance + VOXEL_DIAGONAL * voxel).min(limit);
        Self { asked, best, doubt: Some(doubt) }
    }

    /// Its place on the island of a point, if it can have one.
    fn on_island_of(&self, space: View, point: DVec3) -> Option<DVec3> {
        let island = space.island_at(point)?;
        if space.island_at(self.best) == Some(island) {
            return Some(self.best);
        }
        space.nearest_free(self.asked, self.doubt?, Some(island), |_| true)
    }
}

/// The nearest free point that a free hint can see, or else reach.
fn beside_hint(space: View, asked: DVec3, hint: DVec3, limit: f64) -> Option<DVec3> {
    let island = Some(space.island_at(hint)?);
    let seen = space.nearest_free(asked, limit, island, |point| space.is_clear(hint, point));
    seen.or_else(|| space.nearest_free(asked, limit, island, |_| true))
}
