//! Tells whether a node is plainly all free or all blocked, with nothing drawn.

use glam::UVec3;

use super::gather::{Canvas, Scene};
use crate::geometry::{Aabb, Triangle};
use crate::svo::{Subtree, VoxelBox};

/// What `region` holds, if it is uniform and that is quickly seen.
pub(super) fn uniform(scene: &Scene, region: &VoxelBox) -> Option<Subtree> {
    let space = region.to_aabb();
    let can_be_swallowed = scene.reach > space.size().length() / 2.0;
    let mut survey = Survey { space, can_be_swallowed, has_surface: false, is_swallowed: false };
    scene.show(region, &mut survey);
    match survey {
        Survey { is_swallowed: true, .. } => Some(Subtree::Blocked),
        Survey { has_surface: true, .. } => None,
        // No surface passes through it, so one voxel speaks for all.
        _ if scene.is_in_solid(region.min) => Some(Subtree::Blocked),
        _ => Some(Subtree::Free),
    }
}

struct Survey {
    space: Aabb,
    /// A very large agent is kept out of a whole node by one triangle.
    can_be_swallowed: bool,
    has_surface: bool,
    is_swallowed: bool,
}

impl Canvas for Survey {
    fn wants(&mut self, voxels: &VoxelBox) -> bool {
        !self.has_surface || voxels.to_aabb() == self.space
    }

    fn face(&mut self, triangle: &Triangle, reach: f64) {
        let (centre, spare) = (self.space.center(), reach - self.space.size().length() / 2.0);
        self.has_surface = true;
        self.is_swallowed |= spare > 0.0 && triangle.closest_point(centre).distance(centre) < spare;
    }

    fn voxel(&mut self, _: UVec3) {
        self.has_surface = true;
    }

    fn is_done(&self) -> bool {
        if self.can_be_swallowed { self.is_swallowed } else { self.has_surface }
    }
}
