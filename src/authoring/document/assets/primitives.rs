//! Cylinders, ramps and stairs. Each fills the unit cube, and is scaled to its size, so that all of
//! a kind share one shape however often they are resized.

use std::f64::consts::TAU;
use std::sync::{Arc, LazyLock, OnceLock};

use glam::{DVec2, DVec3};
use voxwing_runtime::geometry::{Aabb, ConvexHull, Shape, TriangleMesh};

use crate::level::MOST_STEPS;

const CYLINDER_SIDES: u32 = 24;

fn hull(points: impl Iterator<Item = DVec3>) -> Shape {
    let hull = ConvexHull::new(&points.collect::<Vec<_>>()).expect("the points are not flat");
    Shape::Hull(Arc::new(hull))
}

/// A prism along Y.
pub(super) fn cylinder() -> Shape {
    static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
        let angles =
            (0..CYLINDER_SIDES).map(|side| TAU * f64::from(side) / f64::from(CYLINDER_SIDES));
        // Rounded, since sines differ in their last bit from one system to another.
        let rim = angles.map(|angle| (DVec2::from_angle(angle) * 1e9).round() / 2e9);
        hull(rim.flat_map(|at| [-0.5, 0.5].map(|y| DVec3::new(at.x, y, at.y))))
    });
    SHAPE.clone()
}

/// It rises toward +X.
pub(super) fn ramp() -> Shape {
    static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
        let corners = Aabb::from_center_size(DVec3::ZERO, DVec3::ONE).corners();
        hull(corners.into_iter().filter(|corner| corner.y < 0.0 || corner.x > 0.0))
    });
    SHAPE.clone()
}

/// They rise toward +X.
pub(super) fn stairs(steps: u32) -> Shape {
    static SHAPES: [OnceLock<Shape>; MOST_STEPS as usize] = [const { OnceLock::new() }; _];
    let steps = steps.clamp(1, MOST_STEPS);
    let build = || {
        // The profile, anticlockwise from the corner under the top step, which sees all the others.
        let treads = (1..=steps).rev().flat_map(|step| [[step, step], [step - 1, step]]);
        let profile: Vec<[u32; 2]> =
            [[steps, 0]].into_iter().chain(treads).chain([[0, 0]]).collect();
        let place = |corner: [u32; 2]| DVec2::from(corner.map(f64::from)) / f64::from(steps) - 0.5;
        let side = |z: f64| profile.iter().map(move |&corner| place(corner).extend(z));
        let count = profile.len() as u32;
        let mut indices = Vec::new();
        for (from, to) in (0..count).map(|from| (from, (from + 1) % count)) {
            indices.extend([[from, count + from, count + to], [from, count + to, to]]);
            if from != 0 && to != 0 {
                indices.extend([[0, from, to], [count, count + to, count + from]]);
            }
        }
        let mesh = TriangleMesh::new(side(0.5).chain(side(-0.5)).collect(), indices);
        Shape::Mesh(Arc::new(mesh.expect("the indices are of the profile")))
    };
    SHAPES[steps as usize - 1].get_or_init(build).clone()
}
