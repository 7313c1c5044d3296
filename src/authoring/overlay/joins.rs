//! The links by which paths cross from one volume into another.

use std::sync::Arc;

use voxwing_runtime::Navigation;

use super::{Color, Drawing, Overlay, Style};
use crate::analysis::leaks::finest_voxel;

const COLOR: Color = Color::rgb(255, 120, 220);
/// A join's own line, and the cross that marks it.
const LINES_EACH: usize = 4;

pub(super) fn build(navigation: &Navigation, agent: usize, budget: usize) -> Overlay {
    let joins = navigation.joins(agent);
    let stride = (joins.len() * LINES_EACH).div_ceil(budget).max(1);
    let (mut drawing, size) = (Drawing::default(), 1.5 * finest_voxel(navigation));
    for &[from, to] in joins.iter().step_by(stride) {
        drawing.line(from, to, COLOR);
        drawing.cross(from.midpoint(to), size, COLOR);
    }
    let label = match joins.len() {
        0 => "none: no two volumes meet in free space".to_owned(),
        count => format!("{count}, at which paths cross between volumes"),
    };
    Overlay {
        title: if stride > 1 { "Joins (a sample)" } else { "Joins" }.to_owned(),
        legend: vec![(COLOR, label)],
        drawings: vec![Arc::new(drawing)],
        style: Style::DEPTH_TESTED,
        is_reduced: stride > 1,
    }
}
