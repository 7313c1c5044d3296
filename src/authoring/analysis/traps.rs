//! Traps: space that a craft with a turning radius can enter and not leave.
//!
//! A *pose* is a place and a heading. A craft is safe on any level circle that fits, so a flood over
//! poses from all such circles finds each pose that it can be in. Flight can be run backwards: it
//! can get back to a circle from a pose exactly if it can come from one to the opposite pose. So one
//! flood answers both questions, and a place is a trap if it is entered, but never from two opposite
//! sides.
//!
//! ```text
//!   through a tunnel      ---> o <---     entered both ways: safe
//!   in a narrow dead end  ---> o  |       entered one way: a trap
//! ```
//!
//! As in hybrid A* (Dolgov and others, 2008), poses are exact, and a grid keeps the first that comes
//! to each cell with each heading. It is an approximation: the craft turns only in level flight and
//! climbs only in a straight line, so a way out by a climbing turn or a loop is missed, and so may be
//! a way narrower than a cell.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use glam::{DAffine3, DVec3, IVec3};
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::{Limits, Navigation, Place, Progress};

/// One bit of a `u32` each. A move turns by one, and so is a fifth of the turning radius long.
const HEADINGS: u32 = 32;
/// More of the level than this is not examined at once.
const MOST_CELLS: f64 = 120_000.0;
/// The least number of cells from the floor of the volumes to their ceiling.
const FEWEST_LAYERS: f64 = 6.0;
/// In degrees. A steeper move would be no longer than a cell is high.
const STEEPEST: f64 = 45.0;

pub struct Traps {
    /// The part of the level that was examined, if that is not all of it.
    pub window: Option<Aabb>,
    /// The largest first.
    pub pockets: Vec<Pocket>,
    grid: Grid,
}

/// Cells that are traps, and touch.
pub struct Pocket {
    cells: Vec<IVec3>,
    pub bounds: Aabb,
    /// Whether it is longer than the corner of a room, which is a trap to any such craft.
    pub is_dead_end: bool,
}

#[derive(Clone, Copy)]
struct Grid {
    origin: DVec3,
    cell: DVec3,
    counts: IVec3,
}

impl Grid {
    fn cell_at(&self, point: DVec3) -> IVec3 {
        ((point - self.origin) / self.cell).floor().as_ivec3()
    }

    fn index(&self, cell: IVec3) -> Option<usize> {
        let is_inside = cell.cmpge(IVec3::ZERO).all() && cell.cmplt(self.counts).all();
        is_inside.then(|| ((cell.y * self.counts.z + cell.z) * self.counts.x + cell.x) as usize)
    }

    fn center(&self, cell: IVec3) -> DVec3 {
        self.origin + (cell.as_dvec3() + 0.5) * self.cell
    }

    /// In the order of their indices.
    fn cells(self) -> impl Iterator<Item = IVec3> {
        let IVec3 { x, y, z } = self.counts;
        (0..x * y * z).map(move |index| IVec3::new(index % x, index / (x * z), index / x % z))
    }
}

impl Traps {
    /// In a large level, only the part round `focus` is examined. `None` if the agent can turn on the
    /// spot, or the work was cancelled.
    pub fn find(
        navigation: &Navigation,
        agent: usize,
        limits: Limits,
        focus: DVec3,
        progress: &Progress,
    ) -> Option<Self> {
        let radius = Some(limits.tightest_turn()).filter(|&radius| radius > 0.0)?;
        let level = bounds_of(navigation)?;
        let step = radius * TAU / f64::from(HEADINGS);
        let cell = DVec3::new(step, step.min(level.size().y / FEWEST_LAYERS), step);
        let window = window_round(focus, &level, cell);
        let counts = (window.size() / cell).ceil().as_ivec3().max(IVec3::ONE);
        let grid = Grid { origin: window.center() - counts.as_dvec3() * cell / 2.0, cell, counts };

        let mut flood = Flood::new(navigation, agent, limits, grid);
        for cell in grid.cells() {
            let center = grid.center(cell);
            // What lies beyond the window is unknown, and taken to be open.
            let beyond = |side: IVec3| {
                grid.index(cell + side).is_none() && level.contains_point(grid.center(cell + side))
            };
            match sides().any(beyond) {
                true => flood.enter_from_all_sides(center),
                false => flood.circle_round(center),
            }
            flood.spread(progress);
        }
        let pockets = pockets(flood.traps(), grid, radius);
        let window = (window != level).then_some(window);
        (!progress.is_cancelled()).then_some(Self { window, pockets, grid })
    }

    /// The pocket that a point is in.
    #[cfg(test)]
    fn at(&self, point: DVec3) -> Option<&Pocket> {
        self.pockets.iter().find(|pocket| pocket.cells.contains(&self.grid.cell_at(point)))
    }

    /// The outer faces of a pocket's cells, each anticlockwise from outside.
    pub fn skin<'a>(&'a self, pocket: &'a Pocket) -> impl Iterator<Item = [DVec3; 4]> {
        let is_outside = |cell: IVec3| {
            pocket.cells.binary_search_by_key(&cell.to_array(), IVec3::to_array).is_err()
        };
        pocket.cells.iter().flat_map(move |&cell| {
            sides().filter(move |&side| is_outside(cell + side)).map(move |side| {
                let normal = side.as_dvec3();
                let along = DVec3::new(normal.y, normal.z, normal.x);
                let across = normal.cross(along);
                [along + across, across - along, -along - across, along - across]
                    .map(|corner| self.grid.center(cell) + (normal + corner) * self.grid.cell / 2.0)
            })
        })
    }
}

fn sides() -> impl Iterator<Item = IVec3> {
    IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis])
}

fn bounds_of(navigation: &Navigation) -> Option<Aabb> {
    let bounds = navigation.volumes().into_iter().map(|volume| {
        let place = DAffine3::from_rotation_translation(volume.rotation, volume.center);
        Aabb::from_center_size(DVec3::ZERO, volume.size).transformed(&place)
    });
    bounds.reduce(|all, one| all.union(&one))
}

/// The level, with its longest sides cut down until it has few enough cells.
fn window_round(focus: DVec3, level: &Aabb, cell: DVec3) -> Aabb {
    let mut counts = (level.size() / cell).ceil();
    if counts.element_product() <= MOST_CELLS {
        return *level;
    }
    while counts.element_product() > MOST_CELLS {
        // Traps are long and low, so height is given up first.
        let longest = (counts * DVec3::new(1.0, 4.0, 1.0)).max_position();
        counts[longest] = (0.9 * counts[longest]).floor();
    }
    let size = (counts * cell).min(level.size());
    let center = focus.max(level.min + size / 2.0).min(level.max - size / 2.0);
    Aabb::from_center_size(center, size)
}

struct Flood<'a> {
    navigation: &'a Navigation,
    agent: usize,
    radius: f64,
    grid: Grid,
    /// For each heading: the moves from it, each with the heading that it ends on.
    moves: Vec<Vec<(DVec3, u32)>>,
    /// For each cell, a bit for each heading with which it has been entered.
    entered: Vec<u32>,
    open: VecDeque<(DVec3, u32)>,
}

fn direction(heading: f64) -> DVec3 {
    let (sine, cosine) = (heading * TAU / f64::from(HEADINGS)).sin_cos();
    DVec3::new(cosine, 0.0, sine)
}

impl<'a> Flood<'a> {
    fn new(navigation: &'a Navigation, agent: usize, limits: Limits, grid: Grid) -> Self {
        let (step, rise) = (grid.cell.x, grid.cell.y);
        let run = (rise / limits.max_climb.min(STEEPEST).to_radians().tan()).max(step);
        let moves_from = |heading: u32| {
            let toward = |turn: f64| direction(f64::from(heading) + turn);
            // Straight on must leave the cell even along its diagonal.
            let mut moves = vec![
                (toward(0.0) * step * 1.42, heading),
                (toward(0.5) * step, (heading + 1) % HEADINGS),
                (toward(-0.5) * step, (heading + HEADINGS - 1) % HEADINGS),
            ];
            let slopes = [rise, -rise].into_iter().filter(|_| run.is_finite());
            moves.extend(slopes.map(|rise| ((toward(0.0) * run).with_y(rise), heading)));
            moves
        };
        let (radius, moves) = (limits.tightest_turn(), (0..HEADINGS).map(moves_from).collect());
        let entered = vec![0; grid.counts.element_product() as usize];
        Self { navigation, agent, radius, grid, moves, entered, open: VecDeque::new() }
    }

    fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.navigation.raycast(self.agent, from, to).is_none()
    }

    /// The index of a pose's cell, if no other has been there with that heading.
    fn vacancy(&self, point: DVec3, heading: u32) -> Option<usize> {
        let index = self.grid.index(self.grid.cell_at(point));
        index.filter(|&index| self.entered[index] & 1 << heading == 0)
    }

    fn enter(&mut self, point: DVec3, heading: u32) {
        if let Some(index) = self.vacancy(point, heading) {
            self.entered[index] |= 1 << heading;
            self.open.push_back((point, heading));
        }
    }

    fn enter_from_all_sides(&mut self, point: DVec3) {
        if self.navigation.locate(self.agent, point) == Place::Free {
            (0..HEADINGS).for_each(|heading| self.enter(point, heading));
        }
    }

    /// Enters the poses of the level circle round a point, both ways round, if it fits and is news.
    fn circle_round(&mut self, center: DVec3) {
        let radius = self.radius;
        let rim = |index: u32| center + direction(index.into()) * radius;
        let poses =
            |index: u32| [1, 3].map(|quarters| (index + quarters * HEADINGS / 4) % HEADINGS);
        let is_news = poses(0).into_iter().any(|heading| self.vacancy(rim(0), heading).is_some());
        if is_news && (0..HEADINGS).all(|index| self.is_clear(rim(index), rim(index + 1))) {
            for index in 0..HEADINGS {
                poses(index).into_iter().for_each(|heading| self.enter(rim(index), heading));
            }
        }
    }

    fn spread(&mut self, progress: &Progress) {
        while let Some((here, heading)) = self.open.pop_front().filter(|_| !progress.is_cancelled())
        {
            for index in 0..self.moves[heading as usize].len() {
                let (offset, next) = self.moves[heading as usize][index];
                if self.vacancy(here + offset, next).is_some() && self.is_clear(here, here + offset)
                {
                    self.enter(here + offset, next);
                }
            }
        }
    }

    /// For each cell, whether it is a trap. The grid drops some poses, so opposite means within one
    /// heading of that, and a cell that is mostly wall is not judged.
    fn traps(&self) -> Vec<bool> {
        let is_trap = |(cell, &entered): (IVec3, &u32)| {
            let opposite = entered.rotate_left(HEADINGS / 2);
            let leaves = opposite | opposite.rotate_left(1) | opposite.rotate_right(1);
            entered != 0
                && entered & leaves == 0
                && self.navigation.locate(self.agent, self.grid.center(cell)) == Place::Free
        };
        self.grid.cells().zip(&self.entered).map(is_trap).collect()
    }
}

fn pockets(mut is_trap: Vec<bool>, grid: Grid, turn_radius: f64) -> Vec<Pocket> {
    let mut take =
        |cell: &IVec3| grid.index(*cell).is_some_and(|it| std::mem::take(&mut is_trap[it]));
    let mut pockets = Vec::new();
    for first in grid.cells() {
        let mut cells = Vec::from_iter([first].into_iter().filter(&mut take));
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            cells.extend(sides().map(|side| cell + side).filter(&mut take));
            next += 1;
        }
        if cells.len() > 1 {
            cells.sort_by_key(IVec3::to_array);
            let centers = Aabb::from_points(cells.iter().map(|&cell| grid.center(cell)));
            let bounds = Aabb::from_center_size(centers.center(), centers.size() + grid.cell);
            let is_dead_end = bounds.size().x.max(bounds.size().z) > 1.25 * turn_radius;
            pockets.push(Pocket { cells, bounds, is_dead_end });
        }
    }
    pockets.sort_by_key(|pocket| std::cmp::Reverse(pocket.cells.len()));
    pockets
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::analysis::testing::{baked, block};
    use crate::level::{Agent, Level, Object, Resolution, Role, Volume};

    const TURN_RADIUS: f64 = 5.0;

    /// Two halls, beyond x = ±15, and a passage from the western one that ends at x = `end`. It is
    /// turned by `degrees` about the origin, and the craft's centre has `width` to move in.
    fn traps_of_passage(width: f64, end: f64, degrees: f64) -> Traps {
        let rock = block("rock", dvec3(-15.0, -5.0, -30.0), dvec3(15.0, 9.0, 30.0));
        let half = width / 2.0 + 0.5;
        let passage = block("passage", dvec3(-22.0, -6.0, -half), dvec3(end, 10.0, half));
        let turn = glam::DQuat::from_rotation_y(degrees.to_radians());
        let (position, rotation) = (turn * passage.position, DVec3::Y * degrees);
        let passage = Object { navigation: Role::Opening, position, rotation, ..passage };
        let volume = Volume::new("all", DVec3::ZERO, dvec3(64.0, 3.0, 32.0));
        let (_, navigation) = baked(Level {
            agents: vec![Agent::new("craft", 0.3)],
            volumes: vec![Volume { resolution: Resolution::Layers(6), ..volume }],
            objects: vec![rock, passage],
            ..Level::default()
        });
        let mut limits = Limits::default();
        (limits.turn_radius, limits.max_climb) = (TURN_RADIUS, 20.0);
        Traps::find(&navigation, 0, limits, DVec3::ZERO, &Progress::default()).unwrap()
    }

    fn dead_ends(traps: &Traps) -> Vec<Aabb> {
        traps.pockets.iter().filter(|it| it.is_dead_end).map(|it| it.bounds).collect()
    }

    #[test]
    fn a_dead_end_is_a_trap_only_if_it_is_too_narrow_to_turn_in() {
        for degrees in [0.0, 17.0] {
            for width in [0.6, 1.4].map(|radii| radii * TURN_RADIUS) {
                let narrow = traps_of_passage(width, 10.0, degrees);
                assert!(
                    narrow.at(DVec3::ZERO).is_some_and(|it| it.is_dead_end),
                    "{width}, {degrees}"
                );
                assert_eq!(dead_ends(&narrow).len(), 1, "{:?}", dead_ends(&narrow));
                assert!(narrow.at(DVec3::X * -22.0).is_none());
            }
            let wide = traps_of_passage(2.4 * TURN_RADIUS, 10.0, degrees);
            assert!(wide.at(DVec3::ZERO).is_none());
            assert_eq!(dead_ends(&wide), [], "{degrees}");
        }
    }

    #[test]
    fn a_narrow_passage_that_leads_through_is_no_trap() {
        for degrees in [0.0, 17.0] {
            assert_eq!(
                dead_ends(&traps_of_passage(0.6 * TURN_RADIUS, 22.0, degrees)),
                [],
                "{degrees}"
            );
        }
    }

    #[test]
    fn a_large_level_is_examined_round_the_focus() {
        let level = Aabb::from_center_size(DVec3::ZERO, dvec3(9000.0, 500.0, 9000.0));
        let focus = dvec3(4490.0, 0.0, 100.0);
        let window = window_round(focus, &level, DVec3::ONE);
        assert!(window.contains_point(focus) && window.max.x <= level.max.x);
        assert!((MOST_CELLS / 2.0..=MOST_CELLS).contains(&window.size().element_product()));
    }
}
