//! Shapes, and where they stand.

use std::mem::MaybeUninit;
use std::sync::Arc;

use voxwing_runtime as runtime;
use voxwing_runtime::geometry::{self, Collider, ConvexHull, Heightfield, TriangleMesh};
use voxwing_runtime::glam::DVec3;

use crate::arguments::{self, Growable, invalid, known_flags, make, required};
use crate::space::{Converter, Quat, Vec3};
use crate::status::{Outcome, Status};

/// What an obstacle is made of, about its own origin, in the axes and units of the baker that uses
/// it. It never changes, so any number of obstacles and threads may share one.
pub struct Shape(pub(crate) geometry::Shape);

/// A closed mesh is blocked inside too. An open mesh is always a shell, and other shapes are always
/// solid.
pub const VOXWING_OBSTACLE_SOLID: u32 = 1;

/// A shape and where it stands: scale, then rotation, then position.
#[repr(C)]
pub struct Obstacle {
    pub struct_size: u32,
    /// Any of the `VOXWING_OBSTACLE_` flags.
    pub flags: u32,
    pub shape: *const Shape,
    pub position: Vec3,
    pub rotation: Quat,
    /// A negative factor mirrors. All zero means (1, 1, 1).
    pub scale: Vec3,
}

// SAFETY: it is numbers and a raw pointer, and ends in no padding.
unsafe impl Growable for Obstacle {}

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

/// Terrain, solid below its surface, with its heights along your Y axis. They come in `rows` of
/// `columns`, centred on the origin: the first row is at -Z, and the first column at -X. The sizes are
/// from the first to the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_shape_heightfield(
    heights: *const f32,
    columns: u32,
    rows: u32,
    size_x: f64,
    size_z: f64,
    shape: Option<&mut MaybeUninit<*mut Shape>>,
) -> Status {
    make(shape, "shape", || {
        let count = (columns as usize).saturating_mul(rows as usize);
        // SAFETY: the header's rules for pointers.
        let heights = unsafe { arguments::array(heights, count, "heights") }?;
        let terrain = Heightfield::new(columns, heights.to_vec(), [size_x, size_z].into());
        Ok(Shape(geometry::Shape::Heightfield(Arc::new(terrain.map_err(invalid)?))))
    })
}

/// Frees it. Obstacles that have this shape keep it.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_shape_free(shape: Option<Box<Shape>>) {
    drop(shape);
}

/// # Safety
/// The header's rules for pointers.
pub(crate) unsafe fn obstacle_in(
    obstacle: *const Obstacle,
    space: &Converter,
) -> Outcome<runtime::Obstacle> {
    // SAFETY: the caller's promise.
    let obstacle = unsafe { arguments::read(obstacle, "obstacle") }?;
    // SAFETY: the same.
    let Shape(shape) = required(unsafe { obstacle.shape.as_ref() }, "obstacle->shape")?;
    let solid = known_flags(obstacle.flags, VOXWING_OBSTACLE_SOLID)? != 0;
    let scale = DVec3::from(obstacle.scale);
    let scale = if scale == DVec3::ZERO { DVec3::ONE } else { scale };
    let transform = space.transform_in(obstacle.position, obstacle.rotation, scale);
    let collider = Collider::new(shape.clone(), transform);
    Ok(runtime::Obstacle { collider, solid })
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
