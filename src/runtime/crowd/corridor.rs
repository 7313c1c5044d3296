//! The path that a flier follows, and its repair.
//!
//! A flier is never quite on its path, so it flies at the furthest corner that it can see. A goal
//! that moves a little drags the path's end along, as in Detour's `dtPathCorridor`. Only when the
//! next corner or the goal goes out of sight is there a new search. A craft, or an agent with a taste,
//! keeps to its path instead, and flies at a point a little ahead on it (*pure pursuit*).

use glam::DVec3;

use super::segment::Segment;
use crate::space::View;

/// Corners that a moving goal may add before the path is searched for again.
const MOST_DRAGGED: u32 = 8;
/// Room for the usual path, so that few ever grow.
const USUAL_CORNERS: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Corridor {
    pub points: Vec<DVec3>,
    /// The index of the corner that it flies at.
    pub next: usize,
    /// The goal that it was made for. It ends there, or as near as can be.
    pub goal: DVec3,
    pub is_partial: bool,
    pub dragged: u32,
    /// Whether it has asked the planner for another.
    pub is_stale: bool,
    /// Seconds since it was planned.
    pub age: f64,
}

/// In metres.
pub(super) struct Bend {
    pub distance: f64,
    pub radius: f64,
}

impl Corridor {
    pub fn new() -> Self {
        Self { points: Vec::with_capacity(USUAL_CORNERS), ..Self::default() }
    }

    pub fn ahead(&self) -> &[DVec3] {
        self.points.get(self.next..).unwrap_or_default()
    }

    pub fn clear(&mut self) {
        self.set(&[], self.goal, false);
    }

    pub fn set(&mut self, corners: &[DVec3], goal: DVec3, is_partial: bool) {
        let mut points = std::mem::take(&mut self.points);
        points.clear();
        points.extend(corners);
        *self = Self { points, goal, is_partial, ..Self::default() };
    }

    fn legs(&self, from: DVec3) -> impl Iterator<Item = (DVec3, DVec3)> {
        let corners = self.ahead().iter().copied();
        std::iter::once(from).chain(corners.clone()).zip(corners)
    }

    pub fn length(&self, from: DVec3) -> f64 {
        self.legs(from).map(|(start, end)| start.distance(end)).sum()
    }

    /// Points along it, at most `spacing` apart, each with the direction of flight there.
    pub fn samples(&self, from: DVec3, spacing: f64) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.legs(from).flat_map(move |(start, end)| {
            let (along, length) = (end - start).normalize_and_length();
            let count = (length / spacing).ceil() as u32;
            (0..count).map(move |sample| (start + along * spacing * f64::from(sample), along))
        })
    }

    /// The leg that it is on, from the corner that it last passed.
    fn leg(&self, here: DVec3) -> Option<Segment> {
        let from = self.next.checked_sub(1).map_or(here, |last| self.points[last]);
        Some(Segment { from, to: *self.ahead().first()? })
    }

    /// Passes the corners that it has come level with. This is for a flier that keeps to its path.
    pub fn pass_corners(&mut self, here: DVec3) {
        while let (Some(leg), &[corner, after, ..]) = (self.leg(here), self.ahead()) {
            let through = leg.span().normalize_or_zero() + (after - corner).normalize_or_zero();
            if (here - corner).dot(through) < 0.0 {
                break;
            }
            self.next += 1;
        }
    }

    /// The point `lead` metres along it from the one that is abreast of `here`, or else its end.
    pub fn point_ahead(&self, here: DVec3, mut lead: f64) -> Option<DVec3> {
        for (start, end) in self.legs(self.leg(here)?.closest_point(here)) {
            let (along, length) = (end - start).normalize_and_length();
            if lead < length {
                return Some(start + along * lead);
            }
            lead -= length;
        }
        self.ahead().last().copied()
    }

    /// Its corners, each as an arc that is at most `longest` metres long.
    pub fn bends(&self, here: DVec3, longest: f64) -> impl Iterator<Item = Bend> {
        let first = self.leg(here).map_or(here, |leg| leg.from);
        let mut distance = self.ahead().first().map_or(0.0, |corner| corner.distance(here));
        self.legs(first).zip(self.legs(first).skip(1)).map(move |((before, corner), (_, after))| {
            let [(into, one), (out, other)] =
                [corner - before, after - corner].map(DVec3::normalize_and_length);
            let radius = one.midpoint(other).min(longest) / into.distance(out).max(1e-9);
            let bend = Bend { distance, radius };
            distance += other;
            bend
        })
    }

    pub fn is_clear(&self, from: DVec3, space: View) -> bool {
        self.legs(from).all(|(start, end)| space.is_clear(start, end))
    }

    /// Passes the corners that no longer hide the one after, unless the short cut costs more.
    pub fn cut_corners(&mut self, from: DVec3, space: View) {
        while let [corner, after, ..] = *self.ahead() {
            let is_cheap = || {
                space.cost(from, after)
                    <= 1.01 * (space.cost(from, corner) + space.cost(corner, after))
            };
            let is_reached = from.distance_squared(corner) < 1e-10;
            if !(is_reached || space.is_clear(from, after) && is_cheap()) {
                break;
            }
            self.next += 1;
        }
    }

    /// Moves its end to a goal that has moved, and says whether it could. A goal in blocked space,
    /// such as a player on the floor, is approached to within `snap` metres.
    pub fn drag_end(&mut self, from: DVec3, goal: DVec3, snap: f64, space: View) -> bool {
        let Some(&old_end) = self.ahead().last().filter(|_| !self.is_partial) else { return false };
        let end = match space.first_stop(old_end, goal) {
            None => goal,
            Some(_) if space.enter(goal).is_ok() => return false,
            Some(_) => {
                let beside = old_end + (goal - self.goal);
                if beside.distance(goal) > snap || !space.is_clear(old_end, beside) {
                    return false;
                }
                beside
            }
        };
        let before = self.ahead().iter().rev().nth(1).copied().unwrap_or(from);
        if space.is_clear(before, end) {
            self.points.pop();
        } else if self.dragged < MOST_DRAGGED {
            self.dragged += 1;
        } else {
            return false;
        }
        self.points.drain(..self.next);
        self.points.push(end);
        (self.goal, self.next) = (goal, 0);
        true
    }
}

/// Moves each corner of a taut path up to `by` metres off the edge that it rests on, so that a flier
/// which is a little off its line need not brake for that edge.
pub(super) fn loosen(points: &mut [DVec3], by: f64, space: View) {
    for index in 1..points.len().saturating_sub(1) {
        let [before, corner, after] = [points[index - 1], points[index], points[index + 1]];
        let [back, on] = [before, after].map(|it| (corner - it).normalize_or_zero());
        let outward = (back + on).normalize_or_zero();
        // It stays this side of the middle of a gap.
        let free = space.first_stop(corner, corner + outward * 2.0 * by).unwrap_or(1.0);
        let mut tries = [1.0, 0.3].into_iter().map(|share| corner + outward * by * free * share);
        let fits = |&moved: &DVec3| space.is_clear(before, moved) && space.is_clear(moved, after);
        points[index] = tries.find(fits).unwrap_or(corner);
    }
}
