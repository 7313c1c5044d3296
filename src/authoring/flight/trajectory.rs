//! Where an agent is at each moment of a flight, how fast it goes and how it leans.

use glam::{DQuat, DVec3, FloatExt};

use super::pace::{self, Stretch};
use super::{Limits, angle_between, track};
use crate::analysis::routes::Flight;

const GRAVITY: f64 = 9.81;
/// About how long the agent takes to lean into a turn.
const BANK_SECONDS: f64 = 0.18;
/// A flight that is played again and again waits this long at its goal.
const REST_SECONDS: f64 = 1.0;

/// The agent at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub time: f64,
    /// Metres flown.
    pub distance: f64,
    pub position: DVec3,
    pub speed: f64,
    /// The way that its nose points.
    pub heading: DVec3,
    /// Radians by which its right wing is lowered.
    pub bank: f64,
}

impl Sample {
    /// The way that its right wing points.
    pub fn right(&self) -> DVec3 {
        DQuat::from_axis_angle(self.heading, self.bank) * level_right(self.heading)
    }
}

fn level_right(heading: DVec3) -> DVec3 {
    heading.cross(DVec3::Y).normalize_or(DVec3::X)
}

#[derive(Clone, Debug)]
pub struct Trajectory {
    curve: Flight,
    /// Never empty.
    samples: Vec<Sample>,
    limits: Limits,
    is_loop: bool,
}

impl Trajectory {
    pub(super) fn new(curve: Flight, limits: Limits, voxel: f64, is_loop: bool) -> Self {
        let stations = track::stations(&curve, voxel, is_loop);
        let stretches: Vec<_> = stations.array_windows().map(Stretch::new).collect();
        let speeds = pace::speeds(&stretches, &limits, is_loop);
        let times = stretches.iter().zip(speeds.array_windows()).scan(0.0, |time, (it, &ends)| {
            *time += it.seconds(ends, &limits);
            Some(*time)
        });
        let timed = stations.iter().zip(&speeds).zip([0.0].into_iter().chain(times));
        let samples =
            timed.map(|((&track::Station { distance, position, heading }, &speed), time)| Sample {
                time,
                distance,
                position,
                speed,
                heading,
                bank: 0.0,
            });
        let mut samples: Vec<_> = samples.collect();
        bank(&mut samples, is_loop);
        Self { curve, samples, limits, is_loop }
    }

    /// The polyline that is flown.
    pub fn curve(&self) -> &Flight {
        &self.curve
    }

    /// Close together, and one on each point of the curve, so the lines between them are clear.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn is_loop(&self) -> bool {
        self.is_loop
    }

    /// In seconds; of one lap, for a loop.
    pub fn duration(&self) -> f64 {
        self.samples.last().map_or(0.0, |sample| sample.time)
    }

    pub fn top_speed(&self) -> f64 {
        self.samples.iter().map(|sample| sample.speed).fold(0.0, f64::max)
    }

    /// The moment of the flight after it has been flown again and again for `clock` seconds.
    pub fn moment(&self, clock: f64) -> f64 {
        let period = self.duration() + if self.is_loop { 0.0 } else { REST_SECONDS };
        if period > 0.0 { clock.rem_euclid(period).min(self.duration()) } else { 0.0 }
    }

    /// When the agent has flown `distance` metres, to the nearest sample after.
    pub fn time_at(&self, distance: f64) -> f64 {
        let next = self.samples.partition_point(|sample| sample.distance < distance - 1e-9);
        self.samples.get(next).map_or(self.duration(), |sample| sample.time)
    }

    /// When the agent passes each of `stops`, which are on its curve, after the first.
    pub fn arrivals(&self, stops: &[DVec3]) -> Vec<f64> {
        let arrivals = self.curve.legs(stops).into_iter().scan(0.0, |flown, leg| {
            *flown += leg.length();
            Some(self.time_at(*flown))
        });
        arrivals.collect()
    }

    /// The agent `time` seconds after the start; beyond either end, at that end.
    pub fn at(&self, time: f64) -> Sample {
        let next = self.samples.partition_point(|sample| sample.time <= time);
        let from = self.samples[next.saturating_sub(1)];
        let Some(to) = self.samples.get(next).filter(|_| next > 0) else { return from };
        let elapsed = (time - from.time) / (to.time - from.time);
        let speed = from.speed.lerp(to.speed, elapsed);
        let covered = match from.speed + to.speed {
            0.0 => elapsed,
            sum => elapsed * (from.speed + speed) / sum,
        };
        let across = from.heading.cross(to.heading).try_normalize();
        let axis = across.unwrap_or_else(|| level_right(from.heading).cross(from.heading));
        let turn = DQuat::from_axis_angle(axis, covered * angle_between(from.heading, to.heading));
        Sample {
            time,
            distance: from.distance.lerp(to.distance, covered),
            position: from.position + (to.position - from.position) * covered,
            speed,
            heading: turn * from.heading,
            bank: from.bank.lerp(to.bank, elapsed),
        }
    }

    /// The agent every `seconds`, and at the end.
    pub fn every(&self, seconds: f64) -> impl Iterator<Item = Sample> {
        let times = (0u32..).map(move |step| f64::from(step) * seconds);
        let times = times.take_while(|&time| time < self.duration()).chain([self.duration()]);
        times.map(|time| self.at(time))
    }
}

/// Leans the agent until its lift would both hold it up and pull it round.
fn bank(samples: &mut [Sample], is_loop: bool) {
    let leans = samples.array_windows().map(|[from, to]| {
        let seconds = to.time - from.time;
        let swerve = (to.heading - from.heading).dot(from.heading.cross(DVec3::Y));
        let lean = (swerve * from.speed.midpoint(to.speed)).atan2(GRAVITY * seconds);
        (lean, 1.0 - (-seconds / BANK_SECONDS).exp())
    });
    let leans: Vec<_> = leans.collect();
    // One filter lags and the other leads, so their mean does neither.
    let (mut lagging, mut leading) = (0.0, 0.0);
    for _ in 0..=u32::from(is_loop) {
        samples.iter_mut().for_each(|sample| sample.bank = 0.0);
        samples[0].bank += lagging / 2.0;
        samples[leans.len()].bank += leading / 2.0;
        for (index, &(lean, share)) in leans.iter().enumerate() {
            lagging = lagging.lerp(lean, share);
            samples[index + 1].bank += lagging / 2.0;
        }
        for (index, &(lean, share)) in leans.iter().enumerate().rev() {
            leading = leading.lerp(lean, share);
            samples[index].bank += leading / 2.0;
        }
    }
}
