//! A path through waypoints, found one leg at a time.

use glam::DVec3;
use voxwing_runtime::{Navigation, PathError, Query, Searcher};

/// The paths of a route's legs. Each starts where the last one ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legs {
    pub paths: Vec<Vec<DVec3>>,
    /// Of all the legs together. See [`Path::cost`](voxwing_runtime::Path::cost).
    pub cost: f64,
    /// Whether the last stops short of its goal, as [`Query::partial`] allows. No leg follows it.
    pub is_partial: bool,
}

/// Why a leg has no path. Leg 0 is the one that leaves the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BrokenLeg {
    pub leg: usize,
    pub error: PathError,
}

impl Legs {
    /// Flies from each of `points` to the next; all else is as `query` says.
    ///
    /// A point that is blocked or outside is reported ahead of an earlier leg that is unreachable,
    /// so that a route which should stay shut cannot pass with a waypoint in a wall.
    pub fn find(
        searcher: &mut Searcher,
        navigation: &Navigation,
        mut query: Query,
        points: &[DVec3],
    ) -> Result<Self, BrokenLeg> {
        let (mut legs, mut shut) = (Self::default(), None);
        for (leg, ends) in points.windows(2).enumerate() {
            let reached = legs.paths.last().and_then(|path| path.last()).filter(|_| shut.is_none());
            (query.from, query.to) = (*reached.unwrap_or(&ends[0]), ends[1]);
            match searcher.find_path(navigation, &query) {
                Ok(path) => {
                    legs.paths.push(path.points().to_vec());
                    legs.cost += path.cost();
                    legs.is_partial = path.is_partial();
                }
                Err(error @ PathError::Unreachable) => {
                    shut = shut.or(Some(BrokenLeg { leg, error }))
                }
                Err(error) => return Err(BrokenLeg { leg, error }),
            }
            // The hint was for the start.
            query.from_hint = None;
            if legs.is_partial {
                break;
            }
        }
        shut.map_or(Ok(legs), Err)
    }

    /// All the legs as one polyline.
    pub fn joined(&self) -> Vec<DVec3> {
        let start = self.paths.first().and_then(|path| path.first());
        let rest = self.paths.iter().flat_map(|path| path.iter().skip(1));
        start.into_iter().chain(rest).copied().collect()
    }
}
