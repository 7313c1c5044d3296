//! Each route with its newest answer, and their lines in the viewport.

use std::sync::Arc;

use voxwing_authoring::analysis::leaks::Leak;
use voxwing_authoring::analysis::pictures::route::{RouteLines, verdict_color};
use voxwing_authoring::analysis::routes::{Answer, Flight, Verdict};
use voxwing_authoring::analysis::snag::Snag;
use voxwing_authoring::document::{Document, Revision, RouteId};
use voxwing_authoring::flight::Trajectory;
use voxwing_authoring::jobs::{BakeJob, BakeState, LeakJob, RouteJob, TrajectoryJob, Wake};
use voxwing_authoring::level::Route;
use voxwing_authoring::picture::{Color, Drawing, Style};

use crate::editor::viewport::Viewport;

pub(super) struct Routes {
    job: RouteJob,
    pub leaks: LeakJob,
    pub trajectories: TrajectoryJob,
    /// Whether the answers are about the level as it is, or as it was a live bake ago.
    are_fresh: bool,
    /// The routes whose curves Play draws, as they are flown.
    flown: Vec<(RouteId, Arc<Trajectory>)>,
    drawn_from: Source,
    drawings: Vec<(Arc<Drawing>, Style)>,
}

/// All that the lines depend on.
#[derive(Default, PartialEq)]
struct Source {
    document: Revision,
    selection: u64,
    answers: u64,
    doubtful: usize,
    are_fresh: bool,
}

/// A route, and what is known of it.
#[derive(Clone, Copy)]
pub(super) struct Status<'a> {
    pub id: RouteId,
    pub route: &'a Route,
    pub answer: Option<&'a Answer>,
    /// `None` without an answer, or with one that is out of date.
    pub verdict: Option<Verdict>,
    /// How long its agent takes to fly it.
    pub seconds: Option<f64>,
    /// Why its flier gives up, though it has a path.
    pub snag: Option<Snag>,
    /// Where its flight leaves the interior, if it does.
    pub exit: Option<&'a Leak>,
    pub is_selected: bool,
}

impl<'a> Status<'a> {
    pub fn color(&self) -> Color {
        match self.verdict {
            Some(Verdict::Flies) if self.exit.is_some() || self.snag.is_some() => Color::ORANGE,
            verdict => verdict_color(verdict),
        }
    }

    pub fn flight(&self) -> Option<&'a Flight> {
        self.answer?.flight()
    }

    pub fn is_wrong(&self) -> bool {
        !matches!(self.verdict, None | Some(Verdict::Flies | Verdict::StaysShut))
    }
}

impl Routes {
    pub fn new(wake: Wake) -> Self {
        let (job, leaks) = (RouteJob::new(Arc::clone(&wake)), LeakJob::new(Arc::clone(&wake)));
        Self {
            job,
            leaks,
            trajectories: TrajectoryJob::new(wake),
            are_fresh: false,
            flown: Vec::new(),
            drawn_from: Source::default(),
            drawings: Vec::new(),
        }
    }

    pub fn update(&mut self, document: &Document, baking: &BakeJob) {
        if let Some(bake) = baking.bake() {
            self.job.update(document, bake);
            self.trajectories.update(document, bake, &self.job);
        }
        self.leaks.update(document, baking.bake().map(Arc::as_ref), &self.job);
        self.are_fresh = match baking.state() {
            BakeState::UpToDate | BakeState::FromFile => true,
            BakeState::Baking { .. } => baking.live,
            _ => false,
        };
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.job.take_error().or_else(|| self.trajectories.take_error())
    }

    pub fn answer(&self, id: RouteId) -> Option<&Arc<Answer>> {
        self.job.answer(id)
    }

    pub fn set_flown(&mut self, flown: Vec<(RouteId, Arc<Trajectory>)>) {
        (self.flown, self.drawn_from) = (flown, Source::default());
    }

    fn flown(&self, id: RouteId) -> Option<&Trajectory> {
        self.flown.iter().find(|(flown, _)| *flown == id).map(|(_, flight)| &**flight)
    }

    /// The curve that is seen.
    pub fn curve(&self, id: RouteId) -> Option<&Flight> {
        self.flown(id).map(Trajectory::curve).or_else(|| self.answer(id)?.flight())
    }

    /// That curve, cut at each waypoint.
    pub fn legs(&self, id: RouteId) -> Option<Vec<Flight>> {
        let answer = self.answer(id)?;
        let planned = || Some(answer.flight()?.legs(&answer.question.points));
        self.flown(id).map(Trajectory::legs).or_else(planned)
    }

    pub fn of<'a>(&'a self, document: &'a Document) -> impl Iterator<Item = Status<'a>> {
        document.routes().iter().map(|(id, route)| {
            let answer = self.job.answer(id).map(Arc::as_ref);
            let verdict = answer.filter(|_| self.are_fresh).map(|answer| answer.verdict(route));
            let exit = self.leaks.exit_of(id).filter(|_| verdict.is_some());
            let flown = self.trajectories.of(id).map(|flown| &flown.trajectory);
            Status {
                id,
                route,
                answer,
                verdict,
                seconds: flown.filter(|it| it.is_complete()).map(|it| it.duration()),
                snag: flown.and_then(|it| it.snag()),
                exit,
                is_selected: document.selection().contains(id),
            }
        })
    }

    pub fn draw(&mut self, viewport: &mut Viewport, document: &Document) {
        let source = Source {
            document: document.revision(),
            selection: document.selection().revision(),
            answers: self.job.revision(),
            doubtful: self.of(document).filter(|it| it.exit.is_some() || it.snag.is_some()).count(),
            are_fresh: self.are_fresh,
        };
        if source != self.drawn_from {
            let mut lines = RouteLines::default();
            for it in self.of(document) {
                match self.flown(it.id).filter(|_| it.route.is_planned_as_by_a_flier()) {
                    Some(_) => lines.add_stops(document, it.route, it.color()),
                    None => lines.add(document, it.route, it.answer, it.color(), it.is_selected),
                }
            }
            (self.drawn_from, self.drawings) = (source, lines.into_drawings());
        }
        self.drawings.iter().for_each(|(drawing, style)| viewport.draw(drawing, *style));
    }
}
