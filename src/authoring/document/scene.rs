//! The geometry of a document: a collider for each object, in the collision world.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;
use voxwing_runtime::collision::World;
use voxwing_runtime::collision::inspect::InspectTree;
use voxwing_runtime::geometry::{Aabb, Collider, Ray, RayHit, Shape};

use super::movers::Movers;
use super::openings::Openings;
use super::{Document, ItemId, ObjectId, Table};
use crate::document::assets::Assets;
use crate::level::{Object, Role, ShapeSpec, Volume, Zone};

/// The side, in metres, of the box that stands in for a shape that could not be made.
const PLACEHOLDER_SIDE: f64 = 2.0;

pub(super) struct Scene {
    assets: Assets,
    pub(super) world: World,
    pub(super) openings: Openings,
    pub(super) movers: Movers,
    /// The objects that are placeholders, each with the reason.
    pub(super) missing: BTreeMap<ObjectId, String>,
    /// Every object that is, or once was, a heightmap.
    terrains: BTreeSet<ObjectId>,
}

impl Scene {
    /// Nothing is cut yet.
    pub fn new(objects: &Table<Object>, assets: Assets) -> Self {
        let (world, openings, movers, missing, terrains) = Default::default();
        let mut scene = Self { assets, world, openings, movers, missing, terrains };
        let is_opening = |(_, object): &(ObjectId, &Object)| object.navigation == Role::Opening;
        let others = objects.iter().filter(|it| !is_opening(it));
        scene.world = others.map(|(id, object)| (id.index(), scene.collider(id, object))).collect();
        objects.iter().filter(is_opening).for_each(|(id, object)| scene.build(id, object));
        scene
    }

    /// The same colliders, without the files that they were made from.
    pub fn fork(&self) -> Self {
        Self {
            assets: Assets::default(),
            world: self.world.clone(),
            openings: self.openings.clone(),
            movers: self.movers.clone(),
            missing: self.missing.clone(),
            terrains: self.terrains.clone(),
        }
    }

    /// Brings an object's collider up to date after a change from `old` to `new`.
    pub fn follow(&mut self, id: ObjectId, old: Option<&Object>, new: Option<&Object>) {
        self.movers.follow(id, new);
        let Some(new) = new else {
            self.openings.remove(id, &mut self.world);
            self.missing.remove(&id);
            return;
        };
        let same_shape = old.is_some_and(|old| old.shape == new.shape);
        let collider = match self.whole(id) {
            Some(_) if same_shape && self.missing.contains_key(&id) => placeholder(new),
            // Keeping the shape keeps its pointer, by which the renderer and the baker know it.
            Some(whole) if same_shape => Collider::new(whole.shape.clone(), new.shape_transform()),
            _ => return self.build(id, new),
        };
        self.openings.set(id, new, collider, &mut self.world);
    }

    fn build(&mut self, id: ObjectId, object: &Object) {
        self.missing.remove(&id);
        let collider = self.collider(id, object);
        self.openings.set(id, object, collider, &mut self.world);
    }

    fn collider(&mut self, id: ObjectId, object: &Object) -> Collider {
        self.movers.follow(id, Some(object));
        if let ShapeSpec::Heightmap { .. } = object.shape {
            self.terrains.insert(id);
        }
        self.assets.collider(object).unwrap_or_else(|error| {
            self.missing.insert(id, error.to_string());
            placeholder(object)
        })
    }

    pub fn whole(&self, id: ObjectId) -> Option<&Collider> {
        self.openings.whole(id).or_else(|| self.world.get(id.index()))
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

    /// What the openings leave of every other object, hidden ones and placeholders too, under
    /// [`ObjectId::index`].
    pub fn world(&self) -> &World {
        &self.scene.world
    }

    /// The object as it is drawn, touched and baked. `None` for an opening, and for what lies
    /// wholly in one.
    pub fn collider(&self, id: ObjectId) -> Option<&Collider> {
        self.world().get(id.index())
    }

    /// The object as it is edited: before any opening has cut it.
    pub fn whole(&self, id: ObjectId) -> Option<&Collider> {
        self.scene.whole(id)
    }

    /// Whether the object's inside blocks too, as far as it has one.
    pub fn is_solid(&self, id: ObjectId) -> bool {
        let is_voxels = || self.whole(id).is_some_and(|it| matches!(it.shape, Shape::Voxels(_)));
        self.get(id).is_some_and(Object::is_solid) || is_voxels()
    }

    /// The nearest hit that `accept` takes on the visible objects, as if they had no openings.
    pub fn raycast_whole(
        &self,
        ray: &Ray,
        mut accept: impl FnMut(ObjectId, &RayHit) -> bool,
    ) -> Option<(ObjectId, RayHit)> {
        let mut nearest: Option<(ObjectId, RayHit)> = None;
        self.world().tree().query_ray(ray, f64::INFINITY, |index| {
            let id = Some(ObjectId::from_index(index)).filter(|&id| self.is_visible(id))?;
            let reach = nearest.map_or(f64::INFINITY, |(_, hit)| hit.distance);
            let hit = self.whole(id)?.raycast(ray, reach, |hit| accept(id, hit))?;
            nearest = Some((id, hit));
            Some(hit.distance)
        });
        nearest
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
        self.settle();
    }

    /// Brings up to date what one object's edit does to others.
    pub(super) fn settle(&mut self) {
        self.settle_cuts();
        self.settle_movers();
    }

    /// The objects that are terrain. The tree holds boxes round their surfaces only, though all
    /// that lies below is theirs too.
    pub fn terrains(&self) -> impl Iterator<Item = (ObjectId, &Collider)> {
        let colliders = self.scene.terrains.iter().filter_map(|&id| Some((id, self.collider(id)?)));
        colliders.filter(|(_, collider)| matches!(collider.shape, Shape::Heightfield(_)))
    }

    /// The terrains whose boxes, carried on down without end, touch `bounds`.
    pub fn terrains_over(&self, bounds: &Aabb) -> impl Iterator<Item = ObjectId> {
        let reaches = |(_, terrain): &(ObjectId, &Collider)| {
            let mut ground = terrain.shape.local_bounds();
            ground.min.y = f64::NEG_INFINITY;
            ground.overlaps(&bounds.transformed(&terrain.transform.inverse_affine()))
        };
        self.terrains().filter(reaches).map(|(id, _)| id)
    }

    /// The objects whose own boxes touch `bounds`, and the terrain that it lies under, in order.
    pub fn objects_in(&self, bounds: &Aabb) -> Vec<ObjectId> {
        let mut found = Vec::new();
        self.world().tree().query_box(bounds, |index| found.push(ObjectId::from_index(index)));
        found.retain(|&id| self.collider(id).is_some_and(|it| it.bounds().overlaps(bounds)));
        found.extend(self.terrains_over(bounds));
        found.sort_unstable();
        found.dedup();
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
            ItemId::Object(id) => self.whole(id).map(Collider::bounds),
            ItemId::Zone(id) => self.get(id).map(Zone::bounds),
            ItemId::Seed(id) => self.get(id).map(|it| Aabb::from_points([it.position])),
            ItemId::Route(id) => self.get(id).map(|it| Aabb::from_points(it.points())),
            ItemId::Squad(id) => self.get(id).map(|it| Aabb::from_points([it.position])),
            ItemId::Player(id) => self.get(id).map(|it| Aabb::from_points([it.position])),
        }
    }

    pub fn bounds_of_all(&self, ids: impl IntoIterator<Item = impl Into<ItemId>>) -> Option<Aabb> {
        let ids: Vec<ItemId> = ids.into_iter().map(Into::into).collect();
        let is_measured = self.measured(ids.iter().copied());
        let each = ids.iter().filter(|&&id| is_measured(id)).filter_map(|&id| self.bounds_of(id));
        each.reduce(|all, one| all.union(&one))
    }

    /// Which of some items count toward the box round them. A door reaches into the next room's wall,
    /// and makes its own room no larger; so openings count only when there is nothing else.
    pub(crate) fn measured(
        &self,
        mut ids: impl Iterator<Item = ItemId>,
    ) -> impl Fn(ItemId) -> bool {
        let is_opening = move |id| matches!(id, ItemId::Object(id) if self.is_opening(id));
        let has_only_openings = ids.all(is_opening);
        move |id| has_only_openings || !is_opening(id)
    }

    pub fn selection_bounds(&self) -> Option<Aabb> {
        self.bounds_of_all(self.selection.iter())
    }
}
