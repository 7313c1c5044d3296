//! One shape from a model's chosen parts.
//!
//! One large mesh is quicker to bake and draw than many small ones, and its pieces may close one
//! another's holes. So meshes are joined, as long as that means few copies. Those placed often
//! stay instances of one stored mesh, so a forest costs one tree and a matrix for each.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DAffine3, DMat3};
use voxwing_runtime::geometry::{Compound, GeometryError, Instance, Shape, TriangleMesh};

/// The most triangles that joining may add, beyond one copy of each mesh.
const MOST_COPIED_TRIANGLES: usize = 200_000;

pub(super) fn assemble<'a>(
    instances: impl Iterator<Item = &'a Instance> + Clone,
    to_metres: DMat3,
) -> Result<Shape, GeometryError> {
    let shared = too_dear_to_copy(instances.clone());
    let in_metres = |instance: &Instance| {
        let mut instance = instance.clone();
        instance.place = DAffine3::from_mat3(to_metres) * instance.place;
        instance
    };
    let (mut kept, copied): (Vec<_>, Vec<_>) =
        instances.map(in_metres).partition(|it| shared.contains(&Arc::as_ptr(&it.mesh)));
    for solid in [false, true] {
        let mesh = Arc::new(TriangleMesh::joined(copied.iter().filter(|it| it.solid == solid))?);
        if kept.is_empty() && !solid && copied.iter().all(|it| !it.solid) {
            return Ok(Shape::Mesh(mesh));
        }
        let mut joined = Instance::new(mesh, DAffine3::IDENTITY);
        joined.solid = solid;
        kept.push(joined);
    }
    Ok(Shape::Compound(Arc::new(Compound::new(kept)?)))
}

/// The meshes that are left when the allowance has been spent on those cheapest to copy.
fn too_dear_to_copy<'a>(
    instances: impl Iterator<Item = &'a Instance>,
) -> HashSet<*const TriangleMesh> {
    let mut costs = HashMap::new();
    for (order, Instance { mesh, .. }) in instances.enumerate() {
        let entry = costs.entry(Arc::as_ptr(mesh));
        entry.and_modify(|(copies, _)| *copies += mesh.indices().len()).or_insert((0, order));
    }
    // Ties go by the file's order, so that the result does not depend on addresses.
    let mut costs: Vec<_> = costs.into_iter().collect();
    costs.sort_unstable_by_key(|&(_, cost)| cost);
    let mut spent = 0;
    let is_affordable = |&(_, (copies, _)): &(_, (usize, usize))| {
        spent += copies;
        spent <= MOST_COPIED_TRIANGLES
    };
    costs.into_iter().skip_while(is_affordable).map(|(mesh, _)| mesh).collect()
}
