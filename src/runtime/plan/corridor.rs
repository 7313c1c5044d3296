//! The short way through a chain of cells.
//!
//! The path must cross each *portal*, the face that two cells in a row share. It is pinned to the
//! portal that is furthest out of the straight line's way, and both halves are treated alike. Each
//! pin is then placed again between its neighbours, which were not known when it was first placed.

use std::ops::Range;

use glam::DVec3;

use crate::geometry::Aabb;
use crate::space::View;
use crate::svo::Grid;

/// A detour shorter than this, in voxels, does not pin the path.
const STRAIGHT: f64 = 1e-5;
/// Of two detours that differ by less, the first is taken, so that rounding does not choose.
const TIE: f64 = 1e-7;

#[derive(Clone, Copy)]
struct Portal {
    /// The axis that it is crossed along.
    axis: usize,
    /// On that axis, where the room of the cell before ends and that of the next begins.
    planes: [f64; 2],
    /// Where the path may cross.
    opening: Aabb,
    point: DVec3,
    pinned: bool,
}

impl Portal {
    fn end(point: DVec3) -> Self {
        Self {
            axis: 0,
            planes: [point.x; 2],
            opening: Aabb::new(point, point),
            point,
            pinned: true,
        }
    }

    fn flat(opening: Aabb) -> Self {
        let (axis, point) = (opening.size().min_position(), opening.min);
        Self { axis, planes: [opening.min[axis], opening.max[axis]], opening, point, pinned: false }
    }

    fn between(before: &Aabb, after: &Aabb) -> Self {
        let (min, max) = (before.min.max(after.min), before.max.min(after.max));
        let axis = (min - max).max_position();
        let rising = before.min[axis] < after.min[axis];
        let planes = if rising { [max[axis], min[axis]] } else { [min[axis], max[axis]] };
        Self {
            axis,
            planes,
            opening: Aabb::new(min.min(max), min.max(max)),
            point: min,
            pinned: false,
        }
    }

    /// The crossing, as a point in the cell before and a point in the cell after.
    fn sides(&self) -> [DVec3; 2] {
        self.planes.map(|plane| {
            let mut side = self.point;
            side[self.axis] = plane;
            side
        })
    }

    /// Whether a line goes through the opening, with half the standoff to spare.
    fn admits(&self, from: DVec3, to: DVec3) -> bool {
        let (step, Aabb { min, max }) = (to - from, self.opening);
        let (floor, ceiling) = (min.as_ivec3().as_dvec3(), max.as_ivec3().as_dvec3() + 1.0);
        let opening = Aabb::new(min.midpoint(floor), max.midpoint(ceiling));
        let on_plane = |plane: f64| from + step * ((plane - from[self.axis]) / step[self.axis]);
        self.planes.iter().all(|&plane| opening.contains_point(on_plane(plane)))
    }

    /// Moves the crossing to about where the way from `from` to `to` is shortest, and returns that
    /// length; or 0 if the straight line passes.
    ///
    /// The best point is the one nearest to the place that divides the straight line as it itself
    /// divides the detour. That is iterated (Weiszfeld's method) from the line's own crossing.
    fn place(&mut self, from: DVec3, to: DVec3) -> f64 {
        let divide = |before: f64, after: f64| from.lerp(to, before / (before + after + 1e-12));
        let onto = |point: DVec3| self.opening.closest_point(point);
        let plane = self.planes[0].midpoint(self.planes[1]);
        let on_line = divide((from[self.axis] - plane).abs(), (to[self.axis] - plane).abs());
        self.point = onto(on_line);
        if self.point == on_line {
            return 0.0;
        }
        self.point = onto(divide(from.distance(self.point), to.distance(self.point)));
        from.distance(self.point) + self.point.distance(to)
    }
}

/// Scratch memory for threading a path through a chain of cells.
#[derive(Default)]
pub(super) struct Corridor {
    /// The first and the last are the path's ends.
    portals: Vec<Portal>,
    spans: Vec<(usize, usize)>,
}

impl Corridor {
    /// Appends to `path`, in metres, a clear polyline through the rooms of some cells of one grid.
    pub fn thread(
        &mut self,
        space: View,
        grid: &Grid,
        ends: [DVec3; 2],
        mut rooms: impl Iterator<Item = Aabb>,
        path: &mut Vec<DVec3>,
    ) {
        let first = rooms.next().unwrap_or(Aabb::EMPTY);
        let between =
            |room: &mut Aabb, next| Some(Portal::between(&std::mem::replace(room, next), &next));
        self.pin(ends, rooms.scan(first, between));
        let earlier = path.len();
        self.trace(|from, to| space.is_clear(grid.to_world(from), grid.to_world(to)), path);
        path[earlier..].iter_mut().for_each(|point| *point = grid.to_world(*point));
    }

    /// Where the short way between two ends crosses each of some flat openings, and then the last end.
    pub fn through(
        &mut self,
        ends: [DVec3; 2],
        openings: impl Iterator<Item = Aabb>,
    ) -> impl Iterator<Item = DVec3> {
        self.pin(ends, openings.map(Portal::flat));
        self.portals[1..].iter().map(|portal| portal.point)
    }

    fn pin(&mut self, ends: [DVec3; 2], portals: impl Iterator<Item = Portal>) {
        self.portals.clear();
        self.portals.push(Portal::end(ends[0]));
        self.portals.extend(portals);
        self.portals.push(Portal::end(ends[1]));
        let (mut before, last) = (0, self.portals.len() - 1);
        self.straighten(0, last);
        while let Some(after) = self.next_pin(before).and_then(|pin| self.next_pin(pin)) {
            self.straighten(before, after);
            before = self.next_pin(before).unwrap_or(last);
        }
    }

    fn next_pin(&self, after: usize) -> Option<usize> {
        (after + 1..self.portals.len()).find(|&index| self.portals[index].pinned)
    }

    /// Places every crossing between two pins.
    fn straighten(&mut self, first: usize, last: usize) {
        self.spans.push((first, last));
        while let Some((first, last)) = self.spans.pop() {
            let (from, to) = (self.portals[first].point, self.portals[last].point);
            let (mut longest, mut worst) = (from.distance(to) + STRAIGHT, None);
            for (index, portal) in (first + 1..).zip(&mut self.portals[first + 1..last]) {
                portal.pinned = false;
                let length = portal.place(from, to);
                if length > longest {
                    (longest, worst) = (length + TIE, Some(index));
                }
            }
            if let Some(pin) = worst {
                self.portals[pin].pinned = true;
                let halves = [(first, pin), (pin, last)].into_iter();
                self.spans.extend(halves.filter(|(first, last)| first + 1 < *last));
            }
        }
    }

    /// Turns the pins into corners. A corner may not lie on a portal, where it could graze the
    /// voxels beside it, but just before or after; a sharp turn needs both.
    fn trace(&self, is_clear: impl Fn(DVec3, DVec3) -> bool, path: &mut Vec<DVec3>) {
        // A line through every portal in turn stays in the cells, so no voxel need be looked at.
        let threads = |from, to, portals: Range<usize>| {
            self.portals[portals].iter().all(|portal| portal.admits(from, to))
        };
        let (mut here, mut ahead) = (self.portals[0].point, 1);
        path.push(here);
        let mut next = self.next_pin(0);
        while let Some(pin) = next {
            let [before, after] = self.portals[pin].sides();
            next = self.next_pin(pin);
            if threads(here, after, ahead..pin + 1) {
                (here, ahead) = (after, pin + 1);
            } else {
                if !threads(here, before, ahead..pin) && !is_clear(here, before) {
                    path.extend(self.portals[ahead..pin].iter().flat_map(Portal::sides));
                }
                path.push(before);
                let suffices = next
                    .is_some_and(|next| threads(before, self.portals[next].sides()[0], pin..next));
                (here, ahead) = if suffices { (before, pin) } else { (after, pin + 1) };
            }
            path.push(here);
        }
    }
}
