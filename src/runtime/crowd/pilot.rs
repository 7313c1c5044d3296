//! One flier's step: from its order to a velocity that the guard admits.

use glam::DVec3;

use super::body::Body;
use super::flier::Flier;
use super::guard::{self, Dynamics, Fence};
use super::legs::Legs;
use super::neighbours::{Grid, Neighbour};
use super::recover::Footing;
use super::sweep::Movers;
use super::{avoid, crossing};
use crate::space::View;

/// All that fliers share during a step. None of it changes.
pub(super) struct Scene<'a> {
    pub bodies: &'a [Body],
    pub legs: &'a Legs,
    pub grid: &'a Grid,
    pub movers: &'a Movers,
    pub step: u64,
    pub time: f64,
    pub dt: f64,
}

/// One thread's working memory.
pub(super) struct Scratch {
    neighbours: Vec<Neighbour>,
    fences: Vec<Fence>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { neighbours: vec![Neighbour::default(); 256], fences: Vec::with_capacity(64) }
    }
}

pub(super) fn fly(
    flier: &mut Flier,
    ours: &Body,
    scene: &Scene,
    space: View,
    scratch: &mut Scratch,
) {
    let (dt, dynamics) = (scene.dt, Dynamics { limits: flier.limits, dt: scene.dt });
    flier.note_strike(scene.movers, scene.time);
    if flier.must_fly() {
        return flier.fly_circuit(dt);
    }
    if let Some(dash) = flier.dash {
        flier.dash_on(dash, dynamics);
        (flier.traffic.next_look, flier.traffic.crossing, flier.traffic.detour) = (0.0, None, None);
        return;
    }
    flier.last_free = flier.position;
    let near = scene.grid.find(ours, &mut scratch.neighbours);
    let neighbours = near.iter().map(|it| &scene.bodies[it.body as usize]);

    flier.errand.rest -= dt;
    flier.heed_order(ours.id, scene.bodies, space, scene.step);
    flier.look_ahead(space, dt);
    let is_in_flock = (flier.keeps_to_path() || flier.errand.flies_on)
        && neighbours.clone().any(|theirs| theirs.shares_goal_with(ours));
    flier.settle(ours, neighbours.clone(), is_in_flock, scene.step);
    let alone = flier.cruise(is_in_flock, scene, space);
    let is_at_rest =
        alone == DVec3::ZERO && flier.velocity == DVec3::ZERO && flier.bank.abs() < 1e-6;
    if is_at_rest && flier.traffic.is_settled && near.is_empty() && scene.movers.list.is_empty() {
        return flier.rest(ours);
    }
    let in_line = flier.keep_in_line(alone, ours, neighbours.clone(), dt);
    let wanted = flier.yield_or_press(in_line, ours, neighbours.clone(), space, dt);
    // Among others, whose moves it answers as they answer its own, a little lag keeps it from jitter.
    let lag = flier.lag(ours, neighbours.clone());
    let wanted = flier.traffic.wanted.lerp(wanted, dt / (dt + lag));
    flier.traffic.wanted = wanted;
    let preferred = avoid::sidestep(flier, ours, neighbours.clone(), wanted);
    let proposal = avoid::steer(flier, ours, neighbours.clone(), preferred, dt);
    flier.note_progress([alone, preferred, proposal], ours, scene, space);
    let proposal = flier.velocity.lerp(proposal, dt / (dt + lag / 2.0));

    let fences = &mut scratch.fences;
    fences.clear();
    fences.extend(neighbours.filter_map(|theirs| Fence::between(ours, theirs)));
    fences.extend(scene.legs.near(ours).filter_map(|leg| Fence::between(ours, leg)));
    crossing::fence_sweeps(flier, ours, scene.movers, fences);
    let binding = fences.len();
    let velocity = guard::admit(flier, proposal, fences, space, dt).or_else(|| {
        let out = (flier.velocity == DVec3::ZERO).then(|| flier.unpinch(space, dt)).flatten()?;
        let is_behind = |fence: &Fence| dynamics.tip(out).dot(fence.normal) <= fence.room;
        fences[..binding].iter().all(is_behind).then_some(out)
    });
    let velocity = velocity.unwrap_or_else(|| dynamics.brake(flier.velocity));
    debug_assert!(
        velocity.distance(flier.velocity) <= flier.limits.acceleration * dt * 1.001 + 1e-9
    );

    flier.advance(velocity, dt);
}

/// Runs before the bodies are noted, since it may move the flier. False if it cannot be flown.
pub(super) fn prepare(flier: &mut Flier, space: View, dt: f64) -> bool {
    match flier.is_unsure.then(|| flier.recover(space, dt)) {
        Some(Footing::Stranded(velocity)) => {
            flier.velocity = velocity;
            false
        }
        _ => true,
    }
}
