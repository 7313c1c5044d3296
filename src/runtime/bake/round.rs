//! Spheres and capsules as triangles, as fine as the voxels need and only where they are needed.
//!
//! An octahedron's faces are split in four, again and again, until each lies within [`SAG`] of the
//! true surface. Any scale, also one that makes an ellipsoid, is just a transform of the result.

use glam::{DAffine3, DVec3};

use crate::geometry::{Aabb, Triangle};

/// How far the true surface may bulge beyond a triangle, in voxels. The triangles are drawn that
/// much thicker.
pub(super) const SAG: f64 = 0.06;

/// Enough for a radius of 10¹⁰ voxels; beyond, rounding would keep a patch from ever being flat.
const DEEPEST: u32 = 20;

/// Whether a triangle is plainly further than `reach` from a box. Only a long reach is looked into:
/// boxes and planes grown by it have corners that let far too much through.
pub(super) fn is_out_of_reach(triangle: &Triangle, reach: f64, space: &Aabb) -> bool {
    const LONG: f64 = 16.0;
    let center = space.center();
    reach > LONG
        && triangle.closest_point(center).distance(center)
            > reach + space.size().length() / 2.0 + 2.0
}

/// A capsule along Y in voxel space. A sphere is one whose caps have the same centre.
pub(super) struct Round {
    /// From the unit ball to the lower and the upper cap.
    caps: [DAffine3; 2],
    /// No less than the largest radius.
    stretch: f64,
}

impl Round {
    /// `height` is from tip to tip.
    pub fn new(to_voxels: &DAffine3, radius: f64, height: f64) -> Self {
        let half = (height / 2.0 - radius).max(0.0);
        let caps = [-half, half].map(|y| {
            *to_voxels
                * DAffine3::from_translation(DVec3::Y * y)
                * DAffine3::from_scale(DVec3::splat(radius))
        });
        // Scale comes before rotation, so the columns are the ellipsoid's axes.
        let stretch = (0..3).map(|axis| caps[0].matrix3.col(axis).length()).fold(0.0, f64::max);
        Self { caps, stretch }
    }

    /// Emits at least those triangles whose patch of the surface comes within `reach` of `region`,
    /// for as long as `emit` returns true.
    pub fn triangulate(&self, region: &Aabb, reach: f64, emit: &mut impl FnMut(Triangle) -> bool) {
        for octant in 0..8 {
            let sign = |bit: u32| if octant >> bit & 1 == 1 { 1.0 } else { -1.0 };
            let patch = [DVec3::X * sign(0), DVec3::Y * sign(1), DVec3::Z * sign(2)];
            if !self.split(patch, octant >> 1 & 1, DEEPEST, region, reach, emit) {
                return;
            }
        }
    }

    fn split(
        &self,
        patch: [DVec3; 3],
        cap: usize,
        depth: u32,
        region: &Aabb,
        reach: f64,
        emit: &mut impl FnMut(Triangle) -> bool,
    ) -> bool {
        let [a, b, c] = patch;
        let flatness = (b - a).cross(c - a).normalize().dot(a).abs();
        // The bulge is a share of the radius, which round a needle's waist is far below the largest.
        let radii = patch.map(|corner| self.caps[cap].transform_vector3(corner).length());
        let sag = self.stretch.min(DVec3::from(radii).max_element() / flatness) * (1.0 - flatness);
        let triangle = Triangle(patch).transformed(&self.caps[cap]);
        // The lower cap's edges on the equator carry the barrel up to the other cap.
        let rim = [(a, b), (b, c), (c, a)].into_iter().find(|(p, q)| p.y == 0.0 && q.y == 0.0);
        let barrel = rim.filter(|_| cap == 0 && self.caps[0] != self.caps[1]).map(|(p, q)| {
            let [p, q] = [p, q].map(|point| self.caps.map(|cap| cap.transform_point3(point)));
            [Triangle([p[0], q[0], q[1]]), Triangle([p[0], q[1], p[1]])]
        });
        let pieces = || barrel.into_iter().flatten().chain([triangle]);
        let slack = reach + sag + 1.0;
        let matters = |piece: Triangle| {
            piece.bounds().grown(slack).overlaps(region) && !is_out_of_reach(&piece, slack, region)
        };
        if !pieces().any(matters) {
            return true;
        }
        // One point of the surface that blocks the whole region can stand for all the rest.
        let corner = triangle.0[0];
        if corner.distance(region.center()) + region.size().length() / 2.0 < reach {
            emit(Triangle([corner; 3]));
            return false;
        }
        if sag <= SAG || depth == 0 {
            return pieces().all(emit);
        }
        let [ab, bc, ca] = [a + b, b + c, c + a].map(DVec3::normalize);
        let quarters = [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]];
        quarters.into_iter().all(|quarter| self.split(quarter, cap, depth - 1, region, reach, emit))
    }
}
