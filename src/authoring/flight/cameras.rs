//! Cameras that ride with an agent. Neither passes through a wall.

use glam::DVec3;

use super::Trajectory;
use crate::analysis::clearance::Geometry;
use crate::picture::Pose;

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub pose: Pose,
    /// Radians by which the camera's right side is lowered.
    pub roll: f64,
}

impl Shot {
    /// From just above the middle of an agent of `radius`, leaning with it.
    pub fn cockpit(flight: &Trajectory, time: f64, radius: f64) -> Self {
        const STEADYING_SECONDS: f64 = 0.25;
        let agent = flight.at(time);
        let around = (-3..=3).map(|step| {
            let time = time + f64::from(step) / 3.0 * STEADYING_SECONDS;
            flight.at(if flight.is_loop() { flight.moment(time) } else { time }).heading
        });
        let ahead = around.sum::<DVec3>().normalize_or(agent.heading);
        let eye = agent.position + DVec3::Y * 0.5 * radius;
        Self { pose: Pose::looking(eye, eye + ahead * lag(radius)), roll: agent.bank }
    }

    /// From the same curve a little way back, and as far above it as there is room.
    pub fn chase(flight: &Trajectory, time: f64, radius: f64, geometry: &Geometry) -> Self {
        let (agent, curve, lag) = (flight.at(time), flight.curve(), lag(radius));
        let behind = agent.distance - lag;
        let trailing = if flight.is_loop() && curve.length() > 0.0 {
            curve.position_at(behind.rem_euclid(curve.length()))
        } else if behind >= 0.0 {
            curve.position_at(behind)
        } else {
            let start = flight.at(0.0);
            let back = [start.position, start.position - start.heading * lag];
            let room = geometry.crossings(back).first().map_or(lag, |wall| 0.8 * wall.span[0]);
            start.position + start.heading * behind.max(-room)
        };
        let lift = DVec3::Y * 0.75 * geometry.clearance(trailing, 0.4 * lag);
        let target = agent.position + agent.heading * 0.1 * lag + DVec3::Y * 0.06 * lag;
        Self { pose: Pose::looking(trailing + lift, target), roll: 0.25 * agent.bank }
    }
}

fn lag(radius: f64) -> f64 {
    (7.0 * radius).max(2.0)
}
