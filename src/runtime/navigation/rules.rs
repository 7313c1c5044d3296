//! Who flies, and which zones each must heed.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::Agent;
use crate::space::{Effect, Zone};

/// All that a bake is told besides shapes and volumes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub agents: Vec<Agent>,
    pub zones: Vec<Zone>,
    /// The names of the zones that hold for some agents only, each with those agents' names.
    pub zone_agents: BTreeMap<String, BTreeSet<String>>,
    /// The costs that the game has set, by the zones' names. They outlast a new bake.
    pub set_costs: BTreeMap<String, f64>,
    pub seeds: Vec<DVec3>,
}

impl Rules {
    pub fn applies(&self, zone: &Zone, agent: &Agent) -> bool {
        self.zone_agents.get(&zone.name).is_none_or(|agents| agents.contains(&agent.name))
    }

    /// The zones as one agent meets them. One that is not for it is a gate that always stands open,
    /// so that all agents number the zones alike.
    pub fn zones_for(&self, agent: &Agent) -> Vec<Zone> {
        let as_met = |zone: &Zone| match self.applies(zone, agent) {
            true => zone.clone(),
            false => Zone { effect: Effect::Gate { open: true }, ..zone.clone() },
        };
        self.zones.iter().map(as_met).collect()
    }
}
