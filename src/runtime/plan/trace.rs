//! A search laid open, for Voxwing's own editor. None of this is a promise to games.

use glam::DVec3;

use super::fronts::Step;
use super::searcher::Work;
use super::{PathError, Query, Searcher};
use crate::navigation::Navigation;
use crate::space::Layout;
use crate::svo::VoxelBox;

/// One cell, or for [`Search::Links`](super::Search::Links) one node or voxel, that the search took up.
#[derive(Clone, Debug, PartialEq)]
pub struct Expansion {
    /// Whether it belongs to the front that grew from the goal.
    pub from_goal: bool,
    /// The cell's corners in metres, in the order of [`Aabb::corners`](crate::geometry::Aabb::corners).
    pub corners: [DVec3; 8],
    /// Where the cell before it was entered, and where it was.
    pub step: [DVec3; 2],
}

/// Every stage of one query.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// In the order of the search. Empty if the straight line was clear.
    pub expansions: Vec<Expansion>,
    /// The corners of each tile that the search had to read.
    pub tiles: Vec<[DVec3; 8]>,
    /// From face to face of the cells, as the search measured it.
    pub raw: Vec<DVec3>,
    /// The path.
    pub taut: Vec<DVec3>,
    /// The flight curve.
    pub curve: Vec<DVec3>,
}

#[doc(hidden)]
impl Searcher {
    /// Runs a query and keeps all that it did.
    pub fn trace(&mut self, navigation: &Navigation, query: &Query) -> Result<Trace, PathError> {
        let layout = &navigation.airspace(query.agent).ok_or(PathError::UnknownAgent)?.layout;
        let (mut trace, mut query) =
            (Trace::default(), Query { budget: None, smooth: true, ..*query });
        trace.curve = self.find_path(navigation, &query)?.points().to_vec();
        query.smooth = false;
        let taut =
            self.find_and_inspect(navigation, &query, |work| trace.read(layout, work))?.points();
        match trace.raw.is_empty() {
            true => trace.raw.extend(taut),
            false => trace.raw.extend(taut.last()),
        }
        Ok(Trace { taut: taut.to_vec(), ..trace })
    }
}

impl Trace {
    fn read(&mut self, layout: &Layout, Work { cells, links, chain, .. }: &Work) {
        let corners = |volume: u32, voxels: &VoxelBox| {
            let grid = layout.grid(volume);
            grid.clip(voxels).corners().map(|corner| grid.to_world(corner))
        };
        self.raw.extend(chain.steps.iter().map(|step| step.entry));
        for sheet in cells.sheets.iter() {
            let tile = layout.graph(sheet.volume).tile(sheet.tile);
            self.tiles.push(corners(sheet.volume, &tile.recipe.bounds));
        }
        self.tiles.dedup();
        let entry =
            |it: &Step| layout.grid(cells.sheets[it.sheet].volume).to_world(it.point.as_dvec3());
        self.expansions.extend(cells.fronts.closed.iter().map(|&(side, visit)| {
            let [visit, before] = cells.fronts.steps(side, visit);
            let sheet = &cells.sheets[visit.sheet];
            let corners = corners(sheet.volume, &sheet.cells.boxes[visit.cell as usize].voxels());
            Expansion { from_goal: side == 1, corners, step: [entry(before), entry(visit)] }
        }));
        self.expansions.extend(links.closed.iter().map(|&index| {
            let visit = &links.visits[index];
            let step = [links.visits[visit.parent.unwrap_or(index)].point, visit.point];
            Expansion { from_goal: false, corners: corners(visit.cube.volume, &visit.voxels), step }
        }));
    }
}
