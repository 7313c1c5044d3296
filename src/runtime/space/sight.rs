//! Straight lines across volumes and zones. Points here are in metres, and places along a line are
//! fractions of its length.

use glam::DVec3;

use super::airspace::{Airspace, View, combined};
use super::layout::Layout;
use super::raycast::Walls;
use super::reader::Reader;
use crate::geometry::Aabb;
use crate::svo::{Grid, VoxelBox};
use crate::tolerances::MARGIN;

/// The length, in voxels, that is looked at closely where a line comes from or goes to a finer volume.
const THRESHOLD: f64 = 1.0 / 8.0;

impl Layout {
    /// Where a line in metres first touches a blocked voxel of the volume that owns it there, or
    /// leaves them all.
    pub fn first_touch(&self, from: DVec3, to: DVec3, reader: &Reader) -> Option<f64> {
        let mut along = 0.0;
        loop {
            let (mut end, mut owner) = (1.0_f64, None);
            for (volume, grid) in self.grids() {
                match grid.span(from, to) {
                    Some([enters, _]) if along < enters => end = end.min(enters),
                    Some([_, leaves]) if along < leaves => {
                        (end, owner) = (end.min(leaves), Some(volume));
                        break;
                    }
                    _ => {}
                }
            }
            let Some(volume) = owner else { return Some(along) };
            let part = [from.lerp(to, along), from.lerp(to, end)];
            if let Some(touch) = self.first_touch_in(volume, part, reader) {
                return Some(along + (end - along) * touch);
            }
            if end >= 1.0 {
                return None;
            }
            along = end;
        }
    }

    /// The same for a line that one volume owns.
    fn first_touch_in(&self, volume: u32, ends: [DVec3; 2], reader: &Reader) -> Option<f64> {
        let grid = self.grid(volume);
        let walls = Walls { grid, tree: &self.member(volume).octree.voxels.interior, reader };
        let local = |end| grid.to_local(end).max(DVec3::ZERO).min(grid.extent());
        let (from, to) = (local(ends[0]), local(ends[1]));
        if volume == 0 {
            return walls.first_touch(from, to);
        }
        // An end may rest on a blocked voxel that is wholly in a finer volume, and so does not count.
        let counts = |voxel| {
            let space = grid.clip(&VoxelBox { min: voxel, max: voxel + 1 });
            let holds_it =
                |finer: &Grid| finer.holds(&space.transformed(&finer.local_from_local(grid)));
            !self.grids().take(volume as usize).any(|(_, finer)| holds_it(finer))
        };
        let is_touched =
            |a, b| walls.blocked_touching(&Aabb::from_points([a, b]).grown(MARGIN)).any(counts);
        let trim = (THRESHOLD / from.distance(to)).min(0.5);
        let (first, last) = (from.lerp(to, trim), from.lerp(to, 1.0 - trim));
        if is_touched(from, first) {
            return Some(0.0);
        }
        let between = (trim < 0.5).then(|| walls.first_touch(first, last)).flatten();
        let between = between.map(|touch| trim + touch * (1.0 - 2.0 * trim));
        between.or_else(|| is_touched(last, to).then_some(1.0 - trim))
    }
}

impl View<'_> {
    /// Where a line first meets something that the agent may not: a blocked voxel, a shut zone or
    /// the outside.
    pub fn first_stop(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let zones = self.shut.iter().filter_map(|zone| Some(zone.span(from, to)?[0]));
        zones.chain(self.layout.first_touch(from, to, self.reader)).reduce(f64::min)
    }

    pub fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.first_stop(from, to).is_none()
    }

    /// Whether a line's toll is just its length.
    #[inline]
    pub fn is_plain(&self) -> bool {
        !self.has_costs() && self.climb_cost == 0.0
    }

    /// What the searches make least: a line's [cost](Airspace::cost), with its climbing added.
    ///
    /// Between two given ends, a path climbs and dives by amounts that differ by a constant. So half
    /// is charged on each, which picks the same path, and lets a search run from either end.
    #[inline]
    pub fn toll(&self, from: DVec3, to: DVec3) -> f64 {
        self.cost(from, to) + self.climb_cost / 2.0 * (to.y - from.y).abs()
    }
}

impl Airspace {
    /// A line's length, with each part weighted by the cost zones that it is in.
    #[inline]
    pub fn cost(&self, from: DVec3, to: DVec3) -> f64 {
        from.distance(to) * if self.has_costs() { self.mean_factor(from, to) } else { 1.0 }
    }

    fn mean_factor(&self, from: DVec3, to: DVec3) -> f64 {
        let (mut along, mut sum) = (0.0, 0.0);
        while along < 1.0 {
            let ahead = self.cost_borders(from, to).filter(|&border| border > along);
            let next = ahead.fold(1.0, f64::min);
            let factors = self.costs.iter().filter_map(|(zone, factor)| {
                let [enters, leaves] = zone.span(from, to)?;
                (enters <= along && next <= leaves).then_some(*factor)
            });
            sum += (next - along) * combined(factors);
            along = next;
        }
        sum
    }

    /// Where a line enters and leaves cost zones, in no order.
    pub fn cost_borders(&self, from: DVec3, to: DVec3) -> impl Iterator<Item = f64> {
        self.costs.iter().filter_map(move |(zone, _)| zone.span(from, to)).flatten()
    }
}
