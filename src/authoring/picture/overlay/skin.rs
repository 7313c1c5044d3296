//! The whole surface of an octree's blocked voxels, exactly, for use outside the editor.
//!
//! The viewport closes each block of 32³ voxels, to hide the seams between levels of detail. Here a
//! face on a block's side is kept only where the voxel beyond it is free, so nothing lies inside.

use glam::UVec3;
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::inspect::{Content, InspectOctree};
use voxwing_runtime::svo::{Octree, VoxelBox};

use super::faces::{Face, SIDE, merge_rectangles};
use super::pyramid::{eighth_cells, rectangle};

/// Merged rectangles, one tile after another, each as four corners in voxel space that run
/// anticlockwise as seen from the free side.
pub fn skin(octree: &Octree) -> impl Iterator<Item = [UVec3; 4]> {
    let faces = octree.tiles().iter().flat_map(|tile| {
        let candidates: Vec<Face> = match tile.content() {
            Content::Free => Vec::new(),
            Content::Blocked => sides(tile.bounds()).collect(),
            Content::Mixed(chunk) => (eighth_cells(chunk).into_iter())
                .flat_map(|(offset, cells)| {
                    let origin = tile.bounds().min + offset;
                    let placed = move |face: Face| Face {
                        min: origin + face.min,
                        max: origin + face.max,
                        ..face
                    };
                    cells.faces().into_iter().map(placed)
                })
                .collect(),
        };
        candidates.into_iter().flat_map(|face| exposed_parts(octree, face))
    });
    faces.map(|face| {
        let flat = Aabb::new(face.min.as_dvec3(), face.max.as_dvec3());
        let mut corners = rectangle(&flat, face.axis).map(|corner| corner.as_uvec3());
        if !face.faces_up {
            corners.reverse();
        }
        corners
    })
}

fn sides(VoxelBox { min, max }: VoxelBox) -> impl Iterator<Item = Face> {
    (0..3).flat_map(move |axis| {
        let mut sides = [false, true].map(|faces_up| Face { min, max, axis, faces_up });
        sides[0].max[axis] = min[axis];
        sides[1].min[axis] = max[axis];
        sides
    })
}

fn exposed_parts(octree: &Octree, face: Face) -> Vec<Face> {
    let level = face.min[face.axis];
    let is_on_volume = level == 0 || level == octree.grid().dimensions()[face.axis];
    if is_on_volume || !level.is_multiple_of(SIDE) {
        return vec![face];
    }
    let [across, down] = [1, 2].map(|step| (face.axis + step) % 3);
    let at = |from: UVec3, bit, row| from + UVec3::AXES[across] * bit + UVec3::AXES[down] * row;
    let behind = UVec3::AXES[face.axis] * u32::from(!face.faces_up);
    let size = face.max - face.min;
    let mut parts = Vec::new();
    for row in (0..size[down]).step_by(SIDE as usize) {
        for bit in (0..size[across]).step_by(SIDE as usize) {
            let patch = at(face.min, bit, row);
            let mut free = [0; SIDE as usize];
            for (row, bits) in (0..size[down] - row).zip(&mut free) {
                for bit in 0..SIDE.min(size[across] - bit) {
                    *bits |= u32::from(!octree.is_blocked(at(patch, bit, row) - behind)) << bit;
                }
            }
            merge_rectangles(free, |bits, rows| {
                let [min, max] = [0, 1].map(|end| at(patch, bits[end], rows[end]));
                parts.push(Face { min, max, ..face });
            });
        }
    }
    parts
}
