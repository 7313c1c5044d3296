//! Writing a binary glTF 2.0 file of plain meshes and lines.

use glam::{DQuat, DVec3, Vec3};
use serde_json::{Value, json};

/// It stands at the head of the file, where it marks an export that may be replaced.
pub const GENERATOR: &str = "Voxwing voxel export";

/// Its number is that of its material.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Voxels,
    Route,
    BrokenRoute,
}

pub struct Mesh {
    pub name: String,
    pub look: Look,
    pub origin: DVec3,
    pub rotation: DQuat,
    pub positions: Vec<DVec3>,
    /// Three for each triangle of voxels, or two for each line of a route.
    pub indices: Vec<u32>,
}

#[derive(Default)]
pub struct Glb {
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    buffer: Vec<u8>,
}

// glTF takes these numbers from OpenGL.
const LINES: u32 = 1;
const TRIANGLES: u32 = 4;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

impl Glb {
    /// glTF has no empty mesh, so one becomes a bare node.
    pub fn add(&mut self, mesh: Mesh) {
        let (translation, rotation) = (mesh.origin.to_array(), mesh.rotation.to_array());
        let mut node =
            json!({ "name": mesh.name, "translation": translation, "rotation": rotation });
        if !mesh.indices.is_empty() {
            let points = || mesh.positions.iter().map(|point| point.as_vec3());
            let [min, max] =
                [Vec3::min, Vec3::max].map(|pick| points().reduce(pick).map(<[f32; 3]>::from));
            let positions = self.store(
                json!({ "type": "VEC3", "componentType": FLOAT, "count": mesh.positions.len(), "min": min, "max": max }),
                ARRAY_BUFFER,
                points().flat_map(<[f32; 3]>::from).map(f32::to_le_bytes),
            );
            let indices = self.store(
                json!({ "type": "SCALAR", "componentType": UNSIGNED_INT, "count": mesh.indices.len() }),
                ELEMENT_ARRAY_BUFFER,
                mesh.indices.iter().map(|index| index.to_le_bytes()),
            );
            let primitive = json!({
                "attributes": { "POSITION": positions },
                "indices": indices,
                "mode": if mesh.look == Look::Voxels { TRIANGLES } else { LINES },
                "material": mesh.look as u32,
            });
            node["mesh"] = self.meshes.len().into();
            self.meshes.push(json!({ "name": mesh.name, "primitives": [primitive] }));
        }
        self.nodes.push(node);
    }

    /// Gives the accessor's number.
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

    pub fn finish(self) -> Vec<u8> {
        let material = |name, [red, green, blue]: [f64; 3]| {
            let surface =
                json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0 });
            json!({ "name": name, "pbrMetallicRoughness": surface })
        };
        let mut root = json!({
            "scene": 0,
            "scenes": [{ "nodes": (0..self.nodes.len()).collect::<Vec<_>>() }],
            "nodes": self.nodes,
            "materials": [
                material("Blocked voxels", [0.84, 0.18, 0.11]),
                material("Route", [0.07, 0.54, 0.88]),
                material("Route with no path", [0.9, 0.6, 0.0]),
            ],
        });
        // glTF forbids an empty list.
        if !self.buffer.is_empty() {
            root["meshes"] = self.meshes.into();
            root["accessors"] = self.accessors.into();
            root["bufferViews"] = self.views.into();
            root["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        }
        // The asset goes first, whatever order the map keeps.
        let asset = json!({ "generator": GENERATOR, "version": "2.0" });
        glb_of(format!("{{\"asset\":{asset},{}", &root.to_string()[1..]).as_bytes(), &self.buffer)
    }
}

/// The container round a file's JSON and its one buffer.
pub(crate) fn glb_of(json: &[u8], buffer: &[u8]) -> Vec<u8> {
    // The crate works out the length as it writes.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let bin = (!buffer.is_empty()).then_some(buffer.into());
    gltf::Glb { header, json: json.into(), bin }.to_vec().expect("a vector takes any bytes")
}
