//! Routes: asking a bake about them, judging the answer, and finding free air for their ends.

mod ends;
mod flight;
mod legs;
mod placing;
mod stops;
mod stored;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DVec3;
use voxwing_runtime::{Limits, Navigation, PathError, Query, Searcher, Taste};

use crate::document::{Document, RouteId};
use crate::level::{Agent, Expect, Route, Search};
pub use ends::{End, EndDrag, Grip, to_millimetres};
pub use flight::Flight;
pub use legs::{BrokenLeg, Legs};
pub use placing::Placer;
pub use stops::Stop;
pub use stored::{gate_in_the_way, grounded_agents};

/// The part of a route on which its path depends.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Question {
    /// As [`Route::points`] gives them.
    pub points: Vec<DVec3>,
    /// `None` means the first.
    pub agent: Option<String>,
    pub search: Search,
    /// For a craft: its direction at the first point and at the last.
    pub headings: [Option<DVec3>; 2],
    /// In place of those that the bake carries.
    pub limits: Option<Limits>,
    pub taste: Option<Taste>,
}

impl Question {
    pub fn of(route: &Route) -> Self {
        Self {
            points: route.points(),
            agent: route.agent.clone(),
            search: route.search,
            headings: [route.from_heading, route.to_heading],
            ..Self::default()
        }
    }

    /// With an agent's limits and taste as they are now: changing those needs no new bake.
    pub fn flown_by(self, agent: Option<&Agent>) -> Self {
        Self { limits: agent.map(Agent::limits), taste: agent.map(Agent::taste), ..self }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Path(PathError),
    #[error("the bake has no agent \"{0}\"; generate again")]
    UnknownAgent(String),
}

impl Failure {
    /// A few words, to stand beside the route.
    pub fn summary(&self) -> &'static str {
        match self {
            Self::Path(PathError::StartOutside) => "start is outside the volume",
            Self::Path(PathError::GoalOutside) => "goal is outside the volume",
            Self::Path(PathError::StartBlocked) => "start is blocked",
            Self::Path(PathError::GoalBlocked) => "goal is blocked",
            Self::Path(PathError::Unreachable) => "unreachable",
            Self::Path(PathError::NotFlyable) => "not flyable",
            Self::Path(_) => "no path found",
            Self::UnknownAgent(_) => "agent is not baked",
        }
    }
}

#[derive(Debug)]
pub struct Answer {
    pub question: Question,
    pub outcome: Result<Flight, Failure>,
    /// The leg that a failure is about: from `question.points[leg]` to the next point.
    pub failed_leg: usize,
    /// The whole query, smoothing included.
    pub duration: Duration,
}

pub type Answers = BTreeMap<RouteId, Arc<Answer>>;

/// How an answer compares with what the designer expects of the route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Flies,
    StaysShut,
    TooLong,
    ShouldBeShut,
    Fails,
}

impl Answer {
    /// Finds the flight curve, leg by leg. Ends are not snapped, so the game will get the same answer.
    pub fn new(searcher: &mut Searcher, navigation: &Navigation, question: Question) -> Self {
        let start = Instant::now();
        let mut failed_leg = 0;
        let outcome = agent_index(navigation, question.agent.as_deref()).and_then(|agent| {
            let mut query = Query::new(DVec3::ZERO, DVec3::ZERO);
            query.agent = agent;
            query.smooth = true;
            query.search = question.search.into();
            [query.from_heading, query.to_heading] = question.headings;
            (query.limits, query.taste) = (question.limits, question.taste);
            let legs =
                Legs::find(searcher, navigation, query, &question.points).map_err(|broken| {
                    failed_leg = broken.leg;
                    Failure::Path(broken.error)
                })?;
            Ok(Flight::new(legs.joined()))
        });
        Self { question, outcome, failed_leg, duration: start.elapsed() }
    }

    pub fn flight(&self) -> Option<&Flight> {
        self.outcome.as_ref().ok()
    }

    pub fn verdict(&self, route: &Route) -> Verdict {
        match (&self.outcome, route.expect) {
            (Ok(_), Expect::Unreachable) => Verdict::ShouldBeShut,
            (Ok(flight), _) if route.max_length.is_some_and(|most| flight.length() > most) => {
                Verdict::TooLong
            }
            (Ok(_), _) => Verdict::Flies,
            (
                Err(Failure::Path(PathError::Unreachable | PathError::NotFlyable)),
                Expect::Unreachable,
            ) => Verdict::StaysShut,
            (Err(_), _) => Verdict::Fails,
        }
    }
}

pub fn agent_index(navigation: &Navigation, name: Option<&str>) -> Result<usize, Failure> {
    name.map_or(Ok(0), |name| {
        navigation.agent_index(name).ok_or_else(|| Failure::UnknownAgent(name.to_owned()))
    })
}

/// Those `routes` that do not do what is expected of them, each with how it fails.
pub fn failing_routes<'a>(
    navigation: &Navigation,
    routes: impl IntoIterator<Item = &'a Route>,
) -> Vec<(&'a Route, Verdict)> {
    let mut searcher = Searcher::default();
    let judged = routes.into_iter().map(|route| {
        (route, Answer::new(&mut searcher, navigation, Question::of(route)).verdict(route))
    });
    judged.filter(|(_, verdict)| !matches!(verdict, Verdict::Flies | Verdict::StaysShut)).collect()
}

pub fn questions_of(document: &Document) -> Vec<(RouteId, Question)> {
    let question = |route| Question::of(route).flown_by(document.agent_of(route));
    document.routes().iter().map(|(id, route)| (id, question(route))).collect()
}

pub fn answer_all(
    searcher: &mut Searcher,
    navigation: &Navigation,
    questions: Vec<(RouteId, Question)>,
) -> Answers {
    let answer = |(id, question)| (id, Arc::new(Answer::new(searcher, navigation, question)));
    questions.into_iter().map(answer).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unreachable_satisfies_a_route_that_should_be_shut() {
        let open = Route { max_length: Some(4.0), ..Route::new("route", DVec3::ZERO, DVec3::X) };
        let shut = Route { expect: Expect::Unreachable, ..open.clone() };
        let verdicts = |outcome| {
            let answer = Answer {
                question: Question::of(&open),
                outcome,
                failed_leg: 0,
                duration: Duration::ZERO,
            };
            [answer.verdict(&open), answer.verdict(&shut)]
        };
        let flight = |length: f64| Ok(Flight::new(vec![DVec3::ZERO, DVec3::X * length]));
        assert_eq!(verdicts(flight(4.0)), [Verdict::Flies, Verdict::ShouldBeShut]);
        assert_eq!(verdicts(flight(4.1)), [Verdict::TooLong, Verdict::ShouldBeShut]);
        assert_eq!(
            verdicts(Err(Failure::Path(PathError::Unreachable))),
            [Verdict::Fails, Verdict::StaysShut]
        );
        assert_eq!(verdicts(Err(Failure::Path(PathError::GoalBlocked))), [Verdict::Fails; 2]);
    }
}
