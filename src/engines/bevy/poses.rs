//! Reads and writes where entities are in the world, before Bevy has propagated their transforms.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

#[derive(SystemParam)]
pub(crate) struct Poses<'w, 's> {
    transforms: Query<'w, 's, &'static mut Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Poses<'_, '_> {
    pub fn local(&self, entity: Entity) -> Transform {
        self.transforms.get(entity).copied().unwrap_or_default()
    }

    pub fn world(&self, entity: Entity) -> GlobalTransform {
        let below = GlobalTransform::from(self.local(entity));
        self.parents.iter_ancestors(entity).fold(below, |below, it| self.local(it) * below)
    }

    /// Keeps its scale, and its rotation if none is given.
    pub fn set_world(&mut self, entity: Entity, translation: Vec3, rotation: Option<Quat>) {
        let mut pose = Transform::from_translation(translation);
        pose.rotation = rotation.unwrap_or_default();
        if let Ok(child_of) = self.parents.get(entity) {
            pose = GlobalTransform::from(pose).reparented_to(&self.world(child_of.parent()));
        }
        if let Ok(mut transform) = self.transforms.get_mut(entity) {
            let rotation = rotation.map_or(transform.rotation, |_| pose.rotation);
            let moved = transform.with_translation(pose.translation).with_rotation(rotation);
            transform.set_if_neq(moved);
        }
    }
}
