//! The routes that the preview shows, and the clearance along the first of them.

use std::sync::Arc;

use eframe::egui::Context;
use voxwing_authoring::analysis::routes::Answer;
use voxwing_authoring::document::{Document, RouteId};
use voxwing_authoring::flight::{Clearances, Pinch, Sample, Trajectory, pictures};
use voxwing_authoring::jobs::Flown;
use voxwing_authoring::picture::overlay::marks::cased;
use voxwing_authoring::picture::{Color, Craft, Drawing, Style};

use crate::editor::inquiry::{Inquiry, Same};
use crate::editor::viewport::Viewport;

/// No more routes than this are shown at once.
const MOST: usize = 32;
const CLEARANCE_SAMPLES: u32 = 240;

pub(super) struct Preview {
    pub id: RouteId,
    pub answer: Arc<Answer>,
    pub radius: f64,
    pub trajectory: Arc<Trajectory>,
    pub lines: [(Arc<Drawing>, Style); 2],
}

impl Preview {
    fn new(id: RouteId, flown: &Flown) -> Self {
        let Flown { answer, trajectory } = flown.clone();
        let mut curve = Drawing::default();
        pictures::curve(&mut curve, &trajectory);
        Self { id, answer, radius: 0.0, trajectory, lines: cased(curve, 4.0) }
    }

    /// Its flier, after flying the route again and again for `clock` seconds.
    pub fn craft(&self, clock: f64) -> Craft {
        let Sample { position, orientation, .. } =
            self.trajectory.at(self.trajectory.moment(clock));
        Craft { position, orientation, radius: self.radius, color: Color::WHITE }
    }
}

/// How near one route comes to the level.
pub(super) struct Clearance {
    route: RouteId,
    /// `None` if there are no objects to measure from.
    pub pinch: Option<Pinch>,
    /// `[time, clearance]`, all along.
    pub series: Vec<[f64; 2]>,
}

/// The selected routes, or else all. The plots and the cameras are about the first.
#[derive(Default)]
pub(super) struct Flights {
    previews: Vec<Preview>,
    clearance: Inquiry<Same<Trajectory>, Clearance>,
}

impl Flights {
    /// Returns whether they have changed.
    pub fn update<'a>(
        &mut self,
        document: &Document,
        flown: impl Iterator<Item = (RouteId, &'a Flown)>,
    ) -> bool {
        let mut old = std::mem::take(&mut self.previews);
        let (selection, mut has_new) = (document.selection(), false);
        let has_choice = selection.routes().next().is_some();
        for (id, flown) in flown.filter(|(id, _)| !has_choice || selection.contains(*id)).take(MOST)
        {
            let kept = old.iter().position(|it| Arc::ptr_eq(&it.trajectory, &flown.trajectory));
            has_new |= kept.is_none();
            let preview =
                kept.map_or_else(|| Preview::new(id, flown), |index| old.swap_remove(index));
            let agent = document.get(id).and_then(|route| document.agent_of(route));
            self.previews.push(Preview { radius: agent.map_or(0.0, |it| it.radius), ..preview });
        }
        has_new || !old.is_empty()
    }

    /// Keeps [`Self::clearance`] up with the first route, on another thread.
    pub fn measure(&mut self, context: &Context, document: &Document) {
        let Some(first) = self.previews.first() else { return };
        self.clearance.ask(context, Same(Arc::clone(&first.trajectory)), || {
            let (document, route, flight) =
                (document.fork(), first.id, Arc::clone(&first.trajectory));
            move |_: &_| {
                let clearances = Clearances::of(&document);
                let pinch = clearances.least(&flight);
                let series = pinch.map(|it| clearances.series(&flight, CLEARANCE_SAMPLES, &it));
                Ok(Clearance { route, pinch, series: series.unwrap_or_default() })
            }
        });
    }

    /// The newest measurement of the first route, which may be of its flight before last.
    pub fn clearance(&self) -> Option<&Clearance> {
        let measured = self.clearance.last()?.as_ref().ok()?;
        (measured.route == self.first()?.id).then_some(measured)
    }

    pub fn first(&self) -> Option<&Preview> {
        self.previews.first()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Preview> {
        self.previews.iter()
    }

    /// The time that the level's moving things should show. A flight that timed its way past movers
    /// meets them at the same times whenever it is repeated.
    pub fn time_of_level(&self, clock: f64) -> f64 {
        let first = self.first().filter(|it| it.trajectory.is_among_movers());
        first.map_or(clock, |it| it.trajectory.departure() + it.trajectory.moment(clock))
    }

    /// The fliers to draw. Among movers, only the first is in time with them.
    pub fn craft(&self, clock: f64) -> impl Iterator<Item = Craft> {
        let has_movers = self.first().is_some_and(|it| it.trajectory.is_among_movers());
        self.iter().take(if has_movers { 1 } else { MOST }).map(move |flown| flown.craft(clock))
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
