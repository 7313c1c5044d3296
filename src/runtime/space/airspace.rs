//! All the space of one agent: its volumes joined into one, under the zones as they now stand.
//!
//! An airspace has a fixed part, its [`Layout`], and a part that is worked out again whenever a
//! gate opens or shuts. That part is only a number for each area, so it takes little time.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::islands::{NO_ISLAND, islands};
use super::layout::{Layout, Member, Spot};
use super::raycast::Walls;
use super::reader::Reader;
use super::zones::{Effect, Stencil, Zone, ZoneBox};
use crate::geometry::Aabb;
use crate::limits::{Budget, Excess};
use crate::svo::{Cover, Cube, Layers, VoxelBox};
use crate::tolerances::CONTACT;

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
    /// In a tile of a streamed file that has not come, or cannot be had.
    Unknown,
}

/// Where one agent may fly just now.
#[derive(Debug)]
pub(crate) struct Airspace {
    pub layout: Arc<Layout>,
    pub radius: f64,
    /// By the zones' indices.
    effects: Vec<Effect>,
    pub(super) shut: Vec<ZoneBox>,
    pub costs: Vec<(ZoneBox, f64)>,
    /// For each area: whether a seed can reach it when every gate is open.
    pub seeded: Arc<[bool]>,
    /// For each area: what a metre there counts as, or infinity where flight is forbidden.
    factors: Vec<f32>,
    pub(super) island_of: Vec<u32>,
    /// The least of `factors`, and at most 1.
    pub cheapest: f32,
    linked: OnceLock<Vec<Layers>>,
}

impl Airspace {
    pub fn new(layout: Arc<Layout>, radius: f64, zones: &[Zone], seeded: Arc<[bool]>) -> Self {
        let effects: Vec<Effect> = zones.iter().map(|zone| zone.effect).collect();
        let factor_of = |&zone: &u16| match effects[usize::from(zone)] {
            Effect::Cost(factor) => factor,
            effect if effect.is_shut() => f64::INFINITY,
            _ => 1.0,
        };
        let (mut factors, mut sizes) = (Vec::new(), Vec::new());
        for ((size, zones), &is_seeded) in layout.areas().zip(&*seeded) {
            let each = zones.iter().map(factor_of);
            let is_open = is_seeded && each.clone().all(f64::is_finite);
            factors.push(if is_open { combined(each) as f32 } else { f32::INFINITY });
            sizes.push(if is_open { size } else { 0 });
        }
        let is_open = |&(a, b): &(u32, u32)| sizes[a as usize] > 0 && sizes[b as usize] > 0;
        let boxes = zones.iter().map(|zone| zone.for_agent(radius));
        let costs = boxes.clone().filter_map(|zone| match zone.effect {
            Effect::Cost(factor) => Some((zone, factor)),
            _ => None,
        });
        Self {
            island_of: islands(&sizes, layout.openings().filter(is_open)),
            layout,
            radius,
            effects,
            costs: costs.collect(),
            shut: boxes.filter(|zone| zone.effect.is_shut()).collect(),
            seeded,
            cheapest: factors.iter().copied().fold(1.0, f32::min),
            factors,
            linked: OnceLock::new(),
        }
    }

    /// Which areas some seeds keep. Those that are not in free space are passed over, and if none
    /// is, all is kept.
    pub fn sow(
        layout: &Arc<Layout>,
        radius: f64,
        zones: &[Zone],
        seeds: &[DVec3],
        reader: &Reader,
        budget: &Budget,
    ) -> Result<Arc<[bool]>, Excess> {
        let everywhere = vec![true; layout.area_count as usize].into();
        if seeds.is_empty() {
            return Ok(everywhere);
        }
        let mut all_open = zones.to_vec();
        for zone in all_open.iter_mut().filter(|zone| matches!(zone.effect, Effect::Gate { .. })) {
            zone.effect = Effect::Gate { open: true };
        }
        let (open, mut kept) =
            (Self::new(layout.clone(), radius, &all_open, everywhere), BTreeSet::new());
        for &seed in seeds {
            kept.extend(open.read_by(reader).island_near(seed, budget)?);
        }
        Ok(open.island_of.iter().map(|island| kept.is_empty() || kept.contains(island)).collect())
    }

    pub fn read_by<'a>(&'a self, reader: &'a Reader) -> View<'a> {
        View { space: self, reader, climb_cost: 0.0 }
    }

    /// Whether any zone is shut or has a cost.
    #[inline]
    pub fn has_rules(&self) -> bool {
        !self.shut.is_empty() || self.has_costs()
    }

    #[inline]
    pub fn has_costs(&self) -> bool {
        !self.costs.is_empty()
    }

    /// What a metre counts as in a region that can be reached from open space; infinity if the agent
    /// may not be there.
    #[inline]
    pub fn factor(&self, volume: u32, tile: u32, region: u32) -> f32 {
        if self.has_rules() {
            self.factor_of_area(self.layout.area(volume, tile, region))
        } else {
            1.0
        }
    }

    pub fn factor_of_area(&self, area: u32) -> f32 {
        self.factors[area as usize]
    }

    /// A path joins two spots just when they have the same island. The largest island is the first.
    pub fn island(&self, spot: &Spot) -> Option<u32> {
        self.island_of_area(self.layout.area_of(spot))
    }

    pub fn island_of_area(&self, area: u32) -> Option<u32> {
        Some(self.island_of[area as usize]).filter(|&island| island != NO_ISLAND)
    }

    /// For each volume, the linked octree of the space that is open just now. `None` if one is
    /// streamed, or has more nodes than links can index.
    pub fn linked(&self) -> Option<&[Layers]> {
        let link = |Member { octree, graph, .. }: &Member| {
            let is_shut =
                |it: &&Stencil| it.zone.is_none_or(|it| self.effects[usize::from(it)].is_shut());
            let (grid, open) = (octree.grid(), &octree.voxels.interior);
            let stencils: Vec<_> = graph.stencils.iter().filter(is_shut).collect();
            let cover = |voxels: &VoxelBox| {
                stencils.iter().map(|stencil| stencil.cover(voxels)).max().unwrap_or(Cover::None)
            };
            let tree =
                (!open.is_streamed()).then(|| open.blocking(grid, Cube::top(grid), &cover))?;
            Some(Layers::new(grid, &tree, &grid.bounds())).filter(Layers::is_whole)
        };
        let all =
            || self.layout.volumes.iter().map(link).collect::<Option<_>>().unwrap_or_default();
        Some(&**self.linked.get_or_init(all)).filter(|linked| !linked.is_empty())
    }

    /// The cells of one volume that the seeds have dropped, but for those that a zone forbids anyway.
    pub fn unseeded(&self, volume: u32, reader: &Reader) -> Vec<VoxelBox> {
        let (graph, mut dropped) = (self.layout.graph(volume), Vec::new());
        for tile in 0..graph.nodes.len() as u32 {
            let is_dropped = |region: u32| {
                let is_no_fly = |&zone: &u16| self.effects[usize::from(zone)] == Effect::NoFly;
                !self.seeded[self.layout.area(volume, tile, region) as usize]
                    && !graph.region(tile, region).zones.iter().any(is_no_fly)
            };
            if (0..graph.tile(tile).regions.len() as u32).any(is_dropped)
                && let Some(cells) = graph.cells(tile, reader)
            {
                let cells = cells.boxes.iter().zip(&cells.region_of);
                dropped.extend(cells.filter(|it| is_dropped(*it.1)).map(|(it, _)| it.voxels()));
            }
        }
        dropped
    }

    /// What always stays in memory.
    pub fn memory_bytes(&self) -> usize {
        let areas = size_of_val(&*self.factors) + size_of_val(&*self.island_of) + self.seeded.len();
        let linked: usize = self.linked.get().into_iter().flatten().map(Layers::memory_bytes).sum();
        self.layout.memory_bytes() + areas + linked
    }
}

/// An airspace as one query reads it.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    space: &'a Airspace,
    pub reader: &'a Reader,
    /// See [`Taste::climb_cost`](crate::Taste::climb_cost).
    pub climb_cost: f64,
}

impl Deref for View<'_> {
    type Target = Airspace;

    #[inline]
    fn deref(&self) -> &Airspace {
        self.space
    }
}

impl View<'_> {
    pub fn with_climb_cost(self, climb_cost: f64) -> Self {
        Self { climb_cost, ..self }
    }

    /// Where a search from a point begins, or else what is at that point.
    ///
    /// The finest volume there has the say. But a coarser one keeps the voxels that straddle its
    /// skin, and one of those that is free is as safe as any.
    pub fn enter(&self, world: DVec3) -> Result<Spot, Place> {
        let mut tries =
            self.layout.holders(world).map(|(volume, point)| self.enter_in(volume, point));
        let spot = tries.next().unwrap_or(Err(Place::Outside));
        let spot = spot.or_else(|place| tries.find_map(Result::ok).ok_or(place))?;
        self.island(&spot).map(|_| spot).ok_or(Place::Forbidden)
    }

    fn enter_in(&self, volume: u32, point: DVec3) -> Result<Spot, Place> {
        let Member { octree, graph, .. } = self.layout.member(volume);
        let walls =
            Walls { grid: octree.grid(), tree: &octree.voxels.geometry, reader: self.reader };
        if walls.touches(point, CONTACT) {
            return Err(Place::Blocked);
        }
        let voxel = octree.grid().voxel_at(point);
        let tile = graph.partition.tile_at(voxel).ok_or(Place::Forbidden)?;
        let cells = graph.cells(tile, self.reader).ok_or(Place::Unknown)?;
        let cell = cells.cell_at(voxel).ok_or(Place::Forbidden)?;
        Ok(Spot { volume, tile, region: cells.region_of[cell as usize], cell, point })
    }

    pub fn island_at(&self, world: DVec3) -> Option<u32> {
        self.island(&self.enter(world).ok()?)
    }

    /// One seed serves agents of every size, so it may be too near a wall for this one.
    fn island_near(&self, seed: DVec3, budget: &Budget) -> Result<Option<u32>, Excess> {
        budget.work(16 * self.layout.volumes.len())?;
        let Some(grid) = self.layout.grid_at(seed) else { return Ok(None) };
        let reach = self.radius + 2.0 * grid.voxel_size();
        for (volume, grid) in self.layout.grids() {
            let around = grid.local_bounds(&Aabb::new(seed - reach, seed + reach));
            if let Some(around) = VoxelBox::touched_by(&around, grid.dimensions()) {
                budget.work(4 * self.layout.graph(volume).steps_to_search(&around))?;
            }
        }
        let spot = self.enter(seed).ok().or_else(|| self.nearest(seed, reach, None, |_| true));
        Ok(spot.and_then(|spot| self.island(&spot)))
    }
}

/// The factor where cost zones overlap, kept within what the search's arithmetic can tell apart.
pub(super) fn combined(factors: impl Iterator<Item = f64>) -> f64 {
    factors.product::<f64>().clamp(0.01, 1e4)
}
