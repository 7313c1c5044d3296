//! Breaking jams by rank.
//!
//! A flier that is held up shows a *lane*: the stretch that it wants next. One of lower rank in that
//! lane leaves it, or backs along it where there is no room to. It inherits the rank meanwhile and
//! shows a lane of its own, so that those behind it make way too. This is the priority inheritance
//! of Okumura, Machida, Défago and Tamura ("Priority Inheritance with Backtracking for Iterative
//! Multi-agent Path Finding", 2019), off the grid. In place of their backtracking, a flier that gets
//! nowhere goes to the back of the queue.

use glam::DVec3;

use super::avoid::COMFORT;
use super::body::{Body, Rank};
use super::segment::{Segment, right_of, ring};
use crate::space::View;

/// A rank is handed on no further, so one whose owner has left dies out.
const MOST_REMOVES: u8 = 24;
/// The width of a lane, and how far from it a flier steps, in sums of the two radii.
const LANE_WIDTH: f64 = COMFORT + 0.1;
const STEP_ASIDE: f64 = LANE_WIDTH + 0.25;

/// A lane that we are in, and whose it is.
#[derive(Clone, Copy)]
pub(super) struct Demand<'a> {
    pub by: &'a Body,
    lane: Segment,
}

impl<'a> Demand<'a> {
    /// That of the highest rank above our own.
    pub fn strongest(
        ours: &Body,
        rank: Rank,
        neighbours: impl Iterator<Item = &'a Body>,
    ) -> Option<Self> {
        let demands = neighbours.filter_map(|by| {
            let lane = Segment { from: by.position(), to: by.position() + by.lane? };
            let is_above = by.rank < rank && by.rank.removes < MOST_REMOVES;
            let is_in_lane = || {
                lane.span().dot(ours.position() - lane.from) > 0.0
                    && lane.distance(ours.position()) < LANE_WIDTH * (ours.radius + by.radius)
            };
            let is_gathering = || ours.is_settled && ours.shares_goal_with(by);
            let is_echo = by.yields_to == Some(ours.id) || by.rank.flier == ours.id.index;
            (is_above && !is_echo && is_in_lane() && !is_gathering()).then_some(Self { by, lane })
        });
        demands.min_by_key(|demand| demand.by.rank)
    }

    pub fn inherited_rank(&self) -> Rank {
        Rank { removes: self.by.rank.removes + 1, ..self.by.rank }
    }

    /// Whether we are going its way, so that flying on is the best way to make way. Two that are
    /// stuck side by side have made an arch over an opening, and then that is not so.
    pub fn is_met_by(&self, ours: &Body, wanted: DVec3, is_stuck: bool) -> bool {
        let along = self.lane.span().normalize_or_zero();
        let ahead = (ours.position() - self.lane.from).normalize_or_zero();
        wanted.normalize_or_zero().dot(along) > 0.3 && (!is_stuck || ahead.dot(along) > 0.7)
    }

    /// From us to the best place near by: out of the lane, or else further along it.
    pub fn way_out<'b>(
        &self,
        ours: &Body,
        neighbours: impl Iterator<Item = &'b Body> + Clone,
        space: View,
    ) -> DVec3 {
        let (here, along) = (ours.position(), self.lane.span().normalize_or(DVec3::X));
        let needed = STEP_ASIDE * (ours.radius + self.by.radius);
        let off_lane = |point: DVec3| (point - self.lane.from).reject_from_normalized(along);
        let aside = off_lane(here).try_normalize().unwrap_or_else(|| right_of(-along));
        let sideways = ring(along, aside);
        let slanted = |slope: f64| sideways.map(|side| (side + along * slope).normalize_or_zero());
        let directions = sideways.into_iter().chain(slanted(1.0)).chain(slanted(-1.0));

        let (mut best, mut best_score) = (DVec3::ZERO, f64::NEG_INFINITY);
        for direction in directions.chain([along]) {
            let free = space.first_stop(here, here + direction * needed).map_or(1.0, |it| 0.9 * it);
            let end = here + direction * needed * free;
            let is_barred = neighbours.clone().any(|other| {
                let toward = other.position() - here;
                let holds_its_ground = other.rank <= self.by.rank || !other.cooperates;
                holds_its_ground
                    && toward.dot(direction) > 0.2 * toward.length()
                    && Segment { from: here, to: end }.distance(other.position())
                        < ours.radius + other.radius
            });
            let is_out = off_lane(end).length() >= needed * LANE_WIDTH / STEP_ASIDE;
            if is_out && !is_barred {
                return end - here;
            }
            let score = end.distance(self.lane.from) - if is_barred { 2.0 * needed } else { 0.0 };
            if score > best_score {
                (best, best_score) = (end - here, score);
            }
        }
        // No room beside the lane: it will be a long way back.
        best * 2.0
    }
}
