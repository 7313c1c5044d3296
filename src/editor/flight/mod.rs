//! The flight preview in the window: the Flight tab, its cameras, and what it adds to the viewport.
//!
//! The flying is done by `voxwing_authoring::flight`. This module keeps the clock and shows it.

mod flights;
mod flow;
mod plots;
mod stages;
mod tab;

use std::sync::Arc;

use eframe::egui::Context;
use voxwing_authoring::analysis::clearance::Geometry;
use voxwing_authoring::document::Document;
use voxwing_authoring::flight::{Shot, pictures};
use voxwing_authoring::jobs::{BakeState, Wake};
use voxwing_authoring::picture::{Drawing, Style};

use super::actions::Action;
use super::navigation::NavigationUi;
use super::viewport::{Pose, View, Viewport};
use flights::Flights;
use flow::Flow;
use stages::Stages;

/// A flyer is drawn at least this many points from centre to tip, so that it can be seen.
const LEAST_POINTS: f64 = 13.0;
/// A frame that comes later than this does not make the agents jump.
const LONGEST_STEP: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Ride {
    Chase,
    Cockpit,
}

pub struct FlightUi {
    context: Context,
    flights: Flights,
    stages: Stages,
    flow: Flow,
    is_playing: bool,
    /// Whether the tab is in front, or something is in the air.
    is_shown: bool,
    /// Seconds since the start. Each flight begins again when it has ended.
    clock: f64,
    /// Seconds of flight in a second.
    rate: f64,
    /// With the pose to go back to.
    ride: Option<(Ride, Pose)>,
}

impl FlightUi {
    pub fn new(context: Context) -> Self {
        let window = context.clone();
        let wake: Wake = Arc::new(move || window.request_repaint());
        Self {
            context,
            flights: Flights::default(),
            stages: Stages::new(Arc::clone(&wake)),
            flow: Flow::new(wake),
            is_playing: false,
            is_shown: false,
            clock: 0.0,
            rate: 1.0,
            ride: None,
        }
    }

    /// Forgets all about the last level.
    pub fn reset(&mut self) {
        *self = Self::new(self.context.clone());
    }

    /// Follows the routes' answers and moves the clock. Call it at the start of each frame.
    pub fn update(&mut self, document: &Document, navigation: &mut NavigationUi, in_front: bool) {
        let has_agents = self.flights.first().is_some() || self.flow.swarm().is_some();
        self.is_shown = in_front || (self.is_playing && has_agents);
        let bake = navigation.latest().filter(|_| self.is_shown).cloned();
        let flown = navigation.flown(document).take_while(|_| self.is_shown);
        if self.flights.update(document, flown) {
            navigation.show_flown(self.flights.trajectories());
        }
        let question = self.flights.first().map(|flown| &flown.answer.question);
        self.stages.update(bake.as_ref().zip(question));
        self.flow.update(document, navigation.latest());
        if self.is_playing && has_agents {
            let step = self.context.input(|input| input.stable_dt).min(LONGEST_STEP);
            self.clock += self.rate * f64::from(step);
            self.flow.clock += self.rate * f64::from(step);
        }
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.stages.take_error().or_else(|| self.flow.take_error())
    }

    /// The switch of the overlay that `action` turns on and off.
    pub fn switch(&mut self, action: Action) -> Option<&mut bool> {
        let stages = &mut self.stages.shown;
        Some(match action {
            Action::ToggleSearch => &mut stages.search,
            Action::ToggleRawPath => &mut stages.raw,
            Action::ToggleTautPath => &mut stages.taut,
            Action::ToggleCurve => &mut stages.curve,
            Action::ToggleTrails => &mut self.flow.shows_trails,
            Action::ToggleDensity => &mut self.flow.shows_density,
            _ => return None,
        })
    }

    /// Starts or pauses the flight. With nothing baked yet, it generates first.
    pub fn toggle_play(&mut self, document: &Document, navigation: &mut NavigationUi) {
        self.is_playing ^= true;
        if self.is_playing && navigation.state() == BakeState::NeverBaked {
            navigation.generate(document);
        }
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Puts the camera with the agent, if it rides. Call it before the viewport begins its frame.
    pub fn steer(&mut self, viewport: &mut Viewport, document: &Document) {
        let Some((ride, _)) = self.ride else { return };
        let Some(flown) = self.flights.first() else { return self.set_ride(None, viewport) };
        let (flight, radius) = (&flown.trajectory, flown.radius);
        let time = flight.moment(self.clock);
        let Shot { pose, roll } = match ride {
            Ride::Chase => Shot::chase(flight, time, radius, &Geometry::of(document)),
            Ride::Cockpit => Shot::cockpit(flight, time, radius),
        };
        viewport.ride(pose, roll);
    }

    fn set_ride(&mut self, ride: Option<Ride>, viewport: &mut Viewport) {
        let home = self.ride.map_or(viewport.pose(), |(_, home)| home);
        self.ride = ride.map(|ride| (ride, home));
        if ride.is_none() {
            viewport.set_pose(home);
        }
    }

    /// Gives the camera back. Returns whether it was riding.
    pub fn leave_ride(&mut self, viewport: &mut Viewport) -> bool {
        self.ride.is_some() && {
            self.set_ride(None, viewport);
            true
        }
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, document: &Document) {
        // Whoever takes hold of the camera keeps it where it is.
        self.ride.take_if(|_| view.navigating);
        if !self.is_shown {
            return;
        }
        self.flow.draw(viewport, view);
        self.stages.draw(viewport, view, &self.flights);
        let mut flyers = Drawing::default();
        let in_cockpit = matches!(self.ride, Some((Ride::Cockpit, _)));
        for flown in self.flights.iter().skip(usize::from(in_cockpit)) {
            let agent = flown.trajectory.at(flown.trajectory.moment(self.clock));
            let size = flown.radius.max(LEAST_POINTS * view.metres_per_point(agent.position));
            pictures::flyer(&mut flyers, &agent, size);
        }
        viewport.draw(&Arc::new(flyers), Style::X_RAY);
        if !self.is_playing && self.clock > 0.0 {
            self.flights.draw_gap(viewport, document, self.clock);
        }
        if self.is_playing && (self.flights.first().is_some() || self.flow.swarm().is_some()) {
            self.context.request_repaint();
        }
    }
}
