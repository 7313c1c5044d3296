//! The Flight tab: a bar of controls, the plots, and beside them the path's stages and the swarm.

use eframe::egui::{Button, ComboBox, Label, RichText, ScrollArea, Ui};
use voxwing_authoring::document::{Document, RouteId};
use voxwing_authoring::jobs::BakeState;

use super::flights::{Clearance, Preview};
use super::{FlightUi, Ride, plots};
use crate::editor::actions::Action;
use crate::editor::icons::Icon;
use crate::editor::menus::Menus;
use crate::editor::navigation::NavigationUi;
use crate::editor::theme::Palette;
use crate::editor::viewport::Viewport;
use crate::editor::widgets::{empty_state, icon_button, pane, section, short_number};

const SIDE_WIDTH: f32 = 240.0;
const RATES: [f64; 5] = [0.25, 0.5, 1.0, 2.0, 4.0];

impl FlightUi {
    pub fn tab(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        viewport: &mut Viewport,
        navigation: &mut NavigationUi,
        menus: &mut Menus,
    ) {
        if !self.is_shown {
            // The tab has come forward in this very frame.
            self.update(document, navigation, true);
        }
        self.flights.measure(ui.ctx(), document);
        let all = ui.available_rect_before_wrap();
        let all = all.with_max_y(all.bottom() - 3.0);
        let (main, side) = all.split_left_right_at_x(all.right() - SIDE_WIDTH);
        let main = main.with_max_x(main.right() - 16.0);
        let route = self.flights.first().map(|flown| flown.id);
        let route =
            route.or(document.selection().routes().next()).or(document.routes().ids().next());

        let mut left = pane(ui, "flight", main);
        left.spacing_mut().item_spacing.y = 2.0;
        left.horizontal_wrapped(|ui| {
            self.transport(ui, document, navigation, route);
            ui.separator();
            self.cameras(ui, viewport);
            if let Some(id) = route {
                ui.separator();
                waypoints(ui, document, navigation, id);
            }
        });
        match self.flights.first() {
            Some(flown) => {
                let clearance = self.flights.clearance();
                summary(&mut left, flown, clearance, document, navigation.current().is_none());
                let time = flown.trajectory.moment(self.clock);
                if let Some(moment) = plots::show(&mut left, flown, clearance, time, document) {
                    // The end of a lap is the start of the next, and the cursor would jump there.
                    (self.clock, self.is_playing) = (moment * (1.0 - 1e-12), false);
                }
            }
            None => empty_state(&mut left, why_empty(document, navigation)),
        }

        ScrollArea::vertical().show(&mut pane(ui, "side", side), |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.add_enabled_ui(self.flights.first().is_some(), |ui| stages(ui, menus));
            let route = route.and_then(|id| document.get(id));
            if self.flow.controls(ui, menus, route, viewport.camera().pivot()) {
                self.is_playing = false;
                self.toggle_play(document, navigation);
            }
        });
    }

    fn transport(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        navigation: &mut NavigationUi,
        route: Option<RouteId>,
    ) {
        let (icon, name) =
            if self.is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        if icon_button(ui, icon, name, self.is_playing)
            .on_hover_text(format!("{name} (P)"))
            .clicked()
        {
            self.toggle_play(document, navigation);
        }
        let times = |rate| format!("{}×", short_number(rate, 2));
        ui.name_inputs("Playing rate", |ui| {
            let list = ComboBox::from_id_salt("rate").width(58.0).selected_text(times(self.rate));
            list.show_ui(ui, |ui| {
                for rate in RATES {
                    ui.selectable_value(&mut self.rate, rate, times(rate));
                }
            })
        });
        let Some(name) = route.and_then(|id| document.name_of(id)) else { return };
        let list = ComboBox::from_id_salt("route").width(170.0).truncate().selected_text(name);
        let mut chosen = None;
        ui.name_inputs("Route flown", |ui| {
            ui.allocate_ui([170.0, 22.0].into(), |ui| {
                list.show_ui(ui, |ui| {
                    for (id, it) in document.routes().iter() {
                        if ui.selectable_label(route == Some(id), &it.name).clicked() {
                            chosen = Some(id);
                        }
                    }
                })
            })
        });
        if let Some(id) = chosen {
            document.select(id);
            self.clock = 0.0;
        }
    }

    fn cameras(&mut self, ui: &mut Ui, viewport: &mut Viewport) {
        let cameras = [
            (Ride::Chase, "Chase", "The camera flies behind the agent. Escape brings it back"),
            (Ride::Cockpit, "Cockpit", "See what the agent sees. Escape brings the camera back"),
        ];
        for (ride, name, help) in cameras {
            let is_on = self.ride.is_some_and(|(current, _)| current == ride);
            let button =
                ui.add_enabled(self.flights.first().is_some(), Button::new(name).selected(is_on));
            if button.on_hover_text(help).clicked() {
                self.set_ride((!is_on).then_some(ride), viewport);
            }
        }
    }
}

fn stages(ui: &mut Ui, menus: &mut Menus) {
    section(ui, "Path");
    let switches = [
        (Action::ToggleSearch, "Search"),
        (Action::ToggleRawPath, "Raw"),
        (Action::ToggleTautPath, "Taut"),
        (Action::ToggleCurve, "Curve"),
    ];
    ui.columns(switches.len(), |columns| {
        for (ui, (action, label)) in columns.iter_mut().zip(switches) {
            menus.wide_switch(ui, action, label);
        }
    });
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
    let what = if flight.is_loop() { "Lap" } else { "Flight" };
    let (seconds, length, top) = (flight.duration(), flight.curve().length(), flight.top_speed());
    let mut text = format!("{what} of {seconds:.1} s  ·  {length:.1} m  ·  top speed {top:.1} m/s");
    if let Some(pinch) = clearance.and_then(|it| it.pinch) {
        let object = document.name_of(pinch.touch.item).unwrap_or_default();
        text += &format!("  ·  least clearance {:.2} m, at {object}", pinch.touch.distance);
    }
    let text = match is_stale {
        true => RichText::new(format!("From an earlier bake  ·  {text}")).color(palette.warning),
        false => RichText::new(text).color(palette.text),
    };
    ui.add(Label::new(text).truncate());
}

fn why_empty(document: &Document, navigation: &NavigationUi) -> &'static str {
    match navigation.state() {
        _ if document.routes().is_empty() => {
            "No routes yet. Press Shift+R, then click a start and a goal."
        }
        BakeState::Baking { .. } => "Generating…",
        _ if navigation.latest().is_none() => "Press Play, or Generate, to see the flight.",
        _ => "There is no path to fly. The Routes tab says why.",
    }
}
