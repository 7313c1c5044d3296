//! Colliders that are not meshes of the scene: Godot's `CollisionShape3D`, and Khronos's shapes.
//!
//! Godot writes `OMI_physics_body` and `OMI_physics_shape`, and up to 4.1 wrote `OMI_collider`.
//! The fields are those of `GLTFPhysicsShape` in its source, and of `KHR_physics_rigid_bodies`.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec3;
use serde_json::Value;
use voxwing_runtime::geometry::Aabb;

use super::schema::Extensions;
use crate::files::error::quoted;

/// Sides round a sphere, a capsule or a cylinder. It comes out 1% too large, never too small.
const SIDES: u32 = 32;

/// What a collider is made of.
pub enum Form {
    /// The convex hull of these points.
    Hull(Vec<DVec3>),
    Mesh {
        index: usize,
        convex: bool,
    },
}

/// The descriptions of a node's colliders, or for each that cannot be found, a clause that says
/// why. Triggers block nothing, and have none.
pub fn colliders<'a>(node: &'a Extensions, root: &'a Extensions) -> Vec<Result<&'a Value, String>> {
    let listed = |extension: &str, list: &str, index: &Value| {
        let shape = root.get(extension).and_then(|it| it[list].get(as_index(index)?));
        shape.ok_or_else(|| "a collider whose shape is not in the file".to_owned())
    };
    let of_extension = |(name, value): (&String, &'a Value)| match name.as_str() {
        // A collider with no shape only groups those of its children.
        "OMI_physics_body" => {
            let index = value["collider"].get("shape").filter(|&index| *index != -1)?;
            Some(listed("OMI_physics_shape", "shapes", index))
        }
        "OMI_physics_shape" => Some(listed(name, "shapes", &value["shape"])),
        "OMI_collider" => {
            Some(value.get("collider").map_or(Ok(value), |it| listed(name, "colliders", it)))
        }
        "KHR_physics_rigid_bodies" => {
            let geometry = &value.get("collider")?["geometry"];
            Some(
                geometry
                    .get("shape")
                    .map_or(Ok(geometry), |it| listed("KHR_implicit_shapes", "shapes", it)),
            )
        }
        _ => may_collide(name).then(|| Err(format!("the extension {}", quoted(name)))),
    };
    let is_trigger = |shape: &Value| field(shape, "isTrigger") == true;
    node.iter()
        .filter_map(of_extension)
        .filter(|it| !it.as_ref().is_ok_and(|it| is_trigger(it)))
        .collect()
}

fn may_collide(extension: &str) -> bool {
    let name = extension.to_lowercase();
    ["physics", "colli", "rigid"].iter().any(|topic| name.contains(topic))
        && !name.contains("joint")
}

/// Fields lie in an object named after the type, or in older files beside it.
fn field<'a>(shape: &'a Value, name: &str) -> &'a Value {
    shape[shape["type"].as_str().unwrap_or("")].get(name).unwrap_or(&shape[name])
}

fn as_index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|number| *number >= 0.0).map(|number| number as usize)
}

/// The form that a description gives, or a clause that says why not.
pub fn form(shape: &Value) -> Result<Form, String> {
    let kind = shape["type"].as_str().unwrap_or("mesh");
    let length = |name| field(shape, name).as_f64().map(f64::abs);
    let radius = length("radius").unwrap_or(0.5);
    let ends = ["radiusBottom", "radiusTop"].map(length);
    let (radii, height) = (ends.map(|end| end.unwrap_or(radius)), length("height").unwrap_or(2.0));
    let form = match kind {
        "box" => serde_json::from_value::<Option<[f64; 3]>>(field(shape, "size").clone()).ok().map(
            |size| {
                let size = size.map_or(DVec3::ONE, DVec3::from_array);
                Form::Hull(Aabb::from_center_size(DVec3::ZERO, size).corners().to_vec())
            },
        ),
        "sphere" => Some(Form::Hull(capsule([radius; 2], 0.0))),
        // With one radius the height runs from tip to tip, and with two, between the centres.
        "capsule" if ends == [None; 2] => {
            Some(Form::Hull(capsule(radii, (height / 2.0 - radius).max(0.0))))
        }
        "capsule" => Some(Form::Hull(capsule(radii, height / 2.0))),
        "cylinder" => {
            let rings = ring(radii[0], -height / 2.0).chain(ring(radii[1], height / 2.0));
            Some(Form::Hull(rings.collect()))
        }
        "convex" | "hull" | "trimesh" | "mesh" => as_index(field(shape, "mesh")).map(|index| {
            let convex = matches!(kind, "convex" | "hull") || shape["convexHull"] == true;
            Form::Mesh { index, convex }
        }),
        _ => None,
    };
    form.ok_or_else(|| format!("a collider of the kind {}", quoted(kind)))
}

/// A polygon whose sides touch the circle from outside.
fn ring(radius: f64, y: f64) -> impl Iterator<Item = DVec3> {
    let reach = radius / libm::cos(PI / f64::from(SIDES));
    (0..SIDES).map(move |side| {
        let (sine, cosine) = libm::sincos(TAU * f64::from(side) / f64::from(SIDES));
        DVec3::new(reach * sine, y, reach * cosine)
    })
}

/// Rings round two balls, centred `half_length` below and above the origin.
fn capsule([bottom, top]: [f64; 2], half_length: f64) -> Vec<DVec3> {
    let ball = |radius: f64, y: f64| {
        (0..SIDES / 2).flat_map(move |step| {
            let half_step = PI / f64::from(SIDES);
            let (sine, cosine) = libm::sincos(half_step * f64::from(2 * step + 1) - FRAC_PI_2);
            let reach = radius / libm::cos(half_step);
            ring(reach * cosine, y + reach * sine)
        })
    };
    ball(bottom, -half_length).chain(ball(top, half_length)).collect()
}
