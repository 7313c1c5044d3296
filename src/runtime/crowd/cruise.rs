//! A flier's way with no other about: along its corridor, and as fast as the bends allow.

use glam::DVec3;

use super::flier::Flier;
use super::pilot::Scene;
use super::planner::snap_distance;
use super::recover::room_of;
use super::{Order, crossing, turns};
use crate::space::View;

// All of these are in seconds.
/// Between two looks along the corridor.
const LOOK_PERIOD: f64 = 0.15;
/// The least between two searches for a goal that moves.
pub(super) const REPLAN_PERIOD: f64 = 0.5;
/// How far ahead on its path a flier aims, if it keeps to that path.
const LEAD: f64 = 0.4;

/// The share of its distance from the path that one of a flock keeps as it flies one lead.
const OFFSET_KEPT: f64 = 0.9;

/// A ball within one free cell. A line in it needs no ray cast.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OpenAir {
    pub center: DVec3,
    pub radius: f64,
}

impl OpenAir {
    pub fn round(center: DVec3, space: View) -> Self {
        let radius = space.enter(center).ok().and_then(|spot| {
            let (grid, room) = (space.layout.grid(spot.volume), room_of(&spot, space)?);
            let voxels = (spot.point - room.min).min(room.max - spot.point).min_element();
            Some(voxels * grid.voxel_size())
        });
        Self { center, radius: radius.unwrap_or(0.0).max(0.0) }
    }

    pub fn holds(&self, from: DVec3, to: DVec3) -> bool {
        let furthest = from.distance_squared(self.center).max(to.distance_squared(self.center));
        furthest < self.radius * self.radius
    }
}

impl Flier {
    /// Keeps the corridor true to where the flier and its goal now are.
    pub(super) fn look_ahead(&mut self, space: View, dt: f64) {
        let (here, goal) = (self.position, self.errand.goal);
        self.corridor.age += dt;
        self.traffic.next_look -= dt;
        if self.keeps_to_path() {
            self.corridor.pass_corners(here);
        }
        if self.traffic.next_look > 0.0 {
            let is_near = |corner: &DVec3| corner.distance(here) < self.foresight();
            if !self.keeps_to_path() && self.corridor.ahead().first().is_some_and(is_near) {
                self.corridor.cut_corners(here, space);
            }
            return;
        }
        self.traffic.next_look = LOOK_PERIOD;
        if here.distance(self.open_air.center) >= self.open_air.radius / 4.0 {
            self.open_air = OpenAir::round(here, space);
        }

        let has_moved = goal != self.corridor.goal;
        if (has_moved || self.corridor.ahead().is_empty()) && space.enter(goal).is_ok() {
            self.errand.hint = Some(goal);
            // In plain sight, and with no cheaper way to look for, it needs no search.
            let direct = match () {
                () if self.keeps_to_path() => 2.0 * self.foresight(),
                () if space.has_costs() => self.size(),
                () => f64::INFINITY,
            };
            if here.distance(goal) < direct && space.is_clear(here, goal) {
                self.corridor.set(&[goal], goal, false);
                // A wanderer with nowhere to go has its own place for a goal.
                self.errand.is_unreachable &= matches!(self.order, Order::Wander { .. });
            }
        }
        if self.keeps_to_path() {
            // A path that it keeps to is not dragged, since it would no longer be to its liking.
            let is_far = goal.distance(self.corridor.goal) > 0.25 * here.distance(goal);
            self.corridor.is_stale |= is_far && self.corridor.age > REPLAN_PERIOD;
        } else if goal != self.corridor.goal {
            let is_mended = self.corridor.drag_end(here, goal, snap_distance(self, space), space);
            let is_far = goal.distance(self.corridor.goal) > self.size();
            self.corridor.is_stale |= !is_mended && is_far && self.corridor.age > REPLAN_PERIOD;
        }
        if has_moved {
            self.traffic.least_left = f64::MAX;
        }
        if !self.keeps_to_path() {
            self.corridor.cut_corners(here, space);
        }
        let is_in_sight = |aim| aim == here || self.sees(aim, space);
        self.corridor.is_stale |= !self.aim(false, space).is_some_and(is_in_sight);
        self.passage = if self.traffic.is_settled { None } else { turns::survey(self, space) };
    }

    pub(super) fn sees(&self, point: DVec3, space: View) -> bool {
        self.open_air.holds(self.position, point) || space.is_clear(self.position, point)
    }

    /// The point that it flies at: its next corner, or a little ahead on a path that it keeps to.
    fn aim(&self, is_in_flock: bool, space: View) -> Option<DVec3> {
        let (here, corner) = (self.position, self.corridor.ahead().first().copied());
        if !self.keeps_to_path() || self.corridor.ahead().len() < 2 {
            return corner;
        }
        let on_path = |share: f64| self.corridor.point_ahead(here, share * self.lead());
        // A flock has one path. If all made for the line itself, they would slow into single file.
        let beside = is_in_flock.then(|| {
            let offset = (here - on_path(0.0)?) * OFFSET_KEPT;
            Some(on_path(1.0)? + offset.clamp_length_max(self.flock_width()))
        });
        let aims =
            beside.flatten().into_iter().chain([1.0, 0.5, 0.25].into_iter().filter_map(on_path));
        aims.into_iter().find(|&aim| self.sees(aim, space)).or(corner)
    }

    /// How far from its path, or from a waypoint, one of a flock may fly.
    pub(super) fn flock_width(&self) -> f64 {
        0.5 * self.foresight()
    }

    fn lead(&self) -> f64 {
        (LEAD * self.velocity.length()).max(3.0 * self.size()).max(self.limits.turn_radius / 6.0)
    }

    /// The speed from which it can slow for each bend within its braking distance.
    fn speed_for_bends(&self, dt: f64) -> f64 {
        let bends = self.corridor.bends(self.position, 2.0 * self.lead());
        let speeds = bends.take_while(|bend| bend.distance < 1.5 * self.foresight()).map(|bend| {
            let radius = bend.radius.max(self.limits.turn_radius);
            self.approach(bend.distance, (0.7 * self.limits.acceleration * radius).sqrt(), dt)
        });
        speeds.fold(self.limits.speed, f64::min)
    }

    /// The speed from which it can slow gently to `end_speed` within a distance. The last bit is
    /// eased, so that it does not overshoot.
    pub(super) fn approach(&self, distance: f64, end_speed: f64, dt: f64) -> f64 {
        let braking = 0.8 * self.limits.acceleration;
        let ease = braking * dt.max(0.08);
        let speed = (ease * ease + 2.0 * braking * distance.max(0.0)).sqrt() - ease;
        (speed * speed + end_speed * end_speed).sqrt().min(self.limits.speed)
    }

    /// The velocity that it would want with no other flier about.
    pub(super) fn cruise(&mut self, is_in_flock: bool, scene: &Scene, space: View) -> DVec3 {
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
        let Some(corner) = self.aim(is_in_flock, space) else { return DVec3::ZERO };
        let (course, distance) = ((corner - here).normalize_or_zero(), corner.distance(here));
        let left = self.corridor.length(here) - self.errand.distance;
        // The sharper a turn, the less of its speed it takes into it.
        let share_toward =
            |after: DVec3| ((1.0 + course.dot((after - corner).normalize_or_zero())) / 2.0).powi(2);
        let mut speed = match self.corridor.ahead().get(1) {
            Some(_) if self.keeps_to_path() => {
                let end_speed = if self.errand.flies_on { self.limits.speed } else { 0.0 };
                self.speed_for_bends(dt).min(self.approach(left, end_speed, dt))
            }
            Some(&after) => {
                // One that has missed its corner homes in on it, and so does one that is nearly there
                // and still cannot see round it.
                let is_on_course = self.velocity.dot(course) > 0.7 * self.velocity.length();
                let carries_on = is_on_course && distance > self.size() && !self.is_stuck();
                let share = if carries_on { share_toward(after) } else { 0.0 };
                self.approach(distance, share * self.limits.speed, dt)
            }
            None if self.errand.flies_on => {
                let share = self.point_after_goal().map_or(0.5, share_toward).max(0.3);
                self.approach(left, share * self.limits.speed, dt)
            }
            None if self.traffic.is_settled && left > self.size() => 0.0,
            None if left < 0.01 * self.size() => 0.0,
            None => self.approach(left, 0.0, dt),
        };
        if let Some(passage) = self.awaited_turn() {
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

    pub(super) fn turn_aside(&mut self, by: DVec3, space: View) {
        let free = space.first_stop(self.position, self.position + by).map_or(1.0, |it| 0.8 * it);
        let time =
            2.0 * (by.length() / self.limits.acceleration).sqrt() + by.length() / self.limits.speed;
        self.traffic.detour = Some((self.position + by * free, time));
    }
}
