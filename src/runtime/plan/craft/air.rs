//! A craft in its airspace: which manoeuvres are clear, and what they cost.

use glam::DVec3;

use super::arc::{Arc, Pose};
use super::steering::{Coil, Craft, LEAST_STRAIGHT, Manoeuvre};
use crate::space::View;

/// How far short of a wall, in turning radii, a straight is cut so that the craft can still turn.
const ROOM_TO_TURN: f64 = 1.5;
/// Between poses more turning radii apart, little is gained by turning the longer way round.
const CLOSE: f64 = 6.0;

#[derive(Clone, Copy)]
pub(super) struct Air<'a> {
    pub space: View<'a>,
    pub craft: Craft,
    /// The length of the search's smallest moves, in metres.
    pub step: f64,
    /// Whether the guide follows a taste, and so must be kept to where it could be cut short.
    pub keeps_to_guide: bool,
}

impl Air<'_> {
    /// How far ahead a craft that keeps to its guide may cut across.
    pub fn leeway(&self) -> f64 {
        if self.keeps_to_guide { 3.0 * self.step } else { f64::INFINITY }
    }

    pub fn cost(&self, arcs: &[Arc]) -> f64 {
        let of_arc = |arc: &Arc| match self.space.is_plain() {
            true => arc.length,
            false => segments(arc).map(|[from, to]| self.space.toll(from, to)).sum(),
        };
        arcs.iter().map(of_arc).sum()
    }

    /// What a metre of the straight line between two points costs.
    pub fn rate(&self, from: DVec3, to: DVec3) -> f64 {
        if self.space.is_plain() || from == to {
            return 1.0;
        }
        self.space.toll(from, to) / from.distance(to)
    }

    pub fn is_clear(&self, arcs: &[Arc]) -> bool {
        let is_clear = |arc: &Arc| {
            segments(arc).all(|[from, to]| self.space.is_clear(from, to) && self.holds(to))
        };
        // A straight takes one test, and is the longest part, so it is the likeliest to say no.
        arcs.iter().filter(|arc| arc.is_straight()).all(is_clear)
            && arcs.iter().filter(|arc| !arc.is_straight()).all(is_clear)
    }

    fn holds(&self, point: DVec3) -> bool {
        self.space.layout.holds(point)
    }

    /// A manoeuvre that ends in a straight, with that cut short if something is in its way.
    pub fn as_far_as_clear(&self, manoeuvre: &Manoeuvre) -> Option<Manoeuvre> {
        let Some((last, turns)) = manoeuvre.split_last().filter(|it| it.0.is_straight()) else {
            return (!manoeuvre.is_empty() && self.is_clear(manoeuvre)).then_some(*manoeuvre);
        };
        let mut straight = *last;
        if let Some(stop) = self.space.first_stop(last.from, last.to) {
            let free = stop * last.length;
            let kept = (free - ROOM_TO_TURN * self.craft.radius).max(free / 2.0);
            if kept < (self.step / 2.0).max(LEAST_STRAIGHT * self.craft.radius) {
                return None;
            }
            let to = last.from.lerp(last.to, kept / last.length);
            straight = Arc::straight(last.from, last.heading, to);
        }
        let kept = turns.iter().fold(Manoeuvre::default(), |all, &arc| all.then(arc));
        (self.holds(straight.to) && self.is_clear(turns)).then(|| kept.then(straight))
    }

    /// A clear way between two poses that costs less than `most`, with its cost.
    pub fn connect(&self, from: Pose, to: Pose, most: f64) -> Option<(Manoeuvre, f64)> {
        let attempt = |coil| self.if_clear(self.craft.connect(from, to, coil)?, most);
        if !self.craft.is_too_steep(to.point - from.point) {
            return attempt(None);
        }
        let is_free = from.heading.is_none() && to.heading.is_none();
        let sweep = |side| self.if_clear(self.craft.sweep(from.point, to.point, side)?, most);
        if is_free && let Some(way) = [1.0, -1.0].into_iter().find_map(sweep) {
            return Some(way);
        }
        let coils = [false, true].map(|is_tight| [1.0, -1.0].map(|side| Coil { is_tight, side }));
        coils.into_iter().flatten().find_map(|coil| attempt(Some(coil)))
    }

    /// The same, but the cheapest of all the ways in which the two turns can go.
    pub fn connect_best(&self, from: Pose, to: Pose, most: f64) -> Option<(Manoeuvre, f64)> {
        let mut best = self.connect(from, to, most);
        let is_close = from.point.distance(to.point) < CLOSE * self.craft.radius;
        // A goal that looks too steep may not be, once the turns are counted.
        let all = [[false, false], [true, false], [false, true], [true, true]];
        for goes_round in all.into_iter().filter(|_| is_close) {
            let way = self.craft.connect_turning(from, to, goes_round, None);
            let most = best.as_ref().map_or(most, |(_, cost)| *cost);
            best = way.and_then(|way| self.if_clear(way, most)).or(best);
        }
        best
    }

    fn if_clear(&self, way: Manoeuvre, most: f64) -> Option<(Manoeuvre, f64)> {
        let cost = self.cost(&way);
        (cost < most && self.is_clear(&way)).then_some((way, cost))
    }
}

fn segments(arc: &Arc) -> impl Iterator<Item = [DVec3; 2]> {
    arc.points().scan(arc.from, |from, to| Some([std::mem::replace(from, to), to]))
}
