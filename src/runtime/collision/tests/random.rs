//! Random boxes, shapes and placements.

use std::sync::Arc;

use fastrand::Rng;
use glam::DVec3;

use crate::geometry::{Aabb, Collider, ConvexHull, Shape, Transform, rotation_from_degrees};

pub const FAR: DVec3 = DVec3::new(100_000.0, -100_000.0, 100_000.0);

pub fn point(rng: &mut Rng, reach: f64) -> DVec3 {
    (DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * reach
}

pub fn aabb(rng: &mut Rng, reach: f64, largest: f64) -> Aabb {
    Aabb::from_center_size(point(rng, reach), point(rng, largest).abs())
}

/// One in three is on a coarse grid, where faces and edges are parallel and surfaces just touch.
pub fn transform(rng: &mut Rng, reach: f64) -> Transform {
    let (mut position, mut degrees) = (point(rng, reach), point(rng, 180.0));
    if rng.u8(..3) == 0 {
        (position, degrees) = ((position * 2.0).round() / 2.0, (degrees / 90.0).round() * 90.0);
    }
    let scale = match rng.u8(..4) {
        0 => (point(rng, 1.2).abs() + 0.5) * point(rng, 1.0).signum(),
        1 => DVec3::new(-1.5, 1.5, 1.5),
        _ => DVec3::ONE,
    };
    Transform { position, rotation: rotation_from_degrees(degrees), scale }
}

pub fn cuboid(rng: &mut Rng) -> Shape {
    let size = point(rng, 2.5).abs() + 0.2;
    Shape::Box { size: if rng.bool() { size.ceil() } else { size } }
}

pub fn hull(rng: &mut Rng) -> Shape {
    loop {
        let on_grid = rng.bool();
        let points = (0..rng.usize(4..12)).map(|_| point(rng, 1.4));
        let points: Vec<_> = points.map(|p| if on_grid { p.round() } else { p }).collect();
        if let Ok(hull) = ConvexHull::new(&points) {
            return Shape::Hull(Arc::new(hull));
        }
    }
}

pub fn convex(rng: &mut Rng) -> Shape {
    let radius = f64::from(rng.u8(1..5)) * 0.25;
    match rng.u8(..4) {
        0 => cuboid(rng),
        1 => hull(rng),
        2 => Shape::Sphere { radius },
        _ => Shape::Capsule { radius, height: f64::from(rng.u8(1..6)) },
    }
}

pub fn placed(rng: &mut Rng, shape: fn(&mut Rng) -> Shape, reach: f64) -> Collider {
    Collider::new(shape(rng), transform(rng, reach))
}

pub fn moved(collider: &Collider, offset: DVec3) -> Collider {
    let position = collider.transform.position + offset;
    Collider::new(collider.shape.clone(), Transform { position, ..collider.transform })
}

/// The same surface as loose triangles.
pub fn as_mesh(collider: &Collider) -> Collider {
    Collider::new(Shape::Mesh(Arc::new(collider.shape.surface().into_owned())), collider.transform)
}
