//! Bakes the carved obstacles over a file's navigation, on a thread.

use godot::prelude::*;
use voxwing_runtime::glam::DAffine3;
use voxwing_runtime::{BakeError, Baker, Navigation, Obstacle};

use crate::frame::Frame;
use crate::job::Job;
use crate::{colliders, engine};

/// A body that has moved less, in metres or radians, is not baked again.
const STILL: f64 = 1e-3;

struct Carved {
    body: InstanceId,
    place: DAffine3,
    obstacles: Vec<Obstacle>,
}

pub struct Carver {
    base: Navigation,
    /// Kept between bakes, so that each redoes only what has changed.
    baker: Option<Baker>,
    job: Option<Job<(Baker, Result<Navigation, BakeError>)>>,
    /// As in the last bake that was begun.
    carved: Vec<Carved>,
}

impl Carver {
    pub fn over(base: &Navigation) -> Self {
        Self { base: base.clone(), baker: None, job: None, carved: Vec::new() }
    }

    /// Gives a bake that has ended, or else begins one if the bodies have changed.
    pub fn follow(
        &mut self,
        bodies: &[Gd<Node3D>],
        frame: &Frame,
    ) -> Option<Result<Navigation, BakeError>> {
        if let Some(job) = self.job.take_if(|job| job.is_finished()) {
            let (baker, outcome) = job.finish();
            self.baker = Some(baker);
            return Some(outcome);
        }
        let is_same = |carved: &Carved, body: &Gd<Node3D>| {
            carved.body == body.instance_id()
                && carved.place.abs_diff_eq(frame.place_of(body), STILL)
        };
        let is_current = self.carved.len() == bodies.len()
            && self.carved.iter().zip(bodies).all(|(carved, body)| is_same(carved, body));
        if is_current || self.job.is_some() {
            return None;
        }
        let before = self.obstacles().count();
        let mut old = std::mem::take(&mut self.carved);
        for body in bodies {
            let kept = old.iter().position(|carved| is_same(carved, body));
            self.carved
                .push(kept.map_or_else(|| carve(body, frame), |index| old.swap_remove(index)));
        }
        let obstacles = Vec::from_iter(self.obstacles().cloned());
        let (baker, base) = (self.baker.take(), self.base.clone());
        self.job = Some(Job::start(move |progress| {
            let mut baker = baker.unwrap_or_else(|| Baker::over(&base));
            (obstacles.len()..before).for_each(|id| baker.remove_obstacle(id as u32));
            (0..).zip(obstacles).for_each(|(id, obstacle)| baker.set_obstacle(id, obstacle));
            let outcome = baker.bake(progress);
            (baker, outcome)
        }));
        None
    }

    fn obstacles(&self) -> impl Iterator<Item = &Obstacle> {
        self.carved.iter().flat_map(|carved| &carved.obstacles)
    }
}

fn carve(body: &Gd<Node3D>, frame: &Frame) -> Carved {
    let obstacles = colliders::obstacles(&colliders::of_body(&body.clone().upcast(), frame));
    let obstacles = obstacles.inspect_err(|error| engine::error(body, error)).unwrap_or_default();
    Carved { body: body.instance_id(), place: frame.place_of(body), obstacles }
}
