//! Orders, and the goal that each gives at a moment.

use std::sync::Arc;

use glam::DVec3;

use super::body::Body;
use super::error::{CrowdError, length, vector};
use super::event::{EventKind, Pending};
use super::flier::{Control, Flier, FlierId};
use super::segment::{right_of, ring};
use crate::space::View;

/// Seconds between two choices of where to flee.
const FLEE_PERIOD: f64 = 0.5;
/// Between two tries at wandering where no point can be reached.
const WANDER_PERIOD: f64 = 2.0;

/// What a flier is to do. Lengths are in metres.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Stop, and stay there. It still makes way, and then comes back.
    #[default]
    Hold,
    /// Fly to a point, and stay there.
    GoTo(DVec3),
    /// Fly by each point in turn, and stay at the last.
    Follow(Arc<[DVec3]>),
    /// Fly by each point in turn, round and round.
    Patrol(Arc<[DVec3]>),
    /// Stay near another, and in sight of it.
    Chase {
        /// Whom.
        target: FlierId,
        /// How near, from centre to centre.
        distance: f64,
    },
    /// Stay away from another.
    Flee {
        /// Whom.
        threat: FlierId,
        /// How far is far enough.
        distance: f64,
    },
    /// Fly from one random point to another.
    Wander {
        /// The middle of the ball in which the points lie.
        center: DVec3,
        /// That ball's.
        radius: f64,
    },
    /// Keep a place beside a leader. Where walls leave no room for it, fall in behind.
    Formation {
        /// Whom.
        leader: FlierId,
        /// The place: to the leader's right, above it, and behind it.
        offset: DVec3,
    },
}

impl Order {
    pub(super) fn target(&self) -> Option<FlierId> {
        match *self {
            Self::Chase { target: id, .. }
            | Self::Flee { threat: id, .. }
            | Self::Formation { leader: id, .. } => Some(id),
            _ => None,
        }
    }

    pub(super) fn retarget(&mut self, old: FlierId, new: FlierId) {
        if let Self::Chase { target: id, .. }
        | Self::Flee { threat: id, .. }
        | Self::Formation { leader: id, .. } = self
            && *id == old
        {
            *id = new;
        }
    }

    pub(super) fn check(&self) -> Result<(), CrowdError> {
        match self {
            Self::Hold => Ok(()),
            Self::GoTo(goal) => vector("the goal", *goal).map(drop),
            Self::Follow(points) | Self::Patrol(points) if points.is_empty() => {
                Err(CrowdError::BadOrder("a route needs at least one point"))
            }
            Self::Follow(points) | Self::Patrol(points) => {
                points.iter().try_for_each(|&point| vector("a route's point", point).map(drop))
            }
            Self::Chase { distance, .. } | Self::Flee { distance, .. } => {
                length("the distance", *distance).map(drop)
            }
            Self::Wander { center, radius } => {
                vector("the centre", *center).and(length("the radius", *radius)).map(drop)
            }
            Self::Formation { offset, .. } => vector("the offset", *offset).map(drop),
        }
    }
}

/// How far an order has come, and what it asks just now.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Errand {
    pub goal: DVec3,
    /// Where the goal last was in free space.
    pub hint: Option<DVec3>,
    /// The goal's own velocity.
    pub drift: DVec3,
    /// How near is near enough.
    pub distance: f64,
    /// Whether it flies on from the goal, and so need not slow for it.
    pub flies_on: bool,
    /// How many goals it has had.
    pub stage: u64,
    /// Seconds until it may choose again where to flee.
    pub rest: f64,
    pub has_arrived: bool,
    pub is_unreachable: bool,
}

impl Errand {
    pub fn report_unreachable(&mut self, events: &mut Pending) {
        if !std::mem::replace(&mut self.is_unreachable, true) {
            events.note(EventKind::Unreachable);
        }
    }
}

impl Flier {
    pub(super) fn take_order(&mut self, order: Order, step: u64) {
        self.errand = Errand { goal: self.claim().to, ..Errand::default() };
        // One that is told to hold has nothing to report.
        self.errand.has_arrived = order == Order::Hold;
        self.order = order;
        self.set_out(step);
    }

    fn set_out(&mut self, step: u64) {
        self.corridor.clear();
        let traffic = &mut self.traffic;
        (traffic.ticket, traffic.stalled, traffic.next_look) = (step, 0.0, 0.0);
        (traffic.least_left, traffic.detour, traffic.is_settled) = (f64::MAX, None, false);
        traffic.delay = 0.0;
    }

    /// Brings the errand up to date.
    pub(super) fn heed_order(&mut self, id: FlierId, bodies: &[Body], space: View, step: u64) {
        let target = self.order.target().map(|target| {
            let body = bodies.get(target.index as usize);
            body.filter(|body| body.id == target && body.control != Control::Vacant)
        });
        let (stage, is_done) = (self.errand.stage, self.traffic.is_settled);
        let is_due = stage == 0 || is_done;
        let next = match (&self.order, target.flatten()) {
            (Order::Hold, _) => None,
            (&Order::GoTo(goal), _) => (stage == 0).then_some(goal),
            (Order::Follow(points), _) => points.get(stage as usize).copied().filter(|_| is_due),
            (Order::Patrol(points), _) => {
                let is_due = stage == 0 || is_done && points.len() > 1;
                is_due.then(|| points[(stage % points.len() as u64) as usize])
            }
            (&Order::Wander { center, radius }, _)
                if is_due && (!self.errand.is_unreachable || self.errand.rest <= 0.0) =>
            {
                let seed = id.to_bits().rotate_left(24) ^ step;
                let island = space.island_at(self.position);
                let point = island.and_then(|it| space.random_point_near(center, radius, it, seed));
                if point.is_none() {
                    (self.errand.rest, self.errand.has_arrived) = (WANDER_PERIOD, true);
                    self.errand.flies_on = true;
                    self.errand.report_unreachable(&mut self.events);
                }
                point
            }
            (Order::Wander { .. }, _) => None,
            (&Order::Chase { distance, .. }, Some(target)) => {
                let touching = 1.3 * (self.radius + target.radius);
                (self.errand.goal, self.errand.drift) = (target.position(), target.velocity);
                self.errand.distance = distance.max(touching);
                None
            }
            (&Order::Formation { offset, .. }, Some(leader)) => {
                self.errand.goal = place_in_formation(leader, offset, space);
                self.errand.drift = leader.velocity;
                None
            }
            (&Order::Flee { distance, .. }, Some(threat)) => {
                let is_near = threat.position().distance(self.position) < distance;
                (is_near && self.errand.rest <= 0.0)
                    .then(|| self.refuge(threat.position(), distance, space))
            }
            (_, None) => {
                self.take_order(Order::Hold, step);
                self.events.note(EventKind::Unreachable);
                None
            }
        };
        if let Some(goal) = next {
            let stage = stage.wrapping_add(1);
            let flies_on = match &self.order {
                Order::Follow(points) => stage < points.len() as u64,
                Order::Patrol(points) => points.len() > 1,
                order => matches!(order, Order::Wander { .. }),
            };
            let distance = if flies_on { 2.0 * self.size() } else { 0.0 };
            let rest = FLEE_PERIOD;
            self.errand = Errand { goal, distance, flies_on, stage, rest, ..Errand::default() };
            // Only the end of a route is an arrival.
            self.errand.has_arrived = flies_on && matches!(self.order, Order::Follow(_));
            self.set_out(step);
        }
    }

    /// The next point of its route.
    pub(super) fn point_after_goal(&self) -> Option<DVec3> {
        let (Order::Follow(points) | Order::Patrol(points)) = &self.order else { return None };
        Some(points[(self.errand.stage % points.len() as u64) as usize])
    }

    /// The point in sight that is furthest from a threat.
    fn refuge(&self, threat: DVec3, distance: f64, space: View) -> DVec3 {
        let (here, away) = (self.position, (self.position - threat).normalize_or(self.heading));
        let run = distance - here.distance(threat) + self.foresight();
        let sideways = ring(away, right_of(away));
        let slanted = sideways.map(|side| (side + away).normalize_or_zero());
        let ends = [away].into_iter().chain(slanted).chain(sideways).map(|course| {
            let free = space.first_stop(here, here + course * run).unwrap_or(1.0);
            here + course * (run * free - self.size()).max(0.0)
        });
        ends.max_by(|a, b| a.distance(threat).total_cmp(&b.distance(threat))).unwrap_or(here)
    }
}

/// The place is drawn in toward the leader's track as far as walls demand, and back along it by as
/// much, so that a wing folds into a file.
fn place_in_formation(leader: &Body, offset: DVec3, space: View) -> DVec3 {
    let (ahead, right) = (leader.heading, right_of(leader.heading));
    let wing = right * offset.x + right.cross(ahead) * offset.y;
    let reach =
        |from: DVec3, by: DVec3| space.first_stop(from, from + by).map_or(1.0, |it| 0.8 * it);
    let spread = reach(leader.position(), wing - ahead * offset.z);
    let place = wing * spread - ahead * (offset.z + wing.length() * (1.0 - spread));
    leader.position() + place * reach(leader.position(), place)
}
