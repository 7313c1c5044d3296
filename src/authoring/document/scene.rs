//! The geometry of a document: a collider for each object, in the collision world.

use std::collections::BTreeMap;

use glam::DVec3;
use voxwing_runtime::collision::World;
use voxwing_runtime::geometry::{Aabb, Collider, Shape};

use super::{Document, ItemId, ObjectId, Table};
use crate::assets::Assets;
use crate::level::{Object, Volume, Zone};

/// The side, in metres, of the box that stands in for a shape that could not be made.
const PLACEHOLDER_SIDE: f64 = 2.0;

pub(super) struct Scene {
    assets: Assets,
    pub(super) world: World,
    /// The objects that are placeholders, each with the reason.
    missing: BTreeMap<ObjectId, String>,
}

impl Scene {
    pub fn new(objects: &Table<Object>, assets: Assets) -> Self {
        let mut scene = Self { assets, world: World::new(), missing: BTreeMap::new() };
        let colliders = objects.iter().map(|(id, object)| (id.index(), scene.collider(id, object)));
        scene.world = colliders.collect();
        scene
    }

    /// The same colliders, without the files that they were made from.
    pub fn fork(&self) -> Self {
        Self { assets: Assets::default(), world: self.world.clone(), missing: self.missing.clone() }
    }

    /// Brings an object's collider up to date after a change from `old` to `new`.
    pub fn follow(&mut self, id: ObjectId, old: Option<&Object>, new: Option<&Object>) {
        let Some(new) = new else {
            self.world.remove(id.index());
            self.missing.remove(&id);
            return;
        };
        let same_shape = old.is_some_and(|old| old.shape == new.shape);
        match self.world.get(id.index()) {
            // Keeping the shape keeps its pointer, by which the renderer and the baker know it.
            Some(collider) if same_shape && !self.missing.contains_key(&id) => {
                let transform = new.transform();
                if collider.transform != transform {
                    let shape = collider.shape.clone();
                    self.world.set(id.index(), Collider { shape, transform });
                }
            }
            Some(_) if same_shape => {
                self.world.set(id.index(), placeholder(new));
            }
            _ => self.build(id, new),
        }
    }

    fn build(&mut self, id: ObjectId, object: &Object) {
        self.missing.remove(&id);
        let collider = self.collider(id, object);
        self.world.set(id.index(), collider);
    }

    fn collider(&mut self, id: ObjectId, object: &Object) -> Collider {
        self.assets.collider(object).unwrap_or_else(|error| {
            self.missing.insert(id, error.to_string());
            placeholder(object)
        })
    }
}

/// The object's scale was meant for the mesh, and could make the box a speck, so it is left out.
fn placeholder(object: &Object) -> Collider {
    let mut transform = object.transform();
    transform.scale = DVec3::ONE;
    Collider { shape: Shape::Box { size: DVec3::splat(PLACEHOLDER_SIDE) }, transform }
}

impl Document {
    pub fn assets(&self) -> &Assets {
        &self.scene.assets
    }

    /// Every object, hidden ones and placeholders too, under [`ObjectId::index`].
    pub fn world(&self) -> &World {
        &self.scene.world
    }

    pub fn collider(&self, id: ObjectId) -> Option<&Collider> {
        self.world().get(id.index())
    }

    /// Why the object is a placeholder, if it is one.
    pub fn missing(&self, id: ObjectId) -> Option<&str> {
        self.scene.missing.get(&id).map(String::as_str)
    }

    /// Every placeholder, with the reason.
    pub fn all_missing(&self) -> impl Iterator<Item = (ObjectId, &str)> {
        self.scene.missing.iter().map(|(id, reason)| (*id, reason.as_str()))
    }

    /// Asks the assets again for the shapes of these objects, as after their file changed on
    /// disk. The level itself is the same, so there is nothing to undo.
    pub fn refresh_shapes(&mut self, is_stale: impl Fn(&Object) -> bool) {
        for (id, object) in self.tables.objects.iter().filter(|(_, object)| is_stale(object)) {
            self.scene.build(id, object);
            self.log.record(id.into());
        }
    }

    /// The objects whose own boxes touch `bounds`, in order.
    pub fn objects_in(&self, bounds: &Aabb) -> Vec<ObjectId> {
        let mut found = Vec::new();
        self.world().tree().query_box(bounds, |index| found.push(ObjectId::from_index(index)));
        found.retain(|&id| self.collider(id).is_some_and(|it| it.bounds().overlaps(bounds)));
        found.sort_unstable();
        found
    }

    /// A box round all objects and volumes, a little loose, without visiting the objects.
    /// Empty if there are none.
    pub fn bounds(&self) -> Aabb {
        let volumes = self.volumes().iter().map(|(_, volume)| volume.bounds());
        let objects = self.world().tree().root().map_or(Aabb::EMPTY, |root| root.bounds());
        volumes.fold(objects, |all, one| all.union(&one))
    }

    /// `None` for an agent, which is nowhere.
    pub fn bounds_of(&self, id: impl Into<ItemId>) -> Option<Aabb> {
        match id.into() {
            ItemId::Agent(_) => None,
            ItemId::Volume(id) => self.get(id).map(Volume::bounds),
            ItemId::Object(id) => self.collider(id).map(Collider::bounds),
            ItemId::Zone(id) => self.get(id).map(Zone::bounds),
            ItemId::Seed(id) => self.get(id).map(|it| Aabb::from_points([it.position])),
            ItemId::Route(id) => self.get(id).map(|it| Aabb::from_points(it.points())),
        }
    }

    pub fn bounds_of_all(&self, ids: impl IntoIterator<Item = impl Into<ItemId>>) -> Option<Aabb> {
        let each = ids.into_iter().filter_map(|id| self.bounds_of(id));
        each.reduce(|all, one| all.union(&one))
    }

    pub fn selection_bounds(&self) -> Option<Aabb> {
        self.bounds_of_all(self.selection.iter())
    }
}
