//! The overlay that designers read best: one plane of the flyable space.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec3, UVec3};
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::svo::{NodeState, Octree, VoxelBox};

use super::builder::Part;
use super::faces::merge_rectangles;
use super::focus::Lens;
use super::nodes::{children, layer_color};
use super::pyramid::rectangle;
use super::{Color, Drawing, Slice, SliceColoring};

const OPACITY: f32 = 0.48;

/// Free space that the plane passes through.
struct Patch {
    bounds: Aabb,
    color: Color,
}

/// Also notes the islands that the slice meets.
pub(super) fn build(
    octree: &Octree,
    slice: &Slice,
    lens: &Lens,
    budget: usize,
    islands: &mut BTreeSet<u32>,
) -> Part {
    let grid = octree.grid();
    let (axis, position) = slice.in_grid(grid);
    if !(0.0..=grid.extent()[axis]).contains(&position) {
        return Part::default();
    }
    let plane = Plane { axis, voxel: (position as u32).min(grid.dimensions()[axis] - 1) };
    let mut patches = match slice.coloring {
        SliceColoring::Island => by_island(octree, plane, islands),
        SliceColoring::Layer => by_layer(octree, plane),
    };
    let is_reduced = keep_largest_looking(&mut patches, lens, budget / 2);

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

#[derive(Clone, Copy)]
struct Plane {
    axis: usize,
    voxel: u32,
}

impl Plane {
    fn cuts(self, bounds: &VoxelBox) -> bool {
        (bounds.min[self.axis]..bounds.max[self.axis]).contains(&self.voxel)
    }
}

fn by_island(octree: &Octree, plane: Plane, islands: &mut BTreeSet<u32>) -> Vec<Patch> {
    let tiles = octree.tiles().iter().filter(|tile| plane.cuts(&tile.bounds()));
    let cells = tiles.flat_map(|tile| octree.cells(tile)).filter(|(cell, _)| plane.cuts(cell));
    let patch = |(cell, island): (VoxelBox, u32)| {
        islands.insert(island);
        Patch { bounds: cell.to_aabb(), color: Color::category(island as usize) }
    };
    cells.map(patch).collect()
}

/// Each free node is a tile, a little inset so that it can be told from its neighbours.
fn by_layer(octree: &Octree, plane: Plane) -> Vec<Patch> {
    let (layers, top) = (octree.layers(), octree.grid().layers());
    let mut patches = Vec::new();
    let mut stack = vec![layers.root()];
    while let Some(link) = stack.pop() {
        let bounds = layers.bounds(link);
        if !plane.cuts(&bounds) {
            continue;
        }
        if layers.node(link).state() == NodeState::Free {
            let inset = (bounds.size().as_dvec3() * 0.06).min(DVec3::splat(0.3));
            let bounds = Aabb::new(bounds.min.as_dvec3() + inset, bounds.max.as_dvec3() - inset);
            patches.push(Patch { bounds, color: layer_color(Some(link.layer()), top) });
        } else if let Some(leaf) = layers.leaf(link) {
            let color = layer_color(None, top);
            free_voxels(leaf, &bounds, plane, |voxels| {
                patches.push(Patch { bounds: voxels.to_aabb(), color })
            });
        }
        stack.extend(children(layers, link));
    }
    patches
}

/// The free voxels of a leaf in the plane, merged into rectangles.
fn free_voxels(leaf: u64, bounds: &VoxelBox, plane: Plane, mut emit: impl FnMut(VoxelBox)) {
    let [across, down] = [1, 2].map(|step| UVec3::AXES[(plane.axis + step) % 3]);
    let first = UVec3::AXES[plane.axis] * (plane.voxel % 4);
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
