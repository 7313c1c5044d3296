//! Pulls a clear path taut, with nothing but line-of-sight tests.
//!
//! The path arrives bent at the borders of cells as well as at walls. Corners of the first kind are
//! dropped. Those that remain were placed for neighbours that are gone, so each is slid along the
//! edge that it rests on. No step may make the path dearer under the cost zones.

use glam::DVec3;

use crate::space::View;
use crate::svo::Grid;

/// A corner is moved only to save this share of its two legs' cost.
const WORTHWHILE: f64 = 1.5e-3;

/// Shortens a clear polyline in place, and keeps it clear. A *loose* corner rests on no edge: it is
/// at a join between volumes, or on the face of a cost zone.
pub(super) fn pull(space: View, path: &mut Vec<DVec3>, has_loose_corners: bool) {
    drop_needless_corners(space, path);
    if space.has_costs() {
        add_corners_at_cost_borders(space, path);
    }
    for _ in 0..if has_loose_corners { 2 } else { 1 } {
        let mut moved = has_loose_corners;
        for index in 1..path.len() - 1 {
            let Some(grid) = space.layout.grid_at(path[index]) else { continue };
            let (from, to) = (path[index - 1], path[index + 1]);
            let mut corner = Corner { space, grid, from, to, at: path[index] };
            corner.slide();
            if has_loose_corners {
                corner.settle();
            }
            moved |= std::mem::replace(&mut path[index], corner.at) != corner.at;
        }
        if !moved {
            break;
        }
        drop_needless_corners(space, path);
    }
}

/// A path bends where the cost changes, as light does on entering water.
fn add_corners_at_cost_borders(space: View, path: &mut Vec<DVec3>) {
    let mut leg = 1;
    while let Some(&[from, to]) = path.get(leg - 1..=leg) {
        // A border that is right at a corner has been seen to.
        let near = space.layout.grid(0).voxel_size() / from.distance(to);
        let inner =
            space.cost_borders(from, to).filter(|border| (near..1.0 - near).contains(border));
        if let Some(border) = inner.reduce(f64::min) {
            path.insert(leg, from.lerp(to, border));
        }
        leg += 1;
    }
}

/// Removes each corner whose neighbours see each other.
fn drop_needless_corners(space: View, path: &mut Vec<DVec3>) {
    let is_needless = |from: DVec3, corner: DVec3, to: DVec3| {
        let is_no_dearer = || {
            space.cost(from, to)
                <= (space.cost(from, corner) + space.cost(corner, to)) * (1.0 + 1e-9)
        };
        // What hides one from the other is most likely at the corner, so look from the nearer.
        let is_near_start = from.distance_squared(corner) < to.distance_squared(corner);
        let (near, far) = if is_near_start { (from, to) } else { (to, from) };
        (!space.has_costs() || is_no_dearer()) && space.is_clear(near, far)
    };
    let mut kept = 1;
    for next in 1..path.len() {
        let point = path[next];
        while kept >= 2 && is_needless(path[kept - 2], path[kept - 1], point) {
            kept -= 1;
        }
        path[kept] = point;
        kept += 1;
    }
    path.truncate(kept);
}

/// A corner between two points that stay where they are.
struct Corner<'a> {
    space: View<'a>,
    grid: &'a Grid,
    from: DVec3,
    at: DVec3,
    to: DVec3,
}

impl Corner<'_> {
    /// The directions of the voxels' edges.
    fn axes(&self) -> [DVec3; 3] {
        DVec3::AXES.map(|axis| self.grid.rotation() * axis)
    }

    fn move_if_better(&mut self, there: DVec3) -> bool {
        let cost = |corner| self.space.cost(self.from, corner) + self.space.cost(corner, self.to);
        let is_better = cost(there) < cost(self.at) * (1.0 - WORTHWHILE)
            && self.space.layout.holds(there)
            && self.space.is_clear(there, self.from)
            && self.space.is_clear(there, self.to);
        if is_better {
            self.at = there;
        }
        is_better
    }

    /// Unfolded about the edge that they bend round, the two legs are best as one straight line.
    fn slide(&mut self) {
        let _ = self.axes().into_iter().any(|axis| {
            let across = |end: DVec3| (end - self.at).reject_from_normalized(axis).length();
            let share = across(self.from) / (across(self.from) + across(self.to) + 1e-30);
            let along = (self.from.lerp(self.to, share) - self.at).dot(axis);
            self.move_if_better(self.at + axis * along)
        });
    }

    /// Tries ever shorter steps: toward the straight line, and along each axis.
    fn settle(&mut self) {
        let mut step = self.from.distance(self.at).max(self.to.distance(self.at)) / 2.0;
        while step > self.grid.voxel_size() / 4.0 {
            let pull = |end: DVec3| (end - self.at).normalize_or_zero();
            let inward = (pull(self.from) + pull(self.to)).normalize_or_zero();
            let sideways = self.axes().into_iter().flat_map(|axis| [axis, -axis]);
            for direction in std::iter::once(inward).chain(sideways) {
                self.move_if_better(self.at + direction * step);
            }
            step /= 2.0;
        }
    }
}
