//! Finds places for fliers to spawn, apart and in free space round a point.
//!
//! It floods a lattice outward from the point, along clear lines only, so no place is behind a wall.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use glam::{DVec3, IVec3};

use super::sweep::Movers;
use crate::geometry::Aabb;
use crate::space::View;
use crate::tree::AabbTree;

/// Two places are at least this many times the sum of their radii apart.
const ROOM: f64 = 1.5;
/// A flood gives up after so many lattice points for each place, and as many for a hundred more.
const MOST_TRIES: usize = 512;

/// The balls that have places.
#[derive(Default)]
pub(super) struct Muster {
    tree: AabbTree,
    balls: Vec<(DVec3, f64)>,
}

impl Muster {
    pub fn take(&mut self, center: DVec3, radius: f64) {
        self.tree.insert(bounds(center, radius), self.balls.len() as u32);
        self.balls.push((center, radius));
    }

    fn has_room(&self, center: DVec3, radius: f64) -> bool {
        let mut has_room = true;
        self.tree.query_box(&bounds(center, radius), |index| {
            let (other, its_radius) = self.balls[index as usize];
            has_room &= other.distance(center) > 0.99 * ROOM * (radius + its_radius);
        });
        has_room
    }

    /// Takes up to `count` places, those nearest a free point first.
    pub fn round(
        &mut self,
        origin: DVec3,
        (count, radius): (usize, f64),
        space: View,
        movers: &Movers,
    ) -> Vec<DVec3> {
        // Half the distance between places, so that the flood gets round corners.
        let spacing = ROOM * radius;
        let at = |node: IVec3| origin + node.as_dvec3() * spacing;
        let mut places = Vec::new();
        let mut seen = HashSet::from([IVec3::ZERO]);
        // The bits of a number that is not negative sort as it does.
        let mut open = BinaryHeap::from([Reverse((0_u64, [0; 3]))]);
        while places.len() < count
            && seen.len() < MOST_TRIES.saturating_mul(count + 100)
            && let Some(Reverse((distance, node))) = open.pop()
        {
            let (distance, node) = (f64::from_bits(distance), IVec3::from(node));
            if self.has_room(at(node), radius) && !movers.sweep(at(node), ROOM * radius) {
                self.take(at(node), radius);
                places.push(at(node));
            }
            for next in IVec3::AXES.into_iter().flat_map(|axis| [node + axis, node - axis]) {
                if !seen.contains(&next) && space.is_clear(at(node), at(next)) {
                    seen.insert(next);
                    let distance = match space.is_clear(origin, at(next)) {
                        true => origin.distance(at(next)),
                        false => distance + spacing,
                    };
                    open.push(Reverse((distance.to_bits(), next.to_array())));
                }
            }
        }
        places
    }
}

fn bounds(center: DVec3, radius: f64) -> Aabb {
    Aabb::from_center_size(center, DVec3::splat(2.0 * ROOM * radius))
}
