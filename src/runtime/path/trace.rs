//! A search laid open, for Voxwing's own editor. None of this is a promise to games.

use glam::DVec3;

use super::search::Visit;
use super::{PathError, Query, Searcher};
use crate::Navigation;

/// One cell that the search took up.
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
        let entry =
            |visit: &Visit| layout.octree(visit.volume).grid().to_world(visit.point.as_dvec3());
        let expansions = self.search.expansions().map(|(side, visit, before)| {
            let octree = layout.octree(visit.volume);
            let space = octree.grid().clip(&octree.graph.bounds(visit.cell).voxels());
            let corners = space.corners().map(|corner| octree.grid().to_world(corner));
            Expansion { from_goal: side == 1, corners, step: [entry(before), entry(visit)] }
        });
        let expansions: Vec<_> = expansions.collect();
        let mut raw: Vec<_> = self.search.trail(0).map(entry).collect();
        raw.reverse();
        raw.extend(self.search.trail(1).map(entry));
        Ok(Trace {
            raw: if expansions.is_empty() { taut.clone() } else { raw },
            expansions,
            taut,
            curve,
        })
    }
}
