//! Straight lines across volumes and zones. Points here are in metres, and places along a line are
//! fractions of its length.

use glam::DVec3;

use super::airspace::{Airspace, View, combined};

impl View<'_> {
    /// Where a line first meets something that the agent may not: a blocked voxel, a shut zone or
    /// the outside.
    pub fn first_stop(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let zones = self.shut.iter().filter_map(|zone| Some(zone.span(from, to)?[0]));
        zones.chain(self.layout.first_touch(from, to, self.reader)).reduce(f64::min)
    }

    pub fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.first_stop(from, to).is_none()
    }
}

impl Airspace {
    /// A line's length, with each part weighted by the cost zones that it is in.
    #[inline]
    pub fn cost(&self, from: DVec3, to: DVec3) -> f64 {
        from.distance(to) * if self.has_costs() { self.mean_factor(from, to) } else { 1.0 }
    }

    fn mean_factor(&self, from: DVec3, to: DVec3) -> f64 {
        let (mut along, mut sum) = (0.0, 0.0);
        while along < 1.0 {
            let ahead = self.cost_borders(from, to).filter(|&border| border > along);
            let next = ahead.fold(1.0, f64::min);
            let factors = self.costs.iter().filter_map(|(zone, factor)| {
                let [enters, leaves] = zone.span(from, to)?;
                (enters <= along && next <= leaves).then_some(*factor)
            });
            sum += (next - along) * combined(factors);
            along = next;
        }
        sum
    }

    /// Where a line enters and leaves cost zones, in no order.
    pub fn cost_borders(&self, from: DVec3, to: DVec3) -> impl Iterator<Item = f64> {
        self.costs.iter().filter_map(move |(zone, _)| zone.span(from, to)).flatten()
    }
}
