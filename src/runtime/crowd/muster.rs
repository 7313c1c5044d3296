//! Finds places for fliers to spawn, apart and in free space round a point.
//!
//! It floods a lattice outward from the point, along clear lines only, so no place is behind a wall.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use glam::{DVec3, IVec3};

use super::craft::Airframe;
use super::flier::LEAST_SIZE;
use super::sweep::Movers;
use crate::geometry::Aabb;
use crate::navigation::Limits;
use crate::space::View;
use crate::tree::AabbTree;

/// The box that a flier has to itself is this many times its size.
const ROOM: f64 = 1.5;
/// A flood gives up after so many lattice points for each place, and as many for a hundred more.
const MOST_TRIES: usize = 512;

/// Half the size of the box that a flier needs. A craft that cannot hover needs room to circle either way.
pub(super) fn room_for(radius: f64, limits: Limits) -> DVec3 {
    let mut room = DVec3::splat(ROOM * radius.max(LEAST_SIZE));
    if limits.min_speed > 0.0 {
        let airframe = Airframe::new(limits, radius);
        room +=
            2.0 * DVec3::new(airframe.radius, 0.0, airframe.radius) + ROOM * airframe.margin(0.0);
    }
    room
}

/// The boxes that have been taken.
#[derive(Default)]
pub(super) struct Muster(AabbTree);

impl Muster {
    pub fn take(&mut self, center: DVec3, room: DVec3) {
        self.0.insert(Aabb::new(center - room, center + room), 0);
    }

    fn has_room(&self, center: DVec3, room: DVec3) -> bool {
        let mut has_room = true;
        self.0.query_box(&Aabb::from_center_size(center, 1.98 * room), |_| has_room = false);
        has_room
    }

    /// Takes up to `count` places, those nearest a free point first.
    pub fn round(
        &mut self,
        origin: DVec3,
        (count, room): (usize, DVec3),
        space: View,
        movers: &Movers,
    ) -> Vec<DVec3> {
        // The lattice is twice as fine as the places, so that the flood gets round corners.
        let at = |node: IVec3| origin + node.as_dvec3() * room;
        let mut places = Vec::new();
        let mut seen = HashSet::from([IVec3::ZERO]);
        // The bits of a number that is not negative sort as it does.
        let mut open = BinaryHeap::from([Reverse((0_u64, [0; 3]))]);
        while places.len() < count
            && seen.len() < MOST_TRIES.saturating_mul(count + 100)
            && let Some(Reverse((distance, node))) = open.pop()
        {
            let (distance, node) = (f64::from_bits(distance), IVec3::from(node));
            if self.has_room(at(node), room) && !movers.sweep(at(node), room.y) {
                self.take(at(node), room);
                places.push(at(node));
            }
            for next in IVec3::AXES.into_iter().flat_map(|axis| [node + axis, node - axis]) {
                if !seen.contains(&next) && space.is_clear(at(node), at(next)) {
                    seen.insert(next);
                    let distance = match space.is_clear(origin, at(next)) {
                        true => origin.distance(at(next)),
                        false => distance + at(node).distance(at(next)),
                    };
                    open.push(Reverse((distance.to_bits(), next.to_array())));
                }
            }
        }
        places
    }
}
