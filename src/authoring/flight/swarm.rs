//! Many agents, each flying round a few random points, to show how a level flows.

use std::collections::{HashMap, HashSet};

use glam::DVec3;
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::{Navigation, Query, Searcher};

use super::{Limits, Pilot, Sample, Trajectory};
use crate::analysis::routes::{Flight, Legs, agent_index};

const STOPS: u64 = 3;
/// Traffic is counted in cubes, this many along the longest side of all the flights.
const CUBES: f64 = 40.0;

/// What to release, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct Release {
    pub count: u32,
    /// `None` means the first.
    pub agent: Option<String>,
    pub limits: Limits,
    /// The agents keep to what can be reached from the free point nearest to this.
    pub near: DVec3,
    pub seed: u32,
}

/// The agents take no notice of one another.
#[derive(Debug, Default)]
pub struct Swarm {
    /// Loops. There are none if the agent has no free space.
    pub tours: Vec<Trajectory>,
    /// The tours in short lines, each with the number of agents that come through the same cube.
    pub traffic: Vec<([DVec3; 2], u32)>,
}

impl Swarm {
    pub fn new(searcher: &mut Searcher, navigation: &Navigation, release: &Release) -> Self {
        let mut tour = |number: u32, agent: usize, home: DVec3| {
            let first = (u64::from(release.seed) << 32) + u64::from(number) * STOPS;
            let stop = |stop| navigation.random_reachable(agent, home, first + stop % STOPS);
            let stops = (0..=STOPS).map(stop).collect::<Option<Vec<_>>>()?;
            let mut query = Query::new(home, home);
            (query.agent, query.smooth) = (agent, true);
            let path = Flight::new(Legs::find(searcher, navigation, query, &stops).ok()?.joined());
            Some(Pilot { navigation, agent, limits: release.limits }.fly(&path, &stops))
        };
        let agent = agent_index(navigation, release.agent.as_deref()).ok();
        let home = agent.and_then(|agent| navigation.nearest_free(agent, release.near, f64::MAX));
        let tours = (0..release.count).filter_map(|number| tour(number, agent?, home?));
        let tours: Vec<_> = tours.collect();
        Self { traffic: traffic(&tours), tours }
    }

    /// Each agent, `clock` seconds after the release.
    pub fn at(&self, clock: f64) -> impl Iterator<Item = Sample> {
        self.tours.iter().map(move |tour| tour.at(tour.moment(clock)))
    }

    /// The most agents that come through one cube.
    pub fn busiest(&self) -> u32 {
        self.traffic.iter().map(|(_, agents)| *agents).max().unwrap_or(0)
    }
}

fn traffic(tours: &[Trajectory]) -> Vec<([DVec3; 2], u32)> {
    let bounds = Aabb::from_points(tours.iter().flat_map(|it| it.curve().points()).copied());
    let side = bounds.size().max_element() / CUBES;
    let cube = |[from, to]: [DVec3; 2]| ((from.midpoint(to) - bounds.min) / side).as_ivec3();
    let (mut lines, mut visitors) = (Vec::new(), HashMap::new());
    for tour in tours {
        let (curve, first) = (tour.curve(), lines.len());
        let steps = (2.0 * curve.length() / side).ceil() as u32;
        let at = |step| curve.position_at(curve.length() * f64::from(step) / f64::from(steps));
        lines.extend((0..steps).map(|step| [at(step), at(step + 1)]));
        for visited in lines[first..].iter().copied().map(cube).collect::<HashSet<_>>() {
            *visitors.entry(visited).or_insert(0) += 1;
        }
    }
    lines.into_iter().map(|line| (line, visitors[&cube(line)])).collect()
}
