//! A flier's manners: when it has arrived, queues, makes way or presses on, and when it loses patience.

use glam::DVec3;

use super::EventKind;
use super::avoid::COMFORT;
use super::body::{Body, Precedence, Rank};
use super::flier::{Flier, FlierId};
use super::give_way::Demand;
use super::pilot::Scene;
use super::segment::right_of;
use crate::space::{SplitMix, View};

/// Between two in a queue, in sums of their radii. It leaves gaps for those who come the other way.
const QUEUE_ROOM: f64 = 1.7;

// All of these are in seconds.
/// Over which hindrance is averaged.
const MEMORY: f64 = 0.4;
/// For which a flier keeps showing its lane once it is no longer held up.
const INSISTENCE: f64 = 0.5;
/// The least for which it bears with making no progress.
const PATIENCE: f64 = 4.0;

/// How a flier stands with those round it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Traffic {
    /// The step at which it set out. The earlier has the right of way.
    pub ticket: u64,
    pub rank: Rank,
    /// From the flier to the end of the stretch that it wants to fly next.
    pub lane: DVec3,
    /// The velocity that it last wanted, before it steered round anyone.
    pub wanted: DVec3,
    /// Seconds that others have cost it on its way to this goal.
    pub delay: f64,
    /// The share of its wanted speed that it has lately been denied, from 0 to 1.
    pub hindrance: f64,
    /// Seconds for which it will go on asking others out of its lane.
    pub pressing: f64,
    pub yields_to: Option<FlierId>,
    /// The least that has been left of its way, in metres, and the seconds since that last shrank.
    pub least_left: f64,
    pub stalled: f64,
    /// A point to visit first, to get out of a stall, and the seconds left for that.
    pub detour: Option<(DVec3, f64)>,
    /// Seconds until it next looks along its corridor.
    pub next_look: f64,
    pub is_settled: bool,
    pub is_waiting: bool,
    pub is_struck: bool,
    /// The direction in which it must cross a mover's sweep, if one is in its way.
    pub crossing: Option<DVec3>,
}

impl Flier {
    /// Its rank before any that it inherits.
    pub(super) fn own_rank(&self, index: u32) -> Rank {
        let ticket = self.traffic.ticket;
        let (precedence, ticket) = match self.turn() {
            _ if self.traffic.is_settled => (Precedence::Idle, ticket),
            // The foremost goes first, or those behind would wedge it in the mouth.
            Some(it) if it.is_admitted => {
                (Precedence::Admitted, (8.0 * it.to_go / self.size()) as u64)
            }
            Some(_) => (Precedence::Queuing, ticket),
            None => (Precedence::Travelling, ticket),
        };
        Rank { precedence, ticket, flier: index, removes: 0 }
    }

    /// Decides whether it is where it wants to be: at its goal, or against others that are.
    pub(super) fn settle<'a>(
        &mut self,
        ours: &Body,
        mut neighbours: impl Iterator<Item = &'a Body>,
        is_in_flock: bool,
        step: u64,
    ) {
        // It takes more to unsettle a flier than to settle it, or it would dither.
        let leeway = if self.traffic.is_settled { 1.5 } else { 1.0 };
        let is_settled = match *self.corridor.ahead() {
            [end] => {
                let left = end.distance(self.position);
                let is_in_front = |theirs: &Body| {
                    let touching = (COMFORT + 0.2 * leeway) * (ours.radius + theirs.radius);
                    theirs.is_settled
                        && theirs.position().distance(self.position) < touching
                        && theirs.shares_goal_with(ours)
                        && theirs.position().distance(end) < left
                };
                left <= self.errand.distance + 0.5 * self.size() * leeway
                    || is_in_flock && self.errand.flies_on && left <= self.flock_width()
                    || neighbours.any(is_in_front)
            }
            _ => false,
        };
        if self.traffic.is_settled && !is_settled {
            (self.traffic.ticket, self.traffic.least_left) = (step, f64::MAX);
        }
        self.traffic.is_settled = is_settled;
        if is_settled && !self.corridor.is_partial && !self.errand.has_arrived {
            self.errand.has_arrived = true;
            self.events.note(EventKind::Arrived);
        }
    }

    /// All of a step, for one that hovers at its goal with nothing near.
    pub(super) fn rest(&mut self, ours: &Body) {
        let Traffic { ticket, next_look, .. } = self.traffic;
        let (rank, least_left) = (self.own_rank(ours.id.index), f64::MAX);
        self.traffic =
            Traffic { ticket, rank, least_left, next_look, is_settled: true, ..Traffic::default() };
    }

    /// Slows a flier that waits for its turn, so that it stops behind those who wait before it.
    pub(super) fn keep_in_line<'a>(
        &self,
        wanted: DVec3,
        ours: &Body,
        neighbours: impl Iterator<Item = &'a Body>,
        dt: f64,
    ) -> DVec3 {
        let Some(passage) = self.awaited_turn() else { return wanted };
        let (course, mut speed) = wanted.normalize_and_length();
        let to_go = |body: &Body| passage.entry.distance_squared(body.position());
        let queuing = neighbours.filter(|theirs| theirs.rank.precedence == Precedence::Queuing);
        for theirs in queuing.filter(|theirs| to_go(theirs) < to_go(ours)) {
            let (offset, room) =
                (theirs.position() - self.position, QUEUE_ROOM * (ours.radius + theirs.radius));
            let overlap = room * room - offset.reject_from_normalized(course).length_squared();
            if offset.dot(course) > 0.0 && overlap > 0.0 {
                let gap = offset.dot(course) - overlap.sqrt();
                speed = speed.min(self.approach(gap, theirs.velocity.dot(course).max(0.0), dt));
            }
        }
        course * speed
    }

    /// Seconds by which it eases into a change of mind. Near its goal, that would make it overshoot.
    pub(super) fn lag<'a>(
        &self,
        ours: &Body,
        mut neighbours: impl Iterator<Item = &'a Body>,
    ) -> f64 {
        let is_close = |theirs: &Body| {
            theirs.position().distance_squared(self.position)
                < (2.0 * (ours.radius + theirs.radius)).powi(2)
        };
        if !neighbours.any(is_close) {
            return 0.0;
        }
        let farness = (self.errand.goal.distance(self.position) / self.foresight()).min(1.0);
        farness.powi(2) * (0.25 * self.limits.speed / self.limits.acceleration).min(0.25)
    }

    /// Makes way for a higher rank, or asks lower ones to. Returns the velocity that it now wants.
    pub(super) fn yield_or_press<'a>(
        &mut self,
        mut wanted: DVec3,
        ours: &Body,
        neighbours: impl Iterator<Item = &'a Body> + Clone,
        space: View,
        dt: f64,
    ) -> DVec3 {
        let rank = self.own_rank(ours.id.index);
        // Those who go through together flow best if none steps aside for another, until they jam.
        let stream = self.turn().filter(|it| it.is_admitted && !self.is_stuck());
        let is_in_stream = |theirs: &Body| {
            theirs.rank.precedence == Precedence::Admitted
                && stream
                    .zip(theirs.lane)
                    .is_some_and(|(it, lane)| (it.exit - it.entry).dot(lane) > 0.0)
        };
        let demand =
            Demand::strongest(ours, rank, neighbours.clone().filter(|it| !is_in_stream(it)));
        self.traffic.rank = demand.map_or(rank, |demand| demand.inherited_rank());
        self.traffic.yields_to = None;
        if let Some(demand) =
            demand.filter(|demand| !demand.is_met_by(ours, wanted, self.is_stuck()))
        {
            let way_out = demand.way_out(ours, neighbours.clone(), space);
            wanted = way_out.normalize_or_zero() * self.approach(way_out.length(), 0.0, dt);
            (self.traffic.lane, self.traffic.yields_to) = (way_out, Some(demand.by.id));
        }
        // Where all are on the move, steering sorts them out sooner than rank would.
        let presses = demand.is_some()
            || self.traffic.stalled > self.patience() / 2.0
            || self.traffic.hindrance > 0.6 && neighbours.clone().any(|theirs| theirs.is_settled)
            || self.turn().is_some_and(|passage| passage.is_admitted)
            || neighbours.into_iter().any(|theirs| theirs.yields_to == Some(ours.id));
        self.traffic.pressing =
            if presses { INSISTENCE } else { (self.traffic.pressing - dt).max(0.0) };
        wanted
    }

    /// Seconds with no progress, after which it tries something else. The large and slow need more.
    fn patience(&self) -> f64 {
        PATIENCE + (12.0 * self.size() + 2.0 * self.braking_distance()) / self.limits.speed
    }

    pub(super) fn is_stuck(&self) -> bool {
        self.traffic.stalled > self.patience() / 6.0 && self.traffic.crossing.is_none()
    }

    /// Keeps count of how it is held up, and after too long tries something else.
    pub(super) fn note_progress(
        &mut self,
        [alone, wanted, proposal]: [DVec3; 3],
        ours: &Body,
        scene: &Scene,
        space: View,
    ) {
        let (dt, size) = (scene.dt, self.size());
        let left = self.corridor.length(self.position);
        let is_queuing = self.awaited_turn().is_some();
        let (patience, is_stuck) = (self.patience(), self.is_stuck());
        let traffic = &mut self.traffic;
        if left < traffic.least_left - size || traffic.is_settled || is_queuing {
            (traffic.least_left, traffic.stalled) = (left, 0.0);
        }
        traffic.stalled += dt;
        let (course, speed) = alone.normalize_and_length();
        if speed > 0.0 {
            traffic.delay += dt * (speed - self.velocity.dot(course)) / self.limits.speed;
        }

        let denied = match wanted.length_squared() {
            _ if traffic.is_settled => 0.0,
            0.0 => 0.0,
            _ if is_stuck => 1.0,
            square => (1.0 - proposal.dot(wanted) / square).clamp(0.0, 1.0),
        };
        traffic.hindrance += (denied - traffic.hindrance) * dt / (dt + MEMORY);

        let is_slow = self.velocity.length() < 0.1 * self.limits.speed;
        let has_cause = is_queuing || is_stuck || traffic.crossing.is_some();
        if has_cause && is_slow && !traffic.is_waiting {
            self.events.note(EventKind::Waiting);
        }
        traffic.is_waiting = has_cause && (is_slow || traffic.is_waiting);

        let can_get_there = !self.corridor.ahead().is_empty()
            && !scene.movers.sweep(self.corridor.goal, self.radius);
        if traffic.stalled > patience && traffic.yields_to.is_none() && can_get_there {
            (traffic.ticket, traffic.stalled, traffic.least_left) = (scene.step, 0.0, left);
            let mut random = SplitMix(scene.step << 20 ^ ours.id.to_bits());
            let any_way = random.in_ball().normalize_or(right_of(wanted));
            self.turn_aside(any_way * self.foresight(), space);
        }
    }
}
