//! Finding points at which an agent may be.

use glam::DVec3;

use super::{Airspace, Spot};
use crate::geometry::Aabb;
use crate::svo::VoxelBox;

impl Airspace {
    /// The nearest free point within `max_distance` metres that is accepted, on one island or any.
    pub fn nearest_free(
        &self,
        world: DVec3,
        max_distance: f64,
        island: Option<u32>,
        accept: impl Fn(DVec3) -> bool,
    ) -> Option<DVec3> {
        let is_free = |point| self.enter(point).is_ok() && accept(point);
        let spot =
            self.nearest(world, max_distance, island, |it| is_free(self.layout.world(it)))?;
        Some(self.layout.world(&spot))
    }

    /// The nearest open spot within `max_distance` metres that is accepted. Each cell offers only
    /// its own nearest point.
    pub fn nearest(
        &self,
        world: DVec3,
        mut max_distance: f64,
        island: Option<u32>,
        accept: impl Fn(&Spot) -> bool,
    ) -> Option<Spot> {
        let mut best = None;
        for (volume, octree) in self.layout.octrees().filter(|_| world.is_finite()) {
            let (grid, graph) = (octree.grid(), &octree.graph);
            let (local, reach) = (grid.to_local(world), max_distance / grid.voxel_size());
            let around = Aabb::new(local - reach, local + reach);
            let Some(around) = VoxelBox::touched_by(&around, grid.dimensions()) else { continue };
            let nearest_in = |space: Aabb| space.closest_point(local);
            let metres_to = |point: DVec3| point.distance(local) * grid.voxel_size();
            graph.tiles.for_each_in(&around, &mut |tile| {
                if metres_to(nearest_in(tile.bounds().to_aabb())) > max_distance {
                    return;
                }
                for cell in graph.cells_of(tile).filter(|&cell| {
                    self.island_of_cell(volume, cell)
                        .is_some_and(|its| island.is_none_or(|it| it == its))
                }) {
                    let spot = Spot {
                        volume,
                        cell,
                        point: nearest_in(graph.bounds(cell).roomy_part(grid)),
                    };
                    if metres_to(spot.point) <= max_distance && accept(&spot) {
                        (max_distance, best) = (metres_to(spot.point), Some(spot));
                    }
                }
            });
        }
        best
    }

    /// A point of an island, any as likely as another. The same `seed` gives the same point.
    pub fn random_point(&self, island: u32, seed: u64) -> Option<DVec3> {
        let mut random = SplitMix(seed);
        let regions = || {
            let all = (0u32..).zip(self.layout.regions()).zip(&self.island_of);
            all.filter(|(_, of)| **of == island).map(|((number, (size, _)), _)| (number, size))
        };
        let region = random.choose(regions)?;
        let volume =
            self.layout.volumes.partition_point(|member| member.first_region <= region) - 1;
        let member = &self.layout.volumes[volume];
        let (grid, graph) = (member.octree.grid(), &member.octree.graph);
        let cell = random.choose(|| {
            let cells = graph.cells_of_region(region - member.first_region);
            cells.map(|cell| (cell, graph.bounds(cell).voxels().voxel_count()))
        })?;
        let room = graph.bounds(cell).roomy_part(grid);
        let place = DVec3::from_array([(); 3].map(|()| random.fraction()));
        Some(grid.to_world(room.min + room.size() * place))
    }
}

/// Steele, Lea and Flood's SplitMix64: too little to ask a game to link another crate for.
struct SplitMix(u64);

impl SplitMix {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ bits >> 31
    }

    fn fraction(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// One of some items, each as likely as its weight.
    fn choose<T, I: Iterator<Item = (T, u64)>>(&mut self, items: impl Fn() -> I) -> Option<T> {
        let mut ticket = self.next().checked_rem(items().map(|(_, weight)| weight).sum())?;
        let drawn = items().find(|(_, weight)| {
            let is_drawn = ticket < *weight;
            ticket = ticket.saturating_sub(*weight);
            is_drawn
        });
        drawn.map(|(item, _)| item)
    }
}
