//! The kinds of shape, each in its own space.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{
    Aabb, Compound, ConvexHull, Heightfield, Instance, Ray, RayHit, Triangle, TriangleMesh,
    VoxelMap, tessellate,
};

/// What an object is made of. Primitives are centred on the origin. Cloning is cheap, and shapes
/// with shared data are equal only if they share the same data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// A solid box.
    Box {
        /// The full lengths of its sides.
        size: DVec3,
    },
    /// A solid ball.
    Sphere {
        /// In metres.
        radius: f64,
    },
    /// A solid cylinder along Y with round ends.
    Capsule {
        /// In metres.
        radius: f64,
        /// From tip to tip. At twice the radius or less, the capsule is a sphere.
        height: f64,
    },
    /// A convex solid.
    Hull(Arc<ConvexHull>),
    /// Any triangles.
    Mesh(Arc<TriangleMesh>),
    /// Solid unit cubes.
    Voxels(Arc<VoxelMap>),
    /// Meshes placed any number of times, each stored once.
    Compound(Arc<Compound>),
    /// Terrain. Its bounds, contacts and ray hits are those of its surface.
    Heightfield(Arc<Heightfield>),
}

impl Shape {
    /// The least box around the shape.
    pub fn local_bounds(&self) -> Aabb {
        let centred = |size| Aabb::from_center_size(DVec3::ZERO, size);
        match self {
            Self::Box { size } => centred(size.abs()),
            Self::Sphere { radius } => centred(DVec3::splat(2.0 * radius)),
            Self::Capsule { radius, height } => {
                centred(DVec3::splat(2.0 * radius).with_y(height.max(2.0 * radius)))
            }
            Self::Hull(hull) => hull.surface().bounds(),
            Self::Mesh(mesh) => mesh.bounds(),
            Self::Voxels(map) => map.bounds(),
            Self::Compound(compound) => compound.bounds(),
            Self::Heightfield(field) => field.bounds(),
        }
    }

    /// Whether it is a primitive or a hull. Other shapes are tested triangle by triangle.
    pub fn is_convex(&self) -> bool {
        matches!(
            self,
            Self::Box { .. } | Self::Sphere { .. } | Self::Capsule { .. } | Self::Hull(_)
        )
    }

    /// Whether it has an inside, as all but open meshes do. Of a compound, every instance must.
    pub fn is_closed(&self) -> bool {
        self.meshes().all(|(mesh, _)| mesh.is_closed())
    }

    /// A mesh, or each instance of a compound, with its place in the shape. Other shapes have none.
    pub fn meshes(&self) -> impl Iterator<Item = (&Arc<TriangleMesh>, DAffine3)> + Clone {
        let (alone, instances) = match self {
            Self::Mesh(mesh) => (Some((mesh, DAffine3::IDENTITY)), &[][..]),
            Self::Compound(compound) => (None, compound.instances()),
            _ => (None, &[][..]),
        };
        alone.into_iter().chain(instances.iter().map(|instance| (&instance.mesh, instance.place)))
    }

    /// Whether a point is inside. A mesh has an inside only if it is closed.
    pub fn contains(&self, point: DVec3) -> bool {
        match self {
            Self::Box { .. } => self.local_bounds().contains_point(point),
            Self::Sphere { radius } | Self::Capsule { radius, .. } => {
                from_axis(point, self.half_length()).length_squared() <= radius * radius
            }
            Self::Hull(hull) => hull.contains(point),
            Self::Mesh(mesh) => mesh.is_closed() && mesh.contains(point),
            Self::Voxels(map) => map.contains(point),
            Self::Compound(compound) => compound.contains(point, true),
            Self::Heightfield(field) => field.contains(point),
        }
    }

    /// Triangles to draw the shape with. They only approximate a sphere, a capsule or a heightfield.
    /// Those of a compound are copied for each instance, so prefer [`Self::meshes`] there.
    pub fn surface(&self) -> Cow<'_, TriangleMesh> {
        match self {
            Self::Box { .. } => Cow::Owned(tessellate::cuboid(&self.local_bounds())),
            Self::Sphere { radius } | Self::Capsule { radius, .. } => {
                Cow::Owned(tessellate::capsule(*radius, self.half_length()))
            }
            Self::Hull(hull) => Cow::Borrowed(hull.surface()),
            Self::Mesh(mesh) => Cow::Borrowed(mesh),
            Self::Voxels(map) => Cow::Borrowed(map.surface()),
            Self::Compound(compound) => Cow::Owned(
                TriangleMesh::joined(compound.instances())
                    .unwrap_or_else(|_| tessellate::cuboid(&compound.bounds())),
            ),
            Self::Heightfield(field) => Cow::Borrowed(field.outline()),
        }
    }

    /// Visits the triangles of [`surface`](Self::surface) whose boxes overlap `region`, and for a
    /// heightfield its true ones.
    pub fn for_each_triangle_in(&self, region: &Aabb, mut visit: impl FnMut(Triangle)) {
        let visit_if_near = |triangle: Triangle| {
            if triangle.bounds().overlaps(region) {
                visit(triangle);
            }
        };
        self.for_each_triangle(|bounds| bounds.overlaps(region), visit_if_near);
    }

    /// Visits triangles of the surface. `enter` is shown a box around each group of them, large
    /// groups first, and those that it turns down are skipped.
    pub(crate) fn for_each_triangle(
        &self,
        mut enter: impl FnMut(&Aabb) -> bool,
        mut visit: impl FnMut(Triangle),
    ) {
        match self {
            Self::Heightfield(field) => field.for_each_triangle(enter, visit),
            Self::Compound(compound) => compound.tree().traverse(|node| {
                let is_entered = enter(&node.bounds());
                if let Some((index, _)) = node.leaf().filter(|_| is_entered) {
                    let Instance { mesh, place, .. } = &compound.instances()[index as usize];
                    mesh.for_each_triangle(
                        |bounds| enter(&bounds.transformed(place)),
                        |triangle| visit(triangle.transformed(place)),
                    );
                }
                is_entered
            }),
            _ => self.surface().for_each_triangle(enter, visit),
        }
    }

    /// How far the centres of a capsule's caps are from its middle; 0 for other shapes.
    pub(crate) fn half_length(&self) -> f64 {
        match self {
            Self::Capsule { radius, height } => (height * 0.5 - radius).max(0.0),
            _ => 0.0,
        }
    }

    pub(super) fn raycast(
        &self,
        ray: &Ray,
        max_distance: f64,
        accept: impl FnMut(&RayHit) -> bool,
    ) -> Option<RayHit> {
        let crossings = match self {
            Self::Box { size } => {
                let normals = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
                cross_planes(ray, normals.map(|normal| (normal, normal.dot(*size).abs() * 0.5)))
            }
            Self::Sphere { radius } | Self::Capsule { radius, .. } => {
                cross_capsule(ray, *radius, self.half_length())
            }
            Self::Hull(hull) => cross_planes(ray, hull.planes()),
            Self::Mesh(mesh) => return mesh.raycast(ray, max_distance, accept),
            Self::Voxels(map) => return map.surface().raycast(ray, max_distance, accept),
            Self::Compound(compound) => return compound.raycast(ray, max_distance, accept),
            Self::Heightfield(field) => return field.raycast(ray, max_distance, accept),
        };
        (crossings?.into_iter())
            .filter(|(distance, _)| distance.is_finite() && (0.0..=max_distance).contains(distance))
            .map(|(distance, normal)| ray.hit(distance, normal, None))
            .find(accept)
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Box { size: a }, Self::Box { size: b }) => a == b,
            (Self::Sphere { radius: a }, Self::Sphere { radius: b }) => a == b,
            (Self::Capsule { radius, height }, Self::Capsule { radius: r, height: h }) => {
                (radius, height) == (r, h)
            }
            (Self::Hull(a), Self::Hull(b)) => Arc::ptr_eq(a, b),
            (Self::Mesh(a), Self::Mesh(b)) => Arc::ptr_eq(a, b),
            (Self::Voxels(a), Self::Voxels(b)) => Arc::ptr_eq(a, b),
            (Self::Compound(a), Self::Compound(b)) => Arc::ptr_eq(a, b),
            (Self::Heightfield(a), Self::Heightfield(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// Where a line enters and leaves a convex solid: the distance and the outward normal of each.
type Crossings = [(f64, DVec3); 2];

/// The offset of a point from the nearest point of a capsule's axis.
fn from_axis(point: DVec3, half_length: f64) -> DVec3 {
    point - DVec3::Y * point.y.min(half_length).max(-half_length)
}

/// The line is inside from the last plane that it enters to the first that it leaves.
fn cross_planes(ray: &Ray, planes: impl Iterator<Item = (DVec3, f64)>) -> Option<Crossings> {
    let mut entry = (f64::NEG_INFINITY, DVec3::ZERO);
    let mut exit = (f64::INFINITY, DVec3::ZERO);
    for (normal, offset) in planes {
        let (depth, speed) = (offset - normal.dot(ray.origin), normal.dot(ray.direction));
        if speed < 0.0 && depth / speed > entry.0 {
            entry = (depth / speed, normal);
        } else if speed > 0.0 && depth / speed < exit.0 {
            exit = (depth / speed, normal);
        } else if speed == 0.0 && depth < 0.0 {
            return None;
        }
    }
    (entry.0 <= exit.0).then_some([entry, exit])
}

/// A capsule is convex, so its crossings are the first and last of those of its three parts.
fn cross_capsule(ray: &Ray, radius: f64, half_length: f64) -> Option<Crossings> {
    let cap = |y: f64| cross_ball(ray.origin - DVec3::Y * y, ray.direction, radius);
    let side = cross_ball(ray.origin.with_y(0.0), ray.direction.with_y(0.0), radius)
        .filter(|&distance| ray.at(distance).y.abs() <= half_length);
    let all = side.chain(cap(half_length)).chain(cap(-half_length));
    let ends = [all.clone().reduce(f64::min)?, all.reduce(f64::max)?];
    Some(ends.map(|distance| (distance, from_axis(ray.at(distance), half_length))))
}

/// The distances at which a line is `radius` from the origin. Working from its closest approach
/// keeps the precision that the quadratic formula loses far away.
fn cross_ball(origin: DVec3, direction: DVec3, radius: f64) -> impl Iterator<Item = f64> + Clone {
    let squared = direction.length_squared();
    let closest = -origin.dot(direction) / squared;
    let miss = (origin + direction * closest).length_squared();
    let half_chord = ((radius * radius - miss) / squared).sqrt();
    [closest - half_chord, closest + half_chord].into_iter().filter(|distance| distance.is_finite())
}
