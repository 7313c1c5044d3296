//! Objects flying by their velocity and spin, in a copy of the level.
//!
//! This is not physics. Things pass through each other, which is what makes contacts to watch, and
//! turn back at the walls of their volume, so that they stay in sight.

use glam::{DQuat, DVec3};
use voxwing_runtime::geometry::{Aabb, Transform};

use crate::document::{Document, ObjectId, Revision};
use crate::level::Object;

/// Seconds. With a fixed step the tree does the same work on every machine.
const STEP: f64 = 1.0 / 30.0;
/// A slow machine shows slow motion rather than fall ever further behind.
const MOST_STEPS_PER_FRAME: f64 = 4.0;

pub struct Simulation {
    stage: Document,
    /// The revision of the level that was copied.
    source: Revision,
    movers: Vec<Mover>,
    /// Seconds that have passed and are not yet simulated.
    owed: f64,
}

struct Mover {
    id: ObjectId,
    transform: Transform,
    velocity: DVec3,
    turn_per_step: DQuat,
    /// Where its position must stay.
    pen: Aabb,
}

impl Simulation {
    /// `None` if no object has a velocity or a spin.
    pub fn start(document: &Document) -> Option<Self> {
        let moves = |object: &Object| object.velocity != DVec3::ZERO || object.spin != DVec3::ZERO;
        let movers: Vec<_> = (document.objects().iter())
            .filter(|(_, object)| moves(object))
            .filter_map(|(id, object)| Mover::new(document, id, object))
            .collect();
        let source = document.revision();
        (!movers.is_empty()).then(|| Self { stage: document.fork(), source, movers, owed: 0.0 })
    }

    /// Keeps up with the level: an edit of an object starts the simulation again, and another
    /// level ends it.
    pub fn follow(mut self, document: &Document) -> Option<Self> {
        let changes = document.changes_since(self.source);
        if changes.everything {
            return None;
        }
        if !changes.objects.is_empty() || changes.volumes {
            return Self::start(document);
        }
        self.stage.share_selection_of(document);
        Some(self)
    }

    /// The level as it is at this moment of the simulation. Only its colliders have moved.
    pub fn stage(&self) -> &Document {
        &self.stage
    }

    /// Takes the steps that fit into `seconds` more.
    pub fn advance(&mut self, seconds: f64) {
        self.owed = (self.owed + seconds).min(STEP * MOST_STEPS_PER_FRAME);
        while self.owed >= STEP {
            self.owed -= STEP;
            self.step();
        }
    }

    pub fn step(&mut self) {
        for mover in &mut self.movers {
            mover.step();
            self.stage.pose(mover.id, mover.transform, mover.velocity * STEP);
        }
    }
}

impl Mover {
    fn new(document: &Document, id: ObjectId, object: &Object) -> Option<Self> {
        let collider = document.collider(id)?;
        let (own, position) = (collider.bounds(), collider.transform.position);
        let mut volumes = document.volumes().iter().map(|(_, volume)| volume.bounds());
        let walls = volumes.find(|bounds| bounds.contains_point(own.center()));
        let walls = walls.unwrap_or_else(|| document.bounds().grown(own.size().length()));
        Some(Self {
            id,
            transform: collider.transform,
            velocity: object.velocity,
            turn_per_step: DQuat::from_scaled_axis(object.spin.map(f64::to_radians) * STEP),
            pen: Aabb::new(position + walls.min - own.min, position + walls.max - own.max),
        })
    }

    fn step(&mut self) {
        let Transform { position, rotation, .. } = &mut self.transform;
        let is_leaving = (position.cmple(self.pen.min) & self.velocity.cmplt(DVec3::ZERO))
            | (position.cmpge(self.pen.max) & self.velocity.cmpgt(DVec3::ZERO));
        self.velocity = DVec3::select(is_leaving, -self.velocity, self.velocity);
        *position += self.velocity * STEP;
        *rotation = (self.turn_per_step * *rotation).normalize();
    }
}
