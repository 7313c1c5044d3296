//! The nearest free or blocked voxel to a point, by branch and bound on the octree.

use glam::{DVec3, UVec3};

use super::reader::Reader;
use crate::geometry::Aabb;
use crate::svo::chunk::offset;
use crate::svo::{Chunk, Cube, Grid, NodeState, Subtree, VoxelBox, set_bits};

/// One search, in voxel space. A tile that has not come counts as blocked.
pub(crate) struct Nearest<'a> {
    grid: &'a Grid,
    reader: &'a Reader,
    point: DVec3,
    wanted: NodeState,
    /// The square of the distance within which a better one must lie.
    bound: f64,
    best: Option<Aabb>,
}

impl<'a> Nearest<'a> {
    /// The space of the nearest node or voxel that is all `wanted`, if one is within `reach`.
    pub fn find(
        (grid, tree): (&'a Grid, &Subtree),
        wanted: NodeState,
        point: DVec3,
        reach: f64,
        reader: &'a Reader,
    ) -> Option<Aabb> {
        let bound = (reach * reach).next_up();
        let mut search = Self { grid, reader, point, wanted, bound, best: None };
        let top = Cube::top(grid);
        if search.gap(&top.voxels()) < bound {
            search.above_chunks(tree, top);
        }
        search.best
    }

    fn above_chunks(&mut self, tree: &Subtree, cube: Cube) {
        if let Subtree::Split(children) = tree {
            return self.children(cube, |search, octant| {
                search.above_chunks(&children[octant], cube.child(octant));
            });
        }
        let reader = self.reader;
        let read = reader.voxels(tree, |chunk| match chunk {
            Some(chunk) => self.in_chunk(chunk, cube),
            None => self.offer(NodeState::Free, &cube.voxels()),
        });
        read.unwrap_or_else(|| self.offer(NodeState::Blocked, &cube.voxels()));
    }

    fn in_chunk(&mut self, chunk: &Chunk, cube: Cube) {
        match chunk.node(cube.layer, cube.corner) {
            (NodeState::Mixed, blocked) if cube.layer == 0 => {
                let wanted = if self.wanted == NodeState::Free { !blocked } else { blocked };
                for bit in set_bits(wanted) {
                    let voxel = cube.corner + offset(bit);
                    self.offer(self.wanted, &VoxelBox { min: voxel, max: voxel + UVec3::ONE });
                }
            }
            (NodeState::Mixed, _) => {
                self.children(cube, |search, octant| search.in_chunk(chunk, cube.child(octant)));
            }
            (state, _) => self.offer(state, &cube.voxels()),
        }
    }

    /// Visits the octants that could hold a better one, nearest first.
    fn children(&mut self, cube: Cube, mut visit: impl FnMut(&mut Self, usize)) {
        let mut octants: [_; 8] =
            std::array::from_fn(|it| (self.gap(&cube.child(it).voxels()), it));
        octants.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (gap, octant) in octants {
            if gap < self.bound {
                visit(self, octant);
            }
        }
    }

    fn offer(&mut self, state: NodeState, voxels: &VoxelBox) {
        let gap = self.gap(voxels);
        if state == self.wanted && gap < self.bound {
            (self.bound, self.best) = (gap, Some(self.grid.clip(voxels)));
        }
    }

    /// The squared distance to some voxels. Those outside the volume are out of all reach.
    fn gap(&self, voxels: &VoxelBox) -> f64 {
        match voxels.min.cmplt(self.grid.dimensions()).all() {
            true => self.grid.clip(voxels).closest_point(self.point).distance_squared(self.point),
            false => f64::INFINITY,
        }
    }
}
