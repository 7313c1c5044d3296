//! The objects that move: whose motion each takes, the boxes that fliers see, and the sweeps that
//! the bake does.
//!
//! An object with no spin or track of its own moves with the first in its group that has one. So
//! the blades of a fan need only be grouped with its hub, and a copy of the group is a second fan.

mod boxes;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;
use voxwing_runtime::crowd::Mover;
use voxwing_runtime::geometry::{Collider, Shape, Transform};

use super::groups::ancestors;
use super::{Document, ObjectId};
use crate::level::{Object, Role};

#[derive(Clone, Default)]
pub(super) struct Movers {
    all: BTreeMap<ObjectId, Moving>,
    is_stale: bool,
}

#[derive(Clone, Default)]
struct Moving {
    driver: Option<ObjectId>,
    /// The shape and the scale that were last given boxes, and those boxes.
    fitted: Option<((Shape, DVec3), Vec<Transform>)>,
    /// One for each box.
    movers: Vec<Mover>,
    /// Only if it is baked. It is kept while the movers are the same, so that a bake stays up to date.
    sweep: Option<Collider>,
}

impl Movers {
    /// Notes that an object has changed, or is gone.
    pub fn follow(&mut self, id: ObjectId, object: Option<&Object>) {
        if object.is_some_and(|object| object.navigation.moves()) {
            self.all.entry(id).or_default();
            self.is_stale = true;
        } else {
            self.is_stale |= self.all.remove(&id).is_some();
        }
    }
}

impl Document {
    /// The objects that are `Moving` or `Swept`, in order.
    pub fn moving(&self) -> impl Iterator<Item = ObjectId> {
        self.scene.movers.all.keys().copied()
    }

    /// The object whose spin, pivot and track a moving one takes: itself, or another of its group.
    pub fn driver_of(&self, id: ObjectId) -> Option<ObjectId> {
        self.scene.movers.all.get(&id)?.driver
    }

    /// The boxes of a moving object, each with its motion. They have no names.
    pub fn movers_of(&self, id: ObjectId) -> &[Mover] {
        self.scene.movers.all.get(&id).map_or(&[], |moving| &moving.movers)
    }

    /// The transform of a moving object's collider at a time in seconds.
    pub fn pose_at(&self, id: ObjectId, time: f64) -> Option<Transform> {
        Some(self.movers_of(id).first()?.carry(self.whole(id)?.transform, time))
    }

    /// What the bake sees of a `Swept` object.
    pub fn sweep_of(&self, id: ObjectId) -> Option<&Collider> {
        self.scene.movers.all.get(&id)?.sweep.as_ref()
    }

    /// Every `Swept` object, with its sweep.
    pub fn sweeps(&self) -> impl Iterator<Item = (ObjectId, &Collider)> {
        self.moving().filter_map(|id| Some((id, self.sweep_of(id)?)))
    }

    /// Works out the motions again, if an edit since the last call has touched one.
    pub(super) fn settle_movers(&mut self) {
        if !std::mem::take(&mut self.scene.movers.is_stale) {
            return;
        }
        let drivers = self.drivers();
        let mut all = std::mem::take(&mut self.scene.movers.all);
        for ((&id, moving), driver) in all.iter_mut().zip(drivers) {
            let (Some(object), Some(whole)) = (self.get(id), self.whole(id)) else { continue };
            let movers = moving.place(whole, self.get(driver).unwrap_or(object));
            let is_swept = object.navigation == Role::Swept;
            moving.driver = Some(driver);
            if movers != moving.movers || is_swept != moving.sweep.is_some() {
                moving.sweep = is_swept.then(|| Mover::sweep_of_all(&movers)).flatten();
                moving.movers = movers;
                self.log.record(id.into());
            }
        }
        self.scene.movers.all = all;
    }

    /// That of each moving object. Where none in a group has a motion yet, it is the first.
    fn drivers(&self) -> Vec<ObjectId> {
        let objects = || self.moving().filter_map(|id| Some((id, self.get(id)?)));
        let (mut leaders, mut firsts) = (HashMap::new(), HashMap::new());
        for (id, object) in objects() {
            firsts.entry(&*object.group).or_insert(id);
            if object.has_motion() {
                leaders.entry(&*object.group).or_insert(id);
            }
        }
        let driver = |(id, object): (ObjectId, &Object)| {
            let innermost = |heads: &HashMap<&str, ObjectId>| {
                ancestors(&object.group).filter_map(|group| heads.get(group).copied()).last()
            };
            let inherited = || innermost(&leaders).or_else(|| innermost(&firsts));
            if object.has_motion() { id } else { inherited().unwrap_or(id) }
        };
        objects().map(driver).collect()
    }
}

impl Moving {
    fn place(&mut self, whole: &Collider, driver: &Object) -> Vec<Mover> {
        let Transform { position, rotation, scale } = whole.transform;
        let source = (whole.shape.clone(), scale);
        self.fitted.take_if(|(fitted_to, _)| *fitted_to != source);
        let (_, boxes) =
            self.fitted.get_or_insert_with(|| (source, boxes::round(&whole.shape, scale)));
        let mover = |local: &Transform| {
            let position = position + rotation * local.position;
            let place = Transform { position, rotation: rotation * local.rotation, ..*local };
            let mover = Mover::new("", &Collider::new(Shape::Box { size: DVec3::ONE }, place))
                .spinning(driver.position + driver.pivot, driver.spin);
            match &driver.track {
                Some(track) => mover.along(track.to_runtime()),
                None => mover,
            }
        };
        boxes.iter().map(mover).collect()
    }
}
