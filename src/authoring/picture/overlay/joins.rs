//! The links by which paths cross from one volume into another.

use voxwing_runtime::Navigation;

use crate::picture::palette::LINK;
use crate::picture::{Drawing, Figure, Mark, Style};

/// A join's own line, and the cross that marks it.
const LINES_EACH: usize = 4;

pub(super) fn build(navigation: &Navigation, agent: usize, budget: usize) -> Figure {
    let joins = navigation.joins(agent);
    let stride = (joins.len() * LINES_EACH).div_ceil(budget).max(1);
    let voxels = navigation.octrees().iter().map(|octree| octree.grid().voxel_size());
    let (mut drawing, size) = (Drawing::default(), 1.5 * voxels.fold(f64::INFINITY, f64::min));
    for &[from, to] in joins.iter().step_by(stride) {
        drawing.line(from, to, LINK);
        drawing.cross(from.midpoint(to), size, LINK);
    }
    let label = match joins.len() {
        0 => "none: no two volumes meet in free space".to_owned(),
        count => format!("{count}, at which paths cross between volumes"),
    };
    let title = if stride > 1 { "Joins (a sample)" } else { "Joins" };
    let mut figure = Figure { is_reduced: stride > 1, ..Figure::new(title) };
    figure.key(Mark::Line(LINK), label);
    figure.draw(drawing, Style::DEPTH_TESTED);
    figure
}
