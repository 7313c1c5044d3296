//! One glTF primitive as triangles, plain or compressed by Draco.

use ::gltf::json::mesh::Mode::{self, TriangleFan, TriangleStrip, Triangles};
use ::gltf::json::validation::Checked;
use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use glam::{DAffine3, DVec3};

use super::accessor::{self, Component};
use super::buffers::Buffers;
use super::schema::{Draco, Primitive};
use super::{damaged, lookup};
use crate::files::limits;
use crate::import::Result;
use crate::import::builder::Soup;

/// The primitive with its morph targets at `weights`, bent by `joints` if there are any. Points and
/// lines give an empty soup.
pub fn read(
    buffers: &mut Buffers,
    primitive: &Primitive,
    weights: &[f64],
    joints: &[DAffine3],
) -> Result<Soup> {
    let mode = match primitive.mode {
        Checked::Valid(mode @ (Triangles | TriangleStrip | TriangleFan)) => mode,
        Checked::Valid(_) => return Ok(Soup::default()),
        Checked::Invalid => return Err(damaged("a primitive has a mode that glTF does not know")),
    };
    let draco = primitive.extensions.draco.as_ref();
    let decoded = draco.map(|draco| decode(buffers, draco)).transpose()?;
    let source = &mut Source { buffers, primitive, draco: draco.zip(decoded.as_ref()) };
    let Some(positions) = source.attribute::<3>("POSITION")? else {
        return Ok(Soup::default());
    };
    let mut vertices: Vec<DVec3> = positions.into_iter().map(DVec3::from_array).collect();
    morph(source, weights, &mut vertices)?;
    if !joints.is_empty() {
        skin(source, joints, &mut vertices)?;
    }
    let triangles = match (&decoded, primitive.indices) {
        (Some(mesh), _) => mesh.faces().iter().map(|face| face.map(|point| point.0)).collect(),
        (None, Some(accessor)) => {
            let indices = accessor::read::<1>(buffers, accessor)?;
            assemble(mode, indices.len(), |i| indices[i][0] as u32)?
        }
        (None, None) => assemble(mode, vertices.len(), |i| i as u32)?,
    };
    Ok(Soup { vertices, triangles })
}

fn assemble(mode: Mode, count: usize, index: impl Fn(usize) -> u32) -> Result<Vec<[u32; 3]>> {
    let triangles = if mode == Triangles { count / 3 } else { count.saturating_sub(2) };
    let corners = |i: usize| match mode {
        Triangles => [3 * i, 3 * i + 1, 3 * i + 2],
        // Every other triangle of a strip is turned over, so that all face one way.
        TriangleStrip => [i, i + 1 + i % 2, i + 2 - i % 2],
        _ => [i + 1, i + 2, 0],
    };
    Ok((0..limits::TRIANGLES.check(triangles)?).map(|i| corners(i).map(&index)).collect())
}

fn decode(buffers: &mut Buffers, draco: &Draco) -> Result<draco_core::Mesh> {
    let view = buffers.view(draco.buffer_view)?;
    let limits = DecodeLimits::default()
        .with_max_faces(limits::TRIANGLES.most as u64)
        .with_max_points(3 * limits::TRIANGLES.most as u64)
        .with_max_decoded_bytes(limits::UNPACKED_BYTES.most as u64);
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(view.bytes()).with_limits(limits), &mut mesh)
        .map_err(|error| damaged(format!("its Draco data cannot be decoded: {error}")))?;
    let numbers = 3 * (mesh.num_points() + mesh.num_faces());
    buffers.total_numbers = limits::NUMBERS.check(buffers.total_numbers + numbers)?;
    Ok(mesh)
}

/// Where a primitive's attributes come from.
struct Source<'a, 'b> {
    buffers: &'a mut Buffers<'b>,
    primitive: &'a Primitive,
    draco: Option<(&'a Draco, &'a draco_core::Mesh)>,
}

impl Source<'_, '_> {
    fn attribute<const N: usize>(&mut self, name: &str) -> Result<Option<Vec<[f64; N]>>> {
        let Some(&index) = self.primitive.attributes.get(name) else {
            return Ok(None);
        };
        let Some((&id, mesh)) =
            self.draco.and_then(|(draco, mesh)| Some((draco.attributes.get(name)?, mesh)))
        else {
            return accessor::read(self.buffers, index).map(Some);
        };
        let attribute = mesh.attribute_by_unique_id(id);
        let attribute =
            attribute.ok_or_else(|| damaged(format!("its Draco data has no {name}")))?;
        let accessor = lookup(&self.buffers.root.accessors, index, "accessor")?;
        let component = Component::of(accessor)?;
        let stored = attribute.read_f32s(mesh.num_points(), N);
        let elements = stored.as_chunks::<N>().0.iter();
        Ok(Some(elements.map(|element| element.map(|x| component.meaning(x.into()))).collect()))
    }
}

fn morph(source: &mut Source, weights: &[f64], vertices: &mut [DVec3]) -> Result<()> {
    for (target, &weight) in source.primitive.targets.iter().zip(weights) {
        if let Some(&accessor) = target.get("POSITION").filter(|_| weight != 0.0) {
            for (vertex, shift) in
                vertices.iter_mut().zip(accessor::read(source.buffers, accessor)?)
            {
                *vertex += weight * DVec3::from_array(shift);
            }
        }
    }
    Ok(())
}

/// Moves each vertex to the weighted mean of where its joints put it.
fn skin(source: &mut Source, joints: &[DAffine3], vertices: &mut [DVec3]) -> Result<()> {
    let mut sums = vec![(DVec3::ZERO, 0.0); vertices.len()];
    for set in 0.. {
        let indices = source.attribute::<4>(&format!("JOINTS_{set}"))?;
        let Some((indices, weights)) =
            indices.zip(source.attribute::<4>(&format!("WEIGHTS_{set}"))?)
        else {
            break;
        };
        let influences = indices.into_iter().zip(weights);
        for ((sum, &vertex), (indices, weights)) in sums.iter_mut().zip(&*vertices).zip(influences)
        {
            for (index, weight) in
                indices.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0)
            {
                sum.0 += weight * lookup(joints, index as usize, "joint")?.transform_point3(vertex);
                sum.1 += weight;
            }
        }
    }
    for (vertex, (sum, weight)) in vertices.iter_mut().zip(sums).filter(|(_, sum)| sum.1 > 0.0) {
        *vertex = sum / weight;
    }
    Ok(())
}
