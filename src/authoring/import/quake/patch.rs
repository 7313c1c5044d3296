//! Quake 3's curved surfaces as triangles.
//!
//! A patch is a grid of control points, odd along each side. Each 3 by 3 block of it, sharing its
//! edges with the next, is a biquadratic Bézier surface.

use glam::DVec3;

use super::syntax::Patch;
use crate::files::limits;
use crate::import::Result;
use crate::import::builder::Soup;

/// How far a chord may stray from its curve, in map units: 8 mm at 32 units to the metre.
const SAG: f64 = 0.25;
const MOST_STEPS: f64 = 64.0;

pub fn triangles(patch: &Patch) -> Result<Soup> {
    let (width, height) = (patch.columns.len(), patch.columns[0].len());
    let across = samples(width, height, |along, other| patch.columns[along][other]);
    let down = samples(height, width, |along, other| patch.columns[other][along]);
    limits::TRIANGLES.check(2 * across.len() * down.len())?;

    let mut soup = Soup::default();
    for &(column, u) in &across {
        for &(row, v) in &down {
            let on_column =
                |i: usize| bezier([0, 1, 2].map(|j| patch.columns[column + i][row + j]), v);
            soup.vertices.push(bezier([0, 1, 2].map(on_column), u));
        }
    }
    let stride = down.len() as u32;
    for first in
        (0..across.len() as u32 - 1).flat_map(|i| (0..stride - 1).map(move |j| i * stride + j))
    {
        let [a, b, c, d] = [first, first + stride, first + stride + 1, first + 1];
        // The front is the side from which the columns run right and the rows run up.
        soup.triangles.extend([[a, b, c], [a, c, d]]);
    }
    Ok(soup)
}

fn bezier([a, b, c]: [DVec3; 3], t: f64) -> DVec3 {
    a.lerp(b, t).lerp(b.lerp(c, t), t)
}

/// Where to sample along one direction: the first control point of a block, and how far into it.
///
/// A quadratic strays from its chord by at most |a - 2b + c| / 4, and `n` steps divide that by n².
/// The twist of a block whose edges are straight bends its diagonals likewise.
fn samples(length: usize, breadth: usize, at: impl Fn(usize, usize) -> DVec3) -> Vec<(usize, f64)> {
    let mut samples = vec![(0, 0.0)];
    for first in (0..length - 1).step_by(2) {
        let bend = |k| (at(first, k) - 2.0 * at(first + 1, k) + at(first + 2, k)).length();
        let twist = |k: usize| {
            let [near, far] = [k, k + 1].map(|k| at(first + 2, k) - at(first, k));
            2.0 * (far - near).length()
        };
        let worst = (0..breadth).map(bend).chain((0..breadth - 1).map(twist)).fold(0.0, f64::max);
        let steps = (worst / (4.0 * SAG)).sqrt().ceil().clamp(1.0, MOST_STEPS);
        samples.extend((1..=steps as u32).map(|step| (first, f64::from(step) / steps)));
    }
    samples
}
