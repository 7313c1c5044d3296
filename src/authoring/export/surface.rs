//! A shape's triangles as a renderer wants them: indexed, with a normal at each vertex.

use std::collections::HashMap;

use glam::{DMat3, DVec3};
use voxwing_runtime::geometry::{Shape, Triangle};

use crate::FileError;
use crate::files::limits;

#[derive(Default)]
pub struct Surface {
    pub positions: Vec<DVec3>,
    pub normals: Vec<DVec3>,
    pub indices: Vec<u32>,
}

impl Surface {
    /// With `stretch` applied to the vertices. It may hold no more than `room` triangles.
    pub fn of(shape: &Shape, stretch: DMat3, room: usize) -> Result<Self, FileError> {
        let is_smooth =
            matches!(shape, Shape::Sphere { .. } | Shape::Capsule { .. } | Shape::Heightfield(_));
        let (mut surface, mut known, mut count) = (Self::default(), HashMap::new(), 0);
        let is_mirrored = stretch.determinant() < 0.0;
        shape.for_each_triangle_in(&shape.local_bounds(), |Triangle([a, b, c])| {
            count += 1;
            if count > room {
                return;
            }
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
            let [a, b, c] = corners.map(|corner| stretch * corner);
            let normal = (b - a).cross(c - a);
            // Faces share a vertex on a round shape, and elsewhere only where they lie in one plane.
            let facing = if is_smooth { DVec3::ZERO } else { normal.normalize_or_zero() };
            for corner in [a, b, c] {
                let key = (corner.to_array().map(f64::to_bits), (facing * 1e4).round().as_ivec3());
                let index = *known.entry(key).or_insert_with(|| {
                    surface.positions.push(corner);
                    surface.normals.push(DVec3::ZERO);
                    surface.positions.len() as u32 - 1
                });
                surface.normals[index as usize] += normal;
                surface.indices.push(index);
            }
        });
        if count > room {
            let most = limits::TRIANGLES.most;
            let cause = format!("the level's meshes have more than the limit of {most} triangles");
            return Err(FileError::new(
                cause,
                "Give the engine its largest models or terrain directly, and export a copy of the level without them",
            ));
        }
        surface.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(DVec3::Y));
        Ok(surface)
    }
}
