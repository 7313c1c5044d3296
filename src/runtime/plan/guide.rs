//! From the stages of a search over regions to a guide for the search over cells.

use glam::Vec3A;

use super::corridor::Corridor;
use super::heuristic::{Heuristic, Metric};
use super::region_search::Stage;
use crate::geometry::Aabb;
use crate::space::{Spot, View};

/// A search with no guide finds a shorter path, and on most ways it is quick enough. But it floods
/// the space in which a way could be shorter, and that grows with the way's length and with how much
/// longer than the straight line it is. It is guided past any of these pairs, in voxels.
const FLOODING: [[f32; 2]; 3] = [[900.0, 0.0], [320.0, 16.0], [0.0, 128.0]];
/// A way through no more mixed tiles than this has few cells to flood, however long it is.
const FEW_TILES: usize = 6;

/// One region of a guide.
#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    pub volume: u32,
    pub tile: u32,
    pub region: u32,
    /// The number of the portal by which it is entered.
    pub portal: Option<u32>,
    /// Toward where it is left.
    pub heuristic: Heuristic,
    /// The cost from there to the goal.
    pub rest: f32,
}

#[derive(Default)]
pub(super) struct Guide {
    pub waypoints: Vec<Waypoint>,
    /// Whether the way is too long or too winding to be searched without it.
    pub is_needed: bool,
    /// Where each stage is left, in its own voxel space.
    exits: Vec<Vec3A>,
}

impl Guide {
    pub fn plan(
        &mut self,
        space: View,
        stages: &[Stage],
        ends: &[Spot; 2],
        corridor: &mut Corridor,
    ) {
        let (layout, goal) = (&space.layout, &ends[1]);
        // The search placed each point before it knew the next, so they are placed again.
        self.exits.clear();
        let mut done = 0;
        for run in stages.chunk_by(|a, b| a.volume == b.volume) {
            done += run.len();
            let beyond =
                stages.get(done).map(|it| layout.grid(it.volume).to_world(it.point.as_dvec3()));
            let last = beyond.map_or(goal.point, |it| layout.grid(run[0].volume).to_local(it));
            let openings = run[1..]
                .iter()
                .map(|it| Aabb::new(it.opening.min.as_dvec3(), it.opening.max.as_dvec3()));
            self.exits.extend(
                corridor.through([run[0].point.as_dvec3(), last], openings).map(|it| it.as_vec3a()),
            );
        }

        self.waypoints.clear();
        let (mut rest, mut length, mut mixed_tiles) = (0.0, 0.0, 0);
        for (index, &Stage { volume, tile, region, point, portal, .. }) in
            stages.iter().enumerate().rev()
        {
            let (member, exit) = (layout.member(volume), self.exits[index]);
            let per_voxel = member.scale * space.factor(volume, tile, region);
            let metric = Metric::new(space, volume);
            let heuristic = Heuristic::toward(exit, metric, per_voxel);
            self.waypoints.push(Waypoint { volume, tile, region, portal, heuristic, rest });
            let is_same_volume = index > 0 && stages[index - 1].volume == volume;
            let entry = if is_same_volume { self.exits[index - 1] } else { point };
            let detour = stages.get(index + 1).map_or(0.0, |next| next.detour);
            rest += per_voxel * (metric.distance(entry, exit) + detour);
            length += member.scale * (entry.distance(exit) + detour);
            mixed_tiles += usize::from(!member.graph.nodes[tile as usize].is_whole);
        }
        self.waypoints.reverse();
        let excess = (length - layout.span(ends)).max(0.0);
        let floods = |&[long, winding]: &[f32; 2]| length >= long && excess >= winding;
        self.is_needed =
            FLOODING.iter().any(floods) && (mixed_tiles > FEW_TILES || excess >= FLOODING[2][1]);
    }
}
