//! A sparse list of blocked unit cubes, and the surface that they show.

use std::fmt;
use std::sync::OnceLock;

use glam::{DVec3, UVec3};

use super::{Aabb, TriangleMesh};

/// A grid in which some voxels are solid. Voxel `v` is the cube from `v` to `v + 1`.
#[derive(Clone)]
pub struct VoxelMap {
    size: UVec3,
    voxels: Vec<UVec3>,
    bounds: Aabb,
    surface: OnceLock<TriangleMesh>,
}

fn order(voxel: &UVec3) -> (u32, u32, u32) {
    (voxel.z, voxel.y, voxel.x)
}

impl VoxelMap {
    /// A grid of `size` voxels, of which `blocked` are solid. They may come in any order, and twice.
    pub fn new(size: UVec3, mut blocked: Vec<UVec3>) -> Self {
        blocked.sort_unstable_by_key(order);
        blocked.dedup();
        let corners = Aabb::from_points(blocked.iter().map(|voxel| voxel.as_dvec3()));
        Self {
            size,
            voxels: blocked,
            bounds: Aabb::new(corners.min, corners.max + 1.0),
            surface: OnceLock::new(),
        }
    }

    /// The stated size of the grid.
    pub fn size(&self) -> UVec3 {
        self.size
    }

    /// The solid voxels, each once, sorted by z, then y, then x.
    pub fn voxels(&self) -> &[UVec3] {
        &self.voxels
    }

    /// The solid voxels from `min` up to, and not including, `max`.
    pub(crate) fn voxels_in(&self, min: UVec3, max: UVec3) -> impl Iterator<Item = UVec3> {
        let from = |y: u32, z: u32| self.voxels.partition_point(|it| order(it) < (z, y, 0));
        let slices = min.z.max(self.bounds.min.z as u32)..max.z.min(self.bounds.max.z as u32);
        let rows = slices.flat_map(move |z| &self.voxels[from(min.y, z)..from(max.y, z)]);
        rows.copied().filter(move |voxel| (min.x..max.x).contains(&voxel.x))
    }

    /// The least box around the solid voxels.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Whether the point is in a solid voxel. A face belongs to the voxel on its positive side.
    pub(crate) fn contains(&self, point: DVec3) -> bool {
        self.bounds.contains_point(point)
            && (self.voxels.binary_search_by_key(&order(&point.as_uvec3()), order)).is_ok()
    }

    /// The faces between solid and free voxels, merged into rectangles. The first call builds it.
    pub(crate) fn surface(&self) -> &TriangleMesh {
        self.surface.get_or_init(|| {
            let mut quads = Vec::new();
            for axis in 0..3 {
                for (faces, positive) in self.exposed(axis).into_iter().zip([false, true]) {
                    quads.extend(merge(faces).iter().map(|face| face.corners(axis, positive)));
                }
            }
            let indices = (0..quads.len() as u32 * 4)
                .step_by(4)
                .flat_map(|first| [[first, first + 1, first + 2], [first, first + 2, first + 3]])
                .collect();
            TriangleMesh::from_valid(quads.into_flattened(), indices)
        })
    }

    /// The voxels at the low and the high end of each solid run along an axis, as `[slice, row, column]`.
    fn exposed(&self, axis: usize) -> [Vec<[u32; 3]>; 2] {
        let mut lines: Vec<[u32; 3]> = (self.voxels.iter())
            .map(|voxel| [voxel[(axis + 2) % 3], voxel[(axis + 1) % 3], voxel[axis]])
            .collect();
        lines.sort_unstable();
        let slice_first = |[row, column, slice]: [u32; 3]| [slice, row, column];
        let (low, high) = (lines.chunk_by(follows))
            .map(|run| (slice_first(run[0]), slice_first(run[run.len() - 1])))
            .unzip();
        [low, high]
    }
}

/// Whether `b` is the cell after `a` in the last coordinate.
fn follows(a: &[u32; 3], b: &[u32; 3]) -> bool {
    a[..2] == b[..2] && b[2] - a[2] == 1
}

/// Faces in one slice of the grid. The ranges hold the first and the last, inclusive.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rectangle {
    slice: u32,
    columns: [u32; 2],
    rows: [u32; 2],
}

/// Joins faces along each row, and then equal strips of adjacent rows.
fn merge(mut faces: Vec<[u32; 3]>) -> Vec<Rectangle> {
    faces.sort_unstable();
    let strip = |run: &[[u32; 3]]| Rectangle {
        slice: run[0][0],
        columns: [run[0][2], run[run.len() - 1][2]],
        rows: [run[0][1]; 2],
    };
    let mut strips: Vec<Rectangle> = faces.chunk_by(follows).map(strip).collect();
    strips.sort_unstable();
    strips
        .chunk_by(|a, b| (a.slice, a.columns) == (b.slice, b.columns) && b.rows[0] - a.rows[0] == 1)
        .map(|run| Rectangle { rows: [run[0].rows[0], run[run.len() - 1].rows[0]], ..run[0] })
        .collect()
}

impl Rectangle {
    /// The corners, anticlockwise from the free side.
    fn corners(&self, axis: usize, positive: bool) -> [DVec3; 4] {
        let mut corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(column, row)| {
            let mut corner = DVec3::ZERO;
            corner[axis] = f64::from(self.slice) + f64::from(positive);
            corner[(axis + 1) % 3] = f64::from(self.columns[column]) + column as f64;
            corner[(axis + 2) % 3] = f64::from(self.rows[row]) + row as f64;
            corner
        });
        if !positive {
            corners.reverse();
        }
        corners
    }
}

impl fmt::Debug for VoxelMap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("VoxelMap"))
            .field("size", &self.size)
            .field("voxels", &self.voxels.len())
            .finish_non_exhaustive()
    }
}
