//! The peer for crowds: `dodgy_3d`, with the neighbour search and the settings of RVO2-3D's sphere.

use std::borrow::Cow;

use dodgy_3d::{Agent, AvoidanceOptions, Vec3};
use glam::DVec3;

const MOST_NEIGHBOURS: usize = 10;
const REACH: f32 = 15.0;
const OPTIONS: AvoidanceOptions = AvoidanceOptions { time_horizon: 10.0 };
/// Points in a leaf of the k-d tree.
const LEAF: usize = 8;

type Point = (Vec3, usize);

pub struct Orca {
    agents: Vec<Agent>,
    goals: Vec<Vec3>,
    speed: f32,
    /// A k-d tree: each part's median is in its middle.
    tree: Vec<Point>,
    velocities: Vec<Vec3>,
}

impl Orca {
    pub fn new(flights: &[[DVec3; 2]], radius: f64, speed: f64) -> Self {
        let convert = |point: DVec3| Vec3::from(point.as_vec3().to_array());
        let agent = |&[start, _]: &[DVec3; 2]| Agent {
            position: convert(start),
            velocity: Vec3::ZERO,
            radius: radius as f32,
            avoidance_responsibility: 1.0,
        };
        Self {
            agents: flights.iter().map(agent).collect(),
            goals: flights.iter().map(|&[_, goal]| convert(goal)).collect(),
            speed: speed as f32,
            tree: (0..flights.len()).map(|index| (Vec3::ZERO, index)).collect(),
            velocities: Vec::new(),
        }
    }

    pub fn step(&mut self, dt: f32) {
        self.tree.iter_mut().for_each(|(point, index)| *point = self.agents[*index].position);
        arrange(&mut self.tree, 0);
        let (mut nearest, mut neighbours) = (Vec::new(), Vec::new());
        self.velocities.clear();
        for (index, (agent, goal)) in self.agents.iter().zip(&self.goals).enumerate() {
            nearest.clear();
            search(&self.tree, 0, (agent.position, index), &mut nearest);
            neighbours.clear();
            neighbours.extend(nearest.iter().map(|&(_, other)| Cow::Borrowed(&self.agents[other])));
            let wanted = (*goal - agent.position).clamp_length_max(self.speed);
            let velocity =
                agent.compute_avoiding_velocity(&neighbours, wanted, self.speed, dt, &OPTIONS);
            self.velocities.push(velocity);
        }
        for (agent, &velocity) in self.agents.iter_mut().zip(&self.velocities) {
            (agent.position, agent.velocity) = (agent.position + velocity * dt, velocity);
        }
    }

    pub fn have_all_arrived(&self) -> bool {
        (self.agents.iter().zip(&self.goals))
            .all(|(it, goal)| it.position.distance(*goal) < it.radius)
    }
}

fn arrange(points: &mut [Point], axis: usize) {
    if points.len() > LEAF {
        let (below, _, above) =
            points.select_nth_unstable_by(points.len() / 2, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        arrange(below, (axis + 1) % 3);
        arrange(above, (axis + 1) % 3);
    }
}

/// Keeps `nearest` sorted by squared distance.
fn search(points: &[Point], axis: usize, asker: Point, nearest: &mut Vec<(f32, usize)>) {
    let bound = |nearest: &[(f32, usize)]| {
        nearest.get(MOST_NEIGHBOURS - 1).map_or(REACH * REACH, |furthest| furthest.0)
    };
    if points.len() <= LEAF {
        for &(point, index) in points {
            let square = point.distance_squared(asker.0);
            if square < bound(nearest) && index != asker.1 {
                nearest.truncate(MOST_NEIGHBOURS - 1);
                nearest.insert(nearest.partition_point(|it| it.0 < square), (square, index));
            }
        }
        return;
    }
    let (middle, next) = (points.len() / 2, (axis + 1) % 3);
    let (below, above) = (&points[..middle], &points[middle + 1..]);
    let beyond = asker.0[axis] - points[middle].0[axis];
    let (near, far) = if beyond < 0.0 { (below, above) } else { (above, below) };
    search(near, next, asker, nearest);
    if beyond * beyond < bound(nearest) {
        search(&points[middle..=middle], next, asker, nearest);
        search(far, next, asker, nearest);
    }
}
