//! A shape as a few lines, or as a coat of paint.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::DVec3;
use voxwing_runtime::geometry::{Collider, Shape, Triangle, TriangleMesh};

use crate::lab::is_mesh;

const SEGMENTS: u32 = 48;
/// Metres.
const COAT: f64 = 0.002;

/// The lines in the world. A mesh has only those of `triangle`.
pub(super) fn edges(collider: &Collider, triangle: Option<Triangle>) -> Vec<[DVec3; 2]> {
    let local = match (&collider.shape, triangle) {
        (_, Some(Triangle([a, b, c]))) => return vec![[a, b], [b, c], [c, a]],
        (Shape::Box { .. } | Shape::Hull(_), _) => creases(&collider.shape.surface()),
        (Shape::Sphere { radius } | Shape::Capsule { radius, .. }, _) => {
            rings(*radius, collider.shape.local_bounds().max.y - radius)
        }
        _ => Vec::new(),
    };
    let affine = collider.transform.affine();
    local.into_iter().map(|ends| ends.map(|end| affine.transform_point3(end))).collect()
}

/// Triangles that face outward, just clear of the surface. A mesh has only `triangle`, both ways up.
pub(super) fn coat(collider: &Collider, triangle: Option<Triangle>) -> Vec<[DVec3; 3]> {
    let reversed = |Triangle([a, b, c])| Triangle([c, b, a]);
    let affine = collider.transform.affine();
    let triangles: Vec<_> = match triangle {
        Some(triangle) => vec![triangle, reversed(triangle)],
        None if is_mesh(collider) => Vec::new(),
        None => (collider.shape.surface().triangles())
            .map(|triangle| triangle.transformed(&affine))
            .map(|it| if affine.matrix3.determinant() < 0.0 { reversed(it) } else { it })
            .collect(),
    };
    triangles.iter().map(|it| it.0.map(|corner| corner + it.normal() * COAT)).collect()
}

/// The edges at which the surface bends.
fn creases(mesh: &TriangleMesh) -> Vec<[DVec3; 2]> {
    let (mut normals, mut edges) = (HashMap::new(), Vec::new());
    for (&[a, b, c], triangle) in mesh.indices().iter().zip(mesh.triangles()) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let other = normals.insert((from.min(to), from.max(to)), triangle.normal());
            if other.is_some_and(|other| other.dot(triangle.normal()) < 1.0 - 1e-9) {
                edges.push([from, to].map(|index| mesh.vertices()[index as usize]));
            }
        }
    }
    edges
}

/// Two outlines from tip to tip, and a ring round each cap.
fn rings(radius: f64, half_length: f64) -> Vec<[DVec3; 2]> {
    let circle = |u: DVec3, v: DVec3, lift: &dyn Fn(DVec3) -> f64| {
        let at = |step: u32| {
            let (sine, cosine) = (TAU * (f64::from(step) + 0.5) / f64::from(SEGMENTS)).sin_cos();
            let point = (u * cosine + v * sine) * radius;
            point + DVec3::Y * lift(point)
        };
        (0..SEGMENTS).map(|step| [at(step), at(step + 1)]).collect::<Vec<_>>()
    };
    let to_its_cap = |point: DVec3| half_length.copysign(point.y);
    [
        circle(DVec3::X, DVec3::Y, &to_its_cap),
        circle(DVec3::Z, DVec3::Y, &to_its_cap),
        circle(DVec3::X, DVec3::Z, &|_| half_length),
        circle(DVec3::X, DVec3::Z, &|_| -half_length),
    ]
    .concat()
}
