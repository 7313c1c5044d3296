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

    /// What it flies, whatever is in the way.
    pub fn manoeuvre(self, pose: Pose, beacon: DVec3, air: &Air) -> Option<Manoeuvre> {
        let (craft, offset) = (&air.craft, beacon - pose.point);
        let (at_beacon, swing) = (Pose { point: beacon, heading: None }, swing(air));
        let steepest = craft.steepest.copysign(offset.y);
        let manoeuvre = match self {
            Self::Swing { side, pitch } => {
                let now = pose.heading?;
                let yaw = now.yaw + f64::from(side) * swing;
                let pitch = now.pitch + f64::from(pitch) * swing.min(craft.steepest);
                craft.veer(pose, craft.within_climb(Heading { yaw, pitch }), air.step)
            }
            Self::Launch { yaw, pitch } => {
                let yaw = Heading::of(offset).yaw + TAU * f64::from(yaw) / f64::from(LAUNCHES);
                let pitch = f64::from(pitch) * craft.steepest.min(FRAC_PI_3);
                craft.veer(pose, Heading { yaw, pitch }, air.step)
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
