//! Writing a binary glTF 2.0 file. Each thing that is added gives its number in the file.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use glam::{DVec3, Vec3};
use serde_json::{Value, json};

use crate::FileError;
use crate::files::atomic;

// glTF takes these numbers from OpenGL.
pub const LINES: u32 = 1;
pub const TRIANGLES: u32 = 4;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

pub struct Glb<'a> {
    path: &'a Path,
    /// It stands at the head of the file, where it marks an export that may be replaced.
    generator: &'static str,
    roots: Vec<usize>,
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    materials_by_name: HashMap<String, usize>,
    physics_shapes: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    buffer: Vec<u8>,
}

impl<'a> Glb<'a> {
    /// Refuses a path at which there is a file from any other generator.
    pub fn create(path: &'a Path, generator: &'static str) -> Result<Self, FileError> {
        let mut head = Vec::new();
        let has_data = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        let mut read_head = || File::open(path)?.take(256).read_to_end(&mut head);
        if has_data && (read_head().is_err() || !String::from_utf8_lossy(&head).contains(generator))
        {
            let cause = format!("this file is not a {generator}, and may be a source of the level");
            let remedy = "Choose another name, or delete it first";
            return Err(FileError::new(cause, remedy).in_file(path));
        }
        Ok(Self {
            path,
            generator,
            roots: Vec::new(),
            nodes: Vec::new(),
            meshes: Vec::new(),
            materials: Vec::new(),
            materials_by_name: HashMap::new(),
            physics_shapes: Vec::new(),
            accessors: Vec::new(),
            views: Vec::new(),
            buffer: Vec::new(),
        })
    }

    pub fn node(&mut self, parent: Option<usize>, node: Value) -> usize {
        let index = self.nodes.len();
        self.nodes.push(node);
        match parent.map(|parent| &mut self.nodes[parent]["children"]) {
            None => self.roots.push(index),
            Some(Value::Array(children)) => children.push(index.into()),
            Some(children) => *children = json!([index]),
        }
        index
    }

    /// Stores vertices and indices, which any number of meshes may use. There may be no normals.
    pub fn primitive(
        &mut self,
        mode: u32,
        positions: &[DVec3],
        normals: &[DVec3],
        indices: &[u32],
    ) -> Value {
        let mut attributes = json!({ "POSITION": self.store_vectors(positions) });
        if !normals.is_empty() {
            attributes["NORMAL"] = self.store_vectors(normals).into();
        }
        let indices = self.store(
            json!({ "type": "SCALAR", "componentType": UNSIGNED_INT, "count": indices.len() }),
            ELEMENT_ARRAY_BUFFER,
            indices.iter().map(|index| index.to_le_bytes()),
        );
        json!({ "attributes": attributes, "indices": indices, "mode": mode })
    }

    /// The colour is linear. Of materials with one name, the first stands for all.
    pub fn material(&mut self, name: &str, color: [f32; 3], is_two_sided: bool) -> usize {
        *self.materials_by_name.entry(name.to_owned()).or_insert_with(|| {
            let [red, green, blue] = color;
            let surface =
                json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0 });
            self.materials.push(
                json!({ "name": name, "pbrMetallicRoughness": surface, "doubleSided": is_two_sided }),
            );
            self.materials.len() - 1
        })
    }

    pub fn mesh(&mut self, name: &str, mut primitive: Value, material: usize) -> usize {
        primitive["material"] = material.into();
        self.meshes.push(json!({ "name": name, "primitives": [primitive] }));
        self.meshes.len() - 1
    }

    /// A shape of the extension `OMI_physics_shape`, which Godot reads and others pass over.
    pub fn physics_shape(&mut self, shape: Value) -> usize {
        self.physics_shapes.push(shape);
        self.physics_shapes.len() - 1
    }

    fn store_vectors(&mut self, vectors: &[DVec3]) -> usize {
        let singles = || vectors.iter().map(|vector| vector.as_vec3());
        let [min, max] =
            [Vec3::min, Vec3::max].map(|pick| singles().reduce(pick).map(<[f32; 3]>::from));
        self.store(
            json!({ "type": "VEC3", "componentType": FLOAT, "count": vectors.len(), "min": min, "max": max }),
            ARRAY_BUFFER,
            singles().flat_map(<[f32; 3]>::from).map(f32::to_le_bytes),
        )
    }

    fn store(
        &mut self,
        mut accessor: Value,
        target: u32,
        words: impl Iterator<Item = [u8; 4]>,
    ) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(words.flatten());
        let length = self.buffer.len() - start;
        accessor["bufferView"] = self.views.len().into();
        self.views.push(
            json!({ "buffer": 0, "byteOffset": start, "byteLength": length, "target": target }),
        );
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// Gives the file's length in bytes.
    pub fn write(self) -> Result<usize, FileError> {
        let mut root = json!({ "scene": 0, "scenes": [{}] });
        // glTF forbids an empty list.
        if !self.nodes.is_empty() {
            root["scenes"][0]["nodes"] = self.roots.into();
            root["nodes"] = self.nodes.into();
        }
        if !self.buffer.is_empty() {
            root["meshes"] = self.meshes.into();
            root["materials"] = self.materials.into();
            root["accessors"] = self.accessors.into();
            root["bufferViews"] = self.views.into();
            root["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        }
        if !self.physics_shapes.is_empty() {
            root["extensionsUsed"] = json!(["OMI_physics_body", "OMI_physics_shape"]);
            root["extensions"] = json!({ "OMI_physics_shape": { "shapes": self.physics_shapes } });
        }
        // The asset goes first, whatever order the map keeps.
        let asset = json!({ "generator": self.generator, "version": "2.0" });
        let text = format!("{{\"asset\":{asset},{}", &root.to_string()[1..]);
        let bytes = glb_of(text.as_bytes(), &self.buffer);
        atomic::write(self.path, &bytes)?;
        Ok(bytes.len())
    }
}

/// The container round a file's JSON and its one buffer.
pub(crate) fn glb_of(json: &[u8], buffer: &[u8]) -> Vec<u8> {
    // The crate works out the length as it writes.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let bin = (!buffer.is_empty()).then_some(buffer.into());
    gltf::Glb { header, json: json.into(), bin }.to_vec().expect("a vector takes any bytes")
}
