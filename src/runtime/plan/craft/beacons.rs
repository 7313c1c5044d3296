//! The heuristic of the search over poses: how far a ball would still have to fly.
//!
//! Hybrid A* floods the map to learn that. Here the corners of the ball's path are *beacons*, each of
//! which knows the cost from itself to the end, and a pose is priced by the furthest one that it can
//! see. Where a pose sees none, the last pose that did becomes a beacon itself.
//!
//! ```text
//!   start o-------------o beacon        The pose p sees the second beacon,
//!              p . .  ###\              so it does not head for the first.
//!                     ####o---------o end
//! ```

use glam::DVec3;

use super::air::Air;

#[derive(Clone, Copy)]
pub(super) struct Beacon {
    pub point: DVec3,
    /// The index of the one after it; `None` at the end.
    pub next: Option<u32>,
    /// The cost from here to the end.
    pub rest: f64,
}

impl Beacon {
    /// One at a point that sees another, whose index is given.
    pub fn before(&self, index: u32, point: DVec3, air: &Air) -> Self {
        Self { point, next: Some(index), rest: self.cost_from(point, air) }
    }

    pub fn cost_from(&self, point: DVec3, air: &Air) -> f64 {
        air.craft.distance(self.point - point) * air.rate(point, self.point) + self.rest
    }

    /// The same for a craft whose nose points along a unit vector.
    pub fn cost_facing(&self, point: DVec3, nose: DVec3, air: &Air) -> f64 {
        air.craft.distance_from(nose, self.point - point) * air.rate(point, self.point) + self.rest
    }
}

/// The end is the first.
#[derive(Default)]
pub(super) struct Beacons(Vec<Beacon>);

impl Beacons {
    /// Takes a guide's points from its end back, and returns the beacon that its start heads for.
    pub fn lay(&mut self, mut backward: impl Iterator<Item = DVec3>, air: &Air) -> u32 {
        self.0.clear();
        self.0.extend(backward.next().map(|point| Beacon { point, next: None, rest: 0.0 }));
        for (index, point) in (0..).zip(backward) {
            self.0.push(self[index].before(index, point, air));
        }
        self.0.len() as u32 - 2
    }

    pub fn add(&mut self, beacon: Beacon) -> u32 {
        self.0.push(beacon);
        self.0.len() as u32 - 1
    }

    /// The best beacon that a point can see, looking on from one that was seen close by.
    pub fn sight(&self, point: DVec3, last_seen: u32, air: &Air) -> Option<u32> {
        let is_seen = |index: u32| air.space.is_clear(point, self[index].point);
        let mut best = None;
        loop {
            let known = best.unwrap_or(last_seen);
            let may_pass = |index: &u32| self[*index].point.distance(point) <= air.leeway();
            let after = |index: u32| Some(index).filter(may_pass).and_then(|it| self[it].next);
            // One corner may be hidden just behind its edge while the next is in plain sight.
            let mut ahead = [after(known), after(known).and_then(after)].into_iter().flatten();
            let is_no_dearer = |index: u32| {
                let cost = |index: u32| self[index].cost_from(point, air);
                air.space.is_plain() || cost(index) <= cost(known) + air.step
            };
            match ahead.find(|&index| is_no_dearer(index) && is_seen(index)) {
                Some(further) => best = Some(further),
                None => return best.or_else(|| is_seen(known).then_some(known)),
            }
        }
    }
}

impl std::ops::Index<u32> for Beacons {
    type Output = Beacon;

    fn index(&self, index: u32) -> &Beacon {
        &self.0[index as usize]
    }
}
