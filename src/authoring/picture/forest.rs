//! Draws a compound of many instances, such as a forest, without copying a triangle.
//!
//! Each mesh's instances are halved again and again into clusters of neighbours. A view descends
//! those halves, drops the clusters that it cannot see, and stops where one level of detail suits
//! a whole cluster. So near clusters are small and fine, far ones are large and coarse, and the
//! number of batches hardly grows with the number of instances.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::{Arc, Weak};

use glam::{DAffine3, DVec2};
use voxwing_runtime::geometry::{Aabb, Compound, Frustum, Shape};

use super::batch::appearance;
use super::detail::{Details, Level};
use super::{Batch, Camera, Color, Look};
use crate::document::{Document, ObjectId};

/// A compound of no more instances than this is drawn as one surface, like any mesh.
const FEW: usize = 4;
/// The most instances in a cluster that is not halved, and in one that is drawn whole.
const SMALLEST_CLUSTER: usize = 8;
const LARGEST_BATCH: usize = 512;

/// Every object that is drawn in clusters.
#[derive(Default)]
pub(super) struct Forests {
    forests: BTreeMap<ObjectId, Forest>,
    /// By the address of their compound, so that moving or copying a forest sorts nothing again.
    layouts: HashMap<usize, Weak<Layout>>,
}

/// The batches for one view.
#[derive(Default)]
pub(super) struct Chosen {
    pub in_view: Vec<Arc<Batch>>,
    /// In view or not, but for specks, whose shadows would be less than a pixel.
    pub casters: Vec<Arc<Batch>>,
}

/// The compound, if a shape is one that is drawn in clusters.
pub(super) fn forest_in(shape: &Shape) -> Option<&Arc<Compound>> {
    match shape {
        Shape::Compound(compound) if compound.instances().len() > FEW => Some(compound),
        _ => None,
    }
}

impl Forests {
    /// For another document, which may have the same compounds.
    pub fn without_objects(&self) -> Self {
        Self { forests: BTreeMap::new(), layouts: self.layouts.clone() }
    }

    pub fn has_layout(&self, compound: &Arc<Compound>) -> bool {
        self.layouts.get(&Arc::as_ptr(compound).addr()).is_some_and(|it| it.strong_count() > 0)
    }

    /// It is kept only if an object takes it up before the caller drops it.
    pub fn offer(&mut self, layout: &Arc<Layout>) {
        self.layouts.insert(Arc::as_ptr(&layout.compound).addr(), Arc::downgrade(layout));
    }

    /// Follows a change to an object. Returns whether it is drawn here.
    pub fn replace(&mut self, document: &Document, id: ObjectId) -> bool {
        let _keeps_its_layout = self.forests.remove(&id);
        let Some((collider, (color, look))) = document.collider(id).zip(appearance(document, id))
        else {
            return false;
        };
        let Some(compound) = forest_in(&collider.shape) else { return false };
        let known = self.layouts.entry(Arc::as_ptr(compound).addr()).or_default();
        let layout = known.upgrade().unwrap_or_else(|| Arc::new(Layout::new(compound)));
        *known = Arc::downgrade(&layout);
        let place = collider.transform.affine();
        self.forests.insert(id, Forest { layout, place, color, look, batches: HashMap::new() });
        true
    }

    pub fn choose(&mut self, camera: &Camera) -> Chosen {
        let (mut chosen, frustum) = (Chosen::default(), camera.frustum(DVec2::NEG_ONE, DVec2::ONE));
        self.forests.values_mut().for_each(|forest| forest.choose(camera, &frustum, &mut chosen));
        chosen
    }
}

struct Forest {
    layout: Arc<Layout>,
    place: DAffine3,
    color: Color,
    look: Look,
    /// Those last chosen, by cluster.
    batches: HashMap<(usize, Level), Arc<Batch>>,
}

impl Forest {
    fn choose(&mut self, camera: &Camera, frustum: &Frustum, chosen: &mut Chosen) {
        let mut earlier = std::mem::take(&mut self.batches);
        let mut pending = self.layout.roots.clone();
        while let Some(index) = pending.pop() {
            let cluster = &self.layout.clusters[index];
            let bounds = cluster.bounds.transformed(&self.place);
            let [level, farthest] = self.levels(cluster, &bounds, camera);
            let is_seen = frustum.may_overlap(&bounds);
            if !is_seen && level == Level::LAST {
                continue;
            }
            let is_uniform = level == farthest && cluster.members.len() <= LARGEST_BATCH;
            if let Some(halves) = cluster.halves.filter(|_| !is_uniform) {
                pending.extend(halves);
                continue;
            }
            let batch = earlier.remove(&(index, level));
            let batch = batch.unwrap_or_else(|| Arc::new(self.batch(cluster, &bounds, level)));
            chosen.in_view.extend(is_seen.then(|| batch.clone()));
            chosen.casters.extend((level != Level::LAST).then(|| batch.clone()));
            self.batches.insert((index, level), batch);
        }
    }

    /// The levels that a cluster's largest member needs, at its nearest and at its farthest.
    fn levels(&self, cluster: &Cluster, bounds: &Aabb, camera: &Camera) -> [Level; 2] {
        if self.layout.kinds[cluster.kind].details.is_full_only() {
            return [Level::FULL; 2];
        }
        let stretch = [0, 1, 2].map(|axis| self.place.matrix3.col(axis).length());
        let (size, eye) = (cluster.largest * stretch.into_iter().fold(0.0, f64::max), camera.eye());
        let nearest = eye.distance(eye.clamp(bounds.min, bounds.max));
        let farthest = (eye - bounds.min).abs().max((eye - bounds.max).abs()).length();
        // By distance and not by depth, so that turning on the spot changes nothing.
        [nearest, farthest]
            .map(|far| Level::at(size / camera.height_at(eye + camera.forward() * far)))
    }

    fn batch(&self, cluster: &Cluster, bounds: &Aabb, level: Level) -> Batch {
        let kind = &self.layout.kinds[cluster.kind];
        let look = Look {
            mirrored: self.look.mirrored != kind.is_mirrored,
            solid: self.look.solid || kind.is_solid,
            ..self.look
        };
        let surface = kind.details.surface(level).clone();
        let mut batch = Batch { surface, origin: bounds.center(), rows: Default::default(), look };
        for &member in &self.layout.order[cluster.members.clone()] {
            batch.push(&(self.place * self.layout.compound.instances()[member].place), self.color);
        }
        batch
    }
}

/// A compound's instances, sorted into clusters, in its own space.
pub(super) struct Layout {
    compound: Arc<Compound>,
    kinds: Vec<Kind>,
    /// Indices of instances. The members of any cluster lie together.
    order: Vec<usize>,
    clusters: Vec<Cluster>,
    /// The cluster of all of each kind.
    roots: Vec<usize>,
}

/// What instances must share to be in one batch.
struct Kind {
    details: Details,
    is_mirrored: bool,
    is_solid: bool,
}

struct Cluster {
    kind: usize,
    members: Range<usize>,
    bounds: Aabb,
    /// The longest side of any member's box.
    largest: f64,
    halves: Option<[usize; 2]>,
}

impl Layout {
    pub fn new(compound: &Arc<Compound>) -> Self {
        let instances = compound.instances();
        let kinds_and_boxes = instances.iter().map(|it| {
            let is_mirrored = it.place.matrix3.determinant() < 0.0;
            ((Arc::as_ptr(&it.mesh).addr(), is_mirrored, it.solid), it.bounds())
        });
        let (keys, boxes): (Vec<_>, Vec<_>) = kinds_and_boxes.unzip();
        let mut order: Vec<usize> = (0..instances.len()).collect();
        order.sort_by_key(|&index| keys[index]);
        let counts: Vec<usize> =
            order.chunk_by(|&a, &b| keys[a] == keys[b]).map(<[_]>::len).collect();

        let (kinds, clusters, roots) = Default::default();
        let mut layout = Self { compound: compound.clone(), kinds, order, clusters, roots };
        let mut start = 0;
        for count in counts {
            let first = layout.order[start];
            let ((_, is_mirrored, is_solid), details) =
                (keys[first], Details::new(&instances[first].mesh, count > 1));
            layout.kinds.push(Kind { details, is_mirrored, is_solid });
            let root = layout.add_cluster(start..start + count, &boxes);
            layout.roots.push(root);
            start += count;
        }
        layout
    }

    /// Adds a cluster of the latest kind, and its halves: either side of the median along its
    /// longest side.
    fn add_cluster(&mut self, members: Range<usize>, boxes: &[Aabb]) -> usize {
        let order = &mut self.order[members.clone()];
        let bounds = order.iter().fold(Aabb::EMPTY, |all, &one| all.union(&boxes[one]));
        let largest = order.iter().map(|&one| boxes[one].size().max_element()).fold(0.0, f64::max);
        let mut halves = None;
        if order.len() > SMALLEST_CLUSTER {
            let (axis, half) = (bounds.size().max_position(), order.len() / 2);
            order.select_nth_unstable_by(half, |&a, &b| {
                boxes[a].min[axis].total_cmp(&boxes[b].min[axis])
            });
            let middle = members.start + half;
            halves = Some(
                [members.start..middle, middle..members.end].map(|it| self.add_cluster(it, boxes)),
            );
        }
        self.clusters.push(Cluster {
            kind: self.kinds.len() - 1,
            members,
            bounds,
            largest,
            halves,
        });
        self.clusters.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use base64::Engine;
    use glam::{DVec3, Vec4};
    use serde_json::json;

    use super::*;
    use crate::document::{Document, ObjectId};
    use crate::level::{Level, MeshSpec, Object, ShapeSpec};
    use crate::picture::{Batches, Camera, Pose, Scene};

    /// Balls 8 m wide, in a glTF file, with the number of triangles in one.
    fn forest_of(places: &[DVec3]) -> (Document, usize) {
        let ball = Shape::Sphere { radius: 4.0 }.surface().into_owned();
        let corners = ball.triangles().flat_map(|it| it.0).flat_map(|it| it.as_vec3().to_array());
        let bytes: Vec<u8> = corners.flat_map(f32::to_le_bytes).collect();
        let node = |place: &DVec3| json!({"mesh": 0, "translation": place.to_array()});
        let file = json!({
            "nodes": places.iter().map(node).collect::<Vec<_>>(),
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": bytes.len() / 12, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
            "buffers": [{"uri": format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(&bytes))}],
        });
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("forest.gltf");
        std::fs::write(&path, file.to_string()).unwrap();
        let objects = vec![Object::new("forest", ShapeSpec::Mesh(MeshSpec::new(path)))];
        (Document::from_level(Level { objects, ..Level::default() }), ball.indices().len())
    }

    /// The place of each instance drawn, to the metre, with its triangles.
    fn drawn(batches: &Batches) -> Vec<([i64; 3], usize)> {
        let of_batch = |batch: &Arc<Batch>| -> Vec<_> {
            let middle = (-batch.surface.origin).as_vec3().extend(1.0);
            let place = |i: usize| {
                [0, 1, 2].map(|axis| {
                    (batch.origin[axis] + f64::from(Vec4::from(batch.rows[axis][i]).dot(middle)))
                        .round() as i64
                })
            };
            (0..batch.rows[0].len())
                .map(|i| (place(i), batch.surface.positions.len() / 3))
                .collect()
        };
        batches.iter().flat_map(of_batch).collect()
    }

    #[test]
    fn each_tree_in_view_is_drawn_once_in_full_if_near_and_cheaply_if_far() {
        let spot = |i: u32| DVec3::new(f64::from(i % 70), 0.0, f64::from(i / 70)) * 60.0;
        let places: Vec<DVec3> = (0..4900).map(spot).collect();
        let ((mut document, full), mut scene) = (forest_of(&places), Scene::default());
        let pose = Pose::looking(DVec3::new(2080.0, 6.0, 2100.0), DVec3::new(4000.0, 0.0, 2100.0));
        let camera = Camera { pose, scene: document.bounds(), ..Camera::default() };
        let frustum = camera.frustum(DVec2::NEG_ONE, DVec2::ONE);
        scene.defer_surfaces();
        scene.update(&document);
        let order = scene.take_order(&document).unwrap();
        scene.deliver(&document, order.build());
        for shift in [0.0, 7.0] {
            let id = ObjectId::from_index(0);
            document.edit("Move", |it| it.update(id, |forest| forest.position.x = shift));
            scene.update(&document);
            let batches = scene.batches_in_view(&document, &camera);
            assert!(Arc::ptr_eq(&batches, &scene.batches_in_view(&document, &camera)));
            let list = drawn(&batches);
            let triangles: HashMap<_, _> = list.iter().copied().collect();
            assert!(triangles.len() == list.len() && list.len() < places.len() * 6 / 10);
            for place in places
                .iter()
                .map(|&it| it + DVec3::X * shift)
                .filter(|&it| frustum.contains_point(it))
            {
                let count = triangles[&place.to_array().map(|x| x as i64)];
                let distance = place.distance(camera.eye());
                assert!((distance > 40.0 || count == full) && (distance < 1800.0 || count <= 48));
            }
        }
    }
}
