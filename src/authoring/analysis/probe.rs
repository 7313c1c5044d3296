//! The questions that a game asks of a bake, put one at a time by the designer.

use std::time::{Duration, Instant};

use glam::DVec3;
use voxwing_runtime::{Navigation, PathError, Place, Query, Searcher};

/// How many random points are drawn, so that their spread can be seen.
const RANDOM_POINTS: u64 = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Nearest,
    Raycast,
    Reachable,
    Random,
    Partial,
    Budgeted,
}

impl Kind {
    pub const ALL: [Self; 6] = [
        Self::Nearest,
        Self::Raycast,
        Self::Reachable,
        Self::Random,
        Self::Partial,
        Self::Budgeted,
    ];

    /// How many of a probe's points it uses.
    pub fn point_count(self) -> usize {
        if matches!(self, Self::Nearest | Self::Random) { 1 } else { 2 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Probe {
    pub kind: Kind,
    pub agent: usize,
    /// A and B.
    pub points: [DVec3; 2],
    /// For [`Kind::Random`].
    pub seed: u64,
    /// For [`Kind::Budgeted`]: the cells that may be searched in each frame.
    pub budget: u32,
}

/// A probe's answer, in words and as things to draw.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finding {
    /// Whether the game would get what it wanted.
    pub is_yes: bool,
    pub text: String,
    /// What can be flown.
    pub line: Vec<DVec3>,
    /// A stretch that is not flown: what is left of a ray, or the step out of a wall.
    pub gap: Option<[DVec3; 2]>,
    pub marks: Vec<DVec3>,
    pub duration: Duration,
}

impl Finding {
    fn says(is_yes: bool, text: impl Into<String>) -> Self {
        Self { is_yes, text: text.into(), ..Self::default() }
    }
}

impl Probe {
    pub fn run(&self, navigation: &Navigation) -> Finding {
        let started = Instant::now();
        let finding = match self.kind {
            Kind::Nearest => self.nearest(navigation),
            Kind::Raycast => self.raycast(navigation),
            Kind::Reachable => self.reachable(navigation),
            Kind::Random => self.random(navigation),
            Kind::Partial | Kind::Budgeted => self.path(navigation),
        };
        Finding { duration: started.elapsed(), ..finding }
    }

    /// Why A, or else B, is not free.
    fn obstruction(&self, navigation: &Navigation) -> Option<String> {
        let named = ["A", "B"].into_iter().zip(self.points).take(self.kind.point_count());
        let mut places = named.map(|(name, point)| (name, navigation.locate(self.agent, point)));
        let (name, place) = places.find(|(_, place)| *place != Place::Free)?;
        Some(format!("{name} is {}", place_words(place)))
    }

    fn nearest(&self, navigation: &Navigation) -> Finding {
        let (Some(why), from) = (self.obstruction(navigation), self.points[0]) else {
            return Finding::says(true, "A is free already");
        };
        let Some(free) = navigation.nearest_free(self.agent, from, f64::INFINITY) else {
            return Finding::says(false, "No space is free for this agent");
        };
        let text = format!("{why}. The nearest free point is {:.2} m away", free.distance(from));
        Finding { gap: Some([from, free]), marks: vec![free], ..Finding::says(true, text) }
    }

    fn raycast(&self, navigation: &Navigation) -> Finding {
        let [from, to] = self.points;
        let Some(hit) = navigation.raycast(self.agent, from, to) else {
            let text = format!("Clear for all {:.2} m", from.distance(to));
            return Finding { line: vec![from, to], ..Finding::says(true, text) };
        };
        let text =
            format!("Stopped after {:.2} m of {:.2} m", from.distance(hit), from.distance(to));
        let text = self.obstruction(navigation).filter(|_| hit == from).unwrap_or(text);
        let (line, gap) = (vec![from, hit], Some([hit, to]));
        Finding { line, gap, marks: vec![hit], ..Finding::says(false, text) }
    }

    fn reachable(&self, navigation: &Navigation) -> Finding {
        let text = match self.points.map(|point| navigation.island_at(self.agent, point)) {
            [Some(a), Some(b)] if a == b => format!("Reachable: both are on island {}", a + 1),
            [Some(a), Some(b)] => {
                format!("Not reachable: A is on island {}, B on {}", a + 1, b + 1)
            }
            _ => format!("Not reachable: {}", self.obstruction(navigation).unwrap_or_default()),
        };
        let is_yes = navigation.is_reachable(self.agent, self.points[0], self.points[1]);
        Finding { gap: Some(self.points), ..Finding::says(is_yes, text) }
    }

    fn random(&self, navigation: &Navigation) -> Finding {
        let seeds = (0..RANDOM_POINTS).map(|index| self.seed * RANDOM_POINTS + index);
        let draw = |seed| navigation.random_reachable(self.agent, self.points[0], seed);
        let marks: Vec<_> = seeds.filter_map(draw).collect();
        let text = format!("{} random points that can be reached from A", marks.len());
        let finding =
            Finding::says(!marks.is_empty(), self.obstruction(navigation).unwrap_or(text));
        Finding { marks, ..finding }
    }

    fn path(&self, navigation: &Navigation) -> Finding {
        let ([from, to], budget) = (self.points, self.budget.max(1));
        let mut query = Query::new(from, to);
        query.agent = self.agent;
        query.partial = self.kind == Kind::Partial;
        query.budget = (self.kind == Kind::Budgeted).then_some(budget);
        let (mut searcher, mut frames) = (Searcher::default(), 1);
        let mut outcome = searcher.find_path(navigation, &query);
        while outcome == Err(PathError::BudgetSpent) {
            frames += 1;
            outcome = searcher.resume(budget);
        }
        let path = match outcome {
            Ok(path) => path,
            Err(error) => {
                let why = self.obstruction(navigation).unwrap_or_else(|| error.to_string());
                return Finding {
                    gap: Some(self.points),
                    ..Finding::says(false, format!("No path: {why}"))
                };
            }
        };
        let (line, length) = (path.points().to_vec(), path.length());
        match line.last().copied().filter(|_| path.is_partial()) {
            Some(end) => {
                let text =
                    format!("Flies {length:.2} m, and stops {:.2} m short of B", end.distance(to));
                Finding {
                    line,
                    gap: Some([end, to]),
                    marks: vec![end],
                    ..Finding::says(false, text)
                }
            }
            None if query.partial => {
                Finding { line, ..Finding::says(true, format!("Reaches B after {length:.2} m")) }
            }
            None => Finding {
                line,
                ..Finding::says(true, format!("Found {length:.2} m in frame {frames}"))
            },
        }
    }
}

/// What completes "the point is ...".
pub fn place_words(place: Place) -> &'static str {
    match place {
        Place::Free => "free",
        Place::Outside => "outside every volume",
        Place::Blocked => "blocked",
        Place::Unknown => "in a tile that cannot be read",
        _ => "in a shut zone or in dropped space",
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::baking::bake_now;
    use crate::document::Document;
    use crate::level::{Effect, Level, Object, Resolution, ShapeSpec, Volume, Zone};

    #[test]
    fn each_probe_follows_a_wall_and_a_gate() {
        let volume = Volume::new("main", DVec3::ZERO, DVec3::splat(16.0));
        let size = dvec3(1.0, 20.0, 20.0);
        let document = Document::from_level(Level {
            volumes: vec![Volume { resolution: Resolution::Layers(4), ..volume }],
            objects: vec![Object::new("pillar", ShapeSpec::Box { size: size.with_z(2.0) })],
            zones: vec![Zone::new("door", DVec3::X * 3.0, size, Effect::Gate { open: true })],
            ..Level::default()
        });
        let mut navigation = bake_now(&document, &Default::default()).unwrap();
        let points = [DVec3::X * -6.0, DVec3::X * 6.0];
        let probe = |kind| Probe { kind, points, budget: 1, ..Probe::default() };
        let yes = |it: &Navigation| Kind::ALL.map(|kind| probe(kind).run(it).is_yes);
        assert_eq!(yes(&navigation), [true, false, true, true, true, true]);
        assert!((-0.8..=-0.5).contains(&probe(Kind::Raycast).run(&navigation).marks[0].x));
        let (whole, spread) = (probe(Kind::Partial), probe(Kind::Budgeted).run(&navigation));
        assert!(spread.line == whole.run(&navigation).line && !spread.text.ends_with("frame 1"));
        let buried = Probe { points: [DVec3::X * 0.1; 2], ..probe(Kind::Nearest) };
        assert!((0.5..0.8).contains(&buried.run(&navigation).marks[0].x));

        navigation.set_gate("door", false);
        assert_eq!(yes(&navigation), [true, false, false, true, false, false]);
        assert!((2.0..2.5).contains(&whole.run(&navigation).marks[0].x));
        assert!(probe(Kind::Random).run(&navigation).marks.iter().all(|point| point.x < 2.5));
    }
}
