//! Narrow places, which fliers take in turns as cars take a one-lane bridge.
//!
//! Nothing is marked in the level. A flier feels along its corridor for a stretch in which two of
//! its size cannot pass, and asks for it. Those whose stretches have the same two mouths are at the
//! same place.

use glam::DVec3;

use super::flier::Flier;
use super::segment::{right_of, ring};
use crate::space::View;

/// Two can pass where a centre is free to move this many radii across the way.
const PASSING_ROOM: f64 = 2.5;
/// Radii between two soundings. The thinnest wall blocks two radii of the way.
const SPACING: f64 = 1.5;
const MOST_SOUNDINGS: usize = 256;
/// Mouths within this many radii are the same, and a flier queues this far before one.
pub(super) const MOUTH: f64 = 6.0;
/// Seconds for which a stream may go on being joined while another waits.
const LONGEST_GREEN: f64 = 8.0;

/// One flier's way through a narrow place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Passage {
    pub entry: DVec3,
    pub exit: DVec3,
    pub is_admitted: bool,
    /// In seconds.
    pub waited: f64,
    /// Metres to the far mouth, by the same mark for all who are there.
    pub to_go: f64,
}

/// The narrow place that a flier is in or is coming to.
pub(super) fn survey(flier: &Flier, space: View) -> Option<Passage> {
    let spacing = SPACING * flier.size();
    let in_sight = ((flier.foresight() + MOUTH * flier.radius) / spacing) as usize + 1;
    let soundings = flier.corridor.samples(flier.position, spacing).take(MOST_SOUNDINGS);
    let mut soundings =
        soundings.map(|(at, along)| (at, is_narrow(space, at, along, flier.radius)));
    let (count, (entry, _)) = soundings.by_ref().take(in_sight).enumerate().find(|it| it.1.1)?;
    let is_same = |it: &Passage| count == 0 || it.entry.distance(entry) < MOUTH * flier.radius;
    if let Some(known) = flier.passage.filter(is_same) {
        return Some(known);
    }
    let exit = soundings.take_while(|&(_, is_narrow)| is_narrow).last().map_or(entry, |it| it.0);
    // One step beyond, so that even a thin door has a direction.
    let exit = exit + (exit - flier.position).normalize_or_zero() * spacing;
    Some(Passage {
        entry,
        exit,
        is_admitted: count == 0,
        waited: 0.0,
        to_go: exit.distance(flier.position),
    })
}

fn is_narrow(space: View, at: DVec3, along: DVec3, radius: f64) -> bool {
    let needed = PASSING_ROOM * radius;
    let free = |side: DVec3| space.first_stop(at, at + side * needed).unwrap_or(1.0);
    let [right, slant, other_slant, up, ..] = ring(along, right_of(along));
    let has_room = |side: DVec3| {
        let one_way = free(side);
        one_way == 1.0 || one_way + free(-side) >= 1.0
    };
    radius > 0.0 && ![right, up, slant, other_slant].into_iter().any(has_room)
}

/// The traffic at one narrow place, for each of its two directions.
struct Narrow {
    mouths: [DVec3; 2],
    admitted: [u32; 2],
    longest_wait: [f64; 2],
}

impl Narrow {
    /// The direction in which a passage goes through here, if it does.
    fn direction_of(&self, passage: &Passage, radius: f64) -> Option<usize> {
        let [first, second] = self.mouths;
        let direction = usize::from((second - first).dot(passage.exit - passage.entry) < 0.0);
        let is_near = |ours: DVec3, mouth: DVec3| ours.distance(mouth) < MOUTH * radius;
        let shares_a_mouth = is_near(passage.entry, self.mouths[direction])
            || is_near(passage.exit, self.mouths[1 - direction]);
        shares_a_mouth.then_some(direction)
    }
}

/// Scratch memory: who is where is worked out from the fliers at every step.
#[derive(Default)]
pub(super) struct Turns {
    narrows: Vec<Narrow>,
}

impl Turns {
    /// Admits a flier when none is coming the other way, unless one has waited there for longer.
    pub fn admit(&mut self, fliers: &mut [Flier], dt: f64) {
        self.narrows.clear();
        for (passage, radius) in fliers.iter().filter_map(|it| Some((it.passage?, it.radius))) {
            let (narrow, ours) = self.place_of(&passage, radius);
            match passage.is_admitted {
                true => narrow.admitted[ours] += 1,
                false => narrow.longest_wait[ours] = narrow.longest_wait[ours].max(passage.waited),
            }
        }
        for flier in fliers {
            let Some(passage) = &mut flier.passage else { continue };
            let (narrow, ours) = self.place_of(passage, flier.radius);
            passage.to_go = flier.position.distance(narrow.mouths[1 - ours]);
            if passage.is_admitted {
                continue;
            }
            let their_wait = narrow.longest_wait[1 - ours];
            let is_green = narrow.admitted[ours] > 0 && their_wait < LONGEST_GREEN;
            if narrow.admitted[1 - ours] == 0 && (is_green || passage.waited >= their_wait) {
                passage.is_admitted = true;
                narrow.admitted[ours] += 1;
            }
            passage.waited += dt;
        }
    }

    fn place_of(&mut self, passage: &Passage, radius: f64) -> (&mut Narrow, usize) {
        let mut known = self.narrows.iter().enumerate();
        let known = known.find_map(|(index, it)| Some((index, it.direction_of(passage, radius)?)));
        let (index, direction) = known.unwrap_or_else(|| {
            let mouths = [passage.entry, passage.exit];
            self.narrows.push(Narrow { mouths, admitted: [0; 2], longest_wait: [0.0; 2] });
            (self.narrows.len() - 1, 0)
        });
        (&mut self.narrows[index], direction)
    }
}
