//! Walking a glTF scene and placing each node's mesh in the world.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::buffers::Buffers;
use super::primitive::{self, Surface};
use super::schema::{Attributes, Node, Root};
use super::{accessor, damaged, lookup};
use crate::import::builder::{Builder, PartIndex, kind_by_name};
use crate::import::{Format, Model, PartKind, Result};
use crate::limits;

/// A node of the scene, with what it inherits.
#[derive(Clone, Copy)]
struct Placed<'a> {
    index: usize,
    world: DAffine3,
    /// Its own name, or its nearest named ancestor's: optimisers move meshes to unnamed children.
    name: Option<&'a str>,
}

pub fn read(root: &Root, buffers: &mut Buffers) -> Result<Model> {
    let scene = place(root)?;
    let worlds: HashMap<usize, DAffine3> =
        scene.iter().map(|node| (node.index, node.world)).collect();
    let mut builder = Builder::default();
    let mut meshes = HashMap::new();
    let (mut instance_count, mut triangle_count) = (0, 0_usize);
    for placed in &scene {
        let node = &root.nodes[placed.index];
        let Some(mesh_index) = node.mesh else {
            continue;
        };
        let mesh = lookup(&root.meshes, mesh_index, "mesh")?;
        let joints = node.skin.map_or(Ok(Vec::new()), |skin| joints(buffers, skin, &worlds))?;
        let weights = node.weights.as_ref().unwrap_or(&mesh.weights);
        // A mesh is read once, unless this node poses it in its own way.
        let posed_by = (node.skin.is_some() || node.weights.is_some()).then_some(placed.index);
        let surfaces: &Vec<Surface> = match meshes.entry((mesh_index, posed_by)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let surfaces =
                    mesh.primitives.iter().map(|p| primitive::read(buffers, p, weights, &joints));
                entry.insert(surfaces.collect::<Result<_>>()?)
            }
        };
        let instances = match &node.extensions.instancing {
            Some(instancing) => instances(buffers, &instancing.attributes)?,
            None => vec![DAffine3::IDENTITY],
        };
        instance_count =
            limits::INSTANCES.check(instance_count + instances.len() * surfaces.len())?;
        let each: usize = surfaces.iter().map(|surface| surface.triangles.len()).sum();
        triangle_count =
            limits::TRIANGLES.check(triangle_count + each.saturating_mul(instances.len()))?;

        let part = new_part(&mut builder, placed, mesh.name.as_deref());
        // Joints carry a skinned mesh all the way to the world.
        let world = if joints.is_empty() { placed.world } else { DAffine3::IDENTITY };
        for instance in instances {
            for surface in surfaces {
                builder.add_placed(
                    part,
                    &surface.vertices,
                    &surface.triangles,
                    world * instance,
                )?;
            }
        }
    }
    builder.finish(Format::Gltf)
}

fn new_part(builder: &mut Builder, node: &Placed, mesh_name: Option<&str>) -> PartIndex {
    let mut names = node.name.into_iter().chain(mesh_name).filter(|name| !name.is_empty());
    let is_collision = names.clone().any(|name| kind_by_name(name) == PartKind::Collision);
    let kind = if is_collision { PartKind::Collision } else { PartKind::Visible };
    let name = names.next().map_or_else(|| format!("node {}", node.index), str::to_owned);
    builder.new_part(&name, kind, "")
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
        let placed =
            Placed { index, world, name: own_name.or(parent.and_then(|parent| parent.name)) };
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
        limits::INSTANCES.check(lookup(&buffers.root.accessors, index, "accessor")?.count)?;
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
        .map_or(Ok(Vec::new()), |index| accessor::read(buffers, index))?;
    let joint = |(i, node)| {
        let world = worlds.get(node).copied().unwrap_or(DAffine3::IDENTITY);
        world * binds.get(i).map_or(DAffine3::IDENTITY, affine)
    };
    Ok(skin.joints.iter().enumerate().map(joint).collect())
}
