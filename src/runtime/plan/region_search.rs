//! A* over regions and their portals. It reads no tile but those of the two ends.
//!
//! Its path is only a sketch, since it takes a portal to be open all over and the way through a
//! region to be straight, or longer by a known [detour](crate::space::Detours). But each step of it
//! can be flown, so it tells the search over cells which tiles to read, and where to head in each.

use glam::Vec3A;

use super::PathError;
use super::frontier::{OpenList, SparseMap};
use super::heuristic::Heuristic;
use crate::space::{Airspace, CellBox, Flood, NO_PORT, Spot, View};

/// How much the heuristic counts for. See [`cell_search`](super::cell_search).
const WEIGHT: f32 = 1.02;

/// In a tile of more cells, measuring the ways from an end to the ports takes longer than it saves.
const MOST_FLOODED: u32 = 300;

/// A region on the way, and how it is entered.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub volume: u32,
    pub tile: u32,
    pub region: u32,
    /// In the volume's voxel space: the portal or the join, and the best point of it.
    pub opening: CellBox,
    pub point: Vec3A,
    /// What a winding region before it added to the straight line, in its voxels.
    pub detour: f32,
    /// The portal's number, and its port in this region.
    pub portal: Option<u32>,
    port: u8,
}

impl Stage {
    /// A stage in the region of `spot` that no portal leads to: the start, or a join's far side.
    fn without_portal(spot: &Spot, opening: CellBox, point: Vec3A) -> Self {
        let Spot { volume, tile, region, .. } = *spot;
        Self { volume, tile, region, opening, point, detour: 0.0, portal: None, port: NO_PORT }
    }
}

/// The best known way into a region. Costs are in voxels of the finest volume.
#[derive(Clone, Copy)]
struct Visit {
    stage: Stage,
    parent: Option<u32>,
    cost: f32,
    /// Its cost plus the heuristic.
    estimate: f32,
    is_closed: bool,
}

/// A search that can be paused, and its scratch memory.
#[derive(Default)]
pub(super) struct RegionSearch {
    /// A straight region is visited once. A winding one is visited once for each portal into it.
    visits: SparseMap<Visit>,
    open: OpenList,
    /// For each volume.
    heuristics: Vec<Heuristic>,
    /// From the start, and from the goal, to each port of its region if that is winding.
    end_detours: [Vec<f32>; 2],
    flood: Flood,
    /// The cost of the best whole way so far, and its last visit.
    best: Option<(f32, u32)>,
    /// From the start's region to the goal's, once the search has ended.
    pub stages: Vec<Stage>,
}

impl RegionSearch {
    /// The ends must be on one island. `None` if their tiles cannot be read.
    pub fn begin(&mut self, space: View, ends: &[Spot; 2]) -> Option<()> {
        let layout = &space.layout;
        for (end, detours) in ends.iter().zip(&mut self.end_detours) {
            let graph = layout.graph(end.volume);
            detours.clear();
            let is_winding = !graph.region(end.tile, end.region).detours.is_straight();
            if is_winding && graph.tile(end.tile).cell_count <= MOST_FLOODED {
                let cells = graph.cells(end.tile, space.reader)?;
                detours.extend(self.flood.detours_to_ports(&cells, end.cell, end.point.as_vec3a()));
            }
        }
        self.visits.clear();
        self.visits.reserve(layout.region_count + layout.portal_count);
        self.open.clear();
        self.best = None;
        self.heuristics.clear();
        let goal = layout.world(&ends[1]);
        self.heuristics.extend(layout.grids().map(|(it, _)| Heuristic::new(space, it, goal)));
        let point = ends[0].point.as_vec3a();
        let stage = Stage::without_portal(&ends[0], CellBox::point(point), point);
        self.offer(region_key(&space, &stage), stage, None, 0.0);
        Some(())
    }

    /// Goes on until it has the best way, or has spent the budget.
    pub fn advance(
        &mut self,
        space: &Airspace,
        goal: &Spot,
        budget: &mut u32,
    ) -> Result<(), PathError> {
        while let Some((rank, current)) = self.open.peek() {
            if self.best.is_some_and(|(cost, _)| rank >= cost) {
                break;
            }
            if self.visits[current].is_closed {
                self.open.pop();
                continue;
            }
            *budget = budget.checked_sub(1).ok_or(PathError::BudgetSpent)?;
            self.open.pop();
            self.visits[current].is_closed = true;
            self.expand(space, current, goal);
        }
        let last = self.best.ok_or(PathError::Unreachable)?.1;
        let trail = std::iter::successors(Some(last), |&visit| self.visits[visit].parent);
        self.stages.clear();
        self.stages.extend(trail.map(|visit| self.visits[visit].stage));
        self.stages.reverse();
        Ok(())
    }

    fn expand(&mut self, space: &Airspace, current: u32, goal: &Spot) {
        let Visit { stage: from, cost, parent, .. } = self.visits[current];
        let (layout, member) = (&*space.layout, space.layout.member(from.volume));
        let (graph, Heuristic { target, metric, .. }) =
            (&*member.graph, self.heuristics[from.volume as usize]);
        let per_voxel = member.scale * space.factor(from.volume, from.tile, from.region);
        // Two portals' boxes may touch where the region between them is a voxel thick.
        let cost_to = |point: Vec3A, detour: f32| {
            cost + per_voxel * (metric.distance(from.point, point) + detour).max(1.0)
        };
        let end_detour =
            |detours: &[f32], port: u8| *detours.get(usize::from(port)).unwrap_or(&0.0);

        if [from.volume, from.tile, from.region] == goal.address()[..3] {
            let cost = cost_to(target, end_detour(&self.end_detours[1], from.port));
            if self.best.is_none_or(|(best, _)| cost < best) {
                self.best = Some((cost, current));
            }
        }
        let detours = &graph.region(from.tile, from.region).detours;
        for (number, portal, tile) in graph.exits(from.tile, from.region) {
            let ([exit, port], region) = (portal.ports, portal.regions[1]);
            let key = match graph.region(tile, region).detours.is_straight() {
                true => member.first_region + graph.region_number(tile, region),
                false => layout.region_count + member.first_portal + number,
            };
            if self.visits.find(key).is_some_and(|known| self.visits[known].is_closed)
                || space.factor(from.volume, tile, region).is_infinite()
            {
                continue;
            }
            let detour = match parent {
                Some(_) => detours.between(from.port, exit),
                None => end_detour(&self.end_detours[0], exit),
            };
            let (opening, volume) = (portal.opening(), from.volume);
            let point = opening.crossing(from.point, target);
            let stage =
                Stage { volume, tile, region, opening, point, detour, portal: Some(number), port };
            self.offer(key, stage, Some(current), cost_to(point, detour));
        }
        for (_, join) in layout.joins_from([from.volume, from.tile, from.region]) {
            let Spot { volume, tile, region, .. } = join.to;
            if space.factor(volume, tile, region).is_finite() {
                let exit = join.openings[0].crossing(from.point, target);
                let (point, gap) = layout.across(join, exit);
                let stage = Stage::without_portal(&join.to, join.openings[1], point);
                self.offer(region_key(space, &stage), stage, Some(current), cost_to(exit, gap));
            }
        }
    }

    /// Opens a way into a region, unless one as good is known.
    #[inline]
    fn offer(&mut self, key: u32, stage: Stage, parent: Option<u32>, cost: f32) {
        let heuristic = self.heuristics[stage.volume as usize].from(stage.point);
        let visit = Visit { stage, parent, cost, estimate: cost + heuristic, is_closed: false };
        let index = match self.visits.find(key) {
            Some(known) if self.visits[known].is_closed => return,
            Some(known) if self.visits[known].estimate <= visit.estimate => return,
            Some(known) => {
                self.visits[known] = visit;
                known
            }
            None => self.visits.add(key, visit),
        };
        self.open.push(cost + WEIGHT * heuristic, index);
    }
}

fn region_key(space: &Airspace, stage: &Stage) -> u32 {
    let member = space.layout.member(stage.volume);
    member.first_region + member.graph.region_number(stage.tile, stage.region)
}
