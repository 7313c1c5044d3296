//! Pushes a path off the walls, like Quinlan and Khatib's elastic band (1993).
//!
//! A taut path touches the walls at its corners, so those are moved first. A leg may still skim a wall
//! on its way, and gets a new corner where it does. Distances are felt with rays across the path.

use glam::DVec3;

use super::{free_run, may_replace};
use crate::space::View;

/// A push of less than this share of the room is not worth a corner.
const SLIGHT: f64 = 0.2;
/// Corners are added no closer together than this many times the room.
const SPACING: f64 = 1.5;

struct Band<'a> {
    space: View<'a>,
    /// The clearance that is wanted, in metres.
    wanted: f64,
    voxel: f64,
}

/// Moves a clear polyline to `clearance` metres from the walls, or else midway between them.
pub(in crate::plan) fn widen(space: View, path: &mut Vec<DVec3>, clearance: f64) {
    ease_corners(space, path, clearance);
    let (band, mut leg) = (Band::new(space, clearance), 1);
    while leg < path.len() {
        match band.new_corner([path[leg - 1], path[leg]], [0.0, 1.0]) {
            Some(corner) => path.insert(leg, corner),
            None => leg += 1,
        }
    }
}

/// The same for its corners alone.
pub(in crate::plan) fn ease_corners(space: View, path: &mut [DVec3], clearance: f64) {
    let band = Band::new(space, clearance);
    for index in 1..path.len() - 1 {
        path[index] = band.moved_corner(path[index - 1], path[index], path[index + 1]);
    }
}

impl<'a> Band<'a> {
    fn new(space: View<'a>, clearance: f64) -> Self {
        let voxel = space.layout.grid(0).voxel_size();
        Self { space, wanted: clearance.min(space.layout.reach()).max(voxel / 4.0), voxel }
    }

    fn moved_corner(&self, from: DVec3, corner: DVec3, to: DVec3) -> DVec3 {
        let (arriving, leaving) =
            ((corner - from).normalize_or_zero(), (to - corner).normalize_or_zero());
        let Some(along) = (arriving + leaving).try_normalize() else { return corner };
        // The wall that it bends round is on the inside of the bend.
        let inward = (leaving - arriving).try_normalize().unwrap_or_else(|| level_across(along));
        let (pushed, _) = self.push(corner, along, inward);
        let tries = [1.0, 0.5, 0.25].map(|share| corner.lerp(pushed, share));
        tries.into_iter().find(|&it| self.may_bend(from, corner, to, it)).unwrap_or(corner)
    }

    fn may_bend(&self, from: DVec3, old: DVec3, to: DVec3, new: DVec3) -> bool {
        self.space.layout.holds(new)
            && may_replace(self.space, [new, from], [old, from])
            && may_replace(self.space, [new, to], [old, to])
    }

    /// A corner that takes some part of a leg, given as fractions of it, away from a wall.
    fn new_corner(&self, [from, to]: [DVec3; 2], [first, last]: [f64; 2]) -> Option<DVec3> {
        let (along, ends) =
            ((to - from).try_normalize()?, [first, last].map(|it| from.lerp(to, it)));
        let (across, middle) = (level_across(along), (first + last) / 2.0);
        let is_roomy = spokes(along, across).into_iter().flat_map(|it| [it, -it]).all(|spoke| {
            let offset = spoke * self.wanted * (1.0 - SLIGHT);
            self.space.is_clear(ends[0] + offset, ends[1] + offset)
        });
        if is_roomy {
            return None;
        }
        let point = from.lerp(to, middle);
        let (pushed, room) = self.push(point, along, across);
        let most = point.distance(ends[0]) / SPACING;
        if most < room.max(self.voxel) {
            return None;
        }
        // Both new legs are then shorter than the old one, so the splitting comes to an end.
        let pushed = point + (pushed - point).clamp_length_max(most);
        let is_worthwhile = pushed.distance(point) > (SLIGHT * room).max(self.voxel / 2.0);
        if is_worthwhile && self.may_bend(from, point, to, pushed) {
            return Some(pushed);
        }
        [[first, middle], [middle, last]].into_iter().find_map(|it| self.new_corner([from, to], it))
    }

    /// The point moved across its path, and the room that it then has.
    fn push(&self, mut point: DVec3, along: DVec3, across: DVec3) -> (DVec3, f64) {
        let mut least = self.wanted;
        for spoke in spokes(along, across) {
            let [ahead, behind] =
                [spoke, -spoke].map(|it| free_run(self.space, point, it, 2.0 * self.wanted));
            let room = self.wanted.min((ahead + behind) / 2.0);
            point += spoke * ((room - behind).max(0.0) - (room - ahead).max(0.0));
            least = least.min(room);
        }
        (point, least)
    }
}

/// Four lines across a path, 45° apart.
fn spokes(along: DVec3, across: DVec3) -> [DVec3; 4] {
    let other = along.cross(across);
    [across, other, across + other, across - other].map(DVec3::normalize_or_zero)
}

fn level_across(along: DVec3) -> DVec3 {
    along.cross(DVec3::Y).normalize_or(DVec3::X)
}
