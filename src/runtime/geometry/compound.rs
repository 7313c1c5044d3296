//! Many placed meshes as one shape: a forest, or a map's solid brushes with its open patches.
//!
//! This is the two-level tree of ray tracers. The upper level finds the instances near a query,
//! which then moves into each mesh's own space and descends that mesh's tree. So a mesh and its
//! tree are stored once, however often it is placed.

use std::fmt;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{Aabb, GeometryError, Ray, RayHit, TriangleMesh};
use crate::tree::AabbTree;

/// One placing of a mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// Shared with the mesh's other instances.
    pub mesh: Arc<TriangleMesh>,
    /// From the mesh's space to the compound's. It may mirror and shear.
    pub place: DAffine3,
    /// Whether a closed mesh blocks its inside even where the obstacle is not marked solid.
    pub solid: bool,
}

impl Instance {
    /// A shell in its place. Set [`Self::solid`] to fill it.
    pub fn new(mesh: Arc<TriangleMesh>, place: DAffine3) -> Self {
        Self { mesh, place, solid: false }
    }

    /// The mesh's own box, placed: looser than the least box if it is turned.
    pub fn bounds(&self) -> Aabb {
        self.mesh.bounds().transformed(&self.place)
    }

    fn raycast(
        &self,
        ray: &Ray,
        max_distance: f64,
        accept: &mut impl FnMut(&RayHit) -> bool,
    ) -> Option<RayHit> {
        let inverse = self.place.inverse();
        let placed = |hit: &RayHit| RayHit {
            point: ray.at(hit.distance),
            normal: (inverse.matrix3.transpose() * hit.normal).normalize_or_zero(),
            ..*hit
        };
        let local = ray.transformed(&inverse);
        Some(placed(&self.mesh.raycast(&local, max_distance, |hit| accept(&placed(hit)))?))
    }
}

/// Instances of meshes, with a tree for finding them.
pub struct Compound {
    instances: Vec<Instance>,
    tree: AabbTree,
    bounds: Aabb,
}

impl Compound {
    /// A compound of the instances. Those with no triangles are dropped.
    ///
    /// # Errors
    /// If an instance's place is not finite.
    pub fn new(mut instances: Vec<Instance>) -> Result<Self, GeometryError> {
        instances.retain(|instance| !instance.mesh.indices().is_empty());
        for (index, instance) in instances.iter_mut().enumerate() {
            if !instance.place.is_finite() || !instance.bounds().size().is_finite() {
                return Err(GeometryError::NotFinite { index });
            }
            // No query can move into the space of a mesh that is squashed flat, so it is copied.
            let volume = instance.place.matrix3.determinant();
            if !volume.is_normal() || !instance.place.inverse().is_finite() {
                instance.mesh = Arc::new(TriangleMesh::joined([&*instance])?);
                instance.place = DAffine3::IDENTITY;
            }
        }
        let mut tree = AabbTree::with_margin(0.0);
        tree.insert_many(instances.iter().map(Instance::bounds).zip(0..));
        let bounds = instances.iter().fold(Aabb::EMPTY, |all, one| all.union(&one.bounds()));
        Ok(Self { instances, tree, bounds })
    }

    /// The instances, in the order given.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The tree of the instances' boxes, with their indices as ids.
    pub fn tree(&self) -> &AabbTree {
        &self.tree
    }

    /// A box round every instance.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Visits every instance whose box overlaps `region`.
    pub fn for_each_in<'a>(&'a self, region: &Aabb, mut visit: impl FnMut(&'a Instance)) {
        self.tree.query_box(region, |index| visit(&self.instances[index as usize]));
    }

    /// Whether a point is inside a closed instance: a solid one, or any if `all_solid`.
    pub(super) fn contains(&self, point: DVec3, all_solid: bool) -> bool {
        let mut inside = false;
        self.for_each_in(&Aabb::new(point, point), |Instance { mesh, place, solid }| {
            inside = inside
                || (*solid || all_solid)
                    && mesh.is_closed()
                    && mesh.contains(place.inverse().transform_point3(point));
        });
        inside
    }

    pub(super) fn raycast(
        &self,
        ray: &Ray,
        max_distance: f64,
        mut accept: impl FnMut(&RayHit) -> bool,
    ) -> Option<RayHit> {
        let mut nearest: Option<RayHit> = None;
        self.tree.query_ray(ray, max_distance, |index| {
            let reach = nearest.map_or(max_distance, |hit| hit.distance);
            let hit = self.instances[index as usize].raycast(ray, reach, &mut accept)?;
            Some(nearest.insert(hit).distance)
        });
        nearest
    }
}

impl TriangleMesh {
    /// Copies of the instances' triangles, in place, as one mesh. Mirrored ones still face out.
    ///
    /// # Errors
    /// If a vertex is not finite once it is placed.
    pub fn joined<'a>(
        instances: impl IntoIterator<Item = &'a Instance>,
    ) -> Result<Self, GeometryError> {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for Instance { mesh, place, .. } in instances {
            let (first, mirrored) = (vertices.len() as u32, place.matrix3.determinant() < 0.0);
            vertices.extend(mesh.vertices().iter().map(|&vertex| place.transform_point3(vertex)));
            let facing_out = |&[a, b, c]: &[u32; 3]| if mirrored { [a, c, b] } else { [a, b, c] };
            indices.extend(mesh.indices().iter().map(|it| facing_out(it).map(|i| first + i)));
        }
        Self::new(vertices, indices)
    }
}

impl fmt::Debug for Compound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Compound"))
            .field("instances", &self.instances.len())
            .field("bounds", &self.bounds)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use glam::DQuat;

    use super::*;
    use crate::collision::contact;
    use crate::geometry::{Collider, Shape, Transform};

    #[test]
    fn a_compound_answers_as_the_copies_of_its_triangles_do() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut vector = |size: f64| DVec3::from([0; 3].map(|_| (random.f64() - 0.5) * size));
        let cube = Arc::new(Shape::Box { size: DVec3::ONE }.surface().into_owned());
        let mut instances: Vec<Instance> = (0..40)
            .map(|_| {
                let turn = DAffine3::from_quat(DQuat::from_scaled_axis(vector(6.0)));
                let stretch = DAffine3::from_scale(vector(8.0));
                Instance::new(
                    cube.clone(),
                    DAffine3::from_translation(vector(9.0)) * stretch * turn,
                )
            })
            .collect();
        instances[0].place.matrix3.y_axis = DVec3::ZERO;
        let transform = Transform {
            position: vector(2.0),
            rotation: DQuat::from_scaled_axis(vector(6.0)),
            scale: DVec3::new(1.0, -0.7, 1.4),
        };
        let copies = Shape::Mesh(Arc::new(TriangleMesh::joined(&instances).unwrap()));
        let compound = Shape::Compound(Arc::new(Compound::new(instances).unwrap()));
        let [copies, compound] = [copies, compound].map(|shape| Collider::new(shape, transform));
        let mut seen = [0; 3];
        for _ in 0..400 {
            let ray = Ray::new(vector(12.0), vector(1.0).normalize());
            let [a, b] = [&copies, &compound].map(|it| it.raycast(&ray, 30.0, |it| !it.back_face));
            assert_eq!(a.is_some(), b.is_some());
            if let Some((a, b)) = a.zip(b) {
                assert!(a.point.abs_diff_eq(b.point, 1e-7) && a.normal.abs_diff_eq(b.normal, 1e-7));
            }
            let inside = copies.contains(ray.origin);
            assert_eq!(compound.contains(ray.origin), inside);
            assert!(!compound.is_solid_at(ray.origin, false));

            let place = Transform::from_position(ray.origin);
            let ball = Collider::new(Shape::Sphere { radius: 0.4 }, place);
            let depths =
                [&copies, &compound].map(|it| contact(it, &ball).map_or(-1.0, |c| c.depth));
            assert!((depths[0] - depths[1]).abs() < 1e-7, "{depths:?}");
            for (count, happened) in seen.iter_mut().zip([a.is_some(), inside, depths[0] > 0.0]) {
                *count += u32::from(happened);
            }
        }
        assert!(seen.iter().all(|count| (10..390).contains(count)), "{seen:?}");
    }
}
