//! Finds the surfaces near some voxels, and shows them to a [`Canvas`] in voxel space.
//!
//! Nothing is copied. The level's AABB tree gives the obstacles, a compound's tree its instances,
//! and each mesh's own tree its triangles. At every step the canvas may turn a whole subtree down.

use std::cell::RefCell;

use glam::{DAffine3, DMat3, DVec3, UVec3};

use super::obstacles::{Obstacle, Obstacles};
use super::round::{Round, SAG, is_out_of_reach};
use crate::geometry::{Aabb, Shape, Triangle, VoxelMap};
use crate::svo::{Grid, VoxelBox};
use crate::tolerances::ROUNDING;

/// What is shown the surfaces near a region.
pub(super) trait Canvas {
    /// Whether it has a use for surfaces that can block only these voxels.
    fn wants(&mut self, voxels: &VoxelBox) -> bool;

    /// A triangle that blocks what is within `reach` voxels of it.
    fn face(&mut self, triangle: &Triangle, reach: f64);

    /// A voxel of a voxel map that lies exactly on the grid.
    fn voxel(&mut self, voxel: UVec3);

    /// Whether it wants nothing more at all.
    fn is_done(&self) -> bool;
}

/// The obstacles, as one grid and one size of agent see them.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    obstacles: &'a Obstacles,
    pub grid: &'a Grid,
    /// The agent's radius, in voxels.
    pub reach: f64,
}

impl<'a> Scene<'a> {
    pub fn new(obstacles: &'a Obstacles, grid: &'a Grid, radius: f64) -> Self {
        Self { obstacles, grid, reach: radius / grid.voxel_size() }
    }

    /// Shows a canvas all that may block a voxel of `region`.
    pub fn show(&self, region: &VoxelBox, canvas: &mut impl Canvas) {
        let around = region.to_aabb().grown(self.reach + 1.0);
        let tour = Tour { scene: *self, region: *region, around, canvas: RefCell::new(canvas) };
        let mut last = None;
        self.obstacles.for_each_in(&self.grid.world_bounds(&around), |obstacle| {
            // Copies that lie in one place are side by side in the tree.
            if last.replace(obstacle) != Some(obstacle) {
                tour.obstacle(obstacle);
            }
            !tour.is_done()
        });
    }

    /// Whether any obstacle near a region has an inside that is blocked.
    pub fn has_solids(&self, region: &VoxelBox) -> bool {
        let (around, mut found) = (self.grid.world_bounds(&region.to_aabb()), false);
        self.obstacles.for_each_in(&around, |obstacle| {
            found = obstacle.may_fill(&around);
            !found
        });
        found
    }

    pub fn is_in_solid(&self, voxel: UVec3) -> bool {
        let (centre, mut found) = (self.grid.to_world(voxel.as_dvec3() + 0.5), false);
        self.obstacles.for_each_in(&Aabb::new(centre, centre), |Obstacle { collider, solid }| {
            found = collider.is_solid_at(centre, *solid);
            !found
        });
        found
    }
}

/// One showing.
struct Tour<'a, C> {
    scene: Scene<'a>,
    region: VoxelBox,
    /// Where geometry must be, in voxel space, to matter.
    around: Aabb,
    canvas: RefCell<&'a mut C>,
}

impl<C: Canvas> Tour<'_, C> {
    fn is_done(&self) -> bool {
        self.canvas.borrow().is_done()
    }

    fn obstacle(&self, obstacle: &Obstacle) {
        let (shape, reach) = (&obstacle.collider.shape, self.scene.reach);
        let to_voxels = self.scene.grid.local_from_object(&obstacle.collider.transform.affine());
        let enter = |to_voxels: &DAffine3, bounds: &Aabb| {
            self.enters(&bounds.transformed(to_voxels), reach)
        };
        let visit =
            |to_voxels: &DAffine3, it: Triangle| self.face(&it.transformed(to_voxels), reach);
        match shape {
            Shape::Sphere { radius } => self.round(&Round::new(&to_voxels, *radius, 0.0)),
            Shape::Capsule { radius, height } => {
                self.round(&Round::new(&to_voxels, *radius, *height))
            }
            Shape::Voxels(map) if reach == 0.0 && is_on_grid(&to_voxels) => {
                self.voxels(map, to_voxels.translation.round());
            }
            Shape::Compound(compound) => compound.tree().traverse(|node| {
                let is_entered = enter(&to_voxels, &node.bounds());
                if let Some((index, _)) = node.leaf().filter(|_| is_entered) {
                    let instance = &compound.instances()[index as usize];
                    let place = to_voxels * instance.place;
                    instance.mesh.for_each_triangle(|it| enter(&place, it), |it| visit(&place, it));
                }
                is_entered
            }),
            Shape::Heightfield(field) => {
                field.for_each_triangle(|it| enter(&to_voxels, it), |it| visit(&to_voxels, it));
                let near = self.scene.grid.world_bounds(&self.around);
                let near = near.transformed(&obstacle.collider.transform.inverse_affine());
                field.for_each_cliff_triangle(&near, |it| visit(&to_voxels, it));
            }
            _ if enter(&to_voxels, &shape.local_bounds()) => {
                shape.for_each_triangle(|it| enter(&to_voxels, it), |it| visit(&to_voxels, it));
            }
            _ => {}
        }
    }

    /// Whether the canvas wants what is in a box of voxel space, thickened by `reach`.
    #[inline]
    fn enters(&self, bounds: &Aabb, reach: f64) -> bool {
        let space = bounds.grown(reach + 2.0 * ROUNDING);
        let VoxelBox { min, max } = self.region;
        // The casts round toward zero and saturate. On a boundary, both sides are touched.
        let voxels = VoxelBox {
            min: space.min.as_uvec3().max(min),
            max: (space.max + 1.0).as_uvec3().min(max),
        };
        voxels.min.cmplt(voxels.max).all()
            && !self.is_done()
            && self.canvas.borrow_mut().wants(&voxels)
    }

    #[inline]
    fn face(&self, triangle: &Triangle, reach: f64) {
        /// Up to this many voxels across, a triangle's bounds say enough.
        const SMALL: f64 = 16.0;
        let bounds = triangle.bounds();
        let matters = match bounds.size().max_element() + reach <= SMALL {
            true => bounds.overlaps(&self.around),
            false => {
                self.enters(&bounds, reach) && may_reach(triangle, reach, &self.region.to_aabb())
            }
        };
        if matters {
            self.canvas.borrow_mut().face(triangle, reach);
        }
    }

    fn round(&self, round: &Round) {
        round.triangulate(&self.region.to_aabb(), self.scene.reach, &mut |triangle| {
            self.face(&triangle, self.scene.reach + SAG);
            !self.is_done()
        });
    }

    fn voxels(&self, map: &VoxelMap, shift: DVec3) {
        let [min, max] =
            [self.region.min, self.region.max].map(|it| (it.as_dvec3() - shift).as_uvec3());
        let mut canvas = self.canvas.borrow_mut();
        for voxel in map.voxels_in(min, max) {
            canvas.voxel((voxel.as_dvec3() + shift).as_uvec3());
            if canvas.is_done() {
                break;
            }
        }
    }
}

/// A large, slanted triangle's bounds are mostly empty; its plane tells more.
fn may_reach(triangle: &Triangle, reach: f64, space: &Aabb) -> bool {
    let normal = triangle.normal();
    let slack = normal.abs().dot(space.size() / 2.0) + reach + 1.0;
    let heights = DVec3::from(triangle.0.map(|corner| normal.dot(corner - space.center())));
    heights.min_element() <= slack
        && heights.max_element() >= -slack
        && !is_out_of_reach(triangle, reach, space)
}

/// Whether a voxel map's cubes are the grid's own. Each then blocks itself, and not the neighbours
/// that it merely touches.
fn is_on_grid(to_voxels: &DAffine3) -> bool {
    let shift = to_voxels.translation;
    to_voxels.matrix3.abs_diff_eq(DMat3::IDENTITY, 1e-12)
        && shift.abs_diff_eq(shift.round(), ROUNDING)
}
