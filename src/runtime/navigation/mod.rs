//! The result of a bake: what a game loads and asks.

mod assemble;
mod inspect;
mod manifest;

use std::sync::Arc;

use glam::DVec3;

pub(crate) use assemble::{Baked, Refusal, Rules};
pub use inspect::CellView;
pub use manifest::{Manifest, Route};

use crate::airspace::Airspace;
use crate::svo::Octree;
use crate::{Effect, Volume, Zone};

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

/// What is at a point, for one agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// In no volume.
    Outside,
    /// In or on a blocked voxel.
    Blocked,
    /// Clear of geometry, but in a shut zone, or in space that the seeds or "inside only" dropped.
    Forbidden,
    /// The agent can be there.
    Free,
}

/// Every volume of a level, baked for every agent.
///
/// Any number of threads may query it at once. A clone is cheap and shares its data, but has gates
/// of its own: keep one for each team that holds different keys.
///
/// A query names an agent by its index in [`agents`](Self::agents). For an index that is out of
/// range, every point is outside.
#[derive(Clone, Debug)]
pub struct Navigation {
    rules: Arc<Rules>,
    octrees: Arc<[Arc<Octree>]>,
    /// One for each agent.
    airspaces: Arc<[Airspace]>,
    manifest: Arc<Manifest>,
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
        let is_named =
            |zone: &Zone| zone.name == name && matches!(zone.effect, Effect::Gate { .. });
        let wanted = Effect::Gate { open };
        if self.zones().iter().any(|zone| is_named(zone) && zone.effect != wanted) {
            let zones = &mut Arc::make_mut(&mut self.rules).zones;
            zones.iter_mut().filter(|zone| is_named(zone)).for_each(|zone| zone.effect = wanted);
            self.airspaces = self.airspaces.iter().map(|space| space.with_gates(zones)).collect();
        }
        self.zones().iter().any(is_named)
    }

    /// Sets each gate as the gate of the same name stands in `other`. Call it on a new bake that is
    /// to take the place of `other`, so that no door swings back.
    pub fn copy_gates(&mut self, other: &Self) {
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
    /// its agent is out of range or a point is not finite.
    pub fn set_manifest(&mut self, mut manifest: Manifest) {
        manifest.routes.retain(|route| route.is_valid(self.agents().len()));
        self.manifest = Arc::new(manifest);
    }

    /// The memory that it holds, apart from the allocator's own.
    pub fn memory_bytes(&self) -> usize {
        let octrees = self.octrees.iter().map(|octree| octree.memory_bytes());
        octrees.chain(self.airspaces.iter().map(Airspace::memory_bytes)).sum()
    }

    /// Whether an agent can be at a point.
    pub fn locate(&self, agent: usize, point: DVec3) -> Place {
        let entered = self.airspace(agent).map_or(Err(Place::Outside), |space| space.enter(point));
        entered.err().unwrap_or(Place::Free)
    }

    /// The island of a free point. A path joins two points just when they have the same island.
    /// The largest is 0, and the numbers change when a gate does.
    pub fn island_at(&self, agent: usize, point: DVec3) -> Option<u32> {
        self.airspace(agent)?.island_at(point)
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
        let space = self.airspace(agent)?;
        if space.enter(point).is_ok() {
            return Some(point);
        }
        (max_distance > 0.0).then(|| space.nearest_free(point, max_distance, None, |_| true))?
    }

    /// Where an agent that flies straight at `to` must stop: at a blocked voxel, a shut zone or the
    /// edge of the volumes. `None` if it gets there. A touch counts as a hit, and so may coming
    /// within 1/256 voxel of a blocked one.
    pub fn raycast(&self, agent: usize, from: DVec3, to: DVec3) -> Option<DVec3> {
        let can_set_out = |space: &&Airspace| space.enter(from).is_ok() && to.is_finite();
        let Some(space) = self.airspace(agent).filter(can_set_out) else { return Some(from) };
        // An end far beyond the volumes would take the precision from the part that matters.
        let grids = space.layout.octrees().map(|(_, octree)| octree.grid());
        let reach = grids.map(|grid| grid.center().distance(from) + grid.size().length());
        let excess = (to - from).abs().max_element() / reach.fold(0.0, f64::max);
        let to = if excess > 1.0 { from + (to - from) / excess } else { to };
        space.first_stop(from, to).map(|along| from.lerp(to, along))
    }

    /// A random point that can be reached from `from`, or `None` if that is not free. Every part of
    /// the space is as likely as any other, and the same `seed` gives the same point.
    pub fn random_reachable(&self, agent: usize, from: DVec3, seed: u64) -> Option<DVec3> {
        let (space, island) = (self.airspace(agent)?, self.island_at(agent, from)?);
        // A cell that straddles a finer volume may offer a point which that volume rules out.
        let tries = (0..16).filter_map(|attempt| space.random_point(island, seed ^ attempt << 59));
        tries.into_iter().find(|&point| self.island_at(agent, point) == Some(island)).or(Some(from))
    }

    pub(crate) fn airspace(&self, agent: usize) -> Option<&Airspace> {
        self.airspaces.get(agent)
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }
}
