//! Cameras that ride with a flier. Neither passes through a wall.

use glam::{DQuat, DVec3};

use crate::analysis::clearance::{Crossing, Geometry};
use crate::picture::Pose;

/// Seconds in which a camera does most of a turn, and lets its boom out again after a wall.
const TURN_TIME: f64 = 0.22;
const BOOM_TIME: f64 = 0.5;
/// In radians. Straight up has no left and right.
const STEEPEST: f64 = 1.45;

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub pose: Pose,
    /// Radians by which the camera's right side is lowered.
    pub roll: f64,
}

/// What a riding camera remembers from frame to frame, so that it moves smoothly.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rig {
    /// `None` until it has seen its flier.
    facing: Option<DVec3>,
    bank: f64,
    /// The share of the boom that walls have taken.
    drawn_in: f64,
}

impl Rig {
    /// Turns after a flier for so many seconds.
    pub fn follow(&mut self, orientation: DQuat, seconds: f64) {
        let heading = orientation * DVec3::NEG_Z;
        let share = 1.0 - (-seconds / TURN_TIME).exp();
        let facing = self.facing.unwrap_or(heading);
        self.facing = Some(facing.rotate_towards(heading, share * facing.angle_between(heading)));
        self.bank = bank_of(orientation);
    }

    /// Turns at once by so many radians to the left and up, as the mouse does. It begins facing the
    /// way that the flier does.
    pub fn turn(&mut self, orientation: DQuat, left: f64, up: f64) {
        let facing = self.facing.unwrap_or(orientation * DVec3::NEG_Z);
        let Pose { yaw, pitch, .. } = Pose::looking(DVec3::ZERO, facing);
        let pitch = (pitch + up).clamp(-STEEPEST, STEEPEST);
        let turn = DQuat::from_rotation_y(yaw + left) * DQuat::from_rotation_x(pitch);
        (self.facing, self.bank) = (Some(turn * DVec3::NEG_Z), 0.0);
    }

    pub fn facing(&self) -> DVec3 {
        self.facing.unwrap_or(DVec3::NEG_Z)
    }

    /// From just above the middle of a flier of `radius`, leaning with it.
    pub fn cockpit(&self, position: DVec3, radius: f64) -> Shot {
        let eye = position + DVec3::Y * 0.5 * radius;
        Shot { pose: Pose::looking(eye, eye + self.facing() * lag(radius)), roll: self.bank }
    }

    /// From a boom behind and above it. A wall draws the boom in at once, and lets it out slowly.
    pub fn chase(&mut self, position: DVec3, radius: f64, walls: &Geometry, seconds: f64) -> Shot {
        let (facing, lag) = (self.facing(), lag(radius));
        let up = DVec3::Y.reject_from_normalized(facing);
        let boom = (0.26 * up - facing) * lag;
        let room = |wall: &Crossing| 0.85 * wall.span[0] / boom.length();
        let free = walls.crossings([position, position + boom / 0.85]).first().map_or(1.0, room);
        self.drawn_in = (self.drawn_in * (-seconds / BOOM_TIME).exp()).max(1.0 - free);
        let eye = position + boom * (1.0 - self.drawn_in);
        Shot { pose: Pose::looking(eye, eye + (facing - 0.1 * up) * lag), roll: 0.25 * self.bank }
    }
}

fn lag(radius: f64) -> f64 {
    (10.0 * radius).max(2.0)
}

/// Radians by which the right wing is lowered, with the nose at -Z and the top at +Y.
pub(super) fn bank_of(orientation: DQuat) -> f64 {
    let level_right = (orientation * DVec3::NEG_Z).cross(DVec3::Y).normalize_or(DVec3::X);
    (orientation * DVec3::Y).dot(level_right).atan2((orientation * DVec3::X).dot(level_right))
}
