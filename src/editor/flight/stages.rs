//! How a flight was found: the search cell by cell, the raw path, the taut path and the curve.

use std::sync::Arc;

use eframe::egui::{Button, Slider, Ui};
use voxwing_authoring::analysis::routes::Question;
use voxwing_authoring::flight::{Replay, pictures};
use voxwing_authoring::jobs::{Bake, ReplayJob, Wake};
use voxwing_authoring::overlay::route::cased;
use voxwing_authoring::overlay::{Drawing, Style};

use super::flights::Flights;
use crate::editor::viewport::Viewport;
use crate::editor::widgets::{grouped, section};

#[derive(Clone, Copy, PartialEq)]
struct Shown {
    search: bool,
    raw: bool,
    taut: bool,
    curve: bool,
    /// How many of the search's cells. Any number beyond the last means all.
    cells: usize,
}

pub(super) struct Stages {
    job: ReplayJob,
    shown: Shown,
    drawn_from: Option<(Arc<Replay>, Shown)>,
    drawings: Vec<(Arc<Drawing>, Style)>,
}

impl Stages {
    pub fn new(wake: Wake) -> Self {
        let shown =
            Shown { search: false, raw: false, taut: false, curve: true, cells: usize::MAX };
        let job = ReplayJob::new(wake, Replay::new);
        Self { job, shown, drawn_from: None, drawings: Vec::new() }
    }

    pub fn update(&mut self, route: Option<(&Arc<Bake>, &Question)>) {
        let Shown { search, raw, taut, .. } = self.shown;
        self.job.update(route.filter(|_| search || raw || taut));
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.job.take_error()
    }

    pub fn controls(&mut self, ui: &mut Ui) {
        section(ui, "Path");
        let shown = &mut self.shown;
        let switches = [
            (&mut shown.search, "Search", "The cells that the search took up, one by one"),
            (&mut shown.raw, "Raw", "From face to face of the cells that the search chose"),
            (&mut shown.taut, "Taut", "Pulled tight onto the edges that it bends round"),
            (&mut shown.curve, "Curve", "What is flown, coloured by speed"),
        ];
        ui.columns(switches.len(), |columns| {
            for (ui, (is_on, name, help)) in columns.iter_mut().zip(switches) {
                let button =
                    ui.add_sized([ui.available_width(), 22.0], Button::new(name).selected(*is_on));
                *is_on ^= button.on_hover_text(help).clicked();
            }
        });
        match self.job.found().filter(|_| shown.search).map(|replay| replay.cells.len()) {
            Some(0) => _ = ui.weak("No search: the straight line is clear."),
            Some(count) => stepper(ui, &mut shown.cells, count),
            None => {}
        }
    }

    pub fn draw(&mut self, viewport: &mut Viewport, flights: &Flights) {
        if self.shown.curve && flights.first().is_some() {
            let lines = flights.iter().flat_map(|flown| &flown.lines);
            lines.for_each(|(drawing, style)| viewport.draw(drawing, *style));
            let labels = [(0.0, "at rest"), (0.5, "half"), (1.0, "full speed")];
            viewport.legend("Curve", labels.map(|(it, label)| (pictures::speed_color(it), label)));
        }
        let Some(replay) = self.job.found() else { return };
        let is_drawn = |from: &(_, Shown)| Arc::ptr_eq(&from.0, replay) && from.1 == self.shown;
        if !self.drawn_from.as_ref().is_some_and(is_drawn) {
            self.drawings = drawings(replay, self.shown);
            self.drawn_from = Some((Arc::clone(replay), self.shown));
        }
        self.drawings.iter().for_each(|(drawing, style)| viewport.draw(drawing, *style));
        let keys = [
            (self.shown.search, (pictures::FRONTS[0], "cells from the start")),
            (self.shown.search, (pictures::FRONTS[1], "cells from the goal")),
            (self.shown.raw, (pictures::RAW, "raw")),
            (self.shown.taut, (pictures::TAUT, "taut")),
        ];
        viewport.legend("Path", keys.into_iter().filter_map(|(is_on, key)| is_on.then_some(key)));
    }
}

fn stepper(ui: &mut Ui, cells: &mut usize, count: usize) {
    let before = (*cells).min(count);
    let mut cell = before;
    ui.horizontal(|ui| {
        cell -= usize::from(ui.add_enabled(cell > 1, Button::new("Back")).clicked());
        cell += usize::from(ui.add_enabled(cell < count, Button::new("Step")).clicked());
        ui.spacing_mut().slider_width = ui.available_width();
        let slider = Slider::new(&mut cell, 1..=count).show_value(false).smart_aim(false);
        ui.name_inputs("Cells searched", |ui| ui.add(slider));
    });
    ui.weak(format!("Cell {} of {}", grouped(cell), grouped(count)));
    if cell != before {
        *cells = if cell == count { usize::MAX } else { cell };
    }
}

fn drawings(replay: &Replay, shown: Shown) -> Vec<(Arc<Drawing>, Style)> {
    let mut drawings = Vec::new();
    if shown.search {
        let [outlines, steps] =
            pictures::search(&replay.cells[..shown.cells.min(replay.cells.len())]);
        drawings.push((Arc::new(outlines), Style::DEPTH_TESTED));
        drawings.push((Arc::new(steps), Style::X_RAY.width(1.5)));
    }
    let paths =
        [(shown.raw, &replay.raw, pictures::RAW), (shown.taut, &replay.taut, pictures::TAUT)];
    for (_, points, color) in paths.into_iter().filter(|(is_on, ..)| *is_on) {
        let mut line = Drawing::default();
        line.polyline(points, color);
        drawings.extend(cased(line, 2.0));
    }
    drawings
}
