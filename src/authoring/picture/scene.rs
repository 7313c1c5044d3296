//! Keeps the batches in step with a document, and finds those in view.
//!
//! An edit rebuilds only the batches that it touched, and the view is culled again only when the
//! camera has moved, so neither a still frame nor a drag costs more in a large level.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{DVec2, DVec3};
use voxwing_runtime::geometry::Aabb;

use super::batch::{Key, Member, Models};
use super::forest::{Forests, forest_in};
use super::shelves::Shelves;
use super::terrain::Grounds;
use super::{
    Batch, Batches, Camera, Drawing, Patches, Pose, Style, SurfaceOrder, Terrain, volumes,
};
use crate::document::{Document, ObjectId, Revision};

/// The most objects in a batch, which bounds the work of moving one.
const PAGE_SIZE: usize = 256;

/// The objects of one batch.
struct Page {
    key: Key,
    members: Vec<Member>,
    batch: Option<Arc<Batch>>,
    in_view: bool,
}

#[derive(Default)]
pub struct Scene {
    revision: Revision,
    selection_revision: u64,
    selected: BTreeSet<ObjectId>,
    bounds: Option<Aabb>,
    models: Models,
    /// The objects whose surfaces are left to a worker; `None` if all are built at once.
    waiting: Option<BTreeSet<ObjectId>>,
    forests: Forests,
    grounds: Grounds,
    /// Whether the batches of those two suit the latest view and edit.
    are_details_chosen: bool,
    pages: Vec<Page>,
    /// The pages that have room, by key.
    open_pages: HashMap<Key, Vec<usize>>,
    spare_pages: Vec<usize>,
    /// By object index.
    page_of: Vec<Option<usize>>,
    culled_for: Option<(Pose, f64)>,
    in_view: Shelves,
    all: Shelves,
    volumes: [Arc<Drawing>; 2],
}

impl Scene {
    /// Catches up with the document. Returns whether it had to be read afresh, as a new one is.
    pub fn update(&mut self, document: &Document) -> bool {
        let changes = document.changes_since(self.revision);
        // Held to the end, so that the same forests need not be laid out again.
        let _earlier_forests;
        if changes.everything {
            // Play's copy of the level has the same meshes, whose surfaces are dear.
            let waiting = self.waiting.as_ref().map(|_| BTreeSet::new());
            let (models, forests) =
                (std::mem::take(&mut self.models), self.forests.without_objects());
            _earlier_forests =
                std::mem::replace(self, Self { models, waiting, forests, ..Self::default() })
                    .forests;
        }
        let reselected =
            changes.everything || self.selection_revision != document.selection().revision();
        let mut changed =
            if changes.everything { document.objects().ids().collect() } else { changes.objects };
        if reselected {
            let selected = document.selection().objects().collect();
            changed.extend(self.selected.symmetric_difference(&selected));
            self.selected = selected;
        }
        if reselected || changes.volumes {
            self.volumes = volumes::outlines(document).map(Arc::new);
        }
        if !changed.is_empty() {
            self.replace(document, &changed);
        }
        if changes.everything {
            self.models.prune_now();
        }
        self.bounds = Some(document.bounds()).filter(|bounds| !bounds.is_empty());
        self.revision = document.revision();
        self.selection_revision = document.selection().revision();
        changes.everything
    }

    /// From now on, a surface that is slow to build waits for [`Self::take_order`]. Until it is
    /// delivered, its object is drawn as it was, or not at all.
    pub fn defer_surfaces(&mut self) {
        self.waiting.get_or_insert_default();
    }

    pub fn take_order(&mut self, document: &Document) -> Option<SurfaceOrder> {
        let waiting = std::mem::take(self.waiting.as_mut().filter(|it| !it.is_empty())?);
        Some(SurfaceOrder::new(document, waiting.into_iter().collect()))
    }

    pub fn deliver(&mut self, document: &Document, built: SurfaceOrder) {
        self.models.take_in(built.models);
        built.layouts.iter().for_each(|layout| self.forests.offer(layout));
        self.replace(document, &built.objects);
    }

    /// The visible terrains, which are not drawn until they are [given patches](Self::set_patches):
    /// the same `Arc` for as long as none changes.
    pub fn terrains(&self) -> Arc<[Terrain]> {
        Arc::clone(&self.grounds.terrains)
    }

    pub fn set_patches(&mut self, patches: Patches) {
        self.grounds.set_patches(patches);
        self.are_details_chosen = false;
    }

    /// Metres from a point to the terrain below it; infinite where there is none.
    pub fn altitude(&self, point: DVec3) -> f64 {
        self.grounds.altitude(point)
    }

    /// A box round the level, or round a patch of ground if it is empty.
    pub fn bounds(&self) -> Aabb {
        self.bounds.unwrap_or(Camera::default().scene)
    }

    pub fn volume_drawings(&self) -> [(Arc<Drawing>, Style); 2] {
        let [edges, brackets] = self.volumes.clone();
        [(edges, Style::DEPTH_TESTED), (brackets, Style::X_RAY.width(2.0))]
    }

    /// Every batch that casts a shadow: the same `Arc` for as long as nothing changes.
    pub fn batches(&mut self) -> Arc<Batches> {
        self.all.list(&self.pages, |page| page.batch.clone())
    }

    /// The batches of which some object may be seen: the same `Arc` for as long as nothing changes.
    pub fn batches_in_view(&mut self, document: &Document, camera: &Camera) -> Arc<Batches> {
        let view = Some((camera.pose, camera.aspect));
        if self.culled_for != view {
            (self.culled_for, self.are_details_chosen) = (view, false);
            self.in_view = Shelves::default();
            self.pages.iter_mut().for_each(|page| page.in_view = false);
            document.world().in_frustum(&camera.frustum(DVec2::NEG_ONE, DVec2::ONE), |index| {
                if let Some(&Some(page)) = self.page_of.get(index as usize) {
                    self.pages[page].in_view = true;
                }
            });
        }
        if !std::mem::replace(&mut self.are_details_chosen, true) {
            let mut chosen = self.forests.choose(camera);
            let frustum = camera.frustum(DVec2::NEG_ONE, DVec2::ONE);
            chosen.in_view.extend(self.grounds.batches(Some(&frustum)));
            chosen.casters.extend(self.grounds.batches(None));
            self.in_view.set_extra(chosen.in_view);
            self.all.set_extra(chosen.casters);
        }
        self.in_view.list(&self.pages, |page| page.batch.clone().filter(|_| page.in_view))
    }

    fn replace(&mut self, document: &Document, objects: &[ObjectId]) {
        let mut touched = BTreeSet::new();
        self.models.spent = 0;
        self.are_details_chosen = false;
        for &id in objects {
            if let Some(waiting) = &mut self.waiting
                && !match document.collider(id).and_then(|it| forest_in(&it.shape)) {
                    Some(forest) => self.forests.has_layout(forest) || !document.is_visible(id),
                    None => self.models.can_afford(document, id),
                }
            {
                waiting.insert(id);
                continue;
            }
            self.waiting.iter_mut().for_each(|waiting| _ = waiting.remove(&id));
            touched.extend(self.take_out(id));
            let is_drawn_apart =
                [self.forests.replace(document, id), self.grounds.replace(document, id)];
            if !is_drawn_apart.contains(&true)
                && let Some((key, member)) = self.models.member(document, id)
            {
                touched.insert(self.put_in(key, member));
            }
        }
        for index in touched {
            self.in_view.mark_changed(index);
            self.all.mark_changed(index);
            let page = &mut self.pages[index];
            page.batch = Batch::new(&page.key, &page.members).map(Arc::new);
            // Drawing one batch too many is cheaper than culling the whole level again.
            page.in_view = true;
            if page.members.is_empty() {
                self.retire(index);
            }
        }
        self.models.prune();
    }

    fn take_out(&mut self, id: ObjectId) -> Option<usize> {
        let index = self.page_of.get_mut(id.index() as usize)?.take()?;
        let page = &mut self.pages[index];
        if page.members.len() == PAGE_SIZE {
            self.open_pages.entry(page.key).or_default().push(index);
        }
        page.members.retain(|member| member.id != id);
        Some(index)
    }

    fn put_in(&mut self, key: Key, member: Member) -> usize {
        let open = self.open_pages.entry(key).or_default();
        if open.is_empty() {
            let page = Page { key, members: Vec::new(), batch: None, in_view: true };
            let index = self.spare_pages.pop().unwrap_or(self.pages.len());
            match self.pages.get_mut(index) {
                Some(spare) => *spare = page,
                None => self.pages.push(page),
            }
            open.push(index);
        }
        let index = open[open.len() - 1];
        let slot = member.id.index() as usize;
        self.page_of.resize(self.page_of.len().max(slot + 1), None);
        self.page_of[slot] = Some(index);
        self.pages[index].members.push(member);
        if self.pages[index].members.len() == PAGE_SIZE {
            open.pop();
        }
        index
    }

    fn retire(&mut self, index: usize) {
        let key = self.pages[index].key;
        let open = self.open_pages.entry(key).or_default();
        open.retain(|&page| page != index);
        if open.is_empty() {
            self.open_pages.remove(&key);
        }
        self.spare_pages.push(index);
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Vec3, Vec4};

    use super::*;
    use crate::level::{Level, MeshSpec, Object, ShapeSpec};

    fn random_object(random: &mut fastrand::Rng, spread: f64) -> Object {
        let shape = match random.u8(..8) {
            0 => ShapeSpec::Hull { points: vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z] },
            _ => ShapeSpec::Box { size: DVec3::new(1.0, 2.0, 3.0) },
        };
        let mut vector = |size: f64| DVec3::from([0; 3].map(|_| (random.f64() - 0.5) * size));
        Object {
            position: vector(spread) + 1e5,
            rotation: vector(360.0),
            scale: vector(1.0) + 0.3,
            ..Object::new("it", shape)
        }
    }

    /// The sum of all vertices drawn and their number, from the batches as a shader reads them.
    fn drawn(batches: &Batches) -> (DVec3, usize) {
        let mut total = (DVec3::ZERO, 0);
        for batch in batches.iter() {
            for instance in 0..batch.rows[0].len() {
                for position in &batch.surface.positions {
                    let local = Vec3::from(*position).extend(1.0);
                    let offset = Vec3::from(
                        [0, 1, 2].map(|row| Vec4::from(batch.rows[row][instance]).dot(local)),
                    );
                    total = (total.0 + batch.origin + offset.as_dvec3(), total.1 + 1);
                }
            }
        }
        total
    }

    fn expected(document: &Document) -> (DVec3, usize) {
        let mut total = (DVec3::ZERO, 0);
        for id in document.objects().ids().filter(|&id| document.is_visible(id)) {
            let collider = document.collider(id).unwrap();
            for point in collider.shape.surface().triangles().flat_map(|triangle| triangle.0) {
                total =
                    (total.0 + collider.transform.affine().transform_point3(point), total.1 + 1);
            }
        }
        total
    }

    fn level_of(count: usize, spread: f64, random: &mut fastrand::Rng) -> (Document, Camera) {
        let object =
            |index: usize| Object { name: index.to_string(), ..random_object(random, spread) };
        let document = Document::from_level(Level {
            objects: (0..count).map(object).collect(),
            ..Level::default()
        });
        let mut camera = Camera { scene: document.bounds(), ..Camera::default() };
        camera.pose = camera.framing(&document.bounds());
        (document, camera)
    }

    #[test]
    fn after_any_edits_exactly_the_visible_objects_are_drawn() {
        let mut random = fastrand::Rng::with_seed(5);
        let (mut document, camera) = level_of(900, 30.0, &mut random);
        let mut scene = Scene::default();
        for _ in 0..60 {
            for _ in 0..10 {
                let id = ObjectId::from_index(random.u32(..900));
                let fresh = random_object(&mut random, 100.0);
                document.edit("Edit", |document| match random.u8(..5) {
                    0 => document.remove(id),
                    1 => document.select(id),
                    2 => document.update(id, |object| object.hidden ^= true),
                    3 => document.update(id, |object| *object = fresh),
                    _ => drop(document.insert(fresh)),
                });
            }
            scene.update(&document);
            let (drawn, expected) =
                (drawn(&scene.batches_in_view(&document, &camera)), expected(&document));
            assert_eq!(drawn.1, expected.1);
            assert!(drawn.0.distance(expected.0) < 0.05, "{} is not {}", drawn.0, expected.0);
        }
    }

    #[test]
    fn a_large_mesh_is_left_to_a_worker_and_drawn_where_it_is_by_then() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("strip.obj");
        let vertices = (0..6002).map(|index| format!("v {} 0 {}\n", index / 2, index % 2));
        let faces = (1..=6000).map(|first| format!("f {first} {} {}\n", first + 1, first + 2));
        std::fs::write(&path, String::from_iter(vertices.chain(faces))).unwrap();
        let objects = vec![
            Object::new("strip", ShapeSpec::Mesh(MeshSpec::new(path))),
            Object::new("crate", ShapeSpec::Box { size: DVec3::ONE }),
        ];
        let mut document = Document::from_level(Level { objects, ..Level::default() });
        let mut scene = Scene::default();
        scene.defer_surfaces();
        scene.update(&document);
        assert_eq!(drawn(&scene.batches()).1, 36);

        let order = scene.take_order(&document).unwrap();
        document.edit("Move", |it| it.update(ObjectId::from_index(0), |it| it.position.y = 2.0));
        scene.update(&document);
        scene.deliver(&document, order.build());
        let (drawn, expected) = (drawn(&scene.batches()), expected(&document));
        assert_eq!((drawn.1, drawn.0.y), (expected.1, expected.0.y));
        assert!(scene.take_order(&document).is_none());
    }

    #[test]
    fn a_drag_replaces_one_batch_and_looking_away_draws_none() {
        let (mut document, mut camera) = level_of(3000, 300.0, &mut fastrand::Rng::with_seed(6));
        let id = ObjectId::from_index(7);
        document.select(id);
        let mut scene = Scene::default();
        let mut batches = |document: &Document, camera: &Camera| {
            scene.update(document);
            scene.batches_in_view(document, camera)
        };
        let before = batches(&document, &camera);
        assert!(Arc::ptr_eq(&before, &batches(&document, &camera)));
        document.edit("Move", |document| document.update(id, |object| object.position.x += 70.0));
        let after = batches(&document, &camera);
        let is_new = |batch: &&Arc<Batch>| !before.iter().any(|old| Arc::ptr_eq(old, batch));
        assert_eq!(after.iter().filter(is_new).count(), 1);
        camera.look(std::f64::consts::PI, 1.0);
        assert!(batches(&document, &camera).iter().next().is_none());
    }
}
