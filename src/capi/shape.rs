//! The shapes of obstacles.

use std::mem::MaybeUninit;
use std::sync::Arc;

use voxwing_runtime::geometry::{self, ConvexHull, TriangleMesh};
use voxwing_runtime::glam::DVec3;

use crate::arguments::{self, invalid, make};
use crate::space::Vec3;
use crate::status::{Outcome, Status};

/// What an obstacle is made of, about its own origin, in the axes and units of the baker that uses
/// it. It never changes, so any number of obstacles and threads may share one.
pub struct Shape(pub(crate) geometry::Shape);

/// A solid box about the origin, by the full lengths of its sides.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_shape_box(
    size: Vec3,
    shape: Option<&mut MaybeUninit<*mut Shape>>,
) -> Status {
    make(shape, "shape", || {
        check_lengths(&[size.x, size.y, size.z], "size")?;
        Ok(Shape(geometry::Shape::Box { size: size.into() }))
    })
}

/// A solid capsule about the origin and along your Y axis. `height` is from tip to tip; at twice the
/// radius or less, this is a sphere.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_shape_capsule(
    radius: f64,
    height: f64,
    shape: Option<&mut MaybeUninit<*mut Shape>>,
) -> Status {
    make(shape, "shape", || {
        check_lengths(&[radius], "radius")?;
        check_lengths(&[height], "height")?;
        Ok(Shape(geometry::Shape::Capsule { radius, height }))
    })
}

/// The least convex solid round some points. `vertices` holds three floats for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_shape_hull(
    vertices: *const f32,
    vertex_count: usize,
    shape: Option<&mut MaybeUninit<*mut Shape>>,
) -> Status {
    make(shape, "shape", || {
        // SAFETY: the header's rules for pointers.
        let points = unsafe { points(vertices, vertex_count) }?;
        let hull = ConvexHull::new(&points).map_err(invalid)?;
        Ok(Shape(geometry::Shape::Hull(Arc::new(hull))))
    })
}

/// Any triangles; both sides block. `vertices` holds three floats for each vertex, and `indices`
/// three numbers for each triangle. Both are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_shape_mesh(
    vertices: *const f32,
    vertex_count: usize,
    indices: *const u32,
    triangle_count: usize,
    shape: Option<&mut MaybeUninit<*mut Shape>>,
) -> Status {
    make(shape, "shape", || {
        // SAFETY: the header's rules for pointers.
        let (points, triangles) = unsafe {
            let triangles = arguments::array(indices.cast::<[u32; 3]>(), triangle_count, "indices");
            (points(vertices, vertex_count)?, triangles?)
        };
        let mesh = TriangleMesh::new(points, triangles.to_vec()).map_err(invalid)?;
        Ok(Shape(geometry::Shape::Mesh(Arc::new(mesh))))
    })
}

/// Frees it. Obstacles that have this shape keep it.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_shape_free(shape: Option<Box<Shape>>) {
    drop(shape);
}

fn check_lengths(lengths: &[f64], name: &str) -> Outcome {
    let Some(bad) = lengths.iter().find(|length| !(0.0..=1e15).contains(*length)) else {
        return Ok(());
    };
    Err(invalid(format_args!("`{name}` has the length {bad}; use 0 to 1e15")))
}

/// # Safety
/// `vertices` is null, or points to three floats for each of `count`.
unsafe fn points(vertices: *const f32, count: usize) -> Outcome<Vec<DVec3>> {
    // SAFETY: the caller's promise.
    let vertices = unsafe { arguments::array(vertices.cast::<[f32; 3]>(), count, "vertices") }?;
    Ok(vertices.iter().map(|vertex| DVec3::from(vertex.map(f64::from))).collect())
}
