//! From voxels to navigation. A bake, a load and a stream all end here, so they answer alike.

use std::sync::Arc;

use glam::DVec3;

use super::{Navigation, Rules};
use crate::cache::Cache;
use crate::limits::{Budget, CELL_CACHE_BYTES};
use crate::progress::Progress;
use crate::space::{
    Airspace, Graph, Layout, Member, Reader, Refusal, Stencil, Zone, ZoneBox, find_joins,
};
use crate::svo::{Cover, Cube, Octree, Voxels};

/// Where the graphs, the joins and the seeds' areas of a navigation come from.
pub(crate) trait Assembly {
    /// One volume's octree and graph. They are asked for agent by agent, finest first.
    fn volume(
        &mut self,
        voxels: Voxels,
        radius: f64,
        stencils: Vec<Stencil>,
        budget: &Budget,
    ) -> Result<(Arc<Octree>, Arc<Graph>), Refusal>;

    /// Joins one agent's volumes.
    fn join(
        &mut self,
        layout: &mut Layout,
        zones: &[ZoneBox],
        budget: &Budget,
    ) -> Result<(), Refusal>;

    /// Which of one agent's areas the seeds keep.
    fn seeded(
        &mut self,
        layout: &Arc<Layout>,
        radius: f64,
        zones: &[Zone],
        seeds: &[DVec3],
        budget: &Budget,
    ) -> Result<Arc<[bool]>, Refusal>;
}

/// Works all out from the voxels, but for what some earlier navigations have done already.
struct FromVoxels<'a> {
    previous: &'a [&'a Navigation],
    reader: &'a Reader,
    progress: &'a Progress,
    /// For volumes that none of those has.
    cache: Arc<Cache>,
}

impl Assembly for FromVoxels<'_> {
    fn volume(
        &mut self,
        voxels: Voxels,
        radius: f64,
        stencils: Vec<Stencil>,
        budget: &Budget,
    ) -> Result<(Arc<Octree>, Arc<Graph>), Refusal> {
        let spaces = self.previous.iter().flat_map(|navigation| &*navigation.airspaces);
        let members = spaces.filter(|it| it.radius == radius).flat_map(|it| &it.layout.volumes);
        let old = members.into_iter().find(|member| *member.octree.grid() == voxels.grid);
        if let Some(Member { octree, graph, .. }) = old
            && (&octree.voxels, &graph.stencils) == (&voxels, &stencils)
        {
            graph.charge_again(budget)?;
            return Ok((octree.clone(), graph.clone()));
        }
        let old = old.map(|member| &*member.graph);
        let cache = old.map_or(&self.cache, |graph| &graph.cache).clone();
        Ok(Graph::new(&voxels, stencils, old, cache, self.reader, budget, self.progress)?
            .with_octree(voxels))
    }

    fn join(
        &mut self,
        layout: &mut Layout,
        zones: &[ZoneBox],
        budget: &Budget,
    ) -> Result<(), Refusal> {
        layout.set_joins(&find_joins(layout, zones, self.reader, budget)?);
        Ok(())
    }

    fn seeded(
        &mut self,
        layout: &Arc<Layout>,
        radius: f64,
        zones: &[Zone],
        seeds: &[DVec3],
        budget: &Budget,
    ) -> Result<Arc<[bool]>, Refusal> {
        Ok(Airspace::sow(layout, radius, zones, seeds, self.reader, budget)?)
    }
}

impl Navigation {
    /// Work on what is unchanged since `previous` is not repeated. If any voxels are streamed, the
    /// result is good only if the reader has had no trouble.
    pub(crate) fn from_voxels(
        rules: Rules,
        voxels: Vec<Voxels>,
        previous: &[&Self],
        reader: &Reader,
        progress: &Progress,
    ) -> Result<Self, Refusal> {
        let mut caches = previous.iter().flat_map(|navigation| &*navigation.caches);
        caches.clone().for_each(|cache| cache.forget_the_dead());
        let cache = caches.next().cloned().unwrap_or_else(|| Cache::new(CELL_CACHE_BYTES));
        Self::assemble(rules, voxels, &mut FromVoxels { previous, reader, progress, cache })
    }

    pub(crate) fn assemble(
        rules: Rules,
        voxels: Vec<Voxels>,
        assembly: &mut impl Assembly,
    ) -> Result<Self, Refusal> {
        let budget = Budget::default();
        let mut waiting: Vec<_> = voxels.into_iter().enumerate().collect();
        waiting.sort_by(|a, b| a.1.grid.voxel_size().total_cmp(&b.1.grid.voxel_size()));
        let (mut octrees, mut airspaces, mut caches) = (Vec::new(), Vec::new(), Vec::new());
        for (agent, flier) in rules.agents.iter().enumerate() {
            let (radius, own_zones) = (flier.radius, rules.zones_for(flier));
            budget.keep(rules.zones.len() * size_of::<ZoneBox>())?;
            let zones: Vec<_> = own_zones.iter().map(|zone| zone.for_agent(radius)).collect();
            let mut layout = Layout::default();
            for (number, voxels) in waiting.extract_if(.., |(_, voxels)| voxels.agent == agent) {
                budget.work(8 * (zones.len() + layout.volumes.len()))?;
                let stencils = stencils(&voxels, &layout, &zones);
                budget.keep(size_of_val(&*stencils))?;
                let (octree, graph) = assembly.volume(voxels, radius, stencils, &budget)?;
                octrees.push((number, octree.clone()));
                if !caches.iter().any(|known| Arc::ptr_eq(known, &graph.cache)) {
                    caches.push(graph.cache.clone());
                }
                layout.push(octree, graph);
            }
            assembly.join(&mut layout, &zones, &budget)?;
            let layout = Arc::new(layout);
            let seeded = assembly.seeded(&layout, radius, &own_zones, &rules.seeds, &budget)?;
            airspaces.push(Airspace::new(layout, radius, &own_zones, seeded));
        }
        octrees.sort_by_key(|(number, _)| *number);
        Ok(Self {
            rules: Arc::new(rules),
            octrees: octrees.into_iter().map(|(_, octree)| octree).collect(),
            airspaces: airspaces.into(),
            manifest: Arc::default(),
            caches: caches.into(),
        })
    }

    /// The voxels that it was assembled from, with what the seeds dropped made part of the void, so
    /// that it stays dropped whatever later lands on a seed or in a corridor.
    pub(crate) fn disassemble(&self) -> Vec<Voxels> {
        let voxels = |octree: &Arc<Octree>| {
            let (grid, space) = (octree.grid(), &self.airspaces[octree.agent()]);
            let volume = space.layout.index_of(octree);
            let dropped = volume.map_or(Vec::new(), |it| space.unseeded(it, &Reader::default()));
            let interior = octree.voxels.interior.with_boxes(grid, Cube::top(grid), &dropped);
            Voxels { interior, ..octree.voxels.clone() }
        };
        self.octrees.iter().map(voxels).collect()
    }

    /// Whether any of its voxels are still in a file.
    pub(crate) fn is_streamed(&self) -> bool {
        let mut trees =
            self.octrees.iter().flat_map(|it| [&it.voxels.geometry, &it.voxels.interior]);
        trees.any(|tree| tree.is_streamed())
    }
}

/// The finer volumes and the zones that reach a volume.
fn stencils(Voxels { grid, .. }: &Voxels, finer: &Layout, zones: &[ZoneBox]) -> Vec<Stencil> {
    let ceded = finer.grids().filter_map(|(_, finer)| Stencil::ceded_to(finer, grid));
    let zones = (0..).zip(zones).map(|(index, zone)| Stencil::new(index, zone, grid));
    let mut stencils = Vec::new();
    for stencil in ceded.chain(zones) {
        match (stencil.cover(&grid.bounds()), stencil.zone) {
            (Cover::None, _) => {}
            (Cover::All, None) => return vec![stencil],
            _ => stencils.push(stencil),
        }
    }
    stencils
}
