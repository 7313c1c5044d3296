//! How a flight was found: either search step by step, the raw path, the taut path and the curve.

use std::sync::Arc;

use eframe::egui::{Button, Slider, Ui};
use voxwing_authoring::analysis::routes::Question;
use voxwing_authoring::flight::{Replay, Replays, pictures};
use voxwing_authoring::jobs::{Bake, ReplayJob, Wake};
use voxwing_authoring::level::Search;
use voxwing_authoring::picture::overlay::marks::cased;
use voxwing_authoring::picture::{Drawing, Figure, Mark, length_text};

use super::flights::Flights;
use crate::editor::icons::Icon;
use crate::editor::viewport::{View, Viewport};
use crate::editor::widgets::{counted, duration_text, grouped, icon_button};

/// A search of any length is played in this many seconds.
const PLAYING_SECONDS: f64 = 8.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shown {
    pub search: bool,
    pub raw: bool,
    pub taut: bool,
    pub curve: bool,
    /// Which search: by links, or the fast one.
    by_links: bool,
    tiles: bool,
    /// How much of the search, from 0 to 1.
    progress: f64,
}

pub(super) struct Stages {
    job: ReplayJob,
    pub shown: Shown,
    is_playing: bool,
    /// The search of the route last replayed. The choice of search follows it when it changes.
    own_search: Search,
    drawn_from: Option<(Arc<Replays>, Shown)>,
    figure: Figure,
}

impl Stages {
    pub fn new(wake: Wake) -> Self {
        let (search, raw, taut, by_links, tiles) = Default::default();
        let shown = Shown { search, raw, taut, curve: true, by_links, tiles, progress: 1.0 };
        let job = ReplayJob::new(wake);
        Self {
            job,
            shown,
            is_playing: false,
            own_search: Search::Fast,
            drawn_from: None,
            figure: Figure::default(),
        }
    }

    pub fn update(&mut self, route: Option<(&Arc<Bake>, &Question)>) {
        if let Some((_, question)) = route.filter(|(_, it)| it.search != self.own_search) {
            self.own_search = question.search;
            self.shown.by_links = question.search == Search::Links;
        }
        let Shown { search, raw, taut, by_links, .. } = self.shown;
        let wanted = route.filter(|_| search || raw || taut);
        let order = wanted.map(|(bake, question)| (bake, (question.clone(), by_links)));
        self.job.update(order.as_ref().map(|(bake, order)| (*bake, order)));
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.job.take_error()
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, flights: &Flights) {
        if self.shown.curve && flights.first().is_some() {
            let lines = flights.iter().flat_map(|flown| &flown.lines);
            lines.for_each(|(drawing, style)| viewport.draw(drawing, *style));
            let labels = [(0.0, "at rest"), (0.5, "half"), (1.0, "full speed")];
            viewport.legend("Curve", labels.map(|(it, label)| (pictures::speed_color(it), label)));
        }
        let Some(replays) = self.job.found().cloned() else { return };
        if self.shown.search {
            viewport.card(view, "Search", |ui| self.choice(ui, &replays));
        }
        let replay = if self.shown.by_links { replays.links.as_ref() } else { Some(&replays.fast) };
        let Some(replay) = replay else { return };
        if self.shown.search && !replay.visits.is_empty() {
            viewport.card(view, "Replay", |ui| self.transport(ui, replay));
        }
        let is_drawn = |from: &(_, Shown)| Arc::ptr_eq(&from.0, &replays) && from.1 == self.shown;
        if !self.drawn_from.as_ref().is_some_and(is_drawn) {
            self.figure = figure(replay, self.shown);
            self.drawn_from = Some((Arc::clone(&replays), self.shown));
        }
        viewport.show(view, &self.figure);
    }

    /// Both searches side by side, each with what it cost.
    fn choice(&mut self, ui: &mut Ui, replays: &Replays) {
        for (by_links, name, noun, replay) in [
            (false, "Fast", "cell", Some(&replays.fast)),
            (true, "Links", "node", replays.links.as_ref()),
        ] {
            let text = match replay {
                None => name.to_owned(),
                Some(Replay { failure: Some(_), .. }) => format!("{name}: no path"),
                Some(it) => {
                    let (length, time) = (length_text(it.length()), duration_text(it.duration));
                    format!("{name}: {}, {time}, {length}", counted(it.visits.len(), noun))
                }
            };
            ui.selectable_value(&mut self.shown.by_links, by_links, text);
        }
    }

    fn transport(&mut self, ui: &mut Ui, replay: &Replay) {
        let (progress, count) = (&mut self.shown.progress, replay.visits.len());
        let icon = if self.is_playing { Icon::Pause } else { Icon::Play };
        if icon_button(ui, icon, "Play the search", self.is_playing).clicked() {
            self.is_playing ^= true;
            *progress = progress.fract();
        }
        if self.is_playing {
            let seconds = ui.input(|input| input.stable_dt).min(0.25);
            *progress = (*progress + f64::from(seconds) / PLAYING_SECONDS).min(1.0);
            self.is_playing = *progress < 1.0;
            ui.ctx().request_repaint();
        }
        let before = visits_at(replay, *progress);
        let mut visit = before;
        visit -= usize::from(ui.add_enabled(visit > 1, Button::new("Back")).clicked());
        visit += usize::from(ui.add_enabled(visit < count, Button::new("Step")).clicked());
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.spacing_mut().slider_width = 120.0;
        let slider = Slider::new(&mut visit, 1..=count).show_value(false).smart_aim(false);
        ui.name_inputs("Visits", |ui| ui.add(slider));
        if visit != before {
            (*progress, self.is_playing) = (visit as f64 / count as f64, false);
        }
        ui.weak(format!("{} of {}", grouped(visit), grouped(count)));
        if !replay.tiles.is_empty() {
            ui.checkbox(&mut self.shown.tiles, "Tiles")
                .on_hover_text("The parts of the bake that the search had to read");
        }
    }
}

fn visits_at(replay: &Replay, progress: f64) -> usize {
    ((progress * replay.visits.len() as f64).round() as usize).max(1)
}

fn figure(replay: &Replay, shown: Shown) -> Figure {
    let mut figure = match shown.search {
        true => replay
            .figure(visits_at(replay, shown.progress), shown.tiles && !replay.tiles.is_empty()),
        false => Figure::new("Path"),
    };
    let paths = [
        (shown.raw, &replay.raw, pictures::RAW, "raw"),
        (shown.taut, &replay.taut, pictures::TAUT, "the path"),
    ];
    for (_, points, color, name) in paths.into_iter().filter(|(is_on, ..)| *is_on) {
        let mut line = Drawing::default();
        line.polyline(points, color);
        figure.drawings.extend(cased(line, 2.0));
        figure.key(Mark::Line(color), name);
    }
    figure
}
