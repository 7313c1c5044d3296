//! Holds what is to be baked, and what the last bake made of it.

use std::collections::BTreeSet;

use glam::DVec3;

use super::descent::Descent;
use super::forecast::{self, ALWAYS_FITS, Estimate};
use super::gather::Scene;
use super::obstacles::{Obstacle, Obstacles};
use super::paint::Stop;
use super::{BakeError, Progress, interior};
use crate::format::charge;
use crate::limits::{Allowance, Excess, MOST_CHUNKS, MOST_OCTREES, MOST_SEEDS};
use crate::navigation::{Agent, Navigation, Rules};
use crate::space::{Reader, Refusal, Zone};
use crate::svo::{Cube, Grid, Subtree, Volume, Voxels};

/// Rasterising's share of the progress bar. Cells and islands are the rest.
const RASTER_SHARE: f64 = 0.7;

/// The obstacles as voxels of one grid, for agents of one radius.
struct Raster {
    grid: Grid,
    radius: f64,
    tree: Subtree,
}

/// A finished bake, taken apart.
struct Base {
    navigation: Navigation,
    parts: Vec<Voxels>,
}

/// Turns obstacles into [`Navigation`].
///
/// Keep it between bakes: only the chunks near what has changed are baked again, and the result is
/// the same, byte for byte, as a bake from nothing. Setting a value that it already has costs
/// nothing. The work runs on rayon's current thread pool.
#[derive(Default)]
pub struct Baker {
    volumes: Vec<Volume>,
    rules: Rules,
    inside_only: bool,
    obstacles: Obstacles,
    /// A bake that the obstacles lie over.
    base: Option<Base>,
    /// As they were before `obstacles.changes`.
    rasters: Vec<Raster>,
    last: Option<Navigation>,
}

impl Baker {
    /// A baker whose obstacles are added to a finished bake, such as a loaded file. It starts with
    /// that bake's zones and manifest, and the space that the bake dropped stays dropped.
    ///
    /// The base's walls are known only as voxels, so its volumes and agents cannot be changed, nor
    /// "inside only" turned on: [`bake`](Self::bake) then fails with [`BakeError::BaseChanged`].
    /// Nor can the base be [streamed](Navigation::stream).
    pub fn over(base: &Navigation) -> Self {
        let parts = if base.is_streamed() { Vec::new() } else { base.disassemble() };
        Self {
            volumes: base.volumes(),
            rules: Rules { seeds: Vec::new(), ..base.rules().clone() },
            base: Some(Base { navigation: base.clone(), parts }),
            last: Some(base.clone()),
            ..Self::default()
        }
    }

    /// Replaces the volumes. Those that touch or overlap are joined.
    pub fn set_volumes(&mut self, volumes: Vec<Volume>) {
        self.volumes = volumes;
    }

    /// Replaces the agents. With none, there is one called "default", of radius 0.
    pub fn set_agents(&mut self, agents: Vec<Agent>) {
        self.rules.agents = agents;
    }

    /// Replaces the zones; at most 4,096. A bake's gates stand as they do here.
    pub fn set_zones(&mut self, zones: Vec<Zone>) {
        self.rules.zones = zones;
    }

    /// Lets the zones of one name hold for the named agents only, or with `None` for all.
    pub fn set_zone_agents(&mut self, zone: &str, agents: Option<Vec<String>>) {
        match agents {
            Some(agents) => {
                self.rules.zone_agents.insert(zone.into(), agents.into_iter().collect())
            }
            None => self.rules.zone_agents.remove(zone),
        };
    }

    /// Keeps only the space that can be reached from these points, at most 4,096, with every gate
    /// open. A seed that is further from free space than an agent's radius and two voxels is passed
    /// over, and with no seed all is kept.
    pub fn set_seeds(&mut self, seeds: Vec<DVec3>) {
        self.rules.seeds = seeds;
    }

    /// Drops the space that sees mostly the backs of faces, or nothing: the void round an interior.
    /// Any edit can change what a point sees, so this is worked out afresh in every bake.
    pub fn set_inside_only(&mut self, inside_only: bool) {
        self.inside_only = inside_only;
    }

    /// Adds an obstacle under an id of the caller's choice, or replaces the one that has it.
    pub fn set_obstacle(&mut self, id: u32, obstacle: Obstacle) {
        self.obstacles.set(id, obstacle);
    }

    /// Removes an obstacle, if there is one with this id.
    pub fn remove_obstacle(&mut self, id: u32) {
        self.obstacles.remove(id);
    }

    /// Bakes every volume for every agent. After an error, the baker is as it was before.
    pub fn bake(&mut self, progress: &Progress) -> Result<Navigation, BakeError> {
        let rules = self.checked_rules()?;
        let mut baked = self.parts(&rules)?;
        let (share, mut rasters) = (RASTER_SHARE / baked.len() as f64, Vec::new());
        let mut allowance = Allowance::default();
        for part in &mut baked {
            let (grid, radius) = (part.grid, rules.agents[part.agent].radius);
            let tree = self.voxelise(&grid, radius, progress, share);
            let tree = tree.and_then(|tree| self.add(&tree, part, progress).map(|()| tree));
            let tree = tree.map_err(|stop| self.explain(stop, part, &rules.agents))?;
            rasters.push(Raster { grid, radius, tree });
            charge(part, &mut allowance).map_err(BakeError::too_large)?;
        }
        let previous = Vec::from_iter(&self.last);
        let navigation =
            Navigation::from_voxels(rules, baked, &previous, &Reader::default(), progress);
        let mut navigation = navigation.map_err(|why| match why {
            Refusal::Zones { volume } => BakeError::ZonesTooLarge { volume },
            Refusal::Excess(excess) => BakeError::too_large(excess),
            Refusal::Unread => BakeError::BaseStreamed,
            Refusal::Cancelled => BakeError::Cancelled,
        })?;
        if progress.is_cancelled() {
            return Err(BakeError::Cancelled);
        }
        if let Some(base) = &self.base {
            navigation.set_manifest(base.navigation.manifest().clone());
        }
        progress.advance(1.0 - RASTER_SHARE);
        self.obstacles.changes.clear();
        self.rasters = rasters;
        Ok(self.last.insert(navigation).clone())
    }

    /// Whether a point sees mostly the fronts of faces: the test of "inside only".
    #[doc(hidden)]
    pub fn is_inside(&self, point: DVec3) -> bool {
        interior::is_inside(&self.obstacles, point)
    }

    /// Whether a point sees mostly the backs of faces: it is behind the scenes.
    #[doc(hidden)]
    pub fn is_behind(&self, point: DVec3) -> bool {
        interior::is_behind(&self.obstacles, point)
    }

    /// What baking one volume for one radius would take, from a sample of its chunks. `now` is a
    /// clock, in seconds: the runtime reads none of its own.
    #[doc(hidden)]
    pub fn estimate(
        &self,
        volume: &Volume,
        radius: f64,
        now: &(dyn Fn() -> f64 + Sync),
    ) -> Result<Estimate, BakeError> {
        Ok(forecast::estimate(&Scene::new(&self.obstacles, &grid_of(volume)?, radius), now))
    }

    fn checked_rules(&self) -> Result<Rules, BakeError> {
        let mut rules = self.rules.clone();
        if let Some(agent) = rules.agents.iter().find(|agent| !agent.is_valid()) {
            return Err(BakeError::BadRadius { agent: agent.name.clone(), radius: agent.radius });
        }
        if let Some(zone) = rules.zones.iter().find(|zone| !zone.is_valid()) {
            return Err(BakeError::BadZone { zone: zone.name.clone() });
        }
        if rules.zones.len() > Zone::MOST {
            return Err(BakeError::TooManyZones { count: rules.zones.len() });
        }
        if rules.seeds.len() > MOST_SEEDS {
            return Err(BakeError::too_large(Excess::Seeds));
        }
        if let Some(&id) = self.obstacles.refused.first() {
            return Err(BakeError::BadObstacle { id });
        }
        if self.volumes.is_empty() {
            return Err(BakeError::NoVolume);
        }
        let names = BTreeSet::from_iter(self.rules.zones.iter().map(|zone| &zone.name));
        rules.zone_agents.retain(|zone, _| names.contains(zone));
        if rules.agents.is_empty() {
            rules.agents.push(Agent { name: "default".into(), radius: 0.0 });
        }
        let count = self.volumes.len() * rules.agents.len();
        if count > MOST_OCTREES {
            return Err(BakeError::TooManyOctrees { count });
        }
        Ok(rules)
    }

    fn voxelise(
        &self,
        grid: &Grid,
        radius: f64,
        progress: &Progress,
        share: f64,
    ) -> Result<Subtree, Stop> {
        let previous = self.rasters.iter().find(|old| old.grid == *grid && old.radius == radius);
        let (old_tree, stale) = match previous {
            Some(raster) => (&raster.tree, self.obstacles.stale_chunks(grid, radius)),
            None => (&Subtree::Free, vec![grid.bounds()]),
        };
        let scene = Scene::new(&self.obstacles, grid, radius);
        // A plain excess is refused from a sample. A near one is found out by counting.
        if previous.is_none()
            && grid.layers() > ALWAYS_FITS + 2
            && forecast::fullness(&scene, progress) > 1.5
        {
            return Err(Stop::TooManyNodes);
        }
        Descent::new(scene, progress).rebuild(Cube::top(grid), old_tree, &stale, share)
    }

    /// Each volume for each agent, before the obstacles are added.
    fn parts(&self, rules: &Rules) -> Result<Vec<Voxels>, BakeError> {
        if let Some(Base { navigation, parts }) = &self.base {
            if navigation.is_streamed() {
                return Err(BakeError::BaseStreamed);
            }
            let is_same =
                self.volumes == navigation.volumes() && rules.agents == navigation.agents();
            return if is_same && !self.inside_only {
                Ok(parts.clone())
            } else {
                Err(BakeError::BaseChanged)
            };
        }
        let mut parts = Vec::new();
        for volume in &self.volumes {
            let grid = grid_of(volume)?;
            parts.extend((0..rules.agents.len()).map(|agent| {
                let (geometry, interior) = (Subtree::Free, Subtree::Free);
                Voxels { name: volume.name.clone(), agent, grid, geometry, interior }
            }));
        }
        Ok(parts)
    }

    /// Adds the obstacles' voxels to a part.
    fn add(&self, tree: &Subtree, part: &mut Voxels, progress: &Progress) -> Result<(), Stop> {
        let (grid, top) = (&part.grid, Cube::top(&part.grid));
        part.geometry = part.geometry.union(tree, grid, top);
        // A descent counts only the chunks that it makes, and a local one makes few.
        let mut chunks = 0;
        part.geometry.for_each_end(grid, top, &mut |end, _| {
            chunks += usize::from(matches!(end, Subtree::Chunk(_)))
        });
        if chunks > MOST_CHUNKS {
            return Err(Stop::TooManyNodes);
        }
        part.interior = if self.inside_only {
            interior::keep_inside(&self.obstacles, grid, &part.geometry, progress)
        } else {
            part.interior.union(tree, grid, top)
        };
        if progress.is_cancelled() { Err(Stop::Cancelled) } else { Ok(()) }
    }

    fn explain(&self, stop: Stop, part: &Voxels, agents: &[Agent]) -> BakeError {
        let (volume, layers) = (part.grid.to_volume(&part.name), part.grid.layers());
        let fitting = || forecast::fitting_layers(&self.obstacles, &volume, layers, agents);
        let volume = part.name.clone();
        match stop {
            Stop::Cancelled => BakeError::Cancelled,
            Stop::TooManyFaces => BakeError::too_large(Excess::Faces),
            Stop::TooManyNodes => {
                BakeError::TooManyNodes { volume, layers, fitting_layers: fitting() }
            }
            Stop::TooMuchOverdraw => {
                BakeError::TooSlow { volume, layers, fitting_layers: fitting() }
            }
        }
    }
}

fn grid_of(volume: &Volume) -> Result<Grid, BakeError> {
    Grid::new(volume).map_err(|cause| BakeError::BadVolume { volume: volume.name.clone(), cause })
}
