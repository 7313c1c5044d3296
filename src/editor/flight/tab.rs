//! The Flight tab: a bar of controls, and under it a route's plots or the encounter's roll call.

use eframe::egui::{Button, ComboBox, Label, RichText, Ui};
use voxwing_authoring::analysis::traffic::{Bottleneck, Measure};
use voxwing_authoring::document::{Document, RouteId};
use voxwing_authoring::jobs::BakeState;

use super::flights::{Clearance, Preview};
use super::ride::Seat;
use super::roll_call::{self, Request};
use super::{FlightUi, plots};
use crate::editor::actions::Action;
use crate::editor::icons::Icon;
use crate::editor::menus::Menus;
use crate::editor::navigation::NavigationUi;
use crate::editor::theme::Palette;
use crate::editor::viewport::{Pose, Viewport};
use crate::editor::widgets::{empty_state, pane, short_number};

const ENCOUNTER: &str = "The encounter";
/// A bottleneck is seen from so many times its radius.
const VISITING_DISTANCE: f64 = 7.0;
const RATES: [f64; 5] = [0.25, 0.5, 1.0, 2.0, 4.0];
const ROUTE_SWITCHES: [(Action, &str); 4] = [
    (Action::ToggleSearch, "Search"),
    (Action::ToggleRawPath, "Raw"),
    (Action::ToggleTautPath, "Taut"),
    (Action::ToggleCurve, "Curve"),
];
const ENCOUNTER_SWITCHES: [(Action, &str); 3] = [
    (Action::ToggleTrails, "Trails"),
    (Action::ToggleTraffic, "Traffic"),
    (Action::ToggleWaiting, "Waiting"),
];

impl FlightUi {
    pub fn tab(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        viewport: &mut Viewport,
        navigation: &mut NavigationUi,
        menus: &mut Menus,
    ) {
        if !self.shows_routes {
            // The tab may have come forward in this very frame.
            self.follow_routes(document, navigation, true);
        }
        self.flights.measure(ui.ctx(), document);
        let route = self.flights.first().map(|flown| flown.id);
        let route =
            route.or(document.selection().routes().next()).or(document.routes().ids().next());
        let route = route.filter(|_| self.shows_routes);

        let all = ui.available_rect_before_wrap();
        let ui = &mut pane(ui, "flight", all.with_max_y(all.bottom() - 3.0));
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.horizontal_wrapped(|ui| {
            self.transport_ui(ui, menus);
            self.rate_ui(ui);
            self.subject_ui(ui, document, navigation, route);
            ui.separator();
            self.cameras(ui, viewport);
            ui.separator();
            if let Some(id) = route {
                waypoints(ui, document, navigation, id);
                ui.separator();
            }
            let switches =
                if self.shows_routes { &ROUTE_SWITCHES[..] } else { &ENCOUNTER_SWITCHES };
            ui.spacing_mut().item_spacing.x = 2.0;
            switches.iter().for_each(|&(action, label)| menus.switch_labelled(ui, action, label));
        });
        if let Some(moment) = self.moment() {
            match roll_call::show(ui, moment) {
                Some(Request::Scrub(time)) => self.scrub(time),
                Some(Request::Squad(squad)) => {
                    let first = moment.fliers.iter().find(|it| it.member == Some((squad, 0)));
                    self.cue.focus = first.map(|flier| flier.id);
                }
                Some(Request::Visit(Bottleneck { place, radius, culprits, .. })) => {
                    document.select_many(culprits.iter().map(|culprit| culprit.id));
                    let (pivot, distance) = (place.into(), VISITING_DISTANCE * radius);
                    viewport.visit(Pose { pivot, distance, ..viewport.pose() });
                    (self.cue.heat_map, self.riding) = (Some(Measure::Waiting), None);
                }
                None => {}
            }
        } else if let Some(flown) = self.flights.first() {
            let clearance = self.flights.clearance();
            summary(ui, flown, clearance, document, navigation.current().is_none());
            let time = flown.trajectory.moment(self.clock);
            if let Some(moment) = plots::show(ui, flown, clearance, time, document) {
                // The end of a lap is the start of the next, and the cursor would jump there.
                self.scrub(moment * (1.0 - 1e-12));
            }
        } else {
            empty_state(ui, self.why_empty(document, navigation));
        }
    }

    /// Play or Pause, Step and Stop.
    pub fn transport_ui(&self, ui: &mut Ui, menus: &mut Menus) {
        let gap = std::mem::take(&mut ui.spacing_mut().item_spacing.x);
        menus.icon_button(
            ui,
            Action::Play,
            if self.is_playing() { Icon::Pause } else { Icon::Play },
        );
        menus.icon_button(ui, Action::StepPlay, Icon::Step);
        ui.spacing_mut().item_spacing.x = gap;
        menus.icon_button(ui, Action::StopPlay, Icon::Stop);
    }

    fn rate_ui(&mut self, ui: &mut Ui) {
        let times = |rate| format!("{}×", short_number(rate, 2));
        ui.name_inputs("Playing rate", |ui| {
            let list = ComboBox::from_id_salt("rate").width(58.0).selected_text(times(self.rate));
            list.show_ui(ui, |ui| {
                for rate in RATES {
                    ui.selectable_value(&mut self.rate, rate, times(rate));
                }
            })
        });
    }

    /// What plays: the encounter, or a route.
    fn subject_ui(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        navigation: &mut NavigationUi,
        route: Option<RouteId>,
    ) {
        let name = route.and_then(|id| document.name_of(id));
        let Some(name) = name.or(self.has_encounter.then_some(ENCOUNTER)) else { return };
        let list = ComboBox::from_id_salt("route").width(150.0).truncate().selected_text(name);
        let routes = document.routes().iter().map(|(id, route)| (Some(id), route.name.as_str()));
        let subjects = self.has_encounter.then_some((None, ENCOUNTER)).into_iter().chain(routes);
        let mut chosen = None;
        ui.name_inputs("What plays", |ui| {
            ui.allocate_ui([150.0, 22.0].into(), |ui| {
                list.show_ui(ui, |ui| {
                    for (subject, name) in subjects {
                        if ui.selectable_label(route == subject, name).clicked() {
                            chosen = Some(subject);
                        }
                    }
                })
            })
        });
        if let Some(subject) = chosen {
            document.select_many(subject);
            match self.is_playing() {
                true => self.start(subject.is_none(), document, navigation),
                false => self.stop(navigation),
            }
        }
    }

    fn cameras(&mut self, ui: &mut Ui, viewport: &mut Viewport) {
        let cameras = [
            (Seat::Chase, "Chase", "The camera flies behind the flier. Escape brings it back"),
            (Seat::Cockpit, "Cockpit", "See what the flier sees. Escape brings the camera back"),
        ];
        for (seat, name, help) in cameras {
            let is_on = self.riding.as_ref().is_some_and(|riding| riding.seat == seat);
            let button = ui.add_enabled(self.mount().is_some(), Button::new(name).selected(is_on));
            if button.on_hover_text(help).clicked() && !(is_on && self.leave_ride(viewport)) {
                self.take_seat(seat, viewport);
            }
        }
    }

    fn why_empty(&self, document: &Document, navigation: &NavigationUi) -> &'static str {
        match navigation.state() {
            BakeState::Baking { .. } => "Generating…",
            BakeState::Failed(_) => "The level cannot be baked. The status bar says why.",
            _ if !self.shows_routes => {
                "Press P to play the squads, or select a route to see its flight."
            }
            _ if document.routes().is_empty() => {
                "Nothing flies yet. Add a squad with Shift+Q; or press Shift+R, then click a start and a goal."
            }
            _ if navigation.latest().is_none() => "Press Play, or Generate, to see the flight.",
            _ => "There is no path to fly. The Routes tab says why.",
        }
    }
}

fn waypoints(ui: &mut Ui, document: &mut Document, navigation: &mut NavigationUi, id: RouteId) {
    let add = Button::new("Add waypoints").selected(navigation.is_adding_waypoints());
    let help = "Each click in the level adds one. You can also drag the selected route's curve";
    if ui.add(add).on_hover_text(help).clicked() {
        navigation.toggle_adding_waypoints(document, id);
    }
    let mut looped = document.get(id).is_some_and(|route| route.looped);
    if ui.checkbox(&mut looped, "Loop").on_hover_text("Fly on from the goal to the start").changed()
    {
        document.edit("Change route", |it| it.update(id, |route| route.looped = looped));
    }
}

fn summary(
    ui: &mut Ui,
    flown: &Preview,
    clearance: Option<&Clearance>,
    document: &Document,
    is_stale: bool,
) {
    let (flight, palette) = (&flown.trajectory, Palette::of(ui.ctx()));
    let what = match flight.is_loop() {
        _ if !flight.is_complete() => "Stuck on the way, after a flight",
        true => "Lap",
        false => "Flight",
    };
    let (seconds, length, top) = (flight.duration(), flight.curve().length(), flight.top_speed());
    let mut text = format!("{what} of {seconds:.1} s  ·  {length:.1} m  ·  top speed {top:.1} m/s");
    if let Some(pinch) = clearance.and_then(|it| it.pinch) {
        let object = document.name_of(pinch.touch.item).unwrap_or_default();
        text += &format!("  ·  least clearance {:.2} m, at {object}", pinch.touch.distance);
    }
    let label = match (is_stale, flight.snag()) {
        (true, _) => {
            let text = format!("From an earlier bake  ·  {text}");
            Label::new(RichText::new(text).color(palette.warning)).truncate()
        }
        (_, Some(snag)) => {
            Label::new(RichText::new(snag.to_string()).color(palette.warning)).wrap()
        }
        _ => Label::new(RichText::new(text).color(palette.text)).truncate(),
    };
    ui.add(label);
}
