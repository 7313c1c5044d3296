//! Walking a glTF scene and placing each node's mesh in the world.

use std::collections::HashMap;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::buffers::Buffers;
use super::meshes::{Meshes, Pose};
use super::schema::{Attributes, Node, Root};
use super::{accessor, damaged, lookup, physics};
use crate::FileError;
use crate::files::error::quoted;
use crate::files::limits;
use crate::import::builder::Builder;
use crate::import::names::{Collides, shortened};
use crate::import::{Exporter, Format, Model, PartKind, Result};

/// A node of the scene, with what it inherits.
#[derive(Clone, Copy)]
struct Placed<'a> {
    index: usize,
    world: DAffine3,
    /// Its own name, or its nearest named ancestor's: optimisers move meshes to unnamed children.
    name: Option<&'a str>,
    /// What that name says.
    collides: Collides,
}

struct Reader<'a, 'b> {
    builder: Builder,
    meshes: Meshes,
    buffers: &'a mut Buffers<'b>,
    worlds: HashMap<usize, DAffine3>,
    /// What each mesh's own name says.
    mesh_collides: Vec<Collides>,
}

pub fn read(root: &Root, buffers: &mut Buffers) -> Result<Model> {
    let scene = place(root)?;
    let mesh_names = root.meshes.iter().map(|mesh| mesh.name.as_deref().unwrap_or(""));
    let mut reader = Reader {
        builder: Builder::default(),
        meshes: Meshes::default(),
        buffers,
        worlds: scene.iter().map(|node| (node.index, node.world)).collect(),
        mesh_collides: mesh_names.map(Collides::by_name).collect(),
    };
    reader.builder.exporter = root.asset["generator"].as_str().and_then(Exporter::named_in);
    // Meshes go first, so that no collider changes the number in the name of one.
    scene.iter().try_for_each(|placed| reader.add_mesh(placed))?;
    scene.iter().try_for_each(|placed| reader.add_colliders(placed))?;
    reader.builder.finish(Format::Gltf)
}

impl Reader<'_, '_> {
    fn add_mesh(&mut self, placed: &Placed) -> Result<()> {
        let root = self.buffers.root;
        let node = &root.nodes[placed.index];
        let Some(index) = node.mesh else { return Ok(()) };
        let own_name = lookup(&root.meshes, index, "mesh")?.name.as_deref();
        let joints = node.skin.map(|skin| joints(self.buffers, skin, &self.worlds));
        let pose = Pose {
            weights: node.weights.as_deref(),
            joints: joints.transpose()?.unwrap_or_default(),
        };
        // Joints carry a skinned mesh all the way to the world.
        let world = if pose.joints.is_empty() { placed.world } else { DAffine3::IDENTITY };
        let pose = Some(&pose).filter(|pose| pose.weights.is_some() || !pose.joints.is_empty());

        let collides = placed.collides.max(self.mesh_collides[index]);
        let wanted = (index, collides == Collides::AsHull);
        let (mesh, solid) = self.meshes.get((&mut self.builder, self.buffers), wanted, pose)?;
        let part = match placed.name.or(own_name).filter(|name| !name.is_empty()) {
            Some(name) => self.builder.new_part(name, collides.kind(), ""),
            None => self.builder.new_part(&placed.label(), collides.kind(), ""),
        };
        for instance in self.instances(node)? {
            self.builder.place(part, &mesh, world * instance, solid)?;
        }
        Ok(())
    }

    fn add_colliders(&mut self, placed: &Placed) -> Result<()> {
        let root = self.buffers.root;
        let node = &root.nodes[placed.index];
        let mut colliders = physics::colliders(&node.extensions.others, &root.extensions);
        let is_bare = node.mesh.is_none() && node.children.is_empty() && colliders.is_empty();
        if node.external_asset.is_some() {
            colliders.push(Err("a reference to another file".to_owned()));
        } else if is_bare && node.name.is_some() && placed.collides != Collides::Unsaid {
            colliders.push(Err("the name of a collider, and no shape".to_owned()));
        }
        for description in colliders {
            let built = match description {
                Ok(shape) => self.meshes.collider((&mut self.builder, self.buffers), shape)?,
                Err(unread) => Err(unread),
            };
            match built {
                Ok((mesh, solid)) => {
                    let part = self.builder.new_part(&placed.label(), PartKind::Collider, "");
                    for instance in self.instances(node)? {
                        self.builder.place(part, &mesh, placed.world * instance, solid)?;
                    }
                }
                Err(unread) => self.builder.warn(FileError::new(
                    format!(
                        "{} may block, and is not read: it has {unread}",
                        quoted(&placed.label())
                    ),
                    "Give it a mesh, or a box, sphere, capsule or cylinder as its collider",
                )),
            }
        }
        Ok(())
    }

    /// Where a node repeats its mesh, in its own space.
    fn instances(&mut self, node: &Node) -> Result<Vec<DAffine3>> {
        match &node.extensions.instancing {
            Some(instancing) => instances(self.buffers, &instancing.attributes),
            None => Ok(vec![DAffine3::IDENTITY]),
        }
    }
}

impl Placed<'_> {
    fn label(&self) -> String {
        self.name.map_or_else(|| format!("node {}", self.index), |name| shortened(name).to_owned())
    }
}

/// The nodes of the default scene, parents first. An explicit stack makes depth harmless.
fn place(root: &Root) -> Result<Vec<Placed<'_>>> {
    let mut stack: Vec<(usize, Option<Placed>)> =
        top_nodes(root)?.into_iter().rev().map(|i| (i, None)).collect();
    let mut scene = Vec::new();
    let mut seen = vec![false; root.nodes.len()];
    while let Some((index, parent)) = stack.pop() {
        let node = lookup(&root.nodes, index, "node")?;
        // This also ends a cycle, and a chain that doubles at each step.
        if std::mem::replace(&mut seen[index], true) {
            return Err(damaged(format!("node {index} is in the scene twice, or inside itself")));
        }
        let world =
            parent.map_or(DAffine3::IDENTITY, |parent| parent.world) * local_transform(node);
        let own_name = node.name.as_deref().filter(|name| !name.is_empty());
        let name = own_name.or(parent.and_then(|parent| parent.name));
        let collides = own_name.map(Collides::by_name).or(parent.map(|parent| parent.collides));
        let placed = Placed { index, world, name, collides: collides.unwrap_or_default() };
        scene.push(placed);
        stack.extend(node.children.iter().rev().map(|&child| (child, Some(placed))));
    }
    Ok(scene)
}

/// The default scene's roots; with no scenes, every node that has no parent.
fn top_nodes(root: &Root) -> Result<Vec<usize>> {
    if !root.scenes.is_empty() {
        return Ok(lookup(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes.clone());
    }
    let children: std::collections::HashSet<_> =
        root.nodes.iter().flat_map(|node| &node.children).collect();
    Ok((0..root.nodes.len()).filter(|index| !children.contains(index)).collect())
}

fn local_transform(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => affine(matrix),
        None => compose(node.translation, node.rotation, node.scale),
    }
}

fn affine(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    // Files round their quaternions, and one that is not of unit length would scale the mesh.
    let rotation = rotation.and_then(|rotation| DVec4::from_array(rotation).try_normalize());
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from_array),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        translation.map_or(DVec3::ZERO, DVec3::from_array),
    )
}

fn instances(buffers: &mut Buffers, attributes: &Attributes) -> Result<Vec<DAffine3>> {
    fn column<const N: usize>(
        buffers: &mut Buffers,
        index: Option<&usize>,
    ) -> Result<Vec<[f64; N]>> {
        let Some(&index) = index else {
            return Ok(Vec::new());
        };
        limits::INSTANCES
            .check(accessor::size(lookup(&buffers.root.accessors, index, "accessor")?.count))?;
        accessor::read(buffers, index)
    }
    let translations = column(buffers, attributes.get("TRANSLATION"))?;
    let rotations = column(buffers, attributes.get("ROTATION"))?;
    let scales = column(buffers, attributes.get("SCALE"))?;
    let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
    let instance = |i| {
        compose(translations.get(i).copied(), rotations.get(i).copied(), scales.get(i).copied())
    };
    Ok((0..count).map(instance).collect())
}

/// For each joint of a skin, the transform from the mesh's space to the world.
fn joints(
    buffers: &mut Buffers,
    skin: usize,
    worlds: &HashMap<usize, DAffine3>,
) -> Result<Vec<DAffine3>> {
    let skin = lookup(&buffers.root.skins, skin, "skin")?;
    let binds = skin
        .inverse_bind_matrices
        .map_or(Ok(Vec::new()), |index| accessor::read(buffers, index.value()))?;
    let joint = |(i, node): (usize, usize)| {
        let world = worlds.get(&node).copied().unwrap_or(DAffine3::IDENTITY);
        world * binds.get(i).map_or(DAffine3::IDENTITY, affine)
    };
    Ok(skin.joints.iter().map(|node| node.value()).enumerate().map(joint).collect())
}
