//! Poses, and the arcs between them.
//!
//! Along an arc, yaw and pitch change steadily. That one rule gives a straight line, a level turn, a
//! pull-up and a helix. The pitch stays between its two end values, so an arc whose ends obey the
//! climb limit obeys it throughout, which a great circle between them would not.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

/// The most that an arc turns between two points of its polyline. A path may turn by 10° at a point,
/// and the rest is for the slight kink where a straight meets an arc.
const TURN_PER_SEGMENT: f64 = 9.0 * PI / 180.0;

/// A direction of flight, in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Heading {
    /// From +X toward +Z.
    pub yaw: f64,
    /// Above the horizontal.
    pub pitch: f64,
}

impl Heading {
    pub fn of(direction: DVec3) -> Self {
        let (yaw, level) = (libm::atan2(direction.z, direction.x), level_length(direction));
        Self { yaw, pitch: libm::atan2(direction.y, level) }
    }

    pub fn direction(self) -> DVec3 {
        let (yaw, pitch) = (phasor(self.yaw), phasor(self.pitch));
        DVec3::new(pitch.x * yaw.x, pitch.y, pitch.x * yaw.y)
    }

    pub fn reversed(self) -> Self {
        Self { yaw: self.yaw + PI, pitch: -self.pitch }
    }
}

/// Where a craft is, and which way it flies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pose {
    pub point: DVec3,
    /// `None` at an end of the path where any will do.
    pub heading: Option<Heading>,
}

impl Pose {
    /// The same, flown backward. A path that obeys the limits does so in both directions.
    pub fn reversed(self) -> Self {
        Self { heading: self.heading.map(Heading::reversed), ..self }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arc {
    pub from: DVec3,
    pub heading: Heading,
    /// By how much the heading changes. The yaw may change by many whole turns.
    pub turn: Heading,
    pub length: f64,
    pub to: DVec3,
}

impl Arc {
    pub fn new(from: DVec3, heading: Heading, turn: Heading, length: f64) -> Self {
        let mut arc = Self { from, heading, turn, length, to: from };
        arc.to += Chords::new(&arc, 1).next_chord();
        arc
    }

    /// `heading` must be that of the line between the two points.
    pub fn straight(from: DVec3, heading: Heading, to: DVec3) -> Self {
        Self { from, heading, turn: Heading::default(), length: from.distance(to), to }
    }

    pub fn is_straight(&self) -> bool {
        self.turn == Heading::default()
    }

    pub fn start(&self) -> Pose {
        Pose { point: self.from, heading: Some(self.heading) }
    }

    pub fn end(&self) -> Pose {
        Pose { point: self.to, heading: Some(self.last_heading()) }
    }

    pub fn last_heading(&self) -> Heading {
        let (yaw, pitch) = (self.heading.yaw + self.turn.yaw, self.heading.pitch + self.turn.pitch);
        Heading { yaw, pitch }
    }

    pub fn reversed(&self) -> Self {
        let (heading, turn) = (self.last_heading().reversed(), self.turn);
        let turn = Heading { yaw: -turn.yaw, ..turn };
        Self { from: self.to, heading, turn, length: self.length, to: self.from }
    }

    /// The points of its polyline after the first. They lie on the arc itself.
    pub fn points(&self) -> impl Iterator<Item = DVec3> + use<> {
        let swing = DVec2::new(self.turn.yaw, self.turn.pitch).length();
        let count = (swing / TURN_PER_SEGMENT).ceil() as u32;
        let (mut chords, mut point) = ((count > 1).then(|| Chords::new(self, count)), self.from);
        let inner = (1..count).filter_map(move |_| {
            point += chords.as_mut()?.next_chord();
            Some(point)
        });
        inner.chain([self.to])
    }
}

/// The chords of an arc that is cut into equal parts.
///
/// The direction of flight is (cos p cos y, sin p, cos p sin y). Its level part is the mean of two
/// unit vectors at the angles y + p and y - p, which each turn steadily. Over a part in which such a
/// vector turns by a, its mean is its middle value times sin(a/2) / (a/2).
struct Chords {
    /// For y + p, y - p and p: the mean over the next part, and the rotation to the one after.
    means: [DVec2; 3],
    steps: [DVec2; 3],
    length: f64,
}

impl Chords {
    fn new(arc: &Arc, count: u32) -> Self {
        let angles = |it: Heading| [it.yaw + it.pitch, it.yaw - it.pitch, it.pitch];
        let (starts, turns) = (angles(arc.heading), angles(arc.turn));
        let length = arc.length / f64::from(count);
        let mut chords = Self { means: [DVec2::ZERO; 3], steps: [DVec2::X; 3], length };
        for index in 0..3 {
            let half = turns[index] / f64::from(2 * count);
            let (half_step, first) = (phasor(half), phasor(starts[index]));
            let shrink = if half == 0.0 { 1.0 } else { half_step.y / half };
            chords.means[index] = first.rotate(half_step) * shrink;
            chords.steps[index] = half_step.rotate(half_step);
        }
        chords
    }

    fn next_chord(&mut self) -> DVec3 {
        let [sum, difference, pitch] = self.means;
        self.means = [0, 1, 2].map(|index| self.means[index].rotate(self.steps[index]));
        let level = (sum + difference) / 2.0;
        DVec3::new(level.x, pitch.y, level.y) * self.length
    }
}

/// The unit vector at an angle.
fn phasor(radians: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(radians);
    DVec2::new(cosine, sine)
}

pub(super) fn level_length(vector: DVec3) -> f64 {
    (vector.x * vector.x + vector.z * vector.z).sqrt()
}

/// The same angle, from -π to π.
pub(super) fn wrapped(radians: f64) -> f64 {
    radians - TAU * (radians / TAU).round()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arc_ends_where_many_small_steps_do_and_is_the_same_backward() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut within = |most: f64| (2.0 * random.f64() - 1.0) * most;
        for _ in 0..100 {
            let heading = Heading { yaw: within(4.0), pitch: within(0.7) };
            let turn = Heading { yaw: within(14.0), pitch: within(0.7) };
            let arc = Arc::new(DVec3::ONE, heading, turn, 10.0);
            let steps = (0..2000).map(|step| {
                let share = (f64::from(step) + 0.5) / 2000.0;
                let (yaw, pitch) =
                    (heading.yaw + share * turn.yaw, heading.pitch + share * turn.pitch);
                Heading { yaw, pitch }.direction() * 10.0 / 2000.0
            });
            assert!(arc.to.distance(DVec3::ONE + steps.sum::<DVec3>()) < 1e-4);

            let mut backward = Vec::from_iter([arc.to].into_iter().chain(arc.reversed().points()));
            backward.reverse();
            assert!(arc.points().zip(&backward[1..]).all(|(a, b)| a.distance(*b) < 1e-9));
        }
    }
}
