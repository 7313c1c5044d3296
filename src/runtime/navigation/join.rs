//! Makes one navigation of files that were baked apart.

use std::sync::Arc;

use super::{Limits, Manifest, Navigation, Route, Rules, Squad, Taste};
use crate::limits::{Excess, MOST_OCTREES, MOST_SEEDS};
use crate::progress::Progress;
use crate::space::{Effect, Reader, Refusal, Trouble, Zone};
use crate::svo::{TileError, Voxels};

/// Why [`Navigation::join`] gave no result.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JoinError {
    /// Two parts have an agent of one name, with different radii.
    #[error("agent \"{agent}\" has another radius in each file; bake them with the same agents")]
    AgentsDiffer {
        /// Its name.
        agent: String,
    },
    /// The whole would take too much memory or time.
    #[error("together the files pass the limit of {limit}; join fewer, or bake fewer layers")]
    TooLarge {
        /// The limit, in words.
        limit: &'static str,
    },
    /// Tiles where the parts meet have been asked for, and have not come. Keep this error until
    /// they have been joined again: it holds those tiles in memory.
    #[error("the files are waiting for the tiles where they meet")]
    Waiting(Arc<dyn std::fmt::Debug + Send + Sync>),
    /// A tile where the parts meet cannot be had.
    #[error(transparent)]
    Tile(TileError),
}

impl Navigation {
    /// This and some others as one, joined wherever their volumes touch or overlap. The parts are
    /// unchanged, and share their memory and their budgets with the whole. Of a streamed part, only
    /// the tiles where it meets another, or that a zone reaches, are read.
    ///
    /// Agents are matched by name. Each part must have been baked with all the geometry that reaches
    /// its volumes. The seeds count only if every part has some: what they kept may now be reached
    /// from elsewhere.
    pub fn join<'a>(
        &'a self,
        others: impl IntoIterator<Item = &'a Self>,
    ) -> Result<Self, JoinError> {
        let parts: Vec<&Self> = std::iter::once(self).chain(others).collect();
        let (mut rules, mut voxels) = (Rules::default(), Vec::new());
        let mut manifest = Manifest { routes: Vec::new(), ..self.manifest().clone() };
        for part in &parts {
            let known_agents = rules.agents.len();
            let agents = rules.add(part.rules())?;
            let renumbered = |it: &Voxels| Voxels { agent: agents[it.agent], ..it.clone() };
            voxels.extend(part.octrees.iter().map(|octree| renumbered(&octree.voxels)));
            let routes = part.manifest.routes.iter().cloned();
            manifest.routes.extend(routes.map(|it| Route { agent: agents[it.agent], ..it }));
            // The first part to have an agent gives its limits and its taste.
            for (own, &joined) in agents.iter().enumerate() {
                if joined >= known_agents && own < part.manifest.limits.len() {
                    manifest.limits.resize(joined + 1, Limits::default());
                    manifest.limits[joined] = part.manifest.limits[own];
                }
                if joined >= known_agents && own < part.manifest.tastes.len() {
                    manifest.tastes.resize(joined + 1, Taste::default());
                    manifest.tastes[joined] = part.manifest.tastes[own];
                }
            }
            for (route, headings) in &part.manifest.headings {
                manifest.headings.entry(route.clone()).or_insert(*headings);
            }
            for squad in &part.manifest.squads {
                let squad = Squad { agent: agents[squad.agent], ..squad.clone() };
                if !manifest.squads.contains(&squad) {
                    manifest.squads.push(squad);
                }
            }
            manifest.player = manifest.player.or(part.manifest.player);
            for mover in &part.manifest.movers {
                if !manifest.movers.contains(mover) {
                    manifest.movers.push(mover.clone());
                }
            }
        }
        if parts.iter().any(|part| part.rules.seeds.is_empty()) {
            rules.seeds.clear();
        }
        if rules.seeds.len() > MOST_SEEDS {
            return Err(JoinError::TooLarge { limit: Excess::Seeds.limit() });
        }
        if voxels.len().max(rules.agents.len()) > MOST_OCTREES || rules.zones.len() > Zone::MOST {
            return Err(JoinError::TooLarge { limit: "4,096 octrees and 4,096 zones" });
        }
        let reader = Reader::holding();
        let whole = Self::from_voxels(rules, voxels, &parts, &reader, &Progress::default());
        match (reader.take_trouble(), whole) {
            (_, Err(Refusal::Excess(excess))) => Err(JoinError::TooLarge { limit: excess.limit() }),
            (_, Err(Refusal::Zones { .. })) => {
                Err(JoinError::TooLarge { limit: "the zones' surface" })
            }
            (Some(Trouble::Waiting), _) => Err(JoinError::Waiting(Arc::new(reader))),
            (Some(Trouble::Failed(error)), _) => Err(JoinError::Tile(error)),
            (None, Err(_)) => Err(JoinError::Tile(TileError::Mismatch)),
            (None, Ok(whole)) => Ok(Self { manifest: Arc::new(manifest), ..whole }),
        }
    }
}

impl Rules {
    /// Takes in another part's rules, and returns the new index of each of its agents. Parts of one
    /// level carry the same zones, which count once; a gate stands as in the first part that has it.
    fn add(&mut self, other: &Self) -> Result<Vec<usize>, JoinError> {
        let known = self.zones.len();
        for zone in &other.zones {
            let is_twin = |ours: &Zone| match (ours.effect, zone.effect) {
                (Effect::Gate { .. }, Effect::Gate { .. }) => {
                    *ours == Zone { effect: ours.effect, ..zone.clone() }
                }
                _ => ours == zone,
            };
            if !self.zones[..known].iter().any(is_twin) {
                self.zones.push(zone.clone());
            }
        }
        // A name holds for each agent that it holds for in either part.
        for Zone { name, .. } in &other.zones {
            let is_for_all = !self.zone_agents.contains_key(name)
                && self.zones[..known].iter().any(|ours| ours.name == *name);
            match other.zone_agents.get(name).filter(|_| !is_for_all) {
                Some(agents) => {
                    self.zone_agents.entry(name.clone()).or_default().extend(agents.clone())
                }
                None => drop(self.zone_agents.remove(name)),
            }
        }
        self.seeds.extend(&other.seeds);
        let known = self.agents.len();
        let mut indices = Vec::new();
        for agent in &other.agents {
            match self.agents[..known].iter().position(|ours| ours.name == agent.name) {
                Some(index) if self.agents[index] == *agent => indices.push(index),
                Some(_) => return Err(JoinError::AgentsDiffer { agent: agent.name.clone() }),
                None => {
                    indices.push(self.agents.len());
                    self.agents.push(agent.clone());
                }
            }
        }
        Ok(indices)
    }
}
