//! A copy of the level in which all that moves is where it is at some time. The viewport and the
//! collision views show it in place of the level.

use glam::{DQuat, DVec3};
use voxwing_runtime::geometry::{Aabb, Transform};

use super::moment::Moment;
use crate::document::{Document, ObjectId, Revision};
use crate::level::{Object, Role, ShapeSpec};

/// Seconds of an object's motion that its box in the tree makes room for.
const FORESIGHT: f64 = 1.0 / 30.0;
/// No more fliers than this are put in the tree.
const MOST_FLIERS: usize = 2000;

pub struct Stage {
    copy: Document,
    /// The revision of the level that the copy has caught up with.
    source: Revision,
    /// The objects that move.
    actors: Vec<ObjectId>,
    /// A hidden ball for each flier.
    balls: Vec<ObjectId>,
    /// What the actors and the balls were last posed for.
    time: Option<f64>,
}

impl Stage {
    pub fn new(document: &Document) -> Self {
        let actors = document.objects().ids().filter(|&id| moves(document, id)).collect();
        let (copy, source) = (document.fork(), document.revision());
        Self { copy, source, actors, balls: Vec::new(), time: None }
    }

    /// The level as it is at the time last shown. Only its colliders have moved.
    pub fn document(&self) -> &Document {
        &self.copy
    }

    /// Whether it is the same as the level, which can then be shown in its place.
    pub fn is_still(&self) -> bool {
        self.actors.is_empty() && self.balls.is_empty()
    }

    /// Whether an object is seen somewhere else than the level has it.
    pub fn has_moved(&self, id: ObjectId) -> bool {
        self.actors.contains(&id)
    }

    /// Takes in the edits made to `document`, and puts everything where it is at `time`. The
    /// fliers of `moment` join the objects, so that the tree and the contacts hold them.
    pub fn show(&mut self, document: &Document, time: f64, moment: Option<&Moment>) {
        let fliers = moment.map_or(&[][..], |it| &it.fliers[..it.fliers.len().min(MOST_FLIERS)]);
        let changes = document.changes_since(self.source);
        let is_new = |id: &ObjectId| !self.copy.has_slot(*id) || self.balls.contains(id);
        let has_other_balls = !self.balls.is_empty()
            && (self.balls.len() != fliers.len() || changes.squads || changes.agents);
        if changes.volumes || changes.objects.iter().any(is_new) || has_other_balls {
            *self = Self::new(document);
        } else if !changes.objects.is_empty() {
            self.copy.copy_objects(document, &changes.objects);
            self.actors.retain(|id| changes.objects.binary_search(id).is_err());
            self.actors.extend(changes.objects.iter().filter(|&&id| moves(document, id)));
            self.time = None;
        }
        self.source = document.revision();
        self.copy.share_selection_of(document);

        if let Some(moment) = moment.filter(|_| self.balls.is_empty() && !fliers.is_empty()) {
            let ball = |flier: &super::Seen| Object {
                position: flier.craft.position,
                hidden: true,
                navigation: Role::Ignore,
                ..Object::new(
                    moment.name_of(flier),
                    ShapeSpec::Sphere { radius: flier.craft.radius },
                )
            };
            self.balls = fliers.iter().map(|flier| self.copy.insert(ball(flier))).collect();
            self.time = None;
        }
        if self.time.replace(time) == Some(time) {
            return;
        }
        for &id in &self.actors {
            let places = [time, time + FORESIGHT].map(|time| place_at(document, id, time));
            if let [Some(now), Some(soon)] = places {
                self.copy.pose(id, now, soon.position - now.position);
            }
        }
        for (&id, flier) in self.balls.iter().zip(fliers) {
            let (position, rotation) = (flier.craft.position, DQuat::IDENTITY);
            let place = Transform { position, rotation, scale: DVec3::ONE };
            self.copy.pose(id, place, flier.velocity * FORESIGHT);
        }
    }
}

fn moves(document: &Document, id: ObjectId) -> bool {
    document.get(id).is_some_and(|object| {
        object.navigation.moves() || object.velocity != DVec3::ZERO || object.spin != DVec3::ZERO
    })
}

fn place_at(document: &Document, id: ObjectId, time: f64) -> Option<Transform> {
    document.pose_at(id, time).or_else(|| drifted(document, id, time))
}

/// An object that has a velocity or a spin, and is no mover, is there for collision to be
/// watched. It passes through things, and turns back at the walls of its volume to stay in sight.
fn drifted(document: &Document, id: ObjectId, time: f64) -> Option<Transform> {
    let (object, collider) = (document.get(id)?, document.collider(id)?);
    let (own, start) = (collider.bounds(), collider.transform);
    let mut volumes = document.volumes().iter().map(|(_, volume)| volume.bounds());
    let walls = volumes.find(|bounds| bounds.contains_point(own.center()));
    let walls = walls.unwrap_or_else(|| document.bounds().grown(own.size().length()));
    // The offsets from its start that it may have.
    let pen =
        Aabb::new((walls.min - own.min).min(DVec3::ZERO), (walls.max - own.max).max(DVec3::ZERO));
    // Bouncing between two walls is flying straight on, with the line folded up between them.
    let width = pen.size().max(DVec3::splat(1e-9));
    let unfolded = (object.velocity * time - pen.min).rem_euclid(2.0 * width);
    let offset = pen.min + width - (unfolded - width).abs();
    let turn = DQuat::from_scaled_axis(object.spin.map(f64::to_radians) * time);
    Some(Transform { position: start.position + offset, rotation: turn * start.rotation, ..start })
}
