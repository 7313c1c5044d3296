//! Narrow places, which fliers take in turns as cars take a one-lane bridge.
//!
//! Nothing is marked in the level. A flier feels along its corridor for a stretch in which two of
//! its size cannot pass, and asks for it. Those whose stretches have the same two mouths are at the
//! same place. One that is a little wider is taken in turns too, but only while it is busy.

use glam::DVec3;

use super::flier::Flier;
use super::segment::{right_of, ring};
use crate::space::View;

/// Two can pass where a centre is free to move this many radii across the way.
const PASSING_ROOM: f64 = 2.5;
/// With less room than this, so many fliers get through sooner by turns than both ways at once.
const STREAMING_ROOM: f64 = 5.0;
const BUSY: u32 = 6;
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
    pub is_single_file: bool,
    /// Whether fliers take turns there just now.
    pub is_one_way: bool,
    pub is_admitted: bool,
    /// In seconds.
    pub waited: f64,
    /// Metres to the far mouth, by the same mark for all who are there.
    pub to_go: f64,
}

impl Flier {
    /// Its passage, if fliers take turns there just now.
    pub(super) fn turn(&self) -> Option<Passage> {
        self.passage.filter(|passage| passage.is_one_way)
    }

    pub(super) fn awaited_turn(&self) -> Option<Passage> {
        self.turn().filter(|passage| !passage.is_admitted)
    }
}

/// The narrow place that a flier is in or is coming to. One where two cannot pass comes first.
pub(super) fn survey(flier: &Flier, space: View) -> Option<Passage> {
    let in_sight = flier.foresight() + (MOUTH + STREAMING_ROOM) * flier.size();
    if flier.open_air.center.distance(flier.position) + in_sight < flier.open_air.radius {
        return None;
    }
    let tight = survey_for(flier, false, space)?;
    survey_for(flier, true, space).or(Some(tight))
}

fn survey_for(flier: &Flier, is_single_file: bool, space: View) -> Option<Passage> {
    let spacing = SPACING * flier.size();
    let needed = flier.radius * if is_single_file { PASSING_ROOM } else { STREAMING_ROOM };
    let is_narrow = |at: DVec3, along| {
        flier.open_air.center.distance(at) + needed / 2.0 > flier.open_air.radius
            && is_narrow(space, at, along, needed)
    };
    let in_sight = ((flier.foresight() + MOUTH * flier.radius) / spacing) as usize + 1;
    let soundings = flier.corridor.samples(flier.position, spacing).take(MOST_SOUNDINGS);
    let mut soundings = soundings.map(|(at, along)| (at, is_narrow(at, along)));
    let (count, (entry, _)) = soundings.by_ref().take(in_sight).enumerate().find(|it| it.1.1)?;
    let is_same = |it: &Passage| count == 0 || it.entry.distance(entry) < MOUTH * flier.radius;
    match flier.passage.filter(is_same) {
        Some(known) if known.is_single_file || !is_single_file => {
            return Some(Passage { is_single_file, ..known });
        }
        _ => {}
    }
    let exit = soundings.take_while(|&(_, is_narrow)| is_narrow).last().map_or(entry, |it| it.0);
    // One step beyond, so that even a thin door has a direction.
    let exit = exit + (exit - flier.position).normalize_or_zero() * spacing;
    Some(Passage {
        entry,
        exit,
        is_single_file,
        is_one_way: is_single_file,
        is_admitted: count == 0,
        waited: 0.0,
        to_go: exit.distance(flier.position),
    })
}

/// Whether a centre is free to move less than `needed` metres, whichever way across.
fn is_narrow(space: View, at: DVec3, along: DVec3, needed: f64) -> bool {
    let free = |side: DVec3| space.first_stop(at, at + side * needed).unwrap_or(1.0);
    let [right, slant, other_slant, up, ..] = ring(along, right_of(along));
    let has_room = |side: DVec3| {
        let one_way = free(side);
        one_way == 1.0 || one_way + free(-side) >= 1.0
    };
    needed > 0.0 && ![right, up, slant, other_slant].into_iter().any(has_room)
}

/// The traffic at one narrow place, for each of its two directions.
struct Narrow {
    mouths: [DVec3; 2],
    fliers: u32,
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
            narrow.fliers += 1;
            match passage.is_admitted {
                true => narrow.admitted[ours] += 1,
                false => narrow.longest_wait[ours] = narrow.longest_wait[ours].max(passage.waited),
            }
        }
        for flier in fliers {
            let Some(passage) = &mut flier.passage else { continue };
            let (narrow, ours) = self.place_of(passage, flier.radius);
            passage.to_go = flier.position.distance(narrow.mouths[1 - ours]);
            passage.is_one_way = passage.is_single_file || narrow.fliers >= BUSY;
            if passage.is_admitted || !passage.is_one_way {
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
            self.narrows.push(Narrow {
                mouths,
                fliers: 0,
                admitted: [0; 2],
                longest_wait: [0.0; 2],
            });
            (self.narrows.len() - 1, 0)
        });
        (&mut self.narrows[index], direction)
    }
}
