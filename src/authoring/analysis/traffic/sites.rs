//! The places that fliers wait for, and the flow through each.

use std::collections::HashMap;

use glam::DVec3;
use voxwing_runtime::collision::contact;
use voxwing_runtime::crowd::{Crowd, Flier, FlierId};
use voxwing_runtime::geometry::{Collider, Shape, Transform};

use super::PERIOD;
use super::heat::{Cell, cell_at};
use super::room::{Room, Sounder};

/// In radii: how far along its way a flier looks for what holds it up, and how often. The thinnest
/// wall blocks two radii of the way.
const FORESIGHT: f64 = 36.0;
const SPACING: f64 = 1.0;
/// In radii: how far a throng reaches from a door or a goal.
const NEAR: f64 = 12.0;
/// A place is tight if it has no more than this share of the most room on the way.
const TIGHT: f64 = 0.6;
/// Seconds for which one flier's finding serves its neighbours, after which the level may have changed.
const SHELF_LIFE: f64 = 2.0;
/// Each costs a test for every flier at every look.
const MOST_SITES: usize = 256;
const MOST_SOUNDINGS: usize = 31;

#[derive(Clone, Debug)]
pub(super) enum Cause {
    Narrow(Room),
    /// The names of movers.
    Movers(Vec<String>),
    /// Nothing but other fliers.
    Crowding,
}

#[derive(Clone, Debug)]
pub(super) struct Site {
    pub cause: Cause,
    /// The ball that holds it.
    pub place: DVec3,
    pub reach: f64,
    /// That of the first flier to wait for it.
    pub agent_radius: f64,
    /// Seconds, summed over the fliers.
    pub waited: f64,
    soundings: Vec<Room>,
    /// Those in the ball, each with where it came in.
    inside: HashMap<FlierId, DVec3>,
    last_pass: Option<f64>,
    last_wait: f64,
    /// The number and the total length of the intervals between two passes in which someone waited.
    busy: (u32, f64),
}

impl Site {
    fn new(cause: Cause, place: DVec3, reach: f64, flier: &Flier) -> Self {
        // No flier may cross it unseen.
        let reach = reach.max(flier.limits().speed * PERIOD);
        let (waited, soundings, inside, last_pass, last_wait, busy) = Default::default();
        let agent_radius = flier.radius();
        Self {
            cause,
            place,
            reach,
            agent_radius,
            waited,
            soundings,
            inside,
            last_pass,
            last_wait,
            busy,
        }
    }

    /// Fliers a second while there was a queue, which is as many as it can take.
    pub fn flow(&self) -> f64 {
        let (intervals, seconds) = self.busy;
        if intervals == 0 { 0.0 } else { f64::from(intervals) / seconds.max(PERIOD) }
    }

    fn count_pass(&mut self, id: FlierId, [before, here]: [DVec3; 2], time: f64) {
        let is_inside = |point: DVec3| point.distance_squared(self.place) < self.reach.powi(2);
        if is_inside(here) {
            self.inside.entry(id).or_insert(before);
            return;
        }
        let Some(entry) = is_inside(before).then(|| self.inside.remove(&id)).flatten() else {
            return;
        };
        let (came, went) = (entry - self.place, here - self.place);
        let axis = if let Cause::Narrow(room) = &self.cause { room.normal() } else { came };
        if came.dot(axis) * went.dot(axis) < 0.0
            && let Some(last) =
                self.last_pass.replace(time).filter(|&last| self.last_wait >= last - PERIOD)
        {
            self.busy = (self.busy.0 + 1, self.busy.1 + time - last);
        }
    }

    /// A sounding at a door's lip finds too much room, and one in a notch too little. So the median
    /// of the first few stands for the place.
    fn sound_again(&mut self, room: Room) {
        if self.soundings.len() < MOST_SOUNDINGS {
            self.soundings.push(room);
            self.soundings.sort_by(|a, b| a.area().total_cmp(&b.area()));
            let median = self.soundings[self.soundings.len() / 2];
            (self.cause, self.place) = (Cause::Narrow(median), median.center);
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.cause) == std::mem::discriminant(&other.cause)
            && self.place.distance(other.place) < self.reach.max(other.reach)
    }
}

#[derive(Clone, Default)]
pub(super) struct Sites {
    pub all: Vec<Site>,
    /// What was found ahead of an agent that flew from one cell toward another.
    findings: HashMap<(usize, [Cell; 2]), Option<usize>>,
    /// The space that each mover covers, by its name.
    sweeps: Vec<(String, Collider)>,
    /// When those two must be made afresh.
    expiry: f64,
}

impl Sites {
    pub fn count_passes(&mut self, id: FlierId, flight: [DVec3; 2], time: f64) {
        self.all.iter_mut().for_each(|site| site.count_pass(id, flight, time));
    }

    /// Charges a flier's waiting to a site, and returns which; to none, if it only jostles for a place
    /// at its goal. `last` is the one it last waited for.
    pub fn charge(
        &mut self,
        crowd: &Crowd,
        flier: &Flier,
        last: Option<usize>,
        seconds: f64,
    ) -> Option<usize> {
        if crowd.time() >= self.expiry {
            self.findings.clear();
            let movers = crowd.movers().iter();
            self.sweeps =
                movers.filter_map(|it| Some((it.name().to_owned(), it.sweep()?))).collect();
            self.expiry = crowd.time() + SHELF_LIFE;
        }
        let (here, size) = (flier.position(), size_of(flier));
        let next = flier.corridor().first().copied().unwrap_or(here);
        let cells = [here, next].map(|point| cell_at(point, 4.0 * size));
        let key = (flier.agent().unwrap_or(0), cells);
        let ahead = self.findings.get(&key).copied().unwrap_or_else(|| {
            let found = self.look_ahead(crowd, flier).map(|site| self.index_of(site));
            *self.findings.entry(key).or_insert(found)
        });
        // One that is in a tunnel, or just through a door and among those who wait to come the other
        // way, is still held up by that place.
        let lingers = |&index: &usize| {
            let site: &Site = &self.all[index];
            let is_near = site.place.distance(here) < site.reach + NEAR * size;
            !matches!(site.cause, Cause::Crowding) && (is_near || flier.narrow_place().is_some())
        };
        let is_gathering = matches!(flier.corridor(), [goal] if goal.distance(here) < NEAR * size);
        let crowding = Site::new(Cause::Crowding, here, FORESIGHT * size / 2.0, flier);
        let known = ahead.or(last.filter(|_| !is_gathering).filter(lingers));
        let index = known.or_else(|| (!is_gathering).then(|| self.index_of(crowding)))?;
        let site = &mut self.all[index];
        (site.waited, site.last_wait) = (site.waited + seconds, crowd.time());
        Some(index)
    }

    /// The first mover on a flier's way, unless a gap comes well before that.
    fn look_ahead(&self, crowd: &Crowd, flier: &Flier) -> Option<Site> {
        let way = way_of(flier);
        let mover = (0..way.len()).find_map(|at| Some((at, self.movers_at(way[at], flier)?)));
        let Some((at, mover)) = mover else { return Self::gap_on(&way, crowd, flier) };
        // A fan's own duct is not what holds fliers up.
        let approach = &way[..at.saturating_sub((NEAR / 2.0 / SPACING) as usize)];
        Self::gap_on(approach, crowd, flier).or(Some(mover))
    }

    /// The first place on a way that is about as tight as any, if that is tight.
    fn gap_on(way: &[DVec3], crowd: &Crowd, flier: &Flier) -> Option<Site> {
        let size = size_of(flier);
        let sounder =
            Sounder { navigation: crowd.navigation(), agent: flier.agent()?, radius: size };
        let room =
            |&[at, next]: &[DVec3; 2]| sounder.room_at(at, (next - at).normalize_or(DVec3::X));
        let rooms = Vec::from_iter(way.array_windows().filter_map(room));
        let areas = || rooms.iter().map(Room::area);
        let (least, most) = (areas().reduce(f64::min)?, areas().reduce(f64::max)?);
        let first = rooms.iter().position(|room| room.area() <= 1.1 * least)?;
        // To be in the tightest place already is to be past its mouth.
        let room = rooms.get(first).filter(|_| least <= TIGHT * most && first > 0)?;
        let reach = room.size[0].hypot(room.size[1]) / 2.0 + size;
        Some(Site::new(Cause::Narrow(*room), room.center, reach, flier))
    }

    fn movers_at(&self, point: DVec3, flier: &Flier) -> Option<Site> {
        let ball = Shape::Sphere { radius: size_of(flier) };
        let ball = Collider::new(ball, Transform::from_position(point));
        let is_met = |sweep: &Collider| {
            sweep.bounds().overlaps(&ball.bounds()) && contact(sweep, &ball).is_some()
        };
        let met = Vec::from_iter(self.sweeps.iter().filter(|(_, sweep)| is_met(sweep)));
        let bounds = met.iter().map(|(_, sweep)| sweep.bounds()).reduce(|a, b| a.union(&b))?;
        let mut names = Vec::from_iter(met.iter().map(|(name, _)| name.clone()));
        names.dedup();
        Some(Site::new(
            Cause::Movers(names),
            bounds.center(),
            bounds.size().max_element() / 2.0,
            flier,
        ))
    }

    fn index_of(&mut self, new: Site) -> usize {
        let is_full = self.all.len() == MOST_SITES;
        let known = self.all.iter().enumerate().filter(|(_, site)| is_full || site.is_same(&new));
        let gap = |site: &Site| site.place.distance(new.place);
        let Some((index, _)) = known.min_by(|a, b| gap(a.1).total_cmp(&gap(b.1))) else {
            self.all.push(new);
            return self.all.len() - 1;
        };
        if let Cause::Narrow(room) = new.cause
            && self.all[index].is_same(&new)
        {
            self.all[index].sound_again(room);
        }
        index
    }
}

/// The length to measure by, which even a flier with no radius needs.
fn size_of(flier: &Flier) -> f64 {
    flier.radius().max(0.05)
}

/// Evenly spaced points along the start of a flier's corridor.
fn way_of(flier: &Flier) -> Vec<DVec3> {
    let (spacing, most) = (SPACING * size_of(flier), (FORESIGHT / SPACING) as usize);
    let (mut way, mut here, mut to_next) = (vec![flier.position()], flier.position(), spacing);
    for &corner in flier.corridor() {
        while here.distance(corner) >= to_next && way.len() < most {
            here = here.move_towards(corner, to_next);
            way.push(here);
            to_next = spacing;
        }
        to_next -= here.distance(corner);
        here = corner;
    }
    way
}
