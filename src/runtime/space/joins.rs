//! The ways between volumes that touch or overlap.
//!
//! A coarser volume cedes the voxels that are wholly inside a finer one, and keeps those that only
//! straddle its skin. So the two meet at that skin, with no gap. Grids of different size and rotation
//! share no faces, though. A join is therefore a cell on the finer volume's skin, a cell of the
//! coarser one, and the whole part of each that is near the other. It is kept only if a line across
//! it is clear, so no join can be wrong about a wall.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::cells::CellBox;
use super::layout::{Join, Layout, Spot};
use super::reader::Reader;
use super::zones::ZoneBox;
use crate::geometry::Aabb;
use crate::limits::{Budget, Excess};
use crate::svo::VoxelBox;
use crate::tree::AabbTree;

/// The longest line across a join, in the coarser volume's voxels.
const REACH: f64 = 0.5;

/// Every join of a layout, from the finer volume to the coarser.
pub(crate) fn find_joins(
    layout: &Layout,
    zones: &[ZoneBox],
    reader: &Reader,
    budget: &Budget,
) -> Result<Vec<Join>, Excess> {
    let (mut tree, mut pairs, mut joins) = (AabbTree::with_margin(0.0), Vec::new(), Vec::new());
    let occupied = layout.grids().filter(|&(volume, _)| layout.graph(volume).region_count() > 0);
    tree.insert_many(occupied.map(|(volume, grid)| {
        (grid.world_bounds(&Aabb::new(DVec3::ZERO, grid.extent()).grown(REACH)), volume)
    }));
    tree.for_each_pair(|a, b| pairs.push((a.min(b), a.max(b))));
    budget.work(256 * pairs.len())?;
    pairs.sort_unstable();
    for (fine, coarse) in pairs {
        let [ours, theirs] = [fine, coarse].map(|volume| layout.grid(volume));
        let (to_coarse, to_fine) = (theirs.local_from_local(ours), ours.local_from_local(theirs));
        let pair = Pair { layout, zones, reader, budget, fine, coarse, to_coarse, to_fine };
        let faces = pair.faces()?;
        let found: Result<Vec<_>, _> = faces.par_iter().map(|face| pair.joins(face)).collect();
        joins.extend(found?.into_iter().flatten());
    }
    Ok(joins)
}

/// A cell, and a part of it in which a path may have a corner.
struct Part {
    spot: Spot,
    room: Aabb,
}

struct Pair<'a> {
    layout: &'a Layout,
    zones: &'a [ZoneBox],
    reader: &'a Reader,
    budget: &'a Budget,
    fine: u32,
    coarse: u32,
    to_coarse: DAffine3,
    to_fine: DAffine3,
}

impl Pair<'_> {
    /// Where the finer volume's cells come to its skin near the coarser: flat boxes, just inside.
    fn faces(&self) -> Result<Vec<Part>, Excess> {
        let (grid, mut faces) = (self.layout.grid(self.fine), Vec::new());
        let reach = Aabb::new(DVec3::ZERO, self.layout.grid(self.coarse).extent()).grown(REACH);
        let size = grid.dimensions();
        let Some(near) = VoxelBox::touched_by(&reach.transformed(&self.to_fine), size) else {
            return Ok(faces);
        };
        for (axis, is_high) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
            let mut skin = grid.bounds();
            skin.min[axis] = if is_high { size[axis] - 1 } else { 0 };
            skin.max[axis] = skin.min[axis] + 1;
            if skin.overlaps(&near) {
                for mut face in self.cells_in(self.fine, &skin.within(&near))? {
                    let plane = if is_high { face.room.max[axis] } else { face.room.min[axis] };
                    (face.room.min[axis], face.room.max[axis]) = (plane, plane);
                    faces.push(face);
                }
            }
        }
        Ok(faces)
    }

    fn cells_in(&self, volume: u32, voxels: &VoxelBox) -> Result<Vec<Part>, Excess> {
        let (graph, mut parts) = (self.layout.graph(volume), Vec::new());
        self.budget.work(16 + graph.steps_to_search(voxels))?;
        graph.for_each_cell_in(voxels, self.reader, |tile, cells, cell| {
            let room = cells.boxes[cell as usize].room(self.layout.grid(volume));
            let region = cells.region_of[cell as usize];
            parts.push(Part { spot: Spot { volume, tile, region, cell, point: room.min }, room });
        });
        Ok(parts)
    }

    fn joins(&self, face: &Part) -> Result<Vec<Join>, Excess> {
        let seen = face.room.transformed(&self.to_coarse);
        let around =
            VoxelBox::touched_by(&seen.grown(REACH), self.layout.grid(self.coarse).dimensions());
        let mut joins = Vec::new();
        for cell in around.map_or(Ok(Vec::new()), |it| self.cells_in(self.coarse, &it))? {
            self.budget.work(64 + self.zones.len() + 8 * self.layout.volumes.len())?;
            let ours = nearest_part(&face.room, &cell.room.transformed(&self.to_fine));
            let theirs = nearest_part(&cell.room, &ours.transformed(&self.to_coarse));
            // Where the grids are turned, the middle of that box may be off the cell's true shadow.
            let mut tries = std::iter::once(ours.center()).chain(ours.corners());
            if let Some([from, to]) = tries.find_map(|start| self.line(face, &cell, start)) {
                // Once here, and twice in the layout.
                self.budget.keep(3 * size_of::<Join>())?;
                let narrow = |it: Aabb| CellBox { min: it.min.as_vec3a(), max: it.max.as_vec3a() };
                joins.push(Join { from, to, openings: [ours, theirs].map(narrow) });
            }
        }
        Ok(joins)
    }

    /// A short, clear line between two parts. Two convex sets come nearest where projecting from
    /// each onto the other settles (Cheney and Goldstein, 1959).
    fn line(&self, face: &Part, cell: &Part, mut here: DVec3) -> Option<[Spot; 2]> {
        let across = |here| cell.room.closest_point(self.to_coarse.transform_point3(here));
        for _ in 0..8 {
            here = face.room.closest_point(self.to_fine.transform_point3(across(here)));
        }
        let spots = [Spot { point: here, ..face.spot }, Spot { point: across(here), ..cell.spot }];
        if spots[1].point.distance(self.to_coarse.transform_point3(here)) > REACH {
            return None;
        }
        let [from, to] = spots.map(|spot| self.layout.world(&spot));
        // Shutting a zone must cut every join through it, which it does by way of the cells.
        let is_at_an_end = |zone: u16| {
            let zones = |it: &Spot| &self.layout.graph(it.volume).region(it.tile, it.region).zones;
            spots.iter().any(|spot| zones(spot).contains(&zone))
        };
        let skips_a_zone = (0..).zip(self.zones).any(|(index, zone)| {
            zone.effect.is_barrier() && zone.span(from, to).is_some() && !is_at_an_end(index)
        });
        (!skips_a_zone && self.layout.first_touch(from, to, self.reader).is_none()).then_some(spots)
    }
}

/// The part of a box that is in another or, where none is, that is nearest to it.
fn nearest_part(ours: &Aabb, theirs: &Aabb) -> Aabb {
    Aabb::new(ours.closest_point(theirs.min), ours.closest_point(theirs.max))
}
