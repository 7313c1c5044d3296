//! The picture of a diff: the skin of the space gained and lost, and routes as they used to be.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, UVec3};
use voxwing_runtime::geometry::Aabb;

use super::drawing::shade;
use super::faces::{Cells, SIDE};
use super::pyramid::rectangle;
use super::reasons::Picture;
use super::{Color, Drawing, Style};
use crate::analysis::diff::{Diff, Patch};

pub const GAINED: Color = Color::SKY;
pub const LOST: Color = Color::ORANGE;
pub const OLD_ROUTE: Color = Color::PURPLE;

/// A change that touches more cubes of cells than this is drawn with coarser cells.
const MOST_CUBES: usize = 256;

/// `agent` is an index into the diff's agents.
pub fn of_diff(diff: &Diff, agent: usize) -> Picture {
    let (mut space, mut routes) = <(Drawing, Drawing)>::default();
    if let Some(agent) = diff.agents.get(agent) {
        for (changed, color) in [(&agent.gained, GAINED), (&agent.lost, LOST)] {
            changed.patches.iter().for_each(|patch| skin(&mut space, patch, color.alpha(0.55)));
        }
    }
    for flight in diff.routes.iter().flat_map(|change| change.old.iter().flatten()) {
        routes.polyline(flight.points(), OLD_ROUTE);
    }
    vec![(Arc::new(space), Style::X_RAY.one_sided()), (Arc::new(routes), Style::X_RAY.width(2.5))]
}

fn skin(drawing: &mut Drawing, patch: &Patch, color: Color) {
    let Some((level, cubes)) = (0..16).find_map(|level| Some((level, cubes(patch, level)?))) else {
        return;
    };
    let grid = &patch.grid;
    for (&cube, cells) in &cubes {
        for face in cells.faces() {
            let corner =
                |cell: UVec3| ((cube * SIDE + cell) << level).as_dvec3().min(grid.extent());
            let flat = Aabb::new(corner(face.min), corner(face.max));
            let mut corners = rectangle(&flat, face.axis).map(|corner| grid.to_world(corner));
            let mut normal = grid.rotation() * DVec3::AXES[face.axis];
            if !face.faces_up {
                corners.reverse();
                normal = -normal;
            }
            drawing.quad(corners, shade(color, normal));
        }
    }
}

/// The patch in cells of `2^level` voxels, unless that takes too many cubes.
fn cubes(patch: &Patch, level: u32) -> Option<HashMap<UVec3, Cells>> {
    let mut cubes = HashMap::<UVec3, Cells>::new();
    for voxels in &patch.boxes {
        let (min, max) = (voxels.min >> level, ((voxels.max - 1) >> level) + 1);
        let (first, last) = (min / SIDE, (max - 1) / SIDE);
        let rows = (first.z..=last.z).flat_map(|z| (first.y..=last.y).map(move |y| (y, z)));
        for cube in rows.flat_map(|(y, z)| (first.x..=last.x).map(move |x| UVec3::new(x, y, z))) {
            let origin = cube * SIDE;
            cubes
                .entry(cube)
                .or_default()
                .fill(min.max(origin) - origin, max.min(origin + SIDE) - origin);
            if cubes.len() > MOST_CUBES {
                return None;
            }
        }
    }
    Some(cubes)
}
