//! The line that a moving object runs along.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use voxwing_runtime::crowd;

use super::numbers::{any, is, is_default, not_negative, positive, usually};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Track {
    /// Where it goes, as offsets from where it stands. That is the track's start, and is not listed.
    #[serde(with = "any")]
    pub points: Vec<DVec3>,
    /// Metres a second.
    #[serde(default = "usually::<2>", skip_serializing_if = "is::<2>", with = "positive")]
    pub speed: f64,
    /// The seconds that it stands at the start, and then at each point. It passes those not listed.
    #[serde(default, skip_serializing_if = "is_default", with = "not_negative")]
    pub waits: Vec<f64>,
    /// Whether it goes on from the last point to the start, and does not turn back; `loop` in the file.
    #[serde(default, skip_serializing_if = "is_default", rename = "loop")]
    pub looped: bool,
    /// The seconds that it has already run at time 0.
    #[serde(default, skip_serializing_if = "is_default", with = "any")]
    pub head_start: f64,
}

impl Track {
    /// The most points, beside the start.
    pub const MOST_POINTS: usize = crowd::Track::MOST_POINTS - 1;

    /// There and back at the usual speed, with no waits.
    pub fn new(points: Vec<DVec3>) -> Self {
        Self { points, speed: usually::<2>(), waits: Vec::new(), looped: false, head_start: 0.0 }
    }

    /// The start, and then each point.
    pub fn stops(&self) -> impl Iterator<Item = DVec3> + Clone {
        [DVec3::ZERO].into_iter().chain(self.points.iter().copied())
    }

    pub fn wait_at(&self, stop: usize) -> f64 {
        self.waits.get(stop).copied().unwrap_or(0.0)
    }

    pub fn set_wait(&mut self, stop: usize, seconds: f64) {
        if seconds != self.wait_at(stop) {
            self.waits.resize(self.waits.len().max(stop + 1), 0.0);
            self.waits[stop] = seconds;
        }
    }

    pub fn to_runtime(&self) -> crowd::Track {
        let track = crowd::Track::new(self.stops(), self.speed.max(1e-9));
        let track = track.waiting(self.waits.iter().copied()).ahead_by(self.head_start);
        if self.looped { track.looped() } else { track }
    }
}
