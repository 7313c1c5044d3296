//! Taking boxes out of shapes: what an opening does to a wall.
//!
//! Start at [`subtract`]. Each triangle is clipped by the box's six planes, and keeps what lies
//! outside any of them (`clip`). That is all for a shell. A solid would now be open round the hole,
//! so each face of the box is filled in where it runs through the solid (`caps`). Wherever an edge
//! is split, the triangle on its other side is split too (`seams`), so a closed mesh stays closed.

mod caps;
mod clip;
mod hole;
mod seams;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use glam::{DVec3, IVec3};
use voxwing_runtime::geometry::{Compound, Shape, Triangle, TriangleMesh, VoxelMap};

use caps::Inside;
use clip::Clipped;
pub use hole::Hole;
use seams::{Builder, Seams};

/// Up to about this many triangles, a cut is made between two frames of a drag.
const QUICK_TRIANGLES: usize = 4096;

/// What some holes leave of a shape.
#[derive(Clone, Debug)]
pub enum Remains {
    /// None of them reaches into it.
    Whole,
    Part(Shape),
    Nothing,
}

/// Whether cutting the shape is too slow for the UI thread.
pub fn is_slow_to_cut(shape: &Shape) -> bool {
    let triangles: usize = shape.meshes().map(|(mesh, _)| mesh.indices().len()).sum();
    triangles > QUICK_TRIANGLES || matches!(shape, Shape::Voxels(_))
}

/// What is left of `shape` outside `holes`, and for each hole whether it reached into the shape.
pub fn cut(shape: &Shape, solid: bool, holes: &[Hole]) -> (Remains, Vec<bool>) {
    let mut reached = vec![false; holes.len()];
    let remains = match shape {
        // A height for each place cannot describe a tunnel.
        Shape::Heightfield(_) => Remains::Whole,
        Shape::Compound(compound) => cut_instances(compound, solid, holes, &mut reached),
        _ => match cut_mesh(&boundary(shape), solid, holes, &mut reached) {
            None => Remains::Whole,
            Some(mesh) if mesh.indices().is_empty() => Remains::Nothing,
            Some(mesh) => Remains::Part(Shape::Mesh(Arc::new(mesh))),
        },
    };
    (remains, reached)
}

/// Only an instance that is cut gets a mesh of its own. The rest go on sharing theirs.
fn cut_instances(
    compound: &Compound,
    solid: bool,
    holes: &[Hole],
    reached: &mut [bool],
) -> Remains {
    let mut instances = compound.instances().to_vec();
    for instance in &mut instances {
        if holes.iter().any(|hole| hole.bounds.overlaps(&instance.bounds())) {
            let own: Vec<Hole> = holes.iter().map(|hole| hole.within(&instance.place)).collect();
            if let Some(mesh) = cut_mesh(&instance.mesh, solid || instance.solid, &own, reached) {
                instance.mesh = Arc::new(mesh);
            }
        }
    }
    match reached.contains(&true).then(|| Compound::new(instances)) {
        Some(Ok(left)) if left.instances().is_empty() => Remains::Nothing,
        Some(Ok(left)) => Remains::Part(Shape::Compound(Arc::new(left))),
        _ => Remains::Whole,
    }
}

/// `None` if no hole reaches it. Marks those that do.
fn cut_mesh(
    whole: &TriangleMesh,
    solid: bool,
    holes: &[Hole],
    reached: &mut [bool],
) -> Option<TriangleMesh> {
    let solid = solid && whole.is_closed();
    let mut reaching = Vec::new();
    for (hole, reached) in holes.iter().zip(reached).filter(|(hole, _)| hole.reaches(whole, solid))
    {
        reaching.push(hole.after(reaching.len()));
        *reached = true;
    }
    let (first, rest) = reaching.split_first()?;
    let subtract_all = |mesh: &TriangleMesh, inside| {
        rest.iter().fold(subtract(mesh, inside, first), |left, hole| subtract(&left, inside, hole))
    };
    match solid.then(|| one_side_of(whole)) {
        None => Some(subtract_all(whole, None)),
        Some(None) => Some(subtract_all(whole, Some(Inside::Winding))),
        Some(Some(one_side)) => two_sided(&subtract_all(&one_side, Some(Inside::EvenOdd))),
    }
}

/// Of a mesh in which each face has a reversed twin, one of each pair. Twins would cancel in every
/// count, and leave no inside to close.
fn one_side_of(mesh: &TriangleMesh) -> Option<TriangleMesh> {
    const ASKEW: DVec3 = DVec3::new(0.8191, 0.6710, 0.5497);
    let (apex, size) = (mesh.bounds().center(), mesh.bounds().size());
    let volume = |triangle: Triangle| triangle.area() * triangle.normal().dot(triangle.0[0] - apex);
    if mesh.triangles().map(volume).sum::<f64>().abs() > 1e-9 * size.element_product() {
        return None;
    }
    let facing =
        mesh.indices().iter().zip(mesh.triangles()).filter(|(_, it)| it.normal().dot(ASKEW) > 0.0);
    let half =
        TriangleMesh::new(mesh.vertices().to_vec(), facing.map(|(corners, _)| *corners).collect());
    half.ok().filter(TriangleMesh::is_closed)
}

fn two_sided(mesh: &TriangleMesh) -> Option<TriangleMesh> {
    let twins = mesh.indices().iter().flat_map(|&[a, b, c]| [[a, b, c], [a, c, b]]);
    TriangleMesh::new(mesh.vertices().to_vec(), twins.collect()).ok()
}

/// `inside` is `None` for a shell.
fn subtract(mesh: &TriangleMesh, inside: Option<Inside>, hole: &Hole) -> TriangleMesh {
    let solid = inside.is_some();
    let mut seams = Seams::default();
    let mut rims: [Vec<_>; 6] = Default::default();
    let (mut untouched, mut polygons) = (Vec::new(), Vec::new());
    for (&corners, triangle) in mesh.indices().iter().zip(mesh.triangles()) {
        // A solid's rims are followed even far from the hole: they say what is inside the solid.
        if !solid && hole.misses(&triangle) {
            untouched.push(corners);
            continue;
        }
        let clipped = Clipped::new(&triangle, hole);
        clipped.rims.iter().for_each(|&(face, edge)| rims[face].push(edge));
        if clipped.inside.is_empty() || !solid && hole.is_lined_by(&triangle, &clipped.inside) {
            untouched.push(corners);
        } else {
            clipped.splits.into_iter().for_each(|(edge, point)| seams.split(edge, [point]));
            polygons.extend(clipped.outside);
        }
    }
    if let Some(inside) = inside {
        polygons.extend(caps::fill(&rims, hole, inside, &mut seams));
    }
    let mut builder = Builder::new(mesh.vertices(), &seams);
    untouched.into_iter().for_each(|corners| builder.keep(corners));
    polygons.iter().for_each(|polygon| builder.add(polygon));
    builder.finish().unwrap_or_else(|| mesh.clone())
}

/// Triangles round the whole of a shape, closed if it has an inside.
fn boundary(shape: &Shape) -> Cow<'_, TriangleMesh> {
    let own = match shape {
        Shape::Sphere { radius } | Shape::Capsule { radius, .. } => circumscribed(shape, *radius),
        Shape::Voxels(map) => squares(map),
        _ => None,
    };
    own.map_or_else(|| shape.surface(), Cow::Owned)
}

/// A round shape's triangles lie just inside it. These are enlarged until none does, since a wall
/// may be baked a little too thick but never too thin.
fn circumscribed(shape: &Shape, radius: f64) -> Option<TriangleMesh> {
    let inscribed = shape.surface();
    let half_length = shape.local_bounds().max.y - radius;
    let shortfalls = inscribed.triangles().map(|triangle| {
        let normal = triangle.normal();
        (radius + half_length * normal.y.abs()) / normal.dot(triangle.0[0])
    });
    let factor = shortfalls.filter(|factor| factor.is_finite()).fold(1.0, f64::max);
    let vertices = inscribed.vertices().iter().map(|vertex| vertex * factor).collect();
    TriangleMesh::new(vertices, inscribed.indices().to_vec()).ok()
}

/// A voxel map's own surface is of merged faces, which do not meet corner to corner. This has a
/// square for each bare side of a voxel.
fn squares(map: &VoxelMap) -> Option<TriangleMesh> {
    let filled: HashSet<IVec3> = map.voxels().iter().map(|voxel| voxel.as_ivec3()).collect();
    let mut vertices = Vec::new();
    for voxel in map.voxels().iter().map(|voxel| voxel.as_ivec3()) {
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1), (axis, -1)]) {
            let outward = IVec3::AXES[axis] * sign;
            if !filled.contains(&(voxel + outward)) {
                let middle = voxel.as_dvec3() + 0.5 + outward.as_dvec3() / 2.0;
                let u = DVec3::AXES[(axis + 1) % 3] / 2.0;
                let v = outward.as_dvec3().cross(u);
                vertices.extend([u + v, v - u, -u - v, u - v].map(|corner| middle + corner));
            }
        }
    }
    let firsts = (0..vertices.len() as u32).step_by(4);
    let indices = firsts.flat_map(|at| [[at, at + 1, at + 2], [at, at + 2, at + 3]]).collect();
    TriangleMesh::new(vertices, indices).ok()
}
