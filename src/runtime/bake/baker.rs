//! Holds what is to be baked, and remembers what has changed since the last bake.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::descent::{Descent, Nearby, Stop};
use super::gather::Gathered;
use super::{BakeError, Progress, forecast};
use crate::collision::{AabbTree, Proxy};
use crate::geometry::{Aabb, Collider};
use crate::svo::{Chunk, Cube, Grid, Octree, Resolution, Subtree, Volume, VoxelBox};
use crate::{Agent, Navigation};

/// Past this many changed places, they are merged into one: a bake of it all is then as quick.
const MOST_CHANGES: usize = 1024;
/// Up to this layer count, even a volume full of noise has few enough nodes to be linked.
const ALWAYS_FITS: u8 = 7;
/// Rasterising's share of the progress bar. Cells and islands are the rest.
const RASTER_SHARE: f64 = 0.7;

/// Something that agents must keep away from.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// Its shape and place.
    pub collider: Collider,
    /// Whether a closed mesh is blocked inside too. An open mesh is always a shell, and every
    /// other shape is always solid.
    pub solid: bool,
}

/// Turns obstacles into [`Navigation`].
///
/// Keep it between bakes: only the chunks near what has changed are baked again, and the result is
/// the same, byte for byte, as a bake from nothing. Setting a value that it already has costs
/// nothing. The work runs on rayon's current thread pool.
#[derive(Default)]
pub struct Baker {
    volumes: Vec<Volume>,
    agents: Vec<Agent>,
    obstacles: HashMap<u32, (Obstacle, Proxy)>,
    tree: AabbTree,
    /// Obstacles that have no finite bounds, and so no place in the tree.
    refused: BTreeSet<u32>,
    last: Option<Navigation>,
    /// Where obstacles have come or gone since `last`.
    changes: Vec<Aabb>,
}

impl Baker {
    /// Replaces the volumes.
    pub fn set_volumes(&mut self, volumes: Vec<Volume>) {
        self.volumes = volumes;
    }

    /// Replaces the agents. With none, there is one called "default", of radius 0.
    pub fn set_agents(&mut self, agents: Vec<Agent>) {
        self.agents = agents;
    }

    /// Adds an obstacle under an id of the caller's choice, or replaces the one that has it.
    pub fn set_obstacle(&mut self, id: u32, obstacle: Obstacle) {
        if self.obstacles.get(&id).is_some_and(|(old, _)| *old == obstacle) {
            return;
        }
        self.remove_obstacle(id);
        let bounds = obstacle.collider.bounds();
        if !obstacle.collider.transform.affine().is_finite()
            || !(bounds.is_empty() || bounds.size().is_finite())
        {
            self.refused.insert(id);
        } else if !bounds.is_empty() {
            self.note_change(bounds);
            self.obstacles.insert(id, (obstacle, self.tree.insert(bounds, id)));
        }
    }

    /// Removes an obstacle, if there is one with this id.
    pub fn remove_obstacle(&mut self, id: u32) {
        self.refused.remove(&id);
        if let Some((obstacle, proxy)) = self.obstacles.remove(&id) {
            self.tree.remove(proxy);
            self.note_change(obstacle.collider.bounds());
        }
    }

    fn note_change(&mut self, bounds: Aabb) {
        if self.changes.len() == MOST_CHANGES {
            self.changes =
                vec![self.changes.iter().fold(Aabb::EMPTY, |all, change| all.union(change))];
        }
        self.changes.push(bounds);
    }

    /// Bakes every volume for every agent. After an error, the baker is as it was before.
    pub fn bake(&mut self, progress: &Progress) -> Result<Navigation, BakeError> {
        let agents = self.checked_agents()?;
        if let Some(&id) = self.refused.first() {
            return Err(BakeError::BadObstacle { id });
        }
        if self.volumes.is_empty() {
            return Err(BakeError::NoVolume);
        }
        let share = 1.0 / (self.volumes.len() * agents.len()) as f64;
        let mut octrees = Vec::new();
        for volume in &self.volumes {
            let grid = Grid::new(volume)
                .map_err(|cause| BakeError::BadVolume { volume: volume.name.clone(), cause })?;
            for (agent, &Agent { radius, .. }) in agents.iter().enumerate() {
                let previous = self.last_bake_of(&grid, radius);
                let tree = self
                    .voxelise(&grid, radius, previous, progress, share * RASTER_SHARE)
                    .map_err(|stop| match stop {
                    Stop::Cancelled => BakeError::Cancelled,
                    Stop::TooManyNodes => BakeError::TooManyNodes {
                        volume: volume.name.clone(),
                        layers: grid.layers(),
                        fitting_layers: self.fitting_layers(volume, grid.layers(), &agents),
                    },
                })?;
                octrees.push(match previous {
                    Some(old)
                        if old.tree == tree
                            && old.name() == volume.name
                            && old.agent() == agent =>
                    {
                        old.clone()
                    }
                    _ => Arc::new(Octree::new(
                        volume.name.clone(),
                        agent,
                        grid,
                        tree,
                        previous.map(Arc::as_ref),
                    )),
                });
                progress.advance(share * (1.0 - RASTER_SHARE));
            }
        }
        if progress.is_cancelled() {
            return Err(BakeError::Cancelled);
        }
        self.changes.clear();
        Ok(self.last.insert(Navigation::new(agents, octrees)).clone())
    }

    fn checked_agents(&self) -> Result<Vec<Agent>, BakeError> {
        match self.agents.iter().find(|agent| !agent.is_valid()) {
            Some(agent) => {
                Err(BakeError::BadRadius { agent: agent.name.clone(), radius: agent.radius })
            }
            None if self.agents.is_empty() => {
                Ok(vec![Agent { name: "default".into(), radius: 0.0 }])
            }
            None => Ok(self.agents.clone()),
        }
    }

    fn last_bake_of(&self, grid: &Grid, radius: f64) -> Option<&Arc<Octree>> {
        let last = self.last.as_ref()?;
        last.octrees()
            .iter()
            .find(|octree| octree.grid() == grid && last.agents()[octree.agent()].radius == radius)
    }

    fn voxelise(
        &self,
        grid: &Grid,
        radius: f64,
        previous: Option<&Arc<Octree>>,
        progress: &Progress,
        share: f64,
    ) -> Result<Subtree, Stop> {
        let (old_tree, stale) = match previous {
            Some(octree) => (&octree.tree, self.stale_chunks(grid, radius)),
            None => (&Subtree::Free, vec![grid.bounds()]),
        };
        let all_stale = stale
            .iter()
            .copied()
            .reduce(|a, b| VoxelBox { min: a.min.min(b.min), max: a.max.max(b.max) });
        let Some(region) = all_stale else {
            progress.advance(share);
            return Ok(old_tree.clone());
        };
        let gathered = self.gather(grid, region, radius);
        let nearby = Nearby::all(&gathered);
        // A plain excess is refused from a sample. A near one is found out by counting.
        if previous.is_none()
            && grid.layers() > ALWAYS_FITS + 1
            && forecast::node_counts(grid, &nearby).fullness() > 1.5
        {
            return Err(Stop::TooManyNodes);
        }
        let top = Cube::top(grid);
        let tree = Descent::new(grid, progress).rebuild(top, old_tree, &stale, &nearby, share)?;
        if tree.node_counts(top.layer).fullness() > 1.0 {
            Err(Stop::TooManyNodes)
        } else {
            Ok(tree)
        }
    }

    /// The changes, each grown to the whole chunks that it can affect.
    fn stale_chunks(&self, grid: &Grid, radius: f64) -> Vec<VoxelBox> {
        let reach = radius / grid.voxel_size() + 2.0;
        let touched = |change| {
            VoxelBox::touched_by(&grid.local_bounds(change).grown(reach), grid.dimensions())
        };
        let last = Chunk::SIDE - 1;
        let whole = |part: VoxelBox| VoxelBox {
            min: part.min & !last,
            max: ((part.max + last) & !last).min(grid.dimensions()),
        };
        self.changes.iter().filter_map(touched).map(whole).collect()
    }

    fn gather(&self, grid: &Grid, region: VoxelBox, radius: f64) -> Gathered<'_> {
        let mut gathered = Gathered::new(grid, region, radius);
        let around = grid.world_bounds(&gathered.surroundings());
        self.tree.query_box(&around, |id| gathered.add(&self.obstacles[&id].0));
        gathered
    }

    /// The highest layer count below `refused` that is safely forecast to fit for every agent.
    fn fitting_layers(&self, volume: &Volume, refused: u8, agents: &[Agent]) -> u8 {
        let fits = |&layers: &u8| {
            Grid::new(&Volume { resolution: Resolution::Layers(layers), ..volume.clone() })
                .is_ok_and(|grid| {
                    agents.iter().all(|agent| {
                        let gathered = self.gather(&grid, grid.bounds(), agent.radius);
                        forecast::node_counts(&grid, &Nearby::all(&gathered)).fullness() < 0.85
                    })
                })
        };
        (ALWAYS_FITS + 1..refused).rev().find(fits).unwrap_or(ALWAYS_FITS)
    }
}
