//! A route's search, kept so that it can be stepped through.

use glam::DVec3;
use voxwing_runtime::inspect::Expansion;
use voxwing_runtime::{Navigation, Query, Searcher};

use crate::analysis::routes::{Question, agent_index};

/// The stages of each leg, one leg after another.
#[derive(Debug, Default)]
pub struct Replay {
    /// Every cell that was taken up, in order. A leg whose straight line is clear adds none.
    pub cells: Vec<Expansion>,
    /// From face to face of the cells.
    pub raw: Vec<DVec3>,
    pub taut: Vec<DVec3>,
}

impl Replay {
    /// It ends before the first leg that has no path.
    pub fn new(searcher: &mut Searcher, navigation: &Navigation, question: &Question) -> Self {
        let mut replay = Self::default();
        let Ok(agent) = agent_index(navigation, question.agent.as_deref()) else { return replay };
        for &[from, to] in question.points.array_windows() {
            let mut query = Query::new(from, to);
            query.agent = agent;
            let Ok(trace) = searcher.trace(navigation, &query) else { break };
            replay.cells.extend(trace.expansions);
            replay.raw.extend(trace.raw);
            replay.taut.extend(trace.taut);
        }
        replay
    }
}
