//! The overlay that designers read best: one plane of the flyable space.

use std::sync::Arc;

use glam::{DVec3, UVec3};
use voxwing_runtime::Navigation;
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::svo::{NodeState, Octree, VoxelBox};

use super::builder::Part;
use super::faces::merge_rectangles;
use super::focus::Lens;
use super::islands::{self, Seen};
use super::pyramid::rectangle;
use super::{Slice, SliceColoring};
use crate::picture::{Color, Drawing, palette};

const OPACITY: f32 = 0.48;
/// In a volume with more voxels than this along a side, only so many round the focus are sliced.
const WIDEST: u32 = 2048;

/// Free space that the plane passes through.
struct Patch {
    bounds: Aabb,
    color: Color,
}

/// Also notes the kinds of space that the slice meets.
pub(super) fn build(
    navigation: &Navigation,
    octree: &Octree,
    slice: &Slice,
    lens: &Lens,
    budget: usize,
    seen: &mut Seen,
) -> Part {
    let grid = octree.grid();
    let (axis, position) = slice.in_grid(grid);
    if !(0.0..=grid.extent()[axis]).contains(&position) {
        return Part::default();
    }
    let size = grid.dimensions().min(UVec3::splat(WIDEST));
    let min = (lens.point() - size.as_dvec3() / 2.0).as_uvec3().min(grid.dimensions() - size);
    let mut plane = Plane { axis, voxels: VoxelBox { min, max: min + size } };
    plane.voxels.min[axis] = (position as u32).min(grid.dimensions()[axis] - 1);
    plane.voxels.max[axis] = plane.voxels.min[axis] + 1;
    let mut patches = match slice.coloring {
        SliceColoring::Island => by_island(navigation, octree, plane, seen),
        SliceColoring::Layer => by_layer(octree, plane),
    };
    let is_reduced =
        keep_largest_looking(&mut patches, lens, budget / 2) || size != grid.dimensions();

    let mut drawing = Drawing::default();
    for Patch { mut bounds, color } in patches {
        bounds.max = bounds.max.min(grid.extent()).max(bounds.min);
        (bounds.min[axis], bounds.max[axis]) = (position, position);
        drawing.quad(
            rectangle(&bounds, axis).map(|corner| grid.to_world(corner)),
            color.alpha(OPACITY),
        );
    }
    Part { drawings: vec![Arc::new(drawing)], is_reduced }
}

/// Returns whether anything in the picture was dropped.
fn keep_largest_looking(patches: &mut Vec<Patch>, lens: &Lens, most: usize) -> bool {
    if patches.len() > most {
        patches.retain(|patch| lens.sees(&patch.bounds));
    }
    let is_too_many = patches.len() > most;
    if is_too_many {
        let size = |patch: &Patch| lens.apparent_size(patch.bounds.size().length(), &patch.bounds);
        patches.select_nth_unstable_by(most, |a, b| size(b).total_cmp(&size(a)));
        patches.truncate(most);
    }
    is_too_many
}

/// The part of the plane that is shown, one voxel thick.
#[derive(Clone, Copy)]
struct Plane {
    axis: usize,
    voxels: VoxelBox,
}

fn by_island(
    navigation: &Navigation,
    octree: &Octree,
    plane: Plane,
    seen: &mut Seen,
) -> Vec<Patch> {
    let mut patches = Vec::new();
    let mut add = |voxels: VoxelBox, color| patches.push(Patch { bounds: voxels.to_aabb(), color });
    for cell in navigation.cells(octree, &plane.voxels) {
        add(cell.voxels, seen.color_of(navigation, octree, &cell));
    }
    // What "inside only" has dropped is free of geometry, and yet in no cell.
    if octree.has_void() {
        free_space(octree, plane, |free, _| {
            let free = free.within(&plane.voxels);
            islands::void_in(navigation, octree, free, &mut |void| add(void, seen.dropped()));
        });
    }
    patches
}

/// Each free node is a tile, a little inset so that it can be told from its neighbours.
fn by_layer(octree: &Octree, plane: Plane) -> Vec<Patch> {
    let mut patches = Vec::new();
    free_space(octree, plane, |voxels, layer| {
        let inset = (voxels.size().as_dvec3() * 0.06).min(DVec3::splat(0.3));
        let inset = if layer.is_some() { inset } else { DVec3::ZERO };
        let bounds = Aabb::new(voxels.min.as_dvec3() + inset, voxels.max.as_dvec3() - inset);
        patches.push(Patch { bounds, color: palette::layer(layer, octree.grid().layers()) });
    });
    patches
}

/// The free nodes that the plane cuts, each with its layer, and the free voxels of its leaves.
fn free_space(octree: &Octree, plane: Plane, mut emit: impl FnMut(VoxelBox, Option<u8>)) {
    let layers = octree.layers_in(&plane.voxels);
    let mut stack = vec![layers.root()];
    while let Some(link) = stack.pop() {
        let bounds = layers.bounds(link);
        if !plane.voxels.overlaps(&bounds) {
            continue;
        }
        if layers.node(link).state() == NodeState::Free {
            emit(bounds, Some(link.layer()));
        } else if let Some(leaf) = layers.leaf(link) {
            free_voxels(leaf, &bounds, plane, |voxels| emit(voxels, None));
        }
        stack.extend(layers.node(link).children());
    }
}

/// The free voxels of a leaf in the plane, merged into rectangles.
fn free_voxels(leaf: u64, bounds: &VoxelBox, plane: Plane, mut emit: impl FnMut(VoxelBox)) {
    let [across, down] = [1, 2].map(|step| UVec3::AXES[(plane.axis + step) % 3]);
    let first = UVec3::AXES[plane.axis] * (plane.voxels.min[plane.axis] % 4);
    let is_free = |voxel: UVec3| {
        bounds.contains(bounds.min + voxel) && leaf >> voxel.dot(UVec3::new(1, 4, 16)) & 1 == 0
    };
    let row = |row: u32| {
        (0..4).map(|bit| u32::from(is_free(first + across * bit + down * row)) << bit).sum()
    };
    merge_rectangles([0, 1, 2, 3].map(row), |bits, rows| {
        let [min, max] =
            [0, 1].map(|end| bounds.min + first + across * bits[end] + down * rows[end]);
        emit(VoxelBox { min, max: max + UVec3::AXES[plane.axis] });
    });
}
