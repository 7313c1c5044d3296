//! The picture of a diff: the skin of the space gained and lost, and routes as they used to be.

use std::sync::Arc;

use super::reasons::Picture;
use crate::analysis::diff::Diff;
use crate::picture::overlay::wrap_boxes;
use crate::picture::{Color, Drawing, Style};

pub const GAINED: Color = Color::SKY;
pub const LOST: Color = Color::ORANGE;
pub const OLD_ROUTE: Color = Color::PURPLE;

/// `agent` is an index into the diff's agents.
pub fn of_diff(diff: &Diff, agent: usize) -> Picture {
    let (mut space, mut routes) = <(Drawing, Drawing)>::default();
    if let Some(agent) = diff.agents.get(agent) {
        for (changed, color) in [(&agent.gained, GAINED), (&agent.lost, LOST)] {
            for patch in &changed.patches {
                wrap_boxes(&mut space, &patch.grid, &patch.boxes, color.alpha(0.55));
            }
        }
    }
    for flight in diff.routes.iter().flat_map(|change| change.old.iter().flatten()) {
        routes.polyline(flight.points(), OLD_ROUTE);
    }
    vec![(Arc::new(space), Style::X_RAY.one_sided()), (Arc::new(routes), Style::X_RAY.width(2.5))]
}
