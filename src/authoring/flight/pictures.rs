//! A route's flight as lines.

use super::{Sample, Trajectory};
use crate::picture::{Color, Drawing};

pub const RAW: Color = Color::rgb(255, 120, 190);
pub const TAUT: Color = Color::WHITE;

/// The colour of a share of the agent's full speed.
pub fn speed_color(share: f64) -> Color {
    Color::ramp(share as f32)
}

/// The curve, coloured by speed.
pub fn curve(drawing: &mut Drawing, flight: &Trajectory) {
    let color = |sample: &Sample| speed_color(sample.speed / flight.speed_limit());
    for [from, to] in flight.samples().array_windows() {
        if from.position != to.position {
            drawing.gradient_line(from.position, to.position, [color(from), color(to)]);
        }
    }
}
