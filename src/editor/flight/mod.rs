//! Play in the window: the Flight tab, its cameras, and what it adds to the viewport.
//!
//! There is one clock. It plays the level's encounter or, with a route selected or no squads to
//! play, the routes. The flying is done by `voxwing_authoring::{play, flight}`.

mod encounter;
mod flights;
mod plots;
mod ride;
mod roll_call;
mod stages;
mod tab;

use std::sync::Arc;

use eframe::egui::Context;
use voxwing_authoring::analysis::traffic::STEP;
use voxwing_authoring::document::Document;
use voxwing_authoring::jobs::{BakeState, Cue, PlayJob, Wake};
use voxwing_authoring::picture::{Batch, Craft};
use voxwing_authoring::play::{Moment, Stage, has_encounter};

use super::actions::Action;
use super::menus::Menus;
use super::navigation::NavigationUi;
use super::viewport::{View, Viewport};
use flights::Flights;
use ride::Riding;
use stages::Stages;

/// A flier is drawn at least this many points from centre to tip, so that it can be seen. A route's
/// is alone on its curve, and must stand out from it.
const LEAST_POINTS: f64 = 6.5;
const LEAST_POINTS_ON_A_ROUTE: f64 = 14.0;
/// A frame that comes later than this does not make the fliers jump.
const LONGEST_FRAME: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Transport {
    Stopped,
    Playing,
    Paused,
}

pub struct FlightUi {
    context: Context,
    wake: Wake,
    transport: Transport,
    /// Seconds of flight in a second.
    rate: f64,
    /// The routes' seconds since the start. Each flight begins again when it has ended.
    clock: f64,
    flights: Flights,
    stages: Stages,
    /// From Play to Stop, if it is the encounter that plays.
    encounter: Option<PlayJob>,
    cue: Cue,
    /// From Play to Stop.
    stage: Option<Stage>,
    riding: Option<Riding>,
    /// Whether Play switched Live on, and so Stop switches it off.
    holds_live: bool,
    has_encounter: bool,
    has_played: bool,
    /// Whether the routes' flights are in view.
    shows_routes: bool,
    error: Option<String>,
}

impl FlightUi {
    pub fn new(context: Context) -> Self {
        let window = context.clone();
        let wake: Wake = Arc::new(move || window.request_repaint());
        Self {
            context,
            transport: Transport::Stopped,
            rate: 1.0,
            clock: 0.0,
            flights: Flights::default(),
            stages: Stages::new(Arc::clone(&wake)),
            encounter: None,
            cue: Cue { wants_trails: true, ..Cue::default() },
            stage: None,
            riding: None,
            holds_live: false,
            has_encounter: false,
            has_played: false,
            shows_routes: false,
            error: None,
            wake,
        }
    }

    /// Forgets all about the last level.
    pub fn reset(&mut self) {
        self.let_go_of_player();
        *self = Self::new(self.context.clone());
    }

    /// Follows the level and moves the clock. Call it at the start of each frame.
    pub fn update(&mut self, document: &Document, navigation: &mut NavigationUi, in_front: bool) {
        self.has_encounter = has_encounter(document, navigation.latest().map(|it| &it.navigation));
        self.follow_routes(document, navigation, in_front);
        if self.is_playing() {
            self.advance(self.rate * self.frame_seconds());
            self.context.request_repaint();
        }
        if let Some(job) = &mut self.encounter {
            // It begins on the level as it is, and then keeps up as well as the bake does.
            let bake = if job.has_begun() { navigation.latest() } else { navigation.current() };
            self.error = bake.and_then(|bake| job.update(document, bake, self.cue).err());
            if self.error.is_some() || !self.has_encounter {
                self.stop(navigation);
            }
        }
        navigation.show_squads(self.moment().is_none());
    }

    fn follow_routes(
        &mut self,
        document: &Document,
        navigation: &mut NavigationUi,
        in_front: bool,
    ) {
        self.shows_routes = !self.is_about_encounter(document) && (in_front || self.is_running());
        let bake = navigation.latest().filter(|_| self.shows_routes).cloned();
        let flown = navigation.flown(document).take_while(|_| self.shows_routes);
        if self.flights.update(document, flown) {
            navigation.show_flown(self.flights.trajectories());
        }
        let question = self.flights.first().map(|flown| &flown.answer.question);
        self.stages.update(bake.as_ref().zip(question));
    }

    fn frame_seconds(&self) -> f64 {
        self.context.input(|input| input.stable_dt).min(LONGEST_FRAME).into()
    }

    fn advance(&mut self, seconds: f64) {
        match &mut self.encounter {
            Some(job) => job.play(seconds),
            None => self.clock += seconds,
        }
    }

    /// Whether the encounter plays, or would if Play were pressed.
    fn is_about_encounter(&self, document: &Document) -> bool {
        match self.transport {
            Transport::Stopped => {
                self.has_encounter && document.selection().routes().next().is_none()
            }
            _ => self.encounter.is_some(),
        }
    }

    /// The encounter as it is shown, once it has begun.
    pub fn moment(&self) -> Option<&Moment> {
        self.encounter.as_ref()?.moment()
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.error.take().or_else(|| self.stages.take_error())
    }

    /// The switch of the overlay that `action` turns on and off.
    pub fn switch(&mut self, action: Action) -> Option<&mut bool> {
        let stages = &mut self.stages.shown;
        Some(match action {
            Action::ToggleSearch => &mut stages.search,
            Action::ToggleRawPath => &mut stages.raw,
            Action::ToggleTautPath => &mut stages.taut,
            Action::ToggleCurve => &mut stages.curve,
            Action::ToggleTrails => &mut self.cue.wants_trails,
            _ => return None,
        })
    }

    /// Plays or pauses.
    pub fn toggle_play(&mut self, document: &Document, navigation: &mut NavigationUi) {
        match self.transport {
            Transport::Stopped => {
                self.start(self.is_about_encounter(document), document, navigation)
            }
            Transport::Playing => self.pause(),
            Transport::Paused => self.transport = Transport::Playing,
        }
    }

    /// Plays the routes from their starts, whatever was playing.
    pub fn play_routes(&mut self, document: &Document, navigation: &mut NavigationUi) {
        self.start(false, document, navigation);
    }

    fn start(&mut self, is_encounter: bool, document: &Document, navigation: &mut NavigationUi) {
        self.stop(navigation);
        (self.transport, self.has_played) = (Transport::Playing, true);
        if is_encounter {
            self.encounter = Some(PlayJob::new(Arc::clone(&self.wake)));
            self.holds_live = !navigation.is_live() && !document.is_stand_in();
        }
        if self.holds_live {
            navigation.toggle_live();
        }
        let has_fliers = is_encounter || !document.routes().is_empty();
        if has_fliers && matches!(navigation.state(), BakeState::NeverBaked | BakeState::Failed(_))
        {
            navigation.generate(document);
        }
    }

    fn pause(&mut self) {
        self.transport = Transport::Paused;
        self.let_go_of_player();
    }

    /// Pauses, one step on.
    pub fn step(&mut self, document: &Document, navigation: &mut NavigationUi) {
        if !self.is_running() {
            self.toggle_play(document, navigation);
        }
        self.pause();
        match self.moment().filter(|it| it.time + STEP / 2.0 < it.span[1]) {
            Some(moment) => self.scrub(moment.time + STEP),
            None => self.advance(STEP),
        }
    }

    /// Pauses at a time.
    fn scrub(&mut self, time: f64) {
        self.pause();
        match &mut self.encounter {
            Some(job) => job.seek(time),
            None => self.clock = time,
        }
        self.context.request_repaint();
    }

    pub fn stop(&mut self, navigation: &mut NavigationUi) {
        self.let_go_of_player();
        (self.transport, self.clock, self.cue.focus) = (Transport::Stopped, 0.0, None);
        (self.encounter, self.stage) = (None, None);
        if std::mem::take(&mut self.holds_live) && navigation.is_live() {
            navigation.toggle_live();
        }
    }

    pub fn is_playing(&self) -> bool {
        self.transport == Transport::Playing
    }

    /// Playing or paused.
    pub fn is_running(&self) -> bool {
        self.transport != Transport::Stopped
    }

    /// Backs out of the flier that was clicked, or else of playing. Returns whether it did either.
    pub fn back_out(&mut self, navigation: &mut NavigationUi) -> bool {
        let was_running = self.is_running();
        if self.cue.focus.take().is_none() {
            self.stop(navigation);
        }
        was_running
    }

    /// Puts what moves where it is just now. `with_fliers` puts those in the AABB tree too.
    pub fn set_stage(&mut self, document: &Document, with_fliers: bool) {
        if self.is_running() {
            let moment = self.encounter.as_ref().and_then(PlayJob::moment);
            let time = moment.map_or(self.flights.time_of_level(self.clock), |it| it.time);
            let stage = self.stage.get_or_insert_with(|| Stage::new(document));
            stage.show(document, time, moment.filter(|_| with_fliers));
        }
    }

    /// What the viewport and the collision views should show: the level, or Play's copy of it.
    pub fn stage<'a>(&'a self, document: &'a Document) -> &'a Document {
        self.stage.as_ref().filter(|stage| !stage.is_still()).map_or(document, Stage::document)
    }

    pub fn draw(
        &mut self,
        viewport: &mut Viewport,
        view: &View,
        document: &Document,
        menus: &mut Menus,
    ) {
        // Whoever takes hold of the camera keeps it where it is.
        if view.navigating && !self.is_piloting() {
            self.riding = None;
        }
        let (fliers, points): (Vec<Craft>, _) = match self.moment() {
            Some(moment) => (moment.fliers.iter().map(|it| it.craft).collect(), LEAST_POINTS),
            None => (self.flights.craft(self.clock).collect(), LEAST_POINTS_ON_A_ROUTE),
        };
        let cockpit = self.seated_in();
        let fliers = fliers.into_iter().filter(|craft| Some(*craft) != cockpit);
        viewport.draw_fliers(Batch::of_fliers(fliers, |at| points * view.metres_per_point(at)));
        if self.shows_routes {
            self.stages.draw(viewport, view, &self.flights);
            if self.transport == Transport::Paused {
                self.flights.draw_gap(viewport, document, self.clock);
            }
        }
        self.draw_encounter(viewport, view, document, menus);
    }
}
