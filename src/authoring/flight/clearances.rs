//! How near a flight comes to the level's own geometry, measured without the voxels.

use glam::DVec3;

use super::Trajectory;
use crate::analysis::clearance::{Geometry, Touch};
use crate::document::Document;

/// The tightest place of a flight.
#[derive(Clone, Copy, Debug)]
pub struct Pinch {
    pub time: f64,
    pub touch: Touch,
}

/// Distances from an agent's centre. Where a level has no obstacles, there are none.
pub struct Clearances<'a> {
    geometry: Geometry<'a>,
    /// No two points of the level are farther apart.
    reach: f64,
}

impl<'a> Clearances<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self { geometry: Geometry::of(document), reach: document.bounds().size().length() }
    }

    pub fn at(&self, point: DVec3) -> Option<Touch> {
        self.geometry.nearest([point; 2], self.reach)
    }

    /// Exact: the whole curve is measured, and not only points of it.
    pub fn least(&self, flight: &Trajectory) -> Option<Pinch> {
        let points = flight.curve().points();
        let Some((line, touch)) = self.geometry.tightest(points, self.reach) else {
            return Some(Pinch { time: 0.0, touch: self.at(*points.first()?)? });
        };
        let before: f64 = points[..=line].array_windows().map(|[a, b]| a.distance(*b)).sum();
        Some(Pinch { time: flight.time_at(before + points[line].distance(touch.from)), touch })
    }

    /// `[time, clearance]` at about `count` even moments and at the pinch, in order.
    pub fn series(&self, flight: &Trajectory, count: u32, pinch: &Pinch) -> Vec<[f64; 2]> {
        let samples = flight.every(flight.duration() / f64::from(count));
        let even = samples.filter_map(|it| Some([it.time, self.at(it.position)?.distance]));
        let mut series: Vec<_> = even.chain([[pinch.time, pinch.touch.distance]]).collect();
        series.sort_by(|a, b| a[0].total_cmp(&b[0]));
        series
    }
}
