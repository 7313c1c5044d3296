//! Sorts objects into batches: near neighbours of one shape, which one call can draw.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3, IVec3};
use voxwing_runtime::geometry::Shape;

use super::{Color, Surface};
use crate::document::{Document, ObjectId};
use crate::level::Role;

/// The side, in metres, of the cells by which objects are grouped.
const CELL_SIDE: f64 = 64.0;
/// Capsules within about 1% of the same proportions share a surface, stretched to fit.
const CAPSULE_STEPS: f64 = 100.0;

/// About a millisecond of building surfaces. Any more in one update is left to a worker.
const TRIANGLES_PER_UPDATE: usize = 5000;

const PRIMITIVE: Color = Color::rgb(214, 204, 188);
const MESH: Color = Color::rgb(196, 203, 214);
const TERRAIN: Color = Color::rgb(158, 184, 118);
const MOVING: Color = Color::rgb(70, 156, 170);
const IGNORED: Color = Color::rgb(150, 200, 190);
const MISSING: Color = Color::rgb(255, 70, 200);

/// What the objects of a batch have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Look {
    pub selected: bool,
    /// Their front faces are seen clockwise.
    pub mirrored: bool,
    /// They have an inside.
    pub solid: bool,
}

/// One surface and the places at which to draw it. It is replaced, never changed.
#[derive(Debug)]
pub struct Batch {
    pub surface: Arc<Surface>,
    pub origin: DVec3,
    /// For each instance, the three rows of its transform, measured from `origin`, then its colour.
    pub rows: [Vec<[f32; 4]>; 4],
    pub look: Look,
}

/// A surface that many objects can share. Hulls and meshes go by their address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Model {
    Cube,
    /// By the logarithm of its height over its width, in steps; a sphere is 0.
    Capsule(u32),
    Shared(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Instanced(Model),
    /// Hulls are small and all different, so those of one colour are joined into one surface.
    Joined(Color),
}

/// Objects with equal keys may share a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    cell: IVec3,
    kind: Kind,
    look: Look,
}

/// An object as it is drawn.
pub(super) struct Member {
    pub id: ObjectId,
    surface: Arc<Surface>,
    transform: DAffine3,
    color: Color,
}

/// The surfaces in use, each beside its shape, which keeps its address from being reused.
#[derive(Default)]
pub(super) struct Models {
    surfaces: HashMap<Model, (Shape, Arc<Surface>)>,
    count_after_pruning: usize,
    /// The triangles of the surfaces that have been built in this update.
    pub spent: usize,
}

/// Surfaces on their way to or from a worker.
pub(super) struct OrderedModels(HashMap<Model, (Shape, Arc<Surface>)>);

impl OrderedModels {
    pub fn new<'a>(shapes: impl Iterator<Item = &'a Shape>) -> Self {
        Self(
            shapes
                .map(model_of)
                .map(|(model, shape, _)| (model, (shape, Arc::default())))
                .collect(),
        )
    }

    pub fn build(&mut self) {
        self.0.values_mut().for_each(|(shape, it)| *it = Arc::new(Surface::of(shape)));
    }
}

impl Models {
    /// Whether an object can be drawn without holding up the frame. If so, its cost is counted.
    pub fn can_afford(&mut self, document: &Document, id: ObjectId) -> bool {
        let shape = document.collider(id).filter(|_| document.is_visible(id)).map(|it| &it.shape);
        // Terrain has a builder of its own.
        let shape = shape.filter(|it| !matches!(it, Shape::Heightfield(_)));
        let is_dear = |it: &&Shape| !it.is_convex() && !self.surfaces.contains_key(&model_of(it).0);
        let Some(shape) = shape.filter(is_dear) else { return true };
        // Voxels list no meshes, and their triangles are not known until they are built.
        let triangles: usize = shape.meshes().map(|(mesh, _)| mesh.indices().len()).sum();
        let is_affordable = triangles > 0 && self.spent + triangles <= TRIANGLES_PER_UPDATE;
        self.spent += if is_affordable { triangles } else { 0 };
        is_affordable
    }

    pub fn take_in(&mut self, built: OrderedModels) {
        self.surfaces.extend(built.0);
    }

    /// `None` if the object is hidden or gone.
    pub fn member(&mut self, document: &Document, id: ObjectId) -> Option<(Key, Member)> {
        let ((color, look), collider) = appearance(document, id).zip(document.collider(id))?;
        let (model, shape, scale) = model_of(&collider.shape);
        let transform = collider.transform.affine() * DAffine3::from_scale(scale);
        let build = || (shape.clone(), Arc::new(Surface::of(&shape)));
        let surface = Arc::clone(&self.surfaces.entry(model).or_insert_with(build).1);
        let key = Key {
            cell: (transform.transform_point3(surface.origin) / CELL_SIDE).round().as_ivec3(),
            kind: if matches!(shape, Shape::Hull(_)) {
                Kind::Joined(color)
            } else {
                Kind::Instanced(model)
            },
            look,
        };
        Some((key, Member { id, surface, transform, color }))
    }

    /// Drops unused surfaces, but only when their number has doubled, so the cost is spread thin.
    pub fn prune(&mut self) {
        if self.surfaces.len() > 2 * self.count_after_pruning {
            self.prune_now();
        }
    }

    pub fn prune_now(&mut self) {
        self.surfaces.retain(|_, (_, surface)| Arc::strong_count(surface) > 1);
        self.count_after_pruning = self.surfaces.len();
    }
}

/// `None` if the object is hidden or gone.
pub(super) fn appearance(document: &Document, id: ObjectId) -> Option<(Color, Look)> {
    let object = document.get(id).filter(|object| !object.hidden)?;
    let collider = document.collider(id)?;
    let is_mesh = object.mesh().is_some();
    let color = match object.color {
        _ if document.missing(id).is_some() => MISSING,
        Some([red, green, blue]) => Color::rgb(red, green, blue),
        None if object.navigation == Role::Ignore => IGNORED,
        None if object.navigation.moves() => MOVING,
        None if matches!(collider.shape, Shape::Heightfield(_)) => TERRAIN,
        None if is_mesh => MESH,
        None => PRIMITIVE,
    };
    let look = Look {
        selected: document.selection().contains(id),
        mirrored: collider.transform.affine().matrix3.determinant() < 0.0,
        solid: document.is_solid(id),
    };
    Some((color, look))
}

/// The model that stands for a shape, the model's own shape, and the scale that makes it fit.
fn model_of(shape: &Shape) -> (Model, Shape, DVec3) {
    let shared = |address| (Model::Shared(address), shape.clone(), DVec3::ONE);
    match shape {
        Shape::Sphere { .. } | Shape::Capsule { .. } => {
            let size = shape.local_bounds().size();
            let steps = ((size.y / size.x).ln() * CAPSULE_STEPS).round() as u32;
            let height = (f64::from(steps) / CAPSULE_STEPS).exp();
            (
                Model::Capsule(steps),
                Shape::Capsule { radius: 0.5, height },
                size.with_y(size.y / height),
            )
        }
        Shape::Hull(hull) => shared(Arc::as_ptr(hull).addr()),
        Shape::Mesh(mesh) => shared(Arc::as_ptr(mesh).addr()),
        Shape::Voxels(map) => shared(Arc::as_ptr(map).addr()),
        Shape::Compound(compound) => shared(Arc::as_ptr(compound).addr()),
        // A box, or a kind of shape with no model of its own.
        _ => (Model::Cube, Shape::Box { size: DVec3::ONE }, shape.local_bounds().size()),
    }
}

impl Batch {
    /// `None` if there is nothing to draw.
    pub(super) fn new(key: &Key, members: &[Member]) -> Option<Self> {
        let origin = key.cell.as_dvec3() * CELL_SIDE;
        let surface = match key.kind {
            Kind::Instanced(_) => Arc::clone(&members.first()?.surface),
            Kind::Joined(_) => {
                let mut joined = Surface { origin, ..Surface::default() };
                members.iter().for_each(|member| joined.append(&member.surface, &member.transform));
                Arc::new(joined)
            }
        };
        let mut batch = Self { surface, origin, rows: Default::default(), look: key.look };
        match key.kind {
            Kind::Instanced(_) => {
                members.iter().for_each(|member| batch.push(&member.transform, member.color))
            }
            Kind::Joined(color) => batch.push(&DAffine3::IDENTITY, color),
        }
        (!batch.surface.positions.is_empty()).then_some(batch)
    }

    pub(super) fn push(&mut self, transform: &DAffine3, color: Color) {
        let offset = transform.transform_point3(self.surface.origin) - self.origin;
        for axis in 0..3 {
            self.rows[axis]
                .push(transform.matrix3.row(axis).extend(offset[axis]).as_vec4().to_array());
        }
        self.rows[3].push(color.0.map(|channel| f32::from(channel) / 255.0));
    }
}
