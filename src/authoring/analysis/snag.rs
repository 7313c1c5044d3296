//! Why a flier does not get on, where no other is to blame.

use std::fmt;

use glam::DVec3;
use voxwing_runtime::crowd::Flier;

use super::wording::{metres, point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Snag {
    /// It cannot hover, and hangs where it began. Its circle is more than `width` across.
    NoRoomToLaunch {
        place: DVec3,
        width: f64,
    },
    /// It cannot hover, and circles here. A path may exist, as that needs no circle and no reserve.
    NoRoomAhead {
        place: DVec3,
        width: f64,
    },
    NoPath {
        place: DVec3,
    },
}

impl Snag {
    /// Of a flier that has been stepped.
    pub fn of(flier: &Flier) -> Option<Self> {
        let (place, limits) = (flier.position(), flier.limits());
        let width = 2.0 * limits.tightest_turn();
        if limits.min_speed == 0.0 {
            flier.is_cut_off().then_some(Self::NoPath { place })
        } else if flier.velocity() == DVec3::ZERO {
            let has_tried = flier.is_cut_off() || flier.is_held_up();
            has_tried.then_some(Self::NoRoomToLaunch { place, width })
        } else {
            flier.is_cut_off().then_some(Self::NoRoomAhead { place, width })
        }
    }

    pub fn place(&self) -> DVec3 {
        let (Self::NoRoomToLaunch { place, .. }
        | Self::NoRoomAhead { place, .. }
        | Self::NoPath { place }) = *self;
        place
    }

    /// In a few words.
    pub fn summary(&self) -> &'static str {
        match self {
            Self::NoRoomToLaunch { .. } => "no room to circle",
            Self::NoRoomAhead { .. } => "no way on with room to circle",
            Self::NoPath { .. } => "no path",
        }
    }
}

impl fmt::Display for Snag {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let place = point(self.place());
        let (fault, width) = match *self {
            Self::NoPath { .. } => {
                return write!(out, "No path leads to its goal; it got to {place}.");
            }
            Self::NoRoomToLaunch { width, .. } => ("no room at", width),
            Self::NoRoomAhead { width, .. } => ("no way on from", width),
        };
        write!(
            out,
            "It cannot hover, so it needs a level circle over {} wide to wait in, and finds {fault} {place}. \
             Make room, or lower its turning radius and least speed.",
            metres(width)
        )
    }
}
