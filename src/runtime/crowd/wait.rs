//! Why a flier is not on its way, for a designer to see.

use glam::DVec3;

use super::{Crowd, CrowdError, FlierId};

/// What holds a flier up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Wait {
    /// Its squad has not started.
    Start,
    /// It has no path yet.
    Path,
    /// Its turn at a place that is too narrow for traffic both ways.
    Turn {
        /// Where that begins.
        entry: DVec3,
        /// Where it ends.
        exit: DVec3,
    },
    /// A gap in a mover's motion. This is an index into [`Crowd::movers`].
    Mover(usize),
    /// It cannot hover, and there is no room further on for it to circle in.
    Room,
    /// Another body, which it makes way for or is stuck behind.
    Flier(FlierId),
}

impl Crowd {
    /// What holds a flier up, if anything does. This may look at every body: to ask of them all,
    /// use [`Flier::is_held_up`](super::Flier::is_held_up).
    pub fn waits_for(&self, id: FlierId) -> Result<Option<Wait>, CrowdError> {
        let flier = self.flier(id)?;
        let (here, traffic) = (flier.position, &flier.traffic);
        let nearest_ahead = || {
            let gaps = self.fliers().filter(|it| (it.1.position - here).dot(traffic.lane) > 0.0);
            let gaps = gaps.map(|(id, it)| (id, it.position.distance(here) - it.radius));
            let near = gaps.filter(|&(_, gap)| gap < flier.foresight());
            near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
        };
        Ok(if let Some(other) = traffic.yields_to {
            Some(Wait::Flier(other))
        } else if flier.squad.is_some_and(|squad| self.squads[squad].started_at.is_none()) {
            Some(Wait::Start)
        } else if flier.corridor.is_stale && flier.corridor.ahead().is_empty() {
            Some(Wait::Path)
        } else if !flier.is_held_up() {
            None
        } else if flier.must_fly() {
            Some(Wait::Room)
        } else if let Some(passage) = flier.awaited_turn() {
            Some(Wait::Turn { entry: passage.entry, exit: passage.exit })
        } else if traffic.crossing.is_some() {
            self.movers.nearest(here).map(Wait::Mover)
        } else {
            nearest_ahead().map(Wait::Flier)
        })
    }
}
