//! A *dash*: a run across a mover's sweep that is flown whatever happens, and so can be timed in advance.
//!
//! Most are one straight line at full power. Where walls leave no straight way across, as in a
//! lift's shaft, a dash has bends. The flier comes to rest at each, so it is always on its line.

use glam::DVec3;

use super::EventKind;
use super::flier::Flier;
use super::guard::Dynamics;
use super::segment::Segment;
use super::sweep::Movers;

pub(super) const MOST_BENDS: usize = 4;
/// A flier this near a bend, in metres, is at rest on it. The last of the way takes few steps,
/// since each leaves about the square of what was left.
const AT_BEND: f64 = 1e-8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dash {
    /// Of the leg that it is on: where it stops, if it must.
    pub end: DVec3,
    /// The ends of the legs after that one.
    pub later: [Option<DVec3>; MOST_BENDS],
    /// It is past the sweep, and free again, this far before the last end.
    pub run_out: f64,
    /// Whether the movers or its limits have changed since it was timed.
    pub is_doubted: bool,
}

impl Dash {
    pub fn new(bends: &[DVec3], end: DVec3, run_out: f64) -> Self {
        let mut ends = bends.iter().copied().chain([end]);
        Self {
            end: ends.next().unwrap_or(end),
            later: std::array::from_fn(|_| ends.next()),
            run_out,
            is_doubted: false,
        }
    }

    /// The next step's velocity: along the line, and as fast as it can be and still stop at the end.
    pub fn velocity(&self, position: DVec3, now: DVec3, dynamics: Dynamics) -> DVec3 {
        let (course, left) = (self.end - position).normalize_and_length();
        let push = dynamics.limits.acceleration * dynamics.dt;
        let spare = (push * push - now.reject_from_normalized(course).length_squared()).max(0.0);
        let fastest = (now.dot(course) + spare.sqrt()).min(dynamics.limits.speed);
        course * fastest.min(dynamics.speed_within(left))
    }

    /// What is left of it for a flier that has come to a position.
    pub fn left_at(mut self, position: DVec3) -> Option<Self> {
        let left = position.distance(self.end);
        let Some(next) = self.later[0] else { return (left > self.run_out).then_some(self) };
        if left <= AT_BEND {
            (self.end, self.later[0]) = (next, None);
            self.later.rotate_left(1);
        }
        Some(self)
    }

    /// The legs after the one that it is on. They are claimed from the start.
    pub fn later_legs(self) -> impl Iterator<Item = Segment> {
        let ends = self.later.into_iter().flatten();
        [self.end].into_iter().chain(ends.clone()).zip(ends).map(|(from, to)| Segment { from, to })
    }
}

impl Flier {
    /// Reports a hit when it begins.
    pub(super) fn note_strike(&mut self, movers: &Movers, time: f64) {
        let is_struck = movers.touch(self.position, self.radius, time);
        if is_struck && !self.traffic.is_struck {
            self.events.note(EventKind::Struck);
        }
        self.traffic.is_struck = is_struck;
    }

    /// Takes one step of its dash.
    pub(super) fn dash_on(&mut self, dash: Dash, dynamics: Dynamics) {
        self.advance(dash.velocity(self.position, self.velocity, dynamics), dynamics.dt);
        self.dash = dash.left_at(self.position);
        let is_past_bend = self.dash.is_some_and(|left| left.end != dash.end);
        if is_past_bend && self.corridor.ahead().first() == Some(&dash.end) {
            self.corridor.next += 1;
        }
    }
}
