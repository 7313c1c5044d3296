//! Trial bakes of a level for one agent, each with something changed.

use glam::DVec3;
use voxwing_runtime::svo::Grid;
use voxwing_runtime::{Agent, Baker, Navigation, Place, Progress, Query, Searcher};

use super::{Cause, Culprit, Finding};
use crate::analysis::clearance::Geometry;
use crate::baking::{Settings, baker_for};
use crate::document::{Document, ItemId};

pub struct Probe<'a> {
    pub document: &'a Document,
    pub geometry: Geometry<'a>,
    /// The level's, for the one agent and without seeds.
    pub settings: Settings,
    /// One for each volume.
    pub grids: Vec<Grid>,
    pub radius: f64,
    baker: Baker,
    progress: &'a Progress,
}

/// A bake, as one agent sees it.
#[derive(Clone)]
pub struct Trial {
    pub navigation: Navigation,
    pub agent: usize,
}

impl<'a> Probe<'a> {
    pub fn new(
        document: &'a Document,
        radius: f64,
        progress: &'a Progress,
    ) -> Result<Self, String> {
        let agents = vec![Agent { name: "probe".into(), radius }];
        let settings = Settings { agents, seeds: Vec::new(), ..Settings::of(document) };
        let grids: Result<Vec<_>, _> = settings.volumes.iter().map(Grid::new).collect();
        let grids = grids.map_err(|cause| format!("a volume cannot be baked: {cause}"))?;
        if grids.is_empty() {
            return Err("the level has no volume".to_owned());
        }
        let (geometry, baker) = (Geometry::with_shut_zones(document), baker_for(document)?);
        Ok(Self { document, geometry, settings, grids, radius, baker, progress })
    }

    pub fn bake(&mut self, change: impl FnOnce(&mut Settings)) -> Result<Trial, String> {
        let mut settings = self.settings.clone();
        change(&mut settings);
        settings.apply(&mut self.baker);
        let navigation = self.baker.bake(self.progress).map_err(|error| error.to_string())?;
        Ok(Trial { navigation, agent: 0 })
    }

    /// The index of the volume that a point belongs to, or else of the nearest, and its nearest
    /// point there.
    pub fn nearest_volume(&self, point: DVec3) -> (usize, DVec3) {
        let nearest = self.grids.iter().map(|grid| clamp_into(grid, point)).enumerate();
        let rank = |&(index, inside): &(usize, DVec3)| {
            (inside.distance(point), self.grids[index].voxel_size())
        };
        let nearer = |a, b| if rank(&b) < rank(&a) { b } else { a };
        nearest.reduce(nearer).unwrap_or((0, point))
    }

    /// Whether a point sees mostly the backs of faces.
    pub fn is_behind(&self, point: DVec3) -> bool {
        self.baker.is_behind(point)
    }

    pub fn voxel_size_at(&self, point: DVec3) -> f64 {
        self.grids[self.nearest_volume(point).0].voxel_size()
    }

    /// A length that is large to this agent and small to this level.
    pub fn scale(&self) -> f64 {
        (3.0 * self.radius).max(self.grids[0].size().max_element() / 16.0)
    }

    /// Its eye is chosen later.
    pub fn finding(
        &self,
        cause: Cause,
        place: DVec3,
        heading: DVec3,
        ids: impl IntoIterator<Item = ItemId>,
    ) -> Finding {
        let mut culprits: Vec<Culprit> = Vec::new();
        for id in ids {
            if culprits.iter().all(|known| known.id != id) {
                let name = self.document.name_of(id).unwrap_or_default().to_owned();
                culprits.push(Culprit { id, name });
            }
        }
        Finding { cause, place, eye: place, heading: heading.normalize_or(DVec3::X), culprits }
    }

    pub fn volume_id(&self, index: usize) -> Option<ItemId> {
        self.document.volumes().ids().nth(index).map(ItemId::from)
    }

    pub fn zone_id(&self, index: usize) -> Option<ItemId> {
        self.document.zones().ids().nth(index).map(ItemId::from)
    }
}

/// A point inside comes back exactly as it is.
pub fn clamp_into(grid: &Grid, point: DVec3) -> DVec3 {
    let local = grid.to_local(point);
    let inside = local.clamp(DVec3::ZERO, grid.extent());
    if inside == local { point } else { grid.to_world(inside) }
}

impl Trial {
    pub fn locate(&self, point: DVec3) -> Place {
        self.navigation.locate(self.agent, point)
    }

    pub fn island_at(&self, point: DVec3) -> Option<u32> {
        self.navigation.island_at(self.agent, point)
    }

    pub fn joins(&self, [from, to]: [DVec3; 2]) -> bool {
        self.navigation.is_reachable(self.agent, from, to)
    }

    /// The taut path. An end that is blocked here may move, but not so far as to pass a wall.
    pub fn path(&self, geometry: &Geometry, ends: [DVec3; 2], leeway: f64) -> Option<Vec<DVec3>> {
        let [from, to] = ends.map(|end| {
            self.navigation.nearest_free(self.agent, end, 0.99 * geometry.clearance(end, leeway))
        });
        let mut query = Query::new(from?, to?);
        query.agent = self.agent;
        let found = Searcher::default().find_path(&self.navigation, &query).ok()?.points().to_vec();
        let mut points = [&ends[..1], &found, &ends[1..]].concat();
        points.dedup();
        Some(points)
    }

    /// The part of a polyline from where it last leaves its start's island to where it then first
    /// reaches its goal's.
    pub fn between_islands(&self, points: &[DVec3], step: f64) -> Vec<DVec3> {
        let samples = sampled(points, step);
        let islands: Vec<_> = samples.iter().map(|&(_, point)| self.island_at(point)).collect();
        let first = islands.iter().rposition(|it| Some(it) == islands.first()).unwrap_or(0);
        let reaches = islands[first..].iter().position(|it| Some(it) == islands.last());
        let ((leaves, from), (arrives, to)) =
            (samples[first], samples[first + reaches.unwrap_or(0)]);
        [&[from], &points[leaves + 1..arrives + 1], &[to]].concat()
    }
}

/// Points at most `step` apart along a polyline, each with the index of the corner before it.
pub fn sampled(points: &[DVec3], step: f64) -> Vec<(usize, DVec3)> {
    let along = points.array_windows().enumerate().flat_map(|(index, &[from, to])| {
        let steps = (from.distance(to) / step).ceil().clamp(1.0, 1e5) as u32;
        (0..steps).map(move |at| (index, from.lerp(to, f64::from(at) / f64::from(steps))))
    });
    along.chain(points.last().map(|&end| (points.len().saturating_sub(2), end))).collect()
}
