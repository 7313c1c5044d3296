//! One agent's volumes, with their cells and regions numbered through.

use std::sync::Arc;

use glam::DVec3;

use super::joins::{self, Join};
use crate::cells::{Cell, Region};
use crate::geometry::Aabb;
use crate::limits::{Budget, Excess};
use crate::svo::Octree;
use crate::zones::ZoneBox;

/// A point in a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub volume: u32,
    pub cell: Cell,
    /// In that volume's voxel space.
    pub point: DVec3,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub octree: Arc<Octree>,
    pub first_cell: u32,
    pub first_region: u32,
    /// Its voxel's side over that of the finest volume.
    pub scale: f32,
    /// For each cell, whether it leads from a join to the trunk. Empty if the volume has no join.
    serves_join: Vec<bool>,
}

impl Member {
    #[inline]
    pub fn is_in_trunk(&self, cell: Cell) -> bool {
        let graph = &self.octree.graph;
        graph.is_in_trunk(cell) || self.serves_join.get(graph.number(cell) as usize) == Some(&true)
    }

    fn add_to_trunk(&mut self, mut cell: Cell) {
        self.serves_join.resize(self.octree.graph.cell_count(), false);
        while !self.is_in_trunk(cell) {
            self.serves_join[self.octree.graph.number(cell) as usize] = true;
            cell = self.octree.graph.inward(cell);
        }
    }
}

/// What gates do not change.
#[derive(Debug)]
pub(crate) struct Layout {
    /// The finest first: a point belongs to the first that holds it.
    pub volumes: Vec<Member>,
    /// Sorted by the cell that they leave.
    pub joins: Vec<Join>,
    pub cell_count: usize,
}

impl Layout {
    pub fn new(
        finest_first: Vec<Arc<Octree>>,
        zones: &[ZoneBox],
        budget: &Budget,
    ) -> Result<Self, Excess> {
        let finest = finest_first.first().map_or(1.0, |octree| octree.grid().voxel_size());
        let (mut cell_count, mut region_count, mut volumes) = (0, 0, Vec::new());
        for octree in finest_first {
            let (first_cell, first_region) = (cell_count as u32, region_count as u32);
            cell_count += octree.graph.cell_count();
            region_count += octree.graph.region_count();
            let scale = (octree.grid().voxel_size() / finest) as f32;
            volumes.push(Member {
                octree,
                first_cell,
                first_region,
                scale,
                serves_join: Vec::new(),
            });
        }
        let mut layout = Self { volumes, joins: Vec::new(), cell_count };
        layout.joins = joins::find(&layout, zones, budget)?;
        for Join { from, .. } in &layout.joins {
            layout.volumes[from.volume as usize].add_to_trunk(from.cell);
        }
        Ok(layout)
    }

    #[inline]
    pub fn octree(&self, volume: u32) -> &Octree {
        &self.volumes[volume as usize].octree
    }

    pub fn octrees(&self) -> impl Iterator<Item = (u32, &Octree)> {
        (0..).zip(self.volumes.iter().map(|member| &*member.octree))
    }

    pub fn index_of(&self, octree: &Octree) -> Option<u32> {
        self.octrees().find(|(_, member)| std::ptr::eq(*member, octree)).map(|(volume, _)| volume)
    }

    /// The volume that a point belongs to, and the point in its voxel space.
    pub fn owner(&self, world: DVec3) -> Option<(u32, &Octree, DVec3)> {
        self.octrees()
            .find_map(|(volume, octree)| Some((volume, octree, octree.grid().enter(world)?)))
    }

    /// Whether a point is in a volume, with nothing forgiven.
    pub fn holds(&self, world: DVec3) -> bool {
        self.octrees()
            .map(|(_, octree)| octree.grid())
            .any(|grid| Aabb::new(DVec3::ZERO, grid.extent()).contains_point(grid.to_local(world)))
    }

    pub fn world(&self, spot: &Spot) -> DVec3 {
        self.octree(spot.volume).grid().to_world(spot.point)
    }

    /// A cell's number, below `cell_count`.
    pub fn number(&self, volume: u32, cell: Cell) -> u32 {
        self.volumes[volume as usize].first_cell + self.octree(volume).graph.number(cell)
    }

    #[inline]
    pub fn region(&self, volume: u32, cell: Cell) -> u32 {
        self.volumes[volume as usize].first_region + self.octree(volume).graph.region(cell)
    }

    pub fn region_count(&self) -> usize {
        self.octrees().map(|(_, octree)| octree.graph.region_count()).sum()
    }

    /// Every region in the order of their numbers, with its size in voxels of the finest volume.
    /// Sizes are capped so that no sum of them overflows.
    pub fn regions(&self) -> impl Iterator<Item = (u64, &Region)> {
        self.volumes.iter().flat_map(|member| {
            let each = f64::from(member.scale).powi(3);
            let size = move |region: &Region| (region.voxels as f64 * each).min(1e12) as u64;
            member.octree.graph.regions().map(move |region| (size(region), region))
        })
    }

    /// The numbers of each two regions with a way between them.
    pub fn openings(&self) -> impl Iterator<Item = (u32, u32)> {
        let within = self.volumes.iter().flat_map(|Member { octree, first_region, .. }| {
            octree.graph.openings().map(move |(a, b)| (first_region + a, first_region + b))
        });
        let region = |spot: &Spot| self.region(spot.volume, spot.cell);
        within.chain(self.joins.iter().map(move |join| (region(&join.from), region(&join.to))))
    }

    /// The joins that leave the cell with this number, each with its index.
    #[inline]
    pub fn joins_from(&self, number: u32) -> impl Iterator<Item = (u32, &Join)> {
        let first = self.joins.partition_point(|join| join.number < number);
        (first as u32..)
            .zip(&self.joins[first..])
            .take_while(move |(_, join)| join.number == number)
    }

    pub fn memory_bytes(&self) -> usize {
        let marks: usize = self.volumes.iter().map(|member| member.serves_join.len()).sum();
        marks + size_of_val(&*self.volumes) + size_of_val(&*self.joins)
    }
}
