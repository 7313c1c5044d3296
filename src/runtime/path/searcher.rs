//! Answers one query after another, reusing its memory.

use glam::DVec3;

use super::corridor::Corridor;
use super::search::{End, Search};
use super::{Path, PathError, Query, curve, taut};
use crate::Navigation;
use crate::navigation::Located;
use crate::svo::Octree;

/// The scratch memory of path queries. Keep one for each thread: once it has grown to fit, a query
/// allocates nothing. It may be used with any [`Navigation`].
#[derive(Default)]
pub struct Searcher {
    search: Search,
    corridor: Corridor,
    points: Vec<DVec3>,
    spare: Vec<DVec3>,
}

impl Searcher {
    /// A short path that starts and ends at the points asked for, stays inside the volumes and
    /// touches no blocked voxel. One is found whenever free voxels join the ends through faces.
    pub fn find_path(
        &mut self,
        navigation: &Navigation,
        query: &Query,
    ) -> Result<Path<'_>, PathError> {
        if query.agent >= navigation.agents().len() {
            return Err(PathError::UnknownAgent);
        }
        let snapped = |point| {
            let moved =
                (query.snap > 0.0).then(|| navigation.nearest_free(query.agent, point, query.snap));
            moved.flatten().unwrap_or(point)
        };
        let (from, to) = (snapped(query.from), snapped(query.to));
        let start = navigation.owner(query.agent, from).ok_or(PathError::StartOutside)?;
        let goal = navigation.owner(query.agent, to).ok_or(PathError::GoalOutside)?;
        if start.is_blocked() {
            return Err(PathError::StartBlocked);
        }
        if goal.is_blocked() {
            return Err(PathError::GoalBlocked);
        }
        let (octree, ends) = navigation
            .octrees_of(query.agent)
            .filter_map(|octree| Some((octree, joined_ends(octree, from, to)?)))
            .min_by(|a, b| a.0.grid().voxel_size().total_cmp(&b.0.grid().voxel_size()))
            .ok_or(PathError::Unreachable)?;

        self.find_within(octree, ends, query)?;
        self.points.iter_mut().for_each(|point| *point = octree.grid().to_world(*point));
        // The ends have been to voxel space and back; give them back to the bit.
        let last = self.points.len() - 1;
        (self.points[0], self.points[last]) = (from, to);
        Ok(Path { points: &self.points })
    }

    /// Leaves the path in `points`, in voxel space.
    fn find_within(
        &mut self,
        octree: &Octree,
        [start, goal]: [End; 2],
        query: &Query,
    ) -> Result<(), PathError> {
        self.points.clear();
        if start.cell == goal.cell || octree.is_clear(start.point, goal.point) {
            self.points.extend([start.point, goal.point]);
            return Ok(());
        }
        let chain =
            self.search.run(&octree.graph, [start, goal], query.budget.unwrap_or(u32::MAX))?;
        self.corridor.thread(octree, chain, start.point, goal.point, &mut self.points);
        taut::pull(octree, &mut self.points);
        if query.smooth {
            curve::sample(octree, &self.points, &mut self.spare);
            std::mem::swap(&mut self.points, &mut self.spare);
        }
        Ok(())
    }
}

/// The cells of two points, if both are free and on one island of this octree.
fn joined_ends(octree: &Octree, from: DVec3, to: DVec3) -> Option<[End; 2]> {
    let end = |world| {
        let point =
            octree.grid().enter(world).filter(|&point| !Located { octree, point }.is_blocked())?;
        let voxel = octree.grid().voxel_at(point);
        Some(End { point, cell: octree.graph.cell_at(octree.tiles.at(voxel), voxel)? })
    };
    let (start, goal) = (end(from)?, end(to)?);
    (octree.graph.island(start.cell) == octree.graph.island(goal.cell)).then_some([start, goal])
}
