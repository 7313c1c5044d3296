//! Why a craft cannot fly where a ball can.
//!
//! The route is planned again with one rule eased, and bisection finds how far that rule must give.
//! The search for a craft's path is bounded, so a value found is one that does pass, and a slightly
//! stricter one might too. The place is found by asking how far along the ball's path the craft gets.

use glam::DVec3;
use voxwing_runtime::{Limits, Navigation, Progress, Query, Searcher};

use super::{Cause, Culprit, Finding};
use crate::analysis::clearance::Geometry;
use crate::analysis::routes::{Answer, End, Flight, Question};
use crate::document::{AgentId, Document, RouteId};

/// Each halves the doubt, and may cost a search that fails.
const BISECTIONS: usize = 7;
/// The tightest turn that is tried, as a share of the craft's.
const TIGHTEST: f64 = 1.0 / 64.0;

/// What defeats a craft, and what would pass.
#[derive(Clone, Debug)]
pub struct Unflyable {
    pub rule: Rule,
    /// The craft's own.
    pub limits: Limits,
    /// The same, eased until the route flies.
    pub passing: Limits,
    /// The route, as it then flies.
    pub flight: Vec<DVec3>,
    /// The stretch of the ball's path on which the craft is defeated.
    pub stretch: Vec<DVec3>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Turn,
    Climb,
    /// The route flies without its heading at this end, or else without both.
    Heading(Option<End>),
}

impl Unflyable {
    /// In degrees: by how much the stretch turns in all.
    pub fn bend(&self) -> f64 {
        turns(&self.stretch).map(|(_, angle)| angle).sum::<f64>().to_degrees()
    }

    /// Changes the agent, or the route's headings, so that the route flies.
    pub fn ease(&self, document: &mut Document, agent: Option<AgentId>, route: RouteId) {
        match (self.rule, agent) {
            (Rule::Heading(end), _) => document.update(route, |route| {
                route.from_heading.take_if(|_| end != Some(End::Goal));
                route.to_heading.take_if(|_| end != Some(End::Start));
            }),
            (_, Some(agent)) => document.update(agent, |agent| {
                let Limits { turn_radius, max_climb, min_speed, .. } = self.passing;
                (agent.turn_radius, agent.max_climb, agent.min_speed) =
                    (turn_radius, max_climb, min_speed);
            }),
            (_, None) => {}
        }
    }

    /// From the stretch's start to its end.
    pub fn chord(&self) -> DVec3 {
        self.stretch.last().zip(self.stretch.first()).map_or(DVec3::ZERO, |(to, from)| to - from)
    }
}

/// Each corner of a polyline, and the radians by which it turns there.
fn turns(points: &[DVec3]) -> impl Iterator<Item = (DVec3, f64)> {
    let turn = |&[a, b, c]: &[DVec3; 3]| {
        Some((b, (b - a).try_normalize()?.angle_between((c - b).try_normalize()?)))
    };
    points.array_windows().filter_map(turn)
}

struct Trials<'a> {
    navigation: &'a Navigation,
    question: &'a Question,
    agent: usize,
    limits: Limits,
    searcher: Searcher,
    progress: &'a Progress,
}

/// One finding for each rule whose easing would be enough. Their eyes are chosen later.
pub fn examine(
    document: &Document,
    navigation: &Navigation,
    answer: &Answer,
    agent: usize,
    progress: &Progress,
) -> Vec<Finding> {
    let question = &answer.question;
    let mut limits = question.limits.unwrap_or(navigation.manifest().limits_of(agent));
    limits.turn_radius = limits.tightest_turn();
    let searcher = Searcher::default();
    let mut trials = Trials { navigation, question, agent, limits, searcher, progress };
    let Some(ball) = trials.ball_path(answer.failed_leg) else { return Vec::new() };
    let stop = trials.farthest(&ball, question.headings[0].filter(|_| answer.failed_leg == 0));
    let room = 2.0 * navigation.agents()[agent].radius + 0.25 * limits.turn_radius;

    let finding = |(rule, passing, flight): (Rule, Limits, Flight)| {
        let (stretch, place) = match rule {
            Rule::Turn => bend_near(&ball, stop, limits.turn_radius),
            Rule::Climb => climb_near(&ball, stop, limits.max_climb),
            Rule::Heading(end) => {
                let place = match end {
                    Some(End::Goal) => flight.position_at(f64::INFINITY),
                    _ => flight.position_at(0.0),
                };
                (Vec::new(), place)
            }
        };
        let flight = flight.points().to_vec();
        Finding {
            cause: Cause::Unflyable(Unflyable { rule, limits, passing, flight, stretch }),
            place,
            eye: place,
            heading: ball.direction_at((stop - limits.turn_radius).max(0.0)).normalize_or(DVec3::X),
            culprits: walls_near(document, place, room),
        }
    };
    let mut findings = Vec::from_iter(trials.remedies().into_iter().map(finding));
    // A craft that cannot spiral up a shaft is defeated by the climb, though a tighter turn would do.
    let steep = climb_near(&ball, stop, limits.max_climb).0;
    let is_steep = steep.len() > 1 && Flight::new(steep).length() > limits.turn_radius / 2.0;
    findings.sort_by_key(|finding| match &finding.cause {
        Cause::Unflyable(Unflyable { rule: Rule::Heading(_), .. }) => 0,
        Cause::Unflyable(Unflyable { rule: Rule::Climb, .. }) if is_steep => 1,
        _ => 2,
    });
    findings
}

impl Trials<'_> {
    fn fly(&mut self, limits: Limits, headings: [Option<DVec3>; 2]) -> Option<Flight> {
        let question = Question { limits: Some(limits), headings, ..self.question.clone() };
        let answer = || Answer::new(&mut self.searcher, self.navigation, question).outcome.ok();
        (!self.progress.is_cancelled()).then(answer).flatten()
    }

    fn remedies(&mut self) -> Vec<(Rule, Limits, Flight)> {
        let (limits, [from, to]) = (self.limits, self.question.headings);
        let freed =
            [(Some(End::Start), [None, to]), (Some(End::Goal), [from, None]), (None, [None; 2])];
        let mut freed = freed.into_iter().filter(|&(_, headings)| headings != [from, to]);
        let heading = freed.find_map(|(end, headings)| {
            Some((Rule::Heading(end), limits, self.fly(limits, headings)?))
        });
        let mut remedies = Vec::from_iter(heading);
        remedies.extend(self.ease_turn(limits).map(|(it, flight)| (Rule::Turn, it, flight)));
        remedies.extend(self.ease_climb(limits).map(|(it, flight)| (Rule::Climb, it, flight)));
        if remedies.is_empty() {
            let mut steepest = limits;
            steepest.max_climb = 90.0;
            let both = self.ease_turn(steepest).map(|(mut tighter, flight)| {
                let fallback = (tighter, flight);
                tighter.max_climb = limits.max_climb;
                self.ease_climb(tighter).unwrap_or(fallback)
            });
            // A ball's limits are the last resort.
            steepest.turn_radius = 0.0;
            steepest.min_speed = 0.0;
            let both = both.or_else(|| Some((steepest, self.fly(steepest, [None; 2])?)));
            remedies.extend(both.map(|(it, flight)| (Rule::Turn, it, flight)));
        }
        remedies
    }

    fn ease_turn(&mut self, limits: Limits) -> Option<(Limits, Flight)> {
        let own = Some(limits.turn_radius).filter(|&radius| radius > 0.0)?;
        self.bisect(limits, [own * TIGHTEST, own], |limits, radius| {
            // Two digits are enough for a designer, and the value that is told is the one tried.
            let scale = 10_f64.powf(1.0 - radius.log10().floor());
            limits.turn_radius = (radius * scale).floor() / scale;
            // It must be able to fly slowly enough to hold that turn.
            let holding = (limits.turn_radius * limits.acceleration).sqrt();
            limits.min_speed = limits.min_speed.min((10.0 * holding).floor() / 10.0);
        })
    }

    fn ease_climb(&mut self, limits: Limits) -> Option<(Limits, Flight)> {
        let own = Some(limits.max_climb).filter(|&degrees| degrees < 90.0)?;
        self.bisect(limits, [90.0, own], |limits, degrees| limits.max_climb = degrees.ceil())
    }

    /// The limits nearest to `fails` with which the route flies, if it does with `passes`.
    fn bisect(
        &mut self,
        limits: Limits,
        [mut passes, mut fails]: [f64; 2],
        set: fn(&mut Limits, f64),
    ) -> Option<(Limits, Flight)> {
        let mut attempt = |value: f64| {
            let mut eased = limits;
            set(&mut eased, value);
            Some((eased, self.fly(eased, self.question.headings)?))
        };
        let mut best = attempt(passes)?;
        for _ in 0..BISECTIONS {
            let middle = passes.midpoint(fails);
            match attempt(middle) {
                Some(found) => (passes, best) = (middle, found),
                None => fails = middle,
            }
        }
        Some(best)
    }

    fn query(&self, from: DVec3, to: DVec3, limits: Limits) -> Query {
        let mut query = Query::new(from, to);
        (query.agent, query.limits, query.taste) =
            (self.agent, Some(limits), Some(Default::default()));
        query
    }

    fn ball_path(&mut self, leg: usize) -> Option<Flight> {
        let &[from, to, ..] = self.question.points.get(leg..)? else { return None };
        let query = self.query(from, to, Limits::default());
        Some(Flight::new(self.searcher.find_path(self.navigation, &query).ok()?.points().to_vec()))
    }

    /// How many metres along the ball's path the craft can get, facing any way when it is there.
    /// If that is all the way, it is defeated by how it must face at one of the leg's ends.
    fn farthest(&mut self, ball: &Flight, heading: Option<DVec3>) -> f64 {
        let mut reaches = |distance: f64| {
            let mut query =
                self.query(ball.position_at(0.0), ball.position_at(distance), self.limits);
            query.from_heading = heading;
            !self.progress.is_cancelled()
                && self.searcher.find_path(self.navigation, &query).is_ok()
        };
        let (mut reached, mut missed) = (0.0, ball.length());
        if reaches(missed) {
            return if self.question.points.first() == ball.points().first() {
                missed
            } else {
                0.0
            };
        }
        for _ in 0..BISECTIONS {
            let middle = f64::midpoint(reached, missed);
            *(if reaches(middle) { &mut reached } else { &mut missed }) = middle;
        }
        reached
    }
}

/// The ball's path round the last bend before `stop`, and its corner that is nearest the bend's
/// middle. A craft can nose some way into a bend that it cannot get round.
fn bend_near(ball: &Flight, stop: f64, turn_radius: f64) -> (Vec<DVec3>, DVec3) {
    let stretch = ball.between((stop - turn_radius).max(0.0), stop + turn_radius / 2.0);
    let end = ball.position_at(stop);
    // Corners count for less the farther they are from where it stops.
    let weight =
        |(corner, angle): (DVec3, f64)| angle / (1.0 + 4.0 * corner.distance(end) / turn_radius);
    let place = turns(&stretch).max_by(|&a, &b| weight(a).total_cmp(&weight(b)));
    let place = place.map_or(end, |(corner, _)| corner);
    (stretch, place)
}

/// The run of segments steeper than `max_climb` that is nearest to `stop`, and its middle.
fn climb_near(ball: &Flight, stop: f64, max_climb: f64) -> (Vec<DVec3>, DVec3) {
    let end = ball.position_at(stop);
    let is_steep =
        |a: &DVec3, b: &DVec3| (b.y - a.y).abs() > a.distance(*b) * max_climb.to_radians().sin();
    let runs = ball.points().chunk_by(is_steep).filter(|run| run.len() > 1);
    let gap = |run: &&[DVec3]| {
        let to_segment = |&[a, b]: &[DVec3; 2]| {
            a.lerp(b, ((end - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)).distance(end)
        };
        run.array_windows().map(to_segment).fold(f64::INFINITY, f64::min)
    };
    let Some(run) = runs.min_by(|a, b| gap(a).total_cmp(&gap(b))) else { return (Vec::new(), end) };
    let run = Flight::new(run.to_vec());
    (run.points().to_vec(), run.position_at(run.length() / 2.0))
}

/// Up to three, the nearest first.
fn walls_near(document: &Document, place: DVec3, reach: f64) -> Vec<Culprit> {
    let mut walls: Vec<Culprit> = Vec::new();
    for touch in Geometry::with_shut_zones(document).around(place, reach) {
        if walls.len() < 3 && walls.iter().all(|wall| wall.id != touch.item) {
            let name = document.name_of(touch.item).unwrap_or_default().to_owned();
            walls.push(Culprit { id: touch.item, name });
        }
    }
    walls
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::analysis::no_path::explain_route;
    use crate::analysis::testing::{baked, block};
    use crate::level::{Agent, Level, Resolution, Route, Volume};

    /// A passage 4 m square that runs along X and then, at x = 0, along `then`: Y or Z.
    fn elbow(then: DVec3, turn_radius: f64, max_climb: f64) -> Level {
        let size = dvec3(32.0, 4.0, 4.0) + then * 28.0;
        let (near, far) =
            (dvec3(-2.0, -3.0, -3.0) + then * 5.0, dvec3(-40.0, 3.0, 3.0) + then * 37.0);
        let volume = Volume::new("all", (then - DVec3::X) * 14.0, size);
        Level {
            agents: vec![Agent { turn_radius, max_climb, ..Agent::new("craft", 0.3) }],
            volumes: vec![Volume { resolution: Resolution::Layers(5), ..volume }],
            objects: vec![block("rock", near.min(far), near.max(far))],
            routes: vec![Route::new("round", DVec3::X * -26.0, then * 26.0)],
            ..Level::default()
        }
    }

    /// The first finding, once it is shown that its remedy works.
    fn explained(level: Level) -> (Finding, Unflyable) {
        let (mut document, navigation) = baked(level);
        let ask = |document: &Document| {
            let (_, route) = document.routes().iter().next().unwrap();
            let question = Question::of(route).flown_by(document.agent_of(route));
            Answer::new(&mut Searcher::default(), &navigation, question)
        };
        let found = explain_route(&document, &navigation, &ask(&document), &Progress::default());
        let finding = found.unwrap().unwrap().findings.remove(0);
        let Cause::Unflyable(unflyable) = finding.cause.clone() else { panic!("{finding:?}") };
        let (agent, route) = (document.agents().find("craft"), document.routes().find("round"));
        unflyable.ease(&mut document, agent, route.unwrap());
        assert!(ask(&document).outcome.is_ok());
        (finding, unflyable)
    }

    #[test]
    fn a_bend_is_found_with_a_radius_near_the_largest_that_fits() {
        let (finding, unflyable) = explained(elbow(DVec3::Z, 20.0, 30.0));
        assert_eq!((unflyable.rule, &*finding.culprits[0].name), (Rule::Turn, "rock"));
        assert!(
            finding.place.length() < 4.0 && (unflyable.bend() - 80.0).abs() < 15.0,
            "{finding:?}"
        );
        // An arc that touches both outer walls and the inner corner.
        let largest = 3.7 * (2.0 + 2_f64.sqrt());
        let share = unflyable.passing.turn_radius / largest;
        assert!((0.5..=1.0).contains(&share), "{share}");
    }

    #[test]
    fn a_turn_that_the_least_speed_sets_is_eased_with_that_speed() {
        let mut level = elbow(DVec3::Z, 0.0, 30.0);
        (level.agents[0].min_speed, level.agents[0].speed) = (18.0, 30.0);
        let (_, unflyable) = explained(level);
        assert_eq!((unflyable.rule, unflyable.limits.turn_radius), (Rule::Turn, 32.4));
        assert!(unflyable.passing.min_speed > 7.0 && unflyable.easing().contains("least speed"));
    }

    #[test]
    fn a_shaft_too_narrow_to_spiral_in_is_a_climb() {
        let (finding, unflyable) = explained(elbow(DVec3::Y, 4.0, 20.0));
        assert_eq!(unflyable.rule, Rule::Climb);
        assert!(finding.place.x > -2.5 && finding.place.y > 2.0, "{}", finding.place);
        assert!((45.0..=90.0).contains(&unflyable.passing.max_climb), "{unflyable:?}");
    }

    #[test]
    fn a_start_that_faces_the_wrong_way_is_blamed_first() {
        let mut level = elbow(DVec3::Z, 4.0, 20.0);
        level.routes[0].from_heading = Some(DVec3::NEG_X);
        assert_eq!(explained(level).1.rule, Rule::Heading(Some(End::Start)));
    }
}
