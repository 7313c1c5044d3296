//! The short way through a chain of cells.
//!
//! The path must cross each *portal*, the face that two cells in a row share. It is pinned to the
//! portal that is furthest out of the straight line's way, and both halves are treated alike. A pin
//! is then placed again between its neighbours, which were not known when it was first placed.

use glam::DVec3;

use super::roomy_part;
use crate::cells::CellBox;
use crate::geometry::Aabb;
use crate::svo::Octree;

/// A detour shorter than this, in voxels, does not pin the path.
const STRAIGHT: f64 = 1e-4;

#[derive(Clone, Copy)]
struct Portal {
    /// Where the path may cross: a rectangle, twice the standoff thick.
    opening: Aabb,
    /// The crossing, as a point in the cell before and one in the cell after, is `point` moved
    /// into each of these.
    rooms: [Aabb; 2],
    point: DVec3,
    pinned: bool,
}

impl Portal {
    fn sides(&self) -> [DVec3; 2] {
        self.rooms.map(|room| self.point.max(room.min).min(room.max))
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
    /// Fills `path` with a clear polyline from `start` to `goal`.
    pub fn thread(
        &mut self,
        octree: &Octree,
        chain: &[CellBox],
        start: DVec3,
        goal: DVec3,
        path: &mut Vec<DVec3>,
    ) {
        let end = |point| Portal {
            opening: Aabb::new(point, point),
            rooms: [Aabb::new(point, point); 2],
            point,
            pinned: true,
        };
        self.portals.clear();
        self.portals.push(end(start));
        self.portals.extend(chain.windows(2).map(|pair| {
            let rooms = [pair[0], pair[1]].map(|cell| roomy_part(&cell.voxels(), octree.grid()));
            let (min, max) = (rooms[0].min.max(rooms[1].min), rooms[0].max.min(rooms[1].max));
            Portal {
                opening: Aabb::new(min.min(max), min.max(max)),
                rooms,
                point: min,
                pinned: false,
            }
        }));
        self.portals.push(end(goal));

        let last = self.portals.len() - 1;
        self.straighten(0, last);
        for _ in 0..2 {
            let mut before = 0;
            while let Some(after) = self.next_pin(before).and_then(|pin| self.next_pin(pin)) {
                self.straighten(before, after);
                before = self.next_pin(before).unwrap_or(last);
            }
        }

        path.push(start);
        let mut before = 0;
        while let Some(pin) = self.next_pin(before) {
            // Between pins the path is straight, unless moving them off their portals spoilt it.
            let [enter, leave] = self.portals[pin].sides();
            if pin > before + 1 && !octree.is_clear(self.portals[before].sides()[1], enter) {
                path.extend(self.portals[before + 1..pin].iter().flat_map(Portal::sides));
            }
            path.extend([enter, leave]);
            before = pin;
        }
        path.dedup();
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
                (portal.point, portal.pinned) = (best_crossing(from, to, &portal.opening), false);
                let length = from.distance(portal.point) + portal.point.distance(to);
                if length > longest {
                    (longest, worst) = (length, Some(index));
                }
            }
            if let Some(pin) = worst {
                self.portals[pin].pinned = true;
                self.spans.extend([(first, pin), (pin, last)]);
            }
        }
    }
}

/// About the point of `opening` through which the way from `from` to `to` is shortest.
///
/// The best point is the one nearest to the place that divides the straight line as it itself
/// divides the detour. That is iterated (Weiszfeld's method) from the line's crossing of the plane.
fn best_crossing(from: DVec3, to: DVec3, opening: &Aabb) -> DVec3 {
    let onto = |point: DVec3| point.max(opening.min).min(opening.max);
    let divide = |before: f64, after: f64| from.lerp(to, before / (before + after + 1e-12));
    let axis = opening.size().min_position();
    let plane = opening.center()[axis];
    let mut point = onto(divide((from[axis] - plane).abs(), (to[axis] - plane).abs()));
    for _ in 0..2 {
        point = onto(divide(from.distance(point), to.distance(point)));
    }
    point
}
