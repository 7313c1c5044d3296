//! A glTF file's meshes and colliders, each built once however many nodes use it.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DAffine3;
use serde_json::Value;
use voxwing_runtime::geometry::TriangleMesh;

use super::buffers::Buffers;
use super::physics::{self, Form};
use super::{lookup, primitive};
use crate::import::Result;
use crate::import::builder::{Builder, Soup};

/// A mesh, and whether it is a solid.
pub type Built = (Arc<TriangleMesh>, bool);

/// How one node bends a mesh in its own way.
pub struct Pose<'a> {
    pub weights: Option<&'a [f64]>,
    pub joints: Vec<DAffine3>,
}

#[derive(Default)]
pub struct Meshes {
    /// By the mesh's index, and whether its convex hull is meant.
    at_rest: HashMap<(usize, bool), Built>,
    /// By the address of the description.
    colliders: HashMap<*const Value, std::result::Result<Built, String>>,
}

impl Meshes {
    /// A mesh, or if `convex` its hull. A flat mesh is its own hull.
    pub fn get(
        &mut self,
        (builder, buffers): (&mut Builder, &mut Buffers),
        (index, convex): (usize, bool),
        pose: Option<&Pose>,
    ) -> Result<Built> {
        if let Some(built) = self.at_rest.get(&(index, convex)).filter(|_| pose.is_none()) {
            return Ok(built.clone());
        }
        let source = lookup(&buffers.root.meshes, index, "mesh")?;
        let weights = pose.and_then(|pose| pose.weights).unwrap_or(&source.weights);
        let joints = pose.map_or(&[][..], |pose| &pose.joints);
        let mut soup = Soup::default();
        for primitive in &source.primitives {
            let surface = primitive::read(buffers, primitive, weights, joints)?;
            soup.append(&surface.vertices, &surface.triangles)?;
        }
        let name = source.name.clone().unwrap_or_else(|| format!("mesh {index}"));
        let mesh = builder.mesh(&name, &soup.vertices, &soup.triangles)?;
        let hull = if convex { builder.hull(&name, mesh.vertices())? } else { None };
        let built = hull.map_or((mesh, false), |hull| (hull, true));
        if pose.is_none() {
            self.at_rest.insert((index, convex), built.clone());
        }
        Ok(built)
    }

    /// A collider, or a clause that says why it is not read.
    pub fn collider(
        &mut self,
        (builder, buffers): (&mut Builder, &mut Buffers),
        description: &Value,
    ) -> Result<std::result::Result<Built, String>> {
        if let Some(built) = self.colliders.get(&(description as *const _)) {
            return Ok(built.clone());
        }
        let built = match physics::form(description) {
            Ok(Form::Mesh { index, convex }) => {
                Ok(self.get((builder, buffers), (index, convex), None)?)
            }
            Ok(Form::Hull(points)) => (builder.hull("collider", &points)?.map(|hull| (hull, true)))
                .ok_or_else(|| "a collider with no thickness".to_owned()),
            Err(unread) => Err(unread),
        };
        self.colliders.insert(description, built.clone());
        Ok(built)
    }
}
