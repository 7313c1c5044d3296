//! The record of one flier, alone in a crowd, told to follow a route or to patrol it.

use glam::{DQuat, DVec3, FloatExt};
use voxwing_runtime::Navigation;
use voxwing_runtime::crowd::{Crowd, EventKind, Flier, Order, Spawn};

use crate::analysis::routes::{Answer, Flight, agent_index};
use crate::analysis::snag::Snag;
use crate::analysis::traffic::STEP;

/// A flight that is played again and again waits this long at its goal, in seconds.
const REST: f64 = 1.0;
/// A flight of more steps than this takes longer ones, up to the longest that a crowd allows.
const USUAL_STEPS: f64 = 20_000.0;
const LONGEST_STEP: f64 = 60.0;
/// A flier is given up after this many times the seconds that a straight flight would need, and a
/// minute more for movers.
const PATIENCE: f64 = 8.0;
const MOST_STEPS: f64 = 400_000.0;
/// Below this share of its top speed, one that has arrived is at rest.
const AT_REST: f64 = 0.005;

/// The agent at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub time: f64,
    /// Metres flown.
    pub distance: f64,
    pub position: DVec3,
    pub speed: f64,
    /// As [`Flier::orientation`].
    pub orientation: DQuat,
}

impl Sample {
    fn of(flier: &Flier, time: f64, distance: f64) -> Self {
        let (position, orientation) = (flier.position(), flier.orientation());
        Self { time, distance, position, speed: flier.velocity().length(), orientation }
    }

    /// The way that its nose points.
    pub fn heading(&self) -> DVec3 {
        self.orientation * DVec3::NEG_Z
    }

    /// Radians by which its right wing is lowered.
    pub fn bank(&self) -> f64 {
        super::cameras::bank_of(self.orientation)
    }
}

#[derive(Clone, Debug)]
pub struct Trajectory {
    curve: Flight,
    /// Never empty.
    samples: Vec<Sample>,
    arrivals: Vec<f64>,
    departure: f64,
    speed_limit: f64,
    is_loop: bool,
    is_complete: bool,
    snag: Option<Snag>,
    is_among_movers: bool,
}

impl Trajectory {
    /// Flies a route that has been answered, with the limits and among the movers of the
    /// navigation's manifest. `None` if it has no path.
    ///
    /// A route that ends where it began is patrolled, and its second lap is kept, which begins at
    /// speed. Any other is flown from rest to rest.
    pub fn of(navigation: &Navigation, answer: &Answer) -> Option<Self> {
        let (points, path) = (&answer.question.points, answer.flight()?);
        let agent = agent_index(navigation, answer.question.agent.as_deref()).ok()?;
        let (&start, stops) = points.split_first()?;
        let is_loop = stops.len() > 1 && stops.last() == Some(&start);

        let mut crowd = Crowd::new(navigation);
        crowd.set_search_budget(u32::MAX);
        let id = crowd.add(Spawn::flier(agent, start)).ok()?;
        let order = if is_loop { Order::Patrol(stops.into()) } else { Order::Follow(stops.into()) };
        crowd.order(id, order).ok()?;

        let limits = navigation.manifest().limits_of(agent);
        let legs = stops.len() as f64;
        let starts_and_stops =
            (limits.speed / limits.acceleration).min((path.length() / limits.acceleration).sqrt());
        let expected = path.length() / limits.speed + 2.0 * legs * starts_and_stops;
        let step = (expected / USUAL_STEPS).clamp(STEP, LONGEST_STEP);
        let laps = 1 + usize::from(is_loop);
        // One that cannot hover circles several times before it gives up.
        let circle = match limits.min_speed {
            0.0 => 0.0,
            speed => std::f64::consts::TAU * limits.tightest_turn() / speed,
        };
        let seconds = (PATIENCE * (expected + circle) + 60.0) * laps as f64;
        let steps = (seconds / step).min(MOST_STEPS) as u32;

        let mut samples = vec![Sample::of(crowd.flier(id).ok()?, 0.0, 0.0)];
        // The index of the sample at which each stop was passed.
        let mut passed = Vec::new();
        let mut snag = None;
        for _ in 0..steps {
            // A craft that gives up one point flies on to the next, which is not the route.
            if crowd.step(step).ok()?.iter().any(|event| event.kind == EventKind::Unreachable) {
                snag = Snag::of(crowd.flier(id).ok()?);
                break;
            }
            let (flier, last) = (crowd.flier(id).ok()?, samples[samples.len() - 1]);
            let distance = last.distance + last.position.distance(flier.position());
            let sample = Sample::of(flier, crowd.time(), distance);
            // The goal counts only once it has come to rest there, if it is one that can.
            let can_stop = limits.min_speed == 0.0;
            let is_braking =
                can_stop && flier.has_arrived() && sample.speed > AT_REST * limits.speed;
            passed.resize(flier.points_passed() as usize - usize::from(is_braking), samples.len());
            samples.push(sample);
            if passed.len() >= laps * stops.len() {
                break;
            }
        }
        let is_complete = passed.len() >= laps * stops.len();
        let second_lap = match is_loop && is_complete {
            true => passed.drain(..stops.len()).next_back()?,
            false => 0,
        };
        // Its first steps go on finding a path.
        let first = second_lap.max(samples.partition_point(|sample| sample.distance == 0.0) - 1);
        let origin = samples[first];
        let arrivals = passed.iter().map(|&index| (samples[index].time - origin.time).max(0.0));
        let arrivals = arrivals.collect();
        let samples = corners(&samples[first..]).map(|sample| Sample {
            time: sample.time - origin.time,
            distance: sample.distance - origin.distance,
            ..sample
        });
        let samples: Vec<_> = samples.collect();
        Some(Self {
            curve: Flight::new(samples.iter().map(|sample| sample.position).collect()),
            samples,
            arrivals,
            departure: origin.time,
            speed_limit: limits.speed,
            is_loop,
            is_complete,
            snag,
            is_among_movers: !crowd.movers().is_empty(),
        })
    }

    /// The polyline that is flown.
    pub fn curve(&self) -> &Flight {
        &self.curve
    }

    /// One on each point of the curve.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The most that its agent may fly, in metres a second.
    pub fn speed_limit(&self) -> f64 {
        self.speed_limit
    }

    pub fn is_loop(&self) -> bool {
        self.is_loop
    }

    /// False if the flier never got to the end, as when a mover leaves it no gap.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Why it is not complete, if the flier gave up.
    pub fn snag(&self) -> Option<Snag> {
        self.snag
    }

    pub fn is_among_movers(&self) -> bool {
        self.is_among_movers
    }

    /// The crowd's time, which movers go by, at this flight's time 0.
    pub fn departure(&self) -> f64 {
        self.departure
    }

    /// In seconds; of one lap, for a loop.
    pub fn duration(&self) -> f64 {
        self.samples.last().map_or(0.0, |sample| sample.time)
    }

    pub fn top_speed(&self) -> f64 {
        self.samples.iter().map(|sample| sample.speed).fold(0.0, f64::max)
    }

    /// The moment of the flight after it has been flown again and again for `clock` seconds.
    pub fn moment(&self, clock: f64) -> f64 {
        let period = self.duration() + if self.is_loop { 0.0 } else { REST };
        if period > 0.0 { clock.rem_euclid(period).min(self.duration()) } else { 0.0 }
    }

    /// When the agent has flown `distance` metres.
    pub fn time_at(&self, distance: f64) -> f64 {
        self.sample_where(|sample| sample.distance, distance).time
    }

    /// When the agent passes each point of its route after the first.
    pub fn arrivals(&self) -> &[f64] {
        &self.arrivals
    }

    /// The curve, cut at each of those.
    pub fn legs(&self) -> Vec<Flight> {
        let ends = self.arrivals.iter().map(|&time| self.at(time).distance);
        let cuts = Vec::from_iter([0.0].into_iter().chain(ends));
        cuts.array_windows().map(|&[from, to]| Flight::new(self.curve.between(from, to))).collect()
    }

    /// The agent `time` seconds after the start; beyond either end, at that end.
    pub fn at(&self, time: f64) -> Sample {
        self.sample_where(|sample| sample.time, time)
    }

    /// The agent every `seconds`, and at the end.
    pub fn every(&self, seconds: f64) -> impl Iterator<Item = Sample> {
        let times = (0u32..).map(move |step| f64::from(step) * seconds);
        let times = times.take_while(|&time| time < self.duration()).chain([self.duration()]);
        times.map(|time| self.at(time))
    }

    /// `measure` must never fall along the flight.
    fn sample_where(&self, measure: fn(&Sample) -> f64, value: f64) -> Sample {
        let next = self.samples.partition_point(|sample| measure(sample) <= value);
        let from = self.samples[next.saturating_sub(1)];
        let Some(to) = self.samples.get(next).filter(|_| next > 0) else { return from };
        let share = (value - measure(&from)) / (measure(to) - measure(&from));
        Sample {
            time: from.time.lerp(to.time, share),
            distance: from.distance.lerp(to.distance, share),
            position: from.position.lerp(to.position, share),
            speed: from.speed.lerp(to.speed, share),
            orientation: from.orientation.slerp(to.orientation, share),
        }
    }
}

/// Leaves out the samples in the middle of a straight, steady run, which most of a flight is.
fn corners(samples: &[Sample]) -> impl Iterator<Item = Sample> {
    let is_steady = |[before, it, after]: &[Sample; 3]| {
        let (back, on) = (it.position - before.position, after.position - it.position);
        back.distance(on) <= 1e-9 * on.length()
            && (before.speed - after.speed).abs() <= 1e-9 * after.speed
            && before.orientation.abs_diff_eq(after.orientation, 1e-6)
    };
    let inner = samples.array_windows().filter(move |it| !is_steady(it)).map(|it| it[1]);
    samples.first().copied().into_iter().chain(inner).chain(samples[1..].last().copied())
}
