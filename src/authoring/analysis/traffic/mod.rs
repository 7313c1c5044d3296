//! Where does it jam? A recorder that watches a crowd fly, and what it can tell afterwards.
//!
//! | Module | Keeps | Tells |
//! |---|---|---|
//! | `heat` | Metres flown and seconds waited, in a sparse grid | The heat map |
//! | `sites`, `room` | For each flier that is held up, the place ahead that is to blame | |
//! | `bottleneck` | | Those places, worst first, measured on the level's own objects |
//! | `arrivals`, `verdict` | When each member of a squad arrived | Whether a squad was in time, and why not |
//!
//! A queue stands well before what causes it, and may stand between two doors. So waiting is drawn
//! where it happens, but is charged to the tightest place on the waiting flier's own way.

mod arrivals;
mod bottleneck;
mod heat;
mod room;
mod sites;
#[cfg(test)]
mod tests;
mod verdict;

use std::collections::BTreeMap;

use glam::DVec3;
use voxwing_runtime::Navigation;
use voxwing_runtime::crowd::{Crowd, CrowdError, FlierId};

use super::snag::Snag;
pub use arrivals::Arrivals;
pub use bottleneck::{Bottleneck, Obstruction};
use heat::Heat;
pub use heat::{HeatMap, Measure};
use sites::Sites;
pub use verdict::{Standing, Verdict};

/// Seconds: the step by which crowds are flown, as in a game at 60 frames a second.
pub const STEP: f64 = 1.0 / 60.0;

/// Seconds between two looks at the fliers.
const PERIOD: f64 = 0.1;

/// All that has been seen of one crowd. A copy goes on as the original would.
#[derive(Clone)]
pub struct Traffic {
    heat: Heat,
    sites: Sites,
    logs: BTreeMap<FlierId, Log>,
    arrivals: Arrivals,
    /// Seconds since the last look.
    unseen: f64,
}

/// What is known of one flier.
#[derive(Clone, Default)]
struct Log {
    last_seen: DVec3,
    /// The site that it last waited for.
    site: Option<usize>,
    /// The seconds for which it has waited, by site.
    waited: BTreeMap<usize, f64>,
}

impl Traffic {
    pub fn new(navigation: &Navigation) -> Self {
        let (sites, logs, arrivals, unseen) = Default::default();
        Self { heat: Heat::for_level(navigation), sites, logs, arrivals, unseen }
    }

    /// Call it after each step, with that step's length.
    pub fn record(&mut self, crowd: &Crowd, dt: f64) {
        self.arrivals.note(crowd);
        self.unseen += dt;
        if self.unseen + dt / 2.0 < PERIOD {
            return;
        }
        let seconds = std::mem::take(&mut self.unseen);
        for (id, flier) in crowd.fliers().filter(|(_, flier)| flier.agent().is_some()) {
            let here = flier.position();
            let log = self.logs.entry(id).or_insert(Log { last_seen: here, ..Log::default() });
            let before = std::mem::replace(&mut log.last_seen, here);
            // One that the game has put elsewhere has not flown there.
            if before.distance(here) <= 2.0 * flier.limits().speed * seconds {
                self.heat.add_flight(before, here);
            }
            self.sites.count_passes(id, [before, here], crowd.time());
            let is_idle = flier.squad().is_some_and(|it| crowd.squads()[it].started_at().is_none());
            // A craft that has no way on is held up too, but by no jam.
            let is_stranded = flier.limits().min_speed > 0.0 && Snag::of(flier).is_some();
            if flier.is_held_up()
                && !is_idle
                && !is_stranded
                && let Some(site) = self.sites.charge(crowd, flier, log.site, seconds)
            {
                self.heat.add_wait(here, seconds);
                *log.waited.entry(*log.site.insert(site)).or_default() += seconds;
            }
        }
    }

    pub fn heat_map(&self, measure: Measure) -> HeatMap {
        self.heat.map(measure)
    }

    /// When each squad arrived, by its index.
    pub fn arrivals(&self) -> &Arrivals {
        &self.arrivals
    }
}

/// A crowd of the level's squads and its player, or why there cannot be one.
pub fn crowd_of(navigation: &Navigation) -> Result<Crowd, String> {
    let mut crowd = Crowd::new(navigation);
    crowd.spawn_squads(None).map_err(|error| match error {
        CrowdError::NoRoom { squad, fit } => {
            let squad = &navigation.manifest().squads[squad];
            format!(
                "only {fit} of the {} fliers of squad \"{}\" fit round its position. \
                 Move it, or lower its count.",
                squad.count, squad.name
            )
        }
        other => other.to_string(),
    })?;
    Ok(crowd)
}
