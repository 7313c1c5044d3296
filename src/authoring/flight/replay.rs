//! A route's searches, kept so that they can be stepped through and compared.

use std::time::{Duration, Instant};

use glam::{DAffine3, DVec3};
use voxwing_runtime::inspect::Expansion;
use voxwing_runtime::{Navigation, PathError, Query, Search, Searcher};

use crate::analysis::routes::{Question, agent_index};
use crate::picture::overlay::NodeAddress;
use crate::picture::palette::{self, LINK, OTHER, SUBJECT};
use crate::picture::{Color, Drawing, Figure, Mark, Style};

/// The search by links reads all of a volume's nodes, so in a finer one it waits to be asked for.
const MOST_LAYERS_UNASKED: u8 = 9;
/// Only the latest cubes of a search are outlined, and only so many steps drawn, or all is fog.
const OUTLINED: usize = 500;
const DRAWN_STRIDES: usize = 4000;
const DRAWN_VOXELS: usize = 8000;
/// The fast search's fronts, which grow from the start and from the goal.
const FRONTS: [Color; 2] = [OTHER, Color::PURPLE];

/// One route, found both ways.
#[derive(Debug, Default)]
pub struct Replays {
    pub fast: Replay,
    pub links: Option<Replay>,
}

impl Replays {
    /// The order is a route, and whether the search by links is wanted whatever it costs.
    pub fn new(searcher: &mut Searcher, navigation: &Navigation, order: &(Question, bool)) -> Self {
        let (question, wants_links) = order;
        let is_small =
            navigation.octrees().iter().all(|it| it.grid().layers() <= MOST_LAYERS_UNASKED);
        let mut replay = |search| Replay::new(searcher, navigation, question, search);
        Self {
            fast: replay(Search::default()),
            links: (*wants_links || is_small).then(|| replay(Search::Links)),
        }
    }
}

/// The stages of each leg, one leg after another.
#[derive(Debug, Default)]
pub struct Replay {
    pub search: Search,
    /// Every cell or node that was visited, in order. A leg whose straight line is clear adds none.
    pub visits: Vec<Visit>,
    /// The tiles that had to be read.
    pub tiles: Vec<DAffine3>,
    /// From face to face of those that were chosen.
    pub raw: Vec<DVec3>,
    pub taut: Vec<DVec3>,
    pub duration: Duration,
    /// Why it ends before the last leg, if it does.
    pub failure: Option<PathError>,
    /// The most layers of a volume in which a node was visited.
    top: u8,
}

#[derive(Debug)]
pub struct Visit {
    /// Carries the cube from -0.5 to 0.5 onto it.
    pub cube: DAffine3,
    /// Where the one before it was entered, and where it was.
    pub step: [DVec3; 2],
    /// That of its front, or for a node, of its layer.
    color: Color,
    /// Whether it is one voxel of a leaf.
    is_voxel: bool,
}

impl Replay {
    pub fn new(
        searcher: &mut Searcher,
        navigation: &Navigation,
        question: &Question,
        search: Search,
    ) -> Self {
        let mut replay = Self { search, ..Self::default() };
        let Ok(agent) = agent_index(navigation, question.agent.as_deref()) else { return replay };
        for &[from, to] in question.points.array_windows() {
            let mut query = Query::new(from, to);
            (query.agent, query.search) = (agent, search);
            let trace = match searcher.trace(navigation, &query) {
                Ok(trace) => trace,
                Err(error) => return Self { failure: Some(error), ..replay },
            };
            // Timed apart from the trace, and after it, when all that it needs has been derived.
            let start = Instant::now();
            replay.failure = searcher.find_path(navigation, &query).err();
            replay.duration += start.elapsed();
            trace.expansions.iter().for_each(|it| replay.visit(navigation, agent, it));
            for tile in trace.tiles.iter().map(cube_of) {
                if !replay.tiles.contains(&tile) {
                    replay.tiles.push(tile);
                }
            }
            replay.raw.extend(trace.raw);
            replay.taut.extend(trace.taut);
        }
        replay
    }

    fn visit(&mut self, navigation: &Navigation, agent: usize, expansion: &Expansion) {
        let cube = cube_of(&expansion.corners);
        let node = (self.search == Search::Links)
            .then(|| NodeAddress::at(navigation, agent, cube.translation));
        let mut is_voxel = false;
        let color = node.flatten().map_or(FRONTS[usize::from(expansion.from_goal)], |node| {
            let grid = navigation.octrees()[node.octree].grid();
            let sides = DVec3::AXES.map(|axis| cube.transform_vector3(axis).length());
            let voxels = (DVec3::from(sides).max_element() / grid.voxel_size()).round() as u32;
            self.top = self.top.max(grid.layers());
            let layer = (voxels.next_power_of_two().ilog2() as u8).checked_sub(2);
            is_voxel = layer.is_none();
            palette::layer(layer, grid.layers())
        });
        self.visits.push(Visit { cube, step: expansion.step, color, is_voxel });
    }

    /// Of the taut path, in metres.
    pub fn length(&self) -> f64 {
        self.taut.array_windows().map(|[from, to]| from.distance(*to)).sum()
    }

    /// The search after `count` visits: what it has seen, and the steps by which it came there.
    pub fn figure(&self, count: usize, shows_tiles: bool) -> Figure {
        let mut figure = self.explained();
        let [mut outlines, mut steps, mut bold] = <[Drawing; 3]>::default();
        let seen = &self.visits[..count.min(self.visits.len())];
        // Voxels are most of the visits. An even sample shows where they are, and hides no stride.
        let every = self.visits.iter().filter(|it| it.is_voxel).count().div_ceil(DRAWN_VOXELS);
        for visit in seen.iter().filter(|it| it.is_voxel).step_by(every.max(1)) {
            outlines.line(visit.step[0], visit.step[1], visit.color.alpha(0.45));
        }
        let strides = seen.iter().rev().filter(|it| !it.is_voxel).take(DRAWN_STRIDES);
        for (age, visit) in strides.enumerate() {
            steps.line(visit.step[0], visit.step[1], visit.color.alpha(0.9));
            if age < OUTLINED {
                let opacity = 0.3 + 0.6 * 0.93_f32.powi(age as i32);
                outlines.oriented_box(&visit.cube, visit.color.alpha(opacity));
            }
        }
        if let Some(last) = seen.last().filter(|_| seen.len() < self.visits.len()) {
            bold.oriented_box(&last.cube, SUBJECT);
            bold.filled_box(&last.cube, SUBJECT.alpha(0.2));
            bold.line(last.step[0], last.step[1], SUBJECT);
            figure.key(Mark::Outline(SUBJECT), "the latest");
        } else {
            bold.polyline(&self.taut, LINK);
            figure.key(Mark::Line(LINK), "the path");
        }
        if shows_tiles {
            self.tiles.iter().for_each(|tile| outlines.dashed_box(tile, Color::GREY));
            figure.key(Mark::Dashes(Color::GREY), format!("tiles read: {}", self.tiles.len()));
        }
        for (end, name) in [(self.taut.first(), "start"), (self.taut.last(), "goal")] {
            end.inspect(|&&at| figure.label(at, name, LINK));
        }
        figure.draw(outlines, Style::X_RAY);
        figure.draw(steps, Style::X_RAY.width(1.5));
        figure.draw(bold, Style::ON_TOP.width(3.0).one_sided());
        figure
    }

    fn explained(&self) -> Figure {
        let (mut figure, caption);
        if self.search == Search::Links {
            figure = Figure::debug("A* over the links");
            caption = "Each step follows one link: a long stride in open air, and voxel by voxel \
                       beside a wall.";
            figure.key(Mark::Line(palette::layer(None, self.top)), "voxel");
            figure.key(Mark::layers(self.top, |_| true), "layer");
        } else {
            figure = Figure::debug("The fast search");
            caption = "Free voxels are merged into boxes, which are far fewer than nodes. It grows \
                       from both ends.";
            figure.key(Mark::Outline(FRONTS[0]), "from the start");
            figure.key(Mark::Outline(FRONTS[1]), "from the goal");
        }
        figure.caption = match self.failure {
            Some(error) => format!("No path: {error}."),
            None if self.visits.is_empty() => "No search: the straight line is clear.".to_owned(),
            None => caption.to_owned(),
        };
        figure
    }
}

fn cube_of(&[origin, x, y, _, z, .., far]: &[DVec3; 8]) -> DAffine3 {
    DAffine3::from_cols(x - origin, y - origin, z - origin, origin.midpoint(far))
}
