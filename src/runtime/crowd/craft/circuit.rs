//! The line that a craft holds, and how it flies along it.

use glam::DVec3;

use crate::crowd::flier::Flier;
use crate::crowd::segment::Segment;
use crate::geometry::Aabb;
use crate::primitives::turn_toward;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::crowd) struct Pose {
    pub position: DVec3,
    /// A unit vector.
    pub course: DVec3,
    pub speed: f64,
}

/// Arcs of one length, end to end. It is empty while the craft has found no room to fly.
#[derive(Clone, Debug, Default)]
pub(in crate::crowd) struct Circuit {
    /// Where the arcs meet. The last is the same as that at `ring`.
    pub poses: Vec<Pose>,
    /// The index at which the circle begins.
    pub ring: usize,
    /// Where the craft is, in pieces from the first pose.
    pub progress: f64,
    /// How far the craft may be from the straight lines between the poses, in metres.
    pub margin: f64,
    /// The longest recent step, in seconds.
    pub longest_step: f64,
    /// How far from its path it flies, to be clear of walls and of others.
    pub offset: DVec3,
    /// Laps that it must fly with no refusal, before it no longer counts as held up.
    pub upset: f64,
    /// Whether the level has changed since it was tested.
    pub is_in_doubt: bool,
}

impl Circuit {
    pub fn is_sound(&self) -> bool {
        let pieces = self.poses.len().saturating_sub(1);
        self.poses.is_empty() || self.ring < pieces && (0.0..pieces as f64).contains(&self.progress)
    }

    pub(super) fn ahead(&self) -> &[Pose] {
        self.poses.get((self.progress as usize).min(self.ring)..).unwrap_or_default()
    }

    /// Those that it may yet fly.
    pub fn pieces(&self) -> impl Iterator<Item = Segment> + Clone {
        pieces_of(self.ahead())
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb::from_points(self.ahead().iter().map(|pose| pose.position)).grown(self.margin)
    }

    pub(super) fn is_circling(&self) -> bool {
        self.progress >= self.ring as f64
    }

    /// Past the last pose, it goes round again.
    fn wrapped(&self, progress: f64) -> f64 {
        let (ring, end) = (self.ring as f64, (self.poses.len() - 1) as f64);
        let again = if progress < end { progress } else { ring + (progress - end) % (end - ring) };
        again.clamp(0.0, end.next_down())
    }

    pub(super) fn pose_at(&self, progress: f64) -> Pose {
        let progress = self.wrapped(progress);
        let (index, share) = (progress as usize, progress.fract());
        let (from, to) = (self.poses[index], self.poses[index + 1]);
        let bulge = share * (1.0 - share) * from.position.distance(to.position) / 2.0;
        Pose {
            position: from.position.lerp(to.position, share) + (from.course - to.course) * bulge,
            course: from.course.lerp(to.course, share).normalize_or(to.course),
            speed: (from.speed.powi(2) + share * (to.speed.powi(2) - from.speed.powi(2))).sqrt(),
        }
    }
}

pub(super) fn pieces_of(poses: &[Pose]) -> impl Iterator<Item = Segment> + Clone {
    poses.windows(2).map(|ends| Segment { from: ends[0].position, to: ends[1].position })
}

impl Flier {
    /// One step along its circuit. Whatever that asks, the step keeps to the craft's limits.
    pub(in crate::crowd) fn fly_circuit(&mut self, dt: f64) {
        if self.circuit.poses.is_empty() {
            self.velocity = DVec3::ZERO;
            return;
        }
        let (circuit, limits, piece) = (&self.circuit, self.limits, self.airframe().piece());
        let (abreast, push) = (circuit.pose_at(circuit.progress), limits.acceleration * dt);
        let (course, speed) = self.velocity.normalize_and_length();
        let wanted = circuit.pose_at(circuit.progress + speed * dt / piece).speed;
        let next_speed =
            (speed + (wanted - speed).clamp(-0.42 * push, 0.42 * push)).max(limits.min_speed);
        let (stride, progress) = (next_speed * dt, circuit.progress + next_speed * dt / piece);
        let next = circuit.pose_at(progress);

        let chord = (next.position - abreast.position).normalize_or(abreast.course);
        let astray = (abreast.position - self.position).reject_from_normalized(chord);
        let homing = (astray / (2.0 * stride).max(2.0 * piece)).clamp_length_max(0.5);
        // By the law of cosines, the turn that takes all of the push that is left.
        let spare = (push * push - (next_speed - speed).powi(2)).max(0.0);
        let turn = 2.0 * libm::asin((spare / (4.0 * speed * next_speed)).sqrt().min(1.0));
        let turn = turn.min(stride / limits.turn_radius);
        let wanted = (chord + homing).normalize();
        let course = if speed > 0.0 { turn_toward(course, wanted, turn) } else { wanted };

        let overshoot = (self.position + course * stride - next.position).dot(next.course);
        self.circuit.progress = circuit.wrapped(progress + (overshoot / piece).clamp(-1.0, 1.0));
        self.advance(course * next_speed, dt);
    }
}
