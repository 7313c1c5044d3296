//! The guard: why fliers never touch.
//!
//! A flier's *claim* is the line along which it would brake to a stop. The invariant is that every
//! claim is clear of walls and of all that movers sweep, and that any two claims are at least the
//! sum of their radii apart. Braking keeps that true, since what is left of a claim is part of it.
//!
//! ```text
//!                      fence
//!    o------------>      :      <-----o        Two segments that are apart have a plane between
//!     \   claim          :                     them. Each flier may use the space on its own side,
//!      '------------>    :                     less its radius, without asking the other.
//!        next claim      :
//! ```
//!
//! A step at velocity `v` and the braking after it lie on one line, so the next claim is a segment
//! from the flier to a *tip*. The flier is behind all its fences already; if the tip is too, and the
//! segment meets no wall, the invariant holds again. These are the buffered Voronoi cells of Zhou,
//! Wang, Bandyopadhyay and Schwager ("Fast, On-line Collision Avoidance for Dynamic Vehicles Using
//! Buffered Voronoi Cells", 2017), drawn round claims in place of points, which is what lets them
//! respect a limit on acceleration.

use glam::DVec3;

use super::body::Body;
use super::flier::Flier;
use super::segment::right_of;
use crate::navigation::Limits;
use crate::space::View;
use crate::tolerances::STANDOFF;

/// Rounds of pushing a proposal behind its fences.
const ROUNDS: usize = 4;
/// Walls that a proposal may slide along: a corner has three.
const MOST_WALLS: usize = 3;
/// The share of its size that a flier tries to keep from a fence, so that it has room to slide.
const SLACK: f64 = 0.03;

/// A plane that the tip of the next claim may not pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fence {
    /// A unit vector, toward the danger.
    pub normal: DVec3,
    /// How far the plane is from the flier, in metres.
    pub room: f64,
}

impl Fence {
    /// Our side of the gap between two claims; `None` if we cannot reach it in one step.
    pub fn between(ours: &Body, theirs: &Body) -> Option<Self> {
        let (radii, offset) = (ours.radius + theirs.radius, theirs.middle() - ours.middle());
        let lengths = ours.claim.span().length_squared() + theirs.claim.span().length_squared();
        // Half the sum of two lengths is at most the root of half the sum of their squares.
        if offset.length_squared() > (radii + 2.0 * ours.stride + (lengths / 2.0).sqrt()).powi(2) {
            return None;
        }
        // Both must find the same plane to the last bit, so both ask in the same order.
        let (is_first, sign) = if ours.id < theirs.id { (true, 1.0) } else { (false, -1.0) };
        let (first, second) = if is_first { (ours, theirs) } else { (theirs, ours) };
        let [near, far] = first.claim.closest_points(&second.claim);
        let apart = || (second.position() - first.position()).normalize_or(DVec3::X);
        let normal = sign * (far - near).try_normalize().unwrap_or_else(apart);
        let taken = ours.claim.span().dot(normal).max(0.0);
        let their_edge = (theirs.position() - ours.position()).dot(normal)
            + theirs.claim.span().dot(normal).min(0.0);
        // Two that were put too near each other may come no nearer.
        let gap = (their_edge - taken - radii).max(0.0);
        (gap <= 2.0 * ours.stride).then_some(Self { normal, room: taken + gap / 2.0 })
    }
}

/// What a flier can do in one step.
#[derive(Clone, Copy)]
pub(super) struct Dynamics {
    pub limits: Limits,
    pub dt: f64,
}

impl Dynamics {
    /// From the flier to where it stops, if it takes a step at this velocity and then brakes.
    /// Braking in steps of any length falls short of the continuous `v² / 2a`.
    pub fn tip(&self, velocity: DVec3) -> DVec3 {
        velocity * (self.dt + velocity.length() / (2.0 * self.limits.acceleration))
    }

    /// The greatest speed whose tip is no further than `distance`.
    pub fn speed_within(&self, distance: f64) -> f64 {
        let slowing = 2.0 * distance / self.limits.acceleration;
        2.0 * distance / (self.dt + (self.dt * self.dt + slowing).sqrt())
    }

    /// The velocity nearest `wanted` that can follow `now`.
    fn toward(&self, now: DVec3, wanted: DVec3) -> DVec3 {
        let change = wanted.clamp_length_max(self.limits.speed) - now;
        now + change.clamp_length_max(self.limits.acceleration * self.dt)
    }

    pub fn brake(&self, now: DVec3) -> DVec3 {
        self.toward(now, DVec3::ZERO)
    }
}

/// The velocity nearest the proposal that keeps the invariant; `None` if the flier must brake.
pub(super) fn admit(
    flier: &Flier,
    proposal: DVec3,
    fences: &mut Vec<Fence>,
    space: View,
    dt: f64,
) -> Option<DVec3> {
    let dynamics = Dynamics { limits: flier.limits, dt };
    let binding = fences.len();
    for _ in 0..=MOST_WALLS {
        let velocity = behind(fences, flier, proposal, dynamics);
        let tip = dynamics.tip(velocity);
        if fences[..binding].iter().any(|fence| tip.dot(fence.normal) > fence.room + 1e-12) {
            return None;
        }
        if tip == DVec3::ZERO || flier.open_air.holds(flier.position, flier.position + tip) {
            return Some(velocity);
        }
        match space.first_stop(flier.position, flier.position + tip) {
            None => return Some(velocity),
            Some(along) => fences.push(wall(space, flier, tip * along, tip)),
        }
    }
    None
}

/// Projects by turns onto the fences and onto what the engines can do. It need not converge, since
/// the result is checked.
fn behind(fences: &[Fence], flier: &Flier, proposal: DVec3, dynamics: Dynamics) -> DVec3 {
    let mut velocity = dynamics.toward(flier.velocity, proposal);
    for _ in 0..if fences.is_empty() { 0 } else { ROUNDS } {
        let before = dynamics.tip(velocity);
        let mut tip = before;
        for Fence { normal, room } in fences.iter().chain(fences) {
            let room = (room - SLACK * flier.size()).max(room.min(0.0));
            tip -= normal * (tip.dot(*normal) - room).max(0.0);
        }
        if tip == before {
            break;
        }
        let wanted = tip.normalize_or_zero() * dynamics.speed_within(tip.length());
        velocity = dynamics.toward(flier.velocity, wanted);
    }
    velocity
}

/// The face that a line has hit, as a fence to slide along. It is only a hint: the next line is
/// tested like the first.
fn wall(space: View, flier: &Flier, hit: DVec3, course: DVec3) -> Fence {
    let course = course.normalize_or(right_of(flier.heading));
    let Some(grid) = space.layout.grid_at(flier.position) else {
        return Fence { normal: course, room: 0.0 };
    };
    let standoff = STANDOFF * grid.voxel_size();
    let before = flier.position + hit - course * (4.0 * standoff).min(hit.length());
    let axes = DVec3::AXES.map(|axis| grid.rotation() * axis);
    let faces = axes.into_iter().map(|axis| axis * axis.dot(course).signum());
    let blocked = faces.filter(|&face| !space.is_clear(before, before + face * 5.0 * standoff));
    let normal = blocked.max_by(|a, b| a.dot(course).total_cmp(&b.dot(course))).unwrap_or(course);
    Fence { normal, room: hit.dot(normal) - standoff }
}
