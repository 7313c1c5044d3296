//! Brings the obstacles of a region into voxel space, in the forms that can be rasterised.

use glam::{DAffine3, DMat3, DVec3, UVec3};

use super::Obstacle;
use super::round::{Round, SAG, is_out_of_reach};
use crate::geometry::{Aabb, Shape, Triangle, TriangleMesh, VoxelMap};
use crate::limits::MOST_FACES;
use crate::svo::{Grid, VoxelBox};
use crate::tolerances::ROUNDING;

/// A triangle in voxel space, which blocks what is within `reach` voxels of it.
pub(super) struct Face {
    pub triangle: Triangle,
    pub reach: f64,
    normal: DVec3,
    /// The voxels that it might block.
    bounds: VoxelBox,
}

impl Face {
    /// Whether it might block a voxel of `region`.
    pub fn may_reach(&self, region: &VoxelBox) -> bool {
        if !self.bounds.overlaps(region) {
            return false;
        }
        // A large, slanted triangle's bounds are mostly empty; its plane tells more.
        let (normal, space) = (self.normal, region.to_aabb());
        let slack = normal.abs().dot(space.size() / 2.0) + self.reach + 1.0;
        let [a, b, c] = self.triangle.0;
        let height = |corner: DVec3| normal.dot(corner - space.center());
        let heights = DVec3::new(height(a), height(b), height(c));
        heights.min_element() <= slack
            && heights.max_element() >= -slack
            && !is_out_of_reach(&self.triangle, self.reach, &space)
    }

    /// Whether it certainly blocks every voxel of `region`, as it can for a very large agent.
    pub fn swallows(&self, region: &VoxelBox) -> bool {
        let space = region.to_aabb();
        let spare = self.reach - space.size().length() / 2.0;
        spare > 0.0 && self.triangle.closest_point(space.center()).distance(space.center()) < spare
    }
}

/// An obstacle whose inside is blocked.
pub(super) struct Solid<'a> {
    pub obstacle: &'a Obstacle,
    pub bounds: VoxelBox,
}

/// All that may block the voxels of a region.
pub(super) struct Gathered<'a> {
    pub faces: Vec<Face>,
    pub solids: Vec<Solid<'a>>,
    /// From voxel maps that lie exactly on the grid.
    pub voxels: Vec<UVec3>,
    grid: Grid,
    region: VoxelBox,
    /// The agent's radius, in voxels.
    reach: f64,
    is_overfull: bool,
}

impl<'a> Gathered<'a> {
    /// Nothing yet, for an agent of `radius` metres.
    pub fn new(grid: &Grid, region: VoxelBox, radius: f64) -> Self {
        let reach = radius / grid.voxel_size();
        Self {
            faces: Vec::new(),
            solids: Vec::new(),
            voxels: Vec::new(),
            grid: *grid,
            region,
            reach,
            is_overfull: false,
        }
    }

    /// Whether there were more faces than the limit, so that some are missing.
    pub fn is_overfull(&self) -> bool {
        self.is_overfull
    }

    /// Where geometry must be, in voxel space, to matter.
    pub fn surroundings(&self) -> Aabb {
        self.region.to_aabb().grown(self.reach + 1.0)
    }

    pub fn add(&mut self, obstacle: &'a Obstacle) {
        if self.is_overfull {
            return;
        }
        let collider = &obstacle.collider;
        let to_voxels = self.grid.local_from_object(&collider.transform.affine());
        let mut solid = true;
        match &collider.shape {
            Shape::Box { .. } => self.add_mesh(&collider.shape.surface(), &to_voxels),
            Shape::Hull(hull) => self.add_mesh(hull.surface(), &to_voxels),
            Shape::Sphere { radius } => self.add_round(&Round::new(&to_voxels, *radius, 0.0)),
            Shape::Capsule { radius, height } => {
                self.add_round(&Round::new(&to_voxels, *radius, *height))
            }
            Shape::Mesh(mesh) => {
                self.add_mesh(mesh, &to_voxels);
                solid = obstacle.solid && mesh.is_closed();
            }
            Shape::Voxels(map) if self.reach == 0.0 && is_on_grid(&to_voxels) => {
                return self.add_voxels(map, to_voxels.translation.round());
            }
            Shape::Voxels(map) => self.add_mesh(map.surface(), &to_voxels),
            Shape::Compound(compound) => {
                let from_world = collider.transform.inverse_affine();
                let near = self.grid.world_bounds(&self.surroundings()).transformed(&from_world);
                solid = false;
                compound.for_each_in(&near, |instance| {
                    solid |= (instance.solid || obstacle.solid) && instance.mesh.is_closed();
                    if !self.is_overfull {
                        self.add_mesh(&instance.mesh, &(to_voxels * instance.place));
                    }
                });
            }
            Shape::Heightfield(field) => {
                let wanted = self.surroundings().transformed(&to_voxels.inverse());
                let mut add = |it: Triangle| self.add_face(it.transformed(&to_voxels), self.reach);
                collider.shape.for_each_triangle_in(&wanted, &mut add);
                field.for_each_cliff_triangle(&wanted, add);
            }
        }
        let bounds = obstacle.filled().transformed(&to_voxels);
        if let Some(bounds) =
            VoxelBox::touched_by(&bounds, self.grid.dimensions()).filter(|_| solid)
        {
            self.solids.push(Solid { obstacle, bounds });
        }
    }

    fn add_mesh(&mut self, mesh: &TriangleMesh, to_voxels: &DAffine3) {
        let wanted = self.surroundings();
        let whole = mesh.bounds().transformed(to_voxels);
        let mostly_wanted =
            wanted.contains_point(whole.center()) && whole.size().cmple(2.0 * wanted.size()).all();
        let in_mesh_space = wanted.transformed(&to_voxels.inverse());
        let reach = self.reach;
        // The mesh's own tree is built on first use, so it is left alone unless it saves work.
        if mostly_wanted || mesh.indices().len() < 256 || !in_mesh_space.size().is_finite() {
            mesh.triangles()
                .for_each(|triangle| self.add_face(triangle.transformed(to_voxels), reach));
        } else {
            mesh.for_each_triangle(
                |bounds| bounds.overlaps(&in_mesh_space),
                |triangle| self.add_face(triangle.transformed(to_voxels), reach),
            );
        }
    }

    fn add_round(&mut self, round: &Round) {
        let reach = self.reach + SAG;
        round.triangulate(&self.region.to_aabb(), self.reach, &mut |triangle| {
            self.add_face(triangle, reach);
            !self.is_overfull
        });
    }

    fn add_face(&mut self, triangle: Triangle, reach: f64) {
        let space = triangle.bounds().grown(reach + 2.0 * ROUNDING);
        let bounds = VoxelBox::touched_by(&space, self.grid.dimensions());
        if let Some(bounds) = bounds.filter(|bounds| bounds.overlaps(&self.region)) {
            self.is_overfull = self.faces.len() == MOST_FACES;
            if !self.is_overfull {
                self.faces.push(Face { triangle, reach, normal: triangle.normal(), bounds });
            }
        }
    }

    fn add_voxels(&mut self, map: &VoxelMap, shift: DVec3) {
        let moved = map.voxels().iter().map(|voxel| voxel.as_dvec3() + shift);
        let inside = moved.filter(|voxel| voxel.min_element() >= 0.0).map(|voxel| voxel.as_uvec3());
        self.voxels.extend(inside.filter(|&voxel| self.region.contains(voxel)));
    }
}

/// Whether a voxel map's cubes are the grid's own. Each then blocks itself, and not the neighbours
/// that it merely touches.
fn is_on_grid(to_voxels: &DAffine3) -> bool {
    let shift = to_voxels.translation;
    to_voxels.matrix3.abs_diff_eq(DMat3::IDENTITY, 1e-12)
        && shift.abs_diff_eq(shift.round(), ROUNDING)
}
