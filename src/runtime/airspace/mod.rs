//! All the space of one agent: its volumes joined into one, under the zones as they now stand.
//!
//! An airspace has a fixed part, its [`Layout`], and a part that is worked out again whenever a
//! gate opens or shuts. That part is only a number for each region, so it takes little time.
//!
//! - [`overlap`] settles whose voxels count where volumes overlap, and [`joins`] links them.
//! - [`sight`] follows straight lines across volumes and zones.
//! - [`points`] finds the nearest point, or a random one.

mod joins;
mod layout;
mod overlap;
mod points;
mod sight;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use glam::DVec3;

pub(crate) use layout::{Layout, Spot};
pub(crate) use overlap::yield_to;

use crate::cells::{Cell, Islands};
use crate::geometry::Aabb;
use crate::limits::{Budget, Excess};
use crate::svo::{Cube, Layers, VoxelBox};
use crate::tolerances::CONTACT;
use crate::zones::ZoneBox;
use crate::{Effect, Place, Zone};

/// Where one agent may fly just now.
#[derive(Debug)]
pub(crate) struct Airspace {
    pub layout: Arc<Layout>,
    pub radius: f64,
    shut: Vec<ZoneBox>,
    costs: Vec<(ZoneBox, f64)>,
    /// For each region: whether a seed can reach it when every gate is open.
    seeded: Arc<[bool]>,
    /// For each region: what a metre there counts as, or infinity where flight is forbidden.
    factors: Vec<f32>,
    island_of: Vec<u32>,
    /// The least of `factors`, and at most 1.
    pub cheapest: f32,
    linked: OnceLock<Vec<Layers>>,
}

impl Airspace {
    /// Seeds that are not in free space are passed over. If none is, all space is kept.
    pub fn new(
        layout: Layout,
        radius: f64,
        zones: &[Zone],
        seeds: &[DVec3],
        budget: &Budget,
    ) -> Result<Self, Excess> {
        let everywhere = vec![true; layout.region_count()].into();
        let (layout, boxes) = (Arc::new(layout), boxes(zones, radius));
        if seeds.is_empty() {
            return Ok(Self::under(layout, radius, boxes, everywhere));
        }
        let mut all_open = boxes.clone();
        for zone in all_open.iter_mut().filter(|zone| matches!(zone.effect, Effect::Gate { .. })) {
            zone.effect = Effect::Gate { open: true };
        }
        let open = Self::under(layout.clone(), radius, all_open, everywhere);
        let mut kept = BTreeSet::new();
        for &seed in seeds {
            kept.extend(open.island_near(seed, budget)?);
        }
        let seeded = open.island_of.iter().map(|island| kept.is_empty() || kept.contains(island));
        Ok(Self::under(layout, radius, boxes, seeded.collect()))
    }

    /// One seed serves agents of every size, so it may be too near a wall for this one.
    fn island_near(&self, seed: DVec3, budget: &Budget) -> Result<Option<u32>, Excess> {
        budget.work(16 * self.layout.volumes.len())?;
        let Some((_, owner, _)) = self.layout.owner(seed) else { return Ok(None) };
        let reach = self.radius + 2.0 * owner.grid().voxel_size();
        for (_, octree) in self.layout.octrees() {
            let around = octree.grid().local_bounds(&Aabb::new(seed - reach, seed + reach));
            if let Some(around) = VoxelBox::touched_by(&around, octree.grid().dimensions()) {
                budget.work(4 * octree.graph.steps_to_search(&around))?;
            }
        }
        let spot = self.enter(seed).ok().or_else(|| self.nearest(seed, reach, None, |_| true));
        Ok(spot.and_then(|spot| self.island(&spot)))
    }

    /// The same space after gates have opened or shut.
    pub fn with_gates(&self, zones: &[Zone]) -> Self {
        Self::under(
            self.layout.clone(),
            self.radius,
            boxes(zones, self.radius),
            self.seeded.clone(),
        )
    }

    fn under(layout: Arc<Layout>, radius: f64, zones: Vec<ZoneBox>, seeded: Arc<[bool]>) -> Self {
        let factor_of = |&zone: &u16| match zones[usize::from(zone)].effect {
            Effect::Cost(factor) => factor,
            effect if effect.is_shut() => f64::INFINITY,
            _ => 1.0,
        };
        let (mut factors, mut sizes) = (Vec::new(), Vec::new());
        for ((size, region), &is_seeded) in layout.regions().zip(&*seeded) {
            let each = region.zones.iter().map(factor_of);
            let is_open = is_seeded && each.clone().all(f64::is_finite);
            factors.push(if is_open { combined(each) as f32 } else { f32::INFINITY });
            sizes.push(if is_open { size } else { 0 });
        }
        let is_open = |&(a, b): &(u32, u32)| sizes[a as usize] > 0 && sizes[b as usize] > 0;
        let island_of = Islands::new(&sizes, layout.openings().filter(is_open)).of_region;
        let costs = zones.iter().filter_map(|zone| match zone.effect {
            Effect::Cost(factor) => Some((zone.clone(), factor)),
            _ => None,
        });
        Self {
            layout,
            radius,
            costs: costs.collect(),
            shut: zones.into_iter().filter(|zone| zone.effect.is_shut()).collect(),
            seeded,
            cheapest: factors.iter().copied().fold(1.0, f32::min),
            factors,
            island_of,
            linked: OnceLock::new(),
        }
    }

    /// Whether any zone is shut or has a cost.
    pub fn has_rules(&self) -> bool {
        !self.shut.is_empty() || self.has_costs()
    }

    pub fn has_costs(&self) -> bool {
        !self.costs.is_empty()
    }

    /// What a metre in a cell counts as; infinity if the agent may not be there.
    #[inline]
    pub fn factor(&self, volume: u32, cell: Cell) -> f32 {
        self.factors[self.layout.region(volume, cell) as usize]
    }

    /// A path joins two cells just when they have the same island. The largest island is the first.
    pub fn island(&self, spot: &Spot) -> Option<u32> {
        self.island_of_cell(spot.volume, spot.cell)
    }

    pub fn island_at(&self, world: DVec3) -> Option<u32> {
        self.island(&self.enter(world).ok()?)
    }

    /// For each volume, the linked octree of the space that is open just now.
    pub fn linked(&self) -> &[Layers] {
        let link = |(volume, octree): (u32, &crate::svo::Octree)| {
            let (graph, grid) = (&octree.graph, octree.grid());
            let cells = graph.tiles.list.iter().flat_map(|tile| graph.cells_of(tile));
            let shut = cells.filter(|&cell| self.factor(volume, cell).is_infinite());
            let shut: Vec<_> = shut.map(|cell| graph.bounds(cell).voxels()).collect();
            Layers::new(grid, &graph.tree.with_boxes(grid, Cube::top(grid), &shut), &grid.bounds())
        };
        self.linked.get_or_init(|| self.layout.octrees().map(link).collect())
    }

    pub fn island_of_cell(&self, volume: u32, cell: Cell) -> Option<u32> {
        let island = self.island_of[self.layout.region(volume, cell) as usize];
        (island != Islands::NONE).then_some(island)
    }

    /// Where a search from a point begins, or else what is at that point.
    pub fn enter(&self, world: DVec3) -> Result<Spot, Place> {
        let (volume, octree, point) = self.layout.owner(world).ok_or(Place::Outside)?;
        if octree.geometry.touches_blocked(point, CONTACT) {
            return Err(Place::Blocked);
        }
        let voxel = octree.grid().voxel_at(point);
        let spot = match octree.graph.cell_at(voxel) {
            Some(cell) => Some(Spot { volume, cell, point }),
            None if octree.interior.is_blocked(voxel) => None,
            // The voxel is free, but was yielded to a finer volume that it partly overlaps.
            None => self.nearest(world, joins::JUMP * octree.grid().voxel_size(), None, |spot| {
                self.is_clear(world, self.layout.world(spot))
            }),
        };
        spot.filter(|spot| self.island(spot).is_some()).ok_or(Place::Forbidden)
    }

    /// The cells of one volume that the seeds have dropped, but for those that a zone forbids anyway.
    pub fn unseeded(&self, volume: u32, zones: &[Zone]) -> Vec<VoxelBox> {
        let graph = &self.layout.octree(volume).graph;
        let is_dropped = |&cell: &Cell| {
            let is_no_fly = |&zone: &u16| zones[usize::from(zone)].effect == Effect::NoFly;
            !self.seeded[self.layout.region(volume, cell) as usize]
                && !graph.zones(cell).iter().any(is_no_fly)
        };
        let cells = graph.tiles.list.iter().flat_map(|tile| graph.cells_of(tile));
        cells.filter(is_dropped).map(|cell| graph.bounds(cell).voxels()).collect()
    }

    pub fn memory_bytes(&self) -> usize {
        let regions = size_of_val(&*self.factors) + size_of_val(&*self.island_of);
        self.layout.memory_bytes() + regions + self.seeded.len()
    }
}

fn boxes(zones: &[Zone], radius: f64) -> Vec<ZoneBox> {
    zones.iter().map(|zone| zone.for_agent(radius)).collect()
}

/// The factor where cost zones overlap, kept within what the search's arithmetic can tell apart.
fn combined(factors: impl Iterator<Item = f64>) -> f64 {
    factors.product::<f64>().clamp(0.01, 1e4)
}
