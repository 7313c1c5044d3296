//! One flier's step: from its order to a velocity that the guard admits.

use glam::DVec3;

use super::avoid::{self, COMFORT};
use super::body::Body;
use super::flier::Flier;
use super::give_way::Demand;
use super::guard::{self, Dynamics, Fence};
use super::neighbours::Grid;
use super::planner::snap_distance;
use super::recover::Footing;
use super::segment::right_of;
use super::sweep::Movers;
use super::{EventKind, crossing, turns};
use crate::space::{SplitMix, View};

// All of these are in seconds.
/// Between two looks along the corridor.
const LOOK_PERIOD: f64 = 0.15;
/// The least between two searches for a goal that moves.
const REPLAN_PERIOD: f64 = 0.5;
/// Over which hindrance is averaged.
const MEMORY: f64 = 0.4;
/// For which a flier keeps showing its lane once it is no longer held up.
const INSISTENCE: f64 = 0.5;
/// The least for which it bears with making no progress.
const PATIENCE: f64 = 4.0;

/// All that fliers share during a step. None of it changes.
pub(super) struct Scene<'a> {
    pub bodies: &'a [Body],
    /// The later legs of dashes, each as a body that claims it. They are few, and not in the grid.
    pub legs: &'a [Body],
    pub grid: &'a Grid,
    pub movers: &'a Movers,
    pub step: u64,
    pub time: f64,
    pub dt: f64,
}

/// One thread's working memory.
pub(super) struct Scratch {
    neighbours: Vec<u32>,
    fences: Vec<Fence>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { neighbours: Vec::with_capacity(256), fences: Vec::with_capacity(64) }
    }
}

pub(super) fn fly(
    flier: &mut Flier,
    ours: &Body,
    scene: &Scene,
    space: View,
    scratch: &mut Scratch,
) {
    let (dt, dynamics) = (scene.dt, Dynamics { limits: flier.limits, dt: scene.dt });
    if let Some(dash) = flier.dash {
        flier.dash_on(dash, dynamics);
        (flier.traffic.next_look, flier.traffic.crossing, flier.traffic.detour) = (0.0, None, None);
        return;
    }
    flier.last_free = flier.position;
    scene.grid.find(ours, &mut scratch.neighbours);
    let neighbours = scratch.neighbours.iter().map(|&index| &scene.bodies[index as usize]);

    flier.errand.rest -= dt;
    flier.heed_order(ours.id, scene.bodies, space, scene.step);
    flier.look_ahead(space, dt);
    flier.settle(ours, neighbours.clone(), scene.step);
    let wanted = flier.cruise(scene, space);
    let wanted = flier.yield_or_press(wanted, ours, neighbours.clone(), space, dt);

    let bears_right = flier.passage.is_none() && flier.traffic.yields_to.is_none();
    let hindrance = if bears_right { flier.traffic.hindrance } else { 0.0 };
    let preferred = avoid::bear_right(wanted, hindrance);
    let proposal = avoid::steer(flier, ours, neighbours.clone(), preferred, dt);

    let fences = &mut scratch.fences;
    fences.clear();
    fences.extend(neighbours.filter_map(|theirs| Fence::between(ours, theirs)));
    fences.extend(scene.legs.iter().filter_map(|leg| Fence::between(ours, leg)));
    crossing::fence_sweeps(flier, ours, scene.movers, fences);
    let binding = fences.len();
    let velocity = guard::admit(flier, proposal, fences, space, dt).or_else(|| {
        let out = (flier.velocity == DVec3::ZERO).then(|| flier.unpinch(space, dt)).flatten()?;
        let is_behind = |fence: &Fence| dynamics.tip(out).dot(fence.normal) <= fence.room;
        fences[..binding].iter().all(is_behind).then_some(out)
    });
    let velocity = velocity.unwrap_or_else(|| dynamics.brake(flier.velocity));
    debug_assert!(
        velocity.distance(flier.velocity) <= flier.limits.acceleration * dt * 1.001 + 1e-9
    );

    flier.note_progress(wanted, proposal, ours, scene, space);
    flier.advance(velocity, dt);
}

/// Runs before the bodies are noted, since it may move the flier. False if it cannot be flown.
pub(super) fn prepare(flier: &mut Flier, space: View, dt: f64) -> bool {
    match flier.is_unsure.then(|| flier.recover(space, dt)) {
        Some(Footing::Stranded(velocity)) => {
            flier.velocity = velocity;
            false
        }
        _ => true,
    }
}

impl Flier {
    /// Keeps the corridor true to where the flier and its goal now are.
    fn look_ahead(&mut self, space: View, dt: f64) {
        let (here, goal) = (self.position, self.errand.goal);
        self.corridor.age += dt;
        self.traffic.next_look -= dt;
        if self.traffic.next_look > 0.0 {
            let is_near = |corner: &DVec3| corner.distance(here) < self.foresight();
            if self.corridor.ahead().first().is_some_and(is_near) {
                self.corridor.cut_corners(here, space);
            }
            return;
        }
        self.traffic.next_look = LOOK_PERIOD;

        let has_moved = goal != self.corridor.goal;
        if (has_moved || self.corridor.ahead().is_empty()) && space.enter(goal).is_ok() {
            self.errand.hint = Some(goal);
            // In plain sight, and with no cheaper way to look for, it needs no search.
            if (!space.has_costs() || here.distance(goal) < self.size())
                && space.is_clear(here, goal)
            {
                self.corridor.set(&[goal], goal, false);
                self.errand.is_unreachable = false;
            }
        }
        if goal != self.corridor.goal {
            let is_mended = self.corridor.drag_end(here, goal, snap_distance(self, space), space);
            let is_far = goal.distance(self.corridor.goal) > self.size();
            self.corridor.is_stale |= !is_mended && is_far && self.corridor.age > REPLAN_PERIOD;
        }
        if has_moved {
            self.traffic.least_left = f64::MAX;
        }
        self.corridor.cut_corners(here, space);
        let is_in_sight = |&corner: &DVec3| corner == here || space.is_clear(here, corner);
        self.corridor.is_stale |= !self.corridor.ahead().first().is_some_and(is_in_sight);
        self.passage = if self.traffic.is_settled { None } else { turns::survey(self, space) };
    }

    /// Decides whether it is where it wants to be: at its goal, or against others that are.
    fn settle<'a>(
        &mut self,
        ours: &Body,
        mut neighbours: impl Iterator<Item = &'a Body>,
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

    /// The speed from which it can slow gently to `end_speed` within a distance. The last bit is
    /// eased, so that it does not overshoot.
    fn approach(&self, distance: f64, end_speed: f64, dt: f64) -> f64 {
        let braking = 0.8 * self.limits.acceleration;
        let ease = braking * dt.max(0.08);
        let speed = (ease * ease + 2.0 * braking * distance.max(0.0)).sqrt() - ease;
        libm::hypot(speed, end_speed).min(self.limits.speed)
    }

    /// The velocity that it would want with no other flier about.
    fn cruise(&mut self, scene: &Scene, space: View) -> DVec3 {
        let (here, dt) = (self.position, scene.dt);
        (self.traffic.lane, self.traffic.crossing) = (DVec3::ZERO, None);
        if scene.movers.sweep(here, self.radius) {
            // It stops, so that it can dash out whichever way is safe.
            self.traffic.crossing = Some(self.heading);
            return DVec3::ZERO;
        }
        if let Some((point, time)) = self.traffic.detour {
            let (course, distance) = (point - here).normalize_and_length();
            let goes_on = time > 0.0 && distance > self.size() / 2.0;
            self.traffic.detour = goes_on.then_some((point, time - dt));
            self.traffic.lane = point - here;
            return course * self.approach(distance, 0.0, dt);
        }
        let Some(&corner) = self.corridor.ahead().first() else { return DVec3::ZERO };
        let (course, distance) = (corner - here).normalize_and_length();
        let left = self.corridor.length(here) - self.errand.distance;
        let mut speed = match self.corridor.ahead().get(1) {
            Some(&after) => {
                // The sharper the turn the slower. One that has missed its corner homes in on it, and
                // so does one that is nearly there and still cannot see round it.
                let straightness = (1.0 + course.dot((after - corner).normalize_or_zero())) / 2.0;
                let is_on_course = self.velocity.dot(course) > 0.7 * self.velocity.length();
                let carries_on = is_on_course && distance > self.size() && !self.is_stuck();
                let share = if carries_on { straightness.powi(2) } else { 0.0 };
                self.approach(distance, share * self.limits.speed, dt)
            }
            None if self.errand.flies_on => self.approach(left, self.limits.speed / 2.0, dt),
            None if self.traffic.is_settled && left > self.size() => 0.0,
            None if left < 0.01 * self.size() => 0.0,
            None => self.approach(left, 0.0, dt),
        };
        if let Some(passage) = self.passage.filter(|passage| !passage.is_admitted) {
            let to_queue = passage.entry.distance(here) - turns::MOUTH * self.radius;
            speed = speed.min(self.approach(to_queue, 0.0, dt));
        }
        let in_sight = left.min(self.foresight());
        if let Some(room) = crossing::room_before_sweep(self, course, in_sight, scene.movers) {
            speed = speed.min(self.approach(room, 0.0, dt));
            let goal_is_swept = scene.movers.sweep(self.corridor.goal, self.radius);
            self.traffic.crossing = (!goal_is_swept).then_some(course);
            if room < self.size()
                && !goal_is_swept
                && let Some(aside) = crossing::better_place(self, course, scene.movers)
            {
                self.turn_aside(aside, space);
            }
        }
        if speed > 0.0 && !self.traffic.is_settled {
            self.traffic.lane = course * distance.min(self.foresight());
        }
        let is_beside_goal = self.corridor.ahead().len() == 1 && left > -self.size();
        let drift = if is_beside_goal { self.errand.drift } else { DVec3::ZERO };
        (course * speed + drift).clamp_length_max(self.limits.speed)
    }

    fn turn_aside(&mut self, by: DVec3, space: View) {
        let free = space.first_stop(self.position, self.position + by).map_or(1.0, |it| 0.8 * it);
        let time =
            2.0 * (by.length() / self.limits.acceleration).sqrt() + by.length() / self.limits.speed;
        self.traffic.detour = Some((self.position + by * free, time));
    }

    /// Makes way for a higher rank, or asks lower ones to. Returns the velocity that it now wants.
    fn yield_or_press<'a>(
        &mut self,
        mut wanted: DVec3,
        ours: &Body,
        neighbours: impl Iterator<Item = &'a Body> + Clone,
        space: View,
        dt: f64,
    ) -> DVec3 {
        let rank = self.own_rank(ours.id.index);
        let demand = Demand::strongest(ours, rank, neighbours.clone());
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
            || self.passage.is_some_and(|passage| passage.is_admitted)
            || neighbours.into_iter().any(|theirs| theirs.yields_to == Some(ours.id));
        self.traffic.pressing =
            if presses { INSISTENCE } else { (self.traffic.pressing - dt).max(0.0) };
        wanted
    }

    /// Seconds with no progress, after which it tries something else. The large and slow need more.
    fn patience(&self) -> f64 {
        PATIENCE + (12.0 * self.size() + 2.0 * self.braking_distance()) / self.limits.speed
    }

    fn is_stuck(&self) -> bool {
        self.traffic.stalled > self.patience() / 6.0 && self.traffic.crossing.is_none()
    }

    /// Keeps count of how it is held up, and after too long tries something else.
    fn note_progress(
        &mut self,
        wanted: DVec3,
        proposal: DVec3,
        ours: &Body,
        scene: &Scene,
        space: View,
    ) {
        let (dt, size) = (scene.dt, self.size());
        let left = self.corridor.length(self.position);
        let is_queuing = self.passage.is_some_and(|passage| !passage.is_admitted);
        let (patience, is_stuck) = (self.patience(), self.is_stuck());
        let traffic = &mut self.traffic;
        if left < traffic.least_left - size || traffic.is_settled || is_queuing {
            (traffic.least_left, traffic.stalled) = (left, 0.0);
        }
        traffic.stalled += dt;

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
        let is_struck = scene.movers.touch(self.position, self.radius, scene.time, 0.0);
        if is_struck && !traffic.is_struck {
            self.events.note(EventKind::Struck);
        }
        traffic.is_struck = is_struck;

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
