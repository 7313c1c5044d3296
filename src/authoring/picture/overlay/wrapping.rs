//! The outer faces of any set of boxes of voxels.

use std::collections::HashMap;

use glam::{DVec3, UVec3};
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::svo::{Grid, VoxelBox};

use super::faces::{Cells, SIDE};
use super::pyramid::rectangle;
use crate::picture::{Color, Drawing, shade};

/// Boxes that touch more cubes of cells than this are drawn with coarser cells.
const MOST_CUBES: usize = 256;

pub(crate) fn wrap_boxes(drawing: &mut Drawing, grid: &Grid, boxes: &[VoxelBox], color: Color) {
    let Some((level, cubes)) = (0..16).find_map(|level| Some((level, cubes(boxes, level)?))) else {
        return;
    };
    for (&cube, cells) in &cubes {
        for face in cells.faces() {
            let corner =
                |cell: UVec3| ((cube * SIDE + cell) << level).as_dvec3().min(grid.extent());
            let flat = Aabb::new(corner(face.min), corner(face.max));
            let mut corners = rectangle(&flat, face.axis).map(|corner| grid.to_world(corner));
            let mut normal = grid.rotation() * DVec3::AXES[face.axis];
            if !face.faces_up {
                corners.reverse();
                normal = -normal;
            }
            drawing.quad(corners, shade(color, normal));
        }
    }
}

/// The boxes in cells of `2^level` voxels, unless that takes too many cubes.
fn cubes(boxes: &[VoxelBox], level: u32) -> Option<HashMap<UVec3, Cells>> {
    let mut cubes = HashMap::<UVec3, Cells>::new();
    for voxels in boxes {
        let (min, max) = (voxels.min >> level, ((voxels.max - 1) >> level) + 1);
        let (first, last) = (min / SIDE, (max - 1) / SIDE);
        let rows = (first.z..=last.z).flat_map(|z| (first.y..=last.y).map(move |y| (y, z)));
        for cube in rows.flat_map(|(y, z)| (first.x..=last.x).map(move |x| UVec3::new(x, y, z))) {
            let origin = cube * SIDE;
            cubes
                .entry(cube)
                .or_default()
                .fill(min.max(origin) - origin, max.min(origin + SIDE) - origin);
            if cubes.len() > MOST_CUBES {
                return None;
            }
        }
    }
    Some(cubes)
}
