//! One agent's volumes, with their tiles, regions and areas numbered through.

use std::sync::Arc;

use glam::{DVec3, Vec3A};

use super::cells::CellBox;
use super::graph::Graph;
use crate::geometry::Aabb;
use crate::svo::{Grid, Octree};

/// A point in a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub volume: u32,
    pub tile: u32,
    /// This and the cell are counted within the tile.
    pub region: u32,
    pub cell: u32,
    /// In the volume's voxel space.
    pub point: DVec3,
}

impl Spot {
    pub fn address(&self) -> [u32; 4] {
        [self.volume, self.tile, self.region, self.cell]
    }
}

/// One direction of the way between a cell of one volume and a cell of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Join {
    /// The ends of one short line across it that is known to be clear.
    pub from: Spot,
    pub to: Spot,
    /// All of each cell that comes that near the other, in its own voxel space.
    pub openings: [CellBox; 2],
}

impl Join {
    pub fn reversed(&self) -> Self {
        Self { from: self.to, to: self.from, openings: [self.openings[1], self.openings[0]] }
    }
}

#[derive(Debug)]
pub(crate) struct Member {
    pub octree: Arc<Octree>,
    pub graph: Arc<Graph>,
    /// How many of each the finer volumes have.
    pub first_tile: u32,
    pub first_region: u32,
    pub first_portal: u32,
    pub first_area: u32,
    /// Its voxel's side over that of the finest volume.
    pub scale: f32,
}

/// What gates do not change.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// The finest first: a point belongs to the first that holds it.
    pub volumes: Vec<Member>,
    /// Sorted by the address of the cell that they leave.
    pub joins: Vec<Join>,
    pub tile_count: u32,
    pub region_count: u32,
    pub portal_count: u32,
    pub area_count: u32,
}

impl Layout {
    /// Adds a volume that is no finer than the others.
    pub fn push(&mut self, octree: Arc<Octree>, graph: Arc<Graph>) {
        let finest = self.volumes.first().map_or(&octree, |member| &member.octree).grid();
        let scale = (octree.grid().voxel_size() / finest.voxel_size()) as f32;
        let take = |total: &mut u32, count: usize| std::mem::replace(total, *total + count as u32);
        self.volumes.push(Member {
            first_tile: take(&mut self.tile_count, graph.nodes.len()),
            first_region: take(&mut self.region_count, graph.region_count()),
            first_portal: take(&mut self.portal_count, graph.portal_count()),
            first_area: take(&mut self.area_count, graph.areas.list.len()),
            octree,
            graph,
            scale,
        });
    }

    /// Sets the joins, which are given in one direction.
    pub fn set_joins(&mut self, joins: &[Join]) {
        self.joins = joins.iter().flat_map(|join| [*join, join.reversed()]).collect();
        self.joins.sort_by_key(|join| (join.from.address(), join.to.address()));
    }

    #[inline]
    pub fn member(&self, volume: u32) -> &Member {
        &self.volumes[volume as usize]
    }

    #[inline]
    pub fn grid(&self, volume: u32) -> &Grid {
        self.member(volume).octree.grid()
    }

    #[inline]
    pub fn graph(&self, volume: u32) -> &Graph {
        &self.member(volume).graph
    }

    pub fn grids(&self) -> impl Iterator<Item = (u32, &Grid)> {
        (0..).zip(self.volumes.iter().map(|member| member.octree.grid()))
    }

    pub fn index_of(&self, octree: &Octree) -> Option<u32> {
        let index = self.volumes.iter().position(|member| std::ptr::eq(&*member.octree, octree));
        index.map(|index| index as u32)
    }

    /// The volumes that hold a point, finest first, each with the point in its voxel space.
    pub fn holders(&self, world: DVec3) -> impl Iterator<Item = (u32, DVec3)> {
        self.grids().filter_map(move |(volume, grid)| Some((volume, grid.enter(world)?)))
    }

    /// The grid of the volume that a point belongs to.
    pub fn grid_at(&self, world: DVec3) -> Option<&Grid> {
        self.holders(world).next().map(|(volume, _)| self.grid(volume))
    }

    /// Whether a point is in a volume, with nothing forgiven.
    pub fn holds(&self, world: DVec3) -> bool {
        self.grids().any(|(_, grid)| {
            Aabb::new(DVec3::ZERO, grid.extent()).contains_point(grid.to_local(world))
        })
    }

    /// The box round the volumes.
    pub fn bounds(&self) -> Aabb {
        let corners = self.grids().flat_map(|(_, grid)| {
            Aabb::new(DVec3::ZERO, grid.extent()).corners().map(|corner| grid.to_world(corner))
        });
        Aabb::from_points(corners)
    }

    /// No line in the volumes is longer, in metres.
    pub fn reach(&self) -> f64 {
        self.bounds().size().length()
    }

    pub fn world(&self, spot: &Spot) -> DVec3 {
        self.grid(spot.volume).to_world(spot.point)
    }

    /// The straight distance between two spots, in voxels of the finest volume.
    pub fn span(&self, [from, to]: &[Spot; 2]) -> f32 {
        (self.world(from).distance(self.world(to)) / self.grid(0).voxel_size()) as f32
    }

    /// From a point of a join's first opening to the nearest of its second: that point, and how far
    /// it is in the first volume's voxels.
    pub fn across(&self, join: &Join, exit: Vec3A) -> (Vec3A, f32) {
        let [ours, theirs] = [join.from, join.to].map(|spot| self.grid(spot.volume));
        let seen = theirs.to_local(ours.to_world(exit.as_dvec3())).as_vec3a();
        let entry = join.openings[1].closest_point(seen);
        (entry, entry.distance(seen) * (theirs.voxel_size() / ours.voxel_size()) as f32)
    }

    /// The number of a region's area, below `area_count`.
    #[inline]
    pub fn area(&self, volume: u32, tile: u32, region: u32) -> u32 {
        let Member { graph, first_area, .. } = self.member(volume);
        first_area + graph.areas.of_region[graph.region_number(tile, region) as usize]
    }

    pub fn area_of(&self, spot: &Spot) -> u32 {
        self.area(spot.volume, spot.tile, spot.region)
    }

    /// Every area in the order of their numbers: its size in voxels of the finest volume, and its
    /// zones. Sizes are capped so that no sum of them overflows.
    pub fn areas(&self) -> impl Iterator<Item = (u64, &[u16])> {
        self.volumes.iter().flat_map(|member| {
            let each = f64::from(member.scale).powi(3);
            let size = move |voxels: u64| (voxels as f64 * each).clamp(1.0, 1e15) as u64;
            member.graph.areas.list.iter().map(move |area| (size(area.voxels), &*area.zones))
        })
    }

    /// The numbers of each two areas with a way between them.
    pub fn openings(&self) -> impl Iterator<Item = (u32, u32)> {
        let within = self.volumes.iter().flat_map(|Member { graph, first_area, .. }| {
            graph.areas.borders.iter().map(move |(a, b)| (first_area + a, first_area + b))
        });
        within
            .chain(self.joins.iter().map(|join| (self.area_of(&join.from), self.area_of(&join.to))))
    }

    /// The joins that leave the region or the cell whose address begins so, each with its index.
    #[inline]
    pub fn joins_from<const N: usize>(
        &self,
        address: [u32; N],
    ) -> impl Iterator<Item = (u32, &Join)> {
        let first = self.joins.partition_point(|join| join.from.address()[..N] < address[..]);
        let numbered = (first as u32..).zip(&self.joins[first..]);
        numbered.take_while(move |(_, join)| join.from.address()[..N] == address)
    }

    /// What always stays in memory.
    pub fn memory_bytes(&self) -> usize {
        let member = |it: &Member| it.graph.memory_bytes() + it.octree.memory_bytes();
        let volumes: usize = self.volumes.iter().map(member).sum();
        volumes + size_of_val(&*self.volumes) + size_of_val(&*self.joins)
    }
}
