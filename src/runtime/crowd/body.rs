//! What a flier shows the others during one step.

use glam::DVec3;

use super::flier::{Control, Flier, FlierId};
use super::segment::Segment;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    /// It has its turn at a narrow place.
    Admitted,
    Travelling,
    /// It waits for its turn.
    Queuing,
    /// It is where it wants to be.
    #[default]
    Idle,
}

/// The right of way. The lesser goes first, and no two fliers' own ranks are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub precedence: Precedence,
    pub ticket: u64,
    pub flier: u32,
    /// Through how many fliers it has been handed on.
    pub removes: u8,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub id: FlierId,
    pub control: Control,
    pub radius: f64,
    pub velocity: DVec3,
    pub heading: DVec3,
    /// It starts at the flier's position.
    pub claim: Segment,
    /// The end of its claim moves no further in this step.
    pub stride: f64,
    /// Two bodies are neighbours if the middles of their claims are within the sum of these.
    pub reach: f64,
    /// Whether it will do its half of avoiding.
    pub cooperates: bool,
    pub rank: Rank,
    pub delay: f64,
    /// The stretch that it asks lower ranks to leave, if it does.
    pub lane: Option<DVec3>,
    pub yields_to: Option<FlierId>,
    pub goal: DVec3,
    pub is_settled: bool,
}

impl Body {
    pub fn of(flier: &Flier, index: u32, dt: f64) -> Self {
        let (claim, traffic) = (flier.claim(), &flier.traffic);
        // With v and a for speed and acceleration, the end of a claim is v dt + v²/2a ahead. A change
        // of a dt in the velocity moves the second term by at most (v + a dt) dt.
        let fastest = flier.velocity.length() + flier.limits.acceleration * dt;
        let stride = 2.0 * fastest.min(flier.limits.speed.max(flier.velocity.length())) * dt;
        let stride = if flier.is_steered() { stride } else { stride.min(claim.span().length()) };
        // Physics never does quite as it is asked.
        let cushion =
            if flier.control == Control::Physics && !flier.must_fly() { 0.15 } else { 0.0 };
        let radius = flier.radius + cushion * flier.braking_distance();
        let needed = claim.span().length() / 2.0 + radius + 2.0 * stride;
        let wanted = 2.0 * flier.size() + flier.braking_distance() + stride;
        Self {
            id: FlierId { index, generation: flier.generation },
            control: flier.control,
            radius,
            velocity: flier.velocity,
            heading: flier.heading,
            claim,
            stride,
            reach: if flier.is_steered() { needed.max(wanted) } else { needed },
            cooperates: flier.is_steered() && flier.dash.is_none() && !flier.must_fly(),
            rank: traffic.rank,
            delay: traffic.delay,
            lane: Some(traffic.lane).filter(|&it| traffic.pressing > 0.0 && it != DVec3::ZERO),
            yields_to: traffic.yields_to,
            goal: flier.errand.goal,
            is_settled: traffic.is_settled,
        }
    }

    pub fn position(&self) -> DVec3 {
        self.claim.from
    }

    pub fn middle(&self) -> DVec3 {
        self.claim.from.midpoint(self.claim.to)
    }

    /// Whether the two cannot both be at their goals.
    pub fn shares_goal_with(&self, other: &Self) -> bool {
        self.goal.distance_squared(other.goal) < (self.radius + other.radius).powi(2)
    }
}
