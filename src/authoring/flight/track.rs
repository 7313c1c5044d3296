//! Cuts a curve into short stretches, and gives the agent a heading between each two.
//!
//! The curve is a polyline, which turns all at once at each point. A slight turn stands for part of
//! a smooth curve, so the heading takes it gradually, over the stretches around. A sharp one is a
//! true corner: it gets two stations in one place, between which the agent turns on the spot.

use glam::DVec3;

use super::angle_between;
use crate::analysis::routes::Flight;

/// The most that a point may turn, in radians, and still be flown through.
pub(super) const SHARP: f64 = 0.6;
/// On a very long curve the stretches grow, so that there are about this many.
const STRETCHES: f64 = 20_000.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    /// Metres along the curve.
    pub distance: f64,
    pub position: DVec3,
    pub heading: DVec3,
}

/// At least one station, and one on each point of the curve. `voxel` is the size of a voxel.
pub(super) fn stations(curve: &Flight, voxel: f64, is_loop: bool) -> Vec<Station> {
    // Rounding decides the direction of anything shorter.
    let is_line = |[from, to]: &&[DVec3; 2]| from.distance(*to) > 1e-7 * voxel;
    let lines: Vec<_> = curve.points().array_windows().filter(is_line).collect();
    let measure = |&[from, to]: &[DVec3; 2]| (to - from).normalize_and_length();
    let Some(&&[start, _]) = lines.first() else {
        let position = curve.position_at(0.0);
        return vec![Station { distance: 0.0, position, heading: DVec3::NEG_Z }];
    };
    let step = (2.0 * voxel).max(curve.length() / STRETCHES);
    let first = Station { distance: 0.0, position: start, heading: measure(lines[0]).0 };
    let (mut stations, mut turns, mut flown) = (vec![first], Vec::new(), 0.0);
    for (index, line @ &[from, to]) in lines.iter().copied().enumerate() {
        let (heading, length) = measure(line);
        // With a corner at each end, a line needs a station between them to have any speed.
        let parts = (length / step).ceil().max(2.0) as u32;
        stations.extend((1..=parts).map(|part| {
            let share = f64::from(part) / f64::from(parts);
            Station { distance: flown + length * share, position: from.lerp(to, share), heading }
        }));
        flown += length;
        let Some(next) = lines.get(index + 1).or(lines.first().filter(|_| is_loop)) else { break };
        let (onward, next_length) = measure(next);
        let angle = angle_between(heading, onward);
        if angle > SHARP {
            stations.push(Station { distance: flown, position: to, heading: onward });
        } else {
            // The smooth curve with these headings strays `reach * angle / 4` from the polyline:
            // half a voxel at most. What is finer than a voxel is the grid's doing, not the level's.
            let reach = length.min(next_length).min(2.0 * voxel / angle).max(voxel);
            turns.push(Turn { distance: flown, reach, change: onward - heading });
        }
    }
    for turn in &turns {
        turn.spread(&mut stations, 0.0);
        if is_loop {
            turn.spread(&mut stations, flown);
            turn.spread(&mut stations, -flown);
        }
    }
    for station in &mut stations {
        station.heading = station.heading.normalize_or(first.heading);
    }
    if is_loop && let Some(&Station { heading, .. }) = stations.last() {
        stations[0].heading = heading;
    }
    stations
}

struct Turn {
    distance: f64,
    /// It begins this far before its point, and ends as far after.
    reach: f64,
    change: DVec3,
}

impl Turn {
    /// Replaces its step in the headings by a ramp, as if it were `shift` metres further on.
    fn spread(&self, stations: &mut [Station], shift: f64) {
        let middle = self.distance + shift;
        let first = stations.partition_point(|it| it.distance <= middle - self.reach);
        let near = stations[first..].iter_mut().take_while(|it| it.distance < middle + self.reach);
        for station in near {
            let ramp = 0.5 + 0.5 * (station.distance - middle) / self.reach;
            station.heading += self.change * (ramp - f64::from(station.distance > middle));
        }
    }
}
