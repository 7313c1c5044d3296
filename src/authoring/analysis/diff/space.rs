//! One agent's flyable space in two bakes, laid one over the other.
//!
//! On the same grids the search cells are compared, so the work follows the surface and the result
//! is exact. On different grids the two are sampled on a lattice.

use std::collections::BTreeMap;

use glam::{DVec3, UVec3};
use voxwing_runtime::Navigation;
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::inspect::InspectOctree;
use voxwing_runtime::svo::{Grid, Octree, VoxelBox};

/// The most points at which one volume is sampled.
const SAMPLES: u64 = 1 << 19;

/// Space that only one of the two bakes has.
#[derive(Clone, Debug)]
pub struct Changed {
    /// In cubic metres.
    pub volume: f64,
    pub bounds: Aabb,
    pub patches: Vec<Patch>,
}

impl Changed {
    /// The centre of its largest box. That of its bounds may lie between two changes.
    pub fn heart(&self) -> DVec3 {
        let boxes =
            self.patches.iter().flat_map(|it| it.boxes.iter().map(|voxels| (&it.grid, voxels)));
        let largest = boxes.max_by_key(|(_, voxels)| voxels.voxel_count());
        largest.map_or(DVec3::ZERO, |(grid, voxels)| grid.to_world(inside(grid, voxels).center()))
    }
}

/// The part of it in one volume, as boxes that do not overlap.
#[derive(Clone, Debug)]
pub struct Patch {
    pub grid: Grid,
    pub boxes: Vec<VoxelBox>,
}

/// Space that an old island and a new one have in common.
#[derive(Clone, Debug)]
pub struct Share {
    pub voxels: u64,
    pub volume: f64,
    pub bounds: Aabb,
}

pub struct Overlay {
    pub is_exact: bool,
    pub gained: Changed,
    pub lost: Changed,
    pub shared: BTreeMap<[u32; 2], Share>,
}

/// A box of voxels on an island.
type Cell = (VoxelBox, u32);

pub fn overlay(bakes: [&Navigation; 2], agents: [usize; 2]) -> Overlay {
    let [old, new] = [0, 1].map(|side| {
        let octrees = bakes[side].octrees().iter().filter(|it| it.agent() == agents[side]);
        octrees.map(|octree| &**octree).collect::<Vec<&Octree>>()
    });
    let none = Changed { volume: 0.0, bounds: Aabb::EMPTY, patches: Vec::new() };
    let is_exact = old.iter().map(|it| it.grid()).eq(new.iter().map(|it| it.grid()));
    let mut overlay =
        Overlay { is_exact, gained: none.clone(), lost: none, shared: BTreeMap::new() };
    if is_exact {
        for (old, new) in old.into_iter().zip(new) {
            for region in new.tiles().iter().map(|tile| tile.bounds()) {
                let cells = [(bakes[0], old), (bakes[1], new)].map(|(bake, octree)| {
                    let cells = bake.cells(octree, &region).into_iter();
                    cells.filter_map(|cell| Some((cell.voxels, cell.island?))).collect()
                });
                overlay.cut(new.grid(), region, cells);
            }
        }
    } else {
        let grids: Vec<_> = new.iter().chain(&old).map(|octree| octree.grid()).collect();
        for (index, grid) in grids.iter().enumerate() {
            overlay.sample(grid, &grids[..index], |at| {
                [0, 1].map(|it| bakes[it].island_at(agents[it], at))
            });
        }
    }
    overlay
}

impl Overlay {
    /// Cuts a region along the faces of cells until both bakes agree on the boxes in each piece.
    fn cut(&mut self, grid: &Grid, region: VoxelBox, [old, new]: [Vec<Cell>; 2]) {
        if old.iter().map(|cell| cell.0).eq(new.iter().map(|cell| cell.0)) {
            let pairs = old.iter().zip(&new);
            return pairs.for_each(|(old, new)| self.add(grid, old.0, [Some(old.1), Some(new.1)]));
        }
        if old.is_empty() || new.is_empty() {
            old.iter().for_each(|cell| self.add(grid, cell.0, [Some(cell.1), None]));
            return new.iter().for_each(|cell| self.add(grid, cell.0, [None, Some(cell.1)]));
        }
        let corners = old.iter().chain(&new).flat_map(|(cell, _)| [cell.min, cell.max]);
        let faces = corners.flat_map(|corner| [0, 1, 2].map(|axis| (axis, corner[axis])));
        let margin =
            |&(axis, at): &(usize, u32)| (at - region.min[axis]).min(region.max[axis] - at);
        // Boxes that differ cannot all be the whole region, so some face is strictly inside it.
        let Some((axis, at)) = faces.max_by_key(margin).filter(|face| margin(face) > 0) else {
            return;
        };
        let [mut low, mut high] = [region; 2];
        (low.max[axis], high.min[axis]) = (at, at);
        for half in [low, high] {
            let clip = |&(cell, island): &Cell| {
                let part = VoxelBox { min: cell.min.max(half.min), max: cell.max.min(half.max) };
                cell.overlaps(&half).then_some((part, island))
            };
            self.cut(grid, half, [&old, &new].map(|cells| cells.iter().filter_map(clip).collect()));
        }
    }

    /// Asks at one point in each block of voxels, except where an `earlier` volume has been asked.
    fn sample(
        &mut self,
        grid: &Grid,
        earlier: &[&Grid],
        islands_at: impl Fn(DVec3) -> [Option<u32>; 2],
    ) {
        let blocks_of = |side: u32| (grid.dimensions() + side - 1) / side;
        let fits = |side: &u32| {
            blocks_of(*side).to_array().map(u64::from).iter().product::<u64>() <= SAMPLES
        };
        let side = (0..16).map(|power| 1 << power).find(fits).unwrap_or(1 << 16);
        let (blocks, mut shift) = (blocks_of(side), DVec3::splat(0.5));
        let rows = (0..blocks.z).flat_map(|z| (0..blocks.y).map(move |y| (y, z)));
        for min in rows.flat_map(|(y, z)| (0..blocks.x).map(move |x| UVec3::new(x, y, z) * side)) {
            let block = VoxelBox { min, max: (min + side).min(grid.dimensions()) };
            // A thin layer along a wall would be missed, or counted many times over, by points
            // that all sat at the same place in their blocks.
            shift = (shift + DVec3::new(0.819_172_513, 0.671_043_607, 0.549_700_478)).fract();
            let space = inside(grid, &block);
            let point = grid.to_world(space.min + space.size() * shift);
            let holds =
                |it: &&Grid| Aabb::new(DVec3::ZERO, it.extent()).contains_point(it.to_local(point));
            if !earlier.iter().any(holds) {
                self.add(grid, block, islands_at(point));
            }
        }
    }

    fn add(&mut self, grid: &Grid, voxels: VoxelBox, islands: [Option<u32>; 2]) {
        let space = inside(grid, &voxels);
        let size = space.size() * grid.voxel_size();
        let turned = glam::DMat3::from_quat(grid.rotation()).abs() * size;
        let bounds = Aabb::from_center_size(grid.to_world(space.center()), turned);
        let changed = match islands {
            [None, None] => return,
            [None, Some(_)] => &mut self.gained,
            [Some(_), None] => &mut self.lost,
            [Some(old), Some(new)] => {
                let share = self.shared.entry([old, new]).or_insert(Share {
                    voxels: 0,
                    volume: 0.0,
                    bounds,
                });
                share.voxels += voxels.voxel_count();
                share.volume += size.element_product();
                share.bounds = share.bounds.union(&bounds);
                return;
            }
        };
        changed.volume += size.element_product();
        changed.bounds = changed.bounds.union(&bounds);
        match changed.patches.last_mut() {
            Some(patch) if patch.grid == *grid => patch.boxes.push(voxels),
            _ => changed.patches.push(Patch { grid: *grid, boxes: vec![voxels] }),
        }
    }
}

/// In voxel space, without what sticks out of the volume.
fn inside(grid: &Grid, voxels: &VoxelBox) -> Aabb {
    Aabb::new(voxels.min.as_dvec3(), voxels.max.as_dvec3().min(grid.extent()))
}
