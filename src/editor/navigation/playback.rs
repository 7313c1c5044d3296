//! Play: agents fly along the selected routes, or else along them all.

use std::sync::Arc;

use eframe::egui::{DragValue, Slider, Ui};
use glam::DVec3;
use voxwing_authoring::analysis::routes::Flight;
use voxwing_authoring::document::Document;
use voxwing_authoring::overlay::route::flyer;
use voxwing_authoring::overlay::{Drawing, Style};

use super::routes::Routes;
use crate::editor::viewport::{Pose, View, Viewport};

/// How long the longest flight takes until the designer sets a speed.
const USUAL_SECONDS: f64 = 9.0;
/// A flyer is drawn at least this many points from centre to tip, so that it can be seen.
const LEAST_POINTS: f64 = 13.0;

#[derive(Default)]
pub(super) struct Playback {
    pub is_playing: bool,
    /// Metres flown. Flyers are shown while this is above 0.
    distance: f64,
    /// In metres a second.
    speed: Option<f64>,
    /// Whether the camera follows the first flyer.
    chases: bool,
    /// The flyers, and where they were drawn, so that a paused picture is not made again.
    drawn: (Arc<Drawing>, Vec<[DVec3; 2]>),
}

/// The flights that Play is about, each with its agent's radius.
fn flights<'a>(document: &'a Document, routes: &'a Routes) -> Vec<(&'a Flight, f64)> {
    let has_choice = document.selection().routes().next().is_some();
    let chosen = routes.of(document).filter(|status| status.is_selected || !has_choice);
    let radius = |route| document.agent_of(route).map_or(0.0, |agent| agent.radius);
    chosen.filter_map(|status| Some((status.flight()?, radius(status.route)))).collect()
}

fn longest(flights: &[(&Flight, f64)]) -> f64 {
    flights.iter().map(|(flight, _)| flight.length()).fold(0.0, f64::max)
}

impl Playback {
    fn speed(&self, length: f64) -> f64 {
        self.speed.unwrap_or((length / USUAL_SECONDS).ceil().max(1.0))
    }

    pub fn draw(
        &mut self,
        viewport: &mut Viewport,
        view: &View,
        document: &Document,
        routes: &Routes,
    ) {
        if !self.is_playing && self.distance == 0.0 {
            return;
        }
        let flights = flights(document, routes);
        let length = longest(&flights);
        let poses = flights.iter().map(|(flight, radius)| {
            let center = flight.position_at(self.distance);
            let size = radius.max(LEAST_POINTS * view.metres_per_point(center));
            [center, flight.heading_at(self.distance.min(flight.length()), 4.0 * size) * size]
        });
        let poses: Vec<_> = poses.collect();
        if poses != self.drawn.1 {
            let mut drawing = Drawing::default();
            for &[center, nose] in &poses {
                flyer(&mut drawing, center, nose.normalize_or(DVec3::NEG_Z), nose.length());
            }
            self.drawn = (Arc::new(drawing), poses);
        }
        viewport.draw(&self.drawn.0, Style::X_RAY);
        // The step comes last because the camera can only move for the next frame.
        if self.is_playing && length > 0.0 {
            let seconds = f64::from(view.response.ctx.input(|input| input.stable_dt).min(0.25));
            self.distance = (self.distance + self.speed(length) * seconds) % length;
            view.response.ctx.request_repaint();
        }
        if let Some((flight, radius)) = flights.first().filter(|_| self.chases && self.is_playing) {
            let [eye, target] = flight.chase(self.distance, *radius);
            viewport.jump_to(Pose::looking(eye, target));
        }
    }

    /// The scrubber, the speed and the chase camera's switch.
    pub fn controls(&mut self, ui: &mut Ui, document: &Document, routes: &Routes) {
        let length = longest(&flights(document, routes));
        ui.add_enabled_ui(length > 0.0, |ui| {
            ui.spacing_mut().slider_width = 140.0;
            let mut distance = self.distance.min(length);
            let scrubber = Slider::new(&mut distance, 0.0..=length.max(1e-6)).show_value(false);
            if ui.name_inputs("Distance flown", |ui| ui.add(scrubber.smart_aim(false))).changed() {
                (self.distance, self.is_playing) = (distance, false);
            }
            let mut speed = self.speed(length);
            let field = DragValue::new(&mut speed).range(0.1..=1e4).speed(0.1).max_decimals(1);
            if ui.name_inputs("Speed", |ui| ui.add(field.suffix(" m/s"))).changed() {
                self.speed = Some(speed);
            }
            ui.toggle_value(&mut self.chases, "Chase")
                .on_hover_text("While playing, the camera flies behind the agent");
        });
    }
}
