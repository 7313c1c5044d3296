//! Finding points at which an agent may be.

use glam::DVec3;

use super::airspace::View;
use super::layout::Spot;

impl View<'_> {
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
        for (volume, grid) in self.layout.grids().filter(|_| world.is_finite()) {
            let (graph, local) = (self.layout.graph(volume), grid.to_local(world));
            graph.partition.for_each_near(
                local,
                max_distance / grid.voxel_size(),
                |tile, reach| {
                    // A tile that has not come cannot shorten the reach, so all the rest would be asked for.
                    if self.reader.is_waiting() {
                        return *reach = -1.0;
                    }
                    let is_wanted = |region: u32| {
                        let its = self.island_of_area(self.layout.area(volume, tile, region));
                        its.is_some() && (island.is_none() || its == island)
                    };
                    let has_any = (0..graph.tile(tile).regions.len() as u32).any(is_wanted);
                    let Some(cells) = has_any.then(|| graph.cells(tile, self.reader)).flatten()
                    else {
                        return;
                    };
                    for (cell, (bounds, &region)) in
                        (0..).zip(cells.boxes.iter().zip(&cells.region_of))
                    {
                        let point = bounds.room(grid).closest_point(local);
                        let (spot, distance) =
                            (Spot { volume, tile, region, cell, point }, point.distance(local));
                        if distance <= *reach && is_wanted(region) && accept(&spot) {
                            (*reach, max_distance, best) =
                                (distance, distance * grid.voxel_size(), Some(spot));
                        }
                    }
                },
            );
        }
        best
    }

    /// A point of an island within `radius` metres of another. Where the island fills little of that
    /// ball, it is the island's nearest to a random one.
    pub fn random_point_near(
        &self,
        center: DVec3,
        radius: f64,
        island: u32,
        seed: u64,
    ) -> Option<DVec3> {
        const TRIES: usize = 64;
        let mut random = SplitMix(seed);
        let mut points = std::iter::repeat_with(|| center + random.in_ball() * radius);
        let found = points.by_ref().take(TRIES).find(|&it| self.island_at(it) == Some(island));
        let is_within = |point: DVec3| point.distance(center) <= radius;
        found
            .or_else(|| self.nearest_free(points.next()?, 2.0 * radius, Some(island), is_within))
            .or_else(|| self.nearest_free(center, radius, Some(island), is_within))
    }

    /// A point of an island, any as likely as another. The same `seed` gives the same point.
    pub fn random_point(&self, island: u32, seed: u64) -> Option<DVec3> {
        let (mut random, layout) = (SplitMix(seed), &self.layout);
        let area = random.choose(|| {
            let all = (0_u32..).zip(layout.areas()).zip(&self.island_of);
            all.filter(|(_, of)| **of == island).map(|((area, (size, _)), _)| (area, size))
        })?;
        let volume = layout.volumes.partition_point(|member| member.first_area <= area) as u32 - 1;
        let (grid, graph) = (layout.grid(volume), layout.graph(volume));
        let (tile, region) = random.choose(|| {
            let all = (0..).zip(&graph.nodes).flat_map(|(tile, node)| {
                (0..).zip(&node.tile.regions).map(move |(region, it)| ((tile, region), it.voxels))
            });
            all.filter(|&((tile, region), _)| layout.area(volume, tile, region) == area)
        })?;
        let cells = graph.cells(tile, self.reader)?;
        let cell = random.choose(|| {
            let own = cells.boxes.iter().zip(&cells.region_of).filter(|(_, of)| **of == region);
            own.map(|(cell, _)| (cell, cell.voxels().voxel_count()))
        })?;
        let (room, place) = (cell.room(grid), DVec3::from([(); 3].map(|()| random.fraction())));
        Some(grid.to_world(room.min + room.size() * place))
    }
}

/// Steele, Lea and Flood's SplitMix64: too little to ask a game to link another crate for.
pub(crate) struct SplitMix(pub u64);

impl SplitMix {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ bits >> 31
    }

    pub fn fraction(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A point of the unit ball, any as likely as another.
    pub fn in_ball(&mut self) -> DVec3 {
        loop {
            let point = DVec3::from([(); 3].map(|()| 2.0 * self.fraction() - 1.0));
            if point.length_squared() <= 1.0 {
                return point;
            }
        }
    }

    /// One of some items, each as likely as its weight.
    fn choose<T, I: Iterator<Item = (T, u64)>>(&mut self, items: impl Fn() -> I) -> Option<T> {
        let mut ticket = self
            .next()
            .checked_rem(items().map(|(_, weight)| weight).fold(0, u64::saturating_add))?;
        let drawn = items().find(|(_, weight)| {
            let is_drawn = ticket < *weight;
            ticket = ticket.saturating_sub(*weight);
            is_drawn
        });
        drawn.map(|(item, _)| item)
    }
}
