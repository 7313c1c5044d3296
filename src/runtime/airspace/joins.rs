//! Links between volumes that touch or overlap.
//!
//! Two grids of different size and rotation share no faces, so a join is a short straight line: from
//! a cell on the finer volume's skin to a cell of the coarser one, where the two come nearest. It is
//! kept only if the line is clear, so no join can be wrong about a wall.

use glam::{DAffine3, DVec3, UVec3};
use rayon::prelude::*;

use super::layout::{Layout, Spot};
use crate::cells::Cell;
use crate::geometry::Aabb;
use crate::limits::{Budget, Excess};
use crate::svo::VoxelBox;
use crate::zones::ZoneBox;

/// The longest join, in the coarser volume's voxels: enough to cross one that was yielded.
pub(super) const JUMP: f64 = 1.8;
/// Two cells get a join for each time that this many of the coarser voxels fit along a side of the
/// face that they share, so that a path need not go far to find one; and at most `MOST_ALONG`.
const SPACING: f64 = 16.0;
const MOST_ALONG: u32 = 6;

/// One direction of a link.
#[derive(Debug)]
pub(crate) struct Join {
    /// Of the cell that it leaves.
    pub number: u32,
    pub from: Spot,
    pub to: Spot,
    /// In voxels of the finest volume.
    pub length: f32,
}

/// Every join of a layout, in both directions, sorted by the cell that it leaves.
pub(super) fn find(
    layout: &Layout,
    zones: &[ZoneBox],
    budget: &Budget,
) -> Result<Vec<Join>, Excess> {
    let count = layout.volumes.len() as u32;
    let pairs = (0..count).flat_map(|fine| (fine + 1..count).map(move |coarse| (fine, coarse)));
    let mut joins = Vec::new();
    for pair in pairs.map(|(fine, coarse)| Pair::new(layout, zones, fine, coarse)) {
        let faces = pair.faces(budget)?;
        let links: Result<Vec<_>, _> =
            faces.par_iter().map(|face| pair.links(face, budget)).collect();
        for (from, to) in links?.into_iter().flatten().flat_map(|[a, b]| [(a, b), (b, a)]) {
            let metres = layout.world(&from).distance(layout.world(&to));
            let length = (metres / layout.octree(0).grid().voxel_size()) as f32;
            joins.push(Join { number: layout.number(from.volume, from.cell), from, to, length });
        }
    }
    joins.sort_by_key(|join| join.number);
    Ok(joins)
}

/// Where a cell of the finer volume comes to that volume's skin: a flat box, just inside.
struct Skin {
    cell: Cell,
    space: Aabb,
}

struct Pair<'a> {
    layout: &'a Layout,
    zones: &'a [ZoneBox],
    fine: u32,
    coarse: u32,
    to_coarse: DAffine3,
    to_fine: DAffine3,
}

impl<'a> Pair<'a> {
    fn new(layout: &'a Layout, zones: &'a [ZoneBox], fine: u32, coarse: u32) -> Self {
        let [ours, theirs] = [fine, coarse].map(|volume| layout.octree(volume).grid());
        let (to_coarse, to_fine) = (theirs.local_from_local(ours), ours.local_from_local(theirs));
        Self { layout, zones, fine, coarse, to_coarse, to_fine }
    }

    /// The faces that may be near the coarser volume.
    fn faces(&self, budget: &Budget) -> Result<Vec<Skin>, Excess> {
        let (octree, other) = (self.layout.octree(self.fine), self.layout.octree(self.coarse));
        let reach = Aabb::new(DVec3::ZERO, other.grid().extent()).grown(JUMP);
        let size = octree.grid().dimensions();
        let Some(near) = VoxelBox::touched_by(&reach.transformed(&self.to_fine), size) else {
            return Ok(Vec::new());
        };
        let mut faces = Vec::new();
        for (axis, is_high) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
            let mut skin = octree.grid().bounds();
            skin.min[axis] = if is_high { size[axis] - 1 } else { 0 };
            skin.max[axis] = skin.min[axis] + 1;
            if !skin.overlaps(&near) {
                continue;
            }
            budget.work(octree.graph.steps_to_search(&skin.within(&near)))?;
            for cell in octree.graph.cells_in(&skin.within(&near)) {
                let mut space = octree.graph.bounds(cell).roomy_part(octree.grid());
                let plane = if is_high { space.max[axis] } else { space.min[axis] };
                (space.min[axis], space.max[axis]) = (plane, plane);
                faces.push(Skin { cell, space });
            }
        }
        Ok(faces)
    }

    fn links(&self, face: &Skin, budget: &Budget) -> Result<Vec<[Spot; 2]>, Excess> {
        let other = self.layout.octree(self.coarse);
        let around = face.space.transformed(&self.to_coarse).grown(JUMP);
        let around = VoxelBox::touched_by(&around, other.grid().dimensions());
        let spacing = SPACING * self.to_fine.matrix3.x_axis.length();
        let steps_for_link = 64 + self.zones.len() + 8 * self.layout.volumes.len();
        budget.work(16 + around.map_or(0, |around| other.graph.steps_to_search(&around)))?;
        let mut links = Vec::new();
        for cell in around.map_or(Vec::new(), |around| other.graph.cells_in(&around)) {
            let room = other.graph.bounds(cell).roomy_part(other.grid());
            let seen = room.transformed(&self.to_fine);
            let shared = Aabb::new(onto(&face.space, seen.min), onto(&face.space, seen.max));
            let counts =
                (shared.size() / spacing).as_uvec3().clamp(UVec3::ONE, UVec3::splat(MOST_ALONG));
            for place in (VoxelBox { min: UVec3::ZERO, max: counts }).voxels() {
                let start =
                    shared.min + shared.size() * (place.as_dvec3() + 0.5) / counts.as_dvec3();
                budget.work(steps_for_link)?;
                if let Some(link) = self.link(face, cell, &room, start) {
                    // Twice in the list of joins, which may have as much room again to grow.
                    budget.keep(4 * size_of::<Join>())?;
                    links.push(link);
                }
            }
        }
        Ok(links)
    }

    /// Two convex sets come nearest where projecting from each onto the other settles.
    fn link(&self, face: &Skin, cell: Cell, room: &Aabb, mut here: DVec3) -> Option<[Spot; 2]> {
        let across = |here| onto(room, self.to_coarse.transform_point3(here));
        for _ in 0..8 {
            here = onto(&face.space, self.to_fine.transform_point3(across(here)));
        }
        let spots = [
            Spot { volume: self.fine, cell: face.cell, point: here },
            Spot { volume: self.coarse, cell, point: across(here) },
        ];
        if spots[1].point.distance(self.to_coarse.transform_point3(here)) > JUMP {
            return None;
        }
        let [from, to] = spots.map(|spot| self.layout.world(&spot));
        // Shutting a zone must cut every join through it, which it does by way of the cells.
        let is_at_an_end = |zone: u16| {
            spots
                .iter()
                .any(|at| self.layout.octree(at.volume).graph.zones(at.cell).contains(&zone))
        };
        let skips_a_zone = (0..).zip(self.zones).any(|(index, zone)| {
            zone.effect.is_barrier() && zone.span(from, to).is_some() && !is_at_an_end(index)
        });
        (!skips_a_zone && self.layout.first_touch(from, to).is_none()).then_some(spots)
    }
}

fn onto(space: &Aabb, point: DVec3) -> DVec3 {
    point.max(space.min).min(space.max)
}
