//! From voxels to navigation. A bake and a load both end here, so they answer alike.

use std::sync::Arc;

use glam::DVec3;

use super::{Agent, Navigation};
use crate::Zone;
use crate::airspace::{Airspace, Layout, yield_to};
use crate::cells::CellGraph;
use crate::limits::{Budget, Excess};
use crate::svo::{Cover, Cube, Grid, Octree, Subtree, Voxels};
use crate::zones::{Stencil, ZoneBox};

/// Who flies, and under what rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub agents: Vec<Agent>,
    pub zones: Vec<Zone>,
    pub seeds: Vec<DVec3>,
}

/// The voxels of one volume for one agent.
#[derive(Clone)]
pub(crate) struct Baked {
    pub name: String,
    pub agent: usize,
    pub grid: Grid,
    pub geometry: Subtree,
    /// `geometry` with the void round the level blocked too, or else the same.
    pub interior: Subtree,
}

/// Why voxels were not made into navigation.
pub(crate) enum Refusal {
    /// The faces of the zones cross too many chunks of this volume.
    Zones {
        volume: String,
    },
    Excess(Excess),
}

impl From<Excess> for Refusal {
    fn from(excess: Excess) -> Self {
        Self::Excess(excess)
    }
}

impl Navigation {
    /// Work on what is unchanged since `previous` is not repeated.
    pub(crate) fn assemble(
        rules: Rules,
        baked: Vec<Baked>,
        previous: Option<&Self>,
    ) -> Result<Self, Refusal> {
        let budget = Budget::default();
        let (mut numbered, mut airspaces) = (Vec::new(), Vec::new());
        for (agent, &Agent { radius, .. }) in rules.agents.iter().enumerate() {
            budget.keep(rules.zones.len() * size_of::<ZoneBox>())?;
            let zones: Vec<ZoneBox> =
                rules.zones.iter().map(|zone| zone.for_agent(radius)).collect();
            let mut own: Vec<_> =
                baked.iter().enumerate().filter(|(_, one)| one.agent == agent).collect();
            own.sort_by(|a, b| a.1.grid.voxel_size().total_cmp(&b.1.grid.voxel_size()));
            let mut finest_first = Vec::new();
            for (number, one) in own {
                let old = previous.and_then(|previous| previous.octree_like(&one.grid, radius));
                let octree = octree(one, &finest_first, &zones, old, &budget)?;
                numbered.push((number, octree.clone()));
                finest_first.push(octree);
            }
            let layout = Layout::new(finest_first, &zones, &budget)?;
            airspaces.push(Airspace::new(layout, radius, &rules.zones, &rules.seeds, &budget)?);
        }
        numbered.sort_by_key(|(number, _)| *number);
        Ok(Self {
            rules: Arc::new(rules),
            octrees: numbered.into_iter().map(|(_, octree)| octree).collect(),
            airspaces: airspaces.into(),
            manifest: Arc::default(),
        })
    }

    /// The voxels that it was assembled from, with what the seeds dropped made part of the void, so
    /// that it stays dropped whatever later lands on a seed or in a corridor.
    pub(crate) fn disassemble(&self) -> Vec<Baked> {
        let baked = |octree: &Arc<Octree>| {
            let (grid, agent) = (*octree.grid(), octree.agent());
            let space = &self.airspaces[agent];
            let volume = space.layout.index_of(octree);
            let dropped = volume.map_or(Vec::new(), |volume| space.unseeded(volume, self.zones()));
            let interior = octree.interior.tree.with_boxes(&grid, Cube::top(&grid), &dropped);
            Baked {
                name: octree.name().into(),
                agent,
                grid,
                geometry: octree.geometry.tree.clone(),
                interior,
            }
        };
        self.octrees.iter().map(baked).collect()
    }

    /// Its octree on this grid for an agent of this radius.
    fn octree_like(&self, grid: &Grid, radius: f64) -> Option<&Arc<Octree>> {
        let radius_of = |octree: &Octree| self.agents()[octree.agent()].radius;
        self.octrees.iter().find(|octree| octree.grid() == grid && radius_of(octree) == radius)
    }
}

fn octree(
    baked: &Baked,
    finer: &[Arc<Octree>],
    zones: &[ZoneBox],
    old: Option<&Arc<Octree>>,
    budget: &Budget,
) -> Result<Arc<Octree>, Refusal> {
    let Baked { name, agent, grid, geometry, interior } = baked;
    let searched = finer
        .iter()
        .try_fold(interior.clone(), |tree, finer| yield_to(&finer.interior, grid, &tree, budget))?;
    let stencils = (0..).zip(zones).map(|(index, zone)| Stencil::new(index, zone, grid));
    let stencils: Vec<_> =
        stencils.filter(|zone| zone.cover(&grid.bounds()) != Cover::None).collect();
    budget.keep(size_of_val(&*stencils))?;
    budget.work(4 * zones.len())?;
    if let Some(old) = old
        && (old.name(), old.agent()) == (name, *agent)
        && (&old.geometry.tree, &old.interior.tree) == (geometry, interior)
        && (&old.graph.tree, &old.graph.stencils) == (&searched, &stencils)
    {
        old.graph.charge_again(budget)?;
        return Ok(old.clone());
    }
    let graph = CellGraph::new(grid, searched, stencils, old.map(|old| &old.graph), budget)?;
    let graph = graph.ok_or_else(|| Refusal::Zones { volume: name.clone() })?;
    let voxels = |tree: &Subtree| Arc::new(Voxels::new(*grid, tree.clone()));
    let walls = voxels(geometry);
    let inside = if interior == geometry { walls.clone() } else { voxels(interior) };
    Ok(Arc::new(Octree::new(name.clone(), *agent, walls, inside, graph)))
}
