//! A level as glTF, so that an engine shows the very walls that the bake knows.
//!
//! Each group and each object is a node, and objects of one shape and colour share a mesh. An object
//! that blocks has a collider as a child. One that moves names its mover in `extras.voxwing_mover`,
//! by which an engine's plug-in finds it and keeps it in step with the fliers.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DMat3};
use serde_json::{Value, json};
use voxwing_runtime::geometry::{Collider, Shape, Transform};

use super::Written;
use super::glb::{Glb, TRIANGLES};
use super::surface::Surface;
use crate::FileError;
use crate::document::Document;
use crate::files::error::quoted;
use crate::files::limits;
use crate::level::{Object, Role};

/// For an object with no colour of its own.
const GREY: [u8; 3] = [0xb4, 0xb9, 0xc0];

/// Writes a `.glb` file. It replaces only an earlier export that the level does not use.
pub fn write_level(document: &Document, path: &Path) -> Result<Written, FileError> {
    refusal(document, path).map_or(Ok(()), |error| Err(error.in_file(path)))?;
    let mut scene = Scene {
        glb: Glb::create(path, "Voxwing level export")?,
        groups: HashMap::new(),
        primitives: HashMap::new(),
        meshes: HashMap::new(),
        room: limits::TRIANGLES.most,
        written: Written::default(),
    };
    for (id, object) in document.objects().iter() {
        // Such as a Quake map's triggers: neither the designer nor the bake sees them.
        let is_absent = object.hidden && object.navigation == Role::Ignore;
        if let Some(collider) = document.collider(id).filter(|_| !is_absent) {
            scene.add_object(object, collider).map_err(|error| error.in_file(path))?;
        }
    }
    Ok(Written { bytes: scene.glb.write()?, ..scene.written })
}

fn refusal(document: &Document, path: &Path) -> Option<FileError> {
    if let Some((id, reason)) = document.all_missing().next() {
        let cause = format!("{} has no shape: {reason}", quoted(document.name_of(id)?));
        return Some(FileError::new(cause, "Relink it or delete it"));
    }
    let target = path.canonicalize().ok()?;
    let is_target = |source: &Path| source.canonicalize().is_ok_and(|source| source == target);
    let mut objects = document.objects().iter().map(|(_, object)| object);
    let user = objects.find(|object| object.mesh().is_some_and(|mesh| is_target(&mesh.path)))?;
    let cause = format!("{} is made from this file", quoted(&user.name));
    Some(FileError::new(cause, "Choose another name"))
}

/// What tells one shape's vertices from another's.
type ShapeKey = (String, [u64; 9]);

/// A mesh in the file.
#[derive(Clone, Copy)]
struct Stored {
    mesh: usize,
    physics_shape: usize,
    triangles: usize,
}

struct Scene<'a> {
    glb: Glb<'a>,
    /// The node of each group, by its path.
    groups: HashMap<&'a str, usize>,
    /// Each with its number of triangles.
    primitives: HashMap<ShapeKey, (Value, usize)>,
    /// By shape and material.
    meshes: HashMap<(ShapeKey, usize), Stored>,
    /// The triangles that may yet be stored.
    room: usize,
    written: Written,
}

impl<'a> Scene<'a> {
    fn add_object(&mut self, object: &'a Object, collider: &Collider) -> Result<(), FileError> {
        let Collider { shape, transform } = collider;
        // Physics engines dislike scaled colliders, so only a model, which may be large, keeps its scale.
        let (transform, stretch) = match object.mesh() {
            Some(_) => (*transform, DMat3::IDENTITY),
            None => (
                Transform { scale: glam::DVec3::ONE, ..*transform },
                DMat3::from_diagonal(transform.scale),
            ),
        };
        let mut node = node_at(&object.name, &transform);
        if object.navigation == Role::Moving {
            node["extras"] = json!({ "voxwing_mover": object.name });
        }
        let group = self.group(&object.group);
        self.written.objects += 1;
        let Shape::Compound(compound) = shape else {
            return self.add_shape(group, node, object, shape, stretch);
        };
        let parent = Some(self.glb.node(group, node));
        for (number, instance) in (1..).zip(compound.instances()) {
            let (transform, stretch) = split(DAffine3::from_mat3(stretch) * instance.place);
            let node = node_at(&format!("{} {number}", object.name), &transform);
            self.add_shape(parent, node, object, &Shape::Mesh(instance.mesh.clone()), stretch)?;
        }
        Ok(())
    }

    fn group(&mut self, path: &'a str) -> Option<usize> {
        let (mut parent, mut end) = (None, 0);
        for name in path.split('/').filter(|_| !path.is_empty()) {
            end += name.len() + 1;
            let group = self.groups.entry(&path[..end - 1]);
            parent = Some(*group.or_insert_with(|| self.glb.node(parent, json!({ "name": name }))));
        }
        parent
    }

    fn add_shape(
        &mut self,
        parent: Option<usize>,
        mut node: Value,
        object: &Object,
        shape: &Shape,
        stretch: DMat3,
    ) -> Result<(), FileError> {
        let Some(stored) = self.store(object, shape, stretch)? else { return Ok(()) };
        self.written.triangles += stored.triangles;
        node["mesh"] = stored.mesh.into();
        let name = format!("{} collider", node["name"].as_str().unwrap_or_default());
        let node = self.glb.node(parent, node);
        if object.navigation != Role::Ignore {
            let body =
                json!({ "OMI_physics_body": { "collider": { "shape": stored.physics_shape } } });
            self.glb.node(Some(node), json!({ "name": name, "extensions": body }));
        }
        Ok(())
    }

    /// `None` for a shape with no triangles, which glTF cannot hold.
    fn store(
        &mut self,
        object: &Object,
        shape: &Shape,
        stretch: DMat3,
    ) -> Result<Option<Stored>, FileError> {
        let key = (identity(shape), stretch.to_cols_array().map(f64::to_bits));
        if !self.primitives.contains_key(&key) {
            let Surface { positions, normals, indices } = Surface::of(shape, stretch, self.room)?;
            if indices.is_empty() {
                return Ok(None);
            }
            let primitive = self.glb.primitive(TRIANGLES, &positions, &normals, &indices);
            self.room -= indices.len() / 3;
            self.primitives.insert(key.clone(), (primitive, indices.len() / 3));
        }
        let (primitive, triangles) = &self.primitives[&key];
        let color @ [red, green, blue] = object.color.unwrap_or(GREY);
        let name = format!("#{red:02x}{green:02x}{blue:02x}");
        // A shell blocks from both sides, so it is seen from both.
        let material = self.glb.material(&name, color.map(linear), true);
        Ok(Some(*self.meshes.entry((key, material)).or_insert_with(|| {
            let mesh = self.glb.mesh(&object.name, primitive.clone(), material);
            let kind = if shape.is_convex() { "convex" } else { "trimesh" };
            let physics_shape =
                self.glb.physics_shape(json!({ "type": kind, kind: { "mesh": mesh } }));
            Stored { mesh, physics_shape, triangles: *triangles }
        })))
    }
}

/// A primitive by its measures, and any other shape by the address of its shared data.
fn identity(shape: &Shape) -> String {
    match shape {
        Shape::Hull(hull) => format!("{:p}", Arc::as_ptr(hull)),
        Shape::Mesh(mesh) => format!("{:p}", Arc::as_ptr(mesh)),
        Shape::Voxels(map) => format!("{:p}", Arc::as_ptr(map)),
        Shape::Heightfield(field) => format!("{:p}", Arc::as_ptr(field)),
        primitive => format!("{primitive:?}"),
    }
}

/// A node's transform, and what must be done to the vertices first: glTF's nodes cannot shear.
fn split(place: DAffine3) -> (Transform, DMat3) {
    let (scale, rotation, position) = place.to_scale_rotation_translation();
    let transform = Transform { position, rotation: rotation.normalize(), scale };
    match transform.affine().matrix3.abs_diff_eq(place.matrix3, 1e-6 * scale.length()) {
        true => (transform, DMat3::IDENTITY),
        false => (Transform::from_position(position), place.matrix3),
    }
}

fn node_at(name: &str, Transform { position, rotation, scale }: &Transform) -> Value {
    json!({
        "name": name,
        "translation": position.to_array(),
        "rotation": rotation.to_array(),
        "scale": scale.to_array(),
    })
}

/// From sRGB.
fn linear(channel: u8) -> f32 {
    let channel = f32::from(channel) / 255.0;
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}
