//! Routes as tests: each is flown, held to its expectation, audited and, if it fails, explained.
//! [`squads`] does the like for encounters.

mod audit;
mod junit;
mod squads;

use std::time::{Duration, Instant};

use voxwing_runtime::{Navigation, PathError, Progress, Searcher};

use super::diff::{self, Diff};
use super::no_path::{self, NoPath};
use super::problems::Problems;
use super::routes::{Answer, Failure, Question, Verdict};
use super::wording::{self, metres};
use crate::document::Document;
use crate::level::{Expect, Route};
pub use audit::Audit;
pub use squads::SquadCheck;

pub struct Report {
    pub routes: Vec<RouteCheck>,
    /// Those that have an expectation.
    pub squads: Vec<SquadCheck>,
    /// Errors first.
    pub problems: Vec<Complaint>,
    /// How a committed bake compares, if one was given.
    pub committed: Option<Committed>,
    /// A level with fewer routes than this fails.
    pub min_routes: usize,
}

pub struct RouteCheck {
    pub route: Route,
    pub radius: f64,
    pub answer: Answer,
    /// For a flight in a level with any geometry.
    pub audit: Option<Audit>,
    /// For a route that should be reachable and is not.
    pub no_path: Option<NoPath>,
    pub duration: Duration,
}

/// A row of the Problems panel.
pub struct Complaint {
    pub is_error: bool,
    pub item: Option<String>,
    pub message: String,
}

pub struct Committed {
    pub file: String,
    /// From that file to the level's bake, or why the file cannot be read.
    pub diff: Result<Diff, String>,
}

impl Report {
    /// `navigation` must be the document's bake.
    pub fn new(
        document: &Document,
        navigation: &Navigation,
        progress: &Progress,
    ) -> Result<Self, String> {
        let searcher = &mut Searcher::default();
        let check = |(_, route)| RouteCheck::new(document, navigation, route, searcher, progress);
        let routes = document.routes().iter().map(check).collect::<Result<_, _>>()?;
        let squads = SquadCheck::all(document, navigation, progress)?;
        let mut found = Problems::default();
        found.update(document);
        let problems = found.list().iter().map(|problem| Complaint {
            is_error: problem.kind.is_error(),
            item: problem.culprit.and_then(|id| document.name_of(id)).map(str::to_owned),
            message: problem.message.clone(),
        });
        Ok(Self { routes, squads, problems: problems.collect(), committed: None, min_routes: 0 })
    }

    pub fn is_ok(&self) -> bool {
        self.faults().is_empty()
    }

    /// The whole outcome, in a line.
    pub fn verdict(&self) -> String {
        let passes = self.tallies().map(|(noun, all, _)| format!("{all} of {all} {noun}"));
        match (self.faults(), Vec::from_iter(passes)) {
            (faults, _) if !faults.is_empty() => format!("Failed: {}", faults.join("; ")),
            (_, passes) if passes.is_empty() => {
                "No flight was tested: the level has no routes".to_owned()
            }
            (_, passes) => format!("Passed: {} as expected", passes.join(" and ")),
        }
    }

    /// For each kind of test that the level has: its noun, how many there are and how many fail.
    fn tallies(&self) -> impl Iterator<Item = (String, usize, usize)> {
        let kinds = [
            ("route", self.routes.len(), self.routes.iter().filter(|it| !it.is_ok()).count()),
            ("squad", self.squads.len(), self.squads.iter().filter(|it| !it.is_ok()).count()),
        ];
        kinds.into_iter().filter(|&(_, all, _)| all > 0).map(|(noun, all, failing)| {
            (format!("{noun}{}", if all == 1 { "" } else { "s" }), all, failing)
        })
    }

    /// A clause for each reason why the check fails.
    fn faults(&self) -> Vec<String> {
        let mut faults = Vec::from_iter(self.shortage());
        for (noun, all, failing) in self.tallies().filter(|&(_, _, failing)| failing > 0) {
            faults.push(format!("{failing} of {all} {noun} not as expected"));
        }
        if self.problems.iter().any(|problem| problem.is_error) {
            faults.push("the level has errors".to_owned());
        }
        if let Some(committed) = self.committed.as_ref().filter(|it| !it.is_current()) {
            let state = if committed.diff.is_ok() { "is out of date" } else { "cannot be read" };
            faults.push(format!("{} {state}", committed.file));
        }
        faults
    }

    fn shortage(&self) -> Option<String> {
        let (routes, least) = (self.routes.len(), self.min_routes);
        (routes < least)
            .then(|| format!("the level has too few routes: {routes}, and needs {least}"))
    }
}

impl RouteCheck {
    fn new(
        document: &Document,
        navigation: &Navigation,
        route: &Route,
        searcher: &mut Searcher,
        progress: &Progress,
    ) -> Result<Self, String> {
        let start = Instant::now();
        let answer = Answer::new(searcher, navigation, Question::of(route));
        let radius = document.agent_of(route).map_or(0.0, |agent| agent.radius);
        let audit = answer.flight().and_then(|it| Audit::of(document, it.points()));
        let no_path = match answer.outcome {
            Err(_) if route.expect == Expect::Reachable => {
                no_path::explain_route(document, navigation, &answer, progress)?
            }
            _ => None,
        };
        Ok(Self { route: route.clone(), radius, answer, audit, no_path, duration: start.elapsed() })
    }

    pub fn is_ok(&self) -> bool {
        matches!(self.answer.verdict(&self.route), Verdict::Flies | Verdict::StaysShut)
            && self.breach().is_none()
    }

    /// The audit, if the flight breaks the promise of clearance.
    fn breach(&self) -> Option<&Audit> {
        self.audit.as_ref().filter(|audit| !audit.keeps(self.radius))
    }

    /// As `voxwing path` gives it.
    pub fn status(&self) -> &'static str {
        match &self.answer.outcome {
            Ok(_) => "found",
            Err(Failure::Path(error)) => error.code(),
            Err(_) => "unknown_agent",
        }
    }

    pub fn length(&self) -> Option<f64> {
        self.answer.flight().map(|flight| flight.length())
    }

    /// The outcome, in a line.
    pub fn summary(&self) -> String {
        let length = metres(self.length().unwrap_or_default());
        if let Some(audit) = self.breach() {
            let (room, at) = (metres(audit.clearance), wording::point(audit.place));
            return format!(
                "the flight passes {room} from \"{}\" at {at}, within its radius of {}; \
                 this is a fault in Voxwing, so please report it",
                audit.object,
                metres(self.radius)
            );
        }
        match (self.answer.verdict(&self.route), &self.answer.outcome, &self.audit) {
            (Verdict::StaysShut, Err(Failure::Path(PathError::NotFlyable)), _) => {
                "no flight was found, as expected; but a ball gets through, so a tight one may exist".into()
            }
            (Verdict::StaysShut, ..) => "unreachable, as expected".into(),
            (Verdict::ShouldBeShut, ..) => {
                format!("found, {length} long, but expected to be unreachable")
            }
            (Verdict::TooLong, ..) => {
                format!(
                    "{length}, over its limit of {}",
                    metres(self.route.max_length.unwrap_or_default())
                )
            }
            (_, Err(failure), _) if self.answer.question.points.len() > 2 => {
                format!("{failure}, on leg {}", self.answer.failed_leg + 1)
            }
            (_, Err(failure), _) => failure.to_string(),
            (_, Ok(_), Some(audit)) => format!("{length}, clearance {}", metres(audit.clearance)),
            (_, Ok(_), None) => length,
        }
    }

    /// Why it has no path, a line at a time.
    pub fn details(&self) -> Vec<String> {
        self.no_path.iter().flat_map(NoPath::lines).collect()
    }
}

impl Complaint {
    pub fn line(&self) -> String {
        self.item
            .as_ref()
            .map_or(self.message.clone(), |item| format!("\"{item}\": {}", self.message))
    }
}

impl Committed {
    pub fn new(file: String, stored: Result<Navigation, String>, fresh: &Navigation) -> Self {
        Self { file, diff: stored.map(|stored| diff::compare(&stored, fresh)) }
    }

    pub fn is_current(&self) -> bool {
        self.diff.as_ref().is_ok_and(|diff| diff.is_same)
    }

    pub fn summary(&self) -> &'static str {
        match &self.diff {
            Ok(diff) if diff.is_same => "up to date",
            Ok(_) => "out of date; bake or export it again",
            Err(_) => "cannot be read",
        }
    }

    pub fn details(&self) -> Vec<String> {
        self.diff.as_ref().map_or_else(|cause| vec![cause.clone()], Diff::lines)
    }
}
