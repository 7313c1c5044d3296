//! The encounter in the viewport: trails, the heat map, the flier that was clicked, and its cards.

use eframe::egui::{Stroke, Ui};
use voxwing_authoring::analysis::traffic::Measure;
use voxwing_authoring::document::Document;
use voxwing_authoring::picture::{Style, palette};
use voxwing_authoring::play::Focus;

use super::{FlightUi, LEAST_POINTS};
use crate::editor::actions::Action;
use crate::editor::menus::Menus;
use crate::editor::viewport::{View, Viewport, to_color32};
use crate::editor::widgets::counted;

/// A click this many points from a flier is on it.
const REACH: f64 = 10.0;

impl FlightUi {
    /// Lets a click choose a flier, or an object that is not where the level has it. Returns whether
    /// it took the pointer.
    pub fn interact(&mut self, view: &View, document: &mut Document) -> bool {
        let is_click = view.response.clicked() && !view.navigating;
        let Some(pointer) = view.response.interact_pointer_pos().filter(|_| is_click) else {
            return self.is_piloting();
        };
        let reach = |at| REACH * view.metres_per_point(at);
        let flier = self.moment().and_then(|moment| moment.pick(&view.ray(pointer), reach));
        self.cue.focus = flier.map(|flier| flier.id);
        if self.cue.focus.is_some() {
            document.clear_selection();
            self.context.request_repaint();
            return true;
        }
        let Some(stage) = &self.stage else { return false };
        let moved = view.pick(stage.document(), pointer).filter(|pick| stage.has_moved(pick.id));
        moved.map(|pick| document.select(pick.id)).is_some()
    }

    pub(super) fn draw_encounter(
        &self,
        viewport: &mut Viewport,
        view: &View,
        document: &Document,
        menus: &mut Menus,
    ) {
        let Some(moment) = self.moment() else {
            if !self.has_played && !document.squads().is_empty() {
                viewport.card(view, "Try it", |ui| invitation(ui, document, menus));
            }
            return;
        };
        viewport.draw(&moment.trails, Style::DEPTH_TESTED.width(1.5));
        moment.jams.heat_map.iter().for_each(|figure| viewport.show(view, figure));
        if self.is_piloting() {
            let keys =
                "W A S D: fly    Q E: down, up    Mouse: turn    Shift: faster    Esc: let go";
            viewport.card(view, "Player", |ui| _ = ui.label(keys));
        } else if let Some(focus) = &moment.focus {
            viewport.card(view, "Flier", |ui| {
                ui.label(&focus.order);
                ui.weak(format!(" ·  {}", focus.state));
            });
            viewport.show(view, &focus.figure);
            ring(view, focus);
        } else if moment.player().is_some() {
            viewport
                .card(view, "Player", |ui| keyed(ui, menus, Action::FlyPlayer, "Fly it yourself"));
        }
    }

    pub fn shows_heat_map(&self, measure: Measure) -> bool {
        self.cue.heat_map == Some(measure)
    }

    /// One at a time, since they fill the same cells.
    pub fn toggle_heat_map(&mut self, measure: Measure) {
        self.cue.heat_map = (!self.shows_heat_map(measure)).then_some(measure);
    }

    /// What the mouse does just now, if that is Play's affair.
    pub fn hint(&self) -> Option<&'static str> {
        match self.moment() {
            Some(_) if self.is_piloting() => Some("Arrows turn too   P: pause   Esc: let go"),
            Some(_) => Some("Click a flier to see what it is doing   P: pause or play   Esc: stop"),
            None => None,
        }
    }
}

fn invitation(ui: &mut Ui, document: &Document, menus: &mut Menus) {
    let fliers = document.squads().iter().map(|(_, squad)| squad.count as usize).sum();
    keyed(ui, menus, Action::Play, "Play the encounter");
    ui.add_space(4.0);
    ui.weak(format!(
        "{} in {}",
        counted(fliers, "flier"),
        counted(document.squads().len(), "squad")
    ));
}

/// A button that names its key.
fn keyed(ui: &mut Ui, menus: &mut Menus, action: Action, label: &str) {
    menus.button_labelled(ui, action, &format!("{label} ({})", action.shortcut_text(ui.ctx())));
}

fn ring(view: &View, focus: &Focus) {
    let craft = focus.flier.craft;
    if let Some(center) = view.to_screen(craft.position) {
        let points = (craft.radius / view.metres_per_point(craft.position)).max(LEAST_POINTS) + 4.0;
        view.painter.circle_stroke(
            center,
            points as f32,
            Stroke::new(1.5, to_color32(palette::SUBJECT)),
        );
    }
}
