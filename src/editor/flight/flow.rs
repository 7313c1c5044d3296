//! Releasing a swarm, and showing where it goes.

use std::sync::Arc;

use eframe::egui::{Button, Ui};
use glam::DVec3;
use voxwing_authoring::document::Document;
use voxwing_authoring::flight::{Limits, Release, Swarm, pictures};
use voxwing_authoring::jobs::{Bake, SwarmJob, Wake};
use voxwing_authoring::level::Route;
use voxwing_authoring::picture::{Drawing, Style};

use crate::editor::actions::Action;
use crate::editor::menus::Menus;
use crate::editor::viewport::{View, Viewport};
use crate::editor::widgets::{counted, section};

const AGENTS: u32 = 200;
/// From an agent's centre to its tip, at least.
const LEAST_POINTS: f64 = 6.0;

pub(super) struct Flow {
    job: SwarmJob,
    /// The route whose agent flies, and from whose start all must be reachable.
    pattern: Option<Route>,
    releases: u32,
    /// Seconds since the release.
    pub clock: f64,
    radius: f64,
    pub shows_trails: bool,
    pub shows_density: bool,
    density: Option<(Arc<Swarm>, Arc<Drawing>)>,
}

impl Flow {
    pub fn new(wake: Wake) -> Self {
        Self {
            job: SwarmJob::new(wake, Swarm::new),
            pattern: None,
            releases: 0,
            clock: 0.0,
            radius: 0.0,
            shows_trails: true,
            shows_density: false,
            density: None,
        }
    }

    pub fn update(&mut self, document: &Document, bake: Option<&Arc<Bake>>) {
        let agent = self.pattern.as_ref().and_then(|route| document.agent_of(route));
        self.radius = agent.map_or(0.0, |agent| agent.radius);
        let release = self.pattern.as_ref().map(|route| Release {
            count: AGENTS,
            agent: route.agent.clone(),
            limits: Limits::of(agent),
            near: route.from,
            seed: self.releases,
        });
        self.job.update(bake.zip(release.as_ref()));
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.job.take_error()
    }

    pub fn swarm(&self) -> Option<&Arc<Swarm>> {
        self.job.found().filter(|swarm| !swarm.tours.is_empty())
    }

    /// Returns whether a swarm was released: like `route`'s agent, or with none, near `pivot`.
    pub fn controls(
        &mut self,
        ui: &mut Ui,
        menus: &mut Menus,
        route: Option<&Route>,
        pivot: DVec3,
    ) -> bool {
        section(ui, "Flow");
        if self.pattern.is_none() {
            let help = "They fly between random points that this route's agent can reach";
            let button = Button::new(format!("Release {AGENTS} agents"));
            if ui.add_sized([ui.available_width(), 22.0], button).on_hover_text(help).clicked() {
                self.pattern = Some(route.cloned().unwrap_or(Route::new("", pivot, pivot)));
                (self.releases, self.clock) = (self.releases + 1, 0.0);
            }
            return self.pattern.is_some();
        }
        ui.columns_const(|[trails, density, recall]| {
            menus.wide_switch(trails, Action::ToggleTrails, "Trails");
            menus.wide_switch(density, Action::ToggleDensity, "Density");
            let button = recall.add_sized([recall.available_width(), 22.0], Button::new("Recall"));
            if button.on_hover_text("Take the agents away").clicked() {
                (self.pattern, self.density) = (None, None);
            }
        });
        ui.weak(match self.job.found().map(|swarm| swarm.tours.len()) {
            None => "Finding their paths…".to_owned(),
            Some(0) => "This agent has no free space.".to_owned(),
            Some(count) => format!("{} in the air", counted(count, "agent")),
        });
        false
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View) {
        let Some(swarm) = self.swarm().cloned() else { return };
        if self.shows_density {
            self.density.take_if(|(source, _)| !Arc::ptr_eq(source, &swarm));
            let make = || (Arc::clone(&swarm), Arc::new(pictures::density(&swarm)));
            viewport.draw(&self.density.get_or_insert_with(make).1, Style::X_RAY);
            let busiest = swarm.busiest();
            let mut counts = vec![1, busiest.div_ceil(4), busiest.div_ceil(2), busiest];
            counts.dedup();
            let key = |count| (pictures::traffic_color(count, busiest), format!("{count}"));
            viewport.legend("Agents that come this way", counts.into_iter().map(key));
        }
        let mut drawing = Drawing::default();
        if self.shows_trails {
            pictures::trails(&mut drawing, &swarm, self.clock);
        }
        for agent in swarm.at(self.clock) {
            let size = self.radius.max(LEAST_POINTS * view.metres_per_point(agent.position));
            pictures::flyer(&mut drawing, &agent, size);
        }
        viewport.draw(&Arc::new(drawing), Style::X_RAY.width(2.0));
    }
}
