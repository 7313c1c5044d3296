//! Paths for a game that does its own steering.

use std::collections::BTreeMap;

use bevy::prelude::*;
use voxwing_runtime::{self as runtime, PathError, Searcher};

use crate::airspace::Airspace;
use crate::convert::{to_bevy, to_runtime};

/// Asks for a path. It is replaced by a [`FlightPath`]: in the same frame, unless the query has a
/// budget or waits for streamed tiles, or there is no airspace yet.
#[derive(Component, Clone, Copy, Debug, Deref, DerefMut)]
pub struct FindPath(pub runtime::Query);

impl FindPath {
    /// The taut path for the first agent. Set what else differs on the query that this holds.
    pub fn new(from: Vec3, to: Vec3) -> Self {
        Self(runtime::Query::new(to_runtime(from), to_runtime(to)))
    }
}

/// The answer to a [`FindPath`]: the points from the start to the goal, or why there are none.
#[derive(Component, Clone, Debug, PartialEq, Deref)]
pub struct FlightPath(pub Result<Vec<Vec3>, PathError>);

#[derive(Default)]
pub(crate) struct Searchers {
    paused: BTreeMap<Entity, Searcher>,
    /// Its memory is warm.
    idle: Option<Searcher>,
}

pub(crate) fn find_paths(
    airspace: Res<Airspace>,
    requests: Query<(Entity, Ref<FindPath>)>,
    mut searchers: Local<Searchers>,
    mut commands: Commands,
) {
    let Searchers { paused, idle } = &mut *searchers;
    paused.retain(|&entity, _| requests.get(entity).is_ok_and(|(_, it)| !it.is_changed()));
    for (entity, request) in &requests {
        let was_paused = paused.contains_key(&entity);
        let mut searcher = paused.remove(&entity).or_else(|| idle.take()).unwrap_or_default();
        let outcome = match was_paused {
            true => searcher.resume(request.budget.unwrap_or(u32::MAX)),
            false => searcher.find_path(airspace.navigation(), &request),
        };
        match outcome.map(|path| path.points().iter().copied().map(to_bevy).collect()) {
            Err(PathError::BudgetSpent | PathError::Waiting) => {
                paused.insert(entity, searcher);
            }
            answer => {
                commands.entity(entity).try_remove::<FindPath>().try_insert(FlightPath(answer));
                *idle = Some(searcher);
            }
        }
    }
}
