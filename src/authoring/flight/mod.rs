//! The flight preview: how an agent with a speed, an acceleration and a turn rate flies a route.
//!
//! A route's legs are bent to meet smoothly (`rounding`), the curve gets a heading at each place
//! (`track`), and then a speed (`pace`). The result is a [`Trajectory`], which never leaves that
//! curve, so it keeps the promise of the path that it came from.

mod cameras;
mod clearances;
mod pace;
pub mod pictures;
mod replay;
mod rounding;
mod swarm;
#[cfg(test)]
mod tests;
mod track;
mod trajectory;

use glam::DVec3;
use voxwing_runtime::Navigation;

use crate::analysis::routes::{Answer, Flight, agent_index};
use crate::level::Agent;
pub use cameras::Shot;
pub use clearances::{Clearances, Pinch};
pub use replay::{Replay, Replays};
pub use swarm::{Release, Swarm};
pub use trajectory::{Sample, Trajectory};

/// The most that an agent can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// In metres a second.
    pub speed: f64,
    /// In metres a second squared, for speeding up, braking and turning together.
    pub acceleration: f64,
    /// In radians a second.
    pub turn_rate: f64,
}

impl Limits {
    /// `None` is the agent of a level that names none.
    pub fn of(agent: Option<&Agent>) -> Self {
        let default = Agent::default();
        let agent = agent.unwrap_or(&default);
        // Beyond this range, squares of the limits would vanish or overflow.
        let [speed, acceleration, turn_rate] =
            [agent.speed, agent.acceleration, agent.turn_rate.to_radians()]
                .map(|limit| limit.clamp(1e-9, 1e12));
        Self { speed, acceleration, turn_rate }
    }

    /// The radius of the tightest circle that can be flown at full speed.
    fn turning_radius(&self) -> f64 {
        (self.speed / self.turn_rate).max(self.speed.powi(2) / self.acceleration)
    }
}

/// One agent in one bake.
#[derive(Clone, Copy)]
pub struct Pilot<'a> {
    pub navigation: &'a Navigation,
    pub agent: usize,
    pub limits: Limits,
}

impl Pilot<'_> {
    /// Flies a route that has been answered; `None` if it has no path.
    pub fn fly_route(
        navigation: &Navigation,
        answer: &Answer,
        limits: Limits,
    ) -> Option<Trajectory> {
        let agent = agent_index(navigation, answer.question.agent.as_deref()).ok()?;
        Some(Pilot { navigation, agent, limits }.fly(answer.flight()?, &answer.question.points))
    }

    /// Flies a clear `path` through `stops`. If they end where they began, the result is one lap
    /// of an endless flight; if not, it is from rest to rest.
    pub fn fly(&self, path: &Flight, stops: &[DVec3]) -> Trajectory {
        let is_loop = stops.len() > 2 && stops.first() == stops.last();
        let curve = rounding::round(self, &path.legs(stops), is_loop);
        let octrees = self.navigation.octrees().iter();
        let voxel = octrees.map(|octree| octree.grid().voxel_size()).reduce(f64::min);
        Trajectory::new(curve, self.limits, voxel.unwrap_or(1.0), is_loop)
    }
}

/// In radians. Unlike the arc cosine of a dot product, it is exact for tiny angles.
fn angle_between(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b))
}
