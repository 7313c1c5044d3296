//! The player: a ball that flies where the stick points, and slides along what it meets.
//!
//! It meets the objects themselves and not their voxels, as a game's physics would.

use glam::{DQuat, DVec3};
use voxwing_runtime::geometry::Transform;

use crate::analysis::clearance::Geometry;
use crate::analysis::traffic::STEP;

/// Seconds from rest to full speed, and for the nose and the wings to do most of a turn.
const PICKUP_TIME: f64 = 0.4;
const TURN_TIME: f64 = 0.1;
/// In metres. A smaller ball would need too many short moves.
const LEAST_RADIUS: f64 = 0.05;
const MOST_MOVES: f64 = 32.0;
/// A corner has three walls.
const PUSHES: usize = 3;
/// Radians of bank at full speed sideways.
const LEAN: f64 = 0.7;

/// What the designer asks of the player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stick {
    /// The velocity wanted, in multiples of the player's speed.
    pub push: DVec3,
    /// Where its nose should point; zero leaves it.
    pub facing: DVec3,
}

impl Stick {
    /// `keys` is right, up and back, each from -1 to 1. Up is the world's.
    pub fn new(keys: DVec3, facing: DVec3, is_boosted: bool) -> Self {
        let right = facing.cross(DVec3::Y).normalize_or(DVec3::X);
        let push = (right * keys.x + DVec3::Y * keys.y - facing * keys.z).normalize_or_zero();
        Self { push: push * if is_boosted { 2.0 } else { 1.0 }, facing }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Player {
    pub position: DVec3,
    pub velocity: DVec3,
    pub orientation: DQuat,
    radius: f64,
    speed: f64,
}

impl Player {
    pub fn new(position: DVec3, radius: f64, speed: f64, facing: DVec3) -> Self {
        let (radius, orientation) = (radius.max(LEAST_RADIUS), looking(facing, 0.0));
        Self { position, velocity: DVec3::ZERO, orientation, radius, speed }
    }

    /// Takes one step. `boxes` are the movers and the shut gates, each as it carries the unit cube.
    pub fn step(&mut self, stick: Stick, walls: &Geometry, boxes: &[Transform]) {
        let gain = self.speed / PICKUP_TIME * STEP;
        self.velocity = self.velocity.move_towards(stick.push * self.speed, gain);
        let start = self.position;
        if walls.solid_at(start).is_some() {
            // A wall was put on top of it, and it must be able to leave.
            self.position += self.velocity * STEP;
        } else {
            // Half a radius at a time, its centre stays on its own side of all that it touches.
            let moves = (2.0 * self.velocity.length() * STEP / self.radius).ceil();
            let moves = moves.clamp(1.0, MOST_MOVES);
            (0..moves as u32).for_each(|_| self.slide(STEP / moves, walls, boxes));
        }
        if let Some(facing) = stick.facing.try_normalize() {
            let sideways = self.velocity.dot(self.orientation * DVec3::X) / self.speed;
            let wanted = looking(facing, LEAN * sideways.clamp(-1.0, 1.0));
            self.orientation = self.orientation.slerp(wanted, STEP / (STEP + TURN_TIME));
        }
    }

    fn slide(&mut self, seconds: f64, walls: &Geometry, boxes: &[Transform]) {
        let start = self.position;
        self.position += self.velocity * seconds;
        for cube in boxes {
            self.push_out(way_out_of(cube, self.position, self.radius));
        }
        for _ in 0..PUSHES {
            let Some(touch) = walls.nearest([self.position; 2], self.radius) else { break };
            let away = (touch.from - touch.point).normalize_or_zero();
            self.push_out(away * (self.radius - touch.distance));
        }
        // A mover, or a gap too narrow for it, must not squeeze it through a wall.
        let room = walls.clearance(start, 0.9 * self.radius);
        if self.position != start && walls.nearest([start, self.position], 0.99 * room).is_some() {
            (self.position, self.velocity) = (start, DVec3::ZERO);
        }
    }

    fn push_out(&mut self, by: DVec3) {
        let normal = by.normalize_or_zero();
        self.position += by;
        self.velocity -= normal * self.velocity.dot(normal).min(0.0);
    }
}

/// The shortest move that takes a ball out of a box.
fn way_out_of(cube: &Transform, center: DVec3, radius: f64) -> DVec3 {
    let (local, half) = (cube.rotation.inverse() * (center - cube.position), cube.scale / 2.0);
    let (away, gap) = (local - local.clamp(-half, half)).normalize_and_length();
    if gap > 0.0 {
        return cube.rotation * away * (radius - gap).max(0.0);
    }
    let depths = half - local.abs();
    let axis = depths.min_position();
    cube.rotation * DVec3::AXES[axis] * (depths[axis] + radius).copysign(local[axis])
}

fn looking(facing: DVec3, bank: f64) -> DQuat {
    let (yaw, pitch) = ((-facing.x).atan2(-facing.z), facing.y.clamp(-1.0, 1.0).asin());
    DQuat::from_euler(glam::EulerRot::YXZ, yaw, pitch, -bank)
}
