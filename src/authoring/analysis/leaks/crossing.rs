//! The place on a path at which it leaves the interior.

use glam::DVec3;
use voxwing_runtime::Baker;

use crate::analysis::routes::Flight;

/// A long path is sampled more coarsely than one voxel, so that it costs no more than this.
const MOST_SAMPLES: f64 = 1024.0;
/// It has left when this many samples in a row are outside. One alone may be a trick of the light.
const CONVINCING: usize = 4;
/// How many voxels before a leak its camera stands, and how many beyond it its path is kept.
const MARGIN_VOXELS: f64 = 24.0;

/// A way from the inside to the void.
#[derive(Clone, Debug, PartialEq)]
pub struct Leak {
    /// Where inside turns to void.
    pub at: DVec3,
    /// Metres flown to get there.
    pub distance: f64,
    /// From the start, through `at`, to a little way beyond.
    pub points: Vec<DVec3>,
    /// A place inside from which to look at it.
    pub eye: DVec3,
}

impl Leak {
    /// Where a path that starts inside first leaves. `voxel` is a voxel's side.
    pub(super) fn along(baker: &Baker, path: &[DVec3], voxel: f64) -> Option<Self> {
        let flight = Flight::new(path.to_vec());
        let is_inside = |distance| baker.is_inside(flight.position_at(distance));
        let (step, count) = sampling(&flight, voxel);
        let mut outside = 0;
        let last = (1..count + CONVINCING).find(|&sample| {
            outside = if is_inside(sample as f64 * step) { 0 } else { outside + 1 };
            outside == CONVINCING
        })?;
        let mut between = [last - CONVINCING, last - CONVINCING + 1].map(|it| it as f64 * step);
        for _ in 0..8 {
            let middle = between[0].midpoint(between[1]);
            between[usize::from(!is_inside(middle))] = middle;
        }
        let (distance, margin) = (between[1], MARGIN_VOXELS * voxel);
        let at = flight.position_at(distance);
        // The path may turn a corner before the leak, so the eye comes no further back than that.
        let before = flight.until(distance - 2.0 * voxel);
        let corner = before.iter().rev().find(|corner| corner.distance(at) > margin / 4.0);
        let eye = at + (*corner.unwrap_or(&path[0]) - at).clamp_length_max(margin);
        Some(Self { at, distance, points: flight.until(distance + margin), eye })
    }
}

/// Where a route that starts inside leaves, if it then flies behind the scenes. One that climbs
/// into an open sky has not left anything.
pub fn excursion(baker: &Baker, path: &[DVec3], voxel: f64) -> Option<Leak> {
    if !baker.is_inside(*path.first()?) {
        return None;
    }
    let leak = Leak::along(baker, path, voxel)?;
    let flight = Flight::new(path.to_vec());
    let (step, count) = sampling(&flight, voxel);
    let beyond = (0..=count).map(|sample| sample as f64 * step).filter(|&it| it > leak.distance);
    let mut behind = beyond.filter(|&distance| baker.is_behind(flight.position_at(distance)));
    behind.nth(CONVINCING - 1).map(|_| leak)
}

/// The metres between samples, and how many steps cover the flight.
fn sampling(flight: &Flight, voxel: f64) -> (f64, usize) {
    let step = voxel.max(flight.length() / MOST_SAMPLES);
    (step, (flight.length() / step).ceil() as usize)
}
