//! Bakes one chunk: draws the surfaces that reach it, then fills the solids.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::{DVec3, UVec3};

use super::gather::{Canvas, Scene};
use super::{Progress, fill, raster};
use crate::geometry::Triangle;
use crate::svo::{Rows, Subtree, VoxelBox};

/// The most triangles near one chunk, with spheres and capsules as fine as its voxels need.
const MOST_FACES: u32 = 1 << 24;
/// A triangle that crosses this many rows of a chunk is *broad*.
const BROAD: u32 = 512;
/// The rows of broad triangles that a chunk may draw for nothing: 64 of the broadest.
const ORDINARY_ROWS: u64 = 1 << 18;
/// The most overdraw in one octree. It takes a few seconds of one core.
pub(super) const MOST_OVERDRAW: u64 = 1 << 28;

/// Why an octree was given up.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    Cancelled,
    TooManyNodes,
    TooManyFaces,
    TooMuchOverdraw,
}

/// Counts the rows that broad triangles cross in one chunk, beyond what any level needs.
///
/// Drawing takes time in proportion to the surface, unless broad triangles cover the same voxels again
/// and again. They do where thousands of objects lie in one place, or the agent's radius is hundreds of
/// voxels, and such a bake would take minutes.
#[derive(Default)]
pub(super) struct Overdraw(u64);

impl Overdraw {
    pub fn add(&mut self, rows: u32) {
        self.0 += if rows >= BROAD { rows.into() } else { 0 };
    }

    pub fn rows(&self) -> u64 {
        self.0.saturating_sub(ORDINARY_ROWS)
    }
}

/// The chunk at `region`. Its overdraw is added to that of its octree.
pub(super) fn chunk(
    scene: &Scene,
    region: &VoxelBox,
    overdraw: &AtomicU64,
    progress: &Progress,
) -> Result<Subtree, Stop> {
    let (corner, first_centre) = (region.min, region.min.as_dvec3() + 0.5);
    let allowed = MOST_OVERDRAW.saturating_sub(overdraw.load(Relaxed));
    let mut painter = Painter {
        rows: Rows::free(),
        corner,
        first_centre,
        faces: 0,
        overdraw: Overdraw::default(),
        allowed,
        progress,
    };
    scene.show(region, &mut painter);
    let (mut rows, own) = (painter.rows, painter.overdraw.rows());
    if progress.is_cancelled() {
        return Err(Stop::Cancelled);
    } else if painter.faces > MOST_FACES {
        return Err(Stop::TooManyFaces);
    } else if overdraw.fetch_add(own, Relaxed) + own > MOST_OVERDRAW {
        return Err(Stop::TooMuchOverdraw);
    }
    if scene.has_solids(region) {
        fill::fill(&mut rows, region.size(), |voxel| scene.is_in_solid(corner + voxel));
    }
    Ok(Subtree::from_rows(&rows, region.size()))
}

struct Painter<'a> {
    rows: Rows,
    corner: UVec3,
    first_centre: DVec3,
    faces: u32,
    overdraw: Overdraw,
    allowed: u64,
    progress: &'a Progress,
}

impl Canvas for Painter<'_> {
    /// Where a mesh is finer than the voxels, most of it lands on those that are blocked already.
    #[inline]
    fn wants(&mut self, voxels: &VoxelBox) -> bool {
        !self.rows.is_blocked(voxels.min - self.corner, voxels.max - self.corner)
    }

    #[inline]
    fn face(&mut self, triangle: &Triangle, reach: f64) {
        let ([a, b, c], origin) = (triangle.0, self.first_centre);
        let triangle = Triangle([a - origin, b - origin, c - origin]);
        self.faces += 1;
        self.overdraw.add(raster::draw(&mut self.rows, &triangle, reach));
    }

    fn voxel(&mut self, voxel: UVec3) {
        let voxel = voxel - self.corner;
        self.rows.0[voxel.z as usize][voxel.y as usize] |= 1 << voxel.x;
    }

    #[inline]
    fn is_done(&self) -> bool {
        self.faces > MOST_FACES
            || self.overdraw.rows() > self.allowed
            || self.progress.is_cancelled()
    }
}
