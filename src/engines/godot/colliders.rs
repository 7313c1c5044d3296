//! Godot's collision shapes: finding them in a scene, and making obstacles of them.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use godot::prelude::*;
use voxwing_runtime::Obstacle;
use voxwing_runtime::geometry::{
    Collider, Compound, ConvexHull, Instance, Shape, Transform, TriangleMesh,
};
use voxwing_runtime::glam::{DAffine3, DVec3};

use crate::engine::{call, create};
use crate::frame::{Frame, affine, decomposed, point};
use crate::scene;

/// Sides of the prism that stands for a cylinder. It comes out 1% too large, never too small.
const SIDES: u32 = 24;

/// A `Shape3D` in a volume's space.
pub struct Found {
    /// That of its node.
    pub name: String,
    pub shape: Gd<Resource>,
    pub place: DAffine3,
}

/// The colliders of a body and all below it.
pub fn of_body(body: &Gd<Node>, frame: &Frame) -> Vec<Found> {
    let mut found = Vec::new();
    scene::walk(body, |node| {
        found.extend(of_node(node, frame));
        true
    });
    found
}

/// What physics collides with at one node: a body, a CSG shape or a grid map.
pub fn of_node(node: &Gd<Node>, frame: &Frame) -> Vec<Found> {
    let is = |class: &str| node.is_class(class);
    let shapes = if is("PhysicsBody3D") {
        shapes_of_body(node)
    } else if is("GridMap") {
        shapes_of_grid(node)
    } else if is("CSGShape3D")
        && call(node, "is_root_shape", &[]).booleanize()
        && node.get("use_collision").booleanize()
    {
        vec![(call(node, "bake_collision_shape", &[]), Transform3D::IDENTITY)]
    } else {
        Vec::new()
    };
    placed(node, frame, shapes)
}

/// The triangles that a `MeshInstance3D` shows.
pub fn of_mesh(node: &Gd<Node>, frame: &Frame) -> Vec<Found> {
    let mesh = node.get("mesh").try_to::<Gd<Resource>>().ok();
    let shape = mesh.map(|mesh| (call(&mesh, "create_trimesh_shape", &[]), Transform3D::IDENTITY));
    placed(node, frame, Vec::from_iter(shape))
}

fn placed(node: &Gd<Node>, frame: &Frame, shapes: Vec<(Variant, Transform3D)>) -> Vec<Found> {
    let place = |(shape, local): (Variant, Transform3D)| {
        // A separation ray only pushes its own body.
        let shape = shape
            .try_to::<Gd<Resource>>()
            .ok()
            .filter(|it| !it.is_class("SeparationRayShape3D"))?;
        let shape = if shape.is_class("HeightMapShape3D") { triangulated(&shape) } else { shape };
        let spatial = node.clone().try_cast::<Node3D>().ok()?;
        let place = frame.place_of(&spatial) * affine(local);
        Some(Found { name: node.get_name().to_string(), shape, place })
    };
    shapes.into_iter().filter_map(place).collect()
}

/// By its shape owners, which also know of `CollisionPolygon3D` and of shapes added by scripts.
fn shapes_of_body(body: &Gd<Node>) -> Vec<(Variant, Transform3D)> {
    let mut shapes = Vec::new();
    for owner in call(body, "get_shape_owners", &[]).to::<PackedInt32Array>().to_vec() {
        let ask = |method| call(body, method, vslice![owner]);
        if !ask("is_shape_owner_disabled").booleanize() {
            let place = ask("shape_owner_get_transform").to();
            let shape = |index| (call(body, "shape_owner_get_shape", vslice![owner, index]), place);
            shapes.extend((0..ask("shape_owner_get_shape_count").to::<i32>()).map(shape));
        }
    }
    shapes
}

fn shapes_of_grid(grid: &Gd<Node>) -> Vec<(Variant, Transform3D)> {
    let Ok(library) = grid.get("mesh_library").try_to::<Gd<Resource>>() else { return Vec::new() };
    let (scale, mut shapes) = (grid.get("cell_scale").to::<real>(), Vec::new());
    for cell in call(grid, "get_used_cells", &[]).to::<Array<Vector3i>>().iter_shared() {
        let ask = |method| call(grid, method, vslice![cell]);
        let basis = ask("get_cell_item_basis").to::<Basis>() * scale;
        let place = Transform3D { basis, origin: ask("map_to_local").to() };
        let pairs = call(&library, "get_item_shapes", &[ask("get_cell_item")]).to::<VarArray>();
        for [shape, local] in Vec::from_iter(pairs.iter_shared()).as_chunks().0 {
            shapes.push((shape.clone(), place * local.to::<Transform3D>()));
        }
    }
    shapes
}

/// A height map's surface as physics splits it. A sample that is not a number makes a hole.
fn triangulated(map: &Gd<Resource>) -> Gd<Resource> {
    let [width, depth] = ["map_width", "map_depth"].map(|side| map.get(side).to::<u32>() as usize);
    let heights = map.get("map_data").to::<PackedFloat32Array>().to_vec();
    let middle = Vector3::new(width as real - 1.0, 0.0, depth as real - 1.0) / 2.0;
    let vertex = |(x, z): (usize, usize)| {
        Vector3::new(x as real, heights[z * width + x], z as real) - middle
    };
    let squares = (1..depth).flat_map(|z| (1..width).map(move |x| (x, z)));
    let halves = squares.flat_map(|(x, z)| {
        [[(x - 1, z - 1), (x, z - 1), (x - 1, z)], [(x, z - 1), (x, z), (x - 1, z)]]
    });
    let triangles =
        halves.map(|it| it.map(vertex)).filter(|it| it.iter().all(|corner| corner.is_finite()));
    let mut shape = create::<Resource>("ConcavePolygonShape3D");
    shape.set("data", &PackedVector3Array::from_iter(triangles.flatten()).to_variant());
    shape
}

/// Each as an obstacle, sharing what Godot shares. The error names the first that cannot be one.
pub fn obstacles(found: &[Found]) -> Result<Vec<Obstacle>, String> {
    let mut shapes = HashMap::new();
    let obstacle = |Found { name, shape, place }: &Found| {
        let converted = shapes.entry(shape.instance_id()).or_insert_with(|| converted(shape));
        let collider = converted.clone().and_then(|shape| collider(shape, *place));
        let collider = collider.map_err(|cause| {
            format!(
                "The {} of \"{name}\" cannot be used: {cause}. Mend it, or disable it.",
                shape.get_class()
            )
        })?;
        Ok(Obstacle { collider, solid: !shape.is_class("ConcavePolygonShape3D") })
    };
    found.iter().map(obstacle).collect()
}

fn converted(shape: &Gd<Resource>) -> Result<Shape, String> {
    let length = |name: &str| shape.get(name).to::<f64>();
    let points = |name: &str| {
        Vec::from_iter(
            shape.get(name).to::<PackedVector3Array>().as_slice().iter().copied().map(point),
        )
    };
    let hull = |points: &[DVec3]| ConvexHull::new(points).map(|hull| Shape::Hull(Arc::new(hull)));
    let converted = match shape.get_class().to_string().as_str() {
        "BoxShape3D" => Ok(Shape::Box { size: point(shape.get("size").to()) }),
        "SphereShape3D" => Ok(Shape::Sphere { radius: length("radius") }),
        "CapsuleShape3D" => {
            Ok(Shape::Capsule { radius: length("radius"), height: length("height") })
        }
        "CylinderShape3D" => hull(&prism(length("radius"), length("height"))),
        "ConvexPolygonShape3D" => {
            // Godot takes a flat hull, as it makes one for a plane.
            let points = points("points");
            let thick = || points.iter().flat_map(|&it| DVec3::AXES.map(|axis| it + axis * 1e-3));
            hull(&points).or_else(|_| hull(&Vec::from_iter(thick())))
        }
        "ConcavePolygonShape3D" => {
            let corners = points("data");
            // Godot's faces wind clockwise.
            let faces = (0..corners.len() as u32 / 3).map(|face| [0, 2, 1].map(|it| 3 * face + it));
            TriangleMesh::new(corners, faces.collect()).map(|mesh| Shape::Mesh(Arc::new(mesh)))
        }
        _ => return Err("Voxwing does not know this kind of shape".into()),
    };
    converted.map_err(|error| error.to_string())
}

fn prism(radius: f64, height: f64) -> Vec<DVec3> {
    let reach = radius / (PI / f64::from(SIDES)).cos();
    let edge = |side| {
        let (sine, cosine) = (TAU * f64::from(side) / f64::from(SIDES)).sin_cos();
        [-0.5, 0.5].map(|end| DVec3::new(reach * sine, end * height, reach * cosine))
    };
    (0..SIDES).flat_map(edge).collect()
}

fn collider(shape: Shape, place: DAffine3) -> Result<Collider, String> {
    let transform = decomposed(place);
    if transform.affine().matrix3.abs_diff_eq(place.matrix3, 1e-5 * transform.scale.length()) {
        return Ok(Collider::new(shape, transform));
    }
    // A node that is turned under an unevenly scaled one is sheared, as only an instance can be.
    let instance = Instance::new(Arc::new(shape.surface().into_owned()), place);
    let compound = Compound::new(vec![instance]).map_err(|error| error.to_string())?;
    Ok(Collider::new(Shape::Compound(Arc::new(compound)), Transform::IDENTITY))
}
