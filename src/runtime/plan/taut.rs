//! Pulls a clear path taut, with nothing but line-of-sight tests.
//!
//! The path arrives bent at the borders of cells as well as at walls. Corners of the first kind are
//! dropped. Those that remain were placed for neighbours that are gone, so each is slid along the
//! edge that it rests on. No step may make the path dearer under the cost zones.

use glam::DVec3;

use crate::space::View;
use crate::svo::Grid;

/// A corner is moved only to save this share of the whole path's cost.
const WORTHWHILE: f64 = 2e-4;
/// How often all the corners are gone through, and how often a move that is not clear is halved.
const ROUNDS: u32 = 3;
const TRIES: u32 = 3;

/// How hard a path is pulled.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// Needless corners are dropped, and the rest are slid along their edges if that saves much.
    Quick,
    /// Each is slid and drawn in, again and again. That is worth about 0.1% of a path's length.
    Thorough,
    /// Some rest on no edge, but at a join between volumes or on the face of a cost zone.
    Loose,
}

/// Shortens a clear polyline in place, and keeps it clear.
pub(super) fn pull(space: View, path: &mut Vec<DVec3>, effort: Effort) {
    drop_needless_corners(space, path);
    if space.has_costs() {
        add_corners_at_cost_borders(space, path);
    }
    let is_quick = effort == Effort::Quick;
    let cost: f64 = path.windows(2).map(|leg| space.cost(leg[0], leg[1])).sum();
    let worthwhile = cost * if is_quick { 5.0 * WORTHWHILE } else { WORTHWHILE };
    for _ in 0..if is_quick { 1 } else { ROUNDS } {
        let mut moved = false;
        for index in 1..path.len() - 1 {
            let Some(grid) = space.layout.grid_at(path[index]) else { continue };
            let (from, to) = (path[index - 1], path[index + 1]);
            let mut corner = Corner { space, grid, from, to, at: path[index], worthwhile };
            if !space.has_costs() && corner.cost(corner.at) - space.toll(from, to) < worthwhile {
                continue;
            }
            corner.slide();
            if !is_quick {
                corner.draw_in();
            }
            if effort == Effort::Loose {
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
            space.toll(from, to)
                <= (space.toll(from, corner) + space.toll(corner, to)) * (1.0 + 1e-9)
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
    /// The least saving for which it moves.
    worthwhile: f64,
}

impl Corner<'_> {
    /// The directions of the voxels' edges.
    fn axes(&self) -> [DVec3; 3] {
        DVec3::AXES.map(|axis| self.grid.rotation() * axis)
    }

    fn cost(&self, corner: DVec3) -> f64 {
        self.space.toll(self.from, corner) + self.space.toll(corner, self.to)
    }

    fn is_worthwhile(&self, there: DVec3) -> bool {
        self.cost(there) < self.cost(self.at) - self.worthwhile
    }

    /// Takes a step, or else a half or a quarter of it.
    fn step(&mut self, mut step: DVec3) {
        for _ in 0..TRIES {
            if !self.is_worthwhile(self.at + step) || self.move_if_better(self.at + step) {
                return;
            }
            step /= 2.0;
        }
    }

    /// A corner that was placed for a neighbour that is gone may no longer touch its edge. It is
    /// drawn back along each leg, which keeps that leg clear.
    fn draw_in(&mut self) {
        for end in [self.from, self.to] {
            self.step((end - self.at) / 2.0);
        }
    }

    fn move_if_better(&mut self, there: DVec3) -> bool {
        let is_better = self.is_worthwhile(there)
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
        for axis in self.axes() {
            let across = |end: DVec3| (end - self.at).reject_from_normalized(axis).length();
            let share = across(self.from) / (across(self.from) + across(self.to) + 1e-30);
            let along = (self.from.lerp(self.to, share) - self.at).dot(axis);
            self.step(axis * along);
        }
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
