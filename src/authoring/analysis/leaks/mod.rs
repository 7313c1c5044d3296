//! Where an interior leaks into the void round it.
//!
//! Inside and void are told apart as "inside only" does it, by [`Baker::is_inside`]. A leak is
//! found by flying from a point inside to the void, and watching for where that answer turns.

mod crossing;
#[cfg(test)]
mod tests;

use glam::DVec3;
use voxwing_runtime::{BakeError, Baker, Navigation, Place, Progress, Query, Searcher};

use super::routes::{Answer, Question};
use crate::baking::Settings;
use crate::document::{Document, meshes};
pub use crossing::{Leak, excursion};

/// How many places in the void are flown to. Each draws its path through the leak that suits it.
const GOALS: usize = 48;
/// How many of the roomiest cells are asked whether they are inside.
const CELLS_ASKED: usize = 8192;
/// Leaks nearer together than this many voxels are one.
const SAME_LEAK_VOXELS: f64 = 16.0;

/// What a trace is asked.
#[derive(Clone, Debug)]
pub struct Search {
    settings: Settings,
    /// The first that is inside and free is taken.
    starts: Vec<DVec3>,
    /// Whether the designer chose the start, so that no other will do.
    is_start_fixed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub start: DVec3,
    /// The nearest to the start first. None if the void cannot be reached.
    pub leaks: Vec<Leak>,
}

#[derive(Debug, thiserror::Error)]
pub enum TraceError {
    #[error(transparent)]
    Bake(#[from] BakeError),
    #[error("the start is not in free space inside the level. Choose a point in a room")]
    BadStart,
    #[error("no free space sees mostly the fronts of faces, so the level has no inside to leak")]
    NoInside,
}

impl Search {
    /// For one agent, from `start`; without one, from a seed, a route's start or a spawn point, or
    /// else from the roomiest place inside that has walls round it.
    ///
    /// A leak is a matter of walls alone, so zones, seeds and "inside only" are left out.
    pub fn new(document: &Document, agent: usize, start: Option<DVec3>) -> Self {
        let Settings { volumes, agents, seeds, .. } = Settings::of(document);
        let agents = agents.into_iter().skip(agent).take(1).collect();
        let routes = document.routes().iter().map(|(_, route)| route.from);
        let spawns = meshes::spawns(document).into_iter().map(|spawn| spawn.position);
        let likely = || seeds.into_iter().chain(routes).chain(spawns).collect();
        Self {
            settings: Settings { volumes, agents, ..Settings::default() },
            starts: start.map_or_else(likely, |start| vec![start]),
            is_start_fixed: start.is_some(),
        }
    }

    /// Bakes `baker`'s obstacles with its own settings, and looks for ways out.
    pub fn run(self, baker: &mut Baker, progress: &Progress) -> Result<Trace, TraceError> {
        self.settings.apply(baker);
        let navigation = baker.bake(progress)?;
        let cells = roomiest_cells(&navigation);
        let voxel = finest_voxel(&navigation);
        let reach = navigation.agents()[0].radius + 2.0 * voxel;
        let spare = if self.is_start_fixed { &[] } else { &cells[..] };
        let rooms = spare.iter().take(CELLS_ASKED).filter(|&&cell| is_walled_in(&navigation, cell));
        let mut starts =
            self.starts.iter().chain(rooms).chain(spare).filter(|&&start| baker.is_inside(start));
        let start = starts.find_map(|&start| {
            navigation.nearest_free(0, start, reach).filter(|&free| baker.is_inside(free))
        });
        let failure = if self.is_start_fixed { TraceError::BadStart } else { TraceError::NoInside };
        let start = start.ok_or(failure)?;

        let mut searcher = Searcher::default();
        let found = goals(baker, &navigation, start, &cells).into_iter().filter_map(|goal| {
            let path = searcher.find_path(&navigation, &Query::new(start, goal)).ok()?;
            Leak::along(baker, path.points(), voxel)
        });
        let mut found: Vec<Leak> = found.collect();
        found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        // One wide opening is crossed in many places. The nearest crossing stands for them all.
        let is_first = |&(index, leak): &(usize, &Leak)| {
            !found[..index].iter().any(|nearer| {
                nearer.at.distance(leak.at) < SAME_LEAK_VOXELS * voxel
                    || share_an_opening(baker, &navigation, [nearer, leak])
            })
        };
        let leaks = found.iter().enumerate().filter(is_first);
        let leaks =
            leaks.map(|(_, it)| Leak { eye: viewpoint(baker, &navigation, it), ..it.clone() });
        Ok(Trace { start, leaks: leaks.collect() })
    }
}

/// Bakes, flies each route, and names those that go behind the scenes, with where they leave.
pub fn routes_that_leave(
    document: &Document,
    baker: &mut Baker,
) -> Result<Vec<(String, Leak)>, BakeError> {
    if document.routes().is_empty() {
        return Ok(Vec::new());
    }
    let (navigation, mut searcher) = (baker.bake(&Progress::default())?, Searcher::default());
    let exits = document.routes().iter().filter_map(|(_, route)| {
        let answer = Answer::new(&mut searcher, &navigation, Question::of(route));
        let leak = excursion(baker, answer.flight()?.points(), finest_voxel(&navigation))?;
        Some((route.name.clone(), leak))
    });
    Ok(exits.collect())
}

/// Whether geometry, and not the edge of the volumes, stops nearly every flight along an axis. The
/// air round a building also sees the fronts of faces, but is a poor place to start from.
fn is_walled_in(navigation: &Navigation, point: DVec3) -> bool {
    let (far, near) = (2.0 * longest_side(navigation), finest_voxel(navigation) / 2.0);
    let is_walled = |&way: &DVec3| {
        let stop = navigation.raycast(0, point, point + way * far);
        stop.is_some_and(|stop| navigation.locate(0, stop + way * near) == Place::Blocked)
    };
    DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter(is_walled).count() >= 5
}

/// Whether no wall stands between two leaks: the way in to one sees the way out of the other, and
/// they come out into the same void.
fn share_an_opening(baker: &Baker, navigation: &Navigation, leaks: [&Leak; 2]) -> bool {
    let [a, b] = leaks.map(|leak| *leak.points.last().unwrap_or(&leak.at));
    let sees = |from, to| navigation.raycast(0, from, to).is_none();
    (sees(leaks[0].eye, b) || sees(leaks[1].eye, a)) && !baker.is_inside(a.midpoint(b))
}

/// A place inside that sees a leak from far enough to show what is round it. The path itself
/// grazes the rim, and would fill the picture with one wall.
fn viewpoint(baker: &Baker, navigation: &Navigation, leak: &Leak) -> DVec3 {
    let back = leak.eye - leak.at;
    let farthest = back.length().max(longest_side(navigation) / 6.0);
    let steps =
        (0..27).map(|index| [index / 9, index / 3 % 3, index % 3].map(|it| f64::from(it - 1)));
    let directions = steps.map(DVec3::from).chain([back]).filter_map(DVec3::try_normalize);
    let eyes = directions.map(|direction| {
        let end = leak.at + direction * farthest;
        leak.at.lerp(navigation.raycast(0, leak.at, end).unwrap_or(end), 0.8)
    });
    let merit =
        |eye: &DVec3| eye.distance(leak.at) + (*eye - leak.at).dot(back.normalize_or_zero());
    let inside = eyes.chain([leak.eye]).filter(|&eye| baker.is_inside(eye));
    inside.max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(leak.eye)
}

fn longest_side(navigation: &Navigation) -> f64 {
    navigation.octrees().iter().map(|it| it.grid().size().max_element()).fold(0.0, f64::max)
}

/// In metres.
pub fn finest_voxel(navigation: &Navigation) -> f64 {
    navigation.octrees().iter().map(|it| it.grid().voxel_size()).fold(f64::INFINITY, f64::min)
}

/// The middle of each search cell, the largest first.
fn roomiest_cells(navigation: &Navigation) -> Vec<DVec3> {
    let mut cells = Vec::new();
    for octree in navigation.octrees() {
        let grid = octree.grid();
        cells.extend(navigation.cells(octree, &grid.bounds()).into_iter().map(|cell| {
            let space = grid.clip(&cell.voxels);
            (space.size().min_element() * grid.voxel_size(), grid.to_world(space.center()))
        }));
    }
    cells.sort_by(|a, b| b.0.total_cmp(&a.0));
    cells.into_iter().map(|(_, middle)| middle).collect()
}

/// Places in the void that can be reached from `start`, spread over the level.
fn goals(baker: &Baker, navigation: &Navigation, start: DVec3, cells: &[DVec3]) -> Vec<DVec3> {
    let spacing = longest_side(navigation) / 8.0;
    let reachable = cells.iter().filter(|&&cell| navigation.is_reachable(0, start, cell));
    let mut goals: Vec<DVec3> = Vec::new();
    for &cell in reachable.take(CELLS_ASKED) {
        let is_new = goals.iter().all(|goal| goal.distance(cell) > spacing);
        if goals.len() < GOALS && is_new && !baker.is_inside(cell) {
            goals.push(cell);
        }
    }
    goals
}
