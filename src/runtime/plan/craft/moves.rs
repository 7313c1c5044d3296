//! The ways on from a pose. Long ones cross open air in a few moves, and short ones thread the rest.

use std::f64::consts::{FRAC_PI_3, TAU};

use glam::DVec3;

use super::air::Air;
use super::arc::{Heading, Pose, level_length};
use super::steering::{Coil, Manoeuvre};

/// The directions, seen from above, in which a craft with no heading yet may set out.
const LAUNCHES: i8 = 16;
/// A dog-leg is this much longer than the climb needs, to allow for its turns.
const DOG_LEG_SLACK: f64 = 1.04;

/// Sides and pitches are -1, 0 or 1.
#[derive(Clone, Copy)]
pub(super) enum Move {
    /// A short turn at the limit, or a short straight.
    Swing { side: i8, pitch: i8 },
    /// A short straight from an end that has no heading.
    Launch { yaw: i8, pitch: i8 },
    /// Turn to the beacon, and fly to it or half way.
    Aim { is_whole_way: bool },
    /// For a beacon that is too steep: climb at the limit, so far to one side that the rest is not.
    DogLeg { side: i8 },
    /// For the same: circle up to it.
    Spiral { side: i8, is_tight: bool },
    /// For the same: one tight turn, as in a shaft.
    Circle { side: i8 },
}

/// About where a move ends, and how long it is.
pub(super) struct Outlook {
    pub point: DVec3,
    pub nose: DVec3,
    pub length: f64,
}

impl Move {
    /// Those that are worth trying from a pose that heads for a beacon.
    pub fn all(pose: Pose, beacon: DVec3, air: &Air) -> impl Iterator<Item = Self> + use<> {
        let (is_free, offset) = (pose.heading.is_none(), beacon - pose.point);
        let yaws = if is_free { 0..LAUNCHES } else { -1..2 };
        let short = yaws.flat_map(move |yaw| {
            [0, -1, 1].map(|pitch| match is_free {
                true => Self::Launch { yaw, pitch },
                false => Self::Swing { side: yaw, pitch },
            })
        });
        let (is_far, is_steep) =
            (air.craft.distance(offset) > air.step, air.craft.is_too_steep(offset));
        let aims = [true, false].map(|is_whole_way| Self::Aim { is_whole_way });
        let climbs = [1, -1].into_iter().flat_map(|side| {
            let [wide, tight] = [false, true].map(|is_tight| Self::Spiral { side, is_tight });
            [Self::DogLeg { side }, wide, tight, Self::Circle { side }]
        });
        let aims = aims.into_iter().filter(move |_| is_far && !is_steep);
        aims.chain(climbs.filter(move |_| is_far && is_steep)).chain(short)
    }

    /// Whether it may be cut short at a wall, and still be worth having.
    pub fn is_long(self) -> bool {
        !matches!(self, Self::Swing { .. } | Self::Launch { .. })
    }

    /// Enough to rank it by. Most moves are never tried, so this spares working them out.
    pub fn outlook(self, pose: Pose, nose: DVec3, beacon: DVec3, air: &Air) -> Option<Outlook> {
        let offset = beacon - pose.point;
        let to_beacon = |share: f64, slack: f64| {
            let (direction, whole) =
                (offset.normalize_or_zero(), air.craft.distance_from(nose, offset));
            let length = whole * slack - (1.0 - share) * air.craft.distance(offset);
            Outlook { point: pose.point + offset * share, nose: direction, length }
        };
        Some(match self {
            Self::Swing { .. } | Self::Launch { .. } => {
                let last = self.course(pose, beacon, air)?.direction();
                let length = air.step.max(air.craft.radius * nose.distance(last) * nose.length());
                Outlook {
                    point: pose.point + (nose + last).normalize_or_zero() * length,
                    nose: last,
                    length,
                }
            }
            Self::Aim { is_whole_way } => to_beacon(if is_whole_way { 1.0 } else { 0.5 }, 1.0),
            Self::DogLeg { .. } => to_beacon(0.5, DOG_LEG_SLACK),
            Self::Spiral { .. } => {
                let outlook = to_beacon(1.0, 1.0);
                let circling = TAU * air.craft.radius + level_length(offset);
                Outlook { length: outlook.length.max(circling), ..outlook }
            }
            Self::Circle { .. } => {
                let length = TAU * air.craft.radius * libm::cos(air.craft.steepest);
                let rise = (length * libm::sin(air.craft.steepest)).copysign(offset.y);
                Outlook { point: pose.point + DVec3::Y * rise, nose, length }
            }
        })
    }

    /// The heading on which a short move ends. `None` if it is long, or is the same as another.
    fn course(self, pose: Pose, beacon: DVec3, air: &Air) -> Option<Heading> {
        let (steepest, swing) = (air.craft.steepest, swing(air));
        match self {
            Self::Swing { side, pitch } => {
                let now = pose.heading?;
                let yaw = now.yaw + f64::from(side) * swing;
                let wanted = now.pitch + f64::from(pitch) * swing.min(steepest);
                let course = air.craft.within_climb(Heading { yaw, pitch: wanted });
                (pitch == 0 || course.pitch != now.pitch).then_some(course)
            }
            Self::Launch { yaw, pitch } => {
                let toward = libm::atan2(beacon.z - pose.point.z, beacon.x - pose.point.x);
                let yaw = toward + TAU * f64::from(yaw) / f64::from(LAUNCHES);
                Some(Heading { yaw, pitch: f64::from(pitch) * steepest.min(FRAC_PI_3) })
            }
            _ => None,
        }
    }

    /// What it flies, whatever is in the way.
    pub fn manoeuvre(self, pose: Pose, beacon: DVec3, air: &Air) -> Option<Manoeuvre> {
        let (craft, offset) = (&air.craft, beacon - pose.point);
        let at_beacon = Pose { point: beacon, heading: None };
        let steepest = craft.steepest.copysign(offset.y);
        let manoeuvre = match self {
            Self::Swing { .. } | Self::Launch { .. } => {
                craft.veer(pose, self.course(pose, beacon, air)?, air.step)
            }
            Self::Aim { is_whole_way } => {
                let whole = craft.connect(pose, at_beacon, None)?;
                match is_whole_way {
                    true => whole,
                    false => craft.veer(pose, whole.last()?.heading, whole.length() / 2.0),
                }
            }
            Self::DogLeg { side } => {
                let length = DOG_LEG_SLACK * craft.distance(offset);
                let aside =
                    libm::acos((level_length(offset) / (length * libm::cos(steepest))).min(1.0));
                let yaw = Heading::of(offset).yaw + f64::from(side) * aside;
                craft.veer(pose, Heading { yaw, pitch: steepest }, length / 2.0)
            }
            Self::Spiral { side, is_tight } => {
                craft.connect(pose, at_beacon, Some(Coil { is_tight, side: side.into() }))?
            }
            Self::Circle { side } => {
                let now = pose.heading?;
                let turn =
                    Heading { yaw: f64::from(side) * TAU / 4.0, pitch: steepest - now.pitch };
                let first = craft.turn(pose.point, now, turn);
                let turn = Heading { yaw: 3.0 * turn.yaw, pitch: 0.0 };
                Manoeuvre::default().then(first).then(craft.turn(
                    first.to,
                    first.last_heading(),
                    turn,
                ))
            }
        };
        Some(manoeuvre).filter(|it| !it.is_empty())
    }
}

/// The radians that a short move turns by.
pub(super) fn swing(air: &Air) -> f64 {
    (air.step / air.craft.radius).min(FRAC_PI_3)
}
