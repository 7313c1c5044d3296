//! When the members of squads arrive.

use std::collections::BTreeMap;

use voxwing_runtime::crowd::{Crowd, Flier, FlierId, Order};

#[derive(Clone, Default)]
pub struct Arrivals {
    /// Seconds from its squad's start, for each that has arrived.
    times: BTreeMap<FlierId, f64>,
}

impl Arrivals {
    pub(super) fn note(&mut self, crowd: &Crowd) {
        for squad in crowd.squads() {
            let Some(started) = squad.started_at() else { continue };
            for &member in squad.members() {
                if crowd.flier(member).is_ok_and(|flier| is_there(crowd, flier)) {
                    self.times.entry(member).or_insert(crowd.time() - started);
                }
            }
        }
    }

    /// Seconds from its squad's start, if it has arrived.
    pub fn of(&self, flier: FlierId) -> Option<f64> {
        self.times.get(&flier).copied()
    }
}

/// One that keeps formation is in its place all the way, so it counts once it is by a leader who
/// has arrived.
fn is_there(crowd: &Crowd, flier: &Flier) -> bool {
    let &Order::Formation { leader, offset } = flier.order() else {
        // One with no one to chase is left holding.
        return flier.has_arrived() && *flier.order() != Order::Hold;
    };
    crowd.flier(leader).is_ok_and(|leader| {
        let near = 1.5 * offset.length() + 2.0 * flier.radius();
        leader.has_arrived() && leader.position().distance(flier.position()) <= near
    })
}
