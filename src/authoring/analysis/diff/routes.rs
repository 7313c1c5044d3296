//! The routes that each bake carries, flown in that bake and compared by name.

use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::{Navigation, PathError, Query, Route, Searcher};

use crate::analysis::routes::{Flight, Legs};
use crate::analysis::wording::metres;

/// The search is not exact, so new cells anywhere can move a length by less than this share.
const NOTICEABLE: f64 = 0.005;

/// The flight, or why there is none.
pub type Outcome = Result<Flight, PathError>;

pub struct RouteChange {
    pub name: String,
    pub fate: RouteFate,
    /// `None` in a bake that does not have the route.
    pub old: Option<Outcome>,
    pub new: Option<Outcome>,
    /// Round its points and both flights.
    pub bounds: Aabb,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RouteFate {
    /// It did what was expected of it, and no longer does.
    Broke,
    Longer,
    Shorter,
    Mended,
    /// Its points, agent or expectation differ, and it fares much as before.
    Edited,
    Added,
    Removed,
}

pub fn changes(old: &Navigation, new: &Navigation) -> Vec<RouteChange> {
    let searcher = &mut Searcher::default();
    let (before, now) = (&old.manifest().routes, &new.manifest().routes);
    let kept = now.iter().map(|it| (before.iter().find(|old| old.name == it.name), Some(it)));
    let removed = before.iter().filter(|old| now.iter().all(|it| it.name != old.name));
    let pairs = kept.chain(removed.map(|route| (Some(route), None)));
    let changes = pairs.filter_map(|(before, now)| {
        let (old, new) =
            (before.map(|it| fly(searcher, old, it)), now.map(|it| fly(searcher, new, it)));
        let fate = match (before.zip(old.as_ref()), now.zip(new.as_ref())) {
            (Some(before), Some(now)) => fate(before, now)?,
            (None, _) => RouteFate::Added,
            (_, None) => RouteFate::Removed,
        };
        let route = now.or(before)?;
        let flights = old.iter().chain(&new).flatten().flat_map(Flight::points);
        let bounds = Aabb::from_points(flights.chain(&route.points).copied());
        Some(RouteChange { name: route.name.clone(), fate, old, new, bounds })
    });
    let mut changes: Vec<_> = changes.collect();
    changes.sort_by_key(|change| change.fate);
    changes
}

fn fly(searcher: &mut Searcher, navigation: &Navigation, route: &Route) -> Outcome {
    let mut query = Query::new(Default::default(), Default::default());
    (query.agent, query.smooth) = (route.agent, true);
    let legs = Legs::find(searcher, navigation, query, &route.points).map_err(|it| it.error)?;
    // A file from another program may hold a route of no legs.
    if legs.paths.is_empty() { Err(PathError::Unreachable) } else { Ok(Flight::new(legs.joined())) }
}

fn fate(before: (&Route, &Outcome), now: (&Route, &Outcome)) -> Option<RouteFate> {
    let passes = |(route, outcome): (&Route, &Outcome)| match outcome {
        Ok(_) => route.expect_reachable,
        Err(error) => !route.expect_reachable && *error == PathError::Unreachable,
    };
    match (before.1, now.1) {
        _ if passes(before) && !passes(now) => Some(RouteFate::Broke),
        _ if passes(now) && !passes(before) => Some(RouteFate::Mended),
        (Ok(old), Ok(new)) if new.length() > old.length() * (1.0 + NOTICEABLE) => {
            Some(RouteFate::Longer)
        }
        (Ok(old), Ok(new)) if new.length() < old.length() * (1.0 - NOTICEABLE) => {
            Some(RouteFate::Shorter)
        }
        _ => (before.0 != now.0).then_some(RouteFate::Edited),
    }
}

impl RouteFate {
    /// A name for scripts.
    pub fn code(self) -> &'static str {
        match self {
            Self::Broke => "broke",
            Self::Longer => "longer",
            Self::Shorter => "shorter",
            Self::Mended => "mended",
            Self::Edited => "edited",
            Self::Added => "added",
            Self::Removed => "removed",
        }
    }
}

impl RouteChange {
    /// What follows the route's name.
    pub fn describe(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|outcome| match outcome {
            Some(Ok(flight)) => metres(flight.length()),
            Some(Err(error)) => error.code().replace('_', " "),
            None => String::new(),
        });
        match self.fate {
            RouteFate::Added => format!("is new: {new}"),
            RouteFate::Removed => "is gone".into(),
            RouteFate::Broke => format!("broke: {new}, was {old}"),
            fate => format!("is {}: {new}, was {old}", fate.code()),
        }
    }
}
