//! Flights and swarms as lines and triangles.

use glam::{DMat3, DVec3};

use super::{Sample, Swarm, Trajectory};
use crate::picture::{Color, Drawing};

pub const RAW: Color = Color::rgb(255, 120, 190);
pub const TAUT: Color = Color::WHITE;

const TRAIL_SECONDS: f64 = 1.4;
const TRAIL_LINES: u32 = 14;

/// A dart whose tips reach `size` metres from its centre.
pub fn flyer(drawing: &mut Drawing, agent: &Sample, size: f64) {
    let right = agent.right();
    let axes = DMat3::from_cols(right, right.cross(agent.heading), agent.heading) * size;
    let at = |x: f64, y: f64, z: f64| agent.position + axes * DVec3::new(x, y, z);
    let (nose, tail) = (at(0.0, 0.0, 1.0), at(0.0, 0.0, -0.35));
    let (back, keel) = (at(0.0, 0.26, -0.45), at(0.0, -0.2, -0.4));
    for (side, color) in [(1.0, Color::WHITE), (-1.0, Color::rgb(200, 214, 232))] {
        let wing = at(0.72 * side, 0.0, -0.69);
        drawing.triangle([nose, wing, back], color);
        drawing.triangle([nose, wing, keel], color.darkened(0.6));
        drawing.triangle([tail, wing, back], Color::ORANGE);
        drawing.triangle([tail, wing, keel], Color::ORANGE.darkened(0.7));
    }
}

/// The colour of a share of the agent's full speed.
pub fn speed_color(share: f64) -> Color {
    Color::ramp(share as f32)
}

/// The curve, coloured by speed.
pub fn curve(drawing: &mut Drawing, flight: &Trajectory) {
    let color = |sample: &Sample| speed_color(sample.speed / flight.limits().speed);
    for [from, to] in flight.samples().array_windows() {
        if from.position != to.position {
            drawing.gradient_line(from.position, to.position, [color(from), color(to)]);
        }
    }
}

/// A tail behind each agent, `clock` seconds after the release, coloured by speed.
pub fn trails(drawing: &mut Drawing, swarm: &Swarm, clock: f64) {
    for tour in &swarm.tours {
        let knots: [_; TRAIL_LINES as usize + 1] = std::array::from_fn(|knot| {
            let age = knot as f64 / f64::from(TRAIL_LINES);
            let agent = tour.at(tour.moment((clock - age * TRAIL_SECONDS).max(0.0)));
            (agent.position, speed_color(agent.speed / tour.limits().speed).alpha(1.0 - age as f32))
        });
        for [(from, near), (to, far)] in knots.array_windows().filter(|[a, b]| a.0 != b.0) {
            drawing.gradient_line(*from, *to, [*near, *far]);
        }
    }
}

/// The colour of a place that `agents` come through, where the `busiest` has so many.
pub fn traffic_color(agents: u32, busiest: u32) -> Color {
    Color::ramp((agents as f32 / busiest.max(1) as f32).sqrt())
}

/// Every tour, faint where few agents come and bright where many do.
pub fn density(swarm: &Swarm) -> Drawing {
    let (busiest, mut lines) = (swarm.busiest(), swarm.traffic.clone());
    lines.sort_by_key(|(_, agents)| *agents);
    let mut drawing = Drawing::default();
    for ([from, to], agents) in lines {
        let opacity = 0.08 + 1.3 * agents as f32 / busiest as f32;
        drawing.line(from, to, traffic_color(agents, busiest).alpha(opacity.min(1.0)));
    }
    drawing
}
