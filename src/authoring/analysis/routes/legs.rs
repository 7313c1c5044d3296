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
    ///
    /// The query's headings are for the first point and the last. A craft flies through each
    /// waypoint without a kink, and joins a loop's end to its start.
    pub fn find(
        searcher: &mut Searcher,
        navigation: &Navigation,
        mut query: Query,
        points: &[DVec3],
    ) -> Result<Self, BrokenLeg> {
        let (mut legs, mut shut) = (Self::default(), None);
        let limits = query.limits.unwrap_or(navigation.manifest().limits_of(query.agent));
        let is_loop = points.len() > 2 && points.first() == points.last();
        // Midway between the legs on either side of a point.
        let through = |before: DVec3, at: DVec3, after: DVec3| {
            let legs = (at - before).normalize_or_zero() + (after - at).normalize_or_zero();
            legs.try_normalize().filter(|_| limits.is_craft())
        };
        let [first_heading, last_heading] = [query.from_heading, query.to_heading];
        for (leg, ends) in points.windows(2).enumerate() {
            let before = legs.paths.last().filter(|_| shut.is_none());
            (query.from, query.to) =
                (*before.and_then(|it| it.last()).unwrap_or(&ends[0]), ends[1]);
            query.from_heading = match before {
                Some(path) => direction(path.windows(2).rev()).or(query.from_heading),
                None => first_heading.filter(|_| leg == 0),
            };
            let next = points.get(leg + 2);
            query.to_heading = match (next, legs.paths.first()) {
                (Some(&next), _) => through(ends[0], ends[1], next),
                (None, Some(first)) if is_loop => direction(first.windows(2)),
                (None, _) => last_heading,
            };
            let mut outcome = searcher.find_path(navigation, &query);
            if outcome == Err(PathError::NotFlyable) && next.is_some() {
                query.to_heading = None;
                outcome = searcher.find_path(navigation, &query);
            }
            match outcome {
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

/// That of the first of some segments which has a length.
fn direction<'a>(mut segments: impl Iterator<Item = &'a [DVec3]>) -> Option<DVec3> {
    segments.find_map(|ends| (ends[1] - ends[0]).try_normalize())
}
