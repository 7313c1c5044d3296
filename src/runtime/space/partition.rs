//! Cuts a volume into tiles, and finds them by position.

use glam::{DVec3, UVec3};

use super::zones::Stencil;
use crate::limits::{Budget, Excess};
use crate::svo::{Cover, Cube, Grid, Subtree, VoxelBox};

/// The most free nodes that may be split because a zone's face passes through them.
const MOST_SPLITS: u32 = 1 << 16;

/// Why a volume was not cut into tiles.
pub(super) enum Uncut {
    Zones,
    Excess(Excess),
}

#[derive(Clone, Copy, Debug)]
enum Entry {
    /// Outside, blocked, or ceded to a finer volume.
    Nothing,
    Tile(u32),
    Branch(u32),
}

/// The octree above the tiles, which are numbered in Morton order.
#[derive(Debug)]
pub(crate) struct Partition {
    branches: Vec<[Entry; 8]>,
    top: Cube,
    root: Entry,
}

struct Cutter<'a, F> {
    grid: &'a Grid,
    budget: &'a Budget,
    branches: Vec<[Entry; 8]>,
    tiles: u32,
    splits: u32,
    visit: F,
}

impl<F: FnMut(VoxelBox, &Subtree, &[&Stencil])> Cutter<'_, F> {
    fn cut(&mut self, tree: &Subtree, cube: Cube, stencils: &[&Stencil]) -> Result<Entry, Uncut> {
        let Some(bounds) = cube.clipped(self.grid).filter(|_| !matches!(tree, Subtree::Blocked))
        else {
            return Ok(Entry::Nothing);
        };
        let (mut reaching, mut is_crossed, mut crosses_a_zone) = (Vec::new(), false, false);
        for &stencil in stencils {
            self.budget.work(16).map_err(Uncut::Excess)?;
            match (stencil.cover(&bounds), stencil.zone) {
                (Cover::None, _) => continue,
                (Cover::All, None) => return Ok(Entry::Nothing),
                (Cover::All, Some(_)) => {}
                (Cover::Part, zone) => {
                    (is_crossed, crosses_a_zone) = (true, crosses_a_zone || zone.is_some())
                }
            }
            reaching.push(stencil);
        }
        if cube.is_chunk() || (matches!(tree, Subtree::Free) && !is_crossed) {
            (self.visit)(bounds, tree, &reaching);
            self.tiles += 1;
            return Ok(Entry::Tile(self.tiles - 1));
        }
        if matches!(tree, Subtree::Free) {
            self.budget.keep(2048).map_err(Uncut::Excess)?;
            self.splits += u32::from(crosses_a_zone);
            if self.splits > MOST_SPLITS {
                return Err(Uncut::Zones);
            }
        }
        let mut entries = [Entry::Nothing; 8];
        for (octant, entry) in entries.iter_mut().enumerate() {
            *entry = self.cut(tree.child(octant), cube.child(octant), &reaching)?;
        }
        self.branches.push(entries);
        Ok(Entry::Branch(self.branches.len() as u32 - 1))
    }
}

impl Partition {
    /// Visits each tile with its voxels and the stencils that reach it. A free node that is larger
    /// than a chunk is split where the edge of a stencil passes through it.
    pub(super) fn new(
        grid: &Grid,
        tree: &Subtree,
        stencils: &[Stencil],
        budget: &Budget,
        visit: impl FnMut(VoxelBox, &Subtree, &[&Stencil]),
    ) -> Result<Self, Uncut> {
        let mut cutter = Cutter { grid, budget, branches: Vec::new(), tiles: 0, splits: 0, visit };
        let top = Cube::top(grid);
        let root = cutter.cut(tree, top, &Vec::from_iter(stencils))?;
        Ok(Self { branches: cutter.branches, top, root })
    }

    /// The tile that holds a voxel of the volume, if any does.
    #[inline]
    pub fn tile_at(&self, voxel: UVec3) -> Option<u32> {
        let (mut entry, mut layer) = (self.root, self.top.layer);
        loop {
            entry = match entry {
                Entry::Branch(branch) => self.branches[branch as usize][Cube::octant(layer, voxel)],
                Entry::Tile(tile) => return Some(tile),
                Entry::Nothing => return None,
            };
            layer -= 1;
        }
    }

    /// Visits, in Morton order, the tiles whose cubes have a voxel in `region`.
    pub fn for_each_in(&self, region: &VoxelBox, mut visit: impl FnMut(u32)) {
        self.descend(self.root, self.top, region, &mut visit);
    }

    fn descend(&self, entry: Entry, cube: Cube, region: &VoxelBox, visit: &mut impl FnMut(u32)) {
        match entry {
            Entry::Tile(tile) if cube.voxels().overlaps(region) => visit(tile),
            Entry::Branch(branch) if cube.voxels().overlaps(region) => {
                for (octant, &child) in self.branches[branch as usize].iter().enumerate() {
                    self.descend(child, cube.child(octant), region, visit);
                }
            }
            _ => {}
        }
    }

    /// Visits the tiles within `reach` of a point in voxel space, about nearest first. `visit` may
    /// shorten the reach.
    pub fn for_each_near(
        &self,
        point: DVec3,
        mut reach: f64,
        mut visit: impl FnMut(u32, &mut f64),
    ) {
        self.approach(self.root, self.top, point, &mut reach, &mut visit);
    }

    fn approach(
        &self,
        entry: Entry,
        cube: Cube,
        point: DVec3,
        reach: &mut f64,
        visit: &mut impl FnMut(u32, &mut f64),
    ) {
        let nearest = cube.voxels().to_aabb().closest_point(point);
        match entry {
            Entry::Tile(tile) if nearest.distance(point) <= *reach => visit(tile, reach),
            Entry::Branch(branch) if nearest.distance(point) <= *reach => {
                let voxel = nearest.as_uvec3().min(cube.voxels().max - 1);
                // The nearest octant, then those across a face, an edge and the corner from it.
                for flip in [0, 1, 2, 4, 3, 5, 6, 7] {
                    let octant = Cube::octant(cube.layer, voxel) ^ flip;
                    let child = self.branches[branch as usize][octant];
                    self.approach(child, cube.child(octant), point, reach, visit);
                }
            }
            _ => {}
        }
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.branches)
    }
}
