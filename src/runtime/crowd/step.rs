//! The stages of one step, in order.

use rayon::prelude::*;

use super::body::Body;
use super::craft::Tower;
use super::crossing::Crossing;
use super::dash::Dash;
use super::flier::{Control, Flier, FlierId};
use super::legs::Legs;
use super::neighbours::Grid;
use super::pilot::{self, Scene, Scratch};
use super::turns::Turns;
use super::{Crowd, CrowdError, Event};
use crate::space::Reader;

/// Fliers that one thread takes at a time.
const BATCH: usize = 128;
/// In seconds.
const LONGEST_STEP: f64 = 60.0;
const SHORTEST_STEP: f64 = 1e-9;

/// Memory that is filled anew at each step.
#[derive(Default)]
pub(super) struct Workspace {
    bodies: Vec<Body>,
    legs: Legs,
    tower: Tower,
    grid: Grid,
    turns: Turns,
    /// One for each batch.
    scratch: Vec<Scratch>,
}

impl Crowd {
    /// Moves every flier on by `dt` seconds, in a straight line, and says what happened.
    ///
    /// Fliers that start apart and in free space keep their radius from all geometry and from each
    /// other at every moment, stay in the volumes and out of shut zones, and keep to their limits.
    /// That holds for a step of any length; but craft that cannot hover, and runs across movers, are
    /// planned for steps not much longer than those before. A step of 0 changes nothing.
    pub fn step(&mut self, dt: f64) -> Result<&[Event], CrowdError> {
        if !(0.0..=LONGEST_STEP).contains(&dt) {
            return Err(CrowdError::OutOfRange { what: "the step", wanted: "0 to 60 seconds" });
        }
        self.events.clear();
        if dt < SHORTEST_STEP {
            return Ok(&self.events);
        }
        let reader = Reader::default();
        self.start_due_squads(dt);
        self.planner.serve(&mut self.fliers, &self.navigation);
        self.workspace.turns.admit(&mut self.fliers, dt);
        self.note_bodies(&reader, dt);
        self.grant_circuits(&reader, dt);
        self.grant_dashes(&reader, dt);
        self.fly(&reader, dt);
        for (index, flier) in (0..).zip(&mut self.fliers) {
            let id = FlierId { index, generation: flier.generation };
            self.events.extend(flier.events.take().map(|kind| Event { flier: id, kind }));
        }
        (self.steps, self.time) = (self.steps.wrapping_add(1), self.time + dt);
        self.navigation.trim();
        Ok(&self.events)
    }

    fn note_bodies(&mut self, reader: &Reader, dt: f64) {
        let (bodies, navigation) = (&mut self.workspace.bodies, &self.navigation);
        let note = |(index, flier): (usize, &mut Flier)| {
            let space = navigation.airspace(flier.agent).filter(|_| flier.is_steered());
            let can_fly = space.is_some_and(|it| pilot::prepare(flier, it.read_by(reader), dt));
            let body = Body::of(flier, index as u32, dt);
            Body { cooperates: body.cooperates && can_fly, ..body }
        };
        if self.is_parallel && self.fliers.len() > 8 * BATCH {
            self.fliers
                .par_iter_mut()
                .with_min_len(BATCH)
                .enumerate()
                .map(note)
                .collect_into_vec(bodies);
        } else {
            bodies.clear();
            bodies.extend(self.fliers.iter_mut().enumerate().map(note));
        }
    }

    /// Leaves in `legs` all that is claimed beyond the bodies' own lines.
    fn grant_circuits(&mut self, reader: &Reader, dt: f64) {
        let Workspace { bodies, legs, grid, tower, .. } = &mut self.workspace;
        legs.clear();
        let steered = self.fliers.iter().zip(&*bodies).filter(|(_, body)| !body.cooperates);
        let mut has_craft = false;
        for (flier, &body) in steered {
            legs.add(body, flier.dash.into_iter().flat_map(Dash::later_legs));
            has_craft |= flier.must_fly();
        }
        if !has_craft {
            return;
        }
        let (movers, step, time) = (&self.movers, self.steps, self.time);
        let scene = Scene { bodies, legs, grid, movers, step, time, dt };
        tower.serve(&mut self.fliers, &scene, &self.navigation, reader);
        if bodies.iter().any(|body| body.cooperates) {
            for (Flier { circuit, .. }, &body) in self.fliers.iter().zip(&*bodies) {
                legs.add(Body { radius: body.radius + circuit.margin, ..body }, circuit.pieces());
            }
        }
    }

    /// One at a time, since each must keep clear of those granted before it.
    fn grant_dashes(&mut self, reader: &Reader, dt: f64) {
        let Workspace { bodies, legs, .. } = &mut self.workspace;
        for (index, flier) in self.fliers.iter_mut().enumerate() {
            let course = flier.traffic.crossing.filter(|_| bodies[index].cooperates);
            let doubted = flier.dash.filter(|dash| dash.is_doubted);
            if (course.is_some() || doubted.is_some())
                && let Some(space) = self.navigation.airspace(flier.agent)
            {
                let space = space.read_by(reader);
                let crossing = Crossing {
                    movers: &self.movers,
                    bodies,
                    legs: &legs.bodies,
                    space,
                    time: self.time,
                    dt,
                };
                flier.dash = match course {
                    Some(course) => crossing.find(flier, index, course),
                    None => doubted.and_then(|dash| crossing.confirm(flier, dash)),
                };
                bodies[index] = Body::of(flier, index as u32, dt);
                legs.add(bodies[index], flier.dash.into_iter().flat_map(Dash::later_legs));
            }
        }
    }

    fn fly(&mut self, reader: &Reader, dt: f64) {
        let Workspace { bodies, legs, grid, scratch, .. } = &mut self.workspace;
        grid.rebuild(bodies);
        scratch.resize_with(bodies.len().div_ceil(BATCH), Scratch::default);
        let (movers, navigation) = (&self.movers, &self.navigation);
        let scene = Scene { bodies, legs, grid, movers, step: self.steps, time: self.time, dt };
        let fly_batch = |((fliers, bodies), scratch): ((&mut [Flier], &[Body]), &mut Scratch)| {
            for (flier, body) in fliers.iter_mut().zip(bodies) {
                if matches!(body.control, Control::Crowd | Control::Physics)
                    && !flier.is_unsure
                    && let Some(space) = navigation.airspace(flier.agent)
                {
                    pilot::fly(flier, body, &scene, space.read_by(reader), scratch);
                }
            }
        };
        if self.is_parallel && scratch.len() > 1 {
            let batches = self.fliers.par_chunks_mut(BATCH).zip(bodies.par_chunks(BATCH));
            batches.zip(scratch).for_each(fly_batch);
        } else {
            self.fliers
                .chunks_mut(BATCH)
                .zip(bodies.chunks(BATCH))
                .zip(scratch)
                .for_each(fly_batch);
        }
    }
}
