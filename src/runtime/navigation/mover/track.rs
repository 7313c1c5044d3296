//! The line that a mover runs along, and its timetable.

use glam::DVec3;

use crate::navigation::handling::{LARGEST, first_fault, is_in_range};

/// Points that a [`Mover`](super::Mover) visits at a steady speed, there and back for ever.
///
/// The first point stands for where the mover is at rest. So the points may be the places of any
/// spot on it, or offsets that begin with zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub(crate) points: Vec<DVec3>,
    pub(crate) waits: Vec<f64>,
    pub(crate) speed: f64,
    pub(crate) is_loop: bool,
    pub(crate) head_start: f64,
    /// One whole round, worked out from the rest.
    legs: Vec<Leg>,
}

/// A straight run. Its ends are measured from the track's first point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Leg {
    pub from: DVec3,
    pub to: DVec3,
    departs: f64,
    arrives: f64,
}

impl Track {
    /// The most points that a track may have.
    pub const MOST_POINTS: usize = 1024;

    /// At so many metres a second, with no waits. With fewer than two points, the mover stays put.
    pub fn new(points: impl IntoIterator<Item = impl Into<[f64; 3]>>, speed: f64) -> Self {
        let points = points.into_iter().map(|point| point.into().into()).collect();
        let (waits, legs) = Default::default();
        Self { points, waits, speed, is_loop: false, head_start: 0.0, legs }.timed()
    }

    /// Stands for so many seconds at each point in order, whenever it comes there. It begins with
    /// the wait at the first. At a point that is not listed it does not stop.
    pub fn waiting(self, seconds: impl IntoIterator<Item = f64>) -> Self {
        Self { waits: seconds.into_iter().take(self.points.len()).collect(), ..self }.timed()
    }

    /// Goes straight on from the last point to the first, and does not turn back.
    pub fn looped(self) -> Self {
        Self { is_loop: true, ..self }.timed()
    }

    /// Has already run for so many seconds at time 0.
    pub fn ahead_by(self, seconds: f64) -> Self {
        Self { head_start: seconds, ..self }
    }

    /// Seconds for one whole round; 0 if it stays put.
    pub fn period(&self) -> f64 {
        self.legs.last().map_or(0.0, |leg| leg.arrives)
    }

    /// A track as it was stored.
    pub(crate) fn of(
        points: Vec<DVec3>,
        waits: Vec<f64>,
        [speed, head_start]: [f64; 2],
        is_loop: bool,
    ) -> Self {
        Self { points, waits, speed, is_loop, head_start, legs: Vec::new() }.timed()
    }

    fn timed(mut self) -> Self {
        let count = self.points.len();
        let visits = if self.is_loop { count } else { 2 * count.saturating_sub(1) };
        // There and back among four points is 0 1 2 3 2 1, and then 0 again.
        let point_of = |visit: usize| if visit < count { visit } else { visits - visit };
        let mut clock = 0.0;
        let legs = (0..visits).map(|visit| {
            let [from, to] =
                [visit, visit + 1].map(|it| self.points[point_of(it)] - self.points[0]);
            let departs = clock + self.waits.get(point_of(visit)).unwrap_or(&0.0);
            clock = departs + from.distance(to) / self.speed;
            Leg { from, to, departs, arrives: clock }
        });
        self.legs = legs.collect();
        if self.legs.iter().all(|leg| leg.from == leg.to) {
            self.legs.clear();
        }
        self
    }

    /// Each stretch of the line, once.
    pub(super) fn legs(&self) -> &[Leg] {
        if self.is_loop { &self.legs } else { &self.legs[..self.legs.len() / 2] }
    }

    /// How far the mover is from where it rests.
    pub(super) fn shift_at(&self, time: f64) -> DVec3 {
        let clock = (time + self.head_start).rem_euclid(self.period());
        match self.legs.get(self.legs.partition_point(|leg| leg.arrives <= clock)) {
            Some(leg) if clock > leg.departs => {
                leg.from.lerp(leg.to, (clock - leg.departs) / (leg.arrives - leg.departs))
            }
            Some(leg) => leg.from,
            None => DVec3::ZERO,
        }
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        let is_wait = |wait: &f64| (0.0..=LARGEST).contains(wait);
        first_fault([
            (self.points.len() <= Self::MOST_POINTS, "a track of at most 1,024 points"),
            (self.points.iter().copied().all(is_in_range), "a track within 1e12 of 0"),
            (self.waits.iter().all(is_wait), "waits of 0 seconds or more"),
            ((1.0 / LARGEST..=LARGEST).contains(&self.speed), "a track speed above 0"),
            (self.head_start.abs() <= LARGEST, "a head start within 1e12 of 0"),
        ])
    }
}
