//! Reading one object of a level file, with its shape.

use std::path::Path;

use glam::DVec3;

use super::read::Range;
use super::syntax::{Reader, Record, Result};
use super::{MeshSpec, Object, Role, ShapeSpec};
use crate::error::quoted;
use crate::import::{Preset, UpAxis};
use crate::paths;

const OBJECT: Record = Record {
    field_of: "a field of an object",
    fields: &[
        "name",
        "shape",
        "position",
        "rotation",
        "scale",
        "navigation",
        "group",
        "color",
        "hidden",
        "locked",
        "velocity",
        "spin",
    ],
    required: 2,
    example: r#"(name: "wall", shape: Box(size: (10, 4, 0.2)))"#,
};

pub(super) fn object(reader: &mut Reader, folder: &Path) -> Result<Object> {
    let mut object = Object::new("", ShapeSpec::Sphere { radius: 0.0 });
    reader.record(&OBJECT, |reader, field| {
        match field {
            "name" => object.name = reader.string()?,
            "shape" => object.shape = shape(reader, folder)?,
            "position" => object.position = reader.vector()?,
            "rotation" => object.rotation = reader.vector()?,
            "scale" => object.scale = Range::NotZero.vector(reader, field)?,
            "navigation" => {
                let index =
                    reader.name_among("a navigation role", &["Shell", "Solid", "Ignore"])?;
                object.navigation = [Role::Shell, Role::Solid, Role::Ignore][index];
            }
            "group" => object.group = reader.optional(Reader::string)?.unwrap_or_default(),
            "color" => object.color = reader.optional(color)?,
            "hidden" => object.hidden = reader.boolean()?,
            "locked" => object.locked = reader.boolean()?,
            "velocity" => object.velocity = reader.vector()?,
            _ => object.spin = reader.vector()?,
        }
        Ok(())
    })?;
    Ok(object)
}

fn color(reader: &mut Reader) -> Result<[u8; 3]> {
    let (start, written) = (reader.start(), reader.string()?);
    let digits = written.strip_prefix('#').unwrap_or(&written);
    let is_hex = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if is_hex => Ok([red, green, blue]),
        _ => {
            let cause = format!("{} is not a colour", quoted(&written));
            Err(reader.error_at(start, cause, "Write it like \"#c8b090\""))
        }
    }
}

fn shape(reader: &mut Reader, folder: &Path) -> Result<ShapeSpec> {
    const SHAPES: [&str; 5] = ["Box", "Sphere", "Capsule", "Hull", "Mesh"];
    match SHAPES[reader.name_among("a shape", &SHAPES)?] {
        "Box" => cuboid(reader),
        "Sphere" => sphere(reader),
        "Capsule" => capsule(reader),
        "Hull" => hull(reader),
        _ => mesh(reader, folder).map(ShapeSpec::Mesh),
    }
}

fn cuboid(reader: &mut Reader) -> Result<ShapeSpec> {
    const BOX: Record = Record {
        field_of: "a field of a Box",
        fields: &["size"],
        required: 1,
        example: "Box(size: (10, 4, 0.2))",
    };
    let mut size = DVec3::ZERO;
    reader.record(&BOX, |reader, field| {
        size = Range::NotNegative.vector(reader, field)?;
        Ok(())
    })?;
    Ok(ShapeSpec::Box { size })
}

fn sphere(reader: &mut Reader) -> Result<ShapeSpec> {
    const SPHERE: Record = Record {
        field_of: "a field of a Sphere",
        fields: &["radius"],
        required: 1,
        example: "Sphere(radius: 3)",
    };
    let mut radius = 0.0;
    reader.record(&SPHERE, |reader, field| {
        radius = Range::NotNegative.number(reader, field)?;
        Ok(())
    })?;
    Ok(ShapeSpec::Sphere { radius })
}

fn capsule(reader: &mut Reader) -> Result<ShapeSpec> {
    const CAPSULE: Record = Record {
        field_of: "a field of a Capsule",
        fields: &["radius", "height"],
        required: 2,
        example: "Capsule(radius: 0.5, height: 6)",
    };
    let (mut radius, mut height) = (0.0, 0.0);
    reader.record(&CAPSULE, |reader, field| {
        let value = if field == "radius" { &mut radius } else { &mut height };
        *value = Range::NotNegative.number(reader, field)?;
        Ok(())
    })?;
    Ok(ShapeSpec::Capsule { radius, height })
}

fn hull(reader: &mut Reader) -> Result<ShapeSpec> {
    const HULL: Record = Record {
        field_of: "a field of a Hull",
        fields: &["points"],
        required: 1,
        example: "Hull(points: [(0, 0, 0), (4, 0, 0), (0, 0, 4), (0, 2, 0)])",
    };
    let (start, mut points) = (reader.start(), Vec::new());
    reader.record(&HULL, |reader, _| {
        points = reader.list(Reader::vector)?;
        Ok(())
    })?;
    if points.len() < 4 {
        let cause = format!("a hull needs at least 4 points, and this has {}", points.len());
        return Err(reader.error_at(start, cause, "Add points, not all in one plane"));
    }
    Ok(ShapeSpec::Hull { points })
}

fn mesh(reader: &mut Reader, folder: &Path) -> Result<MeshSpec> {
    const MESH: Record = Record {
        field_of: "a field of a Mesh",
        fields: &["path", "preset", "up", "unit", "only", "leave_out", "collision_only"],
        required: 1,
        example: r#"Mesh(path: "meshes/keep.glb")"#,
    };
    let preset = |reader: &mut Reader| {
        Ok(Preset::ALL[reader.name_among("a preset", &Preset::ALL.map(Preset::name))?])
    };
    let up = |reader: &mut Reader| {
        Ok([UpAxis::Y, UpAxis::Z][reader.name_among("an up axis", &["Y", "Z"])?])
    };
    let mut mesh = MeshSpec::new("");
    reader.record(&MESH, |reader, field| {
        let options = &mut mesh.options;
        match field {
            "path" => mesh.path = paths::resolve(folder, &reader.path()?),
            "preset" => options.preset = reader.optional(preset)?,
            "up" => options.up = reader.optional(up)?,
            "unit" => options.unit = reader.optional(|r| Range::Positive.number(r, field))?,
            "only" => options.only = reader.list(Reader::string)?,
            "leave_out" => options.leave_out = reader.list(Reader::string)?,
            _ => options.collision_only = reader.boolean()?,
        }
        Ok(())
    })?;
    Ok(mesh)
}
