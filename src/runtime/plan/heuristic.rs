//! The least that the rest of a path can cost.
//!
//! That is the straight distance, unless some zones are cheap. Scaling it all by the cheapest factor
//! would be sound, and would make every search flood the level. But a path gains nothing until it
//! has come to a cheap zone, nothing after it has left the last, and no more than the zones are long.

use glam::{DVec3, Vec3A};

use crate::geometry::Aabb;
use crate::space::{CellBox, View};

/// How a search measures a line in one volume's voxel space, as [`View::toll`] does in metres.
#[derive(Clone, Copy, Default)]
pub(super) struct Metric {
    /// The world's up, as long as what a voxel of climbing or diving adds.
    up: Vec3A,
}

impl Metric {
    pub fn new(space: View, volume: u32) -> Self {
        let up = space.layout.grid(volume).rotation().conjugate() * DVec3::Y;
        Self { up: (up * space.climb_cost / 2.0).as_vec3a() }
    }

    #[inline]
    pub fn distance(self, from: Vec3A, to: Vec3A) -> f32 {
        from.distance(to) + self.up.dot(to - from).abs()
    }
}

/// A search's target, as one volume sees it. Lengths are in that volume's voxels.
#[derive(Clone, Copy, Default)]
pub(super) struct Heuristic {
    pub target: Vec3A,
    pub metric: Metric,
    /// The volume's voxel over that of the finest, in whose voxels costs are counted.
    scale: f32,
    cheapest: f32,
    /// A box round the cheap zones.
    cheap: CellBox,
    /// From the nearest of them to the target; infinity if there is none.
    last_stretch: f32,
    /// The most that they can save together.
    saving: f32,
}

impl Heuristic {
    pub fn new(space: View, volume: u32, target: DVec3) -> Self {
        let (mut bounds, mut last_stretch, mut length) = (Aabb::EMPTY, f64::INFINITY, 0.0);
        let (grid, cheapest) = (space.layout.grid(volume), space.cheapest);
        for (zone, _) in space.costs.iter().filter(|(_, factor)| *factor < 1.0) {
            bounds = bounds.union(&grid.local_bounds(&zone.bounds));
            last_stretch = last_stretch.min(zone.bounds.closest_point(target).distance(target));
            length += zone.diameter();
        }
        Self {
            target: grid.to_local(target).as_vec3a(),
            metric: Metric::new(space, volume),
            scale: space.layout.member(volume).scale,
            cheapest,
            cheap: CellBox { min: bounds.min.as_vec3a(), max: bounds.max.as_vec3a() },
            last_stretch: (last_stretch / grid.voxel_size()) as f32,
            saving: (length / grid.voxel_size()) as f32 * (1.0 - cheapest),
        }
    }

    /// The straight distance to a point, where a voxel's length costs `scale`.
    pub fn toward(target: Vec3A, metric: Metric, scale: f32) -> Self {
        Self { target, metric, scale, last_stretch: f32::INFINITY, ..Self::default() }
    }

    #[inline]
    pub fn from(&self, point: Vec3A) -> f32 {
        let straight = self.metric.distance(point, self.target);
        if straight <= self.last_stretch {
            return self.scale * straight;
        }
        let at_full_price = point.distance(self.cheap.closest_point(point)) + self.last_stretch;
        let saving = (straight - at_full_price).max(0.0) * (1.0 - self.cheapest);
        self.scale * (straight - saving.min(self.saving))
    }

    /// Whether cheap zones are too far off to help a path from `point` that goes about straight.
    pub fn ignores_zones(&self, point: Vec3A) -> bool {
        self.from(point) == self.scale * self.metric.distance(point, self.target)
    }
}
