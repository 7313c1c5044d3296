//! The routes that are being flown, each worked out once for its answer and its agent.

use std::cell::OnceCell;
use std::sync::Arc;

use voxwing_authoring::analysis::routes::Answer;
use voxwing_authoring::document::{Document, RouteId};
use voxwing_authoring::flight::{Clearances, Limits, Pilot, Pinch, Trajectory, pictures};
use voxwing_authoring::jobs::Bake;
use voxwing_authoring::overlay::marks::cased;
use voxwing_authoring::overlay::{Color, Drawing, Style};

use crate::editor::viewport::Viewport;

/// No more routes than this are flown at once.
const MOST: usize = 32;
const CLEARANCE_SAMPLES: u32 = 240;

pub(super) struct Flown {
    pub id: RouteId,
    pub answer: Arc<Answer>,
    pub radius: f64,
    pub trajectory: Arc<Trajectory>,
    pub lines: [(Arc<Drawing>, Style); 2],
    /// When it passes each waypoint, and when it ends.
    pub arrivals: Vec<f64>,
    clearance: OnceCell<Option<(Pinch, Vec<[f64; 2]>)>>,
}

impl Flown {
    fn new(bake: &Bake, id: RouteId, answer: &Arc<Answer>, limits: Limits) -> Option<Self> {
        let trajectory = Arc::new(Pilot::fly_route(&bake.navigation, answer, limits)?);
        let mut curve = Drawing::default();
        pictures::curve(&mut curve, &trajectory);
        Some(Self {
            id,
            answer: Arc::clone(answer),
            radius: 0.0,
            lines: cased(curve, 4.0),
            arrivals: trajectory.arrivals(&answer.question.points),
            trajectory,
            clearance: OnceCell::new(),
        })
    }

    /// The tightest place, and `[time, clearance]` all along. It is measured when first asked for.
    pub fn clearance(&self, document: &Document) -> Option<&(Pinch, Vec<[f64; 2]>)> {
        let measure = || {
            let clearances = Clearances::of(document);
            let pinch = clearances.least(&self.trajectory)?;
            Some((pinch, clearances.series(&self.trajectory, CLEARANCE_SAMPLES, &pinch)))
        };
        self.clearance.get_or_init(measure).as_ref()
    }
}

/// The selected routes, or else all. The plots and the cameras are about the first.
#[derive(Default)]
pub(super) struct Flights(Vec<Flown>);

impl Flights {
    /// Returns whether they have changed. With no bake there are none.
    pub fn update<'a>(
        &mut self,
        document: &Document,
        bake: Option<&Arc<Bake>>,
        answers: impl Iterator<Item = (RouteId, &'a Arc<Answer>)>,
    ) -> bool {
        let mut old = std::mem::take(&mut self.0);
        let Some(bake) = bake else { return !old.is_empty() };
        let (selection, mut has_new) = (document.selection(), false);
        let has_choice = selection.routes().next().is_some();
        let chosen = answers.filter(|(id, _)| !has_choice || selection.contains(*id));
        for (id, answer) in chosen.filter(|(_, answer)| answer.flight().is_some()).take(MOST) {
            let agent = document.get(id).and_then(|route| document.agent_of(route));
            let (limits, radius) = (Limits::of(agent), agent.map_or(0.0, |agent| agent.radius));
            let is_same =
                |it: &Flown| Arc::ptr_eq(&it.answer, answer) && it.trajectory.limits() == limits;
            let kept = old.iter().position(is_same).map(|index| old.swap_remove(index));
            let flown =
                kept.or_else(|| Flown::new(bake, id, answer, limits).inspect(|_| has_new = true));
            self.0.extend(flown.map(|flown| Flown { radius, ..flown }));
        }
        has_new || !old.is_empty()
    }

    pub fn first(&self) -> Option<&Flown> {
        self.0.first()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Flown> {
        self.0.iter()
    }

    pub fn trajectories(&self) -> Vec<(RouteId, Arc<Trajectory>)> {
        self.iter().map(|flown| (flown.id, Arc::clone(&flown.trajectory))).collect()
    }

    /// Shows what the clearance plot measures: a line from the first agent to the nearest surface.
    pub fn draw_gap(&self, viewport: &mut Viewport, document: &Document, clock: f64) {
        let agent = self.first().map(|it| it.trajectory.at(it.trajectory.moment(clock)));
        if let Some(touch) = agent.and_then(|agent| Clearances::of(document).at(agent.position)) {
            let mut gap = Drawing::default();
            gap.line(touch.from, touch.point, Color::SKY);
            gap.circle(touch.point, touch.from - touch.point, 0.15 * touch.distance, Color::SKY);
            viewport.draw(&Arc::new(gap), Style::X_RAY.width(2.0));
        }
    }
}
