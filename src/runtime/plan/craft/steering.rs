//! The way from one pose to another where nothing is in it: turn, fly straight, turn.
//!
//! Dubins (1957) showed that such ways are the shortest in a plane. Chitsaz and LaValle
//! ("Time-optimal Paths for a Dubins Airplane", 2007) added height: a goal that is too steep takes
//! whole turns of a helix, just wide enough that the craft climbs at its limit all the way. One that
//! is only a little too steep takes part of a turn, if both headings are free.
//!
//! With a pitch that changes gradually there is no closed form, so the straight's heading is found by
//! iteration: guess it, make the two turns, and take the line between their ends as the next guess.
//! Lengthening a turn moves its end along the straight and hardly across it, so this settles quickly.

use std::f64::consts::TAU;
use std::ops::Deref;

use glam::{DVec2, DVec3};

use super::arc::{Arc, Heading, Pose, level_length, wrapped};
use crate::navigation::Limits;

/// A chord is shorter than its arc, and that of a helix is steeper, each by 0.1%. This covers both.
const CHORD_ALLOWANCE: f64 = 1.004;
/// Radians by which a straight may miss the heading of the arc that it meets.
const KINK: f64 = 0.004;
/// The shortest straight, in turning radii. Turning at the limit for half as long would cover a kink
/// and a turn that was too slight to be kept, so the polyline obeys the limit there too.
pub(super) const LEAST_STRAIGHT: f64 = 5.0 * KINK;
const MOST_GUESSES: usize = 8;
/// A helix of more turns is left to the search, which adds them one by one.
const MOST_COILS: f64 = 64.0;

/// What a craft can do.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Craft {
    /// That of its tightest turn, in metres; more than 0.
    pub radius: f64,
    /// Its greatest pitch, up or down.
    pub steepest: f64,
    /// The metres of height that a metre of flight can gain; more than 0.
    rise: f64,
}

/// Whole turns of a helix, which gain height and end straight above where they began.
#[derive(Clone, Copy)]
pub(super) struct Coil {
    /// As few turns as can be and so wide, or as tight as can be and so many.
    pub is_tight: bool,
    /// 1 to turn from +X toward +Z, or -1.
    pub side: f64,
}

/// A few arcs, each of which begins where the last one ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Manoeuvre {
    arcs: [Arc; 5],
    count: usize,
}

impl Manoeuvre {
    pub fn then(mut self, arc: Arc) -> Self {
        if arc.length > 0.0 {
            self.arcs[self.count] = arc;
            self.count += 1;
        }
        self
    }

    pub fn length(&self) -> f64 {
        self.iter().map(|arc| arc.length).sum()
    }
}

impl Deref for Manoeuvre {
    type Target = [Arc];

    fn deref(&self) -> &[Arc] {
        &self.arcs[..self.count]
    }
}

impl Craft {
    /// One that can turn on the spot is given a radius of `least_radius`, as its path is a curve too.
    pub fn new(limits: &Limits, least_radius: f64) -> Self {
        let steepest = libm::atan(libm::tan(limits.max_climb.to_radians()) / CHORD_ALLOWANCE);
        let radius = limits.tightest_turn().max(least_radius) * CHORD_ALLOWANCE;
        Self { radius, steepest, rise: libm::sin(steepest).max(1e-6) }
    }

    pub fn within_climb(&self, heading: Heading) -> Heading {
        Heading { pitch: heading.pitch.clamp(-self.steepest, self.steepest), ..heading }
    }

    /// The least flight that covers an offset: its length, or more if it is too steep.
    pub fn distance(&self, offset: DVec3) -> f64 {
        offset.length().max(offset.y.abs() / self.rise)
    }

    pub fn is_too_steep(&self, offset: DVec3) -> bool {
        offset.y.abs() > self.rise * offset.length()
    }

    /// About the same, for one that must first turn from the unit vector `nose`.
    pub fn distance_from(&self, nose: DVec3, offset: DVec3) -> f64 {
        let length = offset.length();
        // From 0 for a point dead ahead to 1 for one astern, which adds half a circle.
        let astern = (1.0 - nose.dot(offset) / (length + 1e-30)) / 2.0;
        let turning = TAU / 2.0 * astern * astern * self.radius.min(length);
        (length + turning).max(offset.y.abs() / self.rise)
    }

    /// The tightest arc that changes a heading by `turn`. One that is too slight has no length.
    pub fn turn(&self, from: DVec3, heading: Heading, turn: Heading) -> Arc {
        // A change of yaw swings the nose less when it points up or down.
        let (first, last) = (heading.pitch, heading.pitch + turn.pitch);
        let flattest = if first * last > 0.0 { first.abs().min(last.abs()) } else { 0.0 };
        let swing = DVec2::new(turn.yaw * libm::cos(flattest), turn.pitch).length();
        if swing < KINK {
            return Arc::straight(from, heading, from);
        }
        Arc::new(from, heading, turn, self.radius * swing)
    }

    /// The turn from a pose onto a course, by `yaw` radians.
    fn turn_onto(&self, pose: Pose, yaw: f64, course: Heading) -> Arc {
        let Some(heading) = pose.heading else {
            return Arc::straight(pose.point, course, pose.point);
        };
        self.turn(pose.point, heading, Heading { yaw, pitch: course.pitch - heading.pitch })
    }

    /// Turns the shorter way onto a course, and holds it until `length` has been flown in all.
    pub fn veer(&self, pose: Pose, course: Heading, length: f64) -> Manoeuvre {
        let turn = self.turn_onto(pose, shorter_turn(pose, course), course);
        let (heading, rest) = (turn.last_heading(), length - turn.length);
        let rest = if rest < LEAST_STRAIGHT * self.radius { 0.0 } else { rest };
        let straight = Arc::straight(turn.to, heading, turn.to + heading.direction() * rest);
        Manoeuvre::default().then(turn).then(straight)
    }

    /// `None` if the poses are too close for it, or too steep and no coil is given.
    pub fn connect(&self, from: Pose, to: Pose, coil: Option<Coil>) -> Option<Manoeuvre> {
        self.connect_turning(from, to, [false; 2], coil)
    }

    /// The same, where the first turn or the last may go the longer way round. Between poses that are
    /// close, that can be the shorter path, or the only one.
    pub fn connect_turning(
        &self,
        from: Pose,
        to: Pose,
        goes_round: [bool; 2],
        coil: Option<Coil>,
    ) -> Option<Manoeuvre> {
        // The last turn is made backward from the goal, so that it ends exactly there.
        let back = to.reversed();
        let mut course = self.within_climb(Heading::of(to.point - from.point));
        let mut yaws = [shorter_turn(from, course), shorter_turn(back, course.reversed())];
        for (yaw, _) in yaws.iter_mut().zip(goes_round).filter(|(_, goes_round)| *goes_round) {
            *yaw -= TAU.copysign(*yaw);
        }
        for _ in 0..MOST_GUESSES {
            let first = self.turn_onto(from, yaws[0], course);
            let last = self.turn_onto(back, yaws[1], course.reversed());
            let gap = last.to - first.to;
            let (turns, circling) = coil.map_or((0.0, 0.0), |coil| self.circling(gap, coil));
            let slope = DVec2::new(level_length(gap) + circling, gap.y);
            let pitch = libm::atan2(slope.y, slope.x);
            let miss = wrapped(libm::atan2(gap.z, gap.x) - course.yaw);
            let next = self.within_climb(Heading { yaw: course.yaw + miss, pitch });
            let is_settled = DVec2::new(miss, next.pitch - course.pitch).length() < KINK;
            yaws = yaws.map(|yaw| yaw + miss);
            if !is_settled {
                // The turns climb too, at about half the straight's pitch, so it needs less of a change.
                let share = slope.length() / (slope.length() + (first.length + last.length) / 2.0);
                let pitch = course.pitch + share * (pitch - course.pitch);
                course = self.within_climb(Heading { pitch, ..next });
                continue;
            }
            course = next;
            let is_flyable = pitch == course.pitch && turns.abs() <= MOST_COILS;
            let mut way = Manoeuvre::default().then(first);
            let mut here = first.to;
            if turns != 0.0 {
                // Only a straight may meet a turn with a kink, so a short one leads into the helix.
                let lead = course.direction() * LEAST_STRAIGHT * self.radius;
                let lead = Arc::straight(here, course, here + lead);
                let turn = Heading { yaw: TAU * turns, pitch: 0.0 };
                let helix = Arc::new(lead.to, course, turn, circling / libm::cos(pitch));
                (way, here) = (way.then(lead).then(helix), helix.to);
            }
            let is_long_enough =
                (last.to - here).dot(course.direction()) >= LEAST_STRAIGHT * self.radius;
            let way = way.then(Arc::straight(here, course, last.to)).then(last.reversed());
            return (is_flyable && is_long_enough).then_some(way);
        }
        None
    }

    /// Less than one turn of a helix, between two points that are too steep for a straight. `None` if
    /// that would be too tight. `side` is as a [`Coil`]'s.
    pub fn sweep(&self, from: DVec3, to: DVec3, side: f64) -> Option<Manoeuvre> {
        let (gap, level) = (to - from, libm::cos(self.steepest));
        let length = gap.y.abs() / self.rise;
        // From above it is part of a circle, whose chord is `sin(half) / half` of its length.
        let (share, mut halves) = (level_length(gap) / (length * level), [0.0, TAU / 2.0]);
        for _ in 0..f64::MANTISSA_DIGITS {
            let half = halves[0].midpoint(halves[1]);
            halves[usize::from(libm::sin(half) < share * half)] = half;
        }
        let turn = Heading { yaw: 2.0 * halves[1] * side, pitch: 0.0 };
        let yaw = Heading::of(gap).yaw - turn.yaw / 2.0;
        let heading = Heading { yaw, pitch: self.steepest.copysign(gap.y) };
        let is_flyable = self.steepest > KINK && length >= self.radius * turn.yaw.abs() * level;
        is_flyable.then(|| Manoeuvre::default().then(Arc { from, heading, turn, length, to }))
    }

    /// The signed number of turns that make a gap no longer too steep, and their length from above.
    fn circling(&self, gap: DVec3, coil: Coil) -> (f64, f64) {
        let slope = libm::tan(self.steepest).max(1e-6) / CHORD_ALLOWANCE;
        let circle = TAU * self.radius;
        let lacking = (gap.y.abs() / slope - level_length(gap)).max(circle);
        let turns = if coil.is_tight { (lacking / circle).floor() } else { 1.0 };
        (turns * coil.side, lacking)
    }
}

fn shorter_turn(pose: Pose, course: Heading) -> f64 {
    pose.heading.map_or(0.0, |heading| wrapped(course.yaw - heading.yaw))
}
