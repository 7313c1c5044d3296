//! The widest way between two islands, and its narrowest place.
//!
//! A bake for a smaller radius offers some way, and widening it gives that way's true radius. If a
//! bake for that radius finds no other, then no way is more than two voxels wider: that is all that
//! a bake rounds by. Coarse voxels go first, so the level's own are usually baked just once.
//! A last bake, with that way plugged, looks for a rival that the rounding hid.

use glam::{DQuat, DVec3};
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::svo::Grid;
use voxwing_runtime::{Effect, Resolution, Volume, Zone};

use super::probe::{Probe, Trial};
use super::widen::{Way, widen};
use super::{Cause, Finding, Gap};
use crate::analysis::clearance::Touch;

/// Trials are no coarser or finer than these, unless the level itself is.
const TRIAL_LAYERS: [u8; 2] = [5, 8];
/// A point that is this many voxels farther than the radius from all geometry is in a free voxel:
/// half a diagonal to the voxel's centre, and the one voxel that a bake may round by.
const SURELY_FREE: f64 = 1.87;
/// The longest side, in voxels, of a local bake that tries a layer count on a gap.
const LOCAL_SIDE: f64 = 384.0;
/// A surface within this factor of the ball's radius counts as touching it.
const TOUCHING: f64 = 1.03;
/// A second way is worth naming if it has this share of the widest's radius.
const RIVAL: f64 = 0.9;

pub enum Outcome {
    /// The widest, and perhaps one that is nearly as wide.
    Ways(Vec<Way>),
    /// Nothing passes in this, the finest bake for radius 0.
    Sealed(Trial),
}

pub fn widest_ways(probe: &mut Probe, given: &Trial, ends: [DVec3; 2]) -> Outcome {
    let [coarsest, finest] = TRIAL_LAYERS;
    let mut stages = vec![
        regridded(probe, probe.radius / 2.0, |own| [own.min(coarsest), own]),
        regridded(probe, probe.radius / 4.0, |own| [own, own.max(finest)]),
    ];
    stages.dedup();
    let rounding = SURELY_FREE * probe.grids.iter().map(Grid::voxel_size).fold(0.0, f64::max);
    let ceiling = probe.radius + rounding;
    let mut search = Search { probe, given, ends, best: None, plug: None, sealed: given.clone() };
    stages.iter().for_each(|volumes| search.run(volumes, ceiling));
    // Before it is said that there is no opening at all, small ones get their chance.
    let last_resort = regridded(search.probe, 0.0, |own| [own, own.max(finest)]);
    if search.best.is_none() && !stages.contains(&last_resort) {
        search.run(&last_resort, rounding);
    }
    let Some(best) = search.best.take() else { return Outcome::Sealed(search.sealed) };
    let rival = stages.last().and_then(|volumes| search.rival_of(&best, volumes));
    let mut ways: Vec<Way> = [best].into_iter().chain(rival).collect();
    ways.sort_by(|a, b| b.radius().total_cmp(&a.radius()));
    let least = RIVAL * ways[0].radius();
    ways.retain(|way| way.radius() >= least);
    Outcome::Ways(ways)
}

/// A volume's resolution at another layer count, with its voxels halved or doubled.
pub fn with_layers(volume: &Volume, layers: u8) -> Resolution {
    match (volume.resolution, Grid::new(volume)) {
        (Resolution::VoxelSize(size), Ok(grid)) => {
            Resolution::VoxelSize(size * (f64::from(grid.layers()) - f64::from(layers)).exp2())
        }
        _ => Resolution::Layers(layers),
    }
}

/// The volumes with voxels of `wanted` metres or just under, within a range of layer counts.
fn regridded(probe: &Probe, wanted: f64, range: impl Fn(u8) -> [u8; 2]) -> Vec<Volume> {
    let regrid = |(volume, grid): (&Volume, &Grid)| {
        let [fewest, most] = range(grid.layers());
        let layers = f64::from(grid.layers()) + (grid.voxel_size() / wanted).log2().ceil();
        Volume {
            resolution: with_layers(volume, (layers as u8).clamp(fewest, most)),
            ..volume.clone()
        }
    };
    probe.settings.volumes.iter().zip(&probe.grids).map(regrid).collect()
}

fn finest_voxel(volumes: &[Volume]) -> f64 {
    let sizes = volumes.iter().filter_map(|volume| Some(Grid::new(volume).ok()?.voxel_size()));
    sizes.fold(f64::INFINITY, f64::min)
}

struct Search<'a, 'level> {
    probe: &'a mut Probe<'level>,
    given: &'a Trial,
    ends: [DVec3; 2],
    best: Option<Way>,
    /// Added to each trial.
    plug: Option<Zone>,
    sealed: Trial,
}

impl Search<'_, '_> {
    /// Tries just above the best radius so far, which usually ends the search, and then halfway to
    /// `ceiling`, which no way can exceed, so that many ways of rising width cost only a few bakes.
    fn run(&mut self, volumes: &[Volume], mut ceiling: f64) {
        let voxel = finest_voxel(volumes);
        let mut floor = self.best.as_ref().map_or(0.0, Way::radius);
        while floor < ceiling
            && let Some(reached) = self.attempt(volumes, floor, voxel)
        {
            floor = reached;
            if ceiling - floor > self.probe.radius.max(4.0 * voxel) / 2.0 {
                let middle = floor.midpoint(ceiling);
                match self.attempt(volumes, middle, voxel) {
                    Some(reached) => floor = reached,
                    None => ceiling = middle,
                }
            }
        }
    }

    /// Another way, from a bake in which any that is as wide as `best` is surely open. A gap that
    /// only the voxels close is answer enough.
    fn rival_of(&mut self, best: &Way, volumes: &[Volume]) -> Option<Way> {
        if best.radius() > self.probe.radius {
            return None;
        }
        let voxel = finest_voxel(volumes);
        self.plug = Some(Zone {
            name: "plug".into(),
            center: best.center,
            size: DVec3::splat(2.0 * best.radius().max(voxel)),
            rotation: DQuat::IDENTITY,
            effect: Effect::NoFly,
        });
        self.attempt(volumes, (best.radius() - SURELY_FREE * voxel).max(0.0), voxel)?;
        self.best.take()
    }

    /// If a bake for this radius has a way: the next radius that is worth trying. A bake that is
    /// refused as too large has none.
    fn attempt(&mut self, volumes: &[Volume], radius: f64, voxel: f64) -> Option<f64> {
        let trial = self.probe.bake(|settings| {
            settings.volumes = volumes.to_vec();
            settings.agents[0].radius = radius;
            settings.zones.extend(self.plug.clone());
        });
        let trial = trial.ok()?;
        let Some(path) = trial.path(&self.probe.geometry, self.ends, radius + 4.0 * voxel) else {
            if radius == 0.0 && self.ends.iter().all(|&end| trial.island_at(end).is_some()) {
                self.sealed = trial;
            }
            return None;
        };
        let step = self.probe.voxel_size_at(self.ends[0]) / 2.0;
        let way = widen(self.probe, self.given.between_islands(&path, step));
        let reached = way.radius().max(radius + voxel / 2.0);
        if self.best.as_ref().is_none_or(|best| way.radius() > best.radius()) {
            self.best = Some(way);
        }
        Some(reached)
    }
}

pub fn describe(probe: &mut Probe, way: &Way) -> Finding {
    let (center, radius) = (way.center, way.radius());
    let touches = holding(probe.geometry.around(center, radius * TOUCHING));
    let volume = probe.nearest_volume(center).0;
    let grid = probe.grids[volume];
    let local = grid.to_local(center);
    let to_edge = local.min(grid.extent() - local).min_element() * grid.voxel_size();
    let mut contacts: Vec<DVec3> = Vec::new();
    for touch in &touches {
        if contacts.iter().all(|known| known.distance(touch.point) > radius / 2.0) {
            contacts.push(touch.point);
        }
    }
    let gap = Gap {
        radius,
        is_at_edge: to_edge < 0.01 * radius && !touches.iter().any(|it| is_opposed(it, &touches)),
        contacts,
        way: way.points.clone(),
        volume: probe.document.volumes().ids().nth(volume),
        voxel_size: grid.voxel_size(),
        opens_at: (radius > probe.radius).then(|| layers_that_open(probe, &grid, way)).flatten(),
    };
    let mut ids: Vec<_> = touches.iter().map(|touch| touch.item).collect();
    ids.sort();
    probe.finding(Cause::Gap(gap), center, squarely(way.heading, &touches), ids)
}

/// A heading that is level unless it is steep, and that runs between the sides and not at one.
fn squarely(heading: DVec3, touches: &[Touch]) -> DVec3 {
    let heading = heading.normalize_or(DVec3::X);
    let level = if heading.y.abs() < 0.7 { heading.with_y(0.0) } else { heading };
    let along = |heading: DVec3, touch: &Touch| {
        heading.reject_from_normalized((touch.point - touch.from).normalize_or_zero())
    };
    touches.iter().fold(level, along).normalize_or(heading)
}

/// A ball between two jambs may also rest on the floor, which is not what holds it.
fn holding(touches: Vec<Touch>) -> Vec<Touch> {
    let opposed: Vec<_> = touches.iter().filter(|it| is_opposed(it, &touches)).copied().collect();
    if opposed.is_empty() { touches } else { opposed }
}

fn is_opposed(touch: &Touch, others: &[Touch]) -> bool {
    let outward = |touch: &Touch| (touch.point - touch.from).normalize_or_zero();
    others.iter().any(|other| outward(touch).dot(outward(other)) < -0.99)
}

/// The lowest layer count that opens a way, by baking only the box round it on the same lattice.
fn layers_that_open(probe: &mut Probe, grid: &Grid, way: &Way) -> Option<u8> {
    let around = Aabb::from_points(way.points.iter().map(|&point| grid.to_local(point))).grown(2.0);
    let part = Aabb::new(around.min.floor().max(DVec3::ZERO), around.max.ceil().min(grid.extent()));
    let ends = [*way.points.first()?, *way.points.last()?];
    (grid.layers() + 1..=Grid::MAX_LAYERS).find(|layers| {
        let parts = f64::from(1 << (layers - grid.layers()));
        let voxel = grid.voxel_size() / parts;
        if way.radius() - probe.radius >= SURELY_FREE * voxel {
            return true;
        }
        let local = Volume {
            name: "gap".into(),
            center: grid.to_world(part.center()),
            size: part.size() * grid.voxel_size(),
            rotation: grid.rotation(),
            resolution: Resolution::VoxelSize(voxel),
        };
        part.size().max_element() * parts <= LOCAL_SIDE
            && (probe
                .bake(|settings| (settings.volumes, settings.inside_only) = (vec![local], false)))
            .is_ok_and(|trial| trial.path(&probe.geometry, ends, way.radius()).is_some())
    })
}
