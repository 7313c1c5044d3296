//! A search laid open, for Voxwing's own editor. None of this is a promise to games.

use glam::DVec3;

use super::search::Visit;
use super::{PathError, Query, Search, Searcher};
use crate::Navigation;
use crate::svo::VoxelBox;

/// One cell, or for [`Search::Links`] one node or voxel, that the search took up.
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
#[derive(Clone, Debug, PartialEq)]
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
        let mut points = |smooth| {
            self.find_path(navigation, &Query { smooth, ..*query })
                .map(|path| path.points().to_vec())
        };
        let (curve, taut) = (points(true)?, points(false)?);
        let layout = &navigation.airspace(query.agent).ok_or(PathError::UnknownAgent)?.layout;
        let corners = |volume: u32, voxels: &VoxelBox| {
            let grid = layout.octree(volume).grid();
            grid.clip(voxels).corners().map(|corner| grid.to_world(corner))
        };
        if query.search == Search::Links {
            let visits = &self.links.visits;
            let expansions = self.links.closed.iter().map(|&index| {
                let visit = &visits[index];
                let step = [visits[visit.parent.unwrap_or(index)].point, visit.point];
                Expansion {
                    from_goal: false,
                    corners: corners(visit.cube.volume, &visit.voxels),
                    step,
                }
            });
            let mut raw: Vec<_> = self.links.trail().map(|visit| visit.point).collect();
            raw.reverse();
            raw.extend(taut.last());
            return Ok(Trace::new(expansions.collect(), Vec::new(), raw, taut, curve));
        }
        let entry =
            |visit: &Visit| layout.octree(visit.volume).grid().to_world(visit.point.as_dvec3());
        let mut tiles = Vec::new();
        let expansions = self.search.expansions().map(|(side, visit, before)| {
            let graph = &layout.octree(visit.volume).graph;
            let voxels = graph.bounds(visit.cell).voxels();
            let tile = corners(visit.volume, &graph.tiles.at(voxels.min).bounds());
            if !tiles.contains(&tile) {
                tiles.push(tile);
            }
            let corners = corners(visit.volume, &voxels);
            Expansion { from_goal: side == 1, corners, step: [entry(before), entry(visit)] }
        });
        let expansions: Vec<_> = expansions.collect();
        let mut raw: Vec<_> = self.search.trail(0).map(entry).collect();
        raw.reverse();
        raw.extend(self.search.trail(1).map(entry));
        Ok(Trace::new(expansions, tiles, raw, taut, curve))
    }
}

impl Trace {
    fn new(
        expansions: Vec<Expansion>,
        tiles: Vec<[DVec3; 8]>,
        raw: Vec<DVec3>,
        taut: Vec<DVec3>,
        curve: Vec<DVec3>,
    ) -> Self {
        let raw = if expansions.is_empty() { taut.clone() } else { raw };
        Self { expansions, tiles, raw, taut, curve }
    }
}
