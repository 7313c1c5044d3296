//! The result of a bake: what a game loads and asks.

mod assemble;
mod handling;
mod inspect;
mod join;
mod manifest;
mod mover;
mod rules;
mod squad;
mod walls;

use std::sync::Arc;

use glam::DVec3;

pub(crate) use assemble::Assembly;
pub(crate) use handling::{LARGEST, is_in_range};
pub use handling::{Limits, Taste};
pub use inspect::CellView;
pub use join::JoinError;
pub use manifest::{Manifest, Route};
pub use mover::{Mover, Track};
pub(crate) use mover::{Sweep, offset_to_box};
pub(crate) use rules::Rules;
pub use squad::{Player, Squad, SquadOrder, Start, Target};
pub use walls::Wall;

use crate::cache::Cache;
use crate::limits::LEAST_CACHE_BYTES;
use crate::space::{Airspace, Effect, Place, Reader, View, Zone};
use crate::svo::{Octree, Volume};

/// Something that flies, taken to be a ball.
#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    /// What the designer calls it.
    pub name: String,
    /// How far its paths keep from all geometry, in metres; 0 or more.
    pub radius: f64,
}

impl Agent {
    pub(crate) fn is_valid(&self) -> bool {
        (0.0..=1e12).contains(&self.radius)
    }
}

/// Every volume of a level, baked for every agent.
///
/// Any number of threads may query it at once. A clone is cheap and shares its data, but has gates
/// of its own: keep one for each team that holds different keys.
///
/// A query names an agent by its index in [`agents`](Self::agents). For an index that is out of
/// range, every point is outside.
///
/// In a [streamed](Self::stream) file, a question about a point or a line asks for the tiles that it
/// lacks, and takes them as blocked until they have come.
#[derive(Clone, Debug)]
pub struct Navigation {
    rules: Arc<Rules>,
    octrees: Arc<[Arc<Octree>]>,
    /// One for each agent.
    airspaces: Arc<[Airspace]>,
    manifest: Arc<Manifest>,
    /// Those of its volumes, each once. Files that were joined keep their own.
    caches: Arc<[Arc<Cache>]>,
}

impl Navigation {
    /// The agents that were baked; at least one.
    pub fn agents(&self) -> &[Agent] {
        &self.rules.agents
    }

    /// The index of the agent with this name.
    pub fn agent_index(&self, name: &str) -> Option<usize> {
        self.agents().iter().position(|agent| agent.name == name)
    }

    /// The volumes, each with its resolution as a voxel size.
    pub fn volumes(&self) -> Vec<Volume> {
        let mut volumes: Vec<Volume> =
            self.octrees.iter().map(|octree| octree.grid().to_volume(octree.name())).collect();
        volumes.dedup();
        volumes
    }

    /// One octree for each volume and agent, the first volume's first.
    pub fn octrees(&self) -> &[Arc<Octree>] {
        &self.octrees
    }

    /// The zones, with each gate as it now stands.
    pub fn zones(&self) -> &[Zone] {
        &self.rules.zones
    }

    /// Opens or shuts every gate with this name, and says whether there is one. Nothing is baked
    /// again, and later queries know at once what can still be reached.
    ///
    /// ```
    /// # use voxwing_runtime::{glam::DVec3, *};
    /// # mod hangar { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game_loop/hangar.rs")); }
    /// # let mut navigation = Navigation::from_bytes(&hangar::exported()?)?;
    /// let (west, east) = (DVec3::new(-9.0, 3.0, 0.0), DVec3::new(9.0, 3.0, 0.0));
    /// assert!(!navigation.is_reachable(0, west, east));
    /// navigation.set_gate("door", true);
    /// assert!(navigation.is_reachable(0, west, east));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_gate(&mut self, name: &str, open: bool) -> bool {
        let is_gate = |effect| matches!(effect, Effect::Gate { .. });
        self.set_effect(name, is_gate, Effect::Gate { open })
    }

    /// Sets what a metre counts as in every cost zone with this name, and says whether there is one
    /// and the cost is from 0.01 to 1,000. Nothing is baked again.
    ///
    /// A clone with costs of its own is what Detour calls a query filter: keep one for the timid
    /// and one for the bold, and ask each query of the one that fits.
    pub fn set_zone_cost(&mut self, name: &str, cost: f64) -> bool {
        let is_cost = |effect| matches!(effect, Effect::Cost(_));
        let is_set =
            Effect::Cost(cost).is_valid() && self.set_effect(name, is_cost, Effect::Cost(cost));
        if is_set {
            Arc::make_mut(&mut self.rules).set_costs.insert(name.to_owned(), cost);
        }
        is_set
    }

    /// Changes the zones of one name and one kind, and says whether there are any.
    fn set_effect(&mut self, name: &str, is_kind: fn(Effect) -> bool, wanted: Effect) -> bool {
        let is_named = |zone: &Zone| zone.name == name && is_kind(zone.effect);
        if self.zones().iter().any(|zone| is_named(zone) && zone.effect != wanted) {
            let rules = Arc::make_mut(&mut self.rules);
            rules.zones.iter_mut().filter(|it| is_named(it)).for_each(|it| it.effect = wanted);
            let again = |(it, agent): (&Airspace, &Agent)| {
                let zones = rules.zones_for(agent);
                Airspace::new(it.layout.clone(), it.radius, &zones, it.seeded.clone())
            };
            self.airspaces = self.airspaces.iter().zip(&rules.agents).map(again).collect();
        }
        self.zones().iter().any(is_named)
    }

    /// Whether an agent must heed a zone. See [`Baker::set_zone_agents`](crate::Baker::set_zone_agents).
    pub fn zone_applies(&self, zone: &Zone, agent: usize) -> bool {
        self.agents().get(agent).is_some_and(|agent| self.rules.applies(zone, agent))
    }

    /// Sets each gate as the gate of the same name stands in `other`, and each cost that was
    /// [set](Self::set_zone_cost) there. Call it on a new bake that is to take the place of `other`,
    /// so that no door swings back.
    pub fn copy_gates(&mut self, other: &Self) {
        for (name, &cost) in &other.rules.set_costs {
            self.set_zone_cost(name, cost);
        }
        for zone in other.zones() {
            // Gates of one name may have been baked some open and some shut; leave those be.
            if let Effect::Gate { open } = zone.effect
                && !self.zones().contains(zone)
            {
                self.set_gate(&zone.name, open);
            }
        }
    }

    /// What the level says of itself, for a game to check the bake against its own world.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Replaces the manifest, which [`to_bytes`](Self::to_bytes) stores. A route is left out if
    /// its agent is out of range or a point is not finite. So is a mover, a squad or a player that is
    /// out of range, and such limits, tastes and headings give way to the usual ones.
    pub fn set_manifest(&mut self, mut manifest: Manifest) {
        manifest.routes.retain(|route| route.is_valid(self.agents().len()));
        manifest.squads.retain(|squad| squad.is_valid(self.agents().len()));
        manifest.player = manifest.player.filter(Player::is_valid);
        manifest.movers.retain(Mover::is_valid);
        for limits in manifest.limits.iter_mut().filter(|limits| !limits.is_valid()) {
            *limits = Limits::default();
        }
        for taste in manifest.tastes.iter_mut().filter(|taste| taste.check().is_err()) {
            *taste = Taste::default();
        }
        for heading in manifest.headings.values_mut().flatten() {
            heading.take_if(|heading| heading.try_normalize().is_none());
        }
        self.manifest = Arc::new(manifest);
    }

    /// The memory that it holds just now.
    pub fn memory_bytes(&self) -> usize {
        let cached: usize = self.caches.iter().map(|cache| cache.bytes()).sum();
        cached + self.airspaces.iter().map(Airspace::memory_bytes).sum::<usize>()
    }

    /// Whether an agent can be at a point.
    pub fn locate(&self, agent: usize, point: DVec3) -> Place {
        let place = self.ask(agent, |space| match space.enter(point) {
            Ok(_) => Some(Place::Free),
            Err(_) if space.reader.take_trouble().is_some() => Some(Place::Unknown),
            Err(place) => Some(place),
        });
        place.unwrap_or(Place::Outside)
    }

    /// The island of a free point. A path joins two points just when they have the same island.
    /// The largest is 0, and the numbers change when a gate does.
    pub fn island_at(&self, agent: usize, point: DVec3) -> Option<u32> {
        self.ask(agent, |space| space.island_at(point))
    }

    /// Whether there is a path between two points. Nothing is searched.
    pub fn is_reachable(&self, agent: usize, from: DVec3, to: DVec3) -> bool {
        let island = self.island_at(agent, from);
        island.is_some() && island == self.island_at(agent, to)
    }

    /// The point itself if it is free, or else the nearest that is, within `max_distance` metres.
    ///
    /// Voxels do not tell which side of a thin wall a point was on, so keep the distance small,
    /// or let [`Query::snap`](crate::Query::snap) choose.
    pub fn nearest_free(&self, agent: usize, point: DVec3, max_distance: f64) -> Option<DVec3> {
        self.ask(agent, |space| match space.enter(point) {
            Ok(_) => Some(point),
            Err(_) if max_distance > 0.0 => space.nearest_free(point, max_distance, None, |_| true),
            Err(_) => None,
        })
    }

    /// Where an agent that flies straight at `to` must stop: at a blocked voxel, a shut zone or the
    /// edge of the volumes. `None` if it gets there. A touch counts as a hit, and so may coming
    /// within 1/256 voxel of a blocked one.
    pub fn raycast(&self, agent: usize, from: DVec3, to: DVec3) -> Option<DVec3> {
        let reader = Reader::default();
        let can_set_out = |space: &View| space.enter(from).is_ok() && to.is_finite();
        let space = self.airspace(agent).map(|space| space.read_by(&reader));
        let Some(space) = space.filter(can_set_out) else { return Some(from) };
        // An end far beyond the volumes would take the precision from the part that matters.
        let grids = space.layout.grids().map(|(_, grid)| grid);
        let reach = grids.map(|grid| grid.center().distance(from) + grid.size().length());
        let excess = (to - from).abs().max_element() / reach.fold(0.0, f64::max);
        let to = if excess > 1.0 { from + (to - from) / excess } else { to };
        space.first_stop(from, to).map(|along| from.lerp(to, along))
    }

    /// A random point that can be reached from `from`, or `None` if that is not free. Every part of
    /// the space is as likely as any other, and the same `seed` gives the same point.
    pub fn random_reachable(&self, agent: usize, from: DVec3, seed: u64) -> Option<DVec3> {
        self.ask(agent, |space| {
            let island = space.island_at(from)?;
            // A cell that straddles a finer volume may offer a point on another of that one's islands.
            let mut tries = (0..16).filter_map(|it| space.random_point(island, seed ^ it << 59));
            tries.find(|&point| space.island_at(point) == Some(island)).or(Some(from))
        })
    }

    /// The same, within `radius` metres of `from` in a straight line. The way there may be longer.
    pub fn random_reachable_within(
        &self,
        agent: usize,
        from: DVec3,
        radius: f64,
        seed: u64,
    ) -> Option<DVec3> {
        self.ask(agent, |space| {
            let island = space.island_at(from).filter(|_| (0.0..=LARGEST).contains(&radius))?;
            space.random_point_near(from, radius, island, seed).or(Some(from))
        })
    }

    fn ask<T>(&self, agent: usize, question: impl FnOnce(View) -> Option<T>) -> Option<T> {
        question(self.airspace(agent)?.read_by(&Reader::default()))
    }

    /// Leaves its cache what is left of a budget once all that cannot be dropped is counted.
    pub(crate) fn set_budget(&self, budget: usize) {
        let fixed: usize = self.airspaces.iter().map(Airspace::memory_bytes).sum();
        self.caches.iter().for_each(|cache| {
            cache.set_budget(budget.saturating_sub(fixed).max(LEAST_CACHE_BYTES))
        });
        self.trim();
    }

    /// Comes back within its budget of memory, once a query has let go of its tiles.
    pub(crate) fn trim(&self) {
        self.caches.iter().for_each(|cache| cache.trim());
    }

    pub(crate) fn airspace(&self, agent: usize) -> Option<&Airspace> {
        self.airspaces.get(agent)
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }
}
